"""The ranking, as a table and as a chart of its intervals."""

from collections.abc import Iterator

import numpy as np

from edcem.arrays import Integers
from edcem.documents.readable import HEADERS
from edcem.language import NOTHING, Text
from edcem.reports.charts import MOST_BARS, Axis, Bars, intervals
from edcem.reports.content.view import MOST_IN_BODY, RANK, View
from edcem.reports.outline import MOST_PRINTED_ROWS, Block, Heading, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import COLON, COMMA, Words, bracketed, joined, shortened
from edcem.schemes.scheme import Tier

TITLE = Text("Ranking", "综合排名")
INTERVAL = Text("5–95% rank interval", "排名区间（5%～95%）")
_FIRST = Text("First in the draws", "模拟中排名第一的概率")
_MOST_NAMED = 6


def table(view: View, items: Integers, title: Text, note: Text, *, with_gaps: bool = True) -> ReportTable:
    """These items with their totals, tiers, intervals and chances."""
    result, keys = view.result, view.keys(items)
    columns = [*keys, *view.outcome_columns(items)]
    if (spans := view.intervals(items)) and (first := view.figures("chance_first", items)) is not None:
        columns += [ReportColumn(INTERVAL, spans, "centred"), ReportColumn(_FIRST, first, "chance")]
        note = view.draws_note(spans) + note
    if with_gaps and result.on_gaps.any():
        columns.append(ReportColumn(HEADERS["weight_on_gaps"], result.on_gaps[items], "share"))
    return ReportTable(title, columns, note, len(keys), leads=True)


def tiers(view: View) -> Iterator[Paragraph]:
    """A bullet for each tier, with its rule and its members."""
    result = view.result
    codes = result.tiers().codes[view.order]
    for code, tier in enumerate(result.scheme.tiers):
        members = view.order[codes == code]
        each = (_with_total(view, item) for item in members[:_MOST_NAMED].tolist())
        names = joined(each, COMMA)
        if (more := len(members) - _MOST_NAMED) > 0:
            names = Text(f"{names.en} and {more:,} more", f"{names.zh}等 {len(members):,} 个")
        who = Text(f"{names.en}.", f"{names.zh}。") if len(members) else Text("none.", "无。")
        yield Paragraph(joined([tier_rule(tier), who], COLON), "point")


def _with_total(view: View, item: int) -> Words:
    total = view.total(view.result.totals[item])
    remark = joined([Text(total, f"{total} 分"), view.mark(item)], Text(", ", "，"))
    return bracketed(shortened(view.result.ids[item], 40), remark)


def tier_rule(tier: Tier) -> Words:
    """The tier's name, and what it takes to be in it."""
    if tier.top:
        part = f"{100 * tier.top:.4g}%"
        return bracketed(tier.name, Text(f"top {part} of the training medicines", f"居参比药品前 {part}"))
    least = Text(f"from {tier.least:g}", f"总分 ≥ {tier.least:g}")
    return bracketed(tier.name, least if np.isfinite(tier.least) else None)


def blocks(view: View) -> Iterator[Block]:
    """The section with the ranking."""
    yield Heading(TITLE, 2)
    if not view.ranked:
        yield Paragraph(view.analysis.conclusion)
        return
    totals = view.result.totals[view.result.ranks > 0]
    if len(totals) > 1 and not view.result.scheme.within:
        low, middle, high = map(view.total, np.percentile(totals, (0, 50, 100)).tolist())
        yield Paragraph(
            Text(
                f"The totals of the {len(totals):,} ranked medicines run from {low} to {high}, with a median "
                f"of {middle}.",
                f"参与排名的 {len(totals):,} 个药品，总分在 {low}～{high} 之间，中位数为 {middle}。",
            )
        )
    items = view.rows(1)
    rest = Text("The appendix continues the ranking.", "更多排名见附录。") if view.paged else None
    yield table(view, items, TITLE, view.note(items, rest=rest))
    for stratum, best in view.leaders(MOST_BARS):
        lows, highs = (view.figures(f"rank_{end}", best) for end in ("low", "high"))
        if (spans := view.intervals(best)) and lows is not None and highs is not None and len(best) > 1:
            ranks = view.result.ranks[best].astype(float)
            axis = Axis.reaching(Text("Rank (1 is best)", "排名（1 为最优）"), np.max([highs, ranks]) * 1.02)
            yield Bars(
                view.titled(Text("Ranks and their intervals", "排名及其区间"), stratum),
                [
                    joined([label, "†" * ("†" in str(span))], NOTHING)
                    for label, span in zip(view.labels(best), spans, strict=True)
                ],
                intervals((RANK, INTERVAL), ranks, lows, highs, axis),
                axis,
                Text(
                    "The mark is the rank, and the band its 5–95% interval.",
                    "深色标记为排名，浅色条带为其 5%～95% 区间。",
                )
                + view.draws_note(spans)
                + view.leaders_note(stratum, best),
            )


def appendix(view: View) -> Iterator[Block]:
    """The whole ranking, where the body of a printed report shows only its top."""
    if view.paged and view.ranked > MOST_IN_BODY:
        items, title = view.best(MOST_PRINTED_ROWS), Text("The ranking in full", "完整排名")
        yield Heading(title if len(items) == view.ranked else TITLE, kind="appendix")
        yield table(view, items, TITLE, view.note(items))
