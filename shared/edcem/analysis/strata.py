"""The items that are ranked together, in an order that does not depend on the table's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from edcem.analysis.wording import many_gaps
from edcem.arrays import Floats, Integers, Mask
from edcem.evaluation.curve_rules import CurveRules
from edcem.evaluation.curves import Curves, score_values
from edcem.evaluation.merging import IndicatorValues, indicator_values
from edcem.evaluation.observations import Observations
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import Hierarchy
from edcem.language import Text
from edcem.schemes.scheme import Scheme
from edcem.tables.names import fold


@dataclass(frozen=True, eq=False)
class Stratum:
    """Some items of one stratum: the ranked ones, best first. A place is a position in that order."""

    result: Evaluation
    hierarchy: Hierarchy
    code: int  # its position in the model's strata
    items: Integers  # positions in the table

    def __len__(self) -> int:
        return len(self.items)

    @property
    def frozen(self) -> bool:
        """Whether the model was trained on another table, and so is never trained again."""
        return not self.result.trained_here

    @property
    def scheme(self) -> Scheme:
        return self.result.scheme

    @property
    def curves(self) -> Curves:
        return self.result.model.curves[self.code]

    @cached_property
    def observations(self) -> Observations:
        """As a table with one stratum, and with its values alone."""
        taken = replace(self.result.prepared.observations, typed={}, sources={}, errors={}).take(self.items)
        return replace(taken, strata=[""], stratum=np.zeros(len(self), np.int32))

    @cached_property
    def values(self) -> Floats:
        return self.result.prepared.indicators.values.take(self.items, axis=1)

    @cached_property
    def unreported(self) -> Mask:
        return self.result.prepared.indicators.unreported.take(self.items, axis=1)

    @cached_property
    def curve_rules(self) -> CurveRules:
        return CurveRules.of(self.scheme, tuple(self.observations.units))

    @cached_property
    def scores(self) -> Floats:
        return self.result.indicator_scores.take(self.items, axis=1)

    @cached_property
    def totals(self) -> Floats:
        return self.result.totals[self.items]

    @cached_property
    def ranks(self) -> Integers:
        return self.result.ranks[self.items]

    @cached_property
    def weights(self) -> Floats:
        return item_weights(self.hierarchy, self.scores)

    @cached_property
    def means(self) -> Floats:
        """Each indicator's mean score; NaN if it applies to none."""
        with np.errstate(invalid="ignore"):
            means: Floats = np.nansum(self.scores, axis=1) / (~np.isnan(self.scores)).sum(axis=1)
        return means

    @property
    def usual_scores(self) -> Floats:
        """What an item's scores are set against: the training items' means, as far as they are known."""
        if reference := self.result.model.reference:
            return reference[self.code].means[: len(self.scores)]
        return self.means if len(self) > 1 else np.full(len(self.scores), 50.0)

    def score(self, position: int, values: Floats, places: Integers) -> Floats:
        """The scores that the items in these places would get for these values of one indicator."""
        name = self.scheme.indicators[position].name
        among = self.observations.among_of(places) if name in self.observations.among else None
        scores: Floats = score_values(self.scheme, self.curves, values[None], position, among=among)[0]
        return scores

    @cached_property
    def _thin(self) -> frozenset[str]:
        return frozenset(self.ids(np.flatnonzero(self.result.insufficient[self.items]).tolist()))

    def caveat(self, ids: Iterable[str | None]) -> Text:
        """Says which of these rest on many gaps, if any does."""
        return many_gaps([name for name in dict.fromkeys(ids) if name and name in self._thin])

    def places_of(self, items: Integers) -> Integers:
        """The places of these ranked items, which are positions in the table."""
        order = np.argsort(self.items)
        return order[np.searchsorted(self.items, items, sorter=order)]

    def id(self, place: int | np.integer) -> str:
        return self.result.ids[int(self.items[place])]

    def ids(self, places: Iterable[int]) -> list[str]:
        return [self.id(place) for place in places]


def find_strata(result: Evaluation) -> list[Stratum]:
    """One for each stratum that has an item in the table, even if none of those is ranked."""
    hierarchy = Hierarchy.of(result.scheme)
    members = result.prepared.observations.members()
    return [
        Stratum(result, hierarchy, stratum, _best_first(result, items[result.ranks[items] > 0]))
        for stratum, items in enumerate(members)
        if len(items)
    ]


def _best_first(result: Evaluation, items: Integers) -> Integers:
    ids, values, ranks = result.ids, result.prepared.observations.values, result.ranks
    items = items[np.argsort(ranks[items])]
    tied = np.bincount(ranks[items], minlength=1)[ranks[items]] > 1
    # Ids can repeat in a table that was pooled from several.
    items[tied] = sorted(items[tied].tolist(), key=lambda at: (ranks[at], ids[at], values[:, at].tobytes()))
    return items


def item_weights(hierarchy: Hierarchy, scores: Floats) -> Floats:
    """Each indicator's weight in each item's total, in the shape of `scores` (indicators, items)."""
    if (void := np.isnan(scores)).any():
        return hierarchy.shares_of_total(~void)[: len(scores)]
    return np.broadcast_to(hierarchy.shares_of_total()[: len(scores), None], scores.shape)


def same_cells(scheme: Scheme) -> list[list[int]]:
    """The fields, which are positions in `scheme.columns`, that each column of the table is read into."""
    fields: dict[tuple[str, ...], list[int]] = {}
    for field, (_, column) in enumerate(scheme.columns):
        fields.setdefault(tuple(map(fold, column.header)), []).append(field)
    return list(fields.values())


class Excerpt:
    """Some indicators of a stratum, whose values can be worked out again from other cells."""

    def __init__(self, stratum: Stratum, positions: Sequence[int]) -> None:
        self.stratum, self.positions = stratum, np.array(positions, np.int64)
        self.scheme = replace(
            stratum.scheme, criteria=tuple(stratum.scheme.indicators[at] for at in positions)
        )
        self.fields = np.array([field for at in positions for field in stratum.scheme.fields[at]], np.int64)

    def cells(self, places: Integers) -> Floats:
        """A copy, (fields, places)."""
        return self.stratum.observations.values[self.fields].take(places, axis=1)

    def values(self, cells: Floats, places: Integers) -> IndicatorValues:
        """By place, after filling and merging `cells` as the model does."""
        stratum, void = self.stratum, self.stratum.observations.inapplicable
        void = None if void is None else void[self.fields].take(places, axis=1)
        observed = replace(stratum.observations, ids=[""] * len(places), values=cells, inapplicable=void)
        fills = stratum.result.model.fills[stratum.code, self.fields]
        return indicator_values(self.scheme, observed, fills[None])
