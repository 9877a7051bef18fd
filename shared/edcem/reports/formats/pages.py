"""A report on paper, for Word and HTML alike: cells as text, and tables fitted to the width of a page."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from edcem.formatting import NO_NUMBER
from edcem.language import Text
from edcem.reports.outline import IN_WORKBOOK, MOST_PRINTED_ROWS, Outline, ReportColumn, ReportTable
from edcem.reports.text_width import text_width
from edcem.reports.wording import Words, printer

MOST_COLUMNS, MOST_CHARACTERS = 64, 1000
FILLED_SHADE, HEAT_SHADES = "#fdebc8", ("#ffffff", "#6fb0dc")
CONTENTS = Text("Contents", "目录")
BLANKS = (Text("Institution", "评价单位"), Text("Prepared by", "评价人"), Text("Date", "日期"))

_PAGE, _PADDING = 50.0, 1.0  # in ems of a table's type
_MOST_INDENT = 6
_ALIGN = {"text": "left", "centred": "centre", "whole": "centre", "points": "centre"}
_LATIN_WORD = re.compile(r"[!-~]+")
_ENDS = np.array([list(bytes.fromhex(shade[1:])) for shade in HEAT_SHADES])
_HEAT = [
    "#" + bytes(colour).hex() for colour in np.linspace(_ENDS[0], _ENDS[1], 101).round().astype(int).tolist()
]


# A cell's text, escaped for XML; its look; its shade; its indent. A look is "left", "centre", "right", with
# "-strong" after it for bold. Plain tuples, since a report can have 100,000 of them.
Printed = tuple[str, str, str | None, int]


@dataclass(frozen=True, slots=True)
class Panel:
    """As many of a table's columns as fit the page."""

    caption: str
    widths: Sequence[float]  # as shares of the page
    headings: Sequence[Printed]
    rows: Sequence[Sequence[Printed]]
    note: str
    scale: float  # of the type: below 1 where the columns would not fit otherwise


@dataclass(frozen=True, slots=True)
class _PrintedColumn:
    heading: Printed
    cells: list[Printed]
    cramped: float  # any narrower, and its cells would be hard to read
    least: float  # or its heading
    cells_whole: float  # wide enough that no cell breaks
    all_whole: float  # nor the heading


def panels(outline: Outline, table: ReportTable, caption: str) -> Iterator[Panel]:
    """The table in parts that fit the page's width, each with the key columns."""
    table = table.within(MOST_PRINTED_ROWS, MOST_COLUMNS, IN_WORKBOOK)
    columns = [_printed_column(outline, column) for column in table.columns]
    keys, rest = columns[: table.keys], columns[table.keys :]
    groups = _even_groups(rest, table.across) if table.across else _fitting_groups(keys, rest)
    for position, group in enumerate(groups):
        shown = [*keys, *group]
        scale = min(1.0, _PAGE / sum(column.cramped for column in shown))
        yield Panel(
            caption + outline.say(Text(" (continued)", "（续）")) * bool(position),
            _widths(shown, _PAGE / scale),
            [column.heading for column in shown],
            list(zip(*(column.cells for column in shown), strict=True)),
            note_of(outline, table.note) if group is groups[-1] else "",
            scale,
        )


def _even_groups(columns: list[_PrintedColumn], most: int) -> list[list[_PrintedColumn]]:
    size = math.ceil(len(columns) / math.ceil(len(columns) / most))
    return [columns[start : start + size] for start in range(0, len(columns), size)]


def _fitting_groups(keys: list[_PrintedColumn], rest: list[_PrintedColumn]) -> list[list[_PrintedColumn]]:
    room = _PAGE - sum(column.least for column in keys)
    groups: list[list[_PrintedColumn]] = [[]]
    needed = sum(column.least for column in rest)
    even = needed / np.ceil(needed / room) if needed else 0
    for column in rest:
        taken = sum(one.least for one in groups[-1])
        if taken and (taken + column.least > room or taken >= even):
            groups.append([])
        groups[-1].append(column)
    return groups


def note_of(outline: Outline, note: Words) -> str:
    """The note as it is printed, after "Note:"; "" if there is none."""
    words = outline.say(note)
    return words and outline.say(Text("Note: ", "注：")) + words


def _printed_column(outline: Outline, column: ReportColumn) -> _PrintedColumn:
    align = "centre" if column.heat else _ALIGN.get(column.style, "right")
    cells = column.cells.tolist() if isinstance(column.cells, np.ndarray) else column.cells
    number, count = printer(column.style, column.cutoffs), len(cells)
    distinct = {
        cell: _cut(outline.say(cell)) if isinstance(cell, str | Text) else number(cell)
        for cell in set(cells)
        if cell is not None and cell == cell
    }
    texts = [distinct.get(cell, NO_NUMBER) for cell in cells]
    shades: list[str | None] = [None] * count
    if column.heat:
        shades = [_HEAT[round(cell)] if cell == cell else None for cell in np.array(cells, float).tolist()]
    for row in () if column.filled is None else np.flatnonzero(column.filled).tolist():
        texts[row], shades[row] = texts[row] + "*", FILLED_SHADE
    indents = [min(indent, _MOST_INDENT) for indent in column.indents or ()] or [0] * count
    strong = column.bold()
    looks = [f"{align}-strong" if bold else align for bold in strong]
    heading = _cut(outline.say(column.heading))
    widths = _needed_widths(texts, heading, max(indents, default=0), align)
    printed = list(zip(map(escape, texts), looks, shades, indents, strict=True))
    return _PrintedColumn((escape(heading), align, None, 0), printed, *widths)


def _needed_widths(texts: Sequence[str], heading: str, indent: int, align: str) -> list[float]:
    """The four widths of a _PrintedColumn."""
    size = 1.05 if align == "left" else 1.15  # a number must not break, even in bold or in a wide font
    widest = text_width(max(map(str.encode, texts), key=len, default=b"").decode()[:80], size) + indent
    whole = text_width(heading[:80], 1)
    word = text_width(max(_LATIN_WORD.findall(heading[:80]), key=len, default=""), 1.2)
    cramped = max(min(widest, 8.5), min(word, 5.5), min(whole, 2))
    least = max(cramped, min(word, 7), min(whole, 3), min(whole / 4, 5))
    padding = _PADDING + 0.4 * (align == "right")
    return [width + padding for width in (cramped, least, max(widest, min(whole, 4)), max(widest, whole))]


def _cut(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…"


def _widths(columns: Sequence[_PrintedColumn], page: float) -> list[float]:
    """Each column's share of the page. Spare room goes to the narrowest columns that want more."""
    widths, *wishes = np.array(
        [(one.cramped, one.least, one.cells_whole, one.all_whole) for one in columns]
    ).T
    for wanted in wishes:
        raised = np.maximum(widths, np.minimum(wanted, np.arange(0, page, 0.1)[:, None]))
        widths = raised[max(0, int(np.searchsorted(raised.sum(axis=1), page, "right")) - 1)]
    widths += max(0, page - widths.sum()) / len(widths)
    shares: list[float] = (widths / widths.sum()).tolist()
    return shares
