"""A value with its error, as papers print it: 53/1643, 1.33 (1.06, 1.67), 12.3±4.1, 3～4."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import nan

from edcem.language import Text
from edcem.tables.cells.parse_number import COMMA, PADDED, as_ascii, read_numeral
from edcem.tables.cells.units import PERCENT
from edcem.tables.request import ErrorForm

_LONGEST = 120
_ALIKE = str.maketrans("[]【】〔〕〜∼‐‑‒–—―⁄∕", "()()()~~------//")
_COUNT = r"(\d+|\d{1,3}(?:[,. ]\d{3})+) ?(?:例|人|名)?"
_FRACTION, _RATE = rf"{_COUNT} ?(?:/|of) ?{_COUNT}", r"(\d+(?:[.,]\d+)?) ?%?"
_COUNTS = re.compile(rf"{_FRACTION}(?:,? ?\( ?{_RATE} ?\)|[,;=] ?{_RATE}(?<=%))?", re.ASCII)
_RATE_FIRST = re.compile(rf"{_RATE} ?\( ?{_FRACTION} ?\)", re.ASCII)
_MEASURE = re.compile(r"^(?:a?[ohr]r|rd|arr|irr|[sw]?md|nnt) ?[=:]? ?")
_P_VALUE = re.compile(r"[,;]? ?\bp ?[=<>≤≥] ?[\d.]+")
_LEVEL = r"(\d\d(?:\.\d)?)? ?%? ?(?:cri|ci|可信区间|置信区间) ?[:=,]? ?"
_INTERVAL = re.compile(rf"([^()]+?) ?(?:\( ?(?:{_LEVEL})?([^()]+)\)([^()]*)|[,;] ?{_LEVEL}\(?([^()]+)\)?)")
_PLUS_MINUS = re.compile(r"\(?([^()]+?)(?:±|\+/?-)([^()]+)(?:\)([^()]*))?")
_IN_BRACKETS = re.compile(r"([^()]+)\( ?(?:(sd|se)m? ?[=:]?)?([^()]+)\)([^()]*)")
_TO = re.compile(r"~|-|to|至|到")
_BETWEEN = re.compile(rf"{_TO.pattern}|[,;、]")


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    unit: str
    parts: tuple[float, float]  # events and n; low and high; or the sd or se, and NaN
    fault: Text | None = None  # why the parts cannot be right


def error_form(text: str) -> ErrorForm | None:
    """The form that a cell is in, if it has one. "sd" is any ±, which could also be "se"."""
    forms: tuple[ErrorForm, ...] = ("counts", "interval", "sd", "range")
    for form in forms:
        # Without the key, 12.3 (4.1) could as well be a count and its percentage.
        if read_estimate(text, form) and (form != "sd" or re.search("[±+]|s[de]", _tidy(text))):
            return form
    return None


@lru_cache(maxsize=4096)
def read_estimate(text: str, form: ErrorForm, decimal_comma: bool = False) -> Estimate | None:
    """What a cell of that form says, or None if it is not of that form."""
    if len(text) > _LONGEST:
        return None
    text = _tidy(text)
    if form == "counts":
        return _counts(text)
    if form == "interval":
        return _interval(text, decimal_comma)
    return _range(text, decimal_comma) if form == "range" else _plus_minus(text, form, decimal_comma)


def _tidy(text: str) -> str:
    return " ".join(as_ascii(text).translate(_ALIKE).lower().split())


def _counts(text: str) -> Estimate | None:
    if found := _COUNTS.fullmatch(text):
        digits, rate = found.group(1, 2), found[3] or found[4]
    elif found := _RATE_FIRST.fullmatch(text):
        digits, rate = found.group(2, 3), found[1]
    else:
        return None
    events, size = (float(re.sub(r"\D", "", one)) for one in digits)
    if not size or events > size:
        fault = Text("has more events than patients, or no patients", "的事件数大于总例数，或总例数为 0")
        return Estimate(nan, PERCENT, (nan, nan), fault)
    exact, (whole, _, decimals) = 100 * events / size, (rate or "").replace(",", ".").partition(".")
    # Some papers cut a percentage off where others round it.
    if rate and abs(float(f"{whole}.{decimals}") - exact) >= 10.0 ** -len(decimals) * (1 - 1e-9):
        shown = f"{exact:.{max(len(decimals), 1)}f}%"
        fault = Text(f"has counts that make {shown}", f"的百分数与例数不符，按例数应为 {shown}")
        return Estimate(nan, PERCENT, (nan, nan), fault)
    return Estimate(events / size, PERCENT, (events, size))


def _interval(text: str, decimal_comma: bool) -> Estimate | None:
    if not (found := _INTERVAL.fullmatch(_P_VALUE.sub("", _MEASURE.sub("", text)).strip())):
        return None
    readings = [
        amounts
        for low, high in _halves(found[3] or found[6], _BETWEEN)
        if (amounts := _amounts([found[1], low, high], found[4] or "", decimal_comma))
    ]
    if len(readings) != 1:
        return None
    (value, low, high), unit = readings[0]
    fault = None
    if float(found[2] or found[5] or 95) != 95:
        fault = Text("is not a 95% interval", "不是 95% 区间")
    elif not low <= value <= high:
        fault = Text("has an estimate outside its interval", "的估计值不在其区间之内")
    return Estimate(value, unit, (low, high), fault)


def _range(text: str, decimal_comma: bool) -> Estimate | None:
    for ends in _halves(text, _TO):
        if amounts := _amounts(list(ends), "", decimal_comma):
            (low, high), unit = amounts
            fault = Text("has its larger end first", "的下限大于上限") if low > high else None
            return Estimate(float(f"{low / 2 + high / 2:.15g}"), unit, (low, high), fault)
    return None


def _plus_minus(text: str, form: ErrorForm, decimal_comma: bool) -> Estimate | None:
    if found := _PLUS_MINUS.fullmatch(text):
        amounts = _amounts([found[1], found[2]], found[3] or "", decimal_comma)
    elif (found := _IN_BRACKETS.fullmatch(text)) and found[2] in (None, form):
        # 53 (3.2%) is a count, and has no spread.
        is_count = PERCENT in found[3] and PERCENT not in found[1]
        amounts = None if is_count else _amounts([found[1], found[3]], found[4], decimal_comma)
    else:
        return None
    if not amounts or amounts[0][1] < 0:
        return None
    return Estimate(amounts[0][0], amounts[1], (amounts[0][1], nan))


def _halves(text: str, between: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Each way to cut the text in two, since a comma or a dash may also be part of a number."""
    return ((text[: cut.start()], text[cut.end() :]) for cut in between.finditer(text))


def _amounts(texts: list[str], after: str, decimal_comma: bool) -> tuple[list[float], str] | None:
    """The numbers of one cell and their unit, which may stand beside one of them or after them all."""
    texts = [text.strip() for text in texts]
    numerals = [numeral for text in [*texts, f"0{after}"] if (numeral := read_numeral(text))]
    if len(numerals) <= len(texts):
        return None
    values, units, styles, *_ = zip(*numerals, strict=True)
    unit = max(units)
    if PADDED in styles or not set(units) <= {unit, ""}:
        return None
    sign, decimal_comma = PERCENT * unit.startswith(PERCENT), decimal_comma or COMMA in styles
    if not (sign or decimal_comma):
        return list(values[:-1]), unit
    again = [
        read_numeral(text if own else text + sign, decimal_comma)
        for text, own in zip(texts, units, strict=False)
    ]
    return [numeral.value if numeral else nan for numeral in again], unit
