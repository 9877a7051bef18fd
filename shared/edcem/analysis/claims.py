"""What the draws allow a sentence to claim, and the words that say what they tried."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from edcem.analysis.findings import Doubt, Sampling
from edcem.analysis.wording import named, with_and
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import TIE, Hierarchy
from edcem.language import NOTHING, Text

CLEAR = 0.975  # the part of the draws that a clear lead must win
LEAST_CLEAR_LEAD = 1.0  # in points; between exact values, a lead of 0.01 wins every draw
LEAST_DRAWS_FOR_CLAIM = 100
_VARIED: dict[Doubt, Text] = {
    "weights": Text("the weights", "权重"),
    "training": Text("the training items", "参比药品"),
    "gaps": Text("the gaps", "缺失值"),
    "values": Text("the values within their errors", "数据误差"),
}


@dataclass(frozen=True)
class Claims:
    allowed: bool  # whether any lead may be called clear
    exact: tuple[str, ...]  # the indicators that score numbers whose errors are not known
    tried: Text  # goes with every chance
    quotes_chances: bool  # under fixed points a sentence does not, unless the weights were drawn

    @classmethod
    def of(cls, result: Evaluation, hierarchy: Hierarchy, sampling: Sequence[Sampling]) -> Self:
        exact = tuple(_exact_indicators(result, hierarchy))
        draws = {one.doubt: one.draws for one in sampling}
        complete = draws.get("together", 0) >= LEAST_DRAWS_FOR_CLAIM and not any(
            one.too_large for one in sampling
        )
        tried = NOTHING
        if varied := [text for doubt, text in _VARIED.items() if draws.get(doubt)]:
            what = with_and(varied)
            tried = Text(f"The draws varied {what.en}.", f"模拟考虑了{what.zh}的变动。")
        if exact:
            names, verb = named(exact, 3), "was" if len(exact) == 1 else "were"
            tried += Text(
                f"With no error given, {names.en} {verb} taken as exact, "
                "so sampling error may explain a lead.",
                f"{names.zh}未给出误差，按精确值处理，因此不能排除领先源于抽样误差。",
            )
        points = result.scheme.all_points
        return cls(
            complete and not exact and not points, exact, tried, not points or bool(draws.get("weights"))
        )

    def is_clear(self, lead: float, chance: float) -> bool:
        """Whether an item with this `lead` in the table, kept with this chance, is clearly ahead."""
        return bool(self.allowed and lead >= LEAST_CLEAR_LEAD - TIE and chance >= CLEAR)


def _exact_indicators(result: Evaluation, hierarchy: Hierarchy) -> list[str]:
    scheme, observations = result.scheme, result.prepared.observations

    def is_known(field: int) -> bool:
        column = scheme.columns[field][1]
        is_words = bool(column.labels) or observations.yes_no[field]
        # A column of nothing but bare numbers has no error to draw, whatever the scheme says.
        return is_words or column.error in ("none", "range") or field in result.value_errors

    return [
        indicator.name
        for indicator, fields, share in zip(
            scheme.indicators, scheme.fields, hierarchy.shares_of_total(), strict=False
        )
        if share and not indicator.full_marks and not all(map(is_known, fields))
    ]
