"""CSV, with commas, semicolons, tabs or bars.

The csv module splits the start of a file, and any later piece that is irregular. Arrow splits the rest.
"""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

import numpy as np

from edcem.arrays import Integers, Mask
from edcem.kernels import in_threads
from edcem.language import Text
from edcem.problems import InputError, Place
from edcem.tables.limits import MOST_CELL_BYTES, cell_too_long, check_extent, too_many_bytes
from edcem.tables.sheet import Sheet
from edcem.tables.table import cell_name
from edcem.tables.texts import PythonTexts, Texts

_SEPARATORS = "\t;,|"  # of two that fit equally, the earlier wins: a comma may be a decimal mark
_SEPARATOR_LINE = re.compile(rb'"?sep=([^\r\n"\x80-\xff])"?[\t;,]*(?:\r\n?|\n)', re.IGNORECASE)
_LINE_END = re.compile(rb"\r\n?|\n")
_SAMPLE_ROWS = 200
_FIRST_PIECE = 2**18  # a file within this does not wait for Arrow to be imported
_HEAD = 2**14  # of any longer file, enough to tell how wide it is
_PIECE = 2**20
_PIECES_AT_ONCE = 16
_MOST_LINE_BYTES = 2**23
_END = "\0"
AS_TEXT = '^="([^"]*)"$'  # ="007" is how exports keep Excel from reading an id as a number


class _Block(NamedTuple):
    """The rows of one piece of a file."""

    columns: list[Any]  # lists of texts, or Arrow's arrays
    widths: Integers  # (rows,)


class Delimited:
    def __init__(self, content: bytes) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MOST_CELL_BYTES))
        # Excel does not show this line, so rows are counted from the next.
        told = _SEPARATOR_LINE.match(content)
        self._content, self._start = content, told.end() if told else 0
        self._separator = (
            told[1].decode() if told else _find_separator(content[:_FIRST_PIECE].decode(errors="ignore"))
        )

    def sheet(self, most_rows: int | None) -> Sheet:
        blocks, height, width, complete = [], 0, 0, True
        is_short = len(self._content) <= (4 * _HEAD if "pyarrow" in sys.modules else _FIRST_PIECE)
        for block in self._blocks(_FIRST_PIECE if is_short or most_rows else min(_HEAD, _FIRST_PIECE)):
            if not (complete := not most_rows or height < most_rows):
                break
            blocks.append(block)
            height, width = height + len(block.widths), max(width, len(block.columns))
            check_extent(None, height, width)
        widths = np.concatenate([block.widths for block in blocks])
        texts, filled = _column_after_column(blocks, width)
        cells = (np.arange(len(filled), dtype=np.int32) * filled)[1:].reshape(width, height).T
        numbers = np.broadcast_to(0.0, cells.shape)
        return Sheet(None, cells, numbers, texts, separator=self._separator, widths=widths, complete=complete)

    def _blocks(self, first_size: int) -> Iterator[_Block]:
        pieces = self._pieces(first_size)
        block, open_row = self._split(next(pieces).decode(), 0)
        yield block
        row, width = len(block.widths), int(np.bincount(block.widths, block.widths, 1).argmax())
        while batch := list(islice(pieces, _PIECES_AT_ONCE)):
            from edcem.tables.formats.arrow_texts import split_regular

            splits = in_threads(lambda piece: split_regular(piece, self._separator, width, AS_TEXT), batch)
            for piece, split in zip(batch, splits, strict=True):
                if split and not open_row:
                    block = _Block(split, np.full(len(split[0]), width))
                else:
                    block, open_row = self._split(open_row + piece.decode(), row)
                yield block
                row += len(block.widths)
        if open_row:
            raise _stray_quote(row, len(next(_reader(open_row, self._separator))) - 1)

    def _pieces(self, size: int) -> Iterator[bytes]:
        content, start = self._content, self._start
        while end := _LINE_END.search(content, start + size, start + _MOST_LINE_BYTES):
            if end.end() == len(content):
                break
            yield content[start : end.end()]
            start, size = end.end(), _PIECE
        if len(content) - start > _MOST_LINE_BYTES:
            raise too_many_bytes(Text("One line of the file", "文件中的单行"), _MOST_LINE_BYTES)
        yield content[start:]

    def _split(self, text: str, first_row: int) -> tuple[_Block, str]:
        """The rows of a piece, and the text of a last row that is still within quotation marks."""
        lines = io.StringIO(text.replace(_END, " "), newline="").readlines()
        reader = csv.reader([*lines, _END], delimiter=self._separator, skipinitialspace=True)
        rows: list[list[str]] = []
        start = end = 0
        try:
            for cells in reader:
                start, end = end, reader.line_num
                if start + 1 < end <= len(lines):
                    self._check_line_breaks(cells, first_row + len(rows))
                rows.append(cells)
        except csv.Error:
            row = first_row + len(rows)
            raise (
                _stray_quote(row, 0) if reader.line_num > end + 1 else cell_too_long(Place(row=row + 1))
            ) from None
        rows.pop()
        widths = np.fromiter(map(len, rows), np.int64, len(rows)).clip(1)
        check_extent(None, first_row + len(rows), int(widths.max(initial=0)))
        columns = [list(map(str.strip, column)) for column in zip_longest(*rows, fillvalue="")]
        if '="' in text:
            columns = [[re.sub(AS_TEXT, r"\1", cell).strip() for cell in column] for column in columns]
        return _Block(columns, widths), "".join(lines[start:])

    def _check_line_breaks(self, cells: list[str], row: int) -> None:
        """Two stray quotation marks, such as ditto marks, make one cell of all the rows between them."""
        ends, between = f"{self._separator}\r\n", len(cells) - 1
        for column, cell in enumerate(cells):
            counts = [line.count(self._separator) for line in re.split("\r\n?|\n", cell)]
            if between and len(counts) > 1 and sum(counts) >= between:
                is_lone = cell.lstrip(" ")[0] in ends or cell.rstrip(" ")[-1] in ends
                if is_lone or (
                    len(counts) > 2 and counts == [between - column, *[between] * (len(counts) - 2), column]
                ):
                    raise _stray_quote(row, column)


def _column_after_column(blocks: list[_Block], width: int) -> tuple[Texts, Mask]:
    """An empty text, then those of blocks that lie one below another; and which are not empty."""
    parts = [[""]] + [
        columns.pop(0) if columns else [""] * len(widths) for _ in range(width) for columns, widths in blocks
    ]
    if not blocks[1:]:
        texts = PythonTexts(chain.from_iterable(parts))
        return texts, np.fromiter(map(bool, texts), bool, len(texts))
    from edcem.tables.formats.arrow_texts import concatenate

    joined, sizes = concatenate(parts)
    longest = joined.take(np.flatnonzero(sizes > MOST_CELL_BYTES)).tolist()
    if any(len(text) > MOST_CELL_BYTES for text in longest):
        raise cell_too_long()
    return joined, sizes > 0


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _find_separator(head: str) -> str:
    def lines_split_alike(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(len(cells) for cells in islice(_reader(head, separator), _SAMPLE_ROWS) if cells[1:])
        return max(widths.values(), default=0)

    candidates = [separator for separator in _SEPARATORS if separator in head] or [","]
    return max(candidates, key=lines_split_alike) if candidates[1:] else candidates[0]


def _stray_quote(row: int, column: int) -> InputError:
    text = Text(
        "A quotation mark opens here and is not closed within its row, so the rows after it would be lost. "
        "Close or remove it, and write a ditto mark out in full. The file may also be cut short.",
        "此处的引号没有在本行内闭合，其后各行会因此丢失。请补全或删除该引号；若表示“同上”，请写出完整内容。"
        "文件也可能不完整。",
    )
    return InputError.of("unclosed-quote", text, Place(cell=cell_name(row, column), row=row + 1))
