"""xls workbooks, through xlrd, which unlike faster readers shows number formats and fonts."""

import io
import struct
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from typing import Any

import xlrd
from xlrd.compdoc import CompDoc

from edcem.tables.formats.number_formats import NumberFormat, from_pattern
from edcem.tables.formats.rich_text import Mark
from edcem.tables.formats.sheet_builder import SheetBuilder
from edcem.tables.formats.unreadable import OTHER_FORMAT, PROTECTED, UnreadableError
from edcem.tables.sheet import Sheet, Sheets, UnreadSheet

# The records, as [MS-XLS] numbers them, that xlrd reads but does not tell of.
_FORMULA, _PASSWORD, _SHEET, _END, _ENGINE = 0x06, 0x2F, 0x85, 0x0A, 0x1C1
_SHIFTS: tuple[Mark, ...] = ("", "raised", "lowered")


class Xls:
    def __init__(self, content: bytes) -> None:
        # Exports often have faults in their container that Excel overlooks.
        container = CompDoc(content, logfile=io.StringIO(), ignore_workbook_corruption=True)
        self._stream = container.get_named_stream("Workbook") or container.get_named_stream("Book")
        if not self._stream:
            raise UnreadableError(PROTECTED if container.get_named_stream("EncryptionInfo") else OTHER_FORMAT)
        records = list(self._records(0))
        if any(kind == _PASSWORD for kind, _ in records):
            raise UnreadableError(PROTECTED)
        self._was_computed = any(kind == _ENGINE for kind, _ in records)
        self._book = xlrd.open_workbook(
            file_contents=self._stream,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
        )
        sheets = [struct.unpack_from("<IBB", self._stream, at) for kind, at in records if kind == _SHEET]
        sheets = [sheet for sheet in sheets if not sheet[2]]  # the others are charts and macros
        self.sheets: Sheets = {
            name: UnreadSheet(bool(is_hidden), partial(self._sheet, name, start))
            for name, (start, is_hidden, _) in zip(self._book.sheet_names(), sheets, strict=True)
        }

    def _records(self, at: int) -> Iterator[tuple[int, int]]:
        """The kind of each record of one part, and where its content starts."""
        kind = 0
        while kind != _END:
            kind, size = struct.unpack_from("<HH", self._stream, at)
            yield kind, at + 4
            at += 4 + size

    def _mark(self, font: int) -> Mark:
        found = self._book.font_list[font]
        return "struck" if found.struck_out else _SHIFTS[found.escapement % 3]

    def _value(self, cell: Any, fonts: list[tuple[int, int]] | None) -> Any:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#N/A")
        if cell.ctype == xlrd.XL_CELL_TEXT and fonts:
            starts = [(0, None), *((start, self._mark(font)) for start, font in fonts), (None, None)]
            return [(cell.value[start:end], mark) for (start, mark), (end, _) in pairwise(starts)]
        return cell.value

    def _sheet(self, name: str, start: int, most_rows: int | None) -> Sheet:
        book, builder = self._book, SheetBuilder(name, self._was_computed, bool(self._book.datemode))
        sheet, records = book.sheet_by_name(name), self._records(start)
        formulas = {struct.unpack_from("<HH", self._stream, at) for kind, at in records if kind == _FORMULA}

        @cache
        def style(index: int) -> tuple[NumberFormat, Mark]:
            found = book.xf_list[index]
            pattern = book.format_map.get(found.format_key)
            shown_as = from_pattern(pattern and pattern.format_str, found.format_key)
            return shown_as, self._mark(found.font_index)

        for row in range(min(sheet.nrows, most_rows or sheet.nrows)):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    value = self._value(cell, sheet.rich_text_runlist_map.get((row, column)))
                    builder.add(row, column, value, *style(cell.xf_index), (row, column) in formulas)
        for top, below, left, past in sheet.merged_cells:
            builder.merge(top, left, below - top, past - left)
        builder.hidden_rows += [range(at, at + 1) for at, line in sheet.rowinfo_map.items() if line.hidden]
        builder.hidden_columns += [range(at, at + 1) for at, line in sheet.colinfo_map.items() if line.hidden]
        return builder.sheet(complete=most_rows is None or sheet.nrows <= most_rows)
