"""A report on paper, for Word and HTML alike: cells as text, and tables fitted to the width of a page."""

import heapq
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from edcem.language import Text
from edcem.reports.outline import Column, Outline, Table
from edcem.reports.tree_drawing_text import text_width
from edcem.reports.wording import Words, number_text

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 2000, 64, 1000
IN_WORKBOOK = Text("The Excel report has more.", "更多内容见 Excel 报告。")
FILLED_SHADE, HEAT_SHADES = "#fdebc8", ("#ffffff", "#6fb0dc")
BLANKS = (Text("Institution", "评价单位"), Text("Prepared by", "评价人"), Text("Date", "日期"))

_PAGE, _PADDING = 50.0, 1.0  # in ems of a table's type
_ALIGN = {"text": "left", "centred": "centre", "whole": "centre"}
_LATIN_WORD = re.compile(r"[!-~]+")
_ENDS = np.array([list(bytes.fromhex(shade[1:])) for shade in HEAT_SHADES])
_HEAT = [
    "#" + bytes(colour).hex() for colour in np.linspace(_ENDS[0], _ENDS[1], 101).round().astype(int).tolist()
]


class Printed(NamedTuple):
    text: str
    align: str  # "left", "centre", "right", or "strong" for the top level of a nested list
    shade: str | None = None
    indent: int = 0


@dataclass(frozen=True, slots=True)
class Panel:
    """As many of a table's columns as fit the page."""

    caption: str
    widths: Sequence[float]  # as shares of the page
    headings: Sequence[Printed]
    rows: Sequence[Sequence[Printed]]
    note: str


@dataclass(frozen=True, slots=True)
class _Set:
    heading: Printed
    cells: list[Printed]
    least: float  # any narrower, and it would be hard to read
    cells_whole: float  # wide enough that no cell breaks
    all_whole: float  # nor the heading


def panels(outline: Outline, table: Table, caption: str) -> Iterator[Panel]:
    """A table that is too wide continues below, with its keys repeated."""
    table = table.within(MOST_ROWS, MOST_COLUMNS, IN_WORKBOOK)
    columns = [_set(outline, column) for column in table.columns]
    keys, rest = columns[: table.keys], columns[table.keys :]
    room = _PAGE - sum(column.least for column in keys)
    groups: list[list[_Set]] = [[]]
    needed = sum(column.least for column in rest)
    even = needed / np.ceil(needed / room) if needed else 0
    for column in rest:
        taken = sum(one.least for one in groups[-1])
        if taken and (taken + column.least > room or taken >= even):
            groups.append([])
        groups[-1].append(column)
    for position, group in enumerate(groups):
        shown = [*keys, *group]
        yield Panel(
            caption + outline.say(Text(" (continued)", "（续）")) * bool(position),
            _widths(shown),
            [column.heading for column in shown],
            list(zip(*(column.cells for column in shown), strict=True)),
            note_of(outline, table.note) if group is groups[-1] else "",
        )


def note_of(outline: Outline, note: Words) -> str:
    words = outline.say(note)
    return words and outline.say(Text("Note: ", "注：")) + words


def _set(outline: Outline, column: Column) -> _Set:
    align = "centre" if column.heat else _ALIGN.get(column.style, "right")
    cells = list(_printed(outline, column, align))
    longest = heapq.nlargest(3, cells, key=lambda cell: len(cell.text.encode()))
    widest = max((text_width(cell.text[:80], 1) + cell.indent for cell in longest), default=0)
    heading = _cut(outline.say(column.heading))
    whole = text_width(heading[:80], 1)
    word = max((text_width(word, 0.92) for word in _LATIN_WORD.findall(heading[:80])), default=0)
    least = max(min(widest, 8.5), min(word, 7), min(whole, 3), min(whole / 4, 5))
    widths = (least, max(widest, min(whole, 4)), max(widest, whole))
    return _Set(
        Printed(heading, align), cells, *(width + _PADDING + 0.4 * (align == "right") for width in widths)
    )


def _printed(outline: Outline, column: Column, align: str) -> Iterator[Printed]:
    cells = column.cells.tolist() if isinstance(column.cells, np.ndarray) else column.cells
    marks = [False] * len(cells) if column.filled is None else column.filled.tolist()
    nested = any(column.indents or ())
    for cell, filled, indent in zip(cells, marks, column.indents or [0] * len(cells), strict=True):
        shade = None
        if isinstance(cell, str | Text):
            text = _cut(outline.say(cell))
        elif cell is None or cell != cell:
            text = "—"
        else:
            text, shade = number_text(cell, column.style), _HEAT[round(cell)] if column.heat else None
        look = "strong" if nested and not indent else align
        yield Printed(text + "*" * filled, look, FILLED_SHADE if filled else shade, min(indent, 6))


def _cut(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…"


def _widths(columns: Sequence[_Set]) -> list[float]:
    """Spare room goes to the narrowest columns whose lines break: first to cells, then to headings."""
    widths = np.array([column.least for column in columns])
    for wanted in ([column.cells_whole for column in columns], [column.all_whole for column in columns]):
        raised = np.maximum(widths, np.minimum(wanted, np.arange(0, _PAGE, 0.1)[:, None]))
        widths = raised[max(0, int(np.searchsorted(raised.sum(axis=1), _PAGE, "right")) - 1)]
    widths += max(0, _PAGE - widths.sum()) / len(widths)
    shares: list[float] = (widths / widths.sum()).tolist()
    return shares
