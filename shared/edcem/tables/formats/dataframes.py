"""DataFrames, records, and JSON files of records."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from edcem.files import File
from edcem.language import Text, quoted
from edcem.problems import InputError, Place
from edcem.tables.formats.values import EXACT, cells_of, cells_of_numbers
from edcem.tables.json_text import load_json
from edcem.tables.limits import check_extent
from edcem.tables.names import fold
from edcem.tables.request import Header
from edcem.tables.sheet import EMPTY, Cells, Sheet

if TYPE_CHECKING:
    import pandas as pd

_BETWEEN_RECORDS = re.compile(rb"\}\s*,(?=\s*\{)")
_SLICE_BYTES = 2**22
_FEW_CELLS = 5000
_SAMPLE = 500


def _header(name: Any) -> Header:
    if type(name) is str:
        return (name.strip(),)
    parts = [str(part).strip() for part in (name if isinstance(name, tuple) else (name,))]
    return tuple(part for part in parts if part and not part.startswith("Unnamed: ")) or ("",)


def read_frame(
    frame: "pd.DataFrame", wanted: Sequence[Header], lacks_id: Callable[[list[Header]], bool]
) -> Sheet:
    """The index comes first, as a column, if it is asked for by name or no column holds the ids."""
    names: list[Any] = frame.columns.tolist()
    indexes: list[Any] = []
    for level, name in reversed(list(enumerate(frame.index.names))):
        if name is not None and name not in names and any(fold(str(name)) == fold(h[-1]) for h in wanted):
            names.insert(0, name)
            indexes.insert(0, frame.index.get_level_values(level).array)
    headers = [_header(name) for name in names]
    if frame.index.nlevels == 1 and frame.index.dtype.kind == "O" and lacks_id(headers):
        headers.insert(0, ("",))
        indexes.insert(0, frame.index.array)
    top, first = frame.columns.nlevels, len(indexes)
    sheet = Sheet.blank(None, top + len(frame), len(headers), headers=headers, header_rows=top)
    if frame.size > _FEW_CELLS:
        indexes += [column.array for _, column in frame.items()]
    else:  # a Series of each column would take longer than all the rest
        sheet.write(np.s_[top:, first:], cells_of(frame.to_numpy(object).ravel().tolist(), frame.shape))
    for column, array in enumerate(indexes):
        sheet.write(np.s_[top:, column], _column_cells(array))
    return sheet


def _column_cells(array: Any) -> Cells:
    if array.dtype.kind in "fiu":
        numbers = array.to_numpy(np.float64, na_value=np.nan)
        if array.dtype.kind == "f" or not (np.abs(numbers) >= EXACT).any():
            return cells_of_numbers(numbers)
    # Among objects, pandas would take True for 1. Names gain nothing by being read once each.
    if array.dtype.name == "object" or 2 * len(array[:_SAMPLE].unique()) > _SAMPLE:
        return cells_of(np.asarray(array, object).tolist())
    which, distinct = array.factorize()
    texts, codes, values = cells_of([*np.asarray(distinct, object).tolist(), None])
    return Cells(texts, codes[which], np.take(values, which))


def read_records(batches: Iterable[Any]) -> Sheet:
    """Records that come in one or more lists. A key that a record lacks is a gap."""
    names: dict[Any, None] = {}
    blocks, count = [], 1
    for records in batches:
        _check_records(records, count)
        names.update(dict.fromkeys(chain.from_iterable(records)))
        check_extent(None, count + len(records), len(names))
        values = list(chain.from_iterable(map(record.get, names) for record in records))
        rows, count = slice(count, count + len(records)), count + len(records)
        blocks.append(((rows, slice(len(names))), cells_of(values, (len(records), len(names)))))
    headers = [_header(name) for name in names]
    sheet = Sheet.blank(None, count, len(names), headers=headers)
    for area, cells in blocks:
        sheet.write(area, cells)
    _join_spellings(sheet, headers)
    return sheet


def _join_spellings(sheet: Sheet, headers: list[Header]) -> None:
    """Where one record says "Cost" and another "cost", both go in one column. Works in place."""
    firsts: dict[str, int] = {}
    for column, header in enumerate(headers):
        first = firsts.setdefault(fold(header[-1]), column)
        if first != column and not sheet.cells[used := sheet.cells[:, column] != EMPTY, first].any():
            for grid in (sheet.cells, sheet.numbers):
                grid[used, first], grid[used, column] = grid[used, column], grid[used, first]
            headers[column] = ("",)


def _check_records(records: Any, first_row: int) -> None:
    text = Text(
        'The data must be a list of records, such as [{"name": "A", "cost": 12.5}].',
        '数据必须是记录的列表，例如 [{"药品": "A", "费用": 12.5}]。',
    )
    if not isinstance(records, Sequence) or isinstance(records, str | bytes):
        raise InputError.of("not-records", text)
    if set(map(type, records)) != {dict}:
        for row, record in enumerate(records, first_row + 1):
            if not isinstance(record, Mapping):
                shown = quoted("null" if record is None else record)
                found = Text(f"{shown.en} is not a record.", f"{shown.zh}不是一条记录。")
                raise InputError.of("not-records", found + text, Place(row=row))


def read_json(file: File) -> Sheet:
    """A large file is parsed a slice at a time, so that its records are never all in memory as objects."""
    if len(file.content) > _SLICE_BYTES:
        try:
            return read_records(_slices(file.content))
        except InputError as error:
            # Only the whole text can tell a bad cut from bad JSON, and give the line of a fault.
            if error.problems[0].code != "bad-json":
                raise
    return read_records([load_json(file)])


def _slices(content: bytes) -> Iterator[Any]:
    start, opening = 0, b""
    while cut := _BETWEEN_RECORDS.search(content, start + _SLICE_BYTES):
        yield load_json(opening + content[start : cut.start() + 1] + b"]")
        start, opening = cut.end(), b"["
    yield load_json(opening + content[start:])
