"""Pairwise judgements as experts keep them: square matrices, or lists of pairs, anywhere on one sheet."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text, listed, quoted
from edcem.problems import Problem
from edcem.schemes.sheets.notation import NotationError, amount
from edcem.schemes.sheets.vocabulary import PLACEHOLDERS
from edcem.tables.names import fold, nearest
from edcem.weighting.criteria import Criteria, WeighedCriterion, codes, spellings
from edcem.weighting.sheets.answers import Answer, read_ratio
from edcem.weighting.sheets.expert_sheets import ExpertSheet
from edcem.weighting.sheets.pair_lists import read_pair_lists

MOST_COMPARED = 100
_SAME_NAMES = Text(
    "A matrix needs the same names across and down, in one order.",
    "判断矩阵横向与纵向的指标名称及顺序应一致。",
)


@dataclass
class Judgements:
    """One expert's comparisons of one family of siblings."""

    parent: WeighedCriterion
    expert: str  # "" until an unsigned one is named after its sheet
    sheet: ExpertSheet
    start: tuple[int, int]
    answers: dict[tuple[int, int], Answer] = field(default_factory=dict)  # by positions among the siblings
    blanks: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)  # the cells left empty

    def answer(self, first: int, second: int) -> Answer:
        return self.answers.get((first, second)) or self.answers[second, first]

    def matrix(self) -> Floats:
        size = len(self.parent.children)
        matrix = np.ones((size, size))
        # Where both halves are given, the larger is exact and the smaller may be rounded.
        for (first, second), answer in sorted(self.answers.items(), key=lambda item: item[1].ratio):
            matrix[first, second], matrix[second, first] = answer.ratio, 1 / answer.ratio
        return matrix


def read_judgements(sheet: ExpertSheet, criteria: Criteria, problems: list[Problem]) -> list[Judgements]:
    """The matrices and lists on this sheet that have any answer. Faulty cells are added to `problems`."""
    reader = _JudgementReader(sheet, criteria, problems)
    return [one for one in (*reader.matrices(), *reader.lists()) if one.answers]


class _JudgementReader:
    def __init__(self, sheet: ExpertSheet, criteria: Criteria, problems: list[Problem]) -> None:
        self.sheet, self.criteria, self.problems = sheet, criteria, problems
        self.rows, self.signatures = sheet.grid.rows, list(sheet.signatures().items())
        self.in_matrices: set[int] = set()

    def matrices(self) -> Iterator[Judgements]:
        inside = np.zeros((len(self.rows), len(self.rows[0])), bool)
        for top, line in enumerate(self.rows[:-2]):
            for left in range(len(line) - 2):
                if not line[left + 1] or inside[top, left + 1]:
                    continue
                size = self._size(top, left)
                inside[top : top + size + 1, left + 1 : left + size + 1] = size > 1
                if size > 1 or self._is_garbled(top, left):
                    self.in_matrices.update(range(top, top + size + 1))
                if size > 1 and (judged := self._matrix(top, left, size)):
                    yield judged

    def lists(self) -> Iterator[Judgements]:
        latest: dict[tuple[WeighedCriterion, str | None], Judgements] = {}
        for pair in read_pair_lists(self.sheet, self.criteria, self.in_matrices, self.problems):
            parent = pair.first.parent
            assert parent
            key = (parent, pair.expert)
            at = (parent.children.index(pair.first), parent.children.index(pair.second))
            signed = self._expert(pair.cell[0])
            known = latest.get(key)
            if (
                known is None
                or at in known.answers
                or at in known.blanks
                or self._expert(known.start[0]) != signed
            ):
                if known:
                    yield known
                known = latest[key] = Judgements(parent, pair.expert or signed, self.sheet, pair.cell)
            if pair.ratio is None:
                known.blanks[at] = pair.cell
            else:
                known.answers[at] = Answer(pair.ratio, pair.cell)
        yield from latest.values()

    def _expert(self, row: int) -> str:
        """Who signed above this row; or else the one who signed at the foot of the sheet."""
        if len(self.signatures) == 1 and self.signatures[0][0] >= len(self.rows) - 2:
            return self.signatures[0][1]
        above = bisect_right(self.signatures, row, key=lambda signature: signature[0])
        return self.signatures[above - 1][1] if above else ""

    def _size(self, top: int, left: int) -> int:
        """How many names across from this corner are also the names down from it."""
        size, most = 0, min(len(self.rows) - top, len(self.rows[top]) - left, MOST_COMPARED + 2) - 1
        while (
            size < most
            and (across := self.rows[top][left + size + 1])
            and (down := self.rows[top + size + 1][left])
        ):
            if not self._is_name(across) or not self._same(across, down):
                break
            size += 1
        # In a list of pairs names recur too, but with more names between them.
        return 0 if size and self.criteria.named(self.rows[top + 1][left + 1]) else size

    def _is_garbled(self, top: int, left: int) -> bool:
        """Reports a matrix whose first names across and down differ, which would otherwise be passed over."""
        across = self.rows[top][left + 1 : left + 3]
        down = [line[left] for line in self.rows[top + 1 : top + 3]]
        sides = (
            all(map(self._is_name, side)) and any(map(self.criteria.named, side)) for side in (across, down)
        )
        if self.rows[top + 1][left + 1] != "1" or not all(sides):
            return False
        self.problems.append(self.sheet.problem("incomplete-matrix", _SAME_NAMES, top, left))
        return True

    def _is_name(self, text: str) -> bool:
        return bool(self.criteria.named(text)) or (any(map(str.isalpha, text)) and not text[0].isdigit())

    def _same(self, across: str, down: str) -> bool:
        one, other = self.criteria.named(across), self.criteria.named(down)
        if one and other:
            return not set(one).isdisjoint(other)
        return bool(codes(across) & codes(down) or set(spellings(across)) & set(spellings(down)))

    def _matrix(self, top: int, left: int, size: int) -> Judgements | None:
        cells = [line[left + 1 : left + size + 1] for line in self.rows[top + 1 : top + size + 1]]
        diagonal = [amount(cells[at][at]) for at in range(size)]
        # A working table, such as the matrix with its columns scaled to sum to 1, or one left blank.
        if all(one and 0 < one[0] < 1 for one in diagonal) or not any(
            amount(cell) for line in cells for cell in line
        ):
            return None
        members = self._members(top, left, size)
        if not members or not members[0].parent:
            return None
        siblings = members[0].parent.children
        judged = Judgements(members[0].parent, self._expert(top), self.sheet, (top, left))
        for row, column in np.ndindex(size, size):
            text, cell = cells[row][column], (top + row + 1, left + column + 1)
            at = siblings.index(members[row]), siblings.index(members[column])
            try:
                if fold(text) in PLACEHOLDERS:
                    judged.blanks[at] = cell
                elif row != column:
                    judged.answers[at] = Answer(read_ratio(text, self.sheet.grid.decimal_comma), cell)
                elif diagonal[row] != (1, ""):
                    raise NotationError(
                        Text("A criterion compared with itself is 1.", "指标与自身比较应为 1。")
                    )
            except NotationError as error:
                judged.blanks[at] = cell
                self.problems.append(self.sheet.problem("bad-judgement", error.text, *cell))
        return judged

    def _members(self, top: int, left: int, size: int) -> list[WeighedCriterion]:
        """The siblings that the matrix names, in its order; none, after a report, if it names others."""
        names = [(self.rows[top + at][left], self.rows[top][left + at]) for at in range(1, size + 1)]
        choices = [self.criteria.named(down) or self.criteria.named(across) for down, across in names]
        parents = [one.parent for found in choices for one in found if one.parent]
        parent = max(parents, key=parents.count, default=None)
        members = [next((one for one in found if one.parent is parent), None) for found in choices]
        siblings = parent.children if parent else self.criteria.all
        unused = [one.name for one in siblings if one not in members]
        for at, member in enumerate(members):
            if member is None or member in members[:at]:
                shown, near = quoted(names[at][0]), nearest(names[at][0], unused)
                text = Text(
                    f"{shown.en} is not among the scheme's criteria for this matrix.",
                    f"{shown.zh}不是评价方案中该组的指标。",
                )
                if near:
                    text += Text(f"Did you mean {quoted(near).en}?", f"是否应为{quoted(near).zh}？")
                self.problems.append(self.sheet.problem("unknown-criterion", text, top + at + 1, left))
                return []
        if unused:
            missing = listed(unused)
            text = Text(f"This matrix lacks {missing.en}.", f"该判断矩阵缺少{missing.zh}。") + _SAME_NAMES
            self.problems.append(self.sheet.problem("incomplete-matrix", text, top, left))
            return []
        return [member for member in members if member]
