"""The cells of a long CSV file, split and kept by Arrow so that no Python object is made for each.

Arrays go in and out as buffers, since `pyarrow.array` imports pandas.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from edcem.arrays import Codes, Floats, Integers
from edcem.tables.texts import Spelling, mask_digits

_SPACES = [space.encode() for space in " \t\xa0\u3000"]
_TO_THE_END = 2**31 - 1


class ArrowTexts:
    """See Texts."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def take(self, positions: Codes | Integers) -> "ArrowTexts":
        kind, content = pa.from_numpy_dtype(positions.dtype), pa.py_buffer(positions)
        return ArrowTexts(self.array.take(pa.Array.from_buffers(kind, len(positions), [None, content])))

    def extend(self, more: Sequence[str]) -> None:
        self.array = pa.concat_arrays([self.array, _from_python(more)])

    def tolist(self) -> list[str]:
        return self.joined().split("\0") if len(self) else []  # sooner than `to_pylist`

    def joined(self) -> str:
        ended = pc.binary_replace_slice(self.array, _TO_THE_END, _TO_THE_END, "\0")
        return str(ended.buffers()[2][: _numbers(ended, np.int32, 1)[-1] - 1], "utf-8")

    def distinct(self) -> tuple[list[str], Codes]:
        encoded = self.array.dictionary_encode()
        return encoded.dictionary.to_pylist(), _numbers(encoded.indices, np.int32)

    def shapes(self) -> tuple[list[str], Codes]:
        offsets = _numbers(self.array, np.int32, 1)
        content = mask_digits(np.frombuffer(self.array.buffers()[2], np.uint8, offsets[-1]), offsets)
        return ArrowTexts(_from_buffers(offsets, content)).distinct()

    def floats(self, spelling: Spelling) -> Floats:
        texts = self.array
        if spelling.before:
            texts = pc.utf8_replace_slice(texts, 0, spelling.before, "")
        if spelling.after:
            texts = pc.utf8_replace_slice(texts, -spelling.after, _TO_THE_END, spelling.exponent)
        if spelling.separator:
            texts = pc.replace_substring(texts, spelling.separator, "")
        if spelling.decimal_comma:
            texts = pc.replace_substring(texts, ",", ".")
        numbers: Floats = _numbers(texts.cast(pa.float64()), np.float64)
        return numbers


def split_regular(piece: bytes, separator: str, width: int, as_text: str) -> list[Any] | None:
    """The columns of a piece, or None if a line is irregular. A match of `as_text` becomes its group."""
    has_quotes = b'"' in piece
    if b"\0" in piece or (has_quotes and (piece.count(b'"') % 2 or f'{separator} "'.encode() in piece)):
        return None
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(piece),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(piece) + 1, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if has_quotes and table.num_rows != piece.count(b"\n", 0, -1) + 1:
        return None
    columns = [chunk for column in table.combine_chunks().columns for chunk in column.chunks]
    if has_quotes and b'="' in piece:
        columns = [pc.replace_substring_regex(column, as_text, r"\1") for column in columns]
    if any(space[:1] in piece and space in piece for space in _SPACES):
        columns = list(map(pc.utf8_trim_whitespace, columns))
    return columns


def concatenate(parts: list[Any]) -> tuple[ArrowTexts, Integers]:
    """Lists and Arrow's arrays as one, and the size of each text. The parts' memory is given back."""
    joined = pa.concat_arrays([_from_python(part) if isinstance(part, list) else part for part in parts])
    parts.clear()
    pa.default_memory_pool().release_unused()
    return ArrowTexts(joined), np.diff(_numbers(joined, np.int32, 1))


def _from_python(texts: Sequence[str]) -> Any:
    encoded = list(map(str.encode, texts))
    return _from_buffers(np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded))


def _from_buffers(offsets: Any, content: Any) -> Any:
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(content))


def _numbers(array: Any, kind: type[np.number], more: int = 0) -> Any:
    """The values of an array that is no slice of another or, with one more, the offsets of its texts."""
    return np.frombuffer(array.buffers()[1], kind, len(array) + more)
