"""A table that has been read: numbers, labels, and where each came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from edcem.arrays import Floats, Integers, Mask
from edcem.problems import Note, Place
from edcem.tables.request import Header


@dataclass(frozen=True)
class Origin:
    """Where a table's cells are in its sheet, counting from 0."""

    sheet: str | None
    rows: Integers  # (items,)
    columns: Sequence[int]  # (fields,)
    transposed: bool = False  # then `rows` are the sheet's columns, and `columns` its rows
    header_rows: range = range(1)


@dataclass(frozen=True)
class Table:
    """The fields of a request, in its order, then the other columns if it asked for them."""

    headers: Sequence[Header]
    ids: list[str]  # empty if the request named no id column
    values: Floats  # (fields, items), finite or NaN; for a field in `labels`, the label's position
    origin: Origin
    # By field: its labels, in order of first appearance. Only fields that were read as text are here.
    labels: Mapping[int, Sequence[str]] = field(default_factory=dict)
    # By field: the cells that say 不适用, which are NaN like gaps. Only fields that have some are here.
    inapplicable: Mapping[int, Mask] = field(default_factory=dict)
    # By field, where its cells or header name one. "%" is 0.85 for 85%; "(%)" is 85 under a header with %.
    units: Mapping[int, str] = field(default_factory=dict)
    yes_no: frozenset[int] = frozenset()  # the number fields that were written as yes/no words or booleans
    # By field, if the request asked: each cell as typed. A field of plain numbers may be left out.
    typed: Mapping[int, Sequence[str]] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    skipped: Sequence[int] = ()  # title, note, category and total rows, counted as in `origin`

    def place(self, field: int, item: int | None = None) -> Place:
        """The place of one cell, or of a whole column."""
        origin, header = self.origin, " / ".join(self.headers[field])
        if item is None:
            return Place(origin.sheet, column=header)
        row, column = int(origin.rows[item]), origin.columns[field]
        if origin.transposed:
            row, column = column, row
        return Place(origin.sheet, cell_name(row, column), row + 1, header)


def cell_name(row: int, column: int) -> str:
    """The name that Excel shows: row 13 and column 3, counted from 0, are D14."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row + 1}"
