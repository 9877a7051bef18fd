"""Plots and forest plots as the series of an Office scatter chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from edcem.arrays import Floats
from edcem.reports.charts import GREY, INK, Axis, Forest, Plot
from edcem.reports.outline import Outline
from edcem.reports.text_width import text_width

_TOP, _BELOW, _ROW = 6, 38, 14  # points: above the plot, for the lower axis, and for a row of a forest
_GAP = "\u2002"  # keeps a label clear of a mark on the end of the axis


@dataclass(frozen=True, slots=True)
class ScatterSeries:
    name: str  # "" keeps it out of the legend
    x: Floats
    y: Floats
    colour: str | None = None
    line: str | None = None
    marker: Literal["none", "circle", "square"] = "none"
    labels: Sequence[str] = ()
    side: Literal["l", "r"] = "l"  # of its point, on which a label stands


@dataclass(frozen=True, slots=True)
class Scatter:
    series: Sequence[ScatterSeries]
    x: Axis
    y: Axis  # an axis with no title is not drawn
    area: tuple[float, float, float, float]  # the plot's left, top, width and height, as parts of the chart's
    height: int  # points

    @property
    def columns(self) -> list[tuple[str, Floats]]:
        """Each series' x and y under their headings, at one length, since LibreOffice needs that."""
        length, columns = max(len(one.x) for one in self.series), []
        for one in self.series:
            spare = 0, length - len(one.x)
            x, y = (np.pad(row.astype(float), spare, constant_values=np.nan) for row in (one.x, one.y))
            columns.append(("x", np.where(np.isnan(x), self.x.least, x)))
            columns.append((one.name or "y", np.where(np.isnan(x), np.nan, y)))
        return columns


def scatter_of(outline: Outline, chart: Plot | Forest, width: int) -> Scatter:
    """The scatter chart that draws `chart`, `width` points wide."""
    return _plot(outline, chart, width) if isinstance(chart, Plot) else _forest(outline, chart, width)


def _plot(outline: Outline, chart: Plot, width: int) -> Scatter:
    series = []
    for one in chart.curves:
        marker: Literal["circle", "none"] = "circle" if one.marked else "none"
        series.append(ScatterSeries(outline.say(one.name), one.x, one.y, one.colour, one.line, marker))
        if one.lows is not None and one.highs is not None:
            series.append(_segments((one.x, one.lows), (one.x, one.highs), one.colour))
    entries = [text_width(one.name, 8) + 40 for one in series if one.name]
    legend = 14 * -(-len(entries) // max(1, int(width // max(entries)))) + 8 if entries else 0
    across, up = (210, 210) if chart.square else (340, 180)
    height = _TOP + up + _BELOW + legend
    area = ((width - across) / 2 + 15) / width, _TOP / height, across / width, up / height
    return Scatter(series, chart.x, chart.y, area, height)


def _segments(starts: tuple[Floats, Floats], ends: tuple[Floats, Floats], colour: str) -> ScatterSeries:
    """A line from each (x, y) of `starts` to its end. LibreOffice draws no level error bars in a document."""
    x = np.column_stack([starts[0], ends[0], ends[0]]).ravel()
    y = np.column_stack([starts[1], ends[1], np.full(len(ends[1]), np.nan)]).ravel()
    return ScatterSeries("", x, y, colour, "solid")


def _forest(outline: Outline, chart: Forest, width: int) -> Scatter:
    """Unseen points at the two ends of the axis carry the labels and the texts."""
    count, axis = len(chart.labels), chart.axis
    hair = (axis.most - axis.least) / 1e9  # a point right on an end may count as outside
    rows = np.linspace(count - 0.5, 0.5, count)
    labels, texts = ([outline.say(one) for one in words] for words in (chart.labels, chart.texts))
    series = [
        ScatterSeries("", chart.estimates, rows, INK, None, "square"),
        _segments((chart.lows, rows), (chart.highs, rows), INK),
        ScatterSeries("", np.full(count, axis.least + hair), rows, labels=[label + _GAP for label in labels]),
        ScatterSeries(
            "", np.full(count, axis.most - hair), rows, labels=[_GAP + text for text in texts], side="r"
        ),
    ]
    if chart.reference is not None:
        series.append(ScatterSeries("", np.full(2, chart.reference), np.array([0.0, count]), GREY, "dashed"))
    left, right = (min(max(text_width(one, 8) for one in words) + 22, 185) for words in (labels, texts))
    height = _TOP + _ROW * count + _BELOW
    area = left / width, _TOP / height, 1 - (left + right) / width, _ROW * count / height
    return Scatter(series, axis, Axis("", count, 1), area, height)
