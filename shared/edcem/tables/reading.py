"""The one reader: any source, to the table that a request asks for."""

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text
from edcem.problems import InputError, Note, Place, Problem
from edcem.tables.columns import Body, Column, count_columns
from edcem.tables.decimal_marks import DecimalMarks
from edcem.tables.faults import Faults
from edcem.tables.heading import Heading, find_heading
from edcem.tables.ids import read_ids
from edcem.tables.labels import holds_numbers, read_listed, read_text
from edcem.tables.locating import open_sheet
from edcem.tables.matching import Wanted
from edcem.tables.numbers import Reading, read_numbers
from edcem.tables.request import FIND_LAYOUT, Layout, Request, Source
from edcem.tables.rows import describe_skipped, find_rows
from edcem.tables.selection import Selection, select
from edcem.tables.sheet import EMPTY
from edcem.tables.table import Origin, Table
from edcem.tables.units import header_unit


def read_table(source: Source, request: Request, layout: Layout = FIND_LAYOUT) -> Table:
    """The table, or one InputError with every problem in it."""
    table, faults = _read(source, request, layout)
    if faults.total:
        raise InputError(faults.problems(), faults.total)
    return table


def survey_table(
    source: Source, request: Request, layout: Layout = FIND_LAYOUT
) -> tuple[Table, list[Problem]]:
    """The table as far as it can be read, and its problems.

    Bad cells are NaN. So is a column that was not found, whose place in `origin.columns` is -1.
    Only a file that cannot be opened, or is over a limit, raises InputError.
    """
    table, faults = _read(source, request, layout)
    return table, faults.problems()


def _read(source: Source, request: Request, layout: Layout) -> tuple[Table, Faults]:
    wanted, faults = Wanted(request), Faults()
    sheet = open_sheet(source, wanted, layout)
    notes: list[Note] = list(sheet.notes)
    filled = (sheet.cells != EMPTY).sum(axis=1)
    heading = find_heading(sheet, filled, wanted, layout.header_rows)
    chosen = select(sheet, heading, request, faults, notes)
    rows = find_rows(sheet, heading, filled, chosen.ids, [place for place in chosen.places if place >= 0])
    if rows.skipped:
        notes.append(describe_skipped(sheet, rows.skipped))
    if not len(rows.items):
        text = Text("The table has no rows of data.", "表中没有数据行。")
        faults.add(Problem("no-rows", text, Place(sheet.name)))
    body = Body(sheet, rows.items, faults, notes)
    _check_line_lengths(body, heading)
    ids = read_ids(body, chosen.ids, request.ids[0]) if chosen.ids else []
    values, columns, readings = _convert(body, heading, chosen)
    typed = {
        index: sheet.shown(body.rows, column.place)
        for index, column in columns.items()
        if request.typed and column.kinds
    }
    table = Table(
        [field.header for field in chosen.fields],
        ids,
        values,
        Origin(sheet.name, body.rows, chosen.places, sheet.transposed, heading.rows),
        {index: reading.labels for index, reading in readings.items() if reading.labels is not None},
        {
            index: reading.inapplicable
            for index, reading in readings.items()
            if reading.inapplicable is not None
        },
        {index: reading.unit for index, reading in readings.items() if reading.unit},
        frozenset([index for index, reading in readings.items() if reading.yes_no]),
        typed,
        tuple(notes),
        rows.skipped,
    )
    return table, faults


def _convert(
    body: Body, heading: Heading, chosen: Selection
) -> tuple[Floats, dict[int, Column], dict[int, Reading]]:
    """The values; and by field, for those that were found, the column and what else it showed."""
    found = [index for index, place in enumerate(chosen.places) if place >= 0]
    fields, places = [chosen.fields[index] for index in found], [chosen.places[index] for index in found]
    units = [heading.units.get(place) or header_unit(heading.paths[place]) for place in places]
    values = np.empty((len(found), len(body.rows)))
    columns = count_columns(body, fields, places, units, values)
    tallies = {column.tally for column in columns}
    marks = DecimalMarks(columns)
    readings = [_read_column(column, marks) for column in columns]
    for tally in tallies.union([column.tally for column in columns]):
        tally.settle()
    if len(found) < len(chosen.places):
        values, read = np.full((len(chosen.places), len(body.rows)), np.nan), values
        values[found] = read
    return values, dict(zip(found, columns, strict=True)), dict(zip(found, readings, strict=True))


def _read_column(column: Column, marks: DecimalMarks) -> Reading:
    field = column.field
    if field.kind == "text":
        return read_text(column)
    if field.labels:
        return read_listed(column, field.labels)
    return (
        read_numbers(column, marks) if field.kind == "number" or holds_numbers(column) else read_text(column)
    )


def _check_line_lengths(body: Body, heading: Heading) -> None:
    """A separator too many or too few in a CSV line moves every later value into the wrong column."""
    sheet = body.sheet
    if sheet.widths is None or sheet.transposed or not len(body.rows):
        return
    widths, width = sheet.widths[body.rows], int(sheet.widths[heading.rows.start : heading.rows.stop].max())
    if (widths == width).all():
        return
    named = max((column + 1 for column, path in enumerate(heading.paths) if path), default=0)
    overflowing = (sheet.cells[body.rows, width:] != EMPTY).any(axis=1)
    usual = max(width, int(np.bincount(widths).argmax()))
    separator = "tab" if sheet.separator == "\t" else f'"{sheet.separator}"'

    def describe(item: int) -> Problem:
        text = Text(
            f"This line has {widths[item]} cells, but the header has {width}, so its values may be in the wrong "
            f"columns. Put quotation marks around any cell that holds a {separator}, or add the missing header.",
            f"此行有 {widths[item]} 个单元格，而表头有 {width} 个，数值可能错列。"
            f"请给含有分隔符 {separator} 的单元格加上引号，或补上缺少的表头。",
        )
        return Problem("uneven-row", text, sheet.place(int(body.rows[item]), width))

    body.faults.add_each("uneven-row", np.flatnonzero(overflowing | (widths > usual)), describe)
    if len(short := body.rows[widths < named] + 1):
        lines = ", ".join(map(str, short[:20].tolist())) + (", …" if len(short) > 20 else "")
        said = Text(
            f"Some lines have fewer cells than the header, and their last cells were taken as gaps: {lines}.",
            f"以下各行的单元格少于表头，末尾的单元格已按缺失值处理：{lines}。",
        )
        body.notes.append(Note("short-rows", said))
