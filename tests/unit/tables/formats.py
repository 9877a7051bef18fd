"""One table, written in each format that is read. A cell is a number, text, None, or of a type here."""

import io
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import xlsxwriter
import xlwt

from edcem.files import File
from tests.unit.tables.sheets import as_csv

ODF_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "table", "text")
)


class Formatted(NamedTuple):
    number: float
    pattern: str
    shown: str


class Formula(NamedTuple):
    value: float | None  # None if the program that wrote it could not compute it


class Rich(list):
    """Runs, each a text and its mark: "", "raised", "lowered" or "struck"."""

    def parts(self, tags):
        return "".join(tags[mark].format(escape(text)) for text, mark in self)


def xlsx(rows, hidden=(), merges=()):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        fonts = {
            "": {},
            "raised": {"font_script": 1},
            "lowered": {"font_script": 2},
            "struck": {"font_strikeout": 1},
        }
        sheet, fonts = (
            book.add_worksheet("数据"),
            {mark: book.add_format(font) for mark, font in fonts.items()},
        )
        for area in merges:
            sheet.merge_range(*area, "")
        for row, column, cell in _cells(rows):
            if isinstance(cell, Formatted):
                sheet.write(row, column, cell.number, book.add_format({"num_format": cell.pattern}))
            elif isinstance(cell, Formula):
                sheet.write_formula(row, column, f"=1*{cell.value or 0}", None, cell.value or 0)
            elif isinstance(cell, Rich) and cell[1:]:
                # As Excel does, the first run takes the cell's font.
                later = [part for text, mark in cell[1:] for part in (fonts[mark], text)]
                sheet.write_rich_string(row, column, cell[0][0], *later, fonts[cell[0][1]])
            elif isinstance(cell, Rich):
                sheet.write_string(row, column, cell[0][0], fonts[cell[0][1]])
            else:
                sheet.write(row, column, cell)
        for row in hidden:
            sheet.set_row(row, options={"hidden": True})
    return File("table.xlsx", content.getvalue())


def xls(rows, hidden=(), merges=()):
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("数据", cell_overwrite_ok=True)
    fonts = {
        "": "",
        "raised": "escapement superscript",
        "lowered": "escapement subscript",
        "struck": "struck_out on",
    }
    for top, left, bottom, right in merges:
        sheet.merge(top, bottom, left, right)
    for row, column, cell in _cells(rows):
        if isinstance(cell, Formatted):
            sheet.write(row, column, cell.number, xlwt.easyxf(num_format_str=cell.pattern))
        elif isinstance(cell, Formula):  # xlwt stores no values
            sheet.write(row, column, xlwt.Formula("1*2") if cell.value is None else cell.value)
        elif isinstance(cell, Rich):
            sheet.write_rich_text(row, column, [(text, xlwt.easyfont(fonts[mark])) for text, mark in cell])
        else:
            sheet.write(row, column, cell)
    for row in hidden:
        sheet.row(row).hidden = True
    book.save(content)
    return File("table.xls", content.getvalue())


def ods(rows, hidden=(), merges=()):
    def element(cell, span):
        start = '<table:table-cell table:number-rows-spanned="{}" table:number-columns-spanned="{}"'.format(
            *span
        )
        if isinstance(cell, Formula):
            start, cell = f'{start} table:formula="of:=1*2"', cell.value
        if isinstance(cell, int | float):
            cell = Formatted(cell, "", str(cell))
        if isinstance(cell, Formatted):
            kind = "percentage" if cell.pattern == "0%" else "float"
            start, cell = f'{start} office:value-type="{kind}" office:value="{cell.number}"', cell.shown
        spans = {mark: f'<text:span text:style-name="{mark}">{{}}</text:span>' for mark in properties}
        text = cell.parts(spans) if isinstance(cell, Rich) else escape(cell or "")
        return f"{start}><text:p>{text}</text:p></table:table-cell>" if text else f"{start}/>"

    properties = {
        "": 'style:text-position="0% 100%"',
        "raised": 'style:text-position="super 58%"',
        "lowered": 'style:text-position="-33% 58%"',
        "struck": 'style:text-line-through-style="solid"',
    }
    xml = "".join(
        f'<style:style style:name="{mark}"><style:text-properties {font}/></style:style>'
        for mark, font in properties.items()
    )
    xml += '<table:table table:name="数据">'
    for row, line in enumerate(_spanned(rows, merges)):
        xml += '<table:table-row table:visibility="{}">'.format("filter" if row in hidden else "visible")
        xml += "".join(element(cell, span) if span else "<table:covered-table-cell/>" for cell, span in line)
        xml += "</table:table-row>"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as book:
        book.writestr("content.xml", f"<document {ODF_SPACES}>{xml}</table:table></document>")
    return File("table.ods", content.getvalue())


def web_page(rows, hidden=(), merges=()):
    def element(cell, span):
        start = '<td rowspan="{}" colspan={}'.format(*span)
        if isinstance(cell, Formula):
            start, cell = f'{start} x:fmla="=1*2"', cell.value
        if isinstance(cell, Formatted):
            start, cell = f'{start} x:num="{cell.number}"', cell.shown
        tags = {"": "{}", "raised": "<sup>{}</sup>", "lowered": "<sub>{}</sub>", "struck": "<s>{}</s>"}
        return f"{start}>" + (
            cell.parts(tags)
            if isinstance(cell, Rich)
            else "&nbsp;" * (cell is None and "fmla" not in start) or escape(_text(cell))
        )

    lines = [
        ("<tr style='display: none'>" if row in hidden else "<tr>")
        + "".join(element(*one) for one in line if one[1])
        for row, line in enumerate(_spanned(rows, merges))
    ]
    return File("table.xls", "<div>\r\n<table>\r\n{}</table></div>".format("\r\n".join(lines)).encode())


def spreadsheet_ml(rows, hidden=(), merges=()):
    def element(column, cell, span):
        start = f'<Cell ss:Index="{column + 1}" ss:MergeDown="{span[0] - 1}" ss:MergeAcross="{span[1] - 1}"'
        if isinstance(cell, Formula):
            start, cell = f'{start} ss:Formula="=1*2"', cell.value
        if isinstance(cell, Formatted):
            start, cell = f'{start} ss:StyleID="s{patterns.index(cell.pattern)}"', cell.number
        tags = {
            "": "<Font>{}</Font>",
            "raised": "<Sup>{}</Sup>",
            "lowered": "<Sub>{}</Sub>",
            "struck": "<S>{}</S>",
        }
        text = cell.parts(tags) if isinstance(cell, Rich) else escape(_text(cell))
        kind = "Number" if isinstance(cell, int | float) else "String"
        comment = "<Comment><ss:Data>批注 9</ss:Data></Comment>"
        return f'{start}><Data ss:Type="{kind}">{text}</Data>{comment}</Cell>' if text else f"{start}/>"

    patterns = [cell.pattern for *_, cell in _cells(rows) if isinstance(cell, Formatted)]
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    xml = f'<?xml version="1.0"?>\n<Workbook xmlns="{space}" xmlns:ss="{space}"><Styles>'
    for at, pattern in enumerate(patterns):
        xml += f'<Style ss:ID="s{at}"><NumberFormat ss:Format={quoteattr(pattern)}/></Style>'
    xml += '</Styles><Worksheet ss:Name="数据"><Table>'
    for row, line in enumerate(_spanned(rows, merges)):
        cells = "".join(element(column, *one) for column, one in enumerate(line) if one[1])
        xml += f'<Row ss:Hidden="{int(row in hidden)}">{cells}</Row>\n'
    return File("table.xls", f"{xml}</Table></Worksheet></Workbook>".encode())


def csv(rows):
    """What a spreadsheet would save as CSV."""
    return as_csv([[cell.shown if isinstance(cell, Formatted) else cell for cell in row] for row in rows])


WORKBOOKS = [xlsx, xls, ods, web_page, spreadsheet_ml]


def _text(cell):
    return "" if cell is None else str(cell)


def _cells(rows):
    return [
        (row, column, cell)
        for row, line in enumerate(rows)
        for column, cell in enumerate(line)
        if cell is not None
    ]


def _spanned(rows, merges):
    """Each cell with its height and width, or with None if a merged range covers it."""
    spans = {}
    for top, left, bottom, right in merges:
        spans |= {(row, column): None for row in range(top, bottom + 1) for column in range(left, right + 1)}
        spans[top, left] = (bottom - top + 1, right - left + 1)
    return [
        [(cell, spans.get((row, column), (1, 1))) for column, cell in enumerate(line)]
        for row, line in enumerate(rows)
    ]
