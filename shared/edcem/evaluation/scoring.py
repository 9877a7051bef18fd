"""The scoring stage: indicator scores, totals and ranks under a model."""

import numpy as np

from edcem.arrays import Floats
from edcem.evaluation.curves import score_values
from edcem.evaluation.model import Model
from edcem.evaluation.preprocessing import Prepared
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import Hierarchy, rank, sum_up
from edcem.kernels import read_only


def score(model: Model, prepared: Prepared) -> Evaluation:
    """`prepared` is the table that trained the model, or one that was prepared with it."""
    observations, tree = prepared.observations, Hierarchy.of(model.scheme)
    scores = indicator_scores(model, prepared)
    filled = read_only(prepared.indicators.filled)
    sums, on_gaps = sum_up(scores, filled, tree.order, tree.parents, tree.weights, tree.owners)
    stratum = observations.stratum if model.scheme.within else None
    ranks = rank(np.where(observations.ranked, sums[-1], np.nan), stratum)
    return Evaluation(model, prepared, scores, sums[:-1], sums[-1], ranks, on_gaps)


def indicator_scores(model: Model, prepared: Prepared) -> Floats:
    """(indicators, items), NaN where an indicator does not apply."""
    values, inapplicable = prepared.indicators.values, prepared.indicators.inapplicable
    if len(model.curves) == 1:
        scores = score_values(model.scheme, model.curves[0], values)
    else:
        scores = np.empty(values.shape)
        for curves, items in zip(model.curves, prepared.observations.members(), strict=True):
            if len(items):
                scores[:, items] = score_values(model.scheme, curves, values[:, items])
    if inapplicable is not None:
        scores[inapplicable] = np.nan
    return scores
