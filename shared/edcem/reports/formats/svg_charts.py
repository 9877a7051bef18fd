"""Charts as SVG, with their words as text, so that the reader's own fonts draw them."""

import math
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from edcem.reports.charts import GREY, INK, Axis, Bars, Chart, Curve, Forest, Plot, Radar, Series
from edcem.reports.outline import Outline
from edcem.reports.text_width import text_width
from edcem.reports.wording import printer

_WIDTH, _SIZE, _ROW, _BAR, _RADIUS, _MARGIN = 720, 12, 24, 15, 130, 6


def chart_svg(outline: Outline, chart: Chart) -> str:
    """The chart as an <svg> element."""
    match chart:
        case Bars():
            shapes, height = _bars(outline, chart)
        case Radar():
            shapes, height = _radar(outline, chart)
        case Plot():
            shapes, height = _plot(outline, chart)
        case Forest():
            shapes, height = _forest(outline, chart)
    if isinstance(chart, Bars | Radar) and chart.has_legend:
        for line in _legend_lines(outline, chart.series):
            shapes += _legend(line, height + 14)
            height += 20
    name = escape(outline.say(chart.title))
    frame = f'viewBox="0 0 {_WIDTH} {height + 4}" role="img" aria-label="{name}" font-size="{_SIZE}"'
    return f'<svg class="chart" {frame}>{"".join(shapes)}</svg>'


def _text(words: str, x: float, y: float, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def _rectangle(x: float, y: float, width: float, height: float, colour: str | None) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.2f}" height="{height}" fill="{colour}"/>'


def _line(path: str, colour: str, kind: str = "solid", width: float = 1.25) -> str:
    dashes = {"solid": "none", "dashed": "6 4", "dotted": "1.5 3"}[kind]
    return (
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"/>'
    )


def _dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="{colour}"/>'


def _bars(outline: Outline, chart: Bars) -> tuple[list[str], int]:
    labels, axis = [outline.say(label) for label in chart.labels], chart.axis
    left, bottom = min(max(text_width(label, _SIZE) for label in labels) + 10, 480), _ROW * len(labels) + 4
    scale, shapes = (_WIDTH - left - 24) / axis.most, []
    for tick, text in axis.ticks():
        shapes.append(f'<path class="grid" d="M{left + tick * scale:.1f} 0V{bottom}"/>')
        shapes += [_text(text, left + tick * scale, bottom + 15)] * bool(tick)
    for row, (label, length) in enumerate(zip(labels, chart.lengths.tolist(), strict=True)):
        x, y = left, _ROW * row + 6
        shapes.append(_text(label, left - 8, y + 12, "end"))
        for series in chart.series:
            if (width := series.values[row] * scale) > 0:
                shapes += [_rectangle(x, y, width, _BAR, series.colour)] * bool(series.colour)
                x += width
        if chart.sums:
            shapes.append(_text(printer(chart.sums, chart.cutoffs)(length), x + 5, y + 12, "start"))
    return [*shapes, _text(outline.say(axis.title), (left + _WIDTH - 24) / 2, bottom + 34)], bottom + 42


def _forest(outline: Outline, chart: Forest) -> tuple[list[str], int]:
    labels, texts = ([outline.say(one) for one in words] for words in (chart.labels, chart.texts))
    left, right = (min(max(text_width(one, _SIZE) for one in words) + 16, 280) for words in (labels, texts))
    width, bottom = _WIDTH - left - right, _ROW * len(labels) + 4

    def across(value: float) -> float:
        return left + width * min(max(chart.axis.part(value), 0), 1)

    shapes = _lower_axis(outline, chart.axis, left, width, bottom)
    if chart.reference is not None:
        shapes.append(_line(f"M{across(chart.reference):.1f} 0V{bottom}", GREY, "dashed"))
    rows = zip(
        labels, texts, chart.estimates.tolist(), chart.lows.tolist(), chart.highs.tolist(), strict=True
    )
    for row, (label, text, estimate, low, high) in enumerate(rows):
        y = _ROW * row + 14
        shapes += [_text(label, left - 10, y + 4, "end"), _text(text, left + width + 10, y + 4, "start")]
        if low < high:
            shapes.append(_line(f"M{across(low):.1f} {y}H{across(high):.1f}", INK))
        if estimate == estimate:
            shapes.append(_rectangle(across(estimate) - 4, y - 4, 8, 8, INK))
    return shapes, bottom + 42


def _plot(outline: Outline, chart: Plot) -> tuple[list[str], int]:
    width, height = (320, 320) if chart.square else (520, 280)
    left, bottom = (_WIDTH - width) / 2 + 20, height + _MARGIN
    shapes = [*_lower_axis(outline, chart.x, left, width, bottom), _line(f"M{left} {_MARGIN}V{bottom}", GREY)]
    for value, text in chart.y.ticks():
        y = bottom - height * chart.y.part(value)
        shapes += [_line(f"M{left} {y:.1f}h-4", GREY), _text(text, left - 7, y + 4, "end")]
    title = _text(outline.say(chart.y.title), -_MARGIN - height / 2, left - 50)
    shapes.append(f'<g transform="rotate(-90)">{title}</g>')
    # An inner drawing clips what lies outside it.
    box = f'x="{left - _MARGIN}" y="0" width="{width + 2 * _MARGIN}" height="{bottom + _MARGIN}"'
    curves = "".join(shape for curve in chart.curves for shape in _curve(chart, curve, width, height))
    shapes.append(f"<svg {box}>{curves}</svg>")
    for row, curve in enumerate(named := [one for one in chart.curves if outline.say(one.name)]):
        y = bottom + 54 + 18 * row
        shapes += [_line(f"M{left} {y}h28", curve.colour, curve.line, 1.75)] if curve.line else []
        shapes += [_dot(left + 14, y, curve.colour)] * curve.marked
        shapes.append(_text(outline.say(curve.name), left + 34, y + 4, "start"))
    return shapes, bottom + 46 + 18 * len(named)


def _curve(chart: Plot, curve: Curve, width: int, height: int) -> Iterator[str]:
    def up(value: float) -> float:
        return _MARGIN + height * (1 - chart.y.part(value))

    known = ~np.isnan(curve.x + curve.y)
    xs = [_MARGIN + width * chart.x.part(x) for x in curve.x[known].tolist()]
    points = list(zip(xs, map(up, curve.y[known].tolist()), strict=True))
    if curve.line and points:
        yield _line("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points), curve.colour, curve.line, 1.75)
    if curve.lows is not None and curve.highs is not None:
        for x, low, high in zip(xs, curve.lows[known].tolist(), curve.highs[known].tolist(), strict=True):
            if low < high:
                yield _line(f"M{x:.1f} {up(low):.1f}V{up(high):.1f}", curve.colour)
    yield from (_dot(x, y, curve.colour) for x, y in points if curve.marked)


def _lower_axis(outline: Outline, axis: Axis, left: float, width: float, y: int) -> list[str]:
    shapes = [_line(f"M{left:.1f} {y}h{width:.1f}", GREY)]
    for value, text in axis.ticks():
        x = left + width * axis.part(value)
        shapes += [_line(f"M{x:.1f} {y}v4", GREY), _text(text, x, y + 17)]
    return [*shapes, _text(outline.say(axis.title), left + width / 2, y + 35)]


def _radar(outline: Outline, chart: Radar) -> tuple[list[str], int]:
    x0, y0, spokes = _WIDTH / 2, _RADIUS + 28, len(chart.labels)
    angles = [2 * math.pi * spoke / spokes for spoke in range(spokes)]

    def at(angle: float, score: float) -> tuple[float, float]:
        return x0 + _RADIUS * score / 100 * math.sin(angle), y0 - _RADIUS * score / 100 * math.cos(angle)

    def ring(scores: Sequence[float]) -> str:
        """It breaks where there is no score."""
        points = ["{:.1f} {:.1f}".format(*at(*spoke)) for spoke in zip(angles, scores, strict=True)]
        sides = zip(points, [*points[1:], points[0]], strict=True)
        return "".join(
            f"M{start}L{start if 'nan' in end else end}" for start, end in sides if "nan" not in start
        )

    shapes = [f'<path class="grid" d="{ring([level] * spokes)}"/>' for level in (25, 50, 75, 100)]
    for angle, label in zip(angles, chart.labels, strict=True):
        shapes.append('<path class="grid" d="M{} {}L{:.1f} {:.1f}"/>'.format(x0, y0, *at(angle, 100)))
        (x, y), side = at(angle, 109), math.sin(angle)
        anchor = "middle" if abs(side) < 0.1 else "start" if side > 0 else "end"
        shapes.append(_text(outline.say(label), x, y + 4, anchor))
    shapes += [
        f'<path class="ring" stroke="{one.colour}" d="{ring(one.values.tolist())}"/>' for one in chart.series
    ]
    shapes += [_text(str(level), x0 - 4, at(0, level)[1] + 10, "end") for level in (25, 50, 75, 100)]
    return shapes, round(max(at(angle, 109)[1] for angle in angles)) + 18


def _legend_lines(outline: Outline, series: Sequence[Series]) -> Iterator[list[tuple[str, str | None]]]:
    line: list[tuple[str, str | None]] = []
    for entry in ((outline.say(one.name), one.colour) for one in series):
        if line and sum(_entry_width(name) for name, _ in (*line, entry)) > _WIDTH:
            yield line
            line = []
        line.append(entry)
    yield line


def _entry_width(name: str) -> float:
    return text_width(name, _SIZE) + 28


def _legend(line: Sequence[tuple[str, str | None]], y: float) -> Iterator[str]:
    x = (_WIDTH - sum(_entry_width(name) for name, _ in line)) / 2 + 7
    for name, colour in line:
        yield _rectangle(x, y - 9, 10, 10, colour) + _text(name, x + 14, y, "start")
        x += _entry_width(name)
