"""A table on a sheet of its own."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from edcem.documents.workbook import Workbook, Worksheet, cell_text
from edcem.language import Text
from edcem.reports.charts import INK
from edcem.reports.formats.office_charts import NUMBER_FORMATS
from edcem.reports.formats.pages import FILLED_SHADE, HEAT_SHADES, note_of
from edcem.reports.outline import IN_CSV, Cell, Outline, ReportColumn, ReportTable
from edcem.reports.text_width import text_width
from edcem.reports.wording import printer

_HEADER = 2  # under the caption and the note
MOST_ROWS, MOST_COLUMNS = 2**20 - _HEADER - 1, 2**14

_MOST_CHARACTERS = 16_000  # Excel holds 32,767 units of UTF-16, and a character may take two
_FILLED = {"bg_color": FILLED_SHADE, "font_color": "#9c4a00"}
_NOTE = {"font_size": 9, "font_color": "#52606d", "text_wrap": True, "valign": "top"}
_HEADING = {
    "bold": True,
    "text_wrap": True,
    "valign": "vcenter",
    "top": 2,
    "bottom": 1,
    "bg_color": "#eef4fa",
}
_SCALE = {
    "type": "2_color_scale",
    "min_type": "num",
    "min_value": 0,
    "min_color": HEAT_SHADES[0],
    "max_type": "num",
    "max_value": 100,
    "max_color": HEAT_SHADES[1],
}


def new_sheet(book: Workbook, name: str) -> Worksheet:
    """A new sheet that prints on A4, one page wide. `name` is never a user's; if taken, it is numbered."""
    taken = sum(sheet.name.partition(" (")[0] == name[:26] for sheet in book.worksheets())
    sheet = book.add_worksheet(name[:26] + f" ({taken + 1})" * bool(taken))
    sheet.hide_gridlines(2)
    sheet.set_paper(9)
    sheet.fit_to_pages(1, 0)
    sheet.set_footer("&C&P")
    return sheet


def height_for(text: str, width: float, size: float = 11) -> float:
    """A row's height in points, for a column of `width` digits. Not every spreadsheet fits rows itself."""
    return 1.4 * size * (1 + text_width(text, size) // (5.25 * width))


def write_table(book: Workbook, outline: Outline, table: ReportTable, caption: str) -> Worksheet:
    """A new sheet with the caption, the note, the headings and then the rows."""
    table = table.within(MOST_ROWS, MOST_COLUMNS, IN_CSV)
    sheet = new_sheet(book, outline.say(table.sheet or table.title))
    widths = [_width(outline, column) for column in table.columns]

    @cache
    def look(**properties: Any) -> Any:
        return book.add_format(properties)

    note = note_of(outline, table.note)
    span = max(1, int(np.searchsorted(np.cumsum(widths[:-1]), 110)))
    sheet.write_string(0, 0, cell_text(caption), look(bold=True, font_size=12, font_color=INK))
    sheet.merge_range(1, 0, 1, span, note, look(**_NOTE))
    sheet.set_row(0, 22)
    sheet.set_row(1, 4 + height_for(note, sum(widths[: span + 1]), 9))
    headings = [outline.say(column.heading)[:500] for column in table.columns]
    sheet.set_row(_HEADER, 6 + min(90, max(map(height_for, headings, np.subtract(widths, 2)))))
    for at, (column, width, heading) in enumerate(zip(table.columns, widths, headings, strict=True)):
        sheet.set_column(at, at, width)
        sheet.write_string(_HEADER, at, cell_text(heading), look(**_HEADING, **_aligned(column.style)))
        _write_cells(sheet, at, outline, column, look)
    _set_view(sheet, table, widths)
    return sheet


def _write_cells(
    sheet: Worksheet, at: int, outline: Outline, column: ReportColumn, look: Callable[..., Any]
) -> None:
    @cache
    def cell_format(number: str, filled: bool, bold: bool, indent: int) -> Any:
        plain = {"num_format": number, "bold": bold, **_aligned(column.style, indent)}
        starred = f'{number}"*";-{number}"*";{number}"*";@"*"'
        return look(**plain | {"num_format": starred, **_FILLED} if filled else plain)

    cells = column.cells.tolist() if isinstance(column.cells, np.ndarray) else column.cells
    filled = repeat(False) if column.filled is None else column.filled.tolist()
    formats = map(
        cell_format, _number_formats(column, cells), filled, column.bold(), column.indents or repeat(0)
    )
    for row, (cell, own) in enumerate(zip(cells, formats, strict=True), _HEADER + 1):
        if isinstance(cell, str | Text):
            text = outline.say(cell)[:_MOST_CHARACTERS]
            if cell_text(text) != text:  # in two runs it is not taken for markup, and stays exact
                sheet.write_rich_string(row, at, text[:1], own, text[1:], own)
            elif text:
                sheet.write_string(row, at, text, own)
        elif cell is None or cell != cell:
            sheet.write_blank(row, at, None, own)
        else:
            # Without the noise of arithmetic, a half rounds up here as it does on paper.
            sheet.write_number(row, at, cell if column.style == "value" else float(f"{cell:.13g}"), own)


def _number_formats(column: ReportColumn, cells: Sequence[Cell]) -> Iterable[str]:
    """For each cell, the format under which it reads as it does on paper."""
    if not column.cutoffs and column.style not in ("points", "signed", "chance"):
        return repeat(NUMBER_FORMATS.get(column.style, "General"))
    number = printer(column.style, column.cutoffs)
    texts = (number(cell) if isinstance(cell, int | float) and cell == cell else "0" for cell in cells)
    # "<1%" is shown as it stands; "+12.50" becomes "+0.00".
    return (
        f'"{text}"' if text[0] in "<>" else re.sub(r"\d", "0", re.sub(r"-?\d+", "0", text, count=1))
        for text in texts
    )


def _set_view(sheet: Worksheet, table: ReportTable, widths: Sequence[float]) -> None:
    """Set the shading, the filter, the frozen panes and how the sheet prints."""
    columns, last_row = table.columns, _HEADER + len(table)
    if heated := [at for at, column in enumerate(columns) if column.heat]:
        sheet.conditional_format(_HEADER + 1, heated[0], last_row, heated[-1], _SCALE)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    if len(table) > 12 and not any(column.indents for column in columns):
        sheet.autofilter(_HEADER, 0, last_row, len(columns) - 1)
    sheet.freeze_panes(_HEADER + 1, table.keys if sum(widths[: table.keys]) < 70 else 0)
    sheet.repeat_rows(_HEADER)
    if sum(widths) > 100:
        sheet.set_landscape()
    if sum(widths) > 200:
        sheet.fit_to_pages(int(sum(widths) // 130) + 1, 0)
        sheet.repeat_columns(0, table.keys - 1)


def _width(outline: Outline, column: ReportColumn) -> float:
    """The column's width in digits, judged from its first rows. A long heading takes more lines."""
    texts = [outline.say(cell)[:60] for cell in column.cells[:300] if isinstance(cell, str | Text)]
    widest = text_width(max(texts, key=lambda text: len(text.encode()), default=""), 2) + 3
    heading = text_width(outline.say(column.heading)[:60], 2)
    indent = 2 * max(column.indents or [0])
    return round(min(max(10, widest + indent, min(heading + 4, 13), min(heading / 2 + 4, 22)), 80), 1)


def _aligned(style: str, indent: int = 0) -> dict[str, Any]:
    side = {"text": "left", "centred": "center", "whole": "center", "points": "center"}.get(style, "right")
    return {"align": side, "indent": indent + (side == "right")}
