"""Kernels that give each centre its score, and read other values off the curve through them."""

import numpy as np

from edcem.arrays import Floats, Integers, Mask
from edcem.kernels import kernel


@kernel
def score_centres(
    starts: Integers, sizes: Floats, extremes: Floats, higher: Mask, equal: float
) -> tuple[Floats, Floats, Floats]:
    """Each centre's share and score, and each indicator's ends, as `Curves` holds them.

    `sizes` and `extremes` come from `find_centres`. `equal` is the part of its own share that a value earns.
    """
    shares, scores, ends = np.empty(len(sizes)), np.empty(len(sizes)), np.zeros((len(higher), 4))
    for row in range(len(higher)):
        first, last = starts[row], starts[row + 1] - 1
        if last < first:
            continue
        worst, best, step = (first, last, 1) if higher[row] else (last, first, -1)
        items = worse = 0.0
        for j in range(worst, best + step, step):
            items += sizes[j]
        for j in range(worst, best + step, step):
            shares[j], scores[j] = sizes[j] / items, 100 * ((worse + equal * sizes[j]) / items)
            worse += sizes[j]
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
    higher: Mask,
    continuous: Mask,
    equal: float,
    out: Floats,
) -> None:
    """Write the score of each of `values` (indicators, items) to `out`. NaN, an open gap, scores 0."""
    for row in range(len(values)):
        first, last = starts[row], starts[row + 1] - 1
        low, high, low_score, high_score = ends[row, 0], ends[row, 1], ends[row, 2], ends[row, 3]
        up, shift = higher[row], shifts[row]
        for item in range(values.shape[1]):
            x = values[row, item]
            if np.isnan(x):
                score = 0.0
            elif last < first:  # nothing in training to compare it with
                score = 100 * equal
            elif x <= low:
                score = low_score if x == low else 0.0 if up else 100.0
            elif x >= high:
                score = high_score if x == high else 100.0 if up else 0.0
            else:
                j, span = first, last + 1 - first  # j becomes the number of centres at or below x, plus first
                while span > 1:
                    j += (centres[j + span // 2 - 1] <= x) * (span // 2)
                    span -= span // 2
                j += centres[j] <= x
                if continuous[row]:
                    left, left_score = (centres[j - 1], scores[j - 1]) if j > first else (low, low_score)
                    right, right_score = (centres[j], scores[j]) if j <= last else (high, high_score)
                    score = _between(x, left, right, left_score, right_score, shift)
                elif centres[j - 1] == x:
                    score = scores[j - 1]
                else:
                    worse = j - 1 if up else j
                    score = scores[worse] + 100 * (1 - equal) * shares[worse]
            out[row, item] = score


@kernel
def _between(
    x: float, left: float, right: float, left_score: float, right_score: float, shift: float
) -> float:
    if not np.isnan(shift):
        x, left, right = np.log(x + shift), np.log(left + shift), np.log(right + shift)
    width = right / 2 - left / 2  # halved against overflow
    score = (
        left_score + (right_score - left_score) * ((x / 2 - left / 2) / width) if width > 0 else left_score
    )
    return min(max(score, min(left_score, right_score)), max(left_score, right_score))
