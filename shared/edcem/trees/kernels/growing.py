"""Grows a tree, depth first and without recursion.

A node owns one *list* of its rows and, for each sorted feature, one of the rows whose value is known, by
value. An entry is rank << 32 | row, and equal values have equal ranks. A test partitions every list in place,
which keeps the order.

The lists live in one stack, the *arena*. Only a child that shares rows with its siblings (those with a gap)
needs a copy. The heaviest child goes last and overwrites its parent, so the stack stays shallow.

A subtree depends only on its rows and their weights. So the kernel can leave middling nodes ungrown and
list them in a `Backlog`, for other threads to grow, and the tree is the same.

After `grow` come its steps: scoring cuts of numbers, scoring nominal features, choosing a test, and dividing
the rows. They share this file because they are compiled into one kernel. Gains are in *bits*: a gain times
the node's weight, which is a sum of terms φ(w) = w·log₂w.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from edcem.arrays import Codes, Floats, Integers
from edcem.kernels import kernel, step
from edcem.trees.kernels.indexing import BASE, COLUMN, LEVELS, MANY, MOST_LEVELS, SORTED, WIDTH, Index
from edcem.trees.nodes import CHILDREN, EPSILON, FEATURE, FIRST, NONE, SUBSET, NodeArrays, Sides, TrainingRows

C45, ID3, CART = range(3)
NO_ROOM_FOR_LISTS, NO_ROOM_FOR_NODES = -1, -2
_ROW = 0xFFFFFFFF  # masking any index also tells the compiler that it is not negative
_MOST_ORDERINGS = 8

Rules = tuple[int, float, float, bool]  # the algorithm, min_leaf, the node's weight, if each row weighs 1
Search = tuple[int, int, float, float]  # the range of cuts, the bits to beat, and by how much
Scan = tuple[Floats, Integers, Floats, Integers, Floats]  # the node's counts and classes; phi, tallies, sums
Work = tuple[Floats, Floats, Integers, Integers, Floats]  # found, sizes, codes, ranking, sums

# The columns of `scores`: a feature's gain (NaN if it is no candidate), its merit, and the ranks of the
# values on either side of its best cut.
_GAIN, _MERIT, _LOW, _HIGH = range(4)
# A divided node's frame in the arena: these fields, each list's bounds by branch, the branches' shares, and
# the weights that the rows with a gap had at the node.
_BELOW, _NODE, _DEPTH, _TURN, _HEAVIEST, _END, _BOUNDS = range(7)


class Settings(NamedTuple):
    algorithm: int
    midpoint: bool
    least: float  # min_leaf
    deepest: int
    widest: int  # the most branches of any test


class Start(NamedTuple):
    """The node to grow from. The kernel overwrites all three arrays."""

    arena: Integers  # begins with the node's lists
    ends: Integers  # of each list
    weights: Floats  # (rows of the table,)


class Backlog(NamedTuple):
    """Nodes that are left for later: those with so many rows, for as long as there is room."""

    fewest: int
    most: int
    nodes: Integers  # (room, 3): each one's node, depth, and end in the next two; row 0 holds count, 0, 0
    rows: Codes
    weights: Floats


@kernel
def grow(
    training: TrainingRows, index: Index, settings: Settings, start: Start, out: NodeArrays, backlog: Backlog
) -> tuple[int, int]:
    """How many nodes and sides of `out` it filled, or which room ran out."""
    (flat, features, labels), (about, order, _, levels, slots, table_size, phi) = training, index
    (algorithm, midpoint, least, deepest, widest), (links, thresholds, counts, sides) = settings, out
    arena, last, weights = start
    total_rows, reals = len(labels), arena.view(np.float64)  # the arena also holds weights
    values = as_strided(flat[0], (features, total_rows), flat[1])
    classes, lists, top, first = counts.shape[1], len(last), last[-1], np.empty(len(last), np.int64)
    for place in range(lists):
        first[place] = last[place - 1] if place else 0
    cells = MOST_LEVELS * classes
    levelled = (np.empty(cells, np.int64), np.empty(cells, np.int32), np.empty(cells))
    branches, spare = np.empty(total_rows, np.int32), np.empty(total_rows + 1, np.int64)
    present, tallies = np.empty(classes, np.int64), np.empty(2 * classes, np.int64)
    sums, scores = np.empty((5, classes)), np.empty((features, 4))
    table, found, sizes = np.zeros(table_size), np.empty((widest, classes)), np.empty(widest)
    codes, cursors = np.empty(widest, np.int64), np.empty(widest + 1, np.int64)

    size, sides_used, node, depth, frame = 1, 0, 0, 0, NONE
    while True:
        rows, here, link = arena[first[0] : last[0]], counts[node], links[node]
        weight, kinds, whole, mixed = _tally(rows, labels, weights, here, present)
        link[FEATURE], link[FIRST], link[CHILDREN], link[SUBSET] = NONE, 0, 0, NONE
        thresholds[node], chosen, seen = np.nan, NONE, present[:kinds]
        rules, work = (algorithm, least, weight, whole), (found, sizes, codes, cursors, sums)
        is_divisible = mixed and 2 * least - weight <= EPSILON and depth < deepest
        if is_divisible and not _add_to_backlog(backlog, node, depth, rows, weights):
            _tabulate(slots, rows, weights, table)
            owned, scan = (arena, first, last, labels, weights), (here, seen, phi, tallies, sums)
            _score_numbers(owned, table, levelled, about, rules, scan, scores)
            _score_nominals(slots, rows, labels, seen, table, rules, about, scores, work)
            chosen = _choose(scores, about, algorithm == C45)

        if chosen != NONE:
            column, width = values[chosen], about[chosen, WIDTH]
            ways = width if width and algorithm != CART else 2
            if size + ways > len(links) or sides_used + width * (algorithm == CART) > len(sides):
                return NO_ROOM_FOR_NODES, 0
            if top + _BOUNDS + lists * (ways + 2) + ways + len(rows) > len(arena):
                return NO_ROOM_FOR_LISTS, 0
            link[FEATURE], link[FIRST], link[CHILDREN] = chosen, size, ways
            size += ways
            if not width:
                ranked = levels[chosen] if about[chosen, LEVELS] else order[about[chosen, SORTED]]
                between = ranked[int(scores[chosen, _LOW]) : int(scores[chosen, _HIGH]) + 1]
                thresholds[node] = _threshold(column, between, midpoint)
            elif algorithm == CART:
                link[SUBSET], sides_used = sides_used, sides_used + width
                subset = sides[link[SUBSET] : sides_used]
                _fill_sides(slots, about[chosen], rows, labels, weights, seen, table, least, work, subset)
            test = (column, thresholds[node], link[SUBSET], sides, ways)
            _divide(arena, reals, top, first, last, test, weights, branches, spare, cursors)
            arena[top + _BELOW], arena[top + _NODE], arena[top + _DEPTH] = frame, node, depth + 1
            frame = top

        if frame == NONE:
            return size, sides_used
        parent, depth, turn = arena[frame + _NODE], arena[frame + _DEPTH], arena[frame + _TURN]
        ways, heaviest = int(links[parent, CHILDREN]), arena[frame + _HEAVIEST]
        way = heaviest if turn == ways - 1 else turn + int(turn >= heaviest)
        node, arena[frame + _TURN] = links[parent, FIRST] + way, turn + 1
        top = _enter_child(arena, reals, frame, ways, way, turn == ways - 1, weights, first, last)
        if top == NO_ROOM_FOR_LISTS:
            return NO_ROOM_FOR_LISTS, 0
        if turn == ways - 1:
            top, frame = frame, arena[frame + _BELOW]


@step
def _add_to_backlog(backlog: Backlog, node: int, depth: int, rows: Integers, weights: Floats) -> bool:
    """Whether the node went into the backlog."""
    count = backlog.nodes[0, 0]
    end = backlog.nodes[count, 2]
    has_room = count + 1 < len(backlog.nodes) and end + len(rows) <= len(backlog.rows)
    if not (has_room and backlog.fewest <= len(rows) <= backlog.most):
        return False
    for position in range(len(rows)):
        backlog.rows[end + position] = rows[position]
        backlog.weights[end + position] = weights[rows[position]]
    entry, backlog.nodes[0, 0] = backlog.nodes[count + 1], count + 1
    entry[0], entry[1], entry[2] = node, depth, end + len(rows)
    return True


@step
def _phi(weight: float) -> float:
    """φ(weight), which is 0 for no weight."""
    return weight * math.log2(weight) if weight >= EPSILON else 0.0


@step
def _record(score: Floats, bits: float, known: float, spread: float, rules: Rules) -> None:
    """A candidate's gain and merit, from its bits, known weight and Σφ(branch). C4.5's merit is a ratio."""
    algorithm, _, weight, _ = rules
    score[_GAIN] = score[_MERIT] = bits / weight
    if algorithm == C45:
        split = _phi(weight) - spread - _phi(weight - known)
        score[_MERIT] = 0.0 if abs(split) < EPSILON else bits / split


@step
def _score_numbers(
    owned: tuple[Integers, Integers, Integers, Codes, Floats],
    table: Floats,
    levelled: tuple[Integers, Codes, Floats],
    about: Integers,
    rules: Rules,
    scan: Scan,
    scores: Floats,
) -> None:
    """Fills in each numeric feature's score. A tabulated one is scored as a list of its table's cells."""
    (arena, first, last, row_labels, row_weights), (counts, seen, _, _, _) = owned, scan
    for feature in range(len(about)):
        scores[feature, _GAIN], place = np.nan, about[feature, SORTED] + 1
        if about[feature, WIDTH]:
            continue
        if place:
            entries, labels, weights = arena[first[place] : last[place]], row_labels, row_weights
        else:
            (entries, labels, weights), cell = levelled, 0
            for level in range(about[feature, LEVELS]):
                for label in seen:
                    slot = (about[feature, BASE] + level * len(counts) + label) & _ROW
                    entries[cell], labels[cell], weights[cell] = level << 32 | cell, label, table[slot]
                    cell, table[slot] = (cell + (table[slot] > 0)) & _ROW, 0.0
            entries = entries[:cell]
        if len(entries) and (entries[0] ^ entries[-1]) > _ROW:
            rows = last[0] - first[0] if place else NONE
            _score_list(entries, labels, weights, rows, rules, scan, scores[feature])


@step
def _score_list(
    entries: Integers, labels: Codes, weights: Floats, rows: int, rules: Rules, scan: Scan, score: Floats
) -> None:
    """Fills in the best cut's score. `rows` is the node's count, or NONE if entries are table cells."""
    (algorithm, least, weight, whole), (counts, seen, phi, tallies, sums) = rules, scan
    uncounted, known = 0 if len(entries) == rows else len(entries), 0.0
    for label in seen:
        sums[0, label] = 0.0 if uncounted else counts[label]
        sums[1, label] = sums[2, label] = sums[3, label] = 0.0
    for position in range(uncounted):  # in four sums, so that none waits on the last
        row = entries[position] & _ROW
        sums[position & 3, labels[row] & _ROW] += weights[row]
    for label in seen:
        sums[0, label] += sums[1, label] + sums[2, label] + sums[3, label]
        known += sums[0, label]
    side = max(least, min(0.1 * known / len(counts), 25.0)) if algorithm == C45 else least
    start, stop, allowed = _allowed_cuts(entries, weights, side)
    if not allowed or (rows != NONE and 2 * side - len(entries) > EPSILON):
        return
    # A cut that cannot pay for the choice among so many needs no score. The margin preserves ties.
    cost, tolerance = math.log2(allowed) if algorithm == C45 and allowed > 1 else 0.0, EPSILON * weight
    search, gini = (start, stop, max(tolerance, cost - 200 * tolerance), tolerance), algorithm == CART
    if whole and rows != NONE and not gini:
        if len(seen) == 2:
            bits, cut = _cut_two_classes(entries, labels, seen[0], int(sums[0, seen[0]]), search, phi)
        else:
            bits, cut = _cut_whole(entries, labels, seen, sums, search, phi, tallies)
        below = cut + 1.0
    else:
        bits, cut, below = _cut_weighted(entries, labels, weights, seen, sums, known, search, gini)
    if (bits - cost) / weight >= EPSILON:
        score[_LOW], score[_HIGH] = entries[cut] >> 32, entries[cut + 1] >> 32
        _record(score, bits - cost, known, _phi(below) + _phi(known - below), rules)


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
def _cut_two_classes(
    entries: Integers, labels: Codes, label: int, total: int, search: Search, phi: Floats
) -> tuple[float, int]:
    """The same for two classes, of which `label` has `total` rows. It keeps one count, and is quicker."""
    (start, stop, bar, tolerance), count = search, len(entries)
    best, cut, left, before = 0.0, NONE, 0, phi[count] - phi[total] - phi[count - total]
    for position in range(stop):
        entry, below, above = entries[position], position + 1, count - position - 1
        left += labels[entry & _ROW] == label
        right = total - left
        bits = before + (phi[left & _ROW] + phi[(below - left) & _ROW] - phi[below])
        bits += phi[right & _ROW] + phi[(above - right) & _ROW] - phi[above & _ROW]
        if bits > bar and (entry ^ entries[below]) > _ROW and position >= start:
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
                    scored[label] = left[label]
                    terms[label] = _phi(left[label]) + _phi(totals[label] - left[label])
                bits += terms[label]
        if bits > bar:
            best, bar, cut, best_below = bits, bits + tolerance, position, below
    return best, cut, best_below


@step
def _tabulate(slots: Codes, rows: Integers, weights: Floats, table: Floats) -> None:
    """Adds the rows' weights to the table: row by row, so that no feature's sum waits on another's."""
    for position in range(len(rows) if slots.shape[1] else 0):
        row = rows[position] & _ROW
        weight = weights[row]
        for column in range(slots.shape[1]):
            table[slots[row, column] & _ROW] += weight


@step
def _score_nominals(
    slots: Codes,
    rows: Integers,
    labels: Codes,
    seen: Integers,
    table: Floats,
    rules: Rules,
    about: Integers,
    scores: Floats,
    work: Work,
) -> None:
    """Fills in each nominal feature's score, and clears its part of the table."""
    (algorithm, least, weight, _), (found, sizes, _, ranking, sums) = rules, work
    for feature in range(len(about)):
        if about[feature, COLUMN] == NONE or not about[feature, WIDTH]:
            continue
        held = sizes[: _collect(slots, about[feature], rows, labels, seen, table, work)]
        if len(held) < 2:
            continue
        if algorithm == CART:
            bits, known, spread = _subset(found, held, len(seen), least, ranking, sums)[0], 0.0, 0.0
        else:
            bits, known, spread = _bits_by_value(found, held, len(seen), least)
            bits = 0.0 if abs(bits * known / weight) < EPSILON else bits
        if bits == bits:
            _record(scores[feature], bits, known, spread, rules)


@step
def _collect(
    slots: Codes,
    about: Integers,
    rows: Integers,
    labels: Codes,
    seen: Integers,
    table: Floats,
    work: Work,
) -> int:
    """Moves a feature's part of the table into `found`, `sizes` and `codes`, one row for each value held.

    Returns how many. The cost does not grow with the values or classes that are absent from the node.
    """
    found, sizes, codes, _, _ = work
    width, base, classes, held = about[WIDTH], about[BASE], found.shape[1], 0
    for position in range(min(width, len(rows))):
        code = position
        if width > len(rows):
            code = (slots[rows[position], about[COLUMN]] - labels[rows[position]] - base) // classes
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
    """Fills in a two-way test's `sides`: its lighter side goes first, and every other value second."""
    found, sizes, codes, ranking, sums = work
    for row in rows:
        table[slots[row, about[COLUMN]]] += weights[row]
    held = _collect(slots, about, rows, labels, seen, table, work)
    _, start, stop = _subset(found, sizes[:held], len(seen), least, ranking, sums)
    for code in range(len(sides)):
        sides[code] = 1
    for position in range(start, stop):
        sides[codes[ranking[position]]] = 0


@step
def _bits_by_value(found: Floats, sizes: Floats, kinds: int, least: float) -> tuple[float, float, float]:
    """The bits that a branch per value gains (NaN if no candidate), the known weight, and Σφ(branch)."""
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
        if scores[feature, _GAIN] == scores[feature, _GAIN] and not about[feature, MANY]:
            total, counted = total + scores[feature, _GAIN], counted + 1
    floor = total / counted - 0.001 if above_average else -np.inf  # NaN, which nothing reaches, for 0 / 0
    chosen, record = NONE, 0.0
    for feature in range(len(scores)):
        if scores[feature, _GAIN] >= floor and scores[feature, _MERIT] - record > EPSILON:
            chosen, record = feature, scores[feature, _MERIT]
    return chosen


@step
def _threshold(column: Floats, between: Codes, midpoint: bool) -> float:
    """The cut's threshold. `between` holds the whole table's rows by value, from one side to the other."""
    low, high = column[between[0]], column[between[-1]]
    middle, largest = low / 2 + high / 2, max(abs(low), abs(high))
    start, stop = 0, len(between) - 1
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
    column, threshold, subset, sides, ways = test
    shares = frame + _BOUNDS + len(first) * (ways + 2)
    by_way, known, end, heaviest = reals[shares : shares + ways], 0.0, shares + ways, 0
    for way in range(ways):
        by_way[way] = 0.0
    for row in arena[first[0] : last[0]]:
        value, weight = column[row & _ROW], weights[row & _ROW]
        if value != value:
            way, reals[end], end = ways, weight, end + 1
        else:
            way = int(value > threshold) if threshold == threshold else int(value)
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
def _enter_child(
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
    """Makes the child's lists from its branch and its share of the gaps. Returns the arena's new top."""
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
