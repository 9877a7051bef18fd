"""What makes up the gap between two items."""

from collections.abc import Mapping, Sequence

import numpy as np

from edcem.analysis.claims import Claims
from edcem.analysis.findings import Comparison, Difference, Doubt
from edcem.analysis.strata import item_weights
from edcem.analysis.wording import many_gaps, named
from edcem.arrays import Floats
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import TIE, Hierarchy
from edcem.formatting import chance, difference
from edcem.language import NOTHING, Text, quoted

_MOST_NAMED = 3


def comparison(
    result: Evaluation,
    hierarchy: Hierarchy,
    first: int,
    second: int,
    chances: Mapping[Doubt, float],
    claims: Claims,
) -> Comparison:
    """What makes up the gap between two items. `chances` are those that the first beats the second."""
    scores, names = result.indicator_scores[:, [first, second]], result.scheme.indicators
    earned = np.nan_to_num(scores) * item_weights(hierarchy, scores)
    apart = earned[:, 0] - earned[:, 1]
    order = np.argsort(-np.abs(apart), kind="stable").tolist()
    differences = tuple(Difference(names[at].name, float(apart[at])) for at in order if apart[at])
    totals = np.nan_to_num(result.totals[[first, second]])
    gap, a, b = float(totals[0] - totals[1]), quoted(result.ids[first]), quoted(result.ids[second])
    ahead, behind, sign = (a, b, 1) if gap >= -TIE else (b, a, -1)
    text = (
        Text(
            f"{ahead.en} is {difference(abs(gap))} points ahead of {behind.en}.",
            f"{ahead.zh}比{behind.zh}高 {difference(abs(gap))} 分。",
        )
        if abs(gap) > TIE
        else Text(f"{a.en} and {b.en} have the same total.", f"{a.zh}与{b.zh}总分相同。")
    )
    text += _gains(ahead, differences, sign) + _gains(behind, differences, -sign)
    text += _not_merit(result, hierarchy, [first, second], apart)
    stratum = result.prepared.observations.stratum
    clear = None
    if "together" in chances and claims.quotes_chances:
        odds = chances["together"] if sign > 0 else 1 - chances["together"]
        text += Text(
            f"{ahead.en} comes out ahead in {chance(odds)} of the draws.",
            f"模拟中{ahead.zh}领先的概率为 {chance(odds)}。",
        )
        if claims.is_clear(abs(gap), odds):
            clear = result.ids[first if sign > 0 else second]
            text += Text(f"It is clearly ahead of {behind.en}.", f"它明显领先于{behind.zh}。")
        text += claims.tried
    elif stratum[first] != stratum[second]:
        text += Text(
            "They are scored and ranked apart, so their totals cannot be compared.",
            "两者属于不同类别，分别评分和排名，总分不能直接比较。",
        )
    for item, name in ((first, a), (second, b)):
        if not result.ranks[item]:
            text += Text(f"{name.en} is not ranked.", f"{name.zh}不参与排名。")
        elif result.insufficient[item]:
            text += many_gaps([result.ids[item]])
    return Comparison(result.ids[first], result.ids[second], gap, differences, dict(chances), text, clear)


def _not_merit(result: Evaluation, hierarchy: Hierarchy, pair: list[int], apart: Floats) -> Text:
    """The differences that come from a gap, or from an indicator that applies to only one of the two."""
    indicators, text = result.scheme.indicators, NOTHING
    filled = np.unique(hierarchy.owners[result.prepared.indicators.filled[:, pair].any(axis=1)])
    if gaps := [indicators[at].name for at in filled.tolist() if abs(apart[at]) > TIE]:
        names = named(gaps)
        text += Text(f"The difference on {names.en} rests on a gap.", f"{names.zh}上的分差涉及缺失值。")
    void = np.isnan(result.indicator_scores[:, pair])
    if uneven := [indicators[at].name for at in np.flatnonzero(void[:, 0] != void[:, 1]).tolist()]:
        names = named(uneven)
        text += Text(
            f"Only one of them is scored on {names.en}, so part of these differences is one of weights.",
            f"{names.zh}仅适用于其中一方，因此上述分差有一部分来自权重的转移。",
        )
    return text


def _gains(name: Text, differences: Sequence[Difference], sign: int) -> Text:
    best = [one for one in differences if sign * one.points > TIE][:_MOST_NAMED]
    if not best:
        return NOTHING
    parts = [(quoted(one.indicator), difference(abs(one.points))) for one in best]
    return Text(
        f"{name.en} gains most on {', '.join(f'{what.en} (+{amount})' for what, amount in parts)}.",
        f"{name.zh}的优势主要在{'、'.join(f'{what.zh}（+{amount}）' for what, amount in parts)}。",
    )
