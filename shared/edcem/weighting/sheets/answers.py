"""One pairwise judgement as it is typed."""

import re
from dataclasses import dataclass

from edcem.language import Text, quoted
from edcem.schemes.sheets.notation import NotationError, amount
from edcem.tables.names import fold

_MADE_A_DATE = re.compile(r"\d{4}-01-0([1-9])(?:[ T]00:00:00)?|1月([1-9])日")


@dataclass(frozen=True, slots=True)
class Answer:
    ratio: float
    cell: tuple[int, int]


def read_ratio(text: str, decimal_comma: bool) -> float:
    """A judgement such as 3, 1/3, 1:3 or 0.33."""
    if date := _MADE_A_DATE.fullmatch(text):  # what a spreadsheet makes of 1/3
        return 1 / int(date[1] or date[2])
    ratio, unit = amount(fold(text).lstrip("='").replace(":", "/"), decimal_comma) or (0.0, "")
    if unit or not 0.1 <= ratio <= 10:
        shown = quoted(text)
        raise NotationError(
            Text(
                f"{shown.en} is not a judgement from 1/9 to 9. If the spreadsheet made a date of a fraction, "
                "type =1/3.",
                f"{shown.zh}不是 1/9 至 9 之间的判断值。若表格软件把分数变成了日期，请输入 =1/3。",
            )
        )
    step = round(1 / ratio)
    is_rounded_fraction = ratio < 1 and any(ratio == round(1 / step + 1e-9, digits) for digits in (2, 3, 4))
    return 1 / step if is_rounded_fraction else ratio


def ratio_text(ratio: float) -> str:
    """A judgement as it is written: 3, or 1/3."""
    return f"{ratio:.3g}" if ratio >= 1 else f"1/{1 / ratio:.3g}"
