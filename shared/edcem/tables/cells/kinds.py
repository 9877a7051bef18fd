"""Sorts cells into kinds, and reads their numerals.

Python judges each kind, and never each cell: 12.5元 and 7元 are one kind, a numeral followed by 元.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from edcem.arrays import Codes, Floats, Integers
from edcem.tables.cells.parse_number import COMMA, STORED, WHOLE, WORDS, read_numeral
from edcem.tables.sheet import EMPTY, Sheet, show_number
from edcem.tables.texts import AS_IT_IS, Texts, factorize

# How cells are read. QUICK is BY_POINT, except that a long column of bare numbers is not told apart by style.
QUICK, BY_POINT, BY_COMMA, AS_TYPED = range(4)
_LEAST_QUICK = 30_000
_FIRST_TRIED = np.arange(500)


class Form(NamedTuple):
    """What the cells of a kind share."""

    style: int
    unit: str = ""
    text: str = ""  # of WORDS
    stored: str = ""  # of a stored number that is taken as typed: its text without the unit of its format


PLAIN_FORMS = [Form(WORDS), *map(Form, range(COMMA))]  # an empty cell, and numbers with nothing around them


class SortedCells:
    """Some columns. `keys` and `values` (columns, rows) get each cell's place in `forms`, and its numeral."""

    def __init__(self, sheet: Sheet, rows: Integers, places: list[int], mode: int, values: Floats) -> None:
        self._sheet, self._mode, self.has_styles = sheet, mode, True
        self._keys = {form: key for key, form in enumerate(PLAIN_FORMS)}
        unbroken = len(rows) and rows[-1] - rows[0] < len(rows)
        columns = places if places[1:] else slice(places[0], places[0] + 1)  # a slice copies nothing
        area = (columns, slice(rows[0], rows[-1] + 1)) if unbroken else np.ix_(np.array(places), rows)
        cells = np.ascontiguousarray(sheet.cells.T[area])
        keys, values[:] = np.zeros(cells.shape, np.int32), np.nan
        if (stored := cells < EMPTY).any():
            keys[stored], values[stored] = self._read_stored(
                sheet.numbers.T[area][stored] + 0.0, ~cells[stored]
            )
        if (typed := cells > EMPTY).any():
            keys[typed], values[typed] = self._read_typed(cells[typed])
        self.forms, self.keys = list(self._keys), keys.astype(np.min_scalar_type(len(self._keys)))

    def _key(self, *form: int | str) -> int:
        return self._keys.setdefault(Form(*form), len(self._keys))  # type: ignore[arg-type]

    def _read_stored(self, numbers: Floats, units: Codes) -> tuple[Integers, Floats]:
        names = self._sheet.units
        keys = np.array([self._key(STORED, unit) for unit in names]).take(units)
        if (as_words := np.isinf(numbers) | (self._mode == AS_TYPED)).any():
            distinct, which = np.unique(numbers[as_words], return_inverse=True)
            pairs, which = np.unique(which * len(names) + units[as_words], return_inverse=True)
            shown = ((distinct.item(pair // len(names)), names[pair % len(names)]) for pair in pairs.tolist())
            found = [self._key(WORDS, "", show_number(one, unit), show_number(one)) for one, unit in shown]
            keys[as_words], numbers[as_words] = np.array(found)[which], np.nan
        return keys, numbers

    def _read_typed(self, positions: Codes) -> tuple[Integers | int, Floats]:
        least, most = int(positions.min()), int(positions.max())
        if 2 * (most - least + 1) < len(positions):  # many cells share a text, which is read once
            keys, values = self._read_typed(np.arange(least, most + 1, dtype=np.int32))
            return np.broadcast_to(keys, len(values))[positions - least], values[positions - least]
        texts = self._sheet.texts.take(positions)
        if self._mode == QUICK and len(texts) > _LEAST_QUICK:
            with suppress(ValueError):
                texts.take(_FIRST_TRIED).floats(AS_IT_IS)  # Arrow is slow to refuse many
                if np.isfinite(values := texts.floats(AS_IT_IS) + 0.0).all():
                    self.has_styles = False
                    return self._key(WHOLE), values
        return self._read_one_by_one(texts) if self._mode == AS_TYPED else self._read_by_shape(texts)

    def _read_by_shape(self, texts: Texts) -> tuple[Integers, Floats]:
        """Texts that differ only in their digits are judged once, and a library reads their digits."""
        shapes, which = texts.shapes()
        numerals = [
            one if (one := read_numeral(shape, self._mode == BY_COMMA)) and one.spelling else None
            for shape in shapes
        ]
        ways, way_of = factorize([one and (one.spelling, one.sign) for one in numerals])
        keys = np.array([self._key(one.style, one.unit) if one else 0 for one in numerals])[which]
        values, way_of = np.empty(len(texts)), way_of.astype(np.min_scalar_type(len(ways)))[which]
        parts = np.split(way_of.argsort(kind="stable"), np.bincount(way_of).cumsum()[:-1])
        for way, part in zip(ways, parts, strict=True):
            some = texts.take(part) if ways[1:] else texts
            if way and way[0]:
                values[part] = some.floats(way[0]) * way[1] + 0.0  # -0.0 becomes 0.0
            else:
                keys[part], values[part] = self._read_one_by_one(some)
        return keys, values

    def _read_one_by_one(self, texts: Texts) -> tuple[Integers, Floats]:
        distinct, which = texts.distinct()
        keys, values = [], []
        for text in distinct:
            numeral = None if self._mode == AS_TYPED else read_numeral(text, self._mode == BY_COMMA)
            keys.append(self._key(numeral.style, numeral.unit) if numeral else self._key(WORDS, "", text))
            values.append(numeral.value if numeral else np.nan)
        return np.array(keys)[which], np.array(values)[which]
