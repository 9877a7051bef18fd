"""The analysis of an evaluation. Each part is worked out when it is first asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from edcem.analysis import outline
from edcem.analysis.claims import Claims
from edcem.analysis.columns import interval_columns, method_columns, most_accounts, reason_columns
from edcem.analysis.conclusion import clear_leader, conclude
from edcem.analysis.cross_checks import cross_check, other_scores
from edcem.analysis.explanations.comparison import comparison
from edcem.analysis.explanations.diagnostics import indicator_findings
from edcem.analysis.explanations.reasons import explanation
from edcem.analysis.findings import (
    Branch,
    Comparison,
    Doubt,
    Explanation,
    IndicatorFacts,
    Pairs,
    Sampling,
    StratumFindings,
    as_json,
)
from edcem.analysis.item_lookup import find_item
from edcem.analysis.options import AnalysisOptions
from edcem.analysis.robustness.break_even import break_evens
from edcem.analysis.robustness.draw_budget import BUDGET, plan_draws, weight_spread
from edcem.analysis.robustness.intervals import Outcomes, draw_outcomes
from edcem.analysis.robustness.leave_one_out import leave_one_out
from edcem.analysis.strata import Stratum, find_strata
from edcem.arrays import Floats, Integers
from edcem.documents.document import Block, Column, Document
from edcem.documents.frames import data_frame
from edcem.evaluation.notes import within_stratum
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import Hierarchy
from edcem.language import NOTHING, Text
from edcem.problems import Note

if TYPE_CHECKING:
    import pandas as pd

MOST_PAIRED = 50  # the leading items of a stratum, for which every pair's chance is given
MOST_STRATA = 200  # the largest, which are analysed in full
_MOST_CONCLUDED = 5
_DEFAULTS = AnalysisOptions()


def analyse(result: Evaluation, options: AnalysisOptions = _DEFAULTS, **changes: Any) -> "Analysis":
    """Explain `result`, and test how firm it is. Keywords are those of AnalysisOptions, such as `seed=1`."""
    analysis = Analysis(result, replace(options, **changes))
    for name in analysis.options.items:  # a name that is wrong is refused before any work
        analysis.position(name)
    return analysis


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    result: Evaluation
    options: AnalysisOptions
    _positions: dict[str, int] = field(default_factory=dict, init=False)
    _conclusions: dict[Stratum, Text] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.result.ids):,} items by model {self.result.model.id}>"

    @property
    def frozen(self) -> bool:
        """Whether the model was trained on another table than this one."""
        return not self.result.trained_here

    @cached_property
    def criteria(self) -> tuple[Branch, ...]:
        return tuple(outline.branches(self.result.scheme, self._hierarchy))

    @cached_property
    def indicators(self) -> tuple[IndicatorFacts, ...]:
        return tuple(outline.indicator_facts(self.result, self._hierarchy))

    @property
    def sampling(self) -> tuple[Sampling, ...]:
        """How each doubt is drawn. The part `conclusion` draws them only all together."""
        return self._plan if "intervals" in self.options.parts else self._plan[-1:]

    @property
    def quotes_chances(self) -> bool:
        """Whether anything was drawn that sentences and reports speak of."""
        return self._claims.quotes_chances and any(one.draws for one in self.sampling)

    @cached_property
    def conclusion(self) -> Text:
        if not self.result.scheme.within:
            return self._conclusion(self._strata[0])
        text, largest = NOTHING, self._largest(_MOST_CONCLUDED)
        claims = replace(self._claims, tried=NOTHING)  # said once, at the end
        for stratum in largest:
            text += within_stratum(stratum.scheme, self.result.model.strata[stratum.code])
            text += conclude(stratum, self._together(stratum), claims)
        if more := len(self._strata) - len(largest):
            text += Text(
                f"The other {more:,} have conclusions of their own.", f"其余 {more:,} 个类别各有结论。"
            )
        return text + self._claims.tried

    @cached_property
    def strata(self) -> tuple[StratumFindings, ...]:
        return tuple(map(self._findings, self._strata))

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return (*self.result.notes, *self._limits())

    @cached_property
    def scores(self) -> "pd.DataFrame":
        """By id: rank, total, intervals, chances and the other methods' scores, without the indicators."""
        columns = {**self.result.columns(), **self._robustness}
        flat = {key: column for key, column in columns.items() if not isinstance(column, Block)}
        return data_frame(Document("analysis", {}, flat), index="id")

    def position(self, item: str) -> int:
        """Its row in the result. Here and below, an item is an id, or a part of only one id."""
        if item not in self._positions:
            self._positions[item] = find_item(self.result.ids, item)
        return self._positions[item]

    def explain(self, item: str) -> Explanation:
        position = self.position(item)
        return explanation(self._stratum_of(position), position)

    def compare(self, first: str, second: str) -> Comparison:
        pair = np.array([self.position(name) for name in (first, second)])
        stratum, chances = self._stratum_of(pair[0]), {}
        if stratum is self._stratum_of(pair[1]) and self.result.ranks[pair].all() and stratum in self._drawn:
            places, drawn = stratum.places_of(pair), self._drawn[stratum]
            if not all(np.isin(places, one.watched).all() for one in drawn.values()):
                drawn = self._draw(stratum, np.unique(places))
            chances = {
                doubt: float(one.pairs[tuple(one.watched.searchsorted(places))])
                for doubt, one in drawn.items()
            }
        return comparison(self.result, self._hierarchy, pair[0], pair[1], chances, self._claims)

    def columns(self) -> dict[str, Column]:
        """The evaluation's columns, then those of the parts that were asked for."""
        return {**self.result.columns(), **self._robustness, **self._reasons}

    def document(self) -> Document:
        from edcem import __version__

        options, result = self.options, self.result
        head = {
            **self.conclusion.fields("conclusion"),
            **result.document().head,
            "notes": [note.to_dict() for note in self.notes],
            "criteria": as_json(self.criteria),
            "indicators": as_json(self.indicators),
            "sampling": as_json(self.sampling),
            "value_intervals": [one.to_dict() for one in result.value_intervals()]
            if len(result.ids) <= most_accounts(result)
            else [],
            "strata": as_json(self.strata),
            "explanations": [as_json(self.explain(item)) for item in options.items],
            "comparisons": [as_json(self.compare(*pair)) for pair in combinations(options.items, 2)],
            "run": {
                "seed": options.seed,
                "spread": weight_spread(result.scheme, options) or 0.0,
                "parts": list(options.parts),
                "frozen": self.frozen,
                "data": result.prepared.observations.fingerprint,
                "version": __version__,
            },
        }
        return Document("analysis", head, self.columns())

    def to_dict(self) -> dict[str, Any]:
        """The JSON document that the command line and HTTP give."""
        return self.document().to_dict()

    @property
    def _hierarchy(self) -> Hierarchy:
        return self._strata[0].hierarchy

    @cached_property
    def _strata(self) -> list[Stratum]:
        return find_strata(self.result)

    @cached_property
    def _plan(self) -> tuple[Sampling, ...]:
        if {"conclusion", "intervals"}.isdisjoint(self.options.parts):
            return ()
        return plan_draws([one for one in self._studied if len(one) > 1], self.options)

    @cached_property
    def _claims(self) -> Claims:
        return Claims.of(self.result, self._hierarchy, self._plan)

    @cached_property
    def _studied(self) -> list[Stratum]:
        return self._largest(MOST_STRATA)

    def _largest(self, count: int) -> list[Stratum]:
        return sorted(sorted(self._strata, key=len, reverse=True)[:count], key=lambda one: one.code)

    def _stratum_of(self, item: int) -> Stratum:
        code = self.result.prepared.observations.stratum[item]
        return next(stratum for stratum in self._strata if stratum.code == code)

    @cached_property
    def _drawn(self) -> dict[Stratum, dict[Doubt, Outcomes]]:
        if not any(one.draws for one in self.sampling):
            return {}
        asked = [self.position(name) for name in self.options.items]
        return {
            one: self._draw(
                one, np.flatnonzero((np.arange(len(one)) < MOST_PAIRED) | np.isin(one.items, asked))
            )
            for one in self._studied
            if len(one)
        }

    def _draw(self, stratum: Stratum, watched: Integers) -> dict[Doubt, Outcomes]:
        alone = {one.doubt for one in self._plan if one.draws} - {"together"}
        drawn: dict[Doubt, Outcomes] = {}
        for one in self.sampling:
            if one.doubt == "together" and len(alone) == len(drawn) == 1:
                (drawn[one.doubt],) = drawn.values()
            elif one.draws:
                doubts = alone if one.doubt == "together" else {one.doubt}
                draws = one.draws if len(stratum) > 1 else 1
                drawn[one.doubt] = draw_outcomes(stratum, doubts, draws, self.options, watched)
        return drawn

    @cached_property
    def _other_scores(self) -> dict[Stratum, dict[str, Floats]]:
        return {stratum: other_scores(stratum) for stratum in self._studied if len(stratum) > 1}

    @cached_property
    def _robustness(self) -> dict[str, Column]:
        count = len(self.result.ids)
        scores = self._other_scores if "cross-checks" in self.options.parts else {}
        return {**interval_columns(count, self._drawn), **method_columns(count, scores)}

    @cached_property
    def _reasons(self) -> dict[str, Column]:
        asked = "reasons" in self.options.parts
        return reason_columns(self.result, self._hierarchy, self._studied) if asked else {}

    def _conclusion(self, stratum: Stratum) -> Text:
        if stratum not in self._conclusions:
            self._conclusions[stratum] = conclude(stratum, self._together(stratum), self._claims)
        return self._conclusions[stratum]

    def _together(self, stratum: Stratum) -> Outcomes | None:
        return self._drawn.get(stratum, {}).get("together")

    def _findings(self, stratum: Stratum) -> StratumFindings:
        parts = self.options.parts if stratum in self._studied else ()
        found: dict[str, Any] = {}
        if "indicators" in parts:
            found["indicators"] = tuple(indicator_findings(stratum, self.indicators))
        if "tree" in parts:
            from edcem.analysis.explanations.tertile_tree import explain_thirds

            found["tree"] = explain_thirds(stratum, self.indicators)
        if len(stratum) > 1 and (drawn := self._drawn.get(stratum)):
            count = min(len(stratum), MOST_PAIRED)
            chances = {doubt: one.pairs[:count, :count].round(4).tolist() for doubt, one in drawn.items()}
            found["pairs"] = Pairs(tuple(stratum.ids(range(count))), chances)
        if "break-even" in parts:
            found["break_even"] = tuple(break_evens(stratum)) if len(stratum) > 1 else ()
        if "leave-one-out" in parts:
            budget = BUDGET / 2 * len(stratum) / max(1, sum(map(len, self._studied)))
            found["leave_one_out"] = leave_one_out(stratum, budget)
        if "cross-checks" in parts:
            found["cross_checks"] = cross_check(stratum, self._other_scores.get(stratum, {}))
        name = self.result.model.strata[stratum.code]
        claims, conclusion = self._claims, self._conclusion(stratum)
        leader = clear_leader(stratum, self._together(stratum), claims)
        return StratumFindings(name, len(stratum), conclusion, leader, claims.exact, claims.tried, **found)

    def _limits(self) -> Iterator[Note]:
        if (count := len(self._strata)) > MOST_STRATA:
            text = Text(
                f"Only the largest {MOST_STRATA} of the {count:,} classes are analysed in full.",
                f"共 {count:,} 个类别，仅对最大的 {MOST_STRATA} 个作完整分析。",
            )
            yield Note("many-strata", text)
        if "reasons" in self.options.parts and len(self.result.ids) > (most := most_accounts(self.result)):
            text = Text(
                f"Typed values, strengths and lifts are given for the best {most:,} items. "
                "Name any other to have it explained.",
                f"仅为排名靠前的 {most:,} 个药品列出原始数据、优劣势和提升途径；其他药品可单独指定。",
            )
            yield Note("many-items", text)
