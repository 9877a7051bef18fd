"""The charts of a report, as the numbers that Office and SVG both draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text
from edcem.reports.wording import Style, Words

INK, BAND = "#1f4e79", "#a9cbe8"
_COLOURS = ("#2f6fa8", "#e69f00", "#3a9e7e", "#cc79a7", "#7cbfe8", "#d55e00", "#7a6bb0", "#9aa5b1")
MOST_SERIES, MOST_BARS = len(_COLOURS), 15


@dataclass(frozen=True, slots=True)
class Series:
    name: Words
    values: Floats  # NaN where there is none
    colour: str | None  # None leaves a space in a bar


@dataclass(frozen=True, slots=True)
class Axis:
    """From 0 to `most`."""

    title: Words
    most: float
    step: float
    style: Style = "whole"

    @classmethod
    def reaching(cls, title: Words, value: float, least_step: float = 1) -> "Axis":
        power = 10 ** math.floor(math.log10(max(value / 10, least_step)))
        step = next(power * times for times in (1, 2, 5, 10) if power * times * 10 >= value)
        return cls(title, step * max(1, math.ceil(value / step)), step)


@dataclass(frozen=True, slots=True)
class Bars:
    """A horizontal bar for each label, made of the series end to end."""

    title: Words
    labels: Sequence[Words]
    series: Sequence[Series]
    axis: Axis
    note: Words = ""
    sums: Style | None = None  # how to print each bar's length at its end

    @property
    def has_legend(self) -> bool:
        return len(self.series) > 1 and all(series.colour for series in self.series)

    @property
    def lengths(self) -> Floats:
        lengths: Floats = np.nansum([series.values for series in self.series], axis=0)
        return lengths


@dataclass(frozen=True, slots=True)
class Radar:
    """A spoke for each label, from 0 to 100."""

    title: Words
    labels: Sequence[Words]
    series: Sequence[Series]
    note: Words = ""
    has_legend: bool = True


def coloured(names: Sequence[Words], rows: Floats) -> list[Series]:
    """At most MOST_SERIES."""
    return [Series(*one) for one in zip(names, rows, _COLOURS[: len(names)], strict=True)]


def intervals(
    names: tuple[Text, Text], points: Floats, lows: Floats, highs: Floats, axis: Axis
) -> list[Series]:
    """The series that draw a mark at each point and a band over its interval, which need not hold the point.

    `names` are those of the mark and of the band.
    """
    half, (mark, band) = axis.most / 160, names
    start, end, low, high = (
        np.maximum(edge, 0) for edge in (points - half, points + half, lows - half, highs + half)
    )
    before = np.minimum(low, start), np.minimum(high, start)
    after = np.maximum(low, end), np.maximum(high, end)
    lengths = np.diff([0 * start, *before, start, end, *after], axis=0).round(9)
    space = Text("Space", "留空")
    parts = [(space, None), (band, BAND), (space, None), (mark, INK), (space, None), (band, BAND)]
    return [Series(name, values, colour) for (name, colour), values in zip(parts, lengths, strict=True)]
