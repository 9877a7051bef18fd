"""The scale of a Delphi round, as its form states it or its ratings show it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from edcem.language import Text
from edcem.tables.names import fold

_USUAL_TOPS = (5, 10, 100)
_TOPS = (5, 7, 9, 10, 100)
_DIGITS = str.maketrans({"五": "5", "七": "7", "九": "9", "十": "10", "百": "100"})  # as in 五级评分
_TOP = r"(100|10|[3-9])(?![\d.%])"
_RANGE = rf"(?<![\d.])(?P<low>[01])(?:[-~至到]|to){_TOP}"
_STATED = [
    re.compile(pattern)
    for pattern in (
        rf"{_RANGE}(?:分(?!钟)|级|points?|scale)",
        rf"(?:评分|打分|得分|重要性|重要程度|scale(?:of)?|rating|rate|importance|score)s?[:(]?(?:from)?{_RANGE}",
        rf"(?<![\d.]){_TOP}(?:分制|级评分|级量表|-?point)",
        rf"(?:满分为?:?|outof){_TOP}",
        rf"(?<![\d.]){_TOP}分?(?:为|=|表示|\()(?:很重要|非常重要|veryimportant)",
    )
]


@dataclass(frozen=True, slots=True)
class RatingScale:
    top: float
    least: float = 0
    stated: bool = True

    def fault(self, rating: float) -> Text | None:
        """Why the rating cannot be on this scale, if it cannot."""
        if self.least <= rating <= self.top:
            return None
        if self.stated:
            span = f"{self.least:g}", f"{self.top:g}"
            return Text(
                f"{rating:g} is off the form's scale of {span[0]} to {span[1]}. Correct it.",
                f"{rating:g} 超出了问卷 {span[0]}～{span[1]} 分的范围，请核对。",
            )
        return Text(
            f"{rating:g} is off the scale of the other ratings, which ends at {self.top:g}. Correct it. "
            'If the scale is longer, say so above the table, as in "1-10 points".',
            f"{rating:g} 超出了其他评分的范围（最高 {self.top:g} 分），请核对。"
            "若评分范围确实更大，请在表格上方注明，如“1-10 分”。",
        )


def stated_scale(cells: Iterable[str]) -> RatingScale | None:
    """The scale that a title or heading names, as in 重要性评分（1-5分） or "5-point Likert"."""
    for text in (fold(cell[:500]).translate(_DIGITS) for cell in cells):
        for pattern in _STATED:
            if found := pattern.search(text):
                by_words = "重要" in found[0] or "important" in found[0]
                return RatingScale(float(found.groups()[-1]), float(found.groupdict().get("low", by_words)))
    return None


def implied_scale(experts: Sequence[Collection[float]]) -> RatingScale:
    """The shortest usual scale that holds each expert's ratings, but for slips.

    Ratings past a scale's top are slips unless most experts give them, and they are over a tenth of all.
    """
    count = sum(map(len, experts))
    for top in _USUAL_TOPS:
        beyond = [sum(rating > top for rating in ratings) for ratings in experts]
        if sum(beyond) <= max(count / 10, 1) or 2 * sum(map(bool, beyond)) <= len(experts):
            return RatingScale(top, stated=False)
    return RatingScale(max(map(max, experts)), stated=False)


def top_rating(scale: RatingScale, highest: float) -> float:
    """What counts as full marks. Unstated, a scale of 7 or 9 shows only in the highest rating given."""
    return scale.top if scale.stated else next((top for top in _TOPS if highest <= top), highest)
