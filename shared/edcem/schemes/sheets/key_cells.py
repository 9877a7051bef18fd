"""The value of a key in one cell, read and written by the key's type."""

import re
from typing import Any

from edcem.language import Language, Text, quoted
from edcem.schemes.draft import UNCONFIRMED
from edcem.schemes.key_types import Key
from edcem.schemes.sheets import notation
from edcem.schemes.sheets.bands import read_span, write_bands
from edcem.schemes.sheets.criteria_rows import literal
from edcem.schemes.sheets.notation import NotationError
from edcem.schemes.sheets.vocabulary import CHOICES
from edcem.tables.cells.units import known_unit


def read_cell(key: Key, text: str, decimal_comma: bool) -> Any:
    """The value as YAML would give it. Labels may take several cells, so their indicator reads them."""
    match key.value:
        case "choice" | "flag":
            return _choice(key.name, text)
        case "header":
            return notation.read_header(text)
        case "headers" | "sources":
            return notation.read_headers(text)
        case "numbers":
            return _numbers(text, decimal_comma)
        case "number" | "whole":
            found = notation.amount(text, decimal_comma)
            return found[0] if found and known_unit(found[1]) else notation.read_number(text, decimal_comma)
    return notation.unquote(text)


def write_cell(key: Key, value: Any, language: Language) -> Any:
    """The text or number that reads back as this value, which is tidy but may be wrong."""
    match key.value:
        case "choice" | "flag":
            meaning = CHOICES[key.name].meaning(str(value))
            return CHOICES[key.name][meaning].to(language) if meaning else str(value)
        case "header":
            return notation.write_headers([value], several=False)
        case "headers" | "sources":
            return notation.write_headers(value if isinstance(value, list) else [value]) if value else None
        case "labels":
            return notation.write_order(value)
        case "entries":
            return write_bands(value, Text("any", "其他").to(language))
        case "label-numbers" if isinstance(value, dict):
            like_bands = key.name == "points" and all(read_span(one, False) for one in value)
            return notation.write_pairs(value, always_quoted=like_bands)
        case "numbers" if isinstance(value, list):
            return "; ".join(map(notation.write_number, value))
        case "number" | "whole" | "numbers" | "label-numbers":
            return value
    return literal(str(value))


def _choice(key: str, text: str) -> str:
    words = CHOICES[key]
    if meaning := words.meaning(text) or words.meaning(re.split("[(（]", text)[0]):
        return meaning
    shown, known = quoted(text), words.listed(without=[UNCONFIRMED])
    raise NotationError(
        Text(f"{shown.en} is not one of {known.en}.", f"{shown.zh}无法识别，应为{known.zh}之一。")
    )


def _numbers(text: str, decimal_comma: bool) -> list[float]:
    if re.fullmatch(r"\d+(?:,\d{3})+", text):
        raise NotationError(
            Text(
                f"{text} could be one number or several. Part numbers with a semicolon.",
                f"无法确定 {text} 是一个数还是几个数。多个数请用分号隔开。",
            )
        )
    parts = [text] if decimal_comma and notation.amount(text, decimal_comma) else notation.read_list(text)
    return [notation.read_number(part, decimal_comma) for part in parts]
