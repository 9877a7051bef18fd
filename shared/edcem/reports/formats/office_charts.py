"""Native charts for Word and Excel. Each is drawn from cells, so that its reader can edit it."""

from xlsxwriter.utility import xl_col_to_name

from edcem.documents.workbook import Worksheet, cell_text
from edcem.formatting import score
from edcem.language import Text
from edcem.reports.charts import Bars, Chart, Forest, Plot, Radar, Series
from edcem.reports.formats.office_scatter import scatter_of
from edcem.reports.formats.templating import rendered
from edcem.reports.outline import Outline
from edcem.reports.text_width import text_width

NUMBER_FORMATS = {
    "whole": "0",
    "score": "0.00",
    "points": "0.00",
    "share": "0.0%",
    "weight": "0.00%",
    "ratio": "0.000",
}
DATA_SHEET = Text("Chart data", "图表数据")
WIDTH = 450  # points


def height_of(outline: Outline, chart: Chart) -> int:
    """The chart's height in points."""
    if isinstance(chart, Plot | Forest):
        return scatter_of(outline, chart, WIDTH).height
    if isinstance(chart, Radar):
        return 225 + 11 * len(chart.series)
    wraps = max(text_width(outline.say(label), 1) for label in chart.labels) > 16
    return 48 + (22 if wraps or len(chart.labels) < 9 else 14) * len(chart.labels) + 22 * chart.has_legend


def write_cells(outline: Outline, chart: Chart, sheet: Worksheet, row: int = 0) -> int:
    """Write the labels down column A, and the numbers beside them, from `row`. Return how many rows."""
    labels = () if isinstance(chart, Plot) else chart.labels
    sheet.write_column(row + 1, 0, [cell_text(outline.say(label)) for label in labels])
    if isinstance(chart, Plot | Forest):
        columns = scatter_of(outline, chart, WIDTH).columns
    else:
        columns = [(outline.say(series.name), series.values) for series in _series(chart)]
    for at, (heading, values) in enumerate(columns, 1):
        numbers = [None if value != value else value for value in values.tolist()]
        sheet.write_column(row, at, [cell_text(heading), *numbers])
    return 1 + max(len(values) for _, values in columns)


def chart_part(outline: Outline, chart: Chart, row: int = 0, *, embedded: bool) -> bytes:
    """The XML of a chart of the cells that `write_cells` wrote. An `embedded` one has its workbook as rId1.

    XlsxWriter's own charts leave out what Excel 2007 takes for granted, and Word assumes otherwise.
    """
    given = {"chart": chart, "say": outline.say, "embedded": embedded, "letter": xl_col_to_name}
    given |= {"sheet": outline.say(DATA_SHEET), "row": row + 1}
    if isinstance(chart, Plot | Forest):
        return rendered("charts/scatter.xml", scatter=scatter_of(outline, chart, WIDTH), **given)
    radar, series = isinstance(chart, Radar), _series(chart)
    return rendered(
        "charts/categories.xml", is_radar=radar, series=series, sum_format=_sum_format(chart), **given
    )


def _sum_format(chart: Bars | Radar) -> str:
    """One format serves every bar, so it has the most decimals that any of them needs."""
    if not isinstance(chart, Bars) or not chart.sums:
        return ""
    if not chart.cutoffs:
        return NUMBER_FORMATS[chart.sums]
    return "0." + "0" * max(
        len(score(one, chart.cutoffs).partition(".")[2]) for one in chart.lengths.tolist()
    )


def _series(chart: Bars | Radar) -> list[Series]:
    """The series to draw. Office has no label for a stack's sum, so an unseen last series carries it.

    Its name is blank, since LibreOffice and Office disagree on which entry of a legend to leave out.
    """
    if isinstance(chart, Bars) and chart.sums:
        return [*chart.series, Series(" ", chart.lengths.round(10), None)]
    return list(chart.series)
