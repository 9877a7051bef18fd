"""Columns while they are being read: the kinds of cell in each, and what each kind is to become."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from edcem.arrays import Codes, Floats, Integers, Mask
from edcem.kernels import in_threads
from edcem.language import Text
from edcem.problems import Note, Place, Problem
from edcem.tables.cells.kinds import AS_TYPED, BY_POINT, PLAIN_FORMS, QUICK, Form, SortedCells
from edcem.tables.problem_collector import ProblemCollector
from edcem.tables.request import ErrorForm, Field
from edcem.tables.sheet import Sheet

_FEW_CELLS = 100  # which Python counts sooner than numpy
_CELLS_AT_ONCE = 65_536  # short columns are sorted together, since a call of numpy costs dozens of cells


@dataclass(frozen=True, slots=True)
class Body:
    """The rows of a sheet that hold items, and what is found while reading them."""

    sheet: Sheet
    rows: Integers
    collector: ProblemCollector
    notes: list[Note]
    for_model: bool = False  # then no advice is to change the scheme

    def place(self, item: int, column: int, header: tuple[str, ...] = ()) -> Place:
        return self.sheet.place(self.rows[item], column, header)

    def refuse_row(self, item: int, code: str, text: Text) -> None:
        """A problem at the first cell of an item's row."""
        first = int(self.sheet.cells[self.rows[item]].astype(bool).argmax())
        self.collector.add(Problem(code, text, self.place(item, first)))


class Kind(NamedTuple):
    """The cells of one column that differ at most in the value of their numeral. See Form."""

    key: int
    cells: int  # how many
    first: int  # the first item that is of it
    style: int
    unit: str
    text: str
    stored: str

    @property
    def is_bare(self) -> bool:
        """Whether its cells are numbers with nothing around them."""
        return self.key < len(PLAIN_FORMS)


class CountedColumn:
    """A field whose cells have been sorted into kinds. Words are gaps unless they are given a value."""

    # What reading it finds besides its values. See Table.
    labels: list[str] | None = None
    inapplicable: Mask | None = None
    unit: str | None = None
    yes_no = False
    errors: Floats | None = None
    error_form: ErrorForm | None = None

    def __init__(self, body: Body, field: Field, place: int, unit: str | None, values: Floats) -> None:
        self.body, self.field, self.place, self.header_unit, self.values = body, field, place, unit, values

    def take(self, forms: Sequence[Form], keys: Codes, is_plain: bool, has_styles: bool = True) -> None:
        """`is_plain` says that its cells are only bare numbers, which need no closer look."""
        self._forms, self._keys, self.is_plain, self.has_styles = forms, keys, is_plain, has_styles
        vars(self).pop("kinds", None)

    @cached_property
    def kinds(self) -> list[Kind]:
        """In order of first appearance."""
        if len(self._keys) > _FEW_CELLS:
            keys, firsts, counts = np.array(
                np.unique(self._keys, return_index=True, return_counts=True)
            ).tolist()
            found = sorted(zip(firsts, keys, counts, strict=True))
        else:
            keys = self._keys.tolist()
            found = [(keys.index(key), key, keys.count(key)) for key in dict.fromkeys(keys)]
        return [Kind(key, cells, first, *self._forms[key]) for first, key, cells in found if key]

    @property
    def holds_labels(self) -> bool:
        return bool(self.field.labels) or self.labels is not None or self.yes_no

    def spread(self, by_kind: Iterable[tuple[Kind, float]]) -> Floats:
        """For each cell the number of its kind, or NaN."""
        numbers = np.full(len(self._forms), np.nan)
        for kind, number in by_kind:
            numbers[kind.key] = number
        return numbers.take(self._keys)

    def give(self, by_kind: Iterable[tuple[Kind, float]]) -> None:
        """Give each of these kinds of words a value."""
        np.fmin(self.values, self.spread(by_kind), out=self.values)

    def holding(self, kinds: Iterable[Kind]) -> Mask:
        """The cells of these kinds."""
        return np.isfinite(self.spread((kind, 1) for kind in kinds))

    def shown(self, item: int) -> str:
        return self.body.sheet.shown(int(self.body.rows[item]), self.place)[0]

    def refuse(self, cells: Mask, explain: Callable[[str], tuple[str, Text]]) -> None:
        """Make each of these cells a problem and a gap. `explain` gives a cell's code and text."""
        body, explained, header = self.body, cache(explain), self.field.header
        body.collector.add_each(
            self.place,
            np.flatnonzero(cells),
            lambda item: Problem(*explained(self.shown(item)), body.place(item, self.place, header)),
        )
        self.values[cells] = np.nan

    def remark(self, code: str, text: Text) -> None:
        self.body.notes.append(Note(code, text, " / ".join(self.field.header)))


def count_columns(columns: Sequence[CountedColumn], mode: int | None = None) -> None:
    """Sort the cells of columns into kinds, and fill in their numerals. No `mode` is each field's own."""

    def mode_of(column: CountedColumn) -> int:
        if mode is None and (column.field.kind == "text" or column.field.labels):
            return AS_TYPED
        return mode or (QUICK if column.field.kind == "number" else BY_POINT)

    def count(part: list[CountedColumn]) -> None:
        body, places = part[0].body, [column.place for column in part]
        values = np.empty((len(part), rows)) if part[1:] else part[0].values[None]
        cells = SortedCells(body.sheet, body.rows, places, mode_of(part[0]), values)
        are_plain = (cells.keys.max(axis=1, initial=0) < len(PLAIN_FORMS)).tolist()
        for column, keys, own, is_plain in zip(part, cells.keys, values, are_plain, strict=True):
            column.values[:] = own
            column.take(cells.forms, keys, is_plain, cells.has_styles)

    for column in columns:
        if column.place < 0:
            column.values[:] = np.nan
            column.take(PLAIN_FORMS, np.zeros(len(column.values), np.int32), True)
    found = sorted([column for column in columns if column.place >= 0], key=mode_of)
    rows = len(found[0].values) if found else 0
    step, alike = _CELLS_AT_ONCE // (rows + 1) + 1, [list(group) for _, group in groupby(found, mode_of)]
    parts = [group[start : start + step] for group in alike for start in range(0, len(group), step)]
    if len(found) * rows > 4 * _CELLS_AT_ONCE:
        in_threads(count, parts)
    else:
        list(map(count, parts))
