"""Python's and numpy's values as a sheet's cells."""

import datetime
from collections.abc import Mapping, Sequence
from math import nan
from typing import Any

import numpy as np

from edcem.arrays import Floats
from edcem.tables.limits import MOST_CELL_BYTES, cell_too_long
from edcem.tables.sheet import BARE_NUMBER, Cells
from edcem.tables.texts import factorize

EXACT = 2**53  # a whole number past this keeps its digits only as text


def cells_of(values: Sequence[Any], shape: tuple[int, ...] = (-1,)) -> Cells:
    plain = [value if type(value) is float or type(value) is str else _plain(value) for value in values]
    places = [at for at, value in enumerate(plain) if type(value) is str]
    distinct, which = factorize([plain[at] for at in places])
    texts = [cell_text(str(text)) for text in distinct]
    for at in places:
        plain[at] = nan
    _, codes, numbers = cells_of_numbers(np.array(plain, np.float64))
    codes[places] = np.array([code if text else 0 for code, text in enumerate(texts, 1)])[which]
    return Cells(texts, codes.reshape(shape), np.reshape(numbers, shape))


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
