"""The rows that hold items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edcem.arrays import Integers
from edcem.language import Text
from edcem.options import wrong_value
from edcem.tables.layout.column_selection import Selection
from edcem.tables.layout.header_rows import HeaderRows
from edcem.tables.layout.non_item_rows import NonItemRows
from edcem.tables.sheet import EMPTY, Sheet


@dataclass(frozen=True, slots=True)
class Rows:
    items: Integers
    skipped: list[int]  # without the blank ones
    left_out: list[int]  # by the user


def find_rows(
    sheet: Sheet, heading: HeaderRows, filled: Integers, chosen: Selection, skip_rows: Sequence[int]
) -> Rows:
    """`filled` is the number of cells in each row. Merged ranges below the header are filled in, in place."""
    start, fields = heading.rows.stop, [place for place in chosen.places if place >= 0]
    ids = chosen.ids if chosen.assessor is None or not chosen.ids else [*chosen.ids, chosen.assessor]
    titles = filled[: heading.rows.start].nonzero()[0].tolist()
    # A caller who passes a DataFrame with no ids needs an answer for each row of it.
    every_row = sheet.headers is not None and not ids
    rows = np.arange(start, len(filled)) if every_row else filled[start:].nonzero()[0] + start
    if wrong := [number for number in skip_rows if number not in range(start + 1, len(filled) + 1)]:
        wanted = Text(
            f"a row below the header, from {start + 1} to {len(filled)}",
            f"表头以下的行号（{start + 1} 至 {len(filled)}）",
        )
        raise wrong_value("skip_rows", wanted, wrong)
    if left_out := sorted({int(number) - 1 for number in skip_rows}):
        rows = np.setdiff1d(rows, left_out, assume_unique=True)
    if not len(rows) or not (ids or fields):
        return Rows(rows, titles, left_out)
    if sheet.merges:
        _fill_merges(sheet, start, across=False)
        filled = np.count_nonzero(sheet.cells != EMPTY, axis=1)
    non_items = NonItemRows(sheet, heading.paths, rows, ids, fields)
    following = len(rows) if ids else non_items.legend_start()  # from here on, every row is skipped
    skipped = list(range(len(rows) - 1, following - 1, -1))
    for at in sorted(non_items.suspects(filled), reverse=True):
        if at < following and non_items.holds_no_item(int(rows[at]), last=at == following - 1):
            skipped.append(at)
            following -= at == following - 1
    if sheet.merges:
        _fill_merges(sheet, start, across=True)
    return Rows(np.delete(rows, skipped), titles + rows[skipped[::-1]].tolist(), left_out)


def _fill_merges(sheet: Sheet, start: int, across: bool) -> None:
    left_to_fill = 2 * sheet.cells.size  # ranges cannot overlap, except in a file that is made to be slow
    for merge in sheet.merges:
        is_wanted = merge.right > merge.left if across else merge.bottom > merge.top
        if merge.top >= start and is_wanted and left_to_fill > 0:
            left_to_fill -= sheet.fill(*merge._replace(right=merge.right if across else merge.left))
