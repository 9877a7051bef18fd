"""The brief report of an evaluation: a few pages for a committee's chair to sign."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from edcem.analysis.findings import StratumFindings
from edcem.documents.document import Document
from edcem.evaluation.totals import TIE
from edcem.formatting import difference, percent
from edcem.language import NOTHING, Text, listed, quoted
from edcem.reports.content import assessors, changes, deciding_values, frame, methods, ranking
from edcem.reports.content.gaps import what_filling_could_change
from edcem.reports.content.notes import note_sentences
from edcem.reports.content.score_tables import ACROSS, dimension_table, points_table
from edcem.reports.content.view import View
from edcem.reports.options import ReportOptions
from edcem.reports.outline import Block, Heading, Paragraph, ReportTable, Signatures
from edcem.reports.wording import COMMA, SEMICOLON, bracketed, joined, shortened
from edcem.schemes.scales import ProportionalPoints

_MOST_ITEMS, _MOST_NAMED, _MOST_DOUBTS, _MOST_CHANGES = 40, 3, 9, 4
_MOST_ROWS = {1: 55, 2: 42}  # of a table of points, by the number of parts that it is printed in
_NEAR = 1  # points from a tier's cut-off
_IN_FULL = Text("The full report has more.", "更多内容见完整报告。")


def blocks(view: View, options: ReportOptions, since: Document | None) -> list[Block]:
    """The whole report. `since` has the changes since an earlier run."""
    doubts = list(_doubts(view))
    return [
        *(frame.purpose(options, NOTHING) if (options.purpose or "").strip() else ()),
        Heading(Text("Recommendation", "推荐意见")),
        Paragraph(view.analysis.conclusion, "finding"),
        *(ranking.tiers(view) if view.result.scheme.tiers else ()),
        *what_filling_could_change(view),
        *_vetoed(view),
        *([frame.RESULTS, _scores(view)] if view.ranked else ()),
        *deciding_values.blocks(view),
        *([Heading(Text("What could change it", "可能改变结论的因素"))] if doubts else ()),
        *frame.points(doubts, _MOST_DOUBTS),
        *(_since(since) if since else ()),
        Heading(Text("Method", "评价方法")),
        Paragraph(methods.in_brief(view)),
        _signatures(view),
    ]


def _vetoed(view: View) -> Iterator[Paragraph]:
    result = view.result
    if len(items := np.flatnonzero(~result.prepared.observations.ranked)):
        why = result.vetoes()
        each = (
            bracketed(shortened(result.ids[item], 40), shortened(why.values[why.codes[item]], 40))
            for item in items[: 2 * _MOST_NAMED].tolist()
        )
        names, more = joined(each, COMMA), len(items) - 2 * _MOST_NAMED
        rest = Text(f" and {more:,} more", f"等 {len(items):,} 个") if more > 0 else NOTHING
        yield Paragraph(Text(f"Vetoed: {names.en}{rest.en}.", f"一票否决：{names.zh}{rest.zh}。"), "point")


def _scores(view: View) -> ReportTable:
    """Points item by item where that fits, or else by dimension."""
    items = view.best(_MOST_ITEMS)
    if view.in_points and len(view.analysis.criteria) <= _MOST_ROWS.get(ceil(len(items) / ACROSS), 0):
        return points_table(view, items, _IN_FULL)
    return dimension_table(view, items, _IN_FULL)


def _doubts(view: View) -> Iterator[Text]:
    """What the result rests on that is least firm, one sentence for each kind."""
    result = view.result
    for stratum in () if view.in_points else sorted(view.featured, key=lambda one: -one.ranked)[:2]:
        if (text := _weights(stratum) + _left_out(stratum)).en:
            yield view.placed(text, stratum)
    yield from _near_tiers(view)
    if result.assessors:
        yield assessors.summary(result.assessors)
    if moving := [one.name for one in result.scheme.indicators if isinstance(one.scale, ProportionalPoints)]:
        names = listed(moving, _MOST_NAMED)
        yield Text(
            f"The points of {names.en} are in proportion to the best value, and move when that does.",
            f"{names.zh}按与最优值之比计分，最优值（如最低费用）改变时得分随之改变。",
        )
    yield from note_sentences([note for note in view.analysis.notes if note.code != "vetoed"])


def _weights(stratum: StratumFindings) -> Text:
    """The least changes to one dimension's weight that would change the leader."""
    if not stratum.break_even:
        return NOTHING
    turns = [
        (abs(limit - one.weight), one, limit, leader)
        for one in stratum.break_even
        for limit, leader in ((one.below, one.leader_below), (one.above, one.leader_above))
        if limit is not None
    ]
    if not turns:
        return Text(
            "No change to one dimension's weight changes the leader.",
            "单独调整任一维度的权重，第一名都不变。",
        )
    parts = []
    for _, one, limit, leader in sorted(turns, key=lambda turn: turn[0])[:_MOST_NAMED]:
        name = quoted(one.dimension, 30)
        who = quoted(leader, 40)
        now = percent(one.weight)
        then = percent(limit)
        way = Text("fell", "降至") if limit == one.below else Text("rose", "升至")
        side = Text("below", "以下") if limit == one.below else Text("above", "以上")
        parts.append(
            Text(
                f"if {name.en} {way.en} from {now} to {side.en} {then}, {who.en} would lead",
                f"{name.zh}由 {now} {way.zh} {then} {side.zh}，{who.zh}成为第一",
            )
        )
    text = joined(parts, SEMICOLON)
    return Text(f"Weights: {text.en}.", f"权重：{text.zh}。")


def _left_out(stratum: StratumFindings) -> Text:
    removals = stratum.leave_one_out.removals if stratum.leave_one_out else ()
    if not (deciding := [one.item for one in removals if one.new_leader]):
        return NOTHING
    names = listed(deciding, _MOST_NAMED)
    return Text(
        f"Without any one of {names.en}, another medicine would lead.",
        f"若剔除{names.zh}{'中的任何一个' * (len(deciding) > 1)}，第一名将改变。",
    )


def _near_tiers(view: View) -> Iterator[Text]:
    items = view.best(_MOST_ITEMS)
    near = sorted(
        (abs(total - cutoff), item, cutoff, total >= cutoff - TIE)
        for item, total in zip(items.tolist(), view.result.totals[items].tolist(), strict=True)
        for cutoff in view.cutoffs
        if abs(total - cutoff) <= _NEAR
    )
    parts = []
    for size, item, cutoff, reached in near[:_MOST_NAMED]:
        name, by = quoted(view.result.ids[item], 40), difference(size)
        side = Text("above", "高") if reached else Text("below", "低")
        apart = Text(f"{name.en} is {by} {side.en} {cutoff:g}", f"{name.zh}比 {cutoff:g} 分{side.zh} {by} 分")
        parts.append(
            apart if size > TIE else Text(f"{name.en} has just {cutoff:g}", f"{name.zh}恰为 {cutoff:g} 分")
        )
    if parts:
        text, more = joined(parts, SEMICOLON), len(near) - len(parts)
        rest = (
            Text(f"{more:,} more are as near.", f"另有 {more:,} 个也在 {_NEAR} 分以内。") if more else NOTHING
        )
        yield Text(f"Within {_NEAR} point of another tier: {text.en}.", f"接近分级界值：{text.zh}。") + rest


def _since(since: Document) -> Iterator[Block]:
    yield Heading(changes.TITLE)
    yield Paragraph(changes.summary(since))
    moved = [one for one in since.records() if abs(one["total_change"] or 0) > TIE or one["rank_change"]]
    if largest := sorted(moved, key=lambda one: -abs(one["total_change"] or 0))[:_MOST_CHANGES]:
        cut = Text(f"The {len(largest)} largest changes are shown.", f"仅列出变化最大的 {len(largest)} 个。")
        yield changes.table(since, largest, cut + _IN_FULL if len(largest) < len(moved) else NOTHING)


def _signatures(view: View) -> Signatures:
    assessor, date = Text("Assessor", "评价人"), Text("Date", "日期")
    names = view.result.assessors.names if view.result.assessors else ("", "")
    signers = [bracketed(assessor, shortened(name, 12)) for name in names[:12]]
    conflicts = Text("Conflicts of interest:  □ none  □ as follows", "利益冲突声明：　□ 无　□ 有，具体为")
    pairs = [signers[start : start + 2] for start in range(0, len(signers), 2)]
    return Signatures([[conflicts], *pairs, [Text("Approved by", "审批人"), date]])
