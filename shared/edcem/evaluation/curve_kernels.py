"""Kernels that give each centre its score, and read other values off the curve through them."""

import numpy as np

from edcem.arrays import Floats, Integers, Mask
from edcem.kernels import kernel, step, subroutine

DEFAULT_PART = 0.1  # a margin, as a part of a typical value
_BLOCK = 512  # values that are read together, in loops that the processor runs side by side


@kernel
def fit_margins(rows: Floats, given: Floats, wholes: Floats, shifts: Floats, extremes: Floats) -> Floats:
    """Each row's margin δ. `rows` and `extremes` are as for `find_centres`, the next two of CurveRules.

    A value that is better by d wins h(d) = clip(½ + d / 2δ, 0, 1), which is as if it tied by 1 − |d| / δ. So
    the counts in `extremes` become the sums of those partial ties.
    """
    margins = np.zeros(len(rows))
    for row in range(len(rows)):
        x, n, shift = rows[row], rows.shape[1], shifts[row]
        while n and np.isnan(x[n - 1]):
            n -= 1
        if n == 0:
            continue
        margins[row] = margin = _default_margin(x[:n], wholes[row]) if np.isnan(given[row]) else given[row]
        for end in range(2 * (margin > 0)):
            first, way, ties = end * (n - 1), 1 - 2 * end, 0.0
            for i in range(n):
                tie = _tie(_scaled(x[first], shift) - _scaled(x[first + way * i], shift), margin)
                if tie == 0:
                    break
                ties += tie
            extremes[row, 2 + end] = ties
    return margins


@subroutine
def _default_margin(x: Floats, whole: float) -> float:
    """A tenth of the median size of the ascending `x`: of |x|, or for proportions of min(x, whole − x)."""
    years = x[0] >= 1900 and x[-1] <= 2100
    for value in x:
        years = years and value == np.floor(value)
    if years:
        return 0.0
    proportions = whole > 0 and x[0] >= 0 and x[-1] <= whole
    # The least sizes of proportions lie at the two ends, and so do the greatest of other values.
    left, right, size, before = 0, len(x) - 1, 0.0, 0.0
    for _ in range(len(x) // 2 + 1):
        a = min(x[left], whole - x[left]) if proportions else abs(x[left])
        b = min(x[right], whole - x[right]) if proportions else abs(x[right])
        if (a < b) == proportions:
            before, size, left = size, a, left + 1
        else:
            before, size, right = size, b, right - 1
    return DEFAULT_PART * (size if len(x) % 2 else size / 2 + before / 2)


@step
def _scaled(value: float, shift: float) -> float:
    """The value on the scale on which its curve is linear."""
    return value if np.isnan(shift) else float(np.log(value + shift))


@step
def _tie(difference: float, margin: float) -> float:
    """1 for equal values, falling to 0 for those that are `margin` or more apart."""
    return 1 - abs(difference) / margin if abs(difference) < margin else 0.0


@step
def _within(score: float, one: float, other: float) -> float:
    """The score, kept between two others against rounding."""
    return min(max(score, min(one, other)), max(one, other))


@kernel
def score_centres(
    starts: Integers,
    centres: Floats,
    sizes: Floats,
    extremes: Floats,
    shifts: Floats,
    margins: Floats,
    higher: Mask,
    equal: float,
) -> tuple[Floats, Floats, Floats]:
    """Each centre's share and score, and each indicator's ends, as `Curves` holds them.

    The first four come from `find_centres`. `equal` is the part of its own share that a value earns.
    """
    shares, scores, ends = np.empty(len(sizes)), np.empty(len(sizes)), np.zeros((len(higher), 4))
    for row in range(len(higher)):
        first, last = starts[row], starts[row + 1] - 1
        if last < first:
            continue
        worst, best, way = (first, last, 1) if higher[row] else (last, first, -1)
        items = worse = 0.0
        for j in range(worst, best + way, way):
            items += sizes[j]
        for j in range(worst, best + way, way):
            shares[j], scores[j] = sizes[j] / items, 100 * ((worse + equal * sizes[j]) / items)
            worse += sizes[j]
            for k in range(first, last + 1 if margins[row] > 0 else first):
                # A partial tie takes its half from the better centre, and gives it to the worse.
                apart = _scaled(centres[j], shifts[row]) - _scaled(centres[k], shifts[row])
                tied = 50 * _tie(apart, margins[row]) * sizes[k] / items
                scores[j] += tied if (k - j) * way > 0 else -tied if k != j else 0.0
            if j != worst:
                scores[j] = max(scores[j], scores[j - way])  # against rounding
        bad, good = (2, 3) if higher[row] else (3, 2)
        ends[row, 0], ends[row, 1] = extremes[row, 0], extremes[row, 1]
        ends[row, bad], ends[row, good] = scores[worst], scores[best]
        if equal < 1:
            items = np.rint(items)
            ends[row, bad] = min(scores[worst], 100 * (equal * extremes[row, bad] / items))
            ends[row, good] = max(scores[best], 100 * ((items - (1 - equal) * extremes[row, good]) / items))
    return shares, scores, ends


@kernel
def read_curves(
    values: Floats,
    starts: Integers,
    centres: Floats,
    shares: Floats,
    scores: Floats,
    ends: Floats,
    shifts: Floats,
    margins: Floats,
    higher: Mask,
    continuous: Mask,
    equal: float,
    out: Floats,
) -> None:
    """Write the score of each of `values` (indicators, items) to `out`. NaN, an open gap, scores 0."""
    x, scaled, read = np.empty(_BLOCK), np.empty(_BLOCK), np.empty(_BLOCK)
    for row in range(len(values)):
        first, last = starts[row], starts[row + 1] - 1
        low, high, low_score, high_score = ends[row, 0], ends[row, 1], ends[row, 2], ends[row, 3]
        up, shift, margin = higher[row], shifts[row], margins[row]
        for start in range(0, values.shape[1], _BLOCK):
            given, wanted = values[row, start : start + _BLOCK], out[row, start : start + _BLOCK]
            n = len(given)
            for i in range(n):
                x[i] = scaled[i] = given[i]
            for i in range(0 if np.isnan(shift) else n):
                scaled[i] = _scaled(x[i], shift)

            if continuous[row]:  # each straight piece, from the left, takes the values from its start on
                for j in range(first, last + 2):
                    left, left_score = (centres[j - 1], scores[j - 1]) if j > first else (low, low_score)
                    right, right_score = (centres[j], scores[j]) if j <= last else (high, high_score)
                    origin = _scaled(left, shift) / 2  # halved against overflow
                    width = _scaled(right, shift) / 2 - origin
                    for i in range(n):
                        part = (scaled[i] / 2 - origin) / width if width > 0 else 0.0
                        score = _within(
                            left_score + (right_score - left_score) * part, left_score, right_score
                        )
                        read[i] = score if x[i] >= left else read[i]
            for i in range(0 if continuous[row] or last < first else n):
                j, span = first, last + 1 - first  # j becomes the last centre at or below the value
                while span > 1:
                    j += (centres[j + span // 2] <= x[i]) * (span // 2)
                    span -= span // 2
                worse = j if up else min(j + 1, last)
                read[i] = (
                    scores[j] if centres[j] == x[i] else scores[worse] + 100 * (1 - equal) * shares[worse]
                )

            # Beyond each end the line runs on, to reach 0 or 100 at a distance of the margin.
            lowest, highest = _scaled(low, shift), _scaled(high, shift)
            for i in range(n):
                end, end_score = (lowest, low_score) if x[i] <= low else (highest, high_score)
                limit = 100.0 if up == (x[i] > high) else 0.0
                score = _within(limit + (end_score - limit) * _tie(scaled[i] - end, margin), limit, end_score)
                score = end_score if (x[i] == low) | (x[i] == high) else score
                score = read[i] if (x[i] > low) & (x[i] < high) else score
                score = 100 * equal if last < first else score  # nothing in training to compare it with
                wanted[i] = 0.0 if np.isnan(x[i]) else score
