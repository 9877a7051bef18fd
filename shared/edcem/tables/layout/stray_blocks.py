"""Rows below a table that may be a legend or another table, and so are problems."""

from collections.abc import Sequence

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text
from edcem.tables.cells.columns import Body
from edcem.tables.layout.column_selection import Selection
from edcem.tables.layout.header_rows import HeaderRows
from edcem.tables.layout.item_rows import Rows
from edcem.tables.sheet import EMPTY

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
            body.refuse_row(at - len(last), "stray-block", _MOSTLY_EMPTY + _ADVICE)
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
            body.refuse_row(start, "stray-block", _NEW_LABELS + _ADVICE)
