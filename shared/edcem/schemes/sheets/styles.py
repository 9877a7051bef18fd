"""The look of the workbooks that users fill in: schemes, questionnaires and marked tables."""

from collections.abc import Sequence

from edcem.documents.workbook import Workbook, Worksheet, cell_text, xml_safe
from edcem.schemes.sheets.notation import LONGEST_CELL

LONGEST_RULE = 255  # of a cell's drop-down list or hint, as in Excel
_CELL = {"border": 1, "border_color": "#BFC7CF", "valign": "vcenter", "text_wrap": True}
_TEXT = {**_CELL, "num_format": "@"}  # or a spreadsheet makes a date of 1/3


class Styles:
    def __init__(self, book: Workbook) -> None:
        self.title = book.add_format({"bold": True, "font_size": 14})
        self.prose = book.add_format({"text_wrap": True, "valign": "top", "font_color": "#44505C"})
        self.heading = book.add_format({**_CELL, "bold": True, "bg_color": "#DDE7F0", "align": "center"})
        self.optional = book.add_format({**_CELL, "bg_color": "#F1F3F5", "align": "center"})
        self.as_typed = book.add_format({"num_format": "@"})
        self.key = book.add_format({**_CELL, "bold": True, "bg_color": "#DDE7F0"})
        self.text = book.add_format(_TEXT)
        self.choice = book.add_format({**_TEXT, "align": "center"})
        self.number = book.add_format({**_CELL, "align": "center"})
        self.remark = book.add_format({**_TEXT, "font_color": "#66727E"})
        self.open = book.add_format({"bg_color": "#FFF2B3"})


def put(sheet: Worksheet, row: int, column: int, value: object, style: object = None) -> None:
    """Writes a cell. Text stays text, and a number keeps every digit, though XlsxWriter writes only 16."""
    if isinstance(value, int | float) and float(f"{value:.16g}") == value:
        sheet.write_number(row, column, value, style)
    elif value is None or value == "":
        sheet.write_blank(row, column, None, style)
    else:
        sheet.write_string(row, column, cell_text(str(value)[: LONGEST_CELL - 1]), style)


def put_merged(sheet: Worksheet, rows: range, columns: range, value: object, style: object) -> None:
    """Writes one cell over these rows and columns."""
    if len(rows) * len(columns) > 1:
        sheet.merge_range(rows[0], columns[0], rows[-1], columns[-1], "", style)
    put(sheet, rows[0], columns[0], value, style)


def fits_a_list(choices: Sequence[str]) -> bool:
    """Whether they can be a drop-down list, which is one short text, parted by commas, and no formula."""
    is_plain = all(set(one).isdisjoint(',"=') and not one.startswith(("+", "@")) for one in choices)
    return is_plain and len(",".join(choices)) <= LONGEST_RULE


def offer(sheet: Worksheet, rows: range, column: int, choices: Sequence[str], hint: str = "") -> None:
    """Adds a drop-down list, a hint, or both. Anything may still be typed, and is checked when it is read."""
    rule = {"validate": "list", "source": list(choices)} if choices else {"validate": "any"}
    if rows:
        shown = {"input_message": xml_safe(hint)} if hint else {}
        sheet.data_validation(rows[0], column, rows[-1], column, {**rule, **shown, "show_error": False})


def fit_to_page(sheet: Worksheet) -> None:
    """Makes the sheet print one A4 page wide, in landscape."""
    sheet.hide_gridlines(2)
    sheet.set_paper(9)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def width_for(texts: Sequence[object], least: int = 10, most: int = 40) -> int:
    """A column's width for these texts, in characters, of which a Chinese one fills two."""
    widths = (
        sum(1 + (ord(char) > 0x2E7F) for char in str(text)[:most]) for text in texts if text is not None
    )
    return min(max(max(widths, default=0) + 3, least), most)
