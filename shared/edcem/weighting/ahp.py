"""The analytic hierarchy process. Cell (i, j) of a matrix says how many times i outweighs j."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text

MOST_RATIO = 0.1
FIRST_LEVEL = Text("First level", "一级指标")  # the name of the matrix that has no group above it
SCALE = np.array([*(1 / step for step in range(9, 1, -1)), *range(1, 10)])
# Saaty's later values, by the number of criteria from 1.
_RANDOM_INDEX = (0, 0, 0.52, 0.89, 1.11, 1.25, 1.35, 1.40, 1.45, 1.49, 1.52, 1.54, 1.56, 1.58, 1.59)


@dataclass(frozen=True, slots=True)
class Priorities:
    weights: Floats
    lambda_max: float
    consistency_index: float
    consistency_ratio: float

    @property
    def consistent(self) -> bool:
        return self.consistency_ratio <= MOST_RATIO


@dataclass(frozen=True, slots=True)
class Misfit:
    """A judgement, above the diagonal, and the step of the 1-9 scale that the others imply for it."""

    first: int
    second: int
    suggested: float


def priorities(matrix: Floats) -> Priorities:
    """The principal right eigenvector, scaled to sum to 1."""
    size = len(matrix)
    values, vectors = np.linalg.eig(matrix)
    principal = int(values.real.argmax())
    weights = np.abs(vectors[:, principal])
    largest = max(float(values[principal].real), size)
    index = (largest - size) / (size - 1) if size > 2 else 0.0
    return Priorities(weights / weights.sum(), largest, index, index and index / random_index(size))


def random_index(size: int) -> float:
    """The mean CI of random matrices of this size: Saaty's table, and past it Alonso and Lamata's fit."""
    return _RANDOM_INDEX[size - 1] if size <= len(_RANDOM_INDEX) else (1.7699 * size - 4.3513) / (size - 1)


def pooled(matrices: Sequence[Floats]) -> Floats:
    """The geometric mean of each judgement, which keeps the matrix reciprocal."""
    mean: Floats = np.exp(np.log(matrices).mean(axis=0))
    return mean


def worst_judgement(matrix: Floats) -> Misfit:
    """The judgement that is furthest from the geometric mean of the ratios through each third criterion.

    Three criteria make one such triangle, whose sides are equally at fault: the one whose mending is
    nearest the middle of the scale is named.
    """
    size, logs = len(matrix), np.log(matrix)
    sums = logs.sum(axis=1)
    implied = (sums[:, None] - sums[None, :] - 2 * logs) / (size - 2)
    pairs = zip(*np.triu_indices(size, 1), strict=True)
    first, second = max(pairs, key=lambda at: (round(abs(logs[at] - implied[at]), 9), -abs(implied[at])))
    return Misfit(
        int(first), int(second), float(SCALE[np.abs(np.log(SCALE) - implied[first, second]).argmin()])
    )
