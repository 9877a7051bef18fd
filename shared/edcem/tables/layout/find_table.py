"""Finds the sheet that holds the table, and which way round the table is."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from edcem.files import File
from edcem.language import Text, listed, quoted
from edcem.options import bad_option
from edcem.problems import InputError, Note
from edcem.tables.cells.words import INDICATOR_HEADINGS
from edcem.tables.edits import apply_edits
from edcem.tables.formats.dataframes import read_frame, read_json, read_records
from edcem.tables.formats.values import cells_of
from edcem.tables.formats.workbook import TOP_ROWS, Workbook, open_workbook, sheet_named
from edcem.tables.layout.column_matching import Wanted
from edcem.tables.layout.header_rows import SEARCHED_ROWS
from edcem.tables.layout.non_item_words import is_telling
from edcem.tables.layout.orientation import (
    MAYBE_ACROSS,
    TURNED,
    has_indicator_corner,
    signs_of_running_across,
)
from edcem.tables.names import fold
from edcem.tables.request import Layout, Source
from edcem.tables.sheet import EMPTY, Sheet
from edcem.tables.source import is_frame, listed_sources, open_source

_SEARCHED_COLUMNS = 6
_SEARCHED_DOWN = 2_500
_SCHEME_SETTINGS = {"方向", "指标方向", "类型", "direction", "better", "kind"}
_WEIGHTS = {"权重", "weight"}


def open_sheets(source: Source, wanted: Wanted, layout: Layout) -> list[tuple[str, Sheet]]:
    """The table's sheet, or each assessor's, with its name; turned so that each item is a row."""
    if layout.header_rows is not None and layout.header_rows not in range(1, SEARCHED_ROWS + 1):
        text = Text(
            f"The number of header rows must be from 1 to {SEARCHED_ROWS}, not {layout.header_rows!r}.",
            f"表头行数必须在 1 到 {SEARCHED_ROWS} 之间，不能是 {layout.header_rows!r}。",
        )
        raise bad_option("header_rows", text)
    sources = listed_sources(source) or [source]
    # Without fields, each table would have its own.
    named = [
        part
        for one in sources[: 1 if wanted.others else None]
        for part in _load(one, wanted, layout, len(sources) > 1)
    ]
    if named[1:] and (layout.edits or layout.skip_rows):
        text = Text(
            "There is a table for each assessor, so a cell or a row's number could be in any of them. "
            "Make the change in the file itself.",
            "每位评价人各有一张表，无法确定单元格或行号指的是哪一张。请直接在文件中修改。",
        )
        raise bad_option("edits" if layout.edits else "skip_rows", text)
    uses, sheets = Counter(name for name, _ in named), []
    for at, (name, sheet) in enumerate(named):
        name = f"{name} ({at + 1})" if name and uses[name] > 1 else name or str(at + 1)
        if len(sources) > 1:
            sheet = replace(sheet, name=name)
        if layout.edits or sheet.merges:  # both are written into the cells
            sheet = sheet.copy()
        if layout.edits:
            sheet = apply_edits(sheet, layout.edits)
        sheets.append((name, _turned(sheet, wanted, layout.transpose)))
    return sheets


def _load(source: Source, wanted: Wanted, layout: Layout, is_one_of_several: bool) -> list[tuple[str, Sheet]]:
    if is_frame(source):
        return [("", read_frame(source, wanted.headers, wanted.lacks_id))]
    if not isinstance(source, File | str | os.PathLike):
        return [("", read_records([source]))]
    file = open_source(source)
    name = PurePath(file.name).stem
    if file.suffix == ".json":
        return [(name, read_json(file))]
    book = open_workbook(file, layout.encoding)
    if layout.sheet is not None:
        return [(name, book.sheet(sheet_named(book, str(layout.sheet))))]
    if len(book.hidden) == 1:
        return [(name, book.sheet(next(iter(book.hidden))))]
    sheets = _choose(book, wanted, wanted.has_assessors and not is_one_of_several and not wanted.others)
    return [(str(sheet.name) if sheets[1:] else name, sheet) for sheet in sheets]


class _Merit(NamedTuple):
    """How likely a sheet is to be the one that is meant, with the weightiest sign first."""

    is_data: bool
    is_in_sight: bool  # not hidden, and with most of the wanted names
    names: int
    has_no_weights: bool
    size: int  # counts only where there are no names to go by


def _merit(sheet: Sheet, hidden: bool, wanted: Wanted) -> _Merit:
    size = int(np.count_nonzero(sheet.cells != EMPTY))
    names = max(len(_names_across(sheet, wanted)), len(_names_down(sheet, wanted)))
    likeness = scheme_likeness(sheet.block(slice(20), slice(100)))
    in_sight = not hidden and 2 * names >= len(wanted.keys)
    return _Merit(size > 0 and likeness < 2, in_sight, names, not likeness, 0 if names else size)


def _choose(book: Workbook, wanted: Wanted, may_be_several: bool) -> list[Sheet]:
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


def scheme_likeness(rows: Iterable[Sequence[str]]) -> int:
    """2 for the top rows of a scheme, 0 for data; 1 with only weights, which a paper's data may have too."""
    lines = [{fold(cell).partition("(")[0] for cell in row} for row in rows]
    headings = set[str]().union(*(line for line in lines if line & INDICATOR_HEADINGS))
    return 2 if headings & _SCHEME_SETTINGS else 1 if headings & _WEIGHTS else 0


def _names_across(sheet: Sheet, wanted: Wanted) -> set[str]:
    """The wanted names in the row that has most."""
    if sheet.headers is not None:
        return wanted.among([path[-1] for path in sheet.headers])
    return _best_line((sheet.shown(row) for row in range(min(SEARCHED_ROWS, len(sheet.cells)))), wanted)


def _names_down(sheet: Sheet, wanted: Wanted) -> set[str]:
    columns = range(min(_SEARCHED_COLUMNS, sheet.cells.shape[1]))
    return _best_line((sheet.shown(slice(_SEARCHED_DOWN), column) for column in columns), wanted)


def _best_line(lines: Iterable[list[str]], wanted: Wanted) -> set[str]:
    found: set[str] = set()
    for line in lines if wanted.keys else ():
        found = max(found, wanted.among(line), key=len)
        if len(found) == len(wanted.keys):
            break
    return found


def _turned(sheet: Sheet, wanted: Wanted, transpose: bool | None) -> Sheet:
    """The sheet with its items as rows: as the user said, or as the wanted names or the table show."""
    if transpose is None and wanted.has_fields:
        across = len(_names_across(sheet, wanted))
        transpose = 2 * across <= len(wanted.keys) and len(_names_down(sheet, wanted)) > max(across, 1)
    elif transpose is None and sheet.headers is None and not (transpose := has_indicator_corner(sheet)):
        signs = signs_of_running_across(sheet)
        transpose = signs > 1
        if signs > 0:
            sheet = replace(sheet, notes=(*sheet.notes, TURNED if transpose else MAYBE_ACROSS))
    return _with_header_cells(sheet).transpose() if transpose else sheet


def _with_header_cells(sheet: Sheet) -> Sheet:
    """The column names of a DataFrame or records as a row of cells, which can be turned like any other."""
    if sheet.headers is None:
        return sheet
    sheet.write(sheet.header_rows - 1, cells_of([" / ".join(path) for path in sheet.headers]))
    return replace(sheet, headers=None)
