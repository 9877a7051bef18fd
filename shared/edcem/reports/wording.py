"""Sentences, names and numbers as a report prints them."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Literal

from edcem import formatting
from edcem.language import Language, Text

Words = str | Text  # a str is the user's own, or needs no translation
Style = Literal[
    "text", "centred", "whole", "score", "points", "signed", "share", "weight", "chance", "ratio", "value"
]

COMMA, SEMICOLON, COLON = Text(", ", "、"), Text("; ", "；"), Text(": ", "：")
_SPACE = Text(" ", "")


def said(words: Words, language: Language) -> str:
    """The words in that language."""
    return words if isinstance(words, str) else words.to(language)


def printer(style: Style, cutoffs: Collection[float] = ()) -> Callable[[float], str]:
    """The function that prints a number in this style."""
    printers: dict[Style, Callable[[float], str]] = {
        "whole": partial(formatting.fixed, digits=0),
        "score": partial(formatting.score, cutoffs=cutoffs) if cutoffs else formatting.fixed,
        "points": partial(formatting.points, cutoffs=cutoffs),
        "signed": formatting.signed,
        "share": formatting.percent,
        "weight": partial(formatting.percent, digits=2),
        "chance": formatting.chance,
        "ratio": partial(formatting.fixed, digits=3),
    }
    return printers.get(style, "{:.15g}".format)


def joined(parts: Iterable[Words | None], between: Text = _SPACE) -> Text:
    """The parts that are not empty, as one text. By default they are joined as sentences."""
    given = [part for part in parts if part and said(part, "en")]
    return Text(
        between.en.join(said(part, "en") for part in given),
        between.zh.join(said(part, "zh") for part in given),
    )


def bracketed(words: Words, remark: Words | None) -> Words:
    """The words, and after them the remark in brackets if there is one."""
    if not remark or not said(remark, "en"):
        return words
    return Text(f"{said(words, 'en')} ({said(remark, 'en')})", f"{said(words, 'zh')}（{said(remark, 'zh')}）")


def counted(count: int, noun: str) -> str:
    """The count with its noun, in English: "1 medicine", "2,000 medicines"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shortened(name: str, most: int) -> str:
    """The name on one line of `most` characters, cut in the middle: names often differ only at the end."""
    name = " ".join(name.split())
    return name if len(name) <= most else f"{name[: most - most // 3 - 1]}…{name[-(most // 3) :]}"


def chinese_numeral(number: int) -> str:
    """A number from 1 to 99 in Chinese characters."""
    tens, ones = (" 一二三四五六七八九"[digit].strip() for digit in divmod(number, 10))
    return f"{tens.lstrip('一')}十{ones}" if tens else ones
