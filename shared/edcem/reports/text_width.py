"""How wide a text is drawn, worked out with no font at hand."""

import unicodedata
from functools import cache


def text_width(text: str, size: float) -> float:
    """Its width, in the unit of `size`: at least what the usual sans-serif fonts take, bold or not."""
    return size * sum(map(_ems, text))


@cache
def _ems(character: str) -> float:
    if character.isascii():
        if character in " .,:;/|!'()[]{}fijlrtI-":
            return 0.38
        return 1.0 if character in "MWmw@%" else 0.78 if character.isupper() or character in "&#" else 0.61
    return 1.3 if ord(character) > 0xFFFF else 0.0 if unicodedata.combining(character) else 1.0
