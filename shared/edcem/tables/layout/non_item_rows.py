"""Tells a note, a category or a total from an item. In doubt a row is an item, where a fault in it shows."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, islice

import numpy as np

from edcem.arrays import Integers
from edcem.tables.cells.parse_number import is_amount, number, quantity
from edcem.tables.cells.words import is_gap
from edcem.tables.layout.non_item_words import (
    ABBREVIATION,
    ABOUT_COLUMNS,
    CATEGORY,
    MAYBE_SUMMARY,
    NOTE,
    ORDINAL,
    TOTAL,
    hints,
    is_telling,
)
from edcem.tables.names import fold, plain
from edcem.tables.request import Header
from edcem.tables.sheet import EMPTY, Sheet

_DIGITS = re.compile(r"\d+")
_SAMPLE_ROWS = 200
_LAST_ROWS = 8
_LONGEST_LEGEND = 60
_LEAST_ABOVE_LEGEND = 4
_MOST_JUDGED = 50_000
_DEFINITION = re.compile(r"\w ?[=:] ?\w|表示|代表")


class NonItemRows:
    """Judges the rows below a header. `ids` and `fields` are columns."""

    def __init__(
        self, sheet: Sheet, paths: Sequence[Header], rows: Integers, ids: Sequence[int], fields: Sequence[int]
    ) -> None:
        self._sheet, self._paths, self._rows, self._ids = sheet, paths, rows, ids
        self._fields = set(fields) - set(ids)
        used = (sheet.cells[rows[:_SAMPLE_ROWS]] != EMPTY).any(axis=0) if sheet.transposed else None
        self._first = next((at for at, path in enumerate(paths) if path and (used is None or used[at])), 0)
        self._columns: dict[int, _Contents] = {}

    def suspects(self, filled: Integers) -> set[int]:
        """The positions among the rows that may hold no item. It is only these that Python looks at."""
        rows = self._rows
        # In a row with no values, the word that gives it away may be left of the id: 一 or 注.
        most = 2 if self._ids and self._first not in (*self._ids, *self._fields) else 1
        sparse = (filled[rows] <= most).nonzero()[0]
        found = set(self._unlike_items(sparse)) if len(sparse) and len(self._paths) > 1 else set()
        if self._merged_across:
            found.update(np.flatnonzero(np.isin(rows, list(self._merged_across))).tolist())
        if self._ids:
            found.update((self._sheet.cells[:, self._ids[0]][rows] == EMPTY).nonzero()[0].tolist())
        else:
            found.update(range(max(len(rows) - _LAST_ROWS, 0), len(rows)))
            if (filled[rows] == 2).any():
                found.update(np.flatnonzero(np.isin(rows, list(self._outside_the_data))).tolist())
        for column in self._ids or [self._first]:
            found.update(self._telling_names(column))
        return found

    def legend_start(self) -> int:
        """Where the last rows begin that hold only words which no row above has, as a legend does."""
        sheet, rows = self._sheet, self._rows
        start, is_marked = len(rows), False
        while sheet.headers is None and start > max(len(rows) - _LONGEST_LEGEND, _LEAST_ABOVE_LEGEND):
            cells = {at: cell for at, cell in enumerate(sheet.shown(int(rows[start - 1]))) if cell}
            if any(is_amount(cell) or is_gap(cell) for cell in cells.values()):
                break
            if any(self._column(at).has_label(cell) for at, cell in cells.items()):
                break
            is_marked = is_marked or any(_DEFINITION.search(plain(cell)) for cell in cells.values())
            start -= 1
        if start == len(rows):
            return start
        # An item with only new labels is likelier than a legend, unless it lacks the numbers that items have.
        is_apart = rows[start] - rows[start - 1] > 1 and rows[start - 1] - rows[0] < start
        lacks_numbers = any(self._column(at).holds_numbers for at in self._fields)
        return start if (is_marked or is_apart) and (lacks_numbers or (is_marked and is_apart)) else len(rows)

    @cached_property
    def _outside_the_data(self) -> set[int]:
        """The rows, such as a category's code and name, with cells only where full rows have none."""
        rows = self._rows[:_MOST_JUDGED]
        cells = self._sheet.cells[rows] != EMPTY
        counts = cells.sum(axis=1)
        used = cells[counts > 2].any(axis=0)
        return set(rows[(counts == 2) & ~(cells & used).any(axis=1)].tolist()) if used.any() else set()

    def _unlike_items(self, positions: Integers) -> Iterator[int]:
        """A table that is mostly gaps has many sparse rows, so the plain cases are settled in bulk."""
        sheet, rows = self._sheet, self._rows[positions]
        if self._ids:
            numbered = map(self._column(self._ids[0]).has_numbering, sheet.shown(rows, self._ids[0]))
            return (position for position, item in zip(positions.tolist(), numbered, strict=True) if not item)
        columns = (sheet.cells != EMPTY)[rows].argmax(axis=1)
        texts = sheet.shown(rows, columns)
        is_word = cache(
            lambda column, text: text and not is_amount(text) and not self._column(column).has_label(text)
        )
        return compress(positions.tolist(), map(is_word, columns.tolist(), texts))

    def _telling_names(self, column: int) -> Iterator[int]:
        sheet, path = self._sheet, self._paths[column]
        cells = sheet.cells[:, column][self._rows]
        texts = np.flatnonzero(cells > EMPTY)
        names = f"\0{sheet.texts.take(cells[texts]).joined()}\0" if len(texts) else ""
        starts = list(hints(names))
        if path and (header := f"\0{path[-1]}\0") in names:
            starts += [match.start() + 1 for match in re.finditer(re.escape(header), names)]
        at, position = 0, -1
        for start in sorted(starts):
            position, at = position + names.count("\0", at, start), start
            name = names[names.rfind("\0", 0, start) + 1 : names.find("\0", start)]
            if name in path or (is_telling(name) and (self._ids or not self._column(column).has_label(name))):
                yield int(texts[position])

    def holds_no_item(self, row: int, last: bool) -> bool:
        """`last` says that no item follows it."""
        cells = {column: cell for column, cell in enumerate(self._sheet.shown(row)) if cell}
        if len(cells) > 1 and all(cell in self._paths[column] for column, cell in cells.items()):
            return True  # the header again, after a page break
        return bool(cells) and (self._judge_by_id if self._ids else self._judge_by_cells)(row, cells, last)

    def _judge_by_id(self, row: int, cells: dict[int, str], last: bool) -> bool:
        text = next(iter(cells.values()))
        names = [cells[place] for place in self._ids if place in cells]
        keys = list(map(fold, names or [text]))
        if any(TOTAL.fullmatch(key) or ABOUT_COLUMNS.fullmatch(key) for key in keys):
            return True
        if last and ABBREVIATION.fullmatch(keys[0]):
            return True
        if row == self._rows[0] and cells.get(self._ids[0]) in self._paths[self._ids[0]]:
            return True  # a last row of the header, such as weights or years
        if names and self._column(self._ids[0]).has_numbering(names[0]):
            return False
        values = {place: cell for place, cell in cells.items() if place in self._fields and not is_gap(cell)}
        if any(is_amount(value) or self._column(place).has_label(value) for place, value in values.items()):
            return bool(names and MAYBE_SUMMARY.search(plain(names[0]))) and self._sums_up(row, values)
        if NOTE.match(plain(text)):
            return not (names and values) or ":" in plain(text) or text.startswith("#")
        if (len(cells) == 1 and row in self._merged_across) or (
            len(cells) > 2 and set(cells.values()) == {text}  # a merged row that was split and filled
        ):
            return True
        if values or not names:
            return not names and (not values or len(cells) == 1 or row in self._outside_the_data)
        if any(CATEGORY.match(plain(name)) for name in (text, names[0])):
            return True
        # A name with nothing beside it: in a narrow table, or one that a program made, it is an item of gaps.
        wide = sum(map(bool, self._paths)) > len(self._ids) + 2
        return len(cells) == 1 and wide and self._sheet.headers is None and len(self._rows) > 1

    def _judge_by_cells(self, row: int, cells: dict[int, str], last: bool) -> bool:
        words = {column: cell for column, cell in cells.items() if not is_amount(cell) and not is_gap(cell)}
        if not words:
            return False
        column, text = next(iter(words.items()))
        # In this order, since the second counts the whole column.
        return self._reads_as_non_item(row, cells, words, last) and not self._column(column).has_label(text)

    def _reads_as_non_item(self, row: int, cells: dict[int, str], words: dict[int, str], last: bool) -> bool:
        column, text = next(iter(words.items()))
        contents, key = self._column(column), fold(text)
        out_of_place = contents.holds_numbers or (column == self._first and contents.holds_names)
        if len(words) == 1 < len(cells):
            if TOTAL.fullmatch(key):
                return out_of_place or not key.isascii() or self._adds_up(cells)
            summary = ABOUT_COLUMNS.fullmatch(key) or (last and ABBREVIATION.fullmatch(key))
            return bool(summary) and (out_of_place or (column == self._first and not key.isascii()))
        if len(words) < len(cells) or 2 * len(cells) > max(len(self._paths), 2):
            return False
        if (
            row in self._merged_across
            or (len(cells) == 2 and row in self._outside_the_data)
            or NOTE.match(plain(text))
        ):
            return True
        if len(cells) > 1 or column != self._first or len(self._paths) == 1:
            return contents.holds_numbers and bool(re.fullmatch(ORDINAL, text))
        heads_numbers = contents.holds_numbers and not _DIGITS.search(text[:3])
        return heads_numbers or bool(CATEGORY.match(plain(text)) and (out_of_place or "、" in text))

    def _adds_up(self, cells: dict[int, str]) -> bool:
        """Whether the row's numbers are the sums of the rest of their columns."""
        totals = [(column, total) for column, cell in cells.items() if (total := number(cell))]
        return bool(totals) and all(
            math.isclose(self._column(column).total, 2 * total, rel_tol=1e-3) for column, total in totals[:3]
        )

    def _sums_up(self, row: int, cells: dict[int, str]) -> bool:
        """Whether the row's first numbers are the sums or the means of the sections above it."""
        sheet, above = self._sheet, self._rows[: self._rows.searchsorted(row)][: -_SAMPLE_ROWS - 1 : -1]
        amounts = {column: amount for column, cell in islice(cells.items(), 5) if (amount := _amount(cell))}
        items = ~np.array(list(map(is_telling, sheet.shown(above, self._ids[0]))), bool)
        if not amounts or not items.any():
            return False
        values = np.full((len(amounts), len(above)), np.nan)
        values[:, items] = [list(map(_amount, sheet.shown(above[items], column))) for column in amounts]
        counts, own = (values == values).cumsum(axis=1), np.array(list(amounts.values()))[:, None]
        section_ends = np.append(np.isnan(values).all(axis=0)[1:], True) & (counts > 1).any(axis=0)
        with np.errstate(all="ignore"):
            sums = np.nancumsum(values, axis=1)
            fits = np.isclose(sums, own, rtol=1e-3, atol=0)
            if len(amounts) > 1:  # one number is near the mean too often by chance
                fits |= np.isclose(sums / counts, own, rtol=0.01, atol=0)
        return bool((fits.all(axis=0) & section_ends).any())

    @cached_property
    def _merged_across(self) -> set[int]:
        return {merge.top for merge in self._sheet.merges if merge.right > merge.left}

    def _column(self, column: int) -> "_Contents":
        if column not in self._columns:
            self._columns[column] = _Contents(self._sheet, self._rows, column)
        return self._columns[column]


@dataclass
class _Contents:
    """What one column holds, found out only when a row is in doubt."""

    sheet: Sheet
    rows: Integers
    column: int

    def has_label(self, text: str) -> bool:
        """Whether the text recurs in a column of labels, and so is one of them."""
        return not self.holds_numbers and self._counts[text] > 1

    def has_numbering(self, name: str) -> bool:
        """Whether the name is numbered as items' are: M9 among M1 to M8."""
        return bool(_DIGITS.search(name)) and _DIGITS.sub("0", name) in self._numberings

    @cached_property
    def holds_numbers(self) -> bool:
        return 2 * sum(map(is_amount, self._sample)) > len(self._sample)

    @cached_property
    def holds_names(self) -> bool:
        return len(set(self._sample)) == len(self._sample)

    @cached_property
    def total(self) -> float:
        return sum((number(cell) or 0.0) * count for cell, count in self._counts.items())

    @cached_property
    def _sample(self) -> list[str]:
        cells = self.sheet.shown(self.rows[:_SAMPLE_ROWS], self.column)
        return [cell for cell in cells if not is_gap(cell) and not is_telling(cell)]

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self.sheet.shown(self.rows, self.column))

    @cached_property
    def _numberings(self) -> set[str]:
        rows = self.rows[:_SAMPLE_ROWS]
        names = self.sheet.shown(rows[(self.sheet.cells[rows] != EMPTY).sum(axis=1) > 1], self.column)
        return {_DIGITS.sub("0", name) for name in names if not NOTE.match(plain(name))}


def _amount(cell: str) -> float | None:
    return found[0] if (found := quantity(cell)) else None
