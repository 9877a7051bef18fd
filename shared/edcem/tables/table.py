"""A table that has been read: numbers, labels, and where each came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from edcem.arrays import Floats, Integers, Mask
from edcem.problems import Note, Place
from edcem.tables.request import ErrorForm, Header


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
    # By field with an ErrorForm, (2, items): events and n; low and high; or the sd or se, and NaN.
    # NaN for a bare number. Except for counts, they are in the unit of the values.
    errors: Mapping[int, Floats] = field(default_factory=dict)
    error_forms: Mapping[int, ErrorForm] = field(default_factory=dict)  # of the fields in `errors`
    assessors: Sequence[str] = ()  # by item, if the request named their column; then `ids` may repeat
    parts: Sequence["Table"] = ()  # if it is several tables, one below another; `origin` is then the first's

    def place(self, field: int, item: int | None = None) -> Place:
        """The place of one cell, or of a whole column."""
        origin, header = self.origin, " / ".join(self.headers[field])
        if item is None:
            return Place(origin.sheet, column=header)
        for part in self.parts:
            if item < len(part.origin.rows):
                return part.place(field, item)
            item -= len(part.origin.rows)
        row, column = int(origin.rows[item]), origin.columns[field]
        if origin.transposed:
            row, column = column, row
        return Place(origin.sheet, cell_name(row, column), row + 1, header)


def column_name(column: int) -> str:
    """The letters that Excel shows for a column, counted from 0."""
    return "" if column < 0 else column_name(column // 26 - 1) + chr(ord("A") + column % 26)


def cell_name(row: int, column: int) -> str:
    """The name that Excel shows: row 13 and column 3, counted from 0, are D14."""
    return f"{column_name(column)}{row + 1}"


def cell_position(name: str) -> tuple[int, int]:
    """The row and column, counted from 0, of a cell such as D14. Raises ValueError for any other text."""
    if not (found := re.fullmatch(r"\$?([A-Z]{1,20})\$?([1-9][0-9]{0,20})", name.upper())):
        raise ValueError(f"{name!r} is not the name of a cell")
    return int(found[2]) - 1, sum((code - 64) * 26**at for at, code in enumerate(found[1].encode()[::-1])) - 1
