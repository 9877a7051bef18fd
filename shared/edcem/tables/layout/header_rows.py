"""Finds the rows that head a table, and gives each column its name and the groups above it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from edcem.arrays import Integers
from edcem.tables.cells.parse_number import is_amount
from edcem.tables.cells.units import header_unit, known_unit
from edcem.tables.cells.words import is_gap
from edcem.tables.layout.column_matching import Wanted
from edcem.tables.names import fold, plain
from edcem.tables.request import HEADER_ROWS, Header
from edcem.tables.sheet import EMPTY, MergedRange, Sheet

SEARCHED_ROWS = HEADER_ROWS.most
_MOST_ROWS = 5
_SAMPLE_ROWS = 30
_UNIT_WORDS = frozenset(["单位", "單位", "计量单位", "unit", "units"])
_REMARK = re.compile(r"^(?:#|```)|:")
_FOOTNOTE = re.compile(r"[*※†].{6}|(?:[注註]|notes?)[:\s]|.{20,}[。.]$", re.IGNORECASE | re.DOTALL)
_IN_BRACKETS = re.compile(r"\([^()]*\)")


@dataclass(frozen=True, slots=True)
class HeaderRows:
    rows: range
    paths: Sequence[Header]  # by column; () for one with no header
    units: dict[int, str] = field(default_factory=dict)  # by column, from a row of units

    def unit_of(self, column: int) -> str | None:
        return None if column < 0 else self.units.get(column) or header_unit(self.paths[column])


def find_heading(sheet: Sheet, filled: Integers, wanted: Wanted, count: int | None) -> HeaderRows:
    """`filled` is the number of cells in each row; `count` that of header rows, if the user gave it."""
    if sheet.headers is not None:
        paths = [path if path[-1] else () for path in sheet.headers]
        return HeaderRows(range(sheet.header_rows), paths)
    return _Search(sheet, filled, wanted).heading(count)


class _Search:
    def __init__(self, sheet: Sheet, filled: Integers, wanted: Wanted) -> None:
        self.sheet, self.filled, self.wanted = sheet, filled, wanted
        self.rows: list[int] = filled.nonzero()[0][:SEARCHED_ROWS].tolist()
        self.line = cache(sheet.shown)

    def heading(self, count: int | None) -> HeaderRows:
        if not self.rows:
            return HeaderRows(range(0), [()] * self.sheet.cells.shape[1])
        top = bottom = named = self._anchor()
        seen = self.wanted.among(self.line(top))
        while top - 1 in self.rows and bottom - top + 1 < _MOST_ROWS and self._groups(top - 1, seen):
            top -= 1
            seen |= self.wanted.among(self.line(top))
        while bottom + 1 in self.rows and bottom - top + 1 < _MOST_ROWS:
            if self._names_more(bottom + 1, seen):
                named = bottom + 1
                seen |= self.wanted.among(self.line(named))
            elif not self._continues(top, bottom + 1):
                break
            bottom += 1
        if count is not None and count != bottom - top + 1:
            # Counted from the first row in use, so that a count which includes the title loses no item.
            bottom = min(max(named if seen else 0, self.rows[0] + count - 1), len(self.filled) - 1)
            top = max(bottom - count + 1, self.rows[0])
            while top < bottom and not self._groups(top, set()):
                top += 1
        return self._name_columns(range(top, bottom + 1))

    def _anchor(self) -> int:
        """The row with most of the wanted names or, if none has any, the first that spans the table."""
        widest = int(self.filled[self.rows].max())
        best, most = self.rows[0], (0, False)
        for row in self.rows if self.wanted.keys else ():
            score = (len(self.wanted.among(self.line(row))), self.filled[row] >= min(2, widest))
            if score > most:
                best, most = row, score
            if most == (len(self.wanted.keys), True):
                break
        if most[0]:
            return best
        rows = self.rows
        if self._numbers_the_columns(rows[0]):
            rows = [row for row in rows if not self._numbers_the_columns(row)]
        for before, row in zip([rows[0], *rows], rows, strict=False):
            cells = list(filter(None, self.line(row)))
            if 2 * len(cells) > widest and not plain(cells[0]).endswith(":"):
                is_data = 2 * sum(map(is_amount, cells)) >= len(cells)
                return before if is_data and self.filled[before] > 1 else row
        return best

    def _numbers_the_columns(self, row: int) -> bool:
        """Whether a row is 1, 2, 3 and so on, above a row of names."""
        numbers = [cell for cell in self.line(row) if is_amount(cell)]
        if len(numbers) < 2 or numbers != [str(number + 1) for number in range(len(numbers))]:
            return False
        return row + 1 in self.rows and not any(map(is_amount, self.line(row + 1)))

    def _groups(self, row: int, seen: set[str]) -> bool:
        """Whether a row above the header holds groups, and is not a title or a remark."""
        cells = self.line(row)
        if self.wanted.among(cells) - seen:
            return True
        if self._numbers_the_columns(row):
            return False
        used = [column for column, cell in enumerate(cells) if cell and not _FOOTNOTE.match(plain(cell))]
        first = next((column for column, cell in enumerate(self.line(row + 1)) if cell), 0)
        lone = len(used) == 1 and used[0] <= first
        return bool(used) and not lone and not any(_REMARK.search(plain(cells[column])) for column in used)

    def _names_more(self, row: int, seen: set[str]) -> bool:
        if len(seen) == len(self.wanted.keys):
            return False
        cells = self.line(row)
        return bool(self.wanted.among(cells) - seen) and not any(
            is_amount(cell) and not self.wanted.among([cell]) for cell in cells
        )

    def _continues(self, top: int, row: int) -> bool:
        """Whether the row below the header is a part of it. In doubt it is data, where a fault shows."""
        if any(top <= merge.top < row <= merge.bottom for merge in self.sheet.merges):
            return True
        cells, above = self.line(row), [self.line(earlier) for earlier in range(top, row)]
        id_columns = [self.wanted.id_column(line) for line in above]
        for line, column in zip(above, id_columns, strict=True):
            if column is not None and fold(cells[column]) not in ("", "-", fold(line[column]), *_UNIT_WORDS):
                return False
        if any(map(is_amount, cells)) or list(map(fold, cells)) == list(map(fold, above[-1])):
            return False
        below = [self.line(later) for later in self.rows if row < later <= row + _SAMPLE_ROWS]
        words = [column for column, cell in enumerate(cells) if not is_gap(cell)]
        if any(line[column] == cells[column] for line in below for column in words):
            return False
        has_id = any(column is not None for column in id_columns)

        def is_usual(column: int, test: Callable[[str], bool]) -> bool:
            return 2 * sum(test(line[column]) for line in below) > len(below)

        over_numbers = [
            c for c in words if not any(map(str.isdigit, cells[c][:2])) and is_usual(c, is_amount)
        ]
        if self._is_units(row, above):
            # A row of gaps could be a patient who needs a prediction.
            only_dashes = not words and self.wanted.others and not any("-" in line for line in below)
            return has_id or bool(over_numbers) or only_dashes
        first = next((column for column, cell in enumerate(above[-1]) if cell), len(cells))
        under_group = any(c > first and not above[-1][c] and is_usual(c, bool) for c in words)
        return len(words) > 1 and (
            under_group or len({cells[c] for c in over_numbers}) >= (1 if has_id else 2)
        )

    def _is_units(self, row: int, above: Sequence[Sequence[str]]) -> bool:
        return bool(above) and all(
            is_gap(cell)
            or fold(cell) in _UNIT_WORDS
            or (known_unit(cell) and any(line[column] for line in above))
            for column, cell in enumerate(self.line(row))
        )

    def _name_columns(self, rows: range) -> HeaderRows:
        lines, named, units = [list(self.line(row)) for row in rows], list(rows), {}
        if self._is_units(rows[-1], lines[:-1]):
            units = {column: unit for column, cell in enumerate(lines.pop()) if (unit := known_unit(cell))}
            named.pop()
        for line in lines[:-1]:
            for column, cell in enumerate(line):
                is_remark = lines[-1][column] and _IN_BRACKETS.fullmatch(plain(cell)) and not known_unit(cell)
                if (is_remark or _FOOTNOTE.match(plain(cell))) and not self.wanted.among([cell]):
                    line[column] = ""
        paths: list[Header] = [()] * len(lines[0])
        for level, row in enumerate(named):
            line, below = lines[level], lines[level + 1 :]
            merges = [
                merge
                for merge in self.sheet.merges
                if merge.top == row and any(line[merge.left : merge.left + 1])
            ]
            ends = {merge.left: merge.right for merge in merges}
            for merge in merges:
                if not any(any(lower[merge.left : merge.right + 1]) for lower in below):
                    self._move_to_data(line, merge, rows.stop)
            # A group's name reaches to the end of its merged range or, if no group has one, to the next name.
            is_open = not any(merge.right > merge.left for merge in merges)
            group, parent, end = "", paths[0], 0
            for column, cell in enumerate(line):
                has_child = any(lower[column] for lower in below)
                if cell:
                    group, parent = cell, paths[column]
                    end = ends.get(column, len(paths) if is_open and has_child else column)
                elif not (has_child and column <= end and paths[column] == parent):
                    group = ""
                if group and paths[column][-1:] != (group,):
                    paths[column] += (group,)
        return HeaderRows(rows, paths, units)

    def _move_to_data(self, line: list[str], merge: MergedRange, first_row: int) -> None:
        """A name that is merged over several columns belongs to the one that holds the values."""
        area = self.sheet.cells[first_row : first_row + SEARCHED_ROWS, merge.left : merge.right + 1]
        filled = self.filled[first_row : first_row + SEARCHED_ROWS]
        counts = (area[filled > min(2, filled.max(initial=0) - 1)] != EMPTY).sum(axis=0)  # not categories
        if counts.max() > 2 * counts[0] and not line[column := merge.left + int(counts.argmax())]:
            line[column], line[merge.left] = line[merge.left], ""
