"""Notes on the rows that were not read, and on those that were read although hidden or struck out."""

from collections.abc import Iterator, Sequence

import numpy as np

from edcem.arrays import Integers
from edcem.language import NOTHING, Text, listed, quoted
from edcem.problems import Note
from edcem.tables.cells.parse_number import is_amount
from edcem.tables.layout.column_matching import Wanted
from edcem.tables.layout.column_selection import Selection
from edcem.tables.layout.header_rows import HeaderRows
from edcem.tables.layout.item_rows import Rows
from edcem.tables.sheet import Sheet
from edcem.tables.table import column_name

_MOST_NAMED = 50
_MOST_NUMBERED = 1000


def describe_rows(
    sheet: Sheet, heading: HeaderRows, rows: Rows, chosen: Selection, told_header: Wanted | None
) -> Iterator[Note]:
    """The notes. `told_header` is given if the user said how many rows the header has."""
    if rows.skipped:
        lines = _name_rows(sheet, rows.skipped)
        text = Text(
            f"Skipped as a title, note, category or total, or for having no values: {lines.en}.",
            f"已作为标题、注释、分类、合计或无数据的内容跳过：{lines.zh}。",
        )
        yield Note("skipped-rows", text)
    if rows.left_out:
        lines = _name_rows(sheet, rows.left_out)
        yield Note("left-out-rows", Text(f"Left out as asked: {lines.en}.", f"已按要求排除：{lines.zh}。"))
    if hidden := _among(rows.items, sheet.hidden_rows):
        lines = _name_rows(sheet, hidden)
        text = Text(
            f"Read although hidden or filtered out: {lines.en}. Delete or leave out what is not wanted.",
            f"以下内容虽被隐藏或筛选掉，仍已读取：{lines.zh}。如不需要，请删除或排除。",
        )
        yield Note("hidden-rows", text)
    if sheet.struck:
        yield from _describe_struck(sheet, set(rows.items.tolist()), {*chosen.ids, *chosen.places})
    if told_header and chosen.ids:
        path = heading.paths[chosen.ids[0]]
        # Too many header rows swallow the first items.
        if below := path[(told_header.id_column(path) or 0) + 1 :]:
            names = listed(below)
            text = Text(
                f"Read as part of the header, and not as items: {names.en}. "
                "If wrong, lower the option `header_rows`.",
                f"{names.zh}已作为表头读取，未参与评价。如有误，请减小选项 `header_rows`。",
            )
            yield Note("names-in-header", text)


def _among(rows: Integers, ranges: Sequence[range]) -> list[int]:
    if not ranges:
        return []
    starts, stops = np.sort([[one.start, one.stop] for one in ranges], axis=0).T
    found: list[int] = rows[starts.searchsorted(rows, "right") > stops.searchsorted(rows, "right")].tolist()
    return found


def _describe_struck(sheet: Sheet, rows: set[int], columns: set[int]) -> Iterator[Note]:
    if cells := [
        sheet.place(row, column).cell for row, column in sheet.struck if row in rows and column in columns
    ]:
        names = listed(cells, 20)
        text = Text(
            f"Read although struck out: {names.en}. Empty or correct the cells that no longer count.",
            f"以下单元格虽带有删除线，仍已读取：{names.zh}。如已作废，请清空或改正。",
        )
        yield Note("struck-cells", text)


def _name_rows(sheet: Sheet, rows: Sequence[int]) -> Text:
    en, zh = [], []
    for count, row in enumerate(rows[:_MOST_NUMBERED]):
        name = column_name(row) if sheet.transposed else str(row + 1)
        text = quoted(_opening(sheet, row), 24) if count < _MOST_NAMED else NOTHING
        en.append(f"{name} {text.en}".strip())
        zh.append(f"第 {name} {'列' if sheet.transposed else '行'}{text.zh}")
    what, more = ("column" if sheet.transposed else "row") + "s" * (len(rows) > 1), len(rows) - len(en)
    rest = Text(f" and {more:,} more", f"，另有 {more:,} 处") if more else NOTHING
    return Text(f"{what} {', '.join(en)}{rest.en}", "、".join(zh) + rest.zh)


def _opening(sheet: Sheet, row: int) -> str:
    """A row's first words. One cell alone may be a serial number, or the medicine that it sums."""
    cells = list(dict.fromkeys(filter(None, sheet.shown(row))))[:3]
    return " ".join([cell for cell in cells if not is_amount(cell)][:2] or cells)
