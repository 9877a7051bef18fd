"""Grows a tree, depth first and without recursion.

Each numeric feature is sorted once. A node owns one *list* of its rows, and one for each numeric feature of the
rows whose value is known, in order of value. A test partitions every list in place, which keeps the order, so no
node sorts. The lists live in one stack, the *arena*. Only a child that shares rows with its siblings (those with a
gap) needs a copy; the heaviest child goes last and overwrites its parent, so the stack stays shallow.

An entry of a list is rank << 32 | row, where equal values have equal ranks.
"""

import math

import numpy as np

from edcem.arrays import Codes, Floats, Integers
from edcem.kernels import kernel
from edcem.trees.nodes import CHILDREN, EPSILON, FEATURE, FIRST, NONE, SUBSET, Sides

C45, ID3, CART = range(3)
NO_ROOM_FOR_LISTS, NO_ROOM_FOR_NODES = -1, -2
_ROW = 0xFFFFFFFF
_MOST_ORDERINGS = 8

# A divided node's frame in the arena: these fields, each list's bounds by branch, the branches' shares, and the
# weights that the rows with a gap had at the node.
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
    list_of, many = np.empty(features, np.int64), np.empty(features, np.int64)
    top, widest = _start(values, widths, order, arena, first, last, list_of, many)

    phi = np.empty(total_rows + 1)
    for count in range(total_rows + 1):
        phi[count] = _phi(float(count))
    branches, spare = np.empty(total_rows, np.int32), np.empty(total_rows + 1, np.int64)
    present, tallies, sums = (
        np.empty(classes, np.int64),
        np.empty(2 * classes, np.int64),
        np.empty((5, classes)),
    )
    table, found = np.zeros((widest, classes)), np.empty((widest, classes))
    sizes, codes, cursors = np.empty(widest), np.empty(widest, np.int64), np.empty(widest + 1, np.int64)
    gains, ratios, cuts = np.empty(features), np.empty(features), np.empty(features, np.int64)

    size, sides_used, node, depth, frame = 1, 0, 0, 0, NONE
    while True:
        rows, here = arena[first[0] : last[0]], counts[node]
        weight, kinds, whole, mixed = _tally(rows, labels, weights, here, present)
        links[node, FEATURE], links[node, FIRST], links[node, CHILDREN], links[node, SUBSET] = (
            NONE,
            0,
            0,
            NONE,
        )
        thresholds[node], chosen = np.nan, NONE

        if mixed and 2 * least - weight <= EPSILON and depth < deepest:
            seen = present[:kinds]
            for feature in range(features):
                gains[feature], place = np.nan, list_of[feature]
                if place > 0:
                    entries = arena[first[place] : last[place]]
                    if len(entries) < 2 * least:
                        continue
                    known = weight
                    for label in seen:
                        sums[0, label] = here[label] if len(entries) == len(rows) else 0.0
                    if len(entries) < len(rows):
                        known = 0.0
                        for entry in entries:
                            sums[0, labels[entry & _ROW]] += weights[entry & _ROW]
                            known += weights[entry & _ROW]
                    side = max(least, min(0.1 * known / classes, 25.0)) if algorithm == C45 else least
                    if len(entries) < 2 * side - EPSILON:
                        continue
                    if whole and algorithm != CART:
                        bits, cut, allowed = _cut_whole(
                            entries, labels, seen, sums, side, weight, phi, tallies
                        )
                        below = cut + 1.0
                    else:
                        bits, cut, allowed, below = _cut_weighted(
                            entries, labels, weights, seen, sums, known, side, weight, algorithm == CART
                        )
                    if cut == NONE:
                        continue
                    if algorithm == C45:
                        bits -= math.log2(allowed)
                    if bits / weight < EPSILON:
                        continue
                    cuts[feature], spread = first[place] + cut, _phi(below) + _phi(known - below)
                elif place == 0:
                    column = values[feature]
                    held = _tabulate(
                        column, widths[feature], rows, labels, weights, seen, table, found, sizes, codes
                    )
                    if algorithm == CART:
                        bits, known, spread = (
                            _subset(found, sizes[:held], kinds, least, cursors, sums)[0],
                            0.0,
                            0.0,
                        )
                    else:
                        bits, known, spread = _many_way(found, sizes[:held], kinds, least)
                    if abs(bits * known / weight) < EPSILON and algorithm != CART:
                        bits = 0.0
                else:
                    continue
                gains[feature] = ratios[feature] = bits / weight
                if algorithm == C45:
                    spread = _phi(weight) - spread - _phi(weight - known)
                    ratios[feature] = 0.0 if abs(spread) < EPSILON else bits / spread
            chosen = _choose(gains, ratios, many, algorithm == C45)

        if chosen != NONE:
            column, place, low = values[chosen], list_of[chosen], np.nan
            ways = widths[chosen] if place == 0 and algorithm != CART else 2
            if size + ways > len(links) or sides_used + widths[chosen] * (algorithm == CART) > len(sides):
                return NO_ROOM_FOR_NODES, 0
            shares = top + _BOUNDS + lists * (ways + 2)
            if shares + ways + len(rows) > len(arena):
                return NO_ROOM_FOR_LISTS, 0
            links[node, FEATURE], links[node, FIRST], links[node, CHILDREN] = chosen, size, ways
            size += ways
            if place > 0:
                before, after = arena[cuts[chosen]], arena[cuts[chosen] + 1]
                low, between = column[before & _ROW], order[place - 1, before >> 32 : after >> 32]
                thresholds[node] = _threshold(column, between, low, column[after & _ROW], midpoint)
            elif algorithm == CART:
                held = _tabulate(
                    column, widths[chosen], rows, labels, weights, seen, table, found, sizes, codes
                )
                _, start, stop = _subset(found, sizes[:held], kinds, least, cursors, sums)
                for code in range(widths[chosen]):
                    sides[sides_used + code] = 1
                for position in range(start, stop):
                    sides[sides_used + codes[cursors[position]]] = 0
                links[node, SUBSET] = sides_used
                sides_used += widths[chosen]

            known, end, heaviest = 0.0, shares + ways, 0
            for way in range(ways):
                reals[shares + way] = 0.0
            for row in rows:
                value = column[row & _ROW]
                if value != value:
                    way, reals[end] = ways, weights[row]
                    end += 1
                else:
                    way = int(value > low) if place > 0 else int(value)
                    if place == 0 and algorithm == CART:
                        way = int(sides[links[node, SUBSET] + way])
                    reals[shares + way] += weights[row & _ROW]
                    known += weights[row & _ROW]
                branches[row & _ROW] = way
            for way in range(ways):
                reals[shares + way] /= known
                if reals[shares + way] > reals[shares + heaviest]:
                    heaviest = way
            for place in range(lists):
                bounds = arena[top + _BOUNDS + place * (ways + 2) :][: ways + 2]
                bounds[0] = first[place]
                _partition(
                    arena[first[place] : last[place]], branches, end > shares + ways, bounds, spare, cursors
                )
            arena[top + _BELOW], arena[top + _NODE], arena[top + _DEPTH] = frame, node, depth + 1
            arena[top + _TURN], arena[top + _HEAVIEST], arena[top + _END] = 0, heaviest, end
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


@kernel
def _start(
    values: Floats,
    widths: Integers,
    order: Codes,
    arena: Integers,
    first: Integers,
    last: Integers,
    list_of: Integers,
    many: Integers,
) -> tuple[int, int]:
    """Writes the root's lists. `list_of` is 0 for a nominal feature, and NONE for one that never repeats."""
    features, rows = values.shape
    for row in range(rows):
        arena[row] = row
    first[0], last[0], top, place, widest, all_many = 0, rows, rows, 0, 2, True
    for feature in range(features):
        column, width = values[feature], widths[feature]
        many[feature] = width > 0 and 0.3 * rows - width < EPSILON
        all_many, widest = all_many and many[feature] == 1, max(widest, width)
        if width:
            known = 0
            for value in column:
                known += value == value
                if known > width:
                    break
            list_of[feature] = 0 if known > width else NONE
            continue
        place += 1
        list_of[feature], first[place], rank, previous = place, top, 0, np.nan
        for position in range(rows):
            row = order[place - 1, position] & _ROW
            if column[row] != column[row]:
                break
            rank, previous = rank if column[row] == previous else position, column[row]
            arena[top] = rank << 32 | row
            top += 1
        last[place] = top
    for feature in range(features if all_many else 0):
        many[feature] = 0
    return top, widest


@kernel
def _phi(weight: float) -> float:
    return weight * math.log2(weight) if weight >= EPSILON else 0.0


@kernel
def _tally(
    rows: Integers, labels: Codes, weights: Floats, counts: Floats, present: Integers
) -> tuple[float, int, bool, bool]:
    """The node's weight, how many classes are present, whether every row weighs 1, and whether it has errors."""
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


@kernel
def _cut_whole(
    entries: Integers,
    labels: Codes,
    seen: Integers,
    sums: Floats,
    side: float,
    weight: float,
    phi: Floats,
    tallies: Integers,
) -> tuple[float, int, int]:
    """The best cut's bits and position, and the number of allowed cuts, where every row weighs 1.

    Counts are then whole, so each logarithm is in the table `phi`, and a step changes four terms of the sum.
    """
    for label in seen:
        tallies[2 * label], tallies[2 * label + 1] = 0, int(sums[0, label])
    count, fewest = len(entries), int(math.floor(side - EPSILON)) + 1
    best, bar, cut, allowed, terms = 0.0, EPSILON * weight, NONE, 0, phi[count]
    for position in range(count - fewest):
        entry = entries[position]
        slot = 2 * (labels[entry & _ROW] & _ROW)
        left, right = tallies[slot] & _ROW, (tallies[slot + 1] - 1) & _ROW
        tallies[slot], tallies[slot + 1] = left + 1, right
        terms += (phi[left + 1] - phi[left]) - (phi[right + 1] - phi[right])
        is_cut = ((entry ^ entries[position + 1]) > _ROW) & (position + 1 >= fewest)
        allowed += is_cut
        bits = terms - (phi[position + 1] + phi[(count - position - 1) & _ROW])
        if bits * is_cut > bar:
            best, bar, cut = bits, bits + EPSILON * weight, position
    return best, cut, allowed


@kernel
def _cut_weighted(
    entries: Integers,
    labels: Codes,
    weights: Floats,
    seen: Integers,
    sums: Floats,
    known: float,
    side: float,
    weight: float,
    gini: bool,
) -> tuple[float, int, int, float]:
    """The same for any weights and either impurity, with the weight below the cut.

    A cut's χ² takes no logarithm to update and is at least its gain, so it rules out most cuts unscored.
    """
    totals, left, inverse, scored, terms = sums[0], sums[1], sums[2], sums[3], sums[4]
    start = _phi(known)
    for label in seen:
        left[label] = scored[label] = 0.0
        inverse[label] = known / totals[label] if totals[label] > 0 else 0.0
        terms[label] = _phi(totals[label])
        start -= terms[label]
    best, bar, cut, allowed, best_below, below, squares = 0.0, EPSILON * weight, NONE, 0, 0.0, 0.0, 0.0
    for position in range(len(entries) - 1):
        entry = entries[position]
        label, step = labels[entry & _ROW] & _ROW, weights[entry & _ROW]
        squares += step * (2 * left[label] + step) * inverse[label]
        left[label] += step
        below += step
        above = known - below
        is_cut = ((entry ^ entries[position + 1]) > _ROW) & (side - min(below, above) < EPSILON)
        allowed += is_cut
        if (squares - below * below) * known * is_cut <= 0.69 * bar * below * above:
            continue
        if gini:
            bits = 0.0
            for label in seen:
                bits += (left[label] - below * totals[label] / known) ** 2
            bits *= known / (below * above)
        else:
            bits = start - _phi(below) - _phi(above)
            for label in seen:
                if scored[label] != left[label]:
                    scored[label], terms[label] = (
                        left[label],
                        _phi(left[label]) + _phi(totals[label] - left[label]),
                    )
                bits += terms[label]
        if bits > bar:
            best, bar, cut, best_below = bits, bits + EPSILON * weight, position, below
    return best, cut, allowed, best_below


@kernel
def _tabulate(
    column: Floats,
    width: int,
    rows: Integers,
    labels: Codes,
    weights: Floats,
    seen: Integers,
    table: Floats,
    found: Floats,
    sizes: Floats,
    codes: Integers,
) -> int:
    """For each value that the node holds: its weight by class present, its weight, its code. Answers how many.

    `table` is all zero before and after. The cost does not grow with the values or classes that are absent.
    """
    for row in rows:
        value = column[row & _ROW]
        if value == value:
            table[int(value) & _ROW, labels[row & _ROW] & _ROW] += weights[row & _ROW]
    held = 0
    for position in range(min(width, len(rows))):
        value = position if width <= len(rows) else column[rows[position]]
        if value != value or held == len(sizes):
            continue
        code, size = int(value), 0.0
        for kind in range(len(seen)):
            found[held, kind], table[code, seen[kind]] = table[code, seen[kind]], 0.0
            size += found[held, kind]
        sizes[held], codes[held] = size, code
        held += size > 0
    return held


@kernel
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


@kernel
def _subset(
    found: Floats, sizes: Floats, kinds: int, least: float, ranking: Integers, sums: Floats
) -> tuple[float, int, int]:
    """The best division of the values in two by Gini: its gain, and the lighter side as a range of `ranking`.

    It ranks the values by one class's share and tries each cut, which finds the best of all for two classes
    (Breiman et al. 1984). With more classes it does so for each of the largest few.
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


@kernel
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


@kernel
def _choose(gains: Floats, merits: Floats, many: Integers, above_average: bool) -> int:
    """The first best candidate by merit; for C4.5, among those whose gain is at least the average."""
    total, counted = 0.0, 0
    for feature in range(len(gains)):
        if gains[feature] == gains[feature] and not many[feature]:
            total, counted = total + gains[feature], counted + 1
    floor = (
        total / counted - 0.001 if above_average else -np.inf
    )  # NaN if none counted, which nothing reaches
    chosen, record = NONE, 0.0
    for feature in range(len(gains)):
        if gains[feature] >= floor and merits[feature] - record > EPSILON:
            chosen, record = feature, merits[feature]
    return chosen


@kernel
def _threshold(column: Floats, between: Codes, low: float, high: float, midpoint: bool) -> float:
    """`between` holds the whole table's rows from `low` up to but not including `high`, by value."""
    middle, largest = low / 2 + high / 2, max(abs(low), abs(high))
    if midpoint:
        # Rounded to 14 digits, the midpoint of 1.7 and 1.9 is 1.8, not 1.7999999999999998.
        digits = 13.0 - math.floor(math.log10(largest))
        scale = 10.0 ** abs(digits)
        rounded = np.rint(middle * scale) / scale if digits >= 0 else np.rint(middle / scale) * scale
        return float(rounded) + 0.0 if low <= rounded < high else middle if low <= middle < high else low
    start, stop = 0, len(between)
    while stop - start > 1:
        half = (start + stop) // 2
        start, stop = (half, stop) if column[between[half]] <= middle + 1e-14 * largest else (start, half)
    return float(column[between[start]]) + 0.0  # never -0.0


@kernel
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


@kernel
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
