"""How far assessors agree: the cells on which they differ, their own totals, and the ICC."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from edcem.arrays import Floats, Integers


@dataclass(frozen=True, slots=True)
class CellDifference:
    id: str
    column: str
    values: Mapping[str, str]  # as typed, by assessor
    settled: str | None  # the final row's cell
    size: float  # how far it sets the assessors' totals apart


@dataclass(frozen=True, slots=True)
class IntraclassCorrelation:
    value: float
    low: float  # its 95% interval
    high: float


@dataclass(frozen=True)
class Agreement:
    """An assessor's own totals take the combined value wherever that assessor left a cell blank."""

    names: Sequence[str]
    differences: Sequence[CellDifference]  # the largest first
    totals: Mapping[str, Mapping[str, float]]  # by assessor, then by id; only the items that each scored
    ranks: Mapping[str, Mapping[str, int]]
    icc: IntraclassCorrelation | None  # of the totals of the ranked items that each filled over half of

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = msgspec.to_builtins(self)
        return plain


def by_id(ids: Sequence[str], values: Floats | Integers, ranks: Integers) -> dict[str, Any]:
    """The values of the ranked items."""
    return {name: value for name, value, rank in zip(ids, values.tolist(), ranks, strict=True) if rank}


def intraclass_correlation(ratings: Floats) -> IntraclassCorrelation | None:
    """Shrout and Fleiss's ICC(2,1) of `ratings` (items, assessors). None if it is not defined."""
    from scipy.special import fdtri

    n, k = ratings.shape
    if n < 2 or not np.ptp(ratings):
        return None
    centred = ratings - ratings.mean()
    items, assessors = centred.mean(axis=1, keepdims=True), centred.mean(axis=0)
    between_items = k * (items**2).sum() / (n - 1)
    between_assessors = n * (assessors**2).sum() / (k - 1)
    residual = ((centred - items - assessors) ** 2).sum() / ((n - 1) * (k - 1))
    if between_assessors + residual <= 1e-18 * between_items:
        return IntraclassCorrelation(1.0, 1.0, 1.0)
    rest = k * between_assessors + (k * n - k - n) * residual
    with np.errstate(all="ignore"):
        value = n * (between_items - residual) / (rest + n * between_items)
        # Satterthwaite's degrees of freedom for the mix of the two errors.
        a = k * value * between_assessors
        b = (n * (1 + (k - 1) * value) - k * value) * residual
        freedom = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / ((n - 1) * (k - 1)))
        least = between_items / fdtri(n - 1, freedom, 0.975)
        most = between_items * fdtri(freedom, n - 1, 0.975)
        low, high = (n * (bound - residual) / (rest + n * bound) for bound in (least, most))
    if not np.isfinite(value):
        return None
    low, value, high = np.clip(
        [np.nan_to_num(low, nan=-1), value, np.nan_to_num(high, nan=1)], -1, 1
    ).tolist()
    return IntraclassCorrelation(value, min(low, value), max(high, value))
