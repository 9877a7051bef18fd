"""The rows that hold items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edcem.arrays import Floats, Integers
from edcem.language import Text
from edcem.options import wrong_value
from edcem.problems import Problem
from edcem.tables.cells.columns import Body
from edcem.tables.layout.column_selection import Selection
from edcem.tables.layout.header_rows import HeaderRows
from edcem.tables.layout.non_item_rows import NonItemRows
from edcem.tables.sheet import EMPTY, Sheet

_MOST_STRAYS = 200
_MOST_COMPARED = 20_000
_MOSTLY_EMPTY = Text(
    "The entries from here on are set apart from the table and are mostly empty.",
    "从此处起的内容与表格隔开且大多为空。",
)
_NEW_LABELS = Text(
    "The entries from here on have labels that no other row has.", "从此处起的各行含有其他行都没有的类别。"
)
_ADVICE = Text(
    "They may be a legend or another table: move them to another sheet. "
    "If they are items, move them in among the others.",
    "这些内容可能是说明或另一张表，请将其移到其他工作表；若确是数据，请将其移到其他数据行之间。",
)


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


def check_stray_block(body: Body, heading: HeaderRows, found: Rows, chosen: Selection) -> None:
    """A legend below the table would be read as items that are mostly gaps."""
    sheet, rows, skipped = body.sheet, body.rows, found.skipped + found.left_out
    fields = [place for place in chosen.places if place >= 0]
    if len(rows) < 2 or not fields or rows[-1] - rows[0] < len(rows):
        return
    last = rows[-_MOST_STRAYS:]
    cells = sheet.cells[last][:, list(set(fields))] != EMPTY
    full = (2 * cells.sum(axis=1) > cells.shape[1]).nonzero()[0]
    if 2 * len(full) <= (full[-1] if len(full) else 0):
        return
    for at in range(full[-1] + 1, len(last)):
        above, row = int(last[at - 1]), int(last[at])
        captions = sum(above < other < row for other in found.skipped)
        blanks = row - above - 1 - sum(above < other < row for other in skipped)
        # In a table that is spaced out with blank rows, one more says nothing.
        unbroken = above - heading.rows.stop < rows.searchsorted(row) + sum(
            heading.rows.stop <= other < above for other in skipped
        )
        if blanks and (captions or unbroken):
            _refuse_block(body, row, _MOSTLY_EMPTY)
            return


def check_legend(body: Body, numbers: Sequence[Floats], labels: Sequence[Floats]) -> None:
    """Last rows that each have a label of their own, and are set apart or lack numbers, may be a legend."""
    count = len(body.rows)
    is_new = np.zeros(min(count // 4, _MOST_STRAYS), bool)
    for column in labels if len(is_new) >= 3 else ():
        above, last = column[: -len(is_new)], column[-len(is_new) :]
        if len(known := np.unique(above[-_MOST_COMPARED:])) <= len(is_new):  # and not names or free text
            is_new |= ~np.isin(last, known) & ((last == last[:, None]).sum(axis=0) == 1)
    start = count - int(np.argmin(np.append(is_new[::-1], False)))
    if start < count:
        is_apart = np.flatnonzero(np.diff(body.rows) > 1).tolist() == [start - 1]
        usual = [column for column in numbers if np.isnan(column[:start]).mean() < 0.1]
        if is_apart or (usual and start + 1 < count and np.isnan([one[start:] for one in usual]).all()):
            _refuse_block(body, int(body.rows[start]), _NEW_LABELS)


def _refuse_block(body: Body, row: int, why: Text) -> None:
    place = body.sheet.place(row, int((body.sheet.cells[row] != EMPTY).argmax()))
    body.collector.add(Problem("stray-block", why + _ADVICE, place))
