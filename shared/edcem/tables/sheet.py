"""The cells of one sheet, in the form that every source is brought to.

A cell is a code. A positive one is a position among the texts. A negative one stands for a number,
and is ~ the position of its unit. So no Python object is made for a number that is not shown.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from edcem.arrays import Codes, Floats, Integers
from edcem.problems import Note, Place
from edcem.tables.limits import check_extent
from edcem.tables.request import Header
from edcem.tables.table import cell_name
from edcem.tables.texts import PythonTexts, Texts

EMPTY, BARE_NUMBER = 0, ~0
UNCOMPUTED = "#FORMULA!"  # stands in a cell whose formula has no stored value


class Cells(NamedTuple):
    """Some cells for a sheet, whose codes count these texts from 1."""

    texts: Sequence[str]
    codes: Codes
    numbers: Floats | float = np.nan


class MergedRange(NamedTuple):
    """Counted from 0, with both ends included. Its text is in the top left cell."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Sheet:
    name: str | None
    cells: Codes  # (rows, columns) from A1
    numbers: Floats  # laid out like `cells`
    texts: Texts = field(repr=False)  # trimmed, and with no NUL; the first is ""
    units: Sequence[str] = ("",)  # that number formats show
    merges: Sequence[MergedRange] = ()
    hidden_rows: Sequence[range] = ()
    hidden_columns: Sequence[range] = ()
    struck: Collection[tuple[int, int]] = ()  # the row and column of each cell that is wholly struck out
    edited: Collection[tuple[int, int]] = ()
    headers: Sequence[Header] | None = None  # of a DataFrame or records
    header_rows: int = 1  # the empty rows that stand for `headers`
    separator: str | None = None  # of a CSV file
    widths: Integers | None = None  # of a CSV file: how many cells each line has
    complete: bool = True
    transposed: bool = False
    notes: tuple[Note, ...] = ()

    @classmethod
    def blank(cls, name: str | None, height: int, width: int, **more: Any) -> Self:
        """A sheet of empty cells, unless it would be over a limit."""
        check_extent(name, height, width)
        cells = np.zeros((height, width), np.int32, "F")
        return cls(name, cells, np.zeros(cells.shape, order="F"), PythonTexts([""]), **more)

    def write(self, area: Any, cells: Cells) -> None:
        """Put cells in an area, in place. Their texts are added, which changes no other sheet's cells."""
        before = np.int32(len(self.texts) - 1)
        self.texts.extend(cells.texts)
        self.cells[area], self.numbers[area] = cells.codes + before * (cells.codes > EMPTY), cells.numbers

    def fill(self, top: int, left: int, bottom: int, right: int) -> int:
        """Copy a range's top left cell over it, in place. Returns how many cells of the sheet it has."""
        area = np.s_[top : bottom + 1, left : right + 1]
        if size := self.cells[area].size:
            self.cells[area], self.numbers[area] = self.cells[top, left], self.numbers[top, left]
        return size

    def copy(self) -> Self:
        return replace(self, cells=self.cells.copy("K"), numbers=self.numbers.copy("K"))

    def transpose(self) -> Self:
        return replace(
            self,
            cells=self.cells.T,
            numbers=self.numbers.T,
            merges=[MergedRange(left, top, right, bottom) for top, left, bottom, right in self.merges],
            hidden_rows=self.hidden_columns,
            hidden_columns=self.hidden_rows,
            struck=[(column, row) for row, column in self.struck],
            edited=[(column, row) for row, column in self.edited],
            transposed=not self.transposed,
        )

    def top(self, rows: int) -> Self:
        """The sheet's first rows."""
        is_whole = self.complete and rows >= len(self.cells)
        return replace(self, cells=self.cells[:rows], numbers=self.numbers[:rows], complete=is_whole)

    def place(self, row: int, column: int, header: Header = ()) -> Place:
        row, column = (int(column), int(row)) if self.transposed else (int(row), int(column))
        return Place(self.name, cell_name(row, column), row + 1, " / ".join(header) or None)

    def shown(self, rows: Integers | slice | int, columns: Integers | slice | int = slice(None)) -> list[str]:
        """Cells as the user sees them, row by row: a number comes with the unit that its format shows."""
        cells = np.ravel(self.cells[rows, columns])
        found = self.texts.take(cells.clip(EMPTY)).tolist()
        if len(stored := np.flatnonzero(cells < EMPTY)):
            numbers = np.ravel(self.numbers[rows, columns])[stored].tolist()
            for at, number, code in zip(stored.tolist(), numbers, cells[stored].tolist(), strict=True):
                found[at] = show_number(number, self.units[~code])
        return found

    def block(self, rows: slice, columns: slice = slice(None)) -> list[list[str]]:
        (height, width), found = self.cells[rows, columns].shape, self.shown(rows, columns)
        return [found[row * width : (row + 1) * width] for row in range(height)]


class UnreadSheet(NamedTuple):
    is_hidden: bool
    read: Callable[[int | None], Sheet]  # given a number of rows, it may stop after them


Sheets = dict[str | None, UnreadSheet]  # by name, in order; a CSV file has one, named None


def show_number(number: float, unit: str = "") -> str:
    """A stored number with all its digits and its unit."""
    return f"{number * 100:.15g}%" if unit == "%" else repr(number).removesuffix(".0") + unit
