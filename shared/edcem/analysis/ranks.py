"""Ranks in which ties share their mean, and the correlation of two such."""

import numpy as np

from edcem.arrays import Floats


def mean_ranks(values: np.ndarray) -> Floats:
    """Each value's rank, from 1 for the least."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (counts.cumsum() - (counts - 1) / 2)[codes]
    return ranks


def spearman(one: np.ndarray, other: np.ndarray) -> float | None:
    """With ties sharing their mean rank. None for fewer than three, or if either side is all one tie."""
    x, y = (mean_ranks(side) - (len(one) + 1) / 2 for side in (one, other))
    spread = np.sqrt((x * x).sum() * (y * y).sum())
    return float(np.clip((x * y).sum() / spread, -1, 1)) if len(one) > 2 and spread else None
