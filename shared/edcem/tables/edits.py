"""Cells that the user has corrected without changing the file."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from edcem.language import Text, quoted
from edcem.options import bad_option
from edcem.problems import Note
from edcem.tables.formats.values import cells_of
from edcem.tables.sheet import Sheet
from edcem.tables.table import cell_name, cell_position

_MOST_NAMED = 8


def apply_edits(sheet: Sheet, edits: Sequence[str]) -> Sheet:
    """Each edit is such as "D14=3.5", and acts as if its text were typed there. The cells change in place."""
    texts = dict(_parse(edit, sheet) for edit in edits)
    headers = None if sheet.headers is None else list(sheet.headers)
    in_cells: dict[tuple[int, int], str] = {}
    changes: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for (row, column), text in texts.items():
        if headers is not None and row < sheet.header_rows:
            before, headers[column] = headers[column][-1], (*headers[column][:-1], text.strip())
        else:
            before, in_cells[row, column] = sheet.shown(row, column)[0], text
        changes[before, text].append(cell_name(row, column))
    sheet.write(tuple(np.array(list(in_cells), int).reshape(-1, 2).T), cells_of(list(in_cells.values())))
    return replace(
        sheet,
        headers=headers,
        struck=[cell for cell in sheet.struck if cell not in texts],
        edited=list(texts),
        notes=(*sheet.notes, _describe(changes)),
    )


def _describe(changes: dict[tuple[str, str], list[str]]) -> Note:
    en, zh = [], []
    for (before, after), cells in changes.items():
        old, new, more = quoted(before), quoted(after), len(cells) - _MOST_NAMED
        rest = Text(f" and {more:,} more", f" 等 {len(cells):,} 个单元格") if more > 0 else Text("", " ")
        en.append(f"{', '.join(cells[:_MOST_NAMED])}{rest.en} from {old.en} to {new.en}")
        zh.append(f"{'、'.join(cells[:_MOST_NAMED])}{rest.zh}由{old.zh}改为{new.zh}")
    said = Text(
        f"Cells were changed after the file was read: {'; '.join(en)}.",
        f"读取文件后修改了以下单元格：{'；'.join(zh)}。",
    )
    return Note("edited", said)


def _parse(edit: str, sheet: Sheet) -> tuple[tuple[int, int], str]:
    name, equals, text = edit.partition("=")
    with suppress(ValueError):
        row, column = cell_position(name)
        if equals and row < len(sheet.cells) and column < sheet.cells.shape[1]:
            return (row, column), text
    shown = quoted(edit)
    raise bad_option(
        "edits",
        Text(
            f"The edit {shown.en} must name a cell within the table and its new text, as in D14=3.5.",
            f"修改项{shown.zh}应写明表格范围内的单元格及其新内容，如 D14=3.5。",
        ),
    )
