"""The sheets that experts hand in, and whose and of which round each part of them is."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from edcem.files import File, FilePath
from edcem.language import Text, listed, quoted
from edcem.problems import Note, Place, Problem
from edcem.schemes.sheets.vocabulary import NUMERALS
from edcem.tables.grid import Grid, read_grids
from edcem.tables.limits import too_large
from edcem.tables.names import fold, plain
from edcem.tables.source import open_source
from edcem.tables.table import cell_name

MOST_CELLS = 500_000
_MOST_SIGNATURE_CELLS = 8
EXPERT = Text("Expert", "专家")
EXPERT_WORD = re.compile(r"(?:[专專]家|评委|expert|rater|respondent)(?:姓名|编号|序号|name|id|no\.?)?|姓名")
_WHO = r"(?:[专專]家|评委|expert|rater|respondent) ?(?:姓名|[签簽][名字]|编号|序号|name|id|no\.?)?|姓名"
_FIELD = r"\S{0,4}(?:日期|时间|单位|职称|职务|专业|电话|科室)|date|institution|affiliation|title|e-?mail"
# A row's cells are joined by tabs. A name ends where the row does, or where the form's next field begins.
_FILLED_IN = rf"(?!(?:{_FIELD}) ?(?:[:\t]|$))(?=[^\W_])"  # not a line to write on, nor the next field
_NAME = rf"{_FILLED_IN}(?P<name>[^\t:]{{1,31}}?)(?:\s+(?:{_FIELD}).*)?$"
_REMARK = r"[^\t]*(?:\t[^\t]*)?$"  # the rest of the cell, and at most one more
_SIGNATURES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:(?:^|\s)(?:{_WHO}|填[表写]人|[签簽][名字])|(?:^|\t)(?:name|signature)) ?:\s*{_NAME}",
        rf"^(?:{_WHO}) ?: ?{_FILLED_IN}(?P<name>[^\t]{{1,31}}){_REMARK}",
        rf"^(?P<name>(?:[专專]家|评委|expert) ?(?:\d+|[a-z]\b|[甲乙丙丁{NUMERALS}]+)){_REMARK}",
        rf"^(?:{_WHO})\t{_NAME}",
    )
]
ROUND = re.compile(rf"第([{NUMERALS}]|\d\d?)[轮輪]|round[-_]?(\d\d?)")


@dataclass(frozen=True, eq=False)
class ExpertSheet:
    grid: Grid  # without its blank rows
    rows: Sequence[int]  # the sheet's own number for each, from 0
    file: str
    name: str  # as messages give it
    turned: bool = False

    def place(self, row: int, column: int) -> Place:
        row, column = (column, row) if self.turned else (row, column)
        return Place(self.grid.name, cell_name(self.rows[row], column), self.rows[row] + 1)

    def problem(self, code: str, text: Text, row: int, column: int) -> Problem:
        """With several files, a sheet's name alone would not say where to look."""
        file = quoted(self.file)
        said = Text(f"{text.en} (In {file.en}.)", f"{text.zh}（文件{file.zh}）")
        return Problem(code, said, self.place(row, column))

    def signatures(self) -> dict[int, str]:
        """By row: the expert whom it names, as in 专家 3, or 专家： with a name beside it."""
        found = {}
        for row, line in enumerate(self.grid.rows):
            if 0 < len(cells := [cell for cell in line if cell]) <= _MOST_SIGNATURE_CELLS:
                text = "\t".join(plain(cell[:200]) for cell in cells)
                if signed := next(filter(None, (pattern.search(text) for pattern in _SIGNATURES)), None):
                    found[row] = signed["name"]
        return found

    @property
    def round(self) -> int:
        """1 unless the sheet's name, its title or the file's name says otherwise."""
        titles = [cell for line in self.grid.rows[:2] for cell in line[:1]]
        return next(filter(None, map(round_in, [self.grid.name or "", *titles, self.file])), 1)


def round_in(text: str) -> int | None:
    """The number of the round that a text such as 第二轮 or "round 2" names."""
    found = ROUND.search(fold(text))
    word = found and (found[1] or found[2])
    return None if not word else int(word) if word.isdigit() else NUMERALS.index(word) + 1


def read_expert_sheets(files: Sequence[File | FilePath], encoding: str | None) -> Iterator[ExpertSheet]:
    """Every sheet in sight that holds something, each under a name of its own."""
    opened = [open_source(file) for file in files]
    names = _numbered([Path(file.name).name for file in opened])
    cells = 0
    for file, name in zip(opened, names, strict=True):
        grids = [grid for grid in read_grids(file, encoding) if any(map(any, grid.rows)) and not grid.hidden]
        for grid in grids:
            if (cells := cells + len(grid.rows) * len(grid.rows[0])) > MOST_CELLS:
                raise too_large(
                    Text("What the experts handed in", "专家的表格"), MOST_CELLS, Text("cells", "个单元格")
                )
            stem = name.replace(Path(file.name).suffix, "")
            parts = [stem] * (len(files) > 1 or len(grids) == 1) + [grid.name or ""] * (len(grids) > 1)
            rows = [row for row, line in enumerate(grid.rows) if any(line)]
            yield ExpertSheet(
                replace(grid, rows=[grid.rows[row] for row in rows]), rows, name, " / ".join(parts)
            )


def _numbered(names: Sequence[str]) -> list[str]:
    """Questionnaires often come back under the one name that they went out with."""
    stems = [Path(name).stem for name in names]
    counts, seen = Counter(stems), Counter[str]()
    numbered = []
    for name, stem in zip(names, stems, strict=True):
        seen[stem] += 1
        numbered.append(f"{name} #{seen[stem]}" if counts[stem] > 1 else name)
    return numbered


def answered_twice(expert: str, earlier: ExpertSheet) -> Text:
    """The message for a second answer to one question from one expert."""
    who, where = quoted(expert), quoted(earlier.name)
    return Text(
        f"{who.en} has answered this already, in {where.en}. Keep one answer, or give each expert a name of "
        "their own.",
        f"{who.zh}已在{where.zh}中作答。请只保留一份；若为不同的专家，请使用不同的姓名或编号。",
    )


def unused_notes(sheets: Sequence[ExpertSheet], used: Collection[str]) -> list[Note]:
    """A note on the sheets that gave no answer. `used` are the names of the others."""
    unused = [sheet.name for sheet in sheets if sheet.name not in used]
    names = listed(unused)
    text = Text(f"No answers were found in {names.en}.", f"{names.zh}中没有找到任何作答。")
    return [Note("no-answers", text)] if unused else []
