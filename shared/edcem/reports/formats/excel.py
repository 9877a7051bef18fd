"""A report as .xlsx: its text on one sheet, its figures on another, and a sheet for each table."""

import textwrap
from functools import cached_property, partial
from io import BytesIO
from itertools import pairwise
from typing import Any
from zipfile import ZipFile

from xlsxwriter.utility import quote_sheetname

from edcem.documents.workbook import Workbook, Worksheet, cell_text, workbook_bytes
from edcem.language import Text
from edcem.reports.charts import INK
from edcem.reports.drawing.layout import lay_out
from edcem.reports.drawing.text import colour_of
from edcem.reports.formats import office_charts
from edcem.reports.formats.excel_tables import height_for, new_sheet, write_table
from edcem.reports.formats.pages import note_of
from edcem.reports.formats.templating import zipped
from edcem.reports.outline import Figure, Heading, Outline, Paragraph, ReportTable, Signatures, TreeFigure
from edcem.reports.text_width import text_width

_ROW, _COLUMN = 20, 64  # pixels
_TEXT_WIDTH, _FIGURE_COLUMNS, _ROWS_ON_PAGE = 100, 11, 52
_HIGHEST_ROW = 400  # points; Excel allows 409
_ZOOM = 1.25  # of a tree, since a text box has margins
_PROSE = {"text_wrap": True, "valign": "vcenter"}
_LOOKS: dict[str | int, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 20, "font_color": INK, **_PROSE},
    "subtitle": {"font_size": 13, "font_color": "#52606d", "bottom": 2, "bottom_color": INK},
    "small": {"font_size": 10, "font_color": "#52606d", **_PROSE},
    1: {"bold": True, "font_size": 14, "font_color": INK},
    2: {"bold": True, "font_size": 12},
    "body": _PROSE,
    "finding": {"bold": True, "bg_color": "#eef4fa", **_PROSE},
    "quotable": {"bg_color": "#f5f7fa", **_PROSE},
    "point": {"indent": 1, **_PROSE},
    "link": {"font_color": "#0563c1", "underline": 1, "indent": 1},
}


class _Writer:
    """Fills the workbook. Each chart is a placeholder, whose XML is then replaced by one of `charts`."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.tables: dict[str, Worksheet] = {}  # by caption
        self.charts: list[bytes] = []
        self.text_row = self.figure_row = self.data_row = 0
        self.page_breaks = [0]

    def fill(self, book: Workbook) -> None:
        say, blocks = self.outline.say, list(self.outline.captioned())
        self.book, self.looks = book, {name: book.add_format(look) for name, look in _LOOKS.items()}
        self.text = new_sheet(book, say(Text("Report", "报告")))
        self.figures = new_sheet(book, say(Text("Figures", "图")))
        tables = [(block, caption) for block, caption in blocks if isinstance(block, ReportTable)]
        for table, caption in sorted(tables, key=lambda pair: not pair[0].leads):
            self.tables[caption] = write_table(book, self.outline, table, caption)
        self.text.set_column(0, 0, _TEXT_WIDTH)
        self._line("title", say(self.outline.title))
        self._line("subtitle", say(self.outline.subtitle))
        for line in self.outline.fact_lines():
            self._line("small", line)
        for block, words in blocks:
            if isinstance(block, Heading):
                self._line(block.level, words)
            elif isinstance(block, Paragraph):
                self._paragraph(block.kind, "• " * (block.kind == "point") + words)
            elif isinstance(block, Signatures):
                for labels in block.rows:
                    self._line(2, "".join(f"{say(label)} {'_' * 16}    " for label in labels))
            elif isinstance(block, ReportTable):
                self._link(words, self.tables[words], 0)
            else:
                self._link(words, self.figures, self.figure_row)
                self._figure(block, words)
        # LibreOffice does not shrink a single column to fit the page.
        self.text.set_column(1, 1, 1)
        self.text.print_area(0, 0, self.text_row, 1)
        self.figures.set_h_pagebreaks(self.page_breaks[1:])

    @cached_property
    def _data(self) -> Worksheet:
        sheet = new_sheet(self.book, self.outline.say(office_charts.DATA_SHEET))
        sheet.set_column(0, 0, 40)
        sheet.set_column(1, 30, 14)
        return sheet

    def _line(self, look: str | int, words: str) -> None:
        height = height_for(words, _TEXT_WIDTH, _LOOKS[look].get("font_size", 11))
        self.text.set_row(self.text_row, height + (14 if isinstance(look, int) else 4))
        self.text.write_string(self.text_row, 0, cell_text(words), self.looks[look])
        self.text_row += 1

    def _paragraph(self, kind: str, words: str) -> None:
        rows = height_for(words, _TEXT_WIDTH) / _HIGHEST_ROW
        for part in textwrap.wrap(words, int(0.9 * len(words) / rows)) if rows > 1 else [words]:
            self._line(kind, part)

    def _link(self, words: str, sheet: Worksheet, row: int) -> None:
        place = f"internal:{quote_sheetname(sheet.name)}!A{row + 1}"
        self.text.set_row(self.text_row, 19)
        self.text.write_url(self.text_row, 0, place, self.looks["link"], cell_text(words))
        self.text_row += 1

    def _figure(self, figure: Figure, caption: str) -> None:
        sheet, top, note = self.figures, self.figure_row, note_of(self.outline, figure.note)
        sheet.write_string(top, 0, cell_text(caption), self.looks[2])
        sheet.merge_range(top + 1, 0, top + 1, _FIGURE_COLUMNS - 1, note, self.looks["small"])
        sheet.set_row(top, 20)
        sheet.set_row(top + 1, height_for(note, 9 * _FIGURE_COLUMNS, 10))
        if isinstance(figure, TreeFigure):
            height = _draw_tree(sheet, top + 2, self.outline, figure)
        else:
            row, height = self.data_row + 1, office_charts.height_of(self.outline, figure) * 3 // 2
            self._data.write_string(row - 1, 0, cell_text(caption), self.looks[2])
            self.data_row = row + office_charts.write_cells(self.outline, figure, self._data, row) + 1
            placeholder = self.book.add_chart({"type": "bar"})
            placeholder.add_series({"values": [self._data.name, row + 1, 1, row + 1, 1]})
            placeholder.set_size({"width": _FIGURE_COLUMNS * _COLUMN - 4, "height": height})
            sheet.insert_chart(top + 2, 0, placeholder, {"description": caption})
            self.charts.append(office_charts.chart_part(self.outline, figure, row, embedded=False))
        self.figure_row += height // _ROW + 4
        if self.figure_row - self.page_breaks[-1] > _ROWS_ON_PAGE and top:
            self.page_breaks.append(top)


def excel_bytes(outline: Outline) -> bytes:
    """The report as an .xlsx file."""
    writer = _Writer(outline)
    with ZipFile(BytesIO(workbook_bytes(writer.fill, outline.say(outline.title)))) as frame:
        parts = {name: frame.read(name) for name in frame.namelist()}
    for number, chart in enumerate(writer.charts, 1):
        parts[f"xl/charts/chart{number}.xml"] = chart
    return zipped(parts)


def _draw_tree(sheet: Worksheet, row: int, outline: Outline, figure: TreeFigure) -> int:
    """Draw the tree with text boxes, thin ones for its lines, and return its height in pixels."""
    drawing = lay_out(figure.model, outline.language, 127)

    def put(text: str, x: float, y: float, width: float, height: float, **look: Any) -> None:
        sizes = zip(("x_offset", "y_offset", "width", "height"), (x, y, width, height), strict=True)
        plain = {"line": {"none": True}, "fill": {"none": True}, "font": {"size": 9}}
        align = {"vertical": "middle", "horizontal": "center", "text": "center"}
        pixels = {key: max(1, round(size * _ZOOM)) for key, size in sizes}
        sheet.insert_textbox(row, 0, text, {**plain, "align": align, **pixels, **look})

    rule = partial(put, "", fill={"color": "#616e7c"})
    for box in drawing.boxes:
        for line in drawing.lines(box):
            for (x0, y0), (x1, y1) in pairwise(line):
                rule(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))
        colour = "#616e7c" if box.label is None else colour_of(box.label)
        fill = {"color": "#ffffff" if box.label is None else _tint(colour)}
        words = "\n".join([*box.title, *box.details])
        put(words, box.x, box.y, box.width, box.height, line={"color": colour}, fill=fill)
    branches = (
        words for box in drawing.boxes for words in drawing.words(box)[len(box.title) + len(box.details) :]
    )
    for label in (*branches, *drawing.key_words):
        width = text_width(label.text, 10) + 20
        left = label.x - {"start": 10, "middle": width / 2, "end": width - 10}[label.anchor]
        put(label.text, left, label.y - 15, width, 22)
    for patch in drawing.key_patches:
        put("", patch.x, patch.y, patch.width, patch.height, fill={"color": colour_of(patch.label)})
    return round(drawing.height * _ZOOM)


def _tint(colour: str) -> str:
    return "#" + bytes(255 - (255 - channel) // 6 for channel in bytes.fromhex(colour[1:])).hex()
