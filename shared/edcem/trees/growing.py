"""Grows a tree, depth first and without recursion.

Each numeric feature is sorted once. A node owns one *list* of its rows and, for each numeric feature, one of
the rows whose value is known, in order of value. An entry is rank << 32 | row, and equal values have equal
ranks. A test partitions every list in place, which keeps the order, so no node sorts.

The lists live in one stack, the *arena*. Only a child that shares rows with its siblings (those with a gap)
needs a copy. The heaviest child goes last and overwrites its parent, so the stack stays shallow.
"""

import math

import numpy as np

from edcem.arrays import Codes, Floats, Integers
from edcem.kernels import kernel
from edcem.trees.nodes import CHILDREN, EPSILON, FEATURE, FIRST, NONE, SUBSET, Sides
from edcem.trees.steps import step

C45, ID3, CART = range(3)
NO_ROOM_FOR_LISTS, NO_ROOM_FOR_NODES = -1, -2
_ROW = 0xFFFFFFFF  # masking any index also tells the compiler that it is not negative
_MOST_ORDERINGS = 8

Rules = tuple[
    int, float, float, bool
]  # the algorithm, min_leaf, the node's weight, whether each row weighs 1
Search = tuple[int, int, float, float]  # the range of cuts, the bits to beat, and by how much
Work = tuple[Floats, Floats, Integers, Integers, Floats]  # found, sizes, codes, ranking, sums

# What is kept per feature: its list, or its column of `slots`, or NONE; where its values start in `table`;
# whether it is many-valued; and the arena's entry before its best cut.
_LIST, _COLUMN, _BASE, _MANY, _CUT = range(5)
# A divided node's frame in the arena: these fields, each list's bounds by branch, the branches' shares, and
# the weights that the rows with a gap had at the node.
_BELOW, _NODE, _DEPTH, _TURN, _HEAVIEST, _END, _BOUNDS = range(7)


@kernel
def grow(
    values: Floats,  # (features, rows)
    labels: Codes,  # (rows,)
    weights: Floats,  # (rows,); overwritten
    widths: Integers,  # (features,): the length of a nominal feature's list, 0 for a numeric one
    order: Codes,  # (numeric features, rows): the rows by value, gaps last
    algorithm: int,
    midpoint: bool,
    least: float,
    deepest: int,
    arena: Integers,
    reals: Floats,  # the arena again, for its weights
    links: Codes,
    thresholds: Floats,
    counts: Floats,
    sides: Sides,
) -> tuple[int, int]:
    """Fills the last four arrays. Answers how many nodes and sides it used, or which room ran out."""
    features, total_rows = values.shape
    classes, lists = counts.shape[1], len(order) + 1
    first, last = np.empty(lists, np.int64), np.empty(lists, np.int64)
    about, slots = np.empty((features, 5), np.int64), np.empty((total_rows, features - len(order)), np.int32)
    phi = np.empty(total_rows + 1)
    top = _start_lists(values, widths, order, arena, first, last, about, phi)
    widest, table_size = _start_slots(values, widths, labels, classes, slots, about)
    branches, spare = np.empty(total_rows, np.int32), np.empty(total_rows + 1, np.int64)
    present, tallies = np.empty(classes, np.int64), np.empty(2 * classes, np.int64)
    sums, scores = np.empty((5, classes)), np.empty((features, 2))
    table, found, sizes = np.zeros(table_size), np.empty((widest, classes)), np.empty(widest)
    codes, cursors = np.empty(widest, np.int64), np.empty(widest + 1, np.int64)

    size, sides_used, node, depth, frame = 1, 0, 0, 0, NONE
    while True:
        rows, here, link = arena[first[0] : last[0]], counts[node], links[node]
        weight, kinds, whole, mixed = _tally(rows, labels, weights, here, present)
        link[FEATURE], link[FIRST], link[CHILDREN], link[SUBSET] = NONE, 0, 0, NONE
        thresholds[node], chosen, seen = np.nan, NONE, present[:kinds]
        rules, work = (algorithm, least, weight, whole), (found, sizes, codes, cursors, sums)
        if mixed and 2 * least - weight <= EPSILON and depth < deepest:
            owned = (arena, first, last)
            _score_numbers(owned, labels, weights, here, seen, rules, about, scores, phi, tallies, sums)
            _tabulate(slots, rows, weights, table)
            _score_values(slots, widths, rows, labels, seen, table, rules, about, scores, work)
            chosen = _choose(scores, about, algorithm == C45)

        if chosen != NONE:
            column, width, low = values[chosen], widths[chosen], np.nan
            ways = width if width and algorithm != CART else 2
            if size + ways > len(links) or sides_used + width * (algorithm == CART) > len(sides):
                return NO_ROOM_FOR_NODES, 0
            if top + _BOUNDS + lists * (ways + 2) + ways + len(rows) > len(arena):
                return NO_ROOM_FOR_LISTS, 0
            link[FEATURE], link[FIRST], link[CHILDREN] = chosen, size, ways
            size += ways
            if not width:
                before, after = arena[about[chosen, _CUT]], arena[about[chosen, _CUT] + 1]
                low, ranked = column[before & _ROW], order[about[chosen, _LIST] - 1]
                between = ranked[before >> 32 : after >> 32]
                thresholds[node] = _threshold(column, between, low, column[after & _ROW], midpoint)
            elif algorithm == CART:
                link[SUBSET], sides_used = sides_used, sides_used + width
                subset = sides[link[SUBSET] : sides_used]
                _fill_sides(slots, about[chosen], rows, labels, weights, seen, table, least, work, subset)
            test = (column, low, link[SUBSET], sides, ways)
            _divide(arena, reals, top, first, last, test, weights, branches, spare, cursors)
            arena[top + _BELOW], arena[top + _NODE], arena[top + _DEPTH] = frame, node, depth + 1
            frame = top

        if frame == NONE:
            return size, sides_used
        parent, depth, turn = arena[frame + _NODE], arena[frame + _DEPTH], arena[frame + _TURN]
        ways, heaviest = int(links[parent, CHILDREN]), arena[frame + _HEAVIEST]
        way = heaviest if turn == ways - 1 else turn + int(turn >= heaviest)
        node, arena[frame + _TURN] = links[parent, FIRST] + way, turn + 1
        top = _enter(arena, reals, frame, ways, way, turn == ways - 1, weights, first, last)
        if top == NO_ROOM_FOR_LISTS:
            return NO_ROOM_FOR_LISTS, 0
        if turn == ways - 1:
            top, frame = frame, arena[frame + _BELOW]


@step
def _start_lists(
    values: Floats,
    widths: Integers,
    order: Codes,
    arena: Integers,
    first: Integers,
    last: Integers,
    about: Integers,
    phi: Floats,
) -> int:
    """Writes the root's lists, and φ of every whole weight. Answers the arena's top."""
    features, rows = values.shape
    first[0], last[0], phi[0], top, place = 0, rows, 0.0, rows, 0
    for row in range(rows):
        arena[row], phi[row + 1] = row, _phi(row + 1.0) if len(order) else 0.0
    for feature in range(features):
        about[feature, _LIST] = NONE
        if widths[feature]:
            continue
        place += 1
        about[feature, _LIST], first[place], column, rank, previous = place, top, values[feature], 0, np.nan
        for position in range(rows):
            row = order[place - 1, position] & _ROW
            if column[row] != column[row]:
                break
            rank, previous = rank if column[row] == previous else position, column[row]
            arena[top] = rank << 32 | row
            top += 1
        last[place] = top
    return top


@step
def _start_slots(
    values: Floats, widths: Integers, labels: Codes, classes: int, slots: Codes, about: Integers
) -> tuple[int, int]:
    """Gives each nominal cell its place in one table of feature × value × class, with a gap as a last value.

    Answers the longest list and the table's size. A feature in which no value repeats gets no column.
    """
    features, rows = values.shape
    place, base, widest, all_many = 0, 0, 2, True
    for feature in range(features):
        column, width, known = values[feature], widths[feature], 0
        about[feature, _MANY], about[feature, _COLUMN] = width > 0 and 0.3 * rows - width < EPSILON, NONE
        all_many, widest = all_many and about[feature, _MANY] == 1, max(widest, width)
        if width:
            for row in range(rows):
                is_known = column[row] == column[row]
                slots[row, place] = base + (int(column[row]) if is_known else width) * classes + labels[row]
                known += is_known
            about[feature, _COLUMN], about[feature, _BASE] = place if known > width else NONE, base
            place, base = place + 1, base + (width + 1) * classes
    for feature in range(features if all_many else 0):
        about[feature, _MANY] = 0
    return widest, base


@step
def _phi(weight: float) -> float:
    return weight * math.log2(weight) if weight >= EPSILON else 0.0


@step
def _record(scores: Floats, feature: int, bits: float, known: float, spread: float, rules: Rules) -> None:
    """A candidate's gain and merit, from its bits, known weight and Σφ(branch). C4.5's merit is a ratio."""
    algorithm, _, weight, _ = rules
    scores[feature, 0] = scores[feature, 1] = bits / weight
    if algorithm == C45:
        split = _phi(weight) - spread - _phi(weight - known)
        scores[feature, 1] = 0.0 if abs(split) < EPSILON else bits / split


@step
def _score_numbers(
    lists: tuple[Integers, Integers, Integers],
    labels: Codes,
    weights: Floats,
    counts: Floats,
    seen: Integers,
    rules: Rules,
    about: Integers,
    scores: Floats,
    phi: Floats,
    tallies: Integers,
    sums: Floats,
) -> None:
    """Every feature that is not a numeric candidate gets the gain NaN."""
    (arena, first, last), (algorithm, least, weight, whole) = lists, rules
    for feature in range(len(about)):
        scores[feature, 0], place = np.nan, about[feature, _LIST]
        if place == NONE or last[place] - first[place] < 2 * least:
            continue
        entries, known = arena[first[place] : last[place]], 0.0
        if (entries[0] ^ entries[-1]) <= _ROW:  # all one value
            continue
        has_gaps = len(entries) < last[0] - first[0]
        for label in seen:
            sums[0, label] = 0.0 if has_gaps else counts[label]
            sums[1, label] = sums[2, label] = sums[3, label] = 0.0
        for position in range(
            len(entries) if has_gaps else 0
        ):  # in four sums, so that none waits on the last
            row = entries[position] & _ROW
            sums[position & 3, labels[row] & _ROW] += weights[row]
        for label in seen:
            sums[0, label] += sums[1, label] + sums[2, label] + sums[3, label]
            known += sums[0, label]
        side = max(least, min(0.1 * known / len(counts), 25.0)) if algorithm == C45 else least
        if len(entries) < 2 * side - EPSILON:
            continue
        start, stop, allowed = _allowed_cuts(entries, weights, side)
        if not allowed:
            continue
        # A cut that cannot pay for the choice among so many needs no score. The margin preserves ties.
        cost, tolerance = math.log2(allowed) if algorithm == C45 else 0.0, EPSILON * weight
        search = (start, stop, max(tolerance, cost - 200 * tolerance), tolerance)
        if whole and algorithm != CART:
            bits, cut = _cut_whole(entries, labels, seen, sums, search, phi, tallies)
            below = cut + 1.0
        else:
            bits, cut, below = _cut_weighted(
                entries, labels, weights, seen, sums, known, search, algorithm == CART
            )
        bits -= cost
        if bits / weight >= EPSILON:
            about[feature, _CUT] = first[place] + cut
            _record(scores, feature, bits, known, _phi(below) + _phi(known - below), rules)


@step
def _tally(
    rows: Integers, labels: Codes, weights: Floats, counts: Floats, present: Integers
) -> tuple[float, int, bool, bool]:
    """The node's weight, how many classes it holds, whether each row weighs 1, and whether it has errors."""
    for label in range(len(counts)):
        counts[label] = 0.0
    whole, total, most, kinds = True, 0.0, 0.0, 0
    for row in rows:
        counts[labels[row & _ROW] & _ROW] += weights[row & _ROW]
        whole &= weights[row & _ROW] == 1
    for label in range(len(counts)):
        if counts[label] > 0:
            present[kinds] = label
            total, most, kinds = total + counts[label], max(most, counts[label]), kinds + 1
    return total, kinds, whole, total - most >= EPSILON


@step
def _allowed_cuts(entries: Integers, weights: Floats, side: float) -> tuple[int, int, int]:
    """The range of entries after which both sides weigh enough, and how many end a run of one value."""
    start, stop, below, above, allowed = -1, len(entries), 0.0, 0.0, 0
    while side - below >= EPSILON and start + 1 < stop:
        start += 1
        below += weights[entries[start] & _ROW]
    while side - above >= EPSILON and start < stop:
        stop -= 1
        above += weights[entries[stop] & _ROW]
    span = entries[start : stop + 1]
    for position in range(stop - start):
        allowed += (span[position] ^ span[position + 1]) > _ROW
    return start, stop, allowed


@step
def _cut_whole(
    entries: Integers,
    labels: Codes,
    seen: Integers,
    sums: Floats,
    search: Search,
    phi: Floats,
    tallies: Integers,
) -> tuple[float, int]:
    """The best cut's bits and position, where every row weighs 1.

    Counts are then whole, so each logarithm is in the table `phi`, and a step changes four terms of the sum.
    """
    (start, stop, bar, tolerance), count = search, len(entries)
    for label in seen:
        tallies[2 * label], tallies[2 * label + 1] = 0, int(sums[0, label])
    best, cut, terms = 0.0, NONE, phi[count]
    for position in range(stop):
        entry = entries[position]
        slot = 2 * (labels[entry & _ROW] & _ROW)
        left, right = tallies[slot] & _ROW, (tallies[slot + 1] - 1) & _ROW
        tallies[slot], tallies[slot + 1] = left + 1, right
        terms += (phi[left + 1] - phi[left]) - (phi[right + 1] - phi[right])
        bits = terms - (phi[position + 1] + phi[(count - position - 1) & _ROW])
        if bits > bar and (entry ^ entries[position + 1]) > _ROW and position >= start:
            best, bar, cut = bits, bits + tolerance, position
    return best, cut


@step
def _cut_weighted(
    entries: Integers,
    labels: Codes,
    weights: Floats,
    seen: Integers,
    sums: Floats,
    known: float,
    search: Search,
    gini: bool,
) -> tuple[float, int, float]:
    """The same for any weights and either impurity, with the weight below the cut.

    A cut's χ² takes no logarithm to update and is at least its gain in nats, so it rules most cuts out.
    """
    totals, left, inverse, scored, terms = sums[0], sums[1], sums[2], sums[3], sums[4]
    for label in seen:
        left[label], scored[label] = 0.0, np.nan
        inverse[label] = known / totals[label] if totals[label] > 0 else 0.0
    start, stop, bar, tolerance = search
    best, cut, best_below, below, squares, before = 0.0, NONE, 0.0, 0.0, 0.0, np.nan
    for position in range(stop):
        entry = entries[position]
        label, weight = labels[entry & _ROW] & _ROW, weights[entry & _ROW]
        squares += weight * (2 * left[label] + weight) * inverse[label]
        left[label] += weight
        below += weight
        above, is_cut = known - below, (entry ^ entries[position + 1]) > _ROW
        if (squares - below * below) * known * is_cut <= 0.69 * bar * below * above or position < start:
            continue
        if gini:
            bits = 0.0
            for label in seen:
                bits += (left[label] - below * totals[label] / known) ** 2
            bits *= known / (below * above)
        else:
            if before != before:
                before = _phi(known)
                for label in seen:
                    before -= _phi(totals[label])
            bits = before - _phi(below) - _phi(above)
            for label in seen:
                if scored[label] != left[label]:
                    scored[label], terms[label] = (
                        left[label],
                        _phi(left[label]) + _phi(totals[label] - left[label]),
                    )
                bits += terms[label]
        if bits > bar:
            best, bar, cut, best_below = bits, bits + tolerance, position, below
    return best, cut, best_below


@step
def _tabulate(slots: Codes, rows: Integers, weights: Floats, table: Floats) -> None:
    """Row by row, since the sums of different features do not wait on one another."""
    for position in range(len(rows) if slots.shape[1] else 0):
        row = rows[position] & _ROW
        weight = weights[row]
        for column in range(slots.shape[1]):
            table[slots[row, column] & _ROW] += weight


@step
def _score_values(
    slots: Codes,
    widths: Integers,
    rows: Integers,
    labels: Codes,
    seen: Integers,
    table: Floats,
    rules: Rules,
    about: Integers,
    scores: Floats,
    work: Work,
) -> None:
    (algorithm, least, weight, _), (found, sizes, _, ranking, sums) = rules, work
    for feature in range(len(about)):
        if about[feature, _COLUMN] == NONE:
            continue
        held = sizes[: _collect(slots, about[feature], widths[feature], rows, labels, seen, table, work)]
        if len(held) < 2:
            continue
        if algorithm == CART:
            bits, known, spread = _subset(found, held, len(seen), least, ranking, sums)[0], 0.0, 0.0
        else:
            bits, known, spread = _many_way(found, held, len(seen), least)
            bits = 0.0 if abs(bits * known / weight) < EPSILON else bits
        if bits == bits:
            _record(scores, feature, bits, known, spread, rules)


@step
def _collect(
    slots: Codes,
    about: Integers,
    width: int,
    rows: Integers,
    labels: Codes,
    seen: Integers,
    table: Floats,
    work: Work,
) -> int:
    """Moves a feature's part of the table into `found`, `sizes` and `codes`, one row for each value held.

    Answers how many. The cost does not grow with the values or classes that are absent from the node.
    """
    found, sizes, codes, _, _ = work
    base, classes, held = about[_BASE], found.shape[1], 0
    for position in range(min(width, len(rows))):
        code = position
        if width > len(rows):
            code = (slots[rows[position], about[_COLUMN]] - labels[rows[position]] - base) // classes
        if code == width or held == len(sizes):
            continue
        size = 0.0
        for kind in range(len(seen)):
            slot = (base + code * classes + seen[kind]) & _ROW
            found[held & _ROW, kind], size, table[slot] = table[slot], size + table[slot], 0.0
        sizes[held], codes[held] = size, code
        held += size > 0
    return held


@step
def _fill_sides(
    slots: Codes,
    about: Integers,
    rows: Integers,
    labels: Codes,
    weights: Floats,
    seen: Integers,
    table: Floats,
    least: float,
    work: Work,
    sides: Sides,
) -> None:
    """The chosen two-way test: its lighter side goes first, and every other value second."""
    found, sizes, codes, ranking, sums = work
    for row in rows:
        table[slots[row, about[_COLUMN]]] += weights[row]
    held = _collect(slots, about, len(sides), rows, labels, seen, table, work)
    _, start, stop = _subset(found, sizes[:held], len(seen), least, ranking, sums)
    for code in range(len(sides)):
        sides[code] = 1
    for position in range(start, stop):
        sides[codes[ranking[position]]] = 0


@step
def _many_way(found: Floats, sizes: Floats, kinds: int, least: float) -> tuple[float, float, float]:
    """The bits that a branch per value gains (NaN if it is no candidate), the known weight, and Σφ(branch)."""
    known, spread, large = 0.0, 0.0, 0
    for size in sizes:
        known += size
        large += least - size < EPSILON
    if large < 2:
        return np.nan, known, spread
    for size in sizes:
        spread += _phi(size)
    bits = _phi(known) - spread
    for kind in range(kinds):
        total = 0.0
        for position in range(len(sizes)):
            total += found[position, kind]
            bits += _phi(found[position, kind])
        bits -= _phi(total)
    return bits, known, spread


@step
def _subset(
    found: Floats, sizes: Floats, kinds: int, least: float, ranking: Integers, sums: Floats
) -> tuple[float, int, int]:
    """The values' best division in two by Gini: its gain, and the lighter side as a range of `ranking`.

    It ranks the values by one class's share and tries each cut, which finds the best of all for two
    classes (Breiman et al. 1984). With more classes it does so for each of the largest few.
    """
    totals, left, untried, held, known = sums[0], sums[1], sums[2], len(sizes), 0.0
    for kind in range(kinds):
        totals[kind] = 0.0
        for position in range(held):
            totals[kind] += found[position, kind]
        untried[kind], known = totals[kind], known + totals[kind]
    best, best_by, start, stop = np.nan, 0, 0, 0
    tries = 1 if kinds == 2 or held <= 2 else min(kinds, _MOST_ORDERINGS)
    for attempt in range(tries + (tries > 1)):
        by = best_by  # the extra attempt leaves the best ranking in place
        for kind in range(kinds):
            left[kind] = 0.0
            if attempt < tries and untried[kind] > untried[by]:
                by = kind
        untried[by] = -1.0
        _rank(found, sizes, by, ranking)
        below = 0.0
        for position in range(held - 1):
            below += sizes[ranking[position]]
            gain = 0.0
            for kind in range(kinds):
                left[kind] += found[ranking[position], kind]
                gain += (left[kind] - below * totals[kind] / known) ** 2
            gain *= known / (below * (known - below))
            if least - min(below, known - below) < EPSILON and not gain - best <= EPSILON:
                best, best_by = gain, by
                start, stop = (0, position + 1) if 2 * below <= known else (position + 1, held)
    return best, start, stop


@step
def _rank(found: Floats, sizes: Floats, kind: int, ranking: Integers) -> None:
    """Shell sort of the values by this class's share. numba takes seconds to compile its own argsort."""
    for position in range(len(sizes)):
        ranking[position] = position
    gap = len(sizes)
    while gap > 1:
        gap = max(1, gap * 5 // 11)
        for position in range(gap, len(sizes)):
            moved, place = ranking[position], position
            share = found[moved, kind] / sizes[moved]
            while place >= gap and found[ranking[place - gap], kind] / sizes[ranking[place - gap]] > share:
                ranking[place] = ranking[place - gap]
                place -= gap
            ranking[place] = moved


@step
def _choose(scores: Floats, about: Integers, above_average: bool) -> int:
    """The first best candidate by merit; for C4.5, among those whose gain is at least the average."""
    total, counted = 0.0, 0.0
    for feature in range(len(scores)):
        if scores[feature, 0] == scores[feature, 0] and not about[feature, _MANY]:
            total, counted = total + scores[feature, 0], counted + 1
    floor = total / counted - 0.001 if above_average else -np.inf  # NaN, which nothing reaches, for 0 / 0
    chosen, record = NONE, 0.0
    for feature in range(len(scores)):
        if scores[feature, 0] >= floor and scores[feature, 1] - record > EPSILON:
            chosen, record = feature, scores[feature, 1]
    return chosen


@step
def _threshold(column: Floats, between: Codes, low: float, high: float, midpoint: bool) -> float:
    """`between` holds the whole table's rows from `low` up to but not including `high`, by value."""
    middle, largest = low / 2 + high / 2, max(abs(low), abs(high))
    start, stop = 0, len(between)
    while stop - start > 1:
        half = (start + stop) // 2
        start, stop = (half, stop) if column[between[half]] <= middle + 1e-14 * largest else (start, half)
    threshold = float(column[between[start]])
    if midpoint:
        # Rounded to 14 digits, the midpoint of 1.7 and 1.9 is 1.8, not 1.7999999999999998.
        digits = 13.0 - math.floor(math.log10(largest))
        scale = 10.0 ** abs(digits)
        rounded = np.rint(middle * scale) / scale if digits >= 0 else np.rint(middle / scale) * scale
        rounded = rounded if low <= rounded < high else middle
        threshold = rounded if threshold < rounded < high else threshold
    return threshold + 0.0  # never -0.0


@step
def _divide(
    arena: Integers,
    reals: Floats,
    frame: int,
    first: Integers,
    last: Integers,
    test: tuple[Floats, float, int, Sides, int],
    weights: Floats,
    branches: Codes,
    spare: Integers,
    cursors: Integers,
) -> None:
    """Partitions the node's lists by the test, and writes its frame."""
    column, low, subset, sides, ways = test
    shares = frame + _BOUNDS + len(first) * (ways + 2)
    by_way, known, end, heaviest = reals[shares : shares + ways], 0.0, shares + ways, 0
    for way in range(ways):
        by_way[way] = 0.0
    for row in arena[first[0] : last[0]]:
        value, weight = column[row & _ROW], weights[row & _ROW]
        if value != value:
            way, reals[end], end = ways, weight, end + 1
        else:
            way = int(value > low) if low == low else int(value)
            way = way if subset == NONE else int(sides[subset + way])
            by_way[way & _ROW] += weight
            known += weight
        branches[row & _ROW] = way
    for way in range(ways):
        by_way[way] /= known
        heaviest = way if by_way[way] > by_way[heaviest] else heaviest
    for place in range(len(first)):
        bounds = arena[frame + _BOUNDS + place * (ways + 2) :][: ways + 2]
        bounds[0] = first[place]
        _partition(arena[first[place] : last[place]], branches, end > shares + ways, bounds, spare, cursors)
    arena[frame + _TURN], arena[frame + _HEAVIEST], arena[frame + _END] = 0, heaviest, end


@step
def _partition(
    entries: Integers, branches: Codes, gaps: bool, bounds: Integers, spare: Integers, cursors: Integers
) -> None:
    """A stable sort by branch, gaps last. Given the list's start in bounds[0], fills in the other bounds."""
    ways = len(bounds) - 2
    if ways == 2 and not gaps:
        left = right = 0
        for entry in entries:  # writing to both sides spares a jump that could not be predicted
            entries[left & _ROW] = spare[right & _ROW] = entry
            way = branches[entry & _ROW]
            left, right = left + 1 - way, right + way
        rest = entries[left:]
        for position in range(right):
            rest[position] = spare[position]
        bounds[1] = bounds[0] + left
        bounds[2] = bounds[3] = bounds[0] + len(entries)
        return
    for way in range(ways + 1):
        cursors[way] = 0
    for position in range(len(entries)):
        spare[position] = entries[position]
        cursors[branches[entries[position] & _ROW] & _ROW] += 1
    for way in range(ways + 1):
        bounds[way + 1] = bounds[way] + cursors[way]
        cursors[way] = bounds[way] - bounds[0]
    for entry in spare[: len(entries)]:
        way = branches[entry & _ROW] & _ROW
        entries[cursors[way] & _ROW] = entry
        cursors[way] += 1


@step
def _enter(
    arena: Integers,
    reals: Floats,
    frame: int,
    ways: int,
    way: int,
    is_last: bool,
    weights: Floats,
    first: Integers,
    last: Integers,
) -> int:
    """Makes the child's lists from its branch and its share of the gaps. Answers the arena's new top."""
    shares, top = frame + _BOUNDS + len(first) * (ways + 2), arena[frame + _END]
    share = reals[shares + way]
    for place in range(len(first)):
        bounds = frame + _BOUNDS + place * (ways + 2)
        first[place], last[place] = arena[bounds + way], arena[bounds + way + 1]
        if share <= EPSILON or arena[bounds + ways] == arena[bounds + ways + 1]:
            continue
        own, gaps = arena[first[place] : last[place]], arena[arena[bounds + ways] : arena[bounds + ways + 1]]
        for position in range(len(gaps) if place == 0 else 0):
            weights[gaps[position]] = reals[shares + ways + position] * share
        length = len(own) + len(gaps)
        if top + length > len(arena):
            return NO_ROOM_FOR_LISTS
        merged, taken, shared = arena[top : top + length], 0, 0
        for position in range(length):
            one = own[taken & _ROW] if taken < len(own) else 1 << 62
            other = gaps[shared & _ROW] if shared < len(gaps) else 1 << 62
            merged[position] = min(one, other)
            taken, shared = taken + (one < other), shared + (one > other)
        first[place] = arena[bounds] if is_last else top
        last[place] = first[place] + length
        if is_last:
            target = arena[first[place] : last[place]]
            for position in range(length):
                target[position] = merged[position]
        else:
            top += length
    return int(top)
