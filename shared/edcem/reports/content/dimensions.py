"""Where the totals come from: contributions, a radar and heat maps."""

from collections.abc import Iterator, Sequence

import numpy as np

from edcem.analysis.findings import Branch, StratumFindings
from edcem.arrays import Integers
from edcem.evaluation.totals import TIE, Hierarchy
from edcem.formatting import out_of, score
from edcem.language import NOTHING, Text
from edcem.reports.charts import GREY, MOST_BARS, MOST_SERIES, Axis, Bars, Radar, Series, coloured
from edcem.reports.content.gaps import FILLED, filled_indicators
from edcem.reports.content.score_tables import dimension_table, points_table
from edcem.reports.content.view import (
    INDICATOR,
    MOST_IN_BODY,
    TOTAL,
    TRAINING_MEAN,
    View,
    criteria_note,
    heaviest,
)
from edcem.reports.outline import Block, Heading, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import SEMICOLON, Words, chinese_numeral, joined, shortened

_MOST_SPOKES, _MOST_RINGS, _MOST_COMPARED, _MOST_INDICATORS = 12, 5, 6, 120


def blocks(view: View) -> Iterator[Block]:
    """The section on the scores by dimension; nothing if no item is ranked."""
    if not view.ranked:
        return
    shown = heaviest(view.dimensions, _MOST_SPOKES)
    yield Heading(Text("Scores by dimension", "各维度得分"), 2)
    if view.ranked > 1 and not view.result.scheme.within:
        yield from _winners(view, shown)
    if view.in_points:
        yield points_table(view, view.best(MOST_IN_BODY))
    for stratum, items in view.leaders(MOST_BARS):
        yield _contributions(view, view.dimensions, stratum, items)
        if len(shown) > 2:
            yield _radar(view, shown, stratum, items[:_MOST_RINGS])
    if view.among_training and view.result.scheme.groups:
        yield dimension_table(view, view.rows(len(shown)))
    if view.in_points:
        return
    if not view.paged:
        yield from _levels(view)
        return
    if view.result.scheme.groups and not view.among_training:
        title = Text("Heat map of scores by dimension", "各维度得分热图")
        yield _heat_map(view, title, shown, view.rows(1), criteria_note(len(shown), len(view.dimensions)))
    yield from _indicator_maps(view)


def _radar(view: View, shown: Sequence[Branch], stratum: StratumFindings, items: Integers) -> Radar:
    series = coloured(view.labels(items), view.scores(shown, items).T)
    if (means := view.training_means(shown, items[0])) is not None:
        series.append(Series(TRAINING_MEAN, means, GREY))
    scale = Text("Each dimension is a percentage of its full marks.", "各维度为得分占满分的百分比。")
    note = view.leaders_note(stratum, items) + criteria_note(len(shown), len(view.dimensions))
    return Radar(
        view.titled(Text("Profiles by dimension", "各维度得分雷达图"), stratum),
        [shortened(one.name, 16) for one in shown],
        series,
        scale + note if view.in_points else note,
    )


def _winners(view: View, dimensions: Sequence[Branch]) -> Iterator[Paragraph]:
    items, parts = view.order[: view.ranked], []
    for one, scores in zip(dimensions, np.nan_to_num(view.scores(dimensions, items), nan=-1), strict=True):
        if (top := scores.max()) >= 0:
            tied, name = items[scores > top - TIE], shortened(one.name, 40)
            who = (
                Text(f"{len(tied):,} medicines tied", f" {len(tied):,} 个药品并列")
                if len(tied) > 1
                else joined([view.name(tied[0], 60)])
            )
            (marks,) = view.full_marks([one])
            best = out_of(top * marks / 100, marks) if view.in_points else score(top)
            parts.append(Text(f"{who.en} on {name} ({best})", f"{name}为{who.zh}，{best} 分"))
    winners = joined(parts, SEMICOLON)
    yield Paragraph(Text(f"The highest scores: {winners.en}.", f"得分最高的药品：{winners.zh}。"))


def _legend(view: View) -> Text:
    legend = Text("The darker a cell, the higher its score.", "颜色越深，得分越高。")
    if view.result.prepared.observations.inapplicable is None:
        return legend
    return legend + Text("A cell with no score does not apply.", "没有得分表示不适用。")


def _contributions(
    view: View, dimensions: Sequence[Branch], stratum: StratumFindings, items: Integers
) -> Bars:
    result, indicators = view.result, len(view.result.scheme.indicators)
    shown = heaviest(dimensions, MOST_SERIES - (len(dimensions) > MOST_SERIES))
    shares = Hierarchy.of(result.scheme).shares_of_total(~np.isnan(result.indicator_scores[:, items]))
    nodes = [view.position(one) + indicators * one.group for one in shown]
    points = np.nan_to_num(view.scores(shown, items)) * shares[nodes]
    names: list[Words] = [shortened(one.name, 16) for one in shown]
    if len(shown) < len(dimensions):
        names.append(Text("Others", "其他"))
        points = np.vstack([points, np.maximum(result.totals[items] - points.sum(axis=0), 0)])
    return Bars(
        view.titled(Text("What each dimension adds to the total", "各维度对总分的贡献"), stratum),
        view.labels(items),
        coloured(names, points),
        Axis.reaching(TOTAL, result.totals[items].max() * 1.15, 10),
        view.leaders_note(stratum, items),
        "score",
        view.cutoffs,
    )


def _heat_map(
    view: View,
    title: Text,
    criteria: Sequence[Branch],
    items: Integers,
    note: Text,
) -> ReportTable:
    keys, filled = view.keys(items), filled_indicators(view.result, items)
    columns = [
        ReportColumn(one.name, scores, "score", None if one.group else filled[view.position(one)], heat=True)
        for one, scores in zip(criteria, view.scores(criteria, items), strict=True)
    ]
    if any(column.filled is not None and column.filled.any() for column in columns):
        note = FILLED + note
    note = _legend(view) + note + view.note(items)
    return ReportTable(title, [*keys, view.total_column(items), *columns], note, len(keys))


def _levels(view: View) -> Iterator[ReportTable]:
    criteria = view.analysis.criteria
    for level in range(1, max(one.level for one in criteria) + 1):
        members = [one for one in criteria if one.level == level]
        title = Text(f"Level {level} scores", f"{chinese_numeral(level)}级指标得分")
        yield _heat_map(view, title, members, view.rows(len(members)), NOTHING)


def _indicator_maps(view: View) -> Iterator[ReportTable]:
    indicators = [one for one in view.analysis.criteria if not one.group]
    shown = heaviest(indicators, _MOST_INDICATORS)
    for stratum, items in view.leaders(_MOST_COMPARED):
        filled = filled_indicators(view.result, items)[[view.position(one) for one in shown]]
        cells = zip(view.labels(items), view.scores(shown, items).T, filled.T, strict=True)
        note = _legend(view) + FILLED if filled.any() else _legend(view)
        means = view.training_means(shown, items[0])
        yield ReportTable(
            view.titled(Text("Heat map of scores by indicator", "各指标得分热图"), stratum),
            [
                ReportColumn(INDICATOR, [one.name for one in shown]),
                *(ReportColumn(label, scores, "score", marks, heat=True) for label, scores, marks in cells),
                *([] if means is None else [ReportColumn(TRAINING_MEAN, means, "score", heat=True)]),
            ],
            note + view.leaders_note(stratum, items) + criteria_note(len(shown), len(indicators)),
        )
