"""The scoring stage: indicator scores, totals and ranks under a model."""

from collections.abc import Sequence

import numpy as np

from edcem.arrays import Floats, Mask
from edcem.evaluation.curves import score_values
from edcem.evaluation.merging import IndicatorValues
from edcem.evaluation.model import Model
from edcem.evaluation.observations import Observations
from edcem.evaluation.preprocessing import Prepared
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import Hierarchy, rank, sum_up
from edcem.kernels import read_only


def score(model: Model, prepared: Prepared) -> Evaluation:
    """`prepared` is the table that trained the model, or one that was prepared with it."""
    observations, tree, merged = prepared.observations, Hierarchy.of(model.scheme), prepared.merge()
    scores, outside = _indicator_scores(model, observations, merged)
    sums, on_gaps = sum_up(
        scores, read_only(merged.filled), tree.order, tree.parents, tree.weights, tree.owners
    )
    stratum = observations.stratum if model.scheme.within else None
    ranks = rank(
        np.where(observations.ranked, sums[-1], np.nan) if model.scheme.vetoes else sums[-1], stratum
    )
    return Evaluation(model, prepared, scores, sums[:-1], sums[-1], ranks, on_gaps, merged.filled, outside)


def _indicator_scores(
    model: Model, observations: Observations, merged: IndicatorValues
) -> tuple[Floats, Mask]:
    """The scores, written over `merged.values`, and which values lie outside the training range."""
    shared = np.may_share_memory(merged.values, observations.values)
    scores, outside = merged.values.copy() if shared else merged.values, np.zeros(merged.values.shape, bool)
    strata: Sequence[slice | np.ndarray] = observations.members() if len(model.curves) > 1 else [slice(None)]
    for curves, items in zip(model.curves, strata, strict=True):
        values = np.ascontiguousarray(scores[:, items])
        if values.size:
            low, high = curves.ends[:, 0], curves.ends[:, 1]
            beyond = (np.fmin.reduce(values, axis=1) < low) | (np.fmax.reduce(values, axis=1) > high)
            for row in np.flatnonzero(beyond):
                outside[row, items] = (values[row] < low[row]) | (values[row] > high[row])
            scores[:, items] = score_values(model.scheme, curves, values, in_place=True)
    if merged.inapplicable is not None:
        scores[merged.inapplicable] = np.nan
    return scores, outside
