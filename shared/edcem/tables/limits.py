"""How large an input may be."""

from edcem.language import Text
from edcem.problems import InputError, Place
from edcem.tables.table import cell_name

MOST_FILE_BYTES = 512 * 2**20
MOST_ROWS = 2_000_000
MOST_COLUMNS = 16_384
MOST_CELLS = 25_000_000
MOST_CELL_BYTES = 2**18
MOST_TEXT_BYTES = 2**30 - 1
MOST_WORKBOOK_TEXT_BYTES = 512 * 2**20  # its shared strings, as XML
MOST_UNPACKED_BYTES = 1536 * 2**20
MOST_ODS_BYTES = 512 * 2**20
MOST_ROW_BYTES = 16 * 2**20  # of XML
MOST_SHEETS = 256
MOST_MERGES = 2_000_000
MOST_GRID_CELLS = 2_000_000  # a sheet that is read as text: a scheme, or experts' judgements
MOST_JSON_BYTES = 128 * 2**20
MOST_JSON_VALUES = 6_000_000
MOST_NESTING = 100


def too_large(what: Text, most: int, unit: Text, place: Place | None = None) -> InputError:
    text = Text(
        f"{what.en} is over the limit of {most:,} {unit.en}.", f"{what.zh}超过了 {most:,} {unit.zh}的上限。"
    )
    return InputError.of("too-large", text, place or Place())


def too_many_bytes(what: Text, most: int, place: Place | None = None) -> InputError:
    scale, unit = (2**20, "MB") if most >= 2**20 else (2**10, "KB")
    return too_large(what, round(most / scale), Text(unit, f"{unit} "), place)


def cell_too_long(place: Place | None = None) -> InputError:
    return too_many_bytes(Text("The text of one cell", "单个单元格的文本"), MOST_CELL_BYTES, place)


def check_sheet_count(count: int) -> None:
    if count > MOST_SHEETS:
        raise too_large(Text("The workbook", "工作簿"), MOST_SHEETS, Text("sheets", "个工作表"))


def check_extent(sheet: str | None, rows: int, columns: int, most_cells: int = MOST_CELLS) -> None:
    """Refuse a sheet by the corner that its cells reach, before any memory is set aside for it."""
    if rows <= MOST_ROWS and columns <= MOST_COLUMNS and rows * columns <= most_cells:
        return
    corner = cell_name(rows - 1, columns - 1)
    text = Text(
        f"The table reaches at least {corner}, which is {rows:,} rows by {columns:,} columns. The limits are "
        f"{MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {most_cells:,} cells. "
        "Delete any stray cell far from the data, or split the table.",
        f"表格至少延伸到 {corner}，即 {rows:,} 行 × {columns:,} 列。上限为 {MOST_ROWS:,} 行、"
        f"{MOST_COLUMNS:,} 列、{most_cells:,} 个单元格。请删除远离数据的多余单元格，或拆分表格。",
    )
    raise InputError.of("too-large", text, Place(sheet, corner))
