"""Makes a Sheet of the cells that a workbook's reader finds, so that every format means the same by them."""

import struct

import numpy as np

from edcem.language import Text
from edcem.tables.formats.number_formats import GENERAL, NumberFormat
from edcem.tables.formats.rich_text import Mark, Run, join_runs
from edcem.tables.formats.values import cell_text
from edcem.tables.limits import MOST_CELLS, MOST_MERGES, MOST_TEXT_BYTES, too_large, too_many_bytes
from edcem.tables.sheet import EMPTY, UNCOMPUTED, Cells, MergedRange, Sheet

Value = float | str | list[Run] | None

FAR = 2**30  # stands for any row or column that is further out
CELL = struct.Struct("=iiid")  # its row, its column, its code, and its number
_SHORT = MOST_TEXT_BYTES // MOST_CELLS  # however many cells share a text of this length
_SHEET = Text("The sheet", "工作表")


class SheetBuilder:
    """`was_computed` says that the file was saved by a program which computes formulas.

    Other programs store 0 or "" for each, so those are believed only beside a formula with another value.
    """

    def __init__(self, name: str | None = None, was_computed: bool = False, from_1904: bool = False) -> None:
        self.name, self.was_computed, self._from_1904 = name, was_computed, from_1904
        self.hidden_rows: list[range] = []
        self.hidden_columns: list[range] = []
        self._merges: list[MergedRange] = []
        self._repeats: list[MergedRange] = []
        self._struck: list[tuple[int, int]] = []
        self._blank_formulas: list[int] = []  # positions among the cells
        self._texts, self._units = {"": EMPTY}, {"": 0}
        self.found = bytearray()  # a CELL for each cell
        self._characters = 0

    def add(
        self,
        row: int,
        column: int,
        value: Value,
        shown_as: NumberFormat = GENERAL,
        mark: Mark = "",
        is_formula: bool = False,
        repeats: tuple[int, int] | None = None,
    ) -> int:
        """Add a cell, or so many rows and columns of equal ones. A formula's value is None if it has none.

        Returns its code if a cell like it may be put straight into `found`, and otherwise 0.
        """
        if isinstance(value, list):
            value, mark = join_runs(value, mark)
        if is_formula and value is None:
            value = UNCOMPUTED
        elif is_formula and value:
            self.was_computed = True
        elif is_formula:
            self._blank_formulas.append(len(self.found) // CELL.size)
        if isinstance(value, float) and shown_as.is_number:
            text, code, number = "", ~self._units.setdefault(shown_as.unit, len(self._units)), value
        else:
            value = shown_as.text(value, self._from_1904) if isinstance(value, float) else value or ""
            text, number = cell_text(value), 0.0
            code = self._texts.setdefault(text, len(self._texts))
            # A text that many cells share counts for each, since reading them repeats it.
            self._characters += len(value) * (repeats[0] * repeats[1] if repeats and code else 1)
            if self._characters > MOST_TEXT_BYTES:
                raise too_many_bytes(Text("The table's text", "表格的文本"), MOST_TEXT_BYTES)
            if not code and not is_formula:
                return 0
        if mark == "struck":
            self._struck.append((row, column))
        if repeats and code and repeats != (1, 1):
            self._repeats.append(MergedRange(row, column, row + repeats[0] - 1, column + repeats[1] - 1))
        self.found += CELL.pack(min(row, FAR), min(column, FAR), code, number)
        self.check_size()
        return 0 if mark or not shown_as.is_number or len(text) > _SHORT else code

    def check_size(self) -> None:
        if len(self.found) > CELL.size * MOST_CELLS:
            raise too_large(_SHEET, MOST_CELLS, Text("cells", "个单元格"))

    def merge(self, top: int, left: int, height: int, width: int) -> None:
        if height * width > 1:
            self._merges.append(MergedRange(top, left, top + height - 1, left + width - 1))
        if len(self._merges) > MOST_MERGES:
            raise too_large(_SHEET, MOST_MERGES, Text("merged ranges", "个合并区域"))

    def sheet(self, most_rows: int | None = None, complete: bool = True) -> Sheet:
        found = np.frombuffer(self.found, "i4,i4,i4,f8")
        rows, columns, codes, numbers = found["f0"], found["f1"], found["f2"], found["f3"]
        if min(rows.min(initial=0), columns.min(initial=0)) < 0:
            raise ValueError("a cell is outside the sheet")
        codes[np.isnan(numbers)] = EMPTY
        if not self.was_computed:
            codes[self._blank_formulas] = self._texts.setdefault(UNCOMPUTED, len(self._texts))
        bottoms = [rows[codes != EMPTY].max(initial=-1), *(area.bottom for area in self._repeats)]
        last = min(height := int(max(bottoms)) + 1, most_rows or height)
        kept, repeats = (codes != EMPTY) & (rows < last), [area for area in self._repeats if area.top < last]
        sheet = Sheet.blank(
            self.name,
            last,
            max([int(columns[kept].max(initial=-1)), *(area.right for area in repeats)]) + 1,
            units=list(self._units),
            merges=self._merges,
            hidden_rows=self.hidden_rows,
            hidden_columns=self.hidden_columns,
            struck=self._struck,
            complete=complete and last == height,
        )
        sheet.write((rows[kept], columns[kept]), Cells(list(self._texts)[1:], codes[kept], numbers[kept]))
        for area in repeats:
            sheet.fill(*area)
        return sheet


def count(digits: str | None, least: int = 1) -> int:
    """How many rows or columns an attribute says."""
    return min(max(int(digits[:12]), least), FAR) if digits and digits.strip().isdecimal() else least
