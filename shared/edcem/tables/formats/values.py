"""Python's and numpy's values as a sheet's cells."""

import datetime
from collections.abc import Mapping, Sequence
from itertools import compress
from math import nan
from operator import not_
from typing import Any

import numpy as np

from edcem.arrays import Floats
from edcem.tables.limits import MOST_CELL_BYTES, cell_too_long
from edcem.tables.sheet import BARE_NUMBER, Cells

EXACT = 2**53  # a whole number past this keeps its digits only as text


def cells_of(values: Sequence[Any], shape: tuple[int, ...] = (-1,)) -> Cells:
    plain: list[Any] = [one if type(one) is float or type(one) is str else _plain(one) for one in values]
    is_text = [type(one) is str for one in plain]
    texts, places, numbers = list(compress(plain, is_text)), np.array(is_text, bool), np.full(len(plain), nan)
    numbers[~places] = list(compress(plain, map(not_, is_text)))
    is_usual = max(map(len, texts), default=0) <= MOST_CELL_BYTES and all(map(str.isprintable, texts))
    texts, codes = list(map(str.strip if is_usual else cell_text, texts)), cells_of_numbers(numbers).codes
    codes[places] = np.arange(1, len(texts) + 1) * np.fromiter(map(bool, texts), bool, len(texts))
    return Cells(texts, codes.reshape(shape), numbers.reshape(shape))


def cells_of_numbers(numbers: Floats) -> Cells:
    return Cells([], (numbers == numbers) * np.int32(BARE_NUMBER), numbers)


def cell_text(text: str) -> str:
    """The text trimmed, and without what UTF-8 or a joined list of texts could not hold."""
    if len(text) > MOST_CELL_BYTES:
        raise cell_too_long()
    return (text if text.isprintable() else text.replace("\0", " ").encode(errors="replace").decode()).strip()


def _plain(value: Any) -> float | str:
    """Any other value as a number or as text."""
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return nan
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        size = abs(int(value))
        return float(value) if size < EXACT else str(value) if size < 10**400 else "inf"
    if isinstance(value, float | np.floating):
        return float(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, Mapping | list):
        return "{…}" if isinstance(value, Mapping) else "[…]"
    return str(value)
