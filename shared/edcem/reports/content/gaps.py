"""Which scores rest on gaps, and what filling those could change under fixed points."""

from collections.abc import Iterator, Sequence

import numpy as np

from edcem.analysis.findings import Branch
from edcem.arrays import Integers, Mask
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import TIE
from edcem.language import NOTHING, Text, quoted
from edcem.reports.content.view import View
from edcem.reports.outline import Paragraph
from edcem.reports.wording import SEMICOLON, Words, bracketed, joined
from edcem.schemes.scheme import Indicator

FILLED = Text("* marks a gap, or a score that rests on one.", "* 表示缺失值，或得分含缺失值的填补。")
_MOST_NAMED = 3


def filled_indicators(result: Evaluation, items: Integers) -> Mask:
    """Which indicators have a filled column, (indicators, items)."""
    starts = [fields.start for fields in result.scheme.fields]
    return np.logical_or.reduceat(result.prepared.indicators.filled[:, items], starts)


def filled_criteria(view: View, criteria: Sequence[Branch], items: Integers) -> Mask:
    """Which of these criteria have a filled column in or under them, (criteria, items)."""
    scheme, filled = view.result.scheme, filled_indicators(view.result, items)
    above = [{group.name for group in groups} for groups, one in scheme.walk() if isinstance(one, Indicator)]
    return np.array(
        [
            filled[[one.name in names for names in above]].any(axis=0)
            if one.group
            else filled[view.position(one)]
            for one in criteria
        ]
    )


def what_filling_could_change(view: View) -> Iterator[Paragraph]:
    """Under fixed points, a bullet on the items whose gaps may hide a higher tier or first place."""
    result, items = view.result, view.order[: view.ranked]
    if not result.scheme.all_points:
        return
    lost = (100 - result.indicator_scores[:, items]) * view.weights(items) * filled_indicators(result, items)
    totals, strata = result.totals[items], view.stratum[items]
    most, best = totals + np.nansum(lost, axis=0), np.zeros(len(result.model.strata))
    np.maximum.at(best, strata, totals)
    could_lead = (most > totals + TIE) & (most >= best[strata] - TIE) & (result.ranks[items] > 1)
    tiers, highest = (np.searchsorted(TIE - np.array(view.cutoffs), -sums) for sums in (totals, most))
    if not len(open_cases := np.flatnonzero(could_lead | (highest < tiers))):
        return
    parts: list[Words] = []
    for at in open_cases[:_MOST_NAMED].tolist():
        name, total = quoted(result.ids[items[at]], 40), view.total(most[at])
        gains = [
            result.scheme.tiers[highest[at]].name if highest[at] < tiers[at] else None,
            Text("first place", "第一名") if could_lead[at] else None,
        ]
        reach = Text(f"{name.en} could reach {total}", f"{name.zh}最高可达 {total} 分")
        parts.append(bracketed(reach, joined(gains, Text(", ", "，"))))
    named, more = joined(parts, SEMICOLON), len(open_cases) - len(parts)
    text = Text(
        f"Gaps got the fewest points. With full marks for them, {named.en}.",
        f"缺失项按最低分计。若补齐且得满分，{named.zh}。",
    )
    rest = Text(f"{more:,} more could move too.", f"另有 {more:,} 个药品的结论也可能改变。")
    yield Paragraph(text + (rest if more else NOTHING), "point")
