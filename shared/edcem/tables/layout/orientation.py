"""Whether a table's items run across and its indicators down, as papers print them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import pvariance

from edcem.language import Text
from edcem.problems import Note
from edcem.tables.cells.parse_number import is_amount, quantity
from edcem.tables.cells.units import split_unit
from edcem.tables.cells.words import INDICATOR_HEADINGS, is_gap
from edcem.tables.formats.values import cells_of
from edcem.tables.layout.column_matching import Wanted
from edcem.tables.layout.header_rows import SEARCHED_ROWS
from edcem.tables.names import fold
from edcem.tables.sheet import Sheet

_SEARCHED_COLUMNS = 6
_SEARCHED_DOWN = 2_500
_MOST_INDICATORS = 300
_SAMPLE = 30
_INDICATOR = re.compile(
    r"(?:[率费費价價数數量度性级級分额額]|费用|費用|价格|價格|成本|反应|反應|时间|時間|疗效|療效|证据|疗程|医保|基药|"
    r"rate|costs?|price|score|ratio|events?|effects?|reactions?|efficacy|safety|response|time|grade|level)$"
)
_MEDICINE = re.compile(
    r"(?:[片丸散液膏剂劑栓贴]|胶囊|膠囊|颗粒|顆粒|[甲乙丙丁戊a-z][药藥]|单抗|沙坦|他汀|地平|西林|普利|替尼|"
    r"mab|nib|pril|sartan|statin|olol|azole|mycin|cillin|parin|tablets?|capsules?)$|^(?:drug|medicine|药品?)\w\w?$"
)

_TURNED = Note(
    "turned",
    Text(
        "The table was read with an item in each column and an indicator in each row. "
        "If that is wrong, set the option `transpose` to no.",
        "已按“每列一个药品、每行一个指标”读取此表。如有误，请将选项 `transpose` 设为否。",
    ),
)
_MAYBE_ACROSS = Note(
    "maybe-across",
    Text(
        "The table was read with an item in each row. If each column is one, set the option `transpose`.",
        "已按“每行一个药品”读取此表。若每列才是一个药品，请使用选项 `transpose`。",
    ),
)


def turned(sheet: Sheet, wanted: Wanted, transpose: bool | None) -> Sheet:
    """The sheet with its items as rows: as the user said, or as the wanted names or the table show."""
    if transpose is None and wanted.has_fields:
        across = len(names_across(sheet, wanted))
        transpose = 2 * across <= len(wanted.keys) and len(names_down(sheet, wanted)) > max(across, 1)
    elif transpose is None and sheet.headers is None and not (transpose := _has_indicator_corner(sheet)):
        signs = _signs_of_running_across(sheet)
        transpose = signs > 1
        if signs > 0:
            sheet = replace(sheet, notes=(*sheet.notes, _TURNED if transpose else _MAYBE_ACROSS))
    if transpose and sheet.headers is not None:  # the names of a DataFrame's columns are turned as cells
        sheet.write(sheet.header_rows - 1, cells_of([" / ".join(path) for path in sheet.headers]))
    return replace(sheet, headers=None).transpose() if transpose else sheet


def names_across(sheet: Sheet, wanted: Wanted) -> set[str]:
    """The wanted names in the row that has most."""
    if sheet.headers is not None:
        return wanted.among([path[-1] for path in sheet.headers])
    return _best_line((sheet.shown(row) for row in range(min(SEARCHED_ROWS, len(sheet.cells)))), wanted)


def names_down(sheet: Sheet, wanted: Wanted) -> set[str]:
    """The wanted names in the one of the first columns that has most."""
    columns = range(min(_SEARCHED_COLUMNS, sheet.cells.shape[1]))
    return _best_line((sheet.shown(slice(_SEARCHED_DOWN), column) for column in columns), wanted)


def _best_line(lines: Iterable[list[str]], wanted: Wanted) -> set[str]:
    found: set[str] = set()
    for line in lines if wanted.keys else ():
        found = max(found, wanted.among(line), key=len)
        if len(found) == len(wanted.keys):
            break
    return found


def _has_indicator_corner(sheet: Sheet) -> bool:
    """Whether a word such as 指标 heads one of the first columns, after at most serial numbers or groups."""
    lines = [list(filter(None, line)) for line in sheet.block(slice(4), slice(3))]
    starts = [
        line[0] if fold(line[0]) not in ("序号", "编号", "no.", "no") else line[:2][-1]
        for line in lines
        if line
    ]
    return any(fold(start) in INDICATOR_HEADINGS for start in starts)


def _signs_of_running_across(sheet: Sheet) -> int:
    """The signs that items run across, less those that they run down. Two or more settle it.

    Indicators' names carry units or end as such names do, and their cells are alike in kind and size.
    """
    if len(sheet.cells) > _MOST_INDICATORS:
        return 0
    lines = sheet.block(slice(_SAMPLE), slice(_SAMPLE))
    widest = max((sum(map(bool, line)) for line in lines), default=0)
    lines = [line for line in lines if 2 * sum(map(bool, line)) > widest]
    if len(lines) < 3 or widest < 3:
        return 0
    header, *body = lines
    named = [at for at, column in enumerate(zip(*body, strict=True)) if at < 3 and _holds_names(column)]
    if not named or len(header) < named[0] + 3 or any(map(is_amount, header[named[0] + 1 :])):
        return 0
    rows = [line[named[0] + 1 :] for line in body]
    columns = list(zip(*rows, strict=True))
    by_names = _likeness([line[named[0]] for line in body]) - _likeness(header[named[0] + 1 :])
    by_kinds = _agreement(rows) - _agreement(columns)
    along, down = _spread(rows), _spread(columns)
    return (
        _sign(by_names, 0.3)
        + _sign(by_names, 0.6)
        + 2 * _sign(by_kinds, 0.15)
        + _sign(by_kinds, 0.3)
        + (4 * along < down)
        - (4 * down < along)
    )


def _sign(difference: float, least: float) -> int:
    return (difference >= least) - (difference <= -least)


def _holds_names(cells: Sequence[str]) -> bool:
    return all(cells) and 4 * len(set(cells)) > 3 * len(cells) and not any(map(is_amount, cells))


def _likeness(names: Sequence[str]) -> float:
    """From 1 if all are like the names of indicators, to -1 if all are like those of medicines."""
    keys = [split_unit(name) for name in names if name]
    signs = [bool(unit or _INDICATOR.search(key)) - bool(_MEDICINE.search(key)) for key, unit in keys]
    return sum(signs) / (len(signs) or 1)


def _agreement(lines: Iterable[Sequence[str]]) -> float:
    """The share of cells that are of their line's usual kind: words, or numbers in one unit."""
    kinds = [
        Counter(found and found[1] for found in map(quantity, cells))
        for line in lines
        if (cells := [cell for cell in line if not is_gap(cell)])
    ]
    return sum(max(line.values()) for line in kinds) / (sum(line.total() for line in kinds) or 1)


def _spread(lines: Iterable[Sequence[str]]) -> float:
    """How much the sizes of numbers vary within a line."""
    sizes = (
        [math.log(abs(found[0])) for found in map(quantity, line) if found and found[0]] for line in lines
    )
    spreads = [pvariance(line) for line in sizes if len(line) > 1]
    return sum(spreads) / len(spreads) if spreads else math.nan
