"""Which of a workbook's sheets holds the table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from edcem.language import Text, listed, quoted
from edcem.problems import InputError, Note
from edcem.tables.cells.words import INDICATOR_HEADINGS
from edcem.tables.formats.workbook import TOP_ROWS, Workbook
from edcem.tables.layout.column_matching import Wanted
from edcem.tables.layout.non_item_words import is_telling
from edcem.tables.layout.orientation import (
    names_across,
    names_down,
)
from edcem.tables.names import fold
from edcem.tables.sheet import EMPTY, Sheet

_SCHEME_SETTINGS = {"方向", "指标方向", "类型", "direction", "better", "kind"}
_WEIGHTS = {"权重", "weight"}


class _Merit(NamedTuple):
    """How likely a sheet is to be the one that is meant, with the weightiest sign first."""

    is_data: bool
    is_in_sight: bool  # not hidden, and with most of the wanted names
    names: int
    has_no_weights: bool
    size: int  # counts only where there are no names to go by


def _merit(sheet: Sheet, hidden: bool, wanted: Wanted) -> _Merit:
    size = int(np.count_nonzero(sheet.cells != EMPTY))
    names = max(len(names_across(sheet, wanted)), len(names_down(sheet, wanted)))
    likeness = _scheme_likeness(sheet.block(slice(20), slice(100)))
    in_sight = not hidden and 2 * names >= len(wanted.keys)
    return _Merit(size > 0 and likeness < 2, in_sight, names, not likeness, 0 if names else size)


def choose_sheets(book: Workbook, wanted: Wanted, may_be_several: bool) -> list[Sheet]:
    """The sheet that fits best or, if `may_be_several`, each assessor's."""
    merits: dict[str | None, _Merit] = {}
    for name, hidden in book.hidden.items():
        sheet = book.sheet(name, TOP_ROWS)
        merit = _merit(sheet, hidden, wanted)
        if not merits or merit > max(merits.values()):
            best = sheet
        merits[name] = merit
    equals = [name for name, merit in merits.items() if merit == merits[best.name]]
    if may_be_several and merits[best.name].names:
        # A sheet that lacks a few columns is still an assessor's, and one of totals or means is nobody's.
        own = [
            name
            for name, merit in merits.items()
            if merit.is_data and merit.is_in_sight and not is_telling(str(name))
        ]
        if own[1:]:
            return [book.sheet(name) for name in own]
    if len(equals) > 1 and merits[best.name].names:
        names = listed(equals)
        text = Text(
            f"The sheets {names.en} all have the wanted columns. Choose one with the option `sheet`. "
            "If each is one assessor's, set `assessor` in the scheme.",
            f"工作表{names.zh}都含有所需的列。请用选项 `sheet` 选择其一。"
            "若每位评价人各一张表，请在评价方案中设置 `assessor`。",
        )
        raise InputError.of("ambiguous-sheet", text)
    sheet = best if best.complete else book.sheet(best.name)
    rivals = [
        name for name, merit in merits.items() if name != best.name and merit.is_data and merit.is_in_sight
    ]
    if not rivals:
        return [sheet]
    shown, others = quoted(sheet.name), listed(rivals)
    said = Text(
        f"The sheet {shown.en} was read, and not {others.en}. Choose another with the option `sheet`.",
        f"读取的是工作表{shown.zh}，而非{others.zh}。如需其他工作表，请用选项 `sheet` 指定。",
    )
    return [replace(sheet, notes=(*sheet.notes, Note("sheet", said)))]


def _scheme_likeness(rows: Iterable[Sequence[str]]) -> int:
    """2 for the top rows of a scheme, 0 for data; 1 with only weights, which a paper's data may have too."""
    lines = [{fold(cell).partition("(")[0] for cell in row} for row in rows]
    headings = set[str]().union(*(line for line in lines if line & INDICATOR_HEADINGS))
    return 2 if headings & _SCHEME_SETTINGS else 1 if headings & _WEIGHTS else 0
