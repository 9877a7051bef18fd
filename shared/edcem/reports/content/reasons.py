"""Why each medicine has its rank, and which indicators tell the medicines apart."""

from collections.abc import Iterator
from itertools import combinations

from edcem.analysis.explanations.reasons import Account, accounts
from edcem.analysis.strata import find_strata
from edcem.language import Text, listed
from edcem.reports.content import frame
from edcem.reports.content.view import INDICATOR, WEIGHT, View
from edcem.reports.outline import Block, Heading, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import COLON, COMMA, joined

_MOST_EXPLAINED, _MOST_EXPLAINED_ON_PAPER = 2000, 15
_MOST_PAIRS = 30
_ADVICE = {
    "no-separation": Text(
        "Medicines that are ranked together all score the same on {}.", "同组排名的各药品在{}上得分相同。"
    ),
    "flattened": Text(
        "Extreme values have flattened the scores of {}: values far apart score almost alike.",
        "{}的评分曲线被极端值压平，相差较大的数值得分接近。",
    ),
}


def blocks(view: View) -> Iterator[Block]:
    """The sections on the reasons for the ranks, and on what separates the items."""
    if not view.ranked:
        return
    if found := [*_explanations(view), *_thirds(view)]:
        yield Heading(Text("Reasons for the ranks", "排名原因"), 2)
        yield from found
    if not view.in_points:
        yield from _separation(view)


def _explanations(view: View) -> Iterator[Block]:
    analysis, result = view.analysis, view.result
    for name in analysis.options.items:
        one = analysis.explain(name)
        yield Paragraph(joined([one.item, one.summary], COLON))
    for pair in list(combinations(analysis.options.items, 2))[:_MOST_PAIRS]:
        yield Paragraph(analysis.compare(*pair).text)
    if not view.with_reasons:
        return
    for stratum, best in view.leaders(2):
        if len(best) == 2:
            yield Paragraph(view.placed(analysis.compare(*(result.ids[item] for item in best)).text, stratum))
    items = view.best(_MOST_EXPLAINED_ON_PAPER if view.paged else _MOST_EXPLAINED)
    found: list[Account] = []
    for stratum_items in find_strata(result):
        if len(own := items[view.stratum[items] == stratum_items.code]):
            found += accounts(stratum_items, own)
    keys = view.keys(items)
    columns = [
        ReportColumn(
            Text("Strengths", "优势"),
            [joined(one.strengths, COMMA) if one.strengths else None for one in found],
        ),
        ReportColumn(
            Text("Weaknesses", "短板"),
            [joined(one.weaknesses, COMMA) if one.weaknesses else None for one in found],
        ),
    ]
    note = view.note(items)
    yield ReportTable(Text("Strengths and weaknesses", "优势与短板"), [*keys, *columns], note, len(keys))


def _thirds(view: View) -> Iterator[Block]:
    for stratum in view.featured:
        if stratum.tree and stratum.tree.rules and not view.result.scheme.all_points:
            yield Paragraph(view.placed(stratum.tree.text, stratum))
            yield from frame.points([rule.text for rule in stratum.tree.rules])


def _separation(view: View) -> Iterator[Block]:
    strata = [one for one in (view.featured if view.paged else view.analysis.strata) if one.ranked > 1]
    rows = [
        (stratum, facts, one)
        for stratum in strata
        for facts, one in zip(view.analysis.indicators, stratum.indicators or (), strict=False)
    ]
    if not rows:
        return
    keys = [
        *view.stratum_column([row[0].name for row in rows]),
        ReportColumn(INDICATOR, [row[1].name for row in rows]),
    ]
    findings = [one for _, _, one in rows]
    yield Heading(Text("How far each indicator separates the medicines", "指标的区分度"), 2)
    yield ReportTable(
        Text("Spread of each indicator's scores", "各指标得分的离散程度"),
        [
            *keys,
            ReportColumn(WEIGHT, [facts.share for _, facts, _ in rows], "weight"),
            ReportColumn(Text("Lowest", "最低分"), [one.lowest for one in findings], "score"),
            ReportColumn(Text("Highest", "最高分"), [one.highest for one in findings], "score"),
            ReportColumn(Text("Standard deviation", "标准差"), [one.deviation for one in findings], "score"),
            ReportColumn(Text("Influence", "实际影响"), [one.influence for one in findings], "weight"),
        ],
        Text(
            "Influence is an indicator's part of the sum of weight × standard deviation. One well below its "
            "weight does little to the ranking.",
            "实际影响为该指标的“权重 × 标准差”在各指标合计中的占比；远低于其权重时，"
            "说明该指标对排名作用很小。",
        ),
        len(keys),
        Text("Separation", "指标区分度"),
    )
    for code, sentence in _ADVICE.items():
        if names := list(
            dict.fromkeys(one.name for one in findings if one.advice and one.advice.code == code)
        ):
            who = listed(names)
            yield Paragraph(Text(sentence.en.format(who.en), sentence.zh.format(who.zh)))
