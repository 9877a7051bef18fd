"""A stratum's indicator scores as they might have been: with other values, or another training sample."""

from collections.abc import Set
from dataclasses import replace

import numpy as np

from edcem.analysis.findings import Doubt
from edcem.analysis.robustness.draw_budget import scorings_per_training
from edcem.analysis.robustness.gap_draws import GapDraws
from edcem.analysis.robustness.value_draws import ValueDraws
from edcem.analysis.strata import Excerpt, Stratum
from edcem.arrays import Floats, Integers, Mask
from edcem.evaluation.curve_kernels import score_centres
from edcem.evaluation.curve_rules import CurveRules
from edcem.evaluation.curves import Curves, equal_part, read_scores
from edcem.evaluation.training import learn_curves

_SETTLED = 1e-3  # a draw needs its centres to three digits
_BALANCED_FROM = 40  # samples; fewer, if balanced, would vary too little


class Resampler:
    """Curves are trained again as cells are drawn. Margins and the best values of proportional points stay.

    A frozen model has no training rows to sample, so the shares of its centres are drawn instead.
    """

    def __init__(self, stratum: Stratum, doubts: Set[Doubt]) -> None:
        self.stratum, self.training = stratum, "training" in doubts
        self.sources: list[ValueDraws | GapDraws] = []
        if "values" in doubts and stratum.result.value_errors:
            self.sources.append(ValueDraws(stratum))
        if "gaps" in doubts:
            self.sources.append(GapDraws(stratum))
        drawn = sorted({at for one in self.sources for at in stratum.hierarchy.owners[one.fields].tolist()})
        self.drawn = Excerpt(stratum, drawn)
        self.reuses = scorings_per_training(stratum, self.training) if drawn else 1
        trained = np.flatnonzero(np.diff(stratum.curves.starts)).tolist() if self.training else []
        self.positions = np.array(sorted({*drawn, *trained}), np.int64)
        self.rules = replace(stratum.curve_rules, margins=stratum.curves.margins, settled=_SETTLED)
        learned = self.rules.learned[self.positions]
        self.learned, self.given = self.positions[learned], self.positions[~learned].tolist()
        self.steady = stratum.scores.copy()  # the values of what is scored again, and the scores of the rest
        self.steady[self.positions] = stratum.values[self.positions]

    def scores(self, random: np.random.Generator, draws: int) -> Floats:
        """(indicators, draws, items); only one draw if nothing varies. `reuses` divides `draws`."""
        stratum, drawn = self.stratum, self.drawn.positions
        if not len(self.positions):
            return stratum.scores[:, None]
        unreported = stratum.unreported.copy()
        if len(drawn) == len(unreported):
            table, unreported = self._drawn_values(random, draws)
        else:
            table = np.repeat(self.steady[:, None], draws, axis=1)
            if len(drawn):
                table[drawn], unreported[drawn] = self._drawn_values(random, draws)
        # The scores are written over the values.
        if len(self.learned) == len(table):
            self._score_learned(random, table, unreported)
        elif len(self.learned):
            table[self.learned] = self._score_learned(random, table[self.learned], unreported[self.learned])
        places = np.tile(np.arange(len(stratum)), draws)
        for position in self.given:
            table[position] = stratum.score(position, table[position].ravel(), places).reshape(draws, -1)
        indicators, items = np.nonzero(np.isnan(stratum.scores))
        table[indicators, :, items] = np.nan
        return table

    def _drawn_values(self, random: np.random.Generator, draws: int) -> tuple[Floats, Mask]:
        """The values of the indicators whose cells are drawn, and those that are still only fills."""
        fields, items = self.drawn.fields, len(self.stratum)
        cells = np.repeat(self.stratum.observations.values[fields, None], draws, axis=1)
        for source in self.sources:
            source.draw(random, cells, fields)
        merged = self.drawn.values(cells.reshape(len(cells), -1), np.tile(np.arange(items), draws))
        return merged.values.reshape(-1, draws, items), merged.unreported[:, :items]

    def _score_learned(self, random: np.random.Generator, values: Floats, unreported: Mask) -> Floats:
        """The scores, written over `values`. Each indicator has a row of curves for each training."""
        trainings, items = values.shape[1] // self.reuses, values.shape[2]
        positions = np.repeat(self.learned, trainings)
        rules = self.rules.take(positions)
        if self.stratum.frozen:
            curves = self._shares_redrawn(random, positions, rules)
        else:
            rows = np.tile(np.arange(items), (trainings, 1))
            if self.training:  # a balanced bootstrap: over all the samples, each item is taken equally often
                rows = (
                    random.permutation(rows.ravel()).reshape(rows.shape)
                    if trainings >= _BALANCED_FROM
                    else random.integers(items, size=rows.shape)
                )
            flat = (rows + items * self.reuses * np.arange(trainings)[:, None]).ravel()
            sample = values.reshape(len(values), -1).take(flat, axis=1)
            curves = learn_curves(
                rules, sample.reshape(-1, items), unreported.take(rows.ravel(), axis=1).reshape(-1, items)
            )
        scores = values.reshape(len(positions), -1)
        read_scores(curves, scores, rules.higher, rules.clustered, equal_part(rules.scheme), scores)
        return values

    def _shares_redrawn(self, random: np.random.Generator, positions: Integers, rules: CurveRules) -> Curves:
        """The model's curves, repeated. Shares follow the Dirichlet law of a sample of the training size."""
        model, higher = self.stratum.curves, rules.higher
        counts = np.diff(model.starts)[positions]
        starts, owner = np.concatenate([[0], np.cumsum(counts)]), np.repeat(np.arange(len(counts)), counts)
        at = np.arange(starts[-1]) + (model.starts[positions] - starts[:-1])[owner]
        centres, shares, scores = model.centres[at], model.shares[at], model.scores[at]
        ends, shifts, margins = model.ends[positions], model.shifts[positions], model.margins[positions]
        if self.training and len(at):
            sizes = random.standard_gamma(shares * model.items) + 1e-300
            sizes *= model.items / np.bincount(owner, sizes)[owner]
            # An extreme value keeps its part of the end centre's share.
            outer = np.column_stack([starts[:-1], starts[1:] - 1]).clip(0, len(at) - 1)
            tied = np.abs(ends[:, 2:] - np.column_stack([~higher, higher]) * 100.0) / 50
            ends[:, 2:] = sizes[outer] * tied / shares[outer].clip(1e-300)
            shares, scores, ends = score_centres(
                starts, centres, sizes, ends, shifts, margins, higher, equal_part(rules.scheme)
            )
        return Curves(model.items, starts, centres, shares, scores, ends, shifts, margins)
