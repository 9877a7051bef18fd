"""Kernels that find an indicator's centres and shares by fuzzy C-means. docs/method.md gives the formulas.

The method is the plain iteration, which comes first: from starting centres, repeat

    u[j, i] ∝ |x[i] − centre[j]| ** (−2 / (m − 1))        memberships, summing to 1 over j
    centre[j] = Σ u[j, i]**m · x[i] / Σ u[j, i]**m

until the centres stop moving. Its start, exact C-means, follows. Then come two speed-ups that reach the same
centres in fewer steps, and last the entry point, `find_centres`.

All work on sorted distinct values with their counts, so the order of the rows cannot matter.
"""

import numpy as np

from edcem.arrays import Floats, Integers, Mask
from edcem.kernels import kernel, section, subroutine

_TIE = 1e-12  # in mean loss, on values that span 1
SETTLED = 1e-11  # a centre's last move, as a part of the distance to its nearest neighbour
_LONGEST_LEAP = 0.03  # likewise
_MOST_LEAPS = 200
_MOST_STEPS = 150_000
_SUMMARISE_FROM = 1500
_MOST_ROUNDS = 6  # on a summary
_WELL_FILLED = 50  # distinct values in a cluster
_LANES = 128  # sums are kept in this many separate parts, which the processor adds side by side


# The plain iteration


@section
def _iterate(
    x: Floats,
    counts: Floats,
    m: float,
    bias: Floats,
    centres: Floats,
    sizes: Floats,
    lanes: Floats,
    settled: float,
) -> None:
    """Step until `centres` stop moving. `bias` is added after each step, and is 0 except on a summary."""
    before = np.empty(len(centres))
    for _ in range(_MOST_STEPS):
        for j in range(len(centres)):
            before[j] = centres[j]
        _step(x, counts, m, before, centres, sizes, lanes)
        for j in range(len(centres)):
            centres[j] += bias[j]
        if _distance(before, centres, centres) <= settled:
            return


@subroutine
def _step(
    x: Floats, counts: Floats, m: float, centres: Floats, moved: Floats, sizes: Floats, lanes: Floats
) -> None:
    """One step of fuzzy C-means: memberships from `centres`, then `moved` and `sizes` from those."""
    k, width = len(centres), min(len(x), _LANES)
    pull, mass, size, total = k, 2 * k, 3 * k, 4 * k  # rows of `lanes`; the first k hold closeness
    for row in range(pull, total):
        for i in range(width):
            lanes[row, i] = 0.0
    for first in range(0, len(x), _LANES):
        values, weights = x[first : first + _LANES], counts[first : first + _LANES]
        n = len(values)
        # Memberships: each centre's closeness to a value, divided by the total.
        for j in range(k):
            centre = centres[j]
            for i in range(n):  # the tiny term gives a value that lies on a centre to that centre alone
                lanes[j, i] = close = 1 / ((values[i] - centre) ** 2 + 1e-300)
                lanes[total, i] = lanes[total, i] + close if j else close
        for i in range(n if m != 2 else 0):
            closest = lanes[total, i] = 0.0
            for j in range(k):
                closest = max(closest, lanes[j, i])
            for j in range(k):
                lanes[j, i] = (lanes[j, i] / closest) ** (1 / (m - 1))
                lanes[total, i] += lanes[j, i]
        # The new centre: the mean of the values, weighted by membership ** m.
        for j in range(k):
            centre = centres[j]
            for i in range(n):
                u = lanes[j, i] * (1 / lanes[total, i])
                weight = weights[i] * (u if m == 2 else u ** (m / 2)) ** 2
                lanes[size + j, i] += weights[i] * u
                lanes[mass + j, i] += weight
                lanes[pull + j, i] += weight * (values[i] - centre)
    for j in range(k):
        all_pull = all_mass = all_size = 0.0
        for i in range(width):
            all_pull += lanes[pull + j, i]
            all_mass += lanes[mass + j, i]
            all_size += lanes[size + j, i]
        moved[j], sizes[j] = centres[j] + (all_pull / all_mass if all_mass > 0 else 0.0), all_size


@subroutine
def _distance(one: Floats, other: Floats, centres: Floats) -> float:
    """How far two sets of centres are apart, beyond rounding, in gaps between neighbouring `centres`."""
    squares = 0.0
    for j in range(len(centres)):
        gap = np.inf
        for i in range(len(centres)):
            if i != j:
                gap = min(gap, abs(centres[i] - centres[j]))
        apart = abs(one[j] - other[j]) - 1e-15 * abs(one[j])
        if apart > 0:
            squares += (apart / gap) ** 2
    return float(np.sqrt(squares))


# Its start: exact C-means, by dynamic programming


@subroutine
def _start(x: Floats, counts: Floats, m: float, centres: Floats) -> None:
    """Replace the C-means centres by those of the starting memberships."""
    k = len(centres)
    pull, mass = np.empty(k), np.empty(k)
    for j in range(k):
        pull[j] = mass[j] = 0.0
    for i in range(len(x)):
        farthest = max(abs(x[i] - centres[0]), abs(x[i] - centres[k - 1]))
        total = 0.0
        for j in range(k):
            total += farthest - abs(x[i] - centres[j])
        for j in range(k):
            u = (farthest - abs(x[i] - centres[j])) / total if total > 0 else 1 / k
            weight = counts[i] * (u * u if m == 2 else u**m)
            pull[j] += weight * x[i]
            mass[j] += weight
    for j in range(1, k):
        # Beside an enormous outlier, rounding can join two centres that exact arithmetic would draw apart.
        if not abs(pull[j] / mass[j] - pull[j - 1] / mass[j - 1]) > 1e-13 * (centres[j] - centres[j - 1]):
            return
    for j in range(k):
        centres[j] = pull[j] / mass[j]


@subroutine
def exact_c_means(x: Floats, counts: Floats, centres: Floats) -> None:
    """Write the centres with the least sum of squared distances. `x` is ascending and spans 1."""
    n, k = len(x), len(centres)
    sums = np.empty((n + 1, 3))
    weight = total = squares = sums[0, 0] = sums[0, 1] = sums[0, 2] = 0.0
    for i in range(n):
        weight, total, squares = (
            weight + counts[i],
            total + counts[i] * x[i],
            squares + counts[i] * x[i] * x[i],
        )
        sums[i + 1, 0], sums[i + 1, 1], sums[i + 1, 2] = weight, total, squares
    slack = _TIE * weight

    # least[j, end]: the least loss of the first `end` values in j + 1 clusters.
    least = np.empty((k - 1, n))
    for end in range(1, n):
        least[0, end] = _loss(sums, 0, end)
    for j in range(1, k - 1):
        _add_cluster(sums, least[j - 1], least[j], j, j == k - 2, slack)

    budget = np.inf
    for start in range(k - 1, n):
        if least[k - 2, start] < budget:
            budget = min(budget, least[k - 2, start] + _loss(sums, start, n))
    budget += slack
    end = n
    for j in range(k - 1, -1, -1):
        start = j
        if j:
            while start < end - 1 and (
                least[j - 1, start] == np.inf or least[j - 1, start] + _loss(sums, start, end) > budget
            ):
                start += 1
            budget = max(budget - _loss(sums, start, end), least[j - 1, start])
        weight = total = 0.0
        for i in range(start, end):  # not from the running sums, which an outlier swamps
            weight, total = weight + counts[i], total + counts[i] * x[i]
        centres[j], end = total / weight, start


@subroutine
def _loss(sums: Floats, start: int, end: int) -> float:
    """Squared distances of the values in start:end from their mean, by running sums of 1, x and x²."""
    first, last = np.uint64(start), np.uint64(end)  # unsigned indices need no check for wrapping round
    total = sums[last, 1] - sums[first, 1]
    return float(sums[last, 2] - sums[first, 2] - total * total / (sums[last, 0] - sums[first, 0]))


@section
def _add_cluster(sums: Floats, before: Floats, least: Floats, j: int, one_to_go: bool, slack: float) -> None:
    """Fill `least` from `before`, which has one cluster fewer, by halving the range of ends.

    The best start never moves back as the end moves on. With one cluster to go, a range is also dropped, and
    left infinite, when its lowest possible total is above the best total so far.
    """
    n = len(least)
    for end in range(n):
        least[end] = np.inf if end > j else 0.0
    queue = np.empty((n, 4), np.int32)  # first and last end; first and last start
    queue[0, 0], queue[0, 1], queue[0, 2], queue[0, 3] = j + 1, n - 1, j, n - 2
    head, tail, record = 0, 1, np.inf
    while head < tail:
        first, last, earliest, latest = queue[head, 0], queue[head, 1], queue[head, 2], queue[head, 3]
        head += 1
        if one_to_go and least[first - 1] + _loss(sums, last, n) > record + 2 * slack:
            continue
        end, best, lowest = (first + last) // 2, earliest, np.inf
        for start in range(earliest, min(latest + 1, end)):
            loss = before[np.uint64(start)] + _loss(sums, start, end)
            if loss < lowest:
                lowest, best = loss, start
        least[end] = lowest
        record = min(record, lowest + _loss(sums, end, n))
        if first < end:
            queue[tail, 0], queue[tail, 1], queue[tail, 2], queue[tail, 3] = first, end - 1, earliest, best
            tail += 1
        if end < last:
            queue[tail, 0], queue[tail, 1], queue[tail, 2], queue[tail, 3] = end + 1, last, best, latest
            tail += 1


# First speed-up: leaps along the iteration's path


@section
def _iterate_with_leaps(
    x: Floats,
    counts: Floats,
    m: float,
    bias: Floats,
    centres: Floats,
    sizes: Floats,
    lanes: Floats,
    settled: float,
) -> None:
    """`_iterate`, with a short leap along the path after every three steps.

    The leap is Varadhan and Roland's SQUAREM. Near a fixed point it multiplies each mode by a square, so it
    keeps to the same side of a saddle as the plain iteration does.
    """
    k = len(centres)
    path = np.empty((4, k))
    start, once, twice, leap = path[0], path[1], path[2], path[3]
    for _ in range(_MOST_LEAPS if m <= 2 else 0):
        for j in range(k):
            leap[j] = centres[j]
        for step in range(3):
            before, after = path[step - 1], path[step]
            _step(x, counts, m, before, after, sizes, lanes)
            for j in range(k):
                after[j] += bias[j]
                centres[j] = after[j]
            if _distance(before, after, after) <= settled:
                return
        for j in range(k):
            leap[j] = 2 * once[j] - start[j]
        length = min(_distance(start, once, twice) / _distance(leap, twice, twice), 1000.0)
        while length > 1.1:
            for j in range(k):
                move, bend = once[j] - start[j], twice[j] - 2 * once[j] + start[j]
                leap[j] = start[j] + 2 * length * move + length**2 * bend
            if _distance(twice, leap, twice) <= _LONGEST_LEAP:
                for j in range(k):
                    centres[j] = leap[j]
                break
            length = (length + 1) / 2
    _iterate(x, counts, m, bias, centres, sizes, lanes, settled)


# Second speed-up: a long column is iterated on a summary of itself


@section
def _fuzzy_c_means(
    x: Floats, counts: Floats, m: float, centres: Floats, sizes: Floats, settled: float
) -> None:
    """Move `centres` from the C-means optimum to the fixed point of fuzzy C-means, and write their sizes."""
    k = len(centres)
    lanes, bias, exact, rough = np.empty((4 * k + 1, _LANES)), np.zeros(k), np.empty(k), np.empty(k)
    # Above m = 2, or around a few outliers, the loss has many dips; a summary could lead to the wrong one.
    summarised = m <= 2 and len(x) >= _SUMMARISE_FROM and _smallest_cluster(x, centres) >= _WELL_FILLED
    few, weights = _summarise(x, counts, centres) if summarised else (x, counts)
    _start(few, weights, m, centres)
    # Iterate on the summary, corrected by its error here. Each round gains about four digits.
    for rounds_left in range(_MOST_ROUNDS if summarised else 0, -1, -1):
        if rounds_left == 0:  # the last resort, and a short column's only round, is the column itself
            few, weights, bias[:] = x, counts, 0.0
        _iterate_with_leaps(few, weights, m, bias, centres, sizes, lanes, settled)
        if rounds_left == 0:
            return
        _step(x, counts, m, centres, exact, sizes, lanes)
        if _distance(centres, exact, centres) <= settled:
            return
        _step(few, weights, m, centres, rough, sizes, lanes)
        for j in range(k):
            bias[j] = exact[j] - rough[j]


@subroutine
def _smallest_cluster(x: Floats, centres: Floats) -> int:
    """The fewest distinct values that have one centre as their nearest."""
    smallest, start, end = len(x), 0, 0
    for j in range(1, len(centres)):
        while end < len(x) and 2 * x[end] <= centres[j - 1] + centres[j]:
            end += 1
        smallest, start = min(smallest, end - start), end
    return min(smallest, len(x) - start)


@subroutine
def _summarise(x: Floats, counts: Floats, centres: Floats) -> tuple[Floats, Floats]:
    """Each short run of values as two, with the same count, mean and variance.

    A run is short beside the gaps between centres, and its values are evenly spread: two values stand badly
    for a lopsided run, as in a long tail.
    """
    widest = np.inf
    for j in range(1, len(centres)):
        widest = min(widest, (centres[j] - centres[j - 1]) / 12)
    few, weights = np.empty(2 * len(x)), np.empty(2 * len(x))
    n = start = 0
    while start < len(x):
        end, weight, total, squares = start, 0.0, 0.0, 0.0
        last = min(start + len(x) // 32, len(x) - 1)
        while x[last] - x[start] > widest or (last > start + 1 and _is_lopsided(x, start, last)):
            last = start + (last - start) * 2 // 3
        while end <= last:
            away = x[end] - x[start]
            weight, total, squares = (
                weight + counts[end],
                total + counts[end] * away,
                squares + counts[end] * away**2,
            )
            end += 1
        mean = total / weight
        spread = np.sqrt(max(0.0, squares / weight - mean**2))
        few[n], few[n + 1] = x[start] + mean - spread, x[start] + mean + spread
        weights[n] = weights[n + 1] = weight / 2
        n, start = n + 2, end
    return few[:n], weights[:n]


@subroutine
def _is_lopsided(x: Floats, first: int, last: int) -> bool:
    """Whether the run's middle value lies far from the middle of its range."""
    middle = (x[(first + last) // 2] + x[(first + last + 1) // 2]) / 2
    return bool(abs(2 * middle - x[first] - x[last]) > (x[last] - x[first]) / 4)


# From columns to centres


@kernel
def find_centres(
    rows: Floats, clustered: Mask, shifts: Floats, clusters: int, fuzzifier: float, settled: float
) -> tuple[Integers, Floats, Floats, Floats]:
    """Centres for each row of `rows` (indicators, items), which is sorted with NaN last.

    A row that is not `clustered` keeps its distinct values. Where its shift is not NaN, a row is clustered as
    log(value + shift). Returns how many centres each row has; all the centres and their sizes in items, row
    after row; and for each row its least and greatest value, then the counts of those two.
    """
    indicators, items = rows.shape
    room = 0
    for row in range(indicators):
        room += min(clusters, items) if clustered[row] else items
    centres, sizes = np.empty(room), np.empty(room)
    found, extremes = np.empty(indicators, np.int64), np.zeros((indicators, 4))
    values, counts = np.empty(items), np.empty(items)
    end = 0
    for row in range(indicators):
        found[row] = n = _count_distinct(rows[row], values, counts)
        if n == 0:
            continue
        extremes[row, 0], extremes[row, 1] = values[0], values[n - 1]
        extremes[row, 2], extremes[row, 3] = counts[0], counts[n - 1]
        if clustered[row] and n > clusters:
            found[row] = clusters
            part = slice(end, end + clusters)
            _cluster(values[:n], counts[:n], shifts[row], fuzzifier, centres[part], sizes[part], settled)
        else:
            for i in range(n):
                centres[end + i], sizes[end + i] = values[i], counts[i]
        end += found[row]
    return found, centres[:end], sizes[:end], extremes


@subroutine
def _count_distinct(row: Floats, values: Floats, counts: Floats) -> int:
    """How many distinct values a sorted row has. Writes them and their counts."""
    n, start, before = 0, 0, np.nan
    for i in range(len(row)):
        if np.isnan(row[i]):
            break
        new = row[i] != before  # with no branch on it, since in a bootstrap sample it cannot be foreseen
        n, start, before = n + new, i if new else start, row[i]
        values[n - 1], counts[n - 1] = row[i] + 0.0, i + 1 - start  # adding 0 turns -0.0 into 0.0
    return n


@section
def _cluster(
    x: Floats, counts: Floats, shift: float, m: float, centres: Floats, sizes: Floats, settled: float
) -> None:
    """Write the centres, ascending, and their sizes. Overwrites `x`."""
    k, low, high = len(centres), x[0], x[-1]
    logged = not np.isnan(shift) and np.log(high + shift) > np.log(low + shift)
    if logged:
        for i in range(len(x)):
            x[i] = np.log(x[i] + shift)
    # Measuring from the middle keeps the digits of the bulk beside an outlier; halving avoids overflow.
    middle, span = x[len(x) // 2] / 2, x[-1] / 2 - x[0] / 2
    for i in range(len(x)):
        x[i] = (x[i] / 2 - middle) / span
    exact_c_means(x, counts, centres)
    _fuzzy_c_means(x, counts, m, centres, sizes, settled)
    for j in range(k):
        centre = (centres[j] * span + middle) * 2
        centres[j] = min(max(np.exp(centre) - shift if logged else centre, low), high)
        while j and centres[j] < centres[j - 1]:
            centres[j], centres[j - 1] = centres[j - 1], centres[j]
            sizes[j], sizes[j - 1] = sizes[j - 1], sizes[j]
            j -= 1
