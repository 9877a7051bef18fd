"""A report as .docx. The XML comes from templates, since building tables cell by cell is far too slow."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from edcem.documents.workbook import Workbook, workbook_bytes
from edcem.reports.charts import Chart
from edcem.reports.drawing.layout import Drawing, lay_out
from edcem.reports.drawing.text import TEXT_SIZE, TITLE_SIZE, colour_of
from edcem.reports.formats import office_charts
from edcem.reports.formats.pages import BLANKS, CONTENTS, note_of, panels
from edcem.reports.formats.templating import rendered, zipped
from edcem.reports.outline import Heading, Outline, TreeFigure
from edcem.reports.text_width import text_width
from edcem.reports.wording import shortened

_PORTRAIT, _LANDSCAPE = (450, 545), (695, 370)  # the room for a drawing, in points
_NATURAL, _LEGIBLE = 0.75, 0.52  # points to a pixel
_LONG = 12  # headings, from which a report has a contents page
_PARTS = {
    "[Content_Types].xml": "types.xml",
    "_rels/.rels": "package.rels",
    "docProps/core.xml": "core.xml",
    "word/document.xml": "document.xml",
    "word/_rels/document.xml.rels": "document.rels",
    "word/styles.xml": "styles.xml",
    "word/numbering.xml": "numbering.xml",
    "word/settings.xml": "settings.xml",
    "word/fontTable.xml": "fonts.xml",
    "word/theme/theme1.xml": "theme.xml",
    "word/header.xml": "header.xml",
    "word/footer.xml": "footer.xml",
}


@dataclass(frozen=True, slots=True)
class _Fitted:
    drawing: Drawing
    scale: float
    landscape: bool


def word_bytes(outline: Outline) -> bytes:
    """The report as a .docx file."""
    charts = [block for block in outline.blocks if isinstance(block, Chart)]
    headings = [
        (at, block.level, words)
        for at, (block, words) in enumerate(outline.captioned(), 1)
        if isinstance(block, Heading)
    ]
    values: dict[str, Any] = {
        "outline": outline,
        "say": outline.say,
        "zh": outline.language == "zh",
        "running_title": shortened(outline.say(outline.title), 60),
        "blanks": BLANKS,
        "contents_title": CONTENTS,
        "headings": headings if outline.cover and len(headings) >= _LONG else [],
        "charts": range(1, len(charts) + 1),
        "chart_size": lambda chart: (office_charts.WIDTH, office_charts.height_of(outline, chart)),
        "panels": lambda table, caption: panels(outline, table, caption),
        "note_of": lambda note: note_of(outline, note),
        "fitted": lambda figure: _fitted(outline, figure),
        "colour_of": colour_of,
        "text_width": text_width,
        "type_sizes": (TEXT_SIZE, TITLE_SIZE),
    }
    parts = {name: rendered(f"word/{template}", **values) for name, template in _PARTS.items()}
    for number, chart in enumerate(charts, 1):
        parts.update(_chart_parts(outline, chart, number))
    return zipped(parts)


def _chart_parts(outline: Outline, chart: Chart, number: int) -> Iterator[tuple[str, bytes]]:
    def fill(book: Workbook) -> None:
        office_charts.write_cells(outline, chart, book.add_worksheet(outline.say(office_charts.DATA_SHEET)))

    yield f"word/charts/chart{number}.xml", office_charts.chart_part(outline, chart, embedded=True)
    yield f"word/charts/_rels/chart{number}.xml.rels", rendered("word/chart.rels", number=number)
    yield f"word/embeddings/chart{number}.xlsx", workbook_bytes(fill)


def _fitted(outline: Outline, figure: TreeFigure) -> _Fitted:
    """As much of the tree as can be read on one page, which is turned if that helps."""
    for most_nodes in (63, 47, 39, 31, 27, 23, 19, 15, 11, 7, 3):
        drawing = lay_out(figure.model, outline.language, most_nodes)
        for room in (_PORTRAIT, _LANDSCAPE):
            scale = min(_NATURAL, room[0] / drawing.width, room[1] / drawing.height)
            fitted = _Fitted(drawing, scale, room is _LANDSCAPE)
            if scale >= _LEGIBLE:
                return fitted
    return fitted
