"""The statistics of a Delphi round. `ratings` has the shape (experts, criteria)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from edcem.arrays import Floats


@dataclass(frozen=True, slots=True)
class Concordance:
    w: float
    chi_square: float
    df: int
    p: float


@dataclass(frozen=True, slots=True)
class Opinion:
    """Of one criterion."""

    mean: float
    deviation: float | None  # the sample's, so None for one expert
    variation: float | None
    full_marks: float  # the share of experts who gave it the top of the scale


def concordance(ratings: Floats) -> Concordance | None:
    """Kendall's W with ties, among the experts who rated everything. None where it is not defined."""
    complete = ratings[~np.isnan(ratings).any(axis=1)]
    experts, criteria = complete.shape
    sums, ties = np.zeros(criteria), 0.0
    for row in complete:
        _, codes, counts = np.unique(row, return_inverse=True, return_counts=True)
        sums += (counts.cumsum() - (counts - 1) / 2)[codes]  # ties share their mean rank
        ties += float((counts**3 - counts).sum())
    most = experts**2 * (criteria**3 - criteria) - experts * ties
    if experts < 2 or most <= 0:
        return None
    w = 12 * float(((sums - sums.mean()) ** 2).sum()) / most
    chi_square = experts * (criteria - 1) * w
    return Concordance(w, chi_square, criteria - 1, float(chdtrc(criteria - 1, chi_square)))


def opinion(ratings: Floats, top: float) -> Opinion:
    """The statistics of one criterion's ratings, which have NaN for each expert who gave none."""
    given = ratings[~np.isnan(ratings)]
    mean = float(given.mean())
    deviation = float(given.std(ddof=1)) if len(given) > 1 else None
    return Opinion(
        mean,
        deviation,
        deviation / mean if mean and deviation is not None else None,
        float((given == top).mean()),
    )
