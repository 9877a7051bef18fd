"""Ranges as people type them: bands of points, "<10=5; 10~20=3; >20=1", tiers, and a veto's condition."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from edcem.language import Language, Text, quoted
from edcem.schemes.bounds import are_percentages
from edcem.schemes.sheets.notation import (
    NotationError,
    amount,
    quote,
    read_number,
    refuse_huge_percentage,
    split,
    unquote,
    write_number,
)
from edcem.tables.names import fold

# A place on the number line: just after the number if True, just before it if False.
Cut = tuple[float, bool]

_LOWEST, _HIGHEST = (-math.inf, False), (math.inf, True)
_SPELLINGS = {
    "<=|≦|⩽|小于等于|不超过|不高于|upto": "≤",
    ">=|≧|⩾|大于等于|不低于|不少于": "≥",
    "小于|低于": "<",
    "大于|高于|超过": ">",
}
_BOUND = re.compile(r"x?([<≤>≥])(.+)")
_BETWEEN = re.compile(r"(.+?)([<≤])x([<≤])(.+)")
_RANGE = re.compile(r"(>?)(.*?[^e])(?:[~至到-]|to)(<?)(.+)")
_BRACKETS = re.compile(r"([\[(])(.+),(.+)([\])])")
_IN_WORDS = re.compile(r"(\d.*?)[及或]?以([上下])")
_THE_REST = frozenset(["其他", "其它", "其余", "other", "others", "otherwise", "else", "any"])
_TOP_SHARE = re.compile(r"(?:top|(?:排名)?前)(.+)")
_MOST_BANDS = 100


@dataclass(frozen=True, slots=True)
class Span:
    low: Cut
    high: Cut
    unit: str = ""


def read_span(text: str, decimal_comma: bool) -> Span | None:
    """The values that a text such as ≥60, 10~20 or 10≤x<20 stands for."""
    key = fold(text)
    for spellings, sign in _SPELLINGS.items():
        key = re.sub(spellings, sign, key)
    if key in _THE_REST:
        return Span(_LOWEST, _HIGHEST)
    ends: tuple[str | None, bool, str | None, bool]
    if found := _BETWEEN.fullmatch(key):
        ends = found[1], found[2] == "<", found[4], found[3] == "≤"
    elif found := _BRACKETS.fullmatch(key):
        ends = found[2], found[1] == "(", found[3], found[4] == "]"
    elif (found := _BOUND.fullmatch(key)) and amount(found[2], decimal_comma):
        ends = (
            (None, False, found[2], found[1] == "≤")
            if found[1] in "<≤"
            else (found[2], found[1] == ">", None, True)
        )
    elif found := _RANGE.fullmatch(key):
        ends = found[2], bool(found[1]), found[4], not found[3]
    else:
        return None
    low = amount(ends[0], decimal_comma) if ends[0] else (-math.inf, "")
    high = amount(ends[2], decimal_comma) if ends[2] else (math.inf, "")
    if low is None or high is None:
        return None
    scale = 100 if high[1] == "%" and not low[1] else 1  # 10~20% is from 10%
    return Span((low[0] / scale, ends[1]), (high[0], ends[3]), low[1] or high[1])


def read_bands(spans: Sequence[Span], points: Sequence[float]) -> list[dict[str, float]]:
    """The bands from the lowest up. In "≥80=5; ≥60=3" the narrowest counts; the outermost are open."""
    if len(spans) > _MOST_BANDS:
        raise NotationError(Text(f"There are over {_MOST_BANDS} bands.", f"分档超过了 {_MOST_BANDS} 个。"))
    units = {span.unit for span in spans} - {""}
    if len(units) > 1 or any(span.low >= span.high for span in spans):
        raise NotationError(
            Text(
                "Write each band from its low end to its high end, and all in one unit.",
                "每档应从低值写到高值，且各档单位一致。",
            )
        )
    cuts = sorted({_LOWEST, _HIGHEST, *(cut for span in spans for cut in (span.low, span.high))})
    bands = []
    for low, high in pairwise(cuts):
        holding = [at for at, span in enumerate(spans) if span.low <= low and high <= span.high]
        narrowest = [at for at in holding if all(_within(spans[at], spans[other]) for other in holding)]
        if not holding and (low == _LOWEST or high == _HIGHEST):
            cut = high if low == _LOWEST else low
            if all(
                span.low != _LOWEST and span.high != _HIGHEST
                for span in spans
                if cut in (span.low, span.high)
            ):
                continue
        if len(narrowest) != 1:
            raise NotationError(_unclear(low, high, bool(holding)))
        bands.append((high, points[narrowest[0]]))
    written = [
        {"up_to" if after else "below": limit, "points": marks} for (limit, after), marks in bands[:-1]
    ]
    return [*written, {"points": bands[-1][1]}]


def _within(inner: Span, outer: Span) -> bool:
    return outer.low <= inner.low and inner.high <= outer.high


def _unclear(low: Cut, high: Cut, twice: bool) -> Text:
    values = quoted(" ~ ".join(dict.fromkeys(f"{limit:g}".replace("inf", "∞") for limit, _ in (low, high))))
    return Text(
        f"{values.en} is in {'two bands' if twice else 'no band'}. Write them as in: <10=5; ≤20=3; >20=1.",
        f"{values.zh}{'同时属于两档' if twice else '不属于任何一档'}。请仿照“<10=5; ≤20=3; >20=1”填写。",
    )


def write_bands(bands: Sequence[Mapping[str, Any]], rest: str) -> str:
    """The bands as one cell. `rest` is the word for a band that holds every value."""
    parts = []
    for band in bands:
        sign, limit = ("<", band["below"]) if "below" in band else ("≤", band.get("up_to"))
        parts.append(
            f"{rest if limit is None else sign + write_number(limit)}={write_number(band.get('points', ''))}"
        )
        rest = rest if limit is None else f"{'≥' if sign == '<' else '>'}{write_number(limit)}"
    return "; ".join(parts)


def read_top(text: str, decimal_comma: bool) -> str | float | None:
    """The share in a tier such as "top 25%" or 前 25%; None if the tier is not by standing."""
    found = _TOP_SHARE.fullmatch(fold(text))
    return found and (found[1] if found[1].endswith("%") else read_number(found[1], decimal_comma))


def write_tier(tier: Mapping[str, Any], language: Language) -> str | None:
    """The cell that says where a tier starts; None for the lowest."""
    if "top" not in tier:
        return f"≥{write_number(tier['from'])}" if "from" in tier else None
    top = tier["top"]
    if isinstance(top, int | float) and float(f"{100 * top:g}") / 100 == top:
        top = f"{100 * top:g}%"
    return Text(f"top {top}", f"前 {top}").to(language)


def read_totals(text: str, decimal_comma: bool) -> tuple[float, float]:
    """The ends of a tier such as 70, ≥70, 60~69 or 60分以下. An open one is infinite."""
    key = fold(text).lstrip("=")
    if found := _IN_WORDS.fullmatch(key):
        key = ("≥" if found[2] == "上" else "<") + found[1]
    span = read_span(f"≥{key}" if amount(key, decimal_comma) else key, decimal_comma)
    if span is None or span.low[1] or span.low >= span.high or span.unit not in ("", "分"):
        raise NotationError(
            Text(
                "A tier includes its least total. Write it as in: ≥70, 60~69, <60 or top 25%.",
                "推荐分级应包含其最低总分，请仿照“≥70”、“60~69”、“<60”或“前 25%”填写。",
            )
        )
    return span.low[0], span.high[0]


def read_condition(text: str, decimal_comma: bool) -> dict[str, Any]:
    """The labels that veto an item, or bounds such as >5."""
    veto: dict[str, Any] = {}
    for part in split(text)[0]:
        span = read_span(part, decimal_comma)
        if span and span.unit == "%":
            refuse_huge_percentage(part)
            veto["unit"] = "%"
        if span and span.low[1] and span.high == _HIGHEST:
            veto["above"] = span.low[0]
        elif span and span.low == _LOWEST and not span.high[1]:
            veto["below"] = span.high[0]
        elif (span is None and not _like_a_bound(part)) or fold(part) in _THE_REST:
            veto.setdefault("is", []).append(unquote(part))
        else:
            raise NotationError(
                Text(
                    "Write a bound with > or <, as in >5. Put a label that looks like one in quotation "
                    "marks.",
                    "否决条件的界值请用 > 或 < 表示，如 >5。形似界值的等级名称请加上引号。",
                )
            )
    return veto


def _like_a_bound(text: str) -> bool:
    return fold(text).startswith(tuple("<>≤≥=")) or bool(_IN_WORDS.fullmatch(fold(text)))


def write_condition(veto: Mapping[str, Any]) -> str:
    """The cell that `read_condition` reads as this veto."""
    labels = [veto["is"]] if isinstance(veto.get("is"), str) else veto.get("is", [])
    parts = [
        label if label.isalnum() and not (read_span(label, False) or _like_a_bound(label)) else quote(label)
        for label in labels
    ]
    bounds = {sign: veto[key] for sign, key in ((">", "above"), ("<", "below")) if key in veto}
    if veto.get("unit") == "%" and all(isinstance(bound, int | float) for bound in bounds.values()):
        whole = 1 if are_percentages(bounds.values()) else 100
        parts += [f"{sign}{whole * bound:.15g}%" for sign, bound in bounds.items()]
    else:
        parts += [sign + write_number(bound) for sign, bound in bounds.items()]
    return "; ".join(parts) or quote("")
