"""Lists, labels and column names as they are typed in one cell. Quotation marks keep a name whole."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from edcem.language import Text, quoted
from edcem.schemes.writing import plain_header
from edcem.tables.cells.parse_number import quantity
from edcem.tables.names import fold

# A list is split at the first of these that it holds.
_ANY_LIST = ("\n", ";；", "、", ",，", "|")
_RANKINGS = (">＞→", "<＜")
_QUOTED = re.compile(r'"(?:[^"]|"")*"|“[^“”]*”')
_WHOLE = re.compile(rf"{_QUOTED.pattern}|[(（][^()（）]*[)）]")
_WRAPPED = re.compile(r"(?<=[>＞→、,，]) ?\n")  # a long list that goes on in the next line
_PAIR = re.compile(r"(.*\S)\s*(?:[=＝:：]([^=＝:：]+)|[(（]([^()（）]+)[)）]|\s(\S+\s?分))", re.DOTALL)
_FRACTION = re.compile(r"(\d{1,9}(?:\.\d{1,9})?)/(\d{1,9}(?:\.\d{1,9})?)")
_IN_NAME = re.compile(
    r"(.*\S)\s*[(（\[【](?:权重|weight|w)?\s?[:：=]?([^()（）\[\]【】]{1,24})[)）\]】]",
    re.DOTALL | re.IGNORECASE,
)
_HUGE_PERCENTAGE = re.compile(r"(?<![\d.])\d{4,}(?:\.\d*)?%")
LONGEST_CELL = 32_767  # as in Excel


class NotationError(Exception):
    def __init__(self, text: Text) -> None:
        self.text = text


def amount(text: str, decimal_comma: bool = False) -> tuple[float, str] | None:
    """The number in a text, which may be a fraction, and its unit; None if it is not one number."""
    if (fraction := _FRACTION.fullmatch(fold(text))) and float(fraction[2]):
        return float(fraction[1]) / float(fraction[2]), ""
    return quantity(text.strip(), decimal_comma)


def read_number(text: str, decimal_comma: bool, units: Sequence[str] = ("", "分", "%")) -> float:
    """The one number in the text. Raises NotationError if there is none, or it has another unit."""
    if (found := amount(text, decimal_comma)) is None or found[1] not in units:
        shown = quoted(text)
        raise NotationError(Text(f"{shown.en} is not one plain number.", f"{shown.zh}不是单个数值。"))
    return found[0]


def refuse_huge_percentage(text: str) -> None:
    """Raise NotationError for a bound such as 1500%. It is kept as 15, which beside the unit % means 15%."""
    if _HUGE_PERCENTAGE.search(fold(text).replace(",", "")):
        raise NotationError(
            Text(
                "A bound must be under 1000%. Write this column and its bounds as multiples, with no %.",
                "百分数界值应小于 1000%。请将该列及其界值改写为倍数，不带 %。",
            )
        )


def split_weight(name: str, decimal_comma: bool = False) -> tuple[str, str] | None:
    """The name and the number in 安全性(0.25), as texts."""
    match = _IN_NAME.fullmatch(name.strip()) if len(name) < 500 else None
    number = match and amount(match[2], decimal_comma)
    return (match[1], match[2].strip()) if match and number and number[1] in ("", "%", "分") else None


def write_number(number: Any) -> str:
    """The number as text, with no trailing .0."""
    return str(number).removesuffix(".0")


def unquote(text: str) -> str:
    """The text without the quotation marks that keep it whole."""
    text = text.strip()
    return text[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(text) else text


def quote(text: str) -> str:
    """The text in quotation marks that keep it whole."""
    return '"' + text.replace('"', '""') + '"'


def split(text: str, separators: Sequence[str] = _ANY_LIST) -> tuple[list[str], str]:
    """The parts, with their quotation marks still on, and the separator that parted them."""
    text = _WRAPPED.sub("", text)
    masked = _WHOLE.sub(lambda whole: "x" * len(whole[0]), text)
    for marks in separators:
        cuts = [found.start() for found in re.finditer(f"[{re.escape(marks)}]", masked)]
        parts = [
            text[start + 1 : end].strip() for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)
        ]
        if cuts and marks in _ANY_LIST:
            return [part.rstrip(";；") for part in parts if part], marks[0]
        if cuts and all(parts):
            return parts, marks[0]
    return [text.strip()], ""


def read_list(text: str) -> list[str]:
    """The members of a list."""
    return [unquote(part) for part in split(text)[0]]


def read_order(text: str) -> tuple[list[str], bool]:
    """The labels, best first, and whether signs such as > ranked them."""
    parts, separator = split(text, (*_ANY_LIST, *_RANKINGS, "/"))
    return [unquote(part) for part in (parts[::-1] if separator == "<" else parts)], separator in ("<", ">")


def write_order(labels: Sequence[str]) -> str:
    """The text that `read_order` reads as these labels."""

    def read(text: str) -> list[str] | None:
        return None if read_pairs(text, False) else read_order(text)[0]

    joint = "; " if any(sign in label for label in labels for sign in "<>＜＞→") else " > "
    return _plainest(lambda mark: joint.join(map(mark, labels)), read, list(labels))


def read_pairs(text: str, decimal_comma: bool) -> list[tuple[str, float, str]] | None:
    """Each label, still in its quotation marks, with its number and unit; None if one has no number."""
    pairs = []
    for part in split(text)[0]:
        found = None if _QUOTED.fullmatch(part) else _PAIR.fullmatch(part)
        number = found and amount(found[2] or found[3] or found[4], decimal_comma)
        if not found or not number or number[1] not in ("", "分"):
            return None
        pairs.append((found[1], *number))
    return pairs or None


def write_pairs(numbers: Mapping[str, Any], always_quoted: bool = False) -> str:
    """The text that `read_pairs` reads as these labels and numbers."""

    def write(mark: Callable[[str], str]) -> str:
        return "; ".join(f"{mark(label)}={write_number(number)}" for label, number in numbers.items())

    def read(text: str) -> list[str]:
        return [unquote(label) for label, _, _ in read_pairs(text, False) or ()]

    return write(quote) if always_quoted else _plainest(write, read, list(numbers))


def read_header(text: str) -> str | list[str]:
    """A column's name, or its path where it is written "group / name"."""
    masked = _QUOTED.sub(lambda whole: "x" * len(whole[0]), text)
    cuts = [found.start() for found in re.finditer(" / ", masked)]
    parts = [
        unquote(text[start + 3 : end]) for start, end in zip([-3, *cuts], [*cuts, len(text)], strict=True)
    ]
    return parts if cuts else parts[0]


def read_headers(text: str) -> list[str | list[str]]:
    """Several columns' names or paths."""
    return [read_header(part) for part in split(text, (*_ANY_LIST, "+＋"))[0]]


def write_headers(headers: Sequence[str | Sequence[str]], several: bool = True) -> str:
    """The text that `read_headers` reads as these; unless `several`, `read_header`."""
    paths = [(header,) if isinstance(header, str) else tuple(header) for header in headers]
    return _plainest(
        lambda mark: "; ".join(" / ".join(map(mark, path)) for path in paths),
        read_headers if several else lambda text: [read_header(text)],
        list(map(plain_header, paths)),
    )


def _plainest(write: Callable[[Callable[[str], str]], str], read: Callable[[str], Any], meant: Any) -> str:
    """The text, with quotation marks only if it would otherwise read back as something else."""
    plain = write(str)
    return plain if read(plain) == meant and any(map(str.isalnum, plain)) else write(quote)
