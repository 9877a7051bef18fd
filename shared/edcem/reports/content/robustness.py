"""How firm the ranking is: simulations, break-even weights, leaving one out, and other methods."""

from collections.abc import Iterator

import numpy as np

from edcem.analysis.cross_checks import METHODS
from edcem.analysis.findings import DOUBTS
from edcem.formatting import fixed
from edcem.language import Text
from edcem.reports.content.view import MEDICINE, WEIGHT, View
from edcem.reports.outline import Block, Heading, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import Words, joined

_MOST_ROWS = 20
_MOST_PAIRED, _MOST_PAIRED_ON_PAPER = 50, 6


def blocks(view: View) -> Iterator[Block]:
    """The sections on robustness and on other methods, as far as they were run."""
    if all(stratum.ranked < 2 for stratum in view.featured):
        return
    learned = not view.result.scheme.all_points
    drawn = [*_by_doubt(view), *_pairs(view)] if view.drawn else []
    parts = (
        (
            Text("Robustness", "稳健性分析"),
            [*drawn, *_break_even(view), *(_left_out(view) if learned else ())],
        ),
        (
            Text("Cross-checks by other methods", "与其他方法的比较"),
            [*_cross_checks(view)] if learned else [],
        ),
    )
    for title, found in parts:
        if found:
            yield Heading(title, 2)
            yield from found


def _items(view: View) -> np.ndarray:
    return view.best(_MOST_ROWS) if view.paged else view.rows(4)


def _by_doubt(view: View) -> Iterator[ReportTable]:
    items = _items(view)
    columns = [
        ReportColumn(name, spans, "centred")
        for doubt, name in DOUBTS.items()
        if (spans := view.intervals(items, doubt))
    ]
    if (beats := view.figures("chance_beats_next", items)) is not None:
        columns.append(ReportColumn(Text("Chance of beating the next", "优于下一名的概率"), beats, "chance"))
    if columns:
        keys = view.keys(items)
        title = Text("5–95% rank intervals, by source of doubt", "各类不确定性下的排名区间（5%～95%）")
        note = view.draws_note(*(column.cells for column in columns)) + view.note(items)
        yield ReportTable(title, [*keys, *columns], note, len(keys), Text("Rank intervals", "排名区间"))


def _pairs(view: View) -> Iterator[ReportTable]:
    for stratum, best in view.leaders(_MOST_PAIRED_ON_PAPER if view.paged else _MOST_PAIRED):
        if stratum.pairs and "together" in stratum.pairs.chances:
            # Among items that tie, the analysis has an order of its own.
            items = np.array([view.analysis.position(name) for name in stratum.pairs.items[: len(best)]])
            chances = np.array(stratum.pairs.chances["together"])[: len(items), : len(items)]
            np.fill_diagonal(chances, np.nan)
            labels = view.labels(items)
            yield ReportTable(
                view.titled(
                    Text("The chance that one medicine beats another", "两两比较的胜出概率"), stratum
                ),
                [
                    ReportColumn(MEDICINE, labels),
                    *(ReportColumn(*column, "chance") for column in zip(labels, chances.T, strict=True)),
                ],
                Text(
                    "The chance that the row's medicine beats the column's.",
                    "表中为该行药品优于该列药品的概率。",
                )
                + view.draws_note()
                + view.leaders_note(stratum, items),
                sheet=Text("Pairs", "两两比较"),
            )


def _break_even(view: View) -> Iterator[ReportTable]:
    strata = view.featured if view.paged else view.analysis.strata
    rows = [(stratum.name, one) for stratum in strata for one in stratum.break_even or ()]
    if not rows:
        return
    found = [one for _, one in rows]
    keys = [
        *view.stratum_column([name for name, _ in rows]),
        ReportColumn(Text("Dimension", "维度"), [one.dimension for one in found]),
    ]
    names = {name for one in found for name in (one.leader_below, one.leader_above) if name}
    marked: dict[str | None, Words] = {
        name: view.name(item) for item, name in enumerate(view.result.ids) if name in names
    }
    columns = [
        ReportColumn(WEIGHT, [one.weight for one in found], "share"),
        ReportColumn(Text("Below", "低于"), [one.below for one in found], "share"),
        ReportColumn(Text("the leader is", "第一名变为"), [marked.get(one.leader_below) for one in found]),
        ReportColumn(Text("Above", "高于"), [one.above for one in found], "share"),
        ReportColumn(Text("the leader is", "第一名变为"), [marked.get(one.leader_above) for one in found]),
    ]
    note = Text(
        "One weight moves, and the others keep their proportions. Where no weight is given, the leader "
        "holds all the way.",
        "每次只改变一个维度的权重，其余维度保持原有比例；未列出数值表示沿该方向调整时第一名始终不变。",
    )
    title = Text("The weights at which the leader changes", "使第一名改变的临界权重")
    yield ReportTable(title, [*keys, *columns], note, len(keys), Text("Break-even weights", "临界权重"))


def _left_out(view: View) -> Iterator[Block]:
    for stratum in view.featured:
        if (found := stratum.leave_one_out) and stratum.ranked > 1:
            yield Paragraph(
                view.placed(joined([found.text, *(one.text for one in found.removals[:1])]), stratum)
            )


def _cross_checks(view: View) -> Iterator[Block]:
    for stratum in view.featured:
        if (found := stratum.cross_checks) and found.methods:
            each = [
                Text(f"{one.name.en} {fixed(one.spearman)}", f"{one.name.zh} {fixed(one.spearman)}")
                for one in found.methods
                if one.spearman is not None
            ]
            figures = joined(each, Text(", ", "，"))
            by_method = Text(
                f"Spearman's correlations: {figures.en}.", f"各方法的 Spearman 相关系数：{figures.zh}。"
            )
            yield Paragraph(view.placed(found.text + by_method if each else found.text, stratum))
    items, columns = _items(view), []
    for key, (name, _) in METHODS.items():
        ranks, scores = view.figures(f"{key}_rank", items), view.figures(key, items)
        if ranks is not None and scores is not None:
            columns.append(ReportColumn(Text(f"{name.en}: rank", f"{name.zh}排名"), ranks, "whole"))
            columns.append(ReportColumn(Text(f"{name.en}: score", f"{name.zh}得分"), scores, "ratio"))
    if columns:
        keys = view.keys(items)
        yield ReportTable(
            Text("Ranks by other methods", "其他方法的排名"),
            [*keys, *columns],
            view.note(items),
            len(keys),
        )
