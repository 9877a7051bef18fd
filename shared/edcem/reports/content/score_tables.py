"""The one table that a committee reads: items by medicines in points, or medicines by dimensions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edcem.analysis.findings import Branch
from edcem.arrays import Integers
from edcem.formatting import out_of, percent
from edcem.language import NOTHING, Text
from edcem.reports.content.gaps import FILLED, filled_criteria
from edcem.reports.content.ranking import INTERVAL
from edcem.reports.content.view import (
    FULL_MARKS,
    MEDICINE,
    RANK,
    TRAINING_MEAN,
    View,
    criteria_note,
    heaviest,
)
from edcem.reports.outline import Cell, ReportColumn, ReportTable
from edcem.reports.text_width import text_width
from edcem.reports.wording import COLON, SEMICOLON, Words, joined, shortened

ACROSS = 10  # medicines side by side on a page
_MOST_DIMENSIONS = 7
_ROOM_FOR_NAMES = 150  # ems: about five lines across the page
_SKIPPED = Text(
    "A dash is an item that does not apply; the rest of its group is scaled up to the group's full marks.",
    "“—”表示不适用，同组其余项目按比例折算至该组满分。",
)
_ROUNDED = Text("Sums are of unrounded points.", "小计和总分按未经舍入的分值计算。")


def points_table(view: View, items: Integers, rest: Text | None = None) -> ReportTable:
    """A row for each criterion, with subtotals in bold, and a column for each of these items."""
    result, criteria = view.result, view.analysis.criteria
    marks = view.full_marks(criteria)
    earned = view.scores(criteria, items) * marks[:, None] / 100
    whole = sum(view.full_marks(view.dimensions))
    # The rows under the criteria are the columns that other tables have beside them.
    foot = [*view.outcome_columns(items), *(one for one in view.keys(items) if one.heading == RANK)]
    foot += view.stratum_column([result.model.strata[code] for code in view.stratum[items].tolist()])
    foot_marks: list[Cell] = [100, *[""] * (len(foot) - 1)]
    sums = 1 if np.isclose(whole, 100) else 2  # the rows of the foot that add up the points
    if sums == 2:
        foot.insert(0, ReportColumn(Text("Sum", "合计"), result.totals[items] * whole / 100))
        foot_marks.insert(0, whole)
    gaps = np.zeros((len(criteria) + len(foot), len(items)), bool)
    gaps[: len(criteria)] = filled_criteria(view, criteria, items)
    gaps[len(criteria) :][:sums] = gaps.any(axis=0)
    strong = np.array([*(one.group for one in criteria), *[True] * len(foot)])
    names = [*(shortened(one.name, 60) for one in criteria), *(one.heading for one in foot)]
    indents = [*(one.level - 1 for one in criteria), *[0] * len(foot)]
    columns = [
        ReportColumn(Text("Item", "评价项目"), names, indents=indents, strong=strong),
        ReportColumn(FULL_MARKS, [*marks.tolist(), *foot_marks], "points", strong=strong),
    ]
    headings, key = _headings(view, items)
    for at, heading in enumerate(headings):
        cells = [*earned[:, at].tolist(), *(one.cells[at] for one in foot)]
        columns.append(
            ReportColumn(heading, cells, "points", gaps[:, at], cutoffs=view.cutoffs, strong=strong)
        )
    note = key + (FILLED if gaps.any() else NOTHING)
    note += _SKIPPED if np.isnan(earned).any() else NOTHING
    note += _ROUNDED if (np.abs(earned - earned.round(2)) > 1e-9).any() else NOTHING
    title = Text("Points by item", "各项目得分")
    return ReportTable(title, columns, note + view.note(items, rest=rest), 2, across=ACROSS, leads=True)


def _headings(view: View, items: Integers) -> tuple[Sequence[Words], Text]:
    """The items' names; or, where those would take many lines, numbers and a key to them."""
    names = [view.name(item, 60) for item in items.tolist()]
    longest = max(text_width(view.result.ids[item][:60], 1) for item in items.tolist())
    if longest * min(len(items), ACROSS) <= _ROOM_FOR_NAMES:
        return names, NOTHING
    numbers = [Text(f"No. {number}", f"药品 {number}") for number in range(1, len(items) + 1)]
    key = joined((joined(pair, COLON) for pair in zip(numbers, names, strict=True)), SEMICOLON)
    return numbers, Text(f"{key.en}.", f"{key.zh}。")


def dimension_table(view: View, items: Integers, rest: Text | None = None) -> ReportTable:
    """A row for each of these items, with its total, its tier, its interval and each dimension's score."""
    shown, keys = heaviest(view.dimensions, _MOST_DIMENSIONS), view.keys(items)
    columns = [*keys, *view.outcome_columns(items)]
    note = criteria_note(len(shown), len(view.dimensions)) + view.note(items, rest=rest)
    if spans := view.intervals(items):
        columns.append(ReportColumn(INTERVAL, spans, "centred"))
        note = view.draws_note(spans) + note
    scores = view.scores(shown, items)
    means = view.training_means(shown, items[0]) if not np.ptp(view.stratum[items]) else None
    if means is not None:
        scores = np.column_stack([scores, means])
        columns = [
            replace(one, cells=[*one.cells, TRAINING_MEAN if one.heading == MEDICINE else ""])
            for one in columns
        ]
    by_dimension = [
        _dimension_column(view, one, row.tolist()) for one, row in zip(shown, scores, strict=True)
    ]
    if view.in_points and (gaps := filled_criteria(view, shown, items)).any():
        gaps = np.pad(gaps, [(0, 0), (0, means is not None)])
        by_dimension = [replace(one, filled=row) for one, row in zip(by_dimension, gaps, strict=True)]
        note = FILLED + note
    columns += by_dimension
    if not view.in_points:
        note = Text("After each dimension is its weight.", "维度名称后为其权重。") + note
    title = Text("Totals and scores by dimension", "总分与各维度得分")
    return ReportTable(title, columns, note, len(keys), Text("Dimensions", "各维度得分"), across=len(columns))


def _dimension_column(view: View, dimension: Branch, scores: Sequence[float]) -> ReportColumn:
    name = shortened(dimension.name, 20)
    if not view.in_points:
        return ReportColumn(f"{name} {percent(dimension.share, 0)}", scores, "score", heat=True)
    (marks,) = view.full_marks([dimension])
    return ReportColumn(name, [out_of(score * marks / 100, marks) for score in scores], "centred")
