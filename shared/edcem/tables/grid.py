"""Small sheets as text, for schemes and experts' judgements."""

import csv
import io
from dataclasses import dataclass

from edcem.files import File, FilePath, read_file


@dataclass(frozen=True, slots=True)
class Merge:
    """A merged range, counted from 0, with both ends included. Its text is in the top left cell."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, slots=True)
class Grid:
    """One sheet's cells as text. `rows[0][0]` is A1, every row is equally long, and an empty cell is ""."""

    name: str | None  # None for a CSV file
    rows: list[list[str]]
    merges: tuple[Merge, ...] = ()
    complete: bool = True  # False if the sheet goes on below `most_rows`
    hidden: bool = False
    decimal_comma: bool = False  # the file writes one half as 0,5


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def read_grids(
    source: File | FilePath,
    encoding: str | None = None,
    most_rows: int | None = None,
    sheet: str | None = None,
) -> list[Grid]:
    """Every sheet, or the one named. With `most_rows`, only the top of each, which is quick."""
    file = read_file(source, 2**30)
    sheets: list[tuple[str | None, list[list[str]], tuple[Merge, ...]]] = []
    if file.suffix in (".xlsx", ".xls", ".ods"):
        from python_calamine import CalamineWorkbook

        book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        for name in book.sheet_names if sheet is None else [sheet]:
            found = book.get_sheet_by_name(name)
            cells = [[_text(cell) for cell in row] for row in found.to_python(skip_empty_area=False)]
            sheets.append((name, cells, tuple(Merge(*a, *b) for a, b in found.merged_cell_ranges or ())))
    else:
        cells = list(csv.reader(io.StringIO(file.content.decode(encoding or "utf-8-sig"), newline="")))
        width = max(map(len, cells), default=0)
        sheets.append((None, [row + [""] * (width - len(row)) for row in cells], ()))
    return [
        Grid(name, cells[:most_rows], merges, most_rows is None or len(cells) <= most_rows)
        for name, cells, merges in sheets
    ]
