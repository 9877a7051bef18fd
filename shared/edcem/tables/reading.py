"""The one reader: any source, to the table that a request asks for."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from edcem.language import Text
from edcem.problems import InputError, Note, Place, Problem
from edcem.tables.cells.columns import Body, CountedColumn, count_columns
from edcem.tables.cells.decimal_marks import DecimalMarks
from edcem.tables.cells.labels import holds_numbers, read_listed, read_text
from edcem.tables.cells.numbers import find_error_form, read_numbers
from edcem.tables.layout.column_matching import Wanted
from edcem.tables.layout.column_selection import select
from edcem.tables.layout.find_table import open_sheets
from edcem.tables.layout.header_rows import HeaderRows, find_heading
from edcem.tables.layout.ids import read_ids
from edcem.tables.layout.item_rows import find_rows
from edcem.tables.layout.ragged_rows import check_line_lengths
from edcem.tables.layout.row_notes import describe_rows
from edcem.tables.layout.statistic_rows import check_statistic_rows, check_unnamed_total
from edcem.tables.layout.stray_blocks import check_legend, check_stray_block
from edcem.tables.limits import MOST_CELLS, too_large
from edcem.tables.problem_collector import ProblemCollector, Problems
from edcem.tables.request import FIND_LAYOUT, Layout, Request, Source
from edcem.tables.sheet import Sheet
from edcem.tables.stacking import stack, stacked_problems
from edcem.tables.table import Origin, Table

_TYPED_CELLS = 200_000
_GUESSES = ("encoding", "sheet", "turned", "maybe-across")


@dataclass(frozen=True)
class SheetReading:
    """A table as far as it can be read, and the sheet that it is in, turned so that items are rows.

    If the table has `parts`, the sheet, its heading and its id columns are those of the first.
    """

    table: Table
    problems: Problems
    sheet: Sheet
    heading: HeaderRows
    ids: list[int]  # the id's columns

    @property
    def total(self) -> int:
        return self.problems.total


def read_table(source: Source, request: Request, layout: Layout = FIND_LAYOUT) -> Table:
    """The table, or one InputError with every problem in it."""
    table, problems = read_with_problems(source, request, layout)
    if problems:
        raise InputError(problems, problems.total)
    return table


def read_with_problems(
    source: Source, request: Request, layout: Layout = FIND_LAYOUT
) -> tuple[Table, Problems]:
    """The table as far as it can be read, and its problems."""
    found = read_sheet_with_problems(source, request, layout)
    return found.table, found.problems


def read_sheet_with_problems(source: Source, request: Request, layout: Layout = FIND_LAYOUT) -> SheetReading:
    """The table, its problems and its sheet. Only a source that cannot be opened raises InputError.

    Bad cells are NaN. So is a column that was not found, whose place in `origin.columns` is -1.
    """
    sheets = open_sheets(source, Wanted(request), layout)
    parts = [_read_sheet(sheet, request, layout) for _, sheet in sheets]
    if len(parts) == 1:
        return parts[0]
    units = {field: unit for part in reversed(parts) for field, unit in part.table.units.items()}
    if any(part.table.units != units for part in parts):  # each must be in the unit of the first that has one
        fields = (replace(field, unit=field.unit or units.get(at)) for at, field in enumerate(request.fields))
        request = replace(request, fields=tuple(fields))
        parts = [_read_sheet(sheet, request, layout) for _, sheet in sheets]
    tables = [
        replace(part.table, assessors=part.table.assessors or [name] * len(part.table.origin.rows))
        for part, (name, _) in zip(parts, sheets, strict=True)
    ]
    problems = stacked_problems(tables, [part.problems for part in parts])
    return replace(parts[0], table=stack(tables), problems=problems)


def _read_sheet(sheet: Sheet, request: Request, layout: Layout) -> SheetReading:
    wanted, collector = Wanted(request), ProblemCollector()
    notes: list[Note] = list(sheet.notes)
    filled = np.count_nonzero(sheet.cells, axis=1)
    heading = find_heading(sheet, filled, wanted, layout.header_rows)
    chosen = select(sheet, heading, request, collector, notes)
    rows = find_rows(sheet, heading, filled, chosen, layout.skip_rows)
    if len(rows.items) * len(chosen.fields) > MOST_CELLS:
        raise too_large(
            Text("What is asked of the table", "需要读取的数据"), MOST_CELLS, Text("cells", "个单元格")
        )
    notes += describe_rows(sheet, heading, rows, chosen, wanted if layout.header_rows else None)
    if not len(rows.items):
        collector.add(_no_rows(sheet, heading))
    body = Body(sheet, rows.items, collector, notes, request.for_model)
    check_line_lengths(body, heading)
    check_stray_block(body, heading, rows, chosen)
    values = np.empty((len(chosen.fields), len(body.rows)))
    columns = [
        CountedColumn(body, field, place, heading.unit_of(place), row)
        for field, place, row in zip(chosen.fields, chosen.places, values, strict=True)
    ]
    _read_columns(columns, request.find_errors)
    _check_last_rows(body, rows.skipped, chosen.ids, columns)
    ids, assessors = read_ids(body, chosen, request)
    keeps_typed = values.size <= _TYPED_CELLS if request.typed is None else request.typed

    def by_field(name: str) -> dict[int, Any]:
        return {at: found for at, one in enumerate(columns) if (found := getattr(one, name)) is not None}

    table = Table(
        [field.header for field in chosen.fields],
        ids,
        values,
        Origin(sheet.name, body.rows, chosen.places, sheet.transposed, heading.rows),
        labels=by_field("labels"),
        inapplicable=by_field("inapplicable"),
        units=by_field("unit"),
        yes_no=frozenset(at for at, one in enumerate(columns) if one.yes_no),
        typed={
            at: sheet.shown(body.rows, one.place)
            for at, one in enumerate(columns if keeps_typed else ())
            if one.place >= 0 and (one.field.error or not one.is_plain)
        },
        notes=tuple(notes),
        skipped=rows.skipped,
        errors=by_field("errors"),
        error_forms=by_field("error_form"),
        assessors=assessors,
    )
    problems = collector.problems()
    if problems:  # a wrong guess at the encoding or the sheet may be the cause, and an error has no notes
        guesses = [note.text for note in sheet.notes if note.code in _GUESSES]
        problems[0] = replace(problems[0], text=sum(guesses, problems[0].text))
    return SheetReading(table, problems, sheet, heading, chosen.ids)


def _check_last_rows(body: Body, skipped: list[int], ids: list[int], columns: list[CountedColumn]) -> None:
    """Question the rows whose values show them to be statistics or a legend."""
    by_place = {one.place: one for one in columns}.values()  # several fields may read one
    labels = [one.values for one in by_place if one.holds_labels]
    numbers = [one.values for one in by_place if not one.holds_labels]
    if ids:
        check_statistic_rows(body, skipped, ids[0], numbers, labels)
    elif body.sheet.headers is None and not body.collector.total:
        check_unnamed_total(body, numbers)
        check_legend(body, numbers, labels)


def _no_rows(sheet: Sheet, heading: HeaderRows) -> Problem:
    text = Text("The table has no rows of data.", "表中没有数据行。")
    if heading.rows.stop > 2 and not sheet.transposed:
        text += Text(
            "If each item is a column and not a row, set the option `transpose`.",
            "若每条记录占一列而不是一行，请使用选项 `transpose`。",
        )
    return Problem("no-rows", text, Place(sheet.name))


def _read_columns(columns: list[CountedColumn], find_errors: bool) -> None:
    count_columns(columns)
    marks = DecimalMarks(columns)
    for column in columns:
        field = column.field
        error = field.error or (find_error_form(column) if find_errors and field.kind == "either" else None)
        if field.kind != "text" and field.labels:
            read_listed(column, field.labels)
        elif field.kind == "number" or (
            field.kind == "either" and (error or holds_numbers(column, not find_errors))
        ):
            read_numbers(column, marks, error)
        else:
            read_text(column)
