"""The full report of an evaluation: its order of sections, its summary, its medicines and its conclusion."""

from collections.abc import Iterator

import numpy as np

from edcem.documents.document import Document
from edcem.formatting import percent
from edcem.language import Text, quoted
from edcem.reports.content import (
    assessors,
    changes,
    dimensions,
    forests,
    frame,
    methods,
    model_appendix,
    process,
    ranking,
    reasons,
    robustness,
    values,
)
from edcem.reports.content.gaps import what_filling_could_change
from edcem.reports.content.view import MEDICINE, MOST_IN_BODY, View
from edcem.reports.options import ReportOptions
from edcem.reports.outline import Block, Heading, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import COMMA, counted, joined, shortened

_IN_SUMMARY = 10


def blocks(view: View, options: ReportOptions, since: Document | None) -> list[Block]:
    """The whole report. `since` has the changes since an earlier run."""
    count, scope = len(view.result.ids), _scope(view)
    aim = Text(
        f"To compare {counted(count, 'medicine')} on {scope.en}, and to give a ranking whose reasons and "
        "firmness can be examined, as evidence for choosing among them.",
        f"从{scope.zh}对 {count:,} 个药品进行综合评价，给出可追溯、可检验的排名，"
        "为药品遴选和合理用药提供依据。",
    )
    return [
        frame.SUMMARY,
        Paragraph(view.analysis.conclusion, "finding"),
        *what_filling_could_change(view),
        *_summary(view, scope),
        *frame.purpose(options, aim),
        *_medicines(view),
        frame.PROCESS,
        *process.blocks(view),
        frame.RESULTS,
        *ranking.blocks(view),
        *dimensions.blocks(view),
        *assessors.blocks(view),
        *forests.blocks(view),
        *reasons.blocks(view),
        *robustness.blocks(view),
        *([Heading(changes.TITLE, 2), *changes.blocks(since)] if since else []),
        frame.CONCLUSION,
        *_conclusion(view),
        *ranking.appendix(view),
        *values.appendix(view),
        *model_appendix.blocks(view),
    ]


def _scope(view: View) -> Text:
    scheme = view.result.scheme
    names = joined((shortened(one.name, 40) for one in scheme.criteria[:8]), COMMA)
    count = len(scheme.indicators)
    if len(scheme.criteria) > 8:
        names = Text(f"{names.en} and others", f"{names.zh}等")
    if not scheme.groups:
        return Text(f"{counted(count, 'indicator')} ({names.en})", f" {count:,} 项指标（{names.zh}）")
    return Text(
        f"{counted(count, 'indicator')} in {counted(len(scheme.criteria), 'dimension')} ({names.en})",
        f" {len(scheme.criteria):,} 个维度（{names.zh}）的 {count:,} 项指标",
    )


def _summary(view: View, scope: Text) -> Iterator[Block]:
    count, basis = len(view.result.ids), methods.basis(view.result.scheme)
    done = Text(
        f"This report evaluates {counted(count, 'medicine')} on {scope.en}, by {basis.en}.",
        f"本报告采用{basis.zh}，从{scope.zh}评价 {count:,} 个药品。",
    )
    yield Paragraph(joined([done, _exceptions(view), methods.meaning(view.result.scheme)]))
    if view.paged and view.ranked:
        items = view.best(_IN_SUMMARY)
        title = Text("The leading medicines", "排名靠前的药品") if len(items) < view.ranked else ranking.TITLE
        yield ranking.table(view, items, title, view.gaps_note(items), with_gaps=False)


def _exceptions(view: View) -> Text:
    result = view.result
    vetoed = int(np.count_nonzero(~result.prepared.observations.ranked))
    gappy = int(np.count_nonzero(result.insufficient & (result.ranks > 0)))
    sentences = (
        (vetoed, Text(f"Vetoed, and not ranked: {vetoed:,}.", f"其中 {vetoed:,} 个被一票否决，不参与排名。")),
        (
            gappy,
            Text(f"Ranked with many gaps: {gappy:,}.", f"参与排名的药品中有 {gappy:,} 个数据缺失较多。"),
        ),
    )
    return joined(text for count, text in sentences if count)


def _medicines(view: View) -> Iterator[Block]:
    result, observations = view.result, view.result.prepared.observations
    count, gaps, cells = len(result.ids), observations.gaps.sum(axis=0), observations.values.size
    sentences = [
        Text(f"The table holds {counted(count, 'medicine')}.", f"共纳入 {count:,} 个药品。"),
        Text(
            f"Of its {cells:,} cells, {gaps.sum():,} ({percent(gaps.sum() / cells)}) had no reported value.",
            f"{cells:,} 个数据中有 {gaps.sum():,} 个缺失（{percent(gaps.sum() / cells)}）。",
        )
        if gaps.any()
        else Text("No value is missing.", "数据完整，没有缺失值。"),
        _exceptions(view),
    ]
    if within := result.scheme.within:
        name, strata = quoted(within[-1]), view.analysis.strata
        sentences.append(
            Text(
                f"They are scored and ranked apart by {name.en}, so totals of different classes cannot be "
                "compared.",
                f"按{name.zh}分类别评分和排名，不同类别的总分不能直接比较。",
            )
        )
        if len(strata) > len(view.featured):
            sentences.append(
                Text(
                    f"Of {len(strata):,} classes, the largest {len(view.featured)} have charts of their own.",
                    f"共 {len(strata):,} 个类别，仅为药品最多的 {len(view.featured)} 个单独作图。",
                )
            )
    yield Heading(Text("Medicines", "评价药品"))
    yield Paragraph(joined(sentences))
    if within:
        columns = [
            *view.stratum_column([one.name for one in view.analysis.strata]),
            ReportColumn(Text("Ranked", "参与排名数"), [one.ranked for one in view.analysis.strata], "whole"),
            ReportColumn(Text("Finding", "结论"), [one.conclusion for one in view.analysis.strata]),
        ]
        yield ReportTable(Text("Classes", "各类别概况"), columns)
    if view.paged:
        first = range(min(count, MOST_IN_BODY if count <= MOST_IN_BODY else _IN_SUMMARY))
        columns = [
            ReportColumn(Text("No.", "序号"), [item + 1 for item in first], "whole"),
            ReportColumn(MEDICINE, [view.name(item) for item in first]),
            *view.stratum_column([result.model.strata[view.stratum[item]] for item in first]),
            ReportColumn(Text("Missing values", "缺失值个数"), gaps[: len(first)], "whole"),
        ]
        cut = Text(
            f"These are the first {len(first)} of the table's {count:,}. The appendix has the ranking.",
            f"共 {count:,} 个药品，仅列出数据表中的前 {len(first)} 个；排名见附录。",
        )
        yield ReportTable(Text("The medicines", "评价药品"), columns, cut if count > len(first) else "")
    if len(vetoed := np.flatnonzero(~observations.ranked)):
        why = result.vetoes()
        columns = [
            ReportColumn(MEDICINE, [result.ids[item] for item in vetoed.tolist()]),
            ReportColumn(
                Text("Reason", "否决原因"), [why.values[code] for code in why.codes[vetoed].tolist()]
            ),
        ]
        yield ReportTable(Text("Vetoed medicines", "被一票否决的药品"), columns)


def _conclusion(view: View) -> Iterator[Block]:
    scheme, analysis = view.result.scheme, view.analysis
    yield Paragraph(analysis.conclusion, "finding")
    for stratum in view.featured:
        checks = (stratum.leave_one_out, stratum.cross_checks)
        if stratum.ranked > 1 and any(checks) and not scheme.all_points:
            yield Paragraph(view.placed(joined(check.text for check in checks if check), stratum))
    if scheme.tiers:
        yield Paragraph(Text("By the scheme's tiers:", "按评价方案的推荐分级："))
        yield from ranking.tiers(view)
    yield from what_filling_could_change(view)
    general = [methods.JUDGEMENT] if scheme.in_points else [methods.meaning(scheme), methods.JUDGEMENT]
    yield from frame.cautions(general, analysis.notes)
