"""What one typed number is: its value, its unit, and how its digits are grouped."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from edcem.tables.cells.units import PERCENT, known_unit, read_affixes
from edcem.tables.names import INVISIBLE, fold
from edcem.tables.texts import Spelling

# How a cell is written.
STORED = 0  # a number, and not text at all
WHOLE = 1  # 1643, 1 643
POINT = 2  # 0.5, 1,643.5, 1,643,000: the decimal mark must be a point
POINT_OR_GROUP = 3  # 1.643
COMMA = 4  # 0,5 and 1.643,5: the decimal mark must be a comma
COMMA_OR_GROUP = 5  # 1,643
PADDED = 6  # 007
WORDS = 7  # anything but one finite number

# Not NFKC, which would make 121 of 12¹.
_AS_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\xa0\u202f\u2009\u3000−’", "    -'", INVISIBLE
)
_NUMERAL = re.compile(r"((?:^-)?)(\.?[0-9]+(?:[.,' ][0-9]+)*)(?:[eE]([-+]?[0-9]{1,8}))?")
_ONES = str.maketrans("23456789", "1" * 8)  # so that few spellings need judging
_LONGEST = 1000
_MARK = re.compile(r"[.,' ]")


class Numeral(NamedTuple):
    value: float
    unit: str
    style: int
    sign: float  # of the text before the digits, as in -¥2
    spelling: Spelling | None  # None if another text of its shape could be in another unit, or be no number


def as_ascii(text: str) -> str:
    """The text with full-width forms, special spaces and the minus sign as ASCII, and no invisible marks."""
    return text if text.isascii() else text.translate(_AS_ASCII)


def read_numeral(text: str, decimal_comma: bool = False) -> Numeral | None:
    """The one finite number in a text, or None. `decimal_comma` settles 1,643 and 1.643."""
    return _read_numeral(text, decimal_comma) if len(text) <= _LONGEST else None


@lru_cache(maxsize=8192)
def _read_numeral(typed: str, decimal_comma: bool) -> Numeral | None:
    text = as_ascii(typed)
    if not (found := _NUMERAL.search(text)):
        return None
    minus, digits, exponent = found.groups()
    prefix, suffix = text[: found.start()], text[found.end() :]
    affixes = read_affixes(prefix, "" if suffix == "." and digits.isdigit() else suffix)  # 5. is 5
    if not affixes or not (
        marks := _read_marks(digits.translate(_ONES), exponent is not None, decimal_comma)
    ):
        return None
    (sign, unit), (style, separator, comma) = affixes, marks
    shift = -2 if suffix and fold(suffix).startswith(PERCENT) else 0
    bare = digits.replace(separator, "").replace(",", ".")
    value = sign * float(f"{minus}{bare}e{int(exponent or 0) + shift}") + 0.0
    if math.isinf(value):
        return None
    is_regular = (
        len(typed) == len(text) < 100
        and typed[found.start() : found.end()] == found[0]
        and not any(map(str.isdigit, suffix))
        and (exponent is None or (len(exponent.lstrip("+-")) < 3 and not shift))
    )
    spelling = Spelling(len(prefix), len(suffix), separator, comma, "e-2" if shift else "")
    return Numeral(value, unit, style, sign, spelling if is_regular else None)


@lru_cache(maxsize=1024)
def _read_marks(digits: str, scientific: bool, decimal_comma: bool) -> tuple[int, str, bool] | None:
    """The style of digits such as 1,643.5, their thousands separator, and if a comma marks decimals."""
    if not (marks := _MARK.findall(digits)):
        return PADDED if digits[0] == "0" and len(digits) > 1 else WHOLE, "", False
    (lead, *middle, last), first, mark = _MARK.split(digits), marks[0], marks[-1]
    groups = (
        1 <= len(lead) <= 3 and lead[0] != "0" and set(map(len, middle)) <= {3} and len(set(marks[:-1])) < 2
    )
    grouped = groups and mark == first and len(last) == 3 and not scientific
    decimal = mark in ".," and (len(marks) == 1 or (groups and mark != first))
    if grouped and decimal:
        style, decimal = COMMA_OR_GROUP if mark == "," else POINT_OR_GROUP, decimal_comma == (mark == ",")
    elif decimal:
        style = COMMA if mark == "," else POINT
    elif grouped:
        style = {",": POINT, ".": COMMA}.get(mark, WHOLE)
    else:
        return None
    return style, "" if decimal and len(marks) == 1 else first, decimal and mark == ","


def quantity(text: str, decimal_comma: bool = False) -> tuple[float, str] | None:
    """The number and unit in a text such as 12.5元, or None unless it is one finite number."""
    found = read_numeral(text.strip(), decimal_comma)
    return found and (found.value, found.unit)


def number(text: str, decimal_comma: bool = False) -> float | None:
    """The value of a text such as 0.3, ３０ or 30%, or None. `decimal_comma` settles 1,643 and 1.643."""
    found = quantity(text, decimal_comma)
    return found[0] if found and found[1] in ("", PERCENT) else None


def is_amount(text: str) -> bool:
    """Whether it is a number, bare or in a known unit: 30 and 30天 are, and 30天死亡率 is not."""
    found = read_numeral(text)
    return found is not None and (not found.unit or known_unit(found.unit) is not None)
