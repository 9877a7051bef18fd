"""A report as .xlsx: its text on one sheet, its figures on another, and a sheet for each table."""

from functools import partial
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from edcem.documents.workbook import Workbook, Worksheet, workbook_bytes
from edcem.language import Text
from edcem.reports.charts import INK, Bars, Radar
from edcem.reports.formats import office_charts
from edcem.reports.formats.excel_tables import TableSheet, new_sheet
from edcem.reports.formats.pages import note_of
from edcem.reports.formats.templating import zipped
from edcem.reports.outline import Figure, Heading, Outline, Paragraph, Table, TreeFigure
from edcem.reports.tree_drawing_layout import lay_out
from edcem.reports.tree_drawing_text import colour_of, text_width

_ROW, _COLUMN = 20, 64  # pixels
_ZOOM = 1.25  # of a tree, since a text box has margins
_PROSE = {"text_wrap": True, "valign": "top"}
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
    """XlsxWriter writes the frame. The tables' bodies and the charts are then put into its parts."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.tables: list[TableSheet] = []
        self.charts: list[bytes] = []
        self.figure_row = self.data_row = 0
        self.page_breaks = [0]

    def fill(self, book: Workbook) -> None:
        say = self.outline.say
        self.book, self.looks = book, {name: book.add_format(look) for name, look in _LOOKS.items()}
        text = new_sheet(book, say(Text("Report", "报告")))
        self.figures = new_sheet(book, say(Text("Figures", "图")))
        self.figures.set_column_pixels(0, 0, 11 * _COLUMN)
        text.set_column(0, 0, 112)
        lines: list[tuple[str | int, str]] = [("title", say(self.outline.title))]
        lines += [("subtitle", say(self.outline.subtitle))]
        lines += [
            ("small", say(label) + say(Text(": ", "：")) + say(value)) for label, value in self.outline.facts
        ]
        for row, (look, words) in enumerate(lines):
            text.write_string(row, 0, words, self.looks[look])
        charts = []
        for row, (block, words) in enumerate(self.outline.captioned(), len(lines)):
            if isinstance(block, Heading):
                text.set_row(row, 36 if block.level == 1 else 26)
                text.write_string(row, 0, words, self.looks[block.level])
            elif isinstance(block, Paragraph):
                text.write_string(row, 0, "• " * (block.kind == "point") + words, self.looks[block.kind])
            else:
                if isinstance(block, Table):
                    self.tables.append(TableSheet(book, self.outline, block, words))
                    place = f"'{self.tables[-1].sheet.name}'!A1"
                else:
                    place = f"'{self.figures.name}'!A{self.figure_row + 1}"
                    charts += self._figure(block, words)
                text.write_url(row, 0, f"internal:{place}", self.looks["link"], words)
        self.figures.set_h_pagebreaks(self.page_breaks[1:])
        if charts:
            data = book.add_worksheet(say(office_charts.DATA_SHEET))
            data.set_column(0, 0, 40)
            data.set_column(1, 10, 14)
            for chart, caption, row in charts:
                data.write_string(row - 1, 0, caption, self.looks[2])
                office_charts.write_cells(self.outline, chart, data, row)

    def _figure(self, figure: Figure, caption: str) -> list[tuple[Bars | Radar, str, int]]:
        """Answers the chart, if it is one, with the row that is kept for its cells."""
        sheet, top, charts = self.figures, self.figure_row, []
        sheet.write_string(top, 0, caption, self.looks[2])
        note = note_of(self.outline, figure.note)
        sheet.write_string(top + 1, 0, note, self.looks["small"])
        sheet.set_row_pixels(top + 1, _ROW * int(1 + text_width(note, 13) // (11 * _COLUMN)))
        if isinstance(figure, TreeFigure):
            height = _draw_tree(sheet, top + 2, self.outline, figure)
        else:
            row, height = self.data_row + 1, office_charts.height_of(figure) * 4 // 3
            stand_in = self.book.add_chart({"type": "bar"})
            stand_in.add_series({"values": [sheet.name, 0, 1, 0, 1]})
            stand_in.set_size({"width": 11 * _COLUMN - 4, "height": height})
            sheet.insert_chart(top + 2, 0, stand_in, {"description": caption})
            self.charts.append(office_charts.chart_part(self.outline, figure, row, embedded=False))
            self.data_row = row + len(figure.labels) + 2
            charts.append((figure, caption, row))
        self.figure_row += height // _ROW + 4
        if self.figure_row - self.page_breaks[-1] > 52 and top:
            self.page_breaks.append(top)
        return charts


def excel_bytes(outline: Outline) -> bytes:
    writer = _Writer(outline)
    with ZipFile(BytesIO(workbook_bytes(writer.fill, outline.say(outline.title)))) as frame:
        parts: dict[str, Any] = {name: frame.read(name) for name in frame.namelist()}
    for table in writer.tables:
        name = f"xl/worksheets/sheet{table.sheet.index + 1}.xml"
        parts[name] = table.completed(parts[name])
    for number, chart in enumerate(writer.charts, 1):
        parts[f"xl/charts/chart{number}.xml"] = chart
    return zipped(parts)


def _draw_tree(sheet: Worksheet, row: int, outline: Outline, figure: TreeFigure) -> int:
    """As text boxes; a line is a very thin one. Answers the height in pixels."""
    drawing = lay_out(figure.model, outline.language, 255)

    def put(text: str, x: float, y: float, width: float, height: float, **look: Any) -> None:
        sizes = zip(("x_offset", "y_offset", "width", "height"), (x, y, width, height), strict=True)
        plain = {"line": {"none": True}, "fill": {"none": True}, "font": {"size": 9}}
        align = {"vertical": "middle", "horizontal": "center", "text": "center"}
        pixels = {key: max(1, round(size * _ZOOM)) for key, size in sizes}
        sheet.insert_textbox(row, 0, text, {**plain, "align": align, **pixels, **look})

    rule = partial(put, "", fill={"color": "#616e7c"})
    for box in drawing.boxes:
        for line in drawing.lines(box):
            for (x0, y0), (x1, y1) in zip(line, line[1:], strict=False):
                rule(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))
        colour = "#616e7c" if box.label is None else colour_of(box.label)
        fill = {"color": "#ffffff"} if box.label is None else {"color": colour, "transparency": 84}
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
