"""The value behind every score, as it was typed, with its source."""

import re
from collections.abc import Iterator
from typing import cast

import numpy as np

from edcem.analysis.wording import labels_of, typed_cells
from edcem.arrays import Integers
from edcem.evaluation.result import Evaluation
from edcem.evaluation.value_text import written
from edcem.formatting import NO_NUMBER, out_of
from edcem.language import Text
from edcem.reports.content.gaps import FILLED, filled_indicators
from edcem.reports.content.view import INDICATOR, MOST_IN_BODY, SCORE, WEIGHT, View
from edcem.reports.outline import Block, Cell, Heading, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import COLON, SEMICOLON, Words, bracketed, joined
from edcem.schemes.sources import Column
from edcem.tables.cells.units import PERCENT

_ARROW = Text("After an arrow is the value that filled it.", "箭头后为填补值。")
_MOST_LINES = 6000  # on paper, over all medicines
_PLAIN = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
_CONTRIBUTION, _GAP = Text("Contribution", "贡献"), Text("gap", "缺失")


def appendix(view: View) -> Iterator[Block]:
    """A table for each medicine on paper; in a workbook, sheets with a row for each."""
    yield Heading(Text("The value behind every score", "原始数据与得分明细"), kind="appendix")
    yield from _by_medicine(view) if view.paged else _sheets(view)


def _typed(result: Evaluation, field: int, items: Integers, *, as_numbers: bool = False) -> list[Cell]:
    """One column's cells. A gap says what filled it."""
    prepared, observations = result.prepared, result.prepared.observations
    values, cells = observations.values[field, items], list[Cell]()
    words = field in observations.typed or labels_of(result, field) or observations.units[field] == PERCENT
    if not as_numbers:
        cells += typed_cells(result, field, items)
    elif words:
        cells += map(_as_number, typed_cells(result, field, items), values.tolist())
    else:
        cells += values.tolist()
    fills: dict[int, Text] = {}
    for at in np.flatnonzero(np.isnan(values)).tolist():
        item = items[at]
        if not observations.gaps[field, item]:
            cells[at] = cells[at] if field in observations.typed else Text("not applicable", "不适用")
        elif not prepared.indicators.filled[field, item]:
            cells[at] = Text("gap (skipped)", "缺失（已跳过）")
        else:
            if (stratum := int(observations.stratum[item])) not in fills:
                fills[stratum] = _gap(result, field, stratum)
            cells[at] = fills[stratum]
    return cells


def _gap(result: Evaluation, field: int, stratum: int) -> Text:
    """A gap, with the value that filled it. In a formula it is the result that is filled, not a column."""
    fill = float(result.prepared.fills[stratum, field])
    if np.isnan(fill) or result.scheme.indicator_of(field).computed:
        return _GAP
    label = next((label for label, number in labels_of(result, field) if number == fill), None)
    shown = label or _computed(fill, result.prepared.observations.units[field])
    return Text(f"{_GAP.en} → {shown}", f"{_GAP.zh} → {shown}")


def _computed(value: float, unit: str | None) -> str:
    """A value that was worked out, without the digits that nobody typed."""
    return written(float(f"{value:.{4 if unit == PERCENT else 7}g}"), unit)


def _as_number(text: str, value: float) -> Cell:
    """A cell that says its value and nothing more is a number in a workbook."""
    return value if _PLAIN.fullmatch(text) and float(text) == value else text


def _merged(view: View, position: int, items: Integers) -> list[str]:
    facts = view.analysis.indicators[position]
    labels = {number: label for label, number in reversed(facts.labels)}
    values = view.result.prepared.indicators.values[position, items].tolist()
    return [
        labels.get(value) or _computed(value, facts.unit) if value == value else NO_NUMBER for value in values
    ]


def typed_values(view: View, position: int, items: Integers) -> list[Words]:
    """An indicator's cells as typed. With several columns, its own value comes first."""
    result = view.result
    fields = result.scheme.fields[position]
    cells = [cast("list[Words]", _typed(result, field, items)) for field in fields]
    if isinstance(result.scheme.indicators[position].source, Column) and len(fields) == 1:
        return cells[0]
    names = [result.scheme.columns[field][1].name for field in fields]
    parts = (
        joined((joined([name, cell], COLON) for name, cell in zip(names, row, strict=True)), SEMICOLON)
        for row in zip(*cells, strict=True)
    )
    if result.scheme.indicators[position].against:
        return list(parts)
    return list(map(bracketed, _merged(view, position, items), parts))


def _by_medicine(view: View) -> Iterator[Block]:
    result, facts = view.result, view.analysis.indicators
    room, sources = max(1, _MOST_LINES // len(facts)), result.prepared.observations.sources
    items = view.best(room if len(result.ids) <= room else min(room, MOST_IN_BODY), unranked=True)
    typed = [typed_values(view, position, items) for position in range(len(facts))]
    weights, filled = view.weights(items), filled_indicators(result, items)
    sums = Text(
        "A contribution is the score times the weight; a medicine's contributions sum to its total.",
        "贡献为得分与权重之积，各指标的贡献之和即为总分。",
    )
    marks = FILLED + _ARROW if filled.any() else None
    if (notes := joined([None if view.in_points else sums, marks, view.note(items, unranked=True)])).en:
        yield Paragraph(notes)
    names = [with_unit_name(one.name, one.unit) for one in facts]
    full_marks = np.array([one.full_marks for one in facts], float)
    for at, item in enumerate(items.tolist()):
        scores = result.indicator_scores[:, item]
        columns = [
            ReportColumn(INDICATOR, names),
            ReportColumn(
                Text("Value as typed", "原始数据"), [cells[at] for cells in typed], filled=filled[:, at]
            ),
        ]
        if sources:
            cited = [sources[position][item] if position in sources else "" for position in range(len(facts))]
            columns.append(ReportColumn(Text("Source", "数据来源"), cited))
        if view.in_points:
            columns.append(
                ReportColumn(SCORE, list(map(out_of, scores * full_marks / 100, full_marks)), "centred")
            )
        else:
            columns += [
                ReportColumn(SCORE, scores, "score"),
                ReportColumn(WEIGHT, weights[:, at], "weight"),
                ReportColumn(_CONTRIBUTION, scores * weights[:, at], "score"),
            ]
        yield ReportTable(_caption(view, item), columns)


def with_unit_name(name: str, unit: str | None) -> Words:
    """A column's name, with its unit unless the name or the cells show it."""
    unit = "" if unit == PERCENT else (unit or "").strip("()")
    return bracketed(name, unit if unit not in name else None)


def _caption(view: View, item: int) -> Text:
    result, name = view.result, view.name(item)
    rank, total = result.ranks[item], view.total(result.totals[item])
    place = Text(f"rank {rank}, total {total}", f"排名第 {rank}，总分 {total}")
    if not rank or view.alone:
        place = Text(f"total {total}", f"总分 {total}") if rank else Text("not ranked", "不参与排名")
    stratum = result.model.strata[view.stratum[item]]
    return joined([name, joined([stratum, place], Text(", ", "，"))], COLON)


def _sheets(view: View) -> Iterator[ReportTable]:
    result, facts = view.result, view.analysis.indicators
    observations, filled = result.prepared.observations, result.prepared.indicators.filled
    items = view.rows(len(result.scheme.columns), unranked=True)
    keys, note, columns = view.keys(items), view.note(items, unranked=True), []
    for position, fields in enumerate(result.scheme.fields):
        for field in fields:
            name = with_unit_name(result.scheme.columns[field][1].name, observations.units[field])
            columns.append(
                ReportColumn(
                    name, _typed(result, field, items, as_numbers=True), "value", filled[field, items]
                )
            )
        if (
            not isinstance(result.scheme.indicators[position].source, Column)
            and not result.scheme.indicators[position].against
        ):
            name = Text(f"{facts[position].name} (worked out)", f"{facts[position].name}（计算后）")
            values = result.prepared.indicators.values[position, items].tolist()
            columns.append(
                ReportColumn(name, list(map(_as_number, _merged(view, position, items), values)), "value")
            )
    marks = FILLED + _ARROW + note if filled.any() else note
    yield ReportTable(Text("Values as typed", "原始数据"), [*keys, *columns], marks, len(keys))
    if observations.sources:
        columns = [
            ReportColumn(facts[position].name, [cells[item] for item in items.tolist()])
            for position, cells in sorted(observations.sources.items())
        ]
        yield ReportTable(Text("Sources", "数据来源"), [*keys, *columns], note, len(keys))
    points = result.indicator_scores[:, items] * view.weights(items)
    cells = zip(facts, points, filled_indicators(result, items), strict=True)
    columns = [
        view.total_column(items),
        *(ReportColumn(one.name, row, view.style, mask) for one, row, mask in cells),
    ]
    sums = Text("Each row sums to its total.", "每行合计即为总分。")
    yield ReportTable(
        Text("Contributions", "各指标的贡献"),
        [*keys, *columns],
        (sums + FILLED if filled.any() else sums) + note,
        len(keys),
    )
