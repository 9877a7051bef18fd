"""What a number's format says of it: that it is a date, a code, a percentage, or in a unit."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

from edcem.tables.cells.dates import is_date
from edcem.tables.cells.parse_number import read_numeral
from edcem.tables.cells.units import PERCENT, PERCENT_IN_HEADER, read_affixes

# The formats that ECMA-376 numbers and a workbook does not spell out, with those of East Asian editions.
_BUILT_IN_DATES = frozenset([*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)])
_BUILT_IN_PERCENTS = (9, 10)
# A literal, in one of four spellings; something that shows nothing; or a code, such as 0 or y.
_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|[_*].|\[(?![hms]+\])[^\]]*\]|(general|[ -#%-~])|(.)',
    re.IGNORECASE,
)
_PADDED = re.compile(r"(\D*)0\d+\D*")
_TIME, _DAY = re.compile(r"\d[:时]\d"), re.compile(r"\w[-/]\w|\d[年月日]")
_DAY_IN_1927 = 10_000


class NumberFormat(NamedTuple):
    unit: str = ""
    is_number: bool = True  # and not a date or a code, so that the date which Excel made of "3-4" is none
    template: str = ""  # of a code that is padded with zeros, such as "M{:03}"

    def text(self, number: float, from_1904: bool) -> str:
        """A date or a code, as its cell shows it."""
        if self.template:
            return self.template.format(int(number)) if number.is_integer() else str(number)
        epoch = datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30)
        try:
            moment = epoch + datetime.timedelta(seconds=round(number * 86_400))
        except (OverflowError, ValueError):
            return "#####"
        return str(moment.time()) if 0 <= number < 1 else show_date(moment.isoformat())


GENERAL, IN_PERCENT, _DATE = NumberFormat(), NumberFormat(PERCENT), NumberFormat(is_number=False)


def show_date(iso: str) -> str:
    """A date as every format's cells show it."""
    return iso.replace("T", " ").removesuffix("Z").removesuffix(".000").removesuffix(" 00:00:00")


@lru_cache(maxsize=1024)
def from_pattern(pattern: str | None, number: int = 0) -> NumberFormat:
    """The format that Excel writes as this pattern or, if there is none, knows by this number."""
    if pattern is None:
        return IN_PERCENT if number in _BUILT_IN_PERCENTS else _DATE if number in _BUILT_IN_DATES else GENERAL
    code, before, after = "", "", ""
    for *literals, token, other in _TOKEN.findall(pattern[:255]):
        if token == ";":
            break
        code += token.lower().replace("general", "#").strip()
        if code:
            after += "".join(literals) + other
        else:
            before += "".join(literals) + other
    if re.search("[ymdhs]", code):
        return _DATE
    if re.fullmatch("00+", code):
        before, after = (text.replace("{", "{{").replace("}", "}}") for text in (before, after))
        return NumberFormat("", False, f"{before}{{:0{len(code)}}}{after}")
    if PERCENT in code:
        return IN_PERCENT
    # A comma after the digits shows thousands, and 0!.0,"万" ten thousands: the number is in no such unit.
    affixes = None if re.search(r",(?![0#?])|!", code) else read_affixes(before.strip(), after.strip())
    return NumberFormat(affixes[1]) if affixes and affixes[1] not in (PERCENT, PERCENT_IN_HEADER) else GENERAL


def from_shown(number: float, shown: str) -> tuple[float | str, NumberFormat]:
    """The value and format of a cell whose file holds both its number and the text that shows it."""
    if _PADDED.fullmatch(shown) or is_date(shown):
        return shown, GENERAL
    numeral = read_numeral(shown)
    # 3/4 is a fraction of 0.75, and a date of 45,355.
    if not numeral and (_TIME.search(shown) or (number >= _DAY_IN_1927 and _DAY.search(shown))):
        return shown, GENERAL
    if not numeral or not numeral.unit:
        return number, GENERAL
    # The text is rounded, perhaps with decimal commas; but 1.2万 is not the unit of 12,000, nor 85% of 85.
    others = read_numeral(shown, True) or numeral
    distance = min(abs(one.value - number) for one in (numeral, others))
    is_scaled = distance > (0.005 if numeral.unit == PERCENT else 0.5) * 1.01
    return number, GENERAL if is_scaled else NumberFormat(numeral.unit)
