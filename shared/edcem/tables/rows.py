"""Tells the rows that hold items from titles, notes, categories and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from edcem.arrays import Integers
from edcem.language import Text, quoted
from edcem.problems import Note
from edcem.tables.heading import Heading
from edcem.tables.names import fold, plain
from edcem.tables.numerals import is_amount
from edcem.tables.sheet import EMPTY, Sheet
from edcem.tables.table import cell_name
from edcem.tables.words import GAPS_AMONG_NUMBERS

_AFTER = r"(?:\(.*\))?:?"
_TOTAL = re.compile(
    rf"(?:.{{0,20}}[合小总總][计計]|共[计計]|总和|總和|汇总|总数|(?:grand|sub-?)?totals?){_AFTER}"
)
_STATISTIC = re.compile(
    rf"(?:总?平均[值数數分]?|均[值数數]|中位[数數]|[标標][准準]差|最[大小][值]|[权權]重|[单單]位|方向|满分|"
    rf"average|mean|median|standarddeviation|maximum|minimum|weights?|units?|direction){_AFTER}"
)
_SHORT_STATISTIC = re.compile(rf"(?:sum|avg|sd|std|stdev|max|min|overall){_AFTER}")  # could also be a code
_NOTE = re.compile(
    r"```|[#*※†]\D|(?:[注註]|备注|備註|说明|說明|notes?|sources?|remarks?)(?:\d?[:.、\s]|$)|[^\W\d][^:]{0,20}:(?!\d)"
    r"|[一二三四五六七八九十]+[、.]|\([一二三四五六七八九十]+\)|.{1,20}[类類](?:药物?|药品)?$|.{8,}[。.]$",
    re.IGNORECASE,
)
# Finds, in all the names joined into one text, the few that are worth a closer look.
_SUSPECT_CHINESE = re.compile("[计計和总均位差值重向满注註明:：]")
_SUSPECT_LATIN = re.compile(
    r"\0(?:[#*`]|(?i:tot|s(?:u[bm]|d|t[ad]|ou)|gra|av|m(?:e[ad]|ax|in)|wei|uni|dir|ove|not|rem))"
)
_DIGITS = re.compile(r"\d+")
_SAMPLE_ROWS = 200
_LAST_ROWS = 8
_MOST_NAMED = 50
_MOST_NUMBERED = 1000


@dataclass(frozen=True, slots=True)
class Rows:
    items: Integers
    skipped: list[int]  # without the blank ones


def find_rows(
    sheet: Sheet, heading: Heading, filled: Integers, ids: Sequence[int], fields: Sequence[int]
) -> Rows:
    """`ids` and `fields` are columns. Merged ranges below the header are filled in, in place."""
    start = heading.rows.stop
    titles = filled[: heading.rows.start].nonzero()[0].tolist()
    # A caller who passes a DataFrame with no ids needs an answer for each row of it.
    every_row = sheet.headers is not None and not ids
    rows = np.arange(start, len(filled)) if every_row else filled[start:].nonzero()[0] + start
    if not len(rows) or not (ids or fields):
        return Rows(rows, titles)
    if sheet.merges:
        _fill_merges(sheet, start, across=False)
        filled = np.count_nonzero(sheet.cells != EMPTY, axis=1)
    judge = _Judge(sheet, heading, rows, ids, fields)
    skipped: list[int] = []
    following = len(rows)  # from here on, every row is skipped
    for at in sorted(judge.suspects(filled), reverse=True):
        if judge.is_aside(int(rows[at]), last=at == following - 1):
            skipped.append(at)
            following -= at == following - 1
    if sheet.merges:
        _fill_merges(sheet, start, across=True)
    return (
        Rows(np.delete(rows, skipped), titles + rows[skipped[::-1]].tolist())
        if skipped
        else Rows(rows, titles)
    )


def _fill_merges(sheet: Sheet, start: int, across: bool) -> None:
    left_to_fill = 2 * sheet.cells.size  # ranges cannot overlap, except in a file that is made to be slow
    for merge in sheet.merges:
        if merge.top >= start and (merge.right > merge.left if across else merge.bottom > merge.top):
            area = np.s_[
                merge.top : merge.bottom + 1, merge.left : (merge.right if across else merge.left) + 1
            ]
            for grid in (sheet.cells, sheet.formats):
                if (
                    grid is not None
                    and (part := grid[area]).size
                    and (left_to_fill := left_to_fill - part.size) >= 0
                ):
                    part[:] = part[0, 0]


class _Judge:
    def __init__(
        self, sheet: Sheet, heading: Heading, rows: Integers, ids: Sequence[int], fields: Sequence[int]
    ) -> None:
        self.sheet, self.heading, self.rows, self.ids, self.fields = sheet, heading, rows, ids, fields
        self.first = next((column for column, path in enumerate(heading.paths) if path), 0)
        self._contents: dict[int, _Contents] = {}

    def suspects(self, filled: Integers) -> set[int]:
        """The positions in `rows` that may hold no item. It is only these that Python looks at."""
        sheet, rows = self.sheet, self.rows
        found = set((filled[rows] == 1).nonzero()[0].tolist())
        if not self.ids:
            found.update(range(max(len(rows) - _LAST_ROWS, 0), len(rows)))
        for column in self.ids or [self.first]:
            cells = sheet.cells[:, column][rows]
            if self.ids and column == self.ids[0]:
                found.update((cells == EMPTY).nonzero()[0].tolist())
            names = "\0" + sheet.joined(cells)
            starts = [match.start() + 1 for match in _SUSPECT_LATIN.finditer(names)]
            if not names.isascii() or ":" in names:
                starts += [match.start() for match in _SUSPECT_CHINESE.finditer(names)]
            if (path := self.heading.paths[column]) and (header := f"\0{path[-1]}\0") in names:
                starts += [match.start() + 1 for match in re.finditer(re.escape(header), names)]
            at, position = 0, -1
            for start in sorted(starts):
                position, at = position + names.count("\0", at, start), start
                name = names[names.rfind("\0", 0, start) + 1 : names.find("\0", start)]
                if self._worth_a_look(name, column):
                    found.add(position)
        return found

    def _worth_a_look(self, name: str, column: int) -> bool:
        if name in self.heading.paths[column]:
            return True
        # Without ids, a word that recurs in a column of labels is one of them.
        return _is_special(name) and bool(self.ids or not self._is_label(column, name))

    def is_aside(self, row: int, last: bool) -> bool:
        """`last` says that no item follows it."""
        line = self.sheet.shown(row, slice(None))
        used = [column for column, cell in enumerate(line) if cell]
        if not used:
            return False
        paths = self.heading.paths
        if len(used) > 1 and all(line[column] in paths[column] for column in used):
            return True  # the header again, after a page break
        if self.ids:
            return self._is_aside_by_id(row, line, used, last)
        words = [c for c in used if not is_amount(line[c]) and fold(line[c]) not in GAPS_AMONG_NUMBERS]
        if not words or self._is_label(words[0], line[words[0]]):
            return False
        column, text = words[0], line[words[0]]
        key, among_numbers = fold(text), self._column(column).holds_numbers
        if len(words) == 1 and len(used) > 1:
            if _TOTAL.fullmatch(key) and (last or among_numbers or not key.isascii()):
                return True
            named = among_numbers or self._column(column).holds_names or not key.isascii()
            return named and bool(_STATISTIC.fullmatch(key) or (last and _SHORT_STATISTIC.fullmatch(key)))
        if len(words) < len(used) or len(used) > max(1, len(self.fields) // 2) or len(self.fields) == 1:
            return text.startswith("```")
        if self._spans(row) or _NOTE.match(plain(text)):
            return True
        return column == self.first and among_numbers and len(used) == 1 and not _DIGITS.search(text[:3])

    def _is_aside_by_id(self, row: int, line: Sequence[str], used: Sequence[int], last: bool) -> bool:
        names = [line[column] for column in self.ids if line[column]]
        for key in map(fold, names or [line[used[0]]]):
            if (
                _TOTAL.fullmatch(key)
                or _STATISTIC.fullmatch(key)
                or (last and _SHORT_STATISTIC.fullmatch(key))
            ):
                return True
        values = [line[column] for column in self.fields if line[column] and column not in self.ids]
        text = line[used[0]]
        if not names:
            if all(fold(value) in GAPS_AMONG_NUMBERS for value in values):
                return True
            if any(map(is_amount, values)):
                return False
            lone = len(used) == 1 and not self._is_label(used[0], text)
            return lone or self._spans(row) or bool(_NOTE.match(plain(text)))
        if len(used) > 1:
            remark = _NOTE.match(plain(text)) and (":" in plain(text) or text.startswith("#"))
            return (
                bool(remark)
                and not any(is_amount(v) or self._is_label(line.index(v), v) for v in values)
                and not self._fits(text)
            )
        if self._fits(text) or len(self.rows) == 1:
            return False
        # A name with nothing beside it: in a narrow table, or one that a program made, that is an item of gaps.
        kept_by_hand = self.sheet.headers is None and sum(map(bool, self.heading.paths)) > len(self.ids) + 2
        return kept_by_hand or self._spans(row) or bool(_NOTE.match(plain(text)))

    def _spans(self, row: int) -> bool:
        return row in self._merged_across

    @cached_property
    def _merged_across(self) -> set[int]:
        return {merge.top for merge in self.sheet.merges if merge.right > merge.left}

    def _column(self, column: int) -> "_Contents":
        if column not in self._contents:
            self._contents[column] = _Contents(self.sheet, self.rows, column)
        return self._contents[column]

    def _is_label(self, column: int, text: str) -> bool:
        return not self._column(column).holds_numbers and self._column(column).counts[text] > 1

    def _fits(self, name: str) -> bool:
        """Whether a name is numbered as other items' are: M9 among M1 to M8."""
        return self._column(self.ids[0]).patterns[_DIGITS.sub("0", name)] > 0 and bool(_DIGITS.search(name))


@dataclass
class _Contents:
    sheet: Sheet
    rows: Integers
    column: int

    @cached_property
    def _sample(self) -> list[str]:
        cells = self.sheet.shown(self.rows[:_SAMPLE_ROWS], self.column)
        return [cell for cell in cells if fold(cell) not in GAPS_AMONG_NUMBERS]

    @cached_property
    def holds_numbers(self) -> bool:
        return 2 * sum(map(is_amount, self._sample)) > len(self._sample)

    @cached_property
    def holds_names(self) -> bool:
        return len(set(self._sample)) == len(self._sample)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.sheet.shown(self.rows, self.column))

    @cached_property
    def patterns(self) -> Counter[str]:
        """Of the names that have something beside them."""
        rows = self.rows[:_SAMPLE_ROWS]
        rows = rows[np.count_nonzero(self.sheet.cells[rows] != EMPTY, axis=1) > 1]
        return Counter(_DIGITS.sub("0", name) for name in self.sheet.shown(rows, self.column))


@lru_cache(maxsize=1024)
def _is_special(name: str) -> bool:
    key = fold(name)
    return any(words.fullmatch(key) for words in (_TOTAL, _STATISTIC, _SHORT_STATISTIC)) or bool(
        _NOTE.match(plain(name))
    )


def describe_skipped(sheet: Sheet, skipped: Sequence[int]) -> Note:
    en, zh = [], []
    for count, row in enumerate(skipped[:_MOST_NUMBERED]):
        name = cell_name(0, row)[:-1] if sheet.transposed else str(row + 1)
        text = (
            quoted(next(filter(None, sheet.shown(row, slice(None)))), 24)
            if count < _MOST_NAMED
            else Text("", "")
        )
        en.append(f"{name} {text.en}".strip())
        zh.append(f"第 {name} {'列' if sheet.transposed else '行'}{text.zh}")
    more = len(skipped) - len(en)
    what = ("column" if sheet.transposed else "row") + ("s" if len(skipped) > 1 else "")
    text = Text(
        f"Skipped as a title, note, category or total, or for having no values: {what} {', '.join(en)}"
        + (f" and {more:,} more." if more else "."),
        f"已作为标题、注释、分类、合计或无数据的内容跳过：{'、'.join(zh)}"
        + (f"，另有 {more:,} 处。" if more else "。"),
    )
    return Note("skipped-rows", text)
