"""Text of which some is raised, lowered or struck out."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal

Mark = Literal["", "raised", "lowered", "struck"]
Run = tuple[str, Mark | None]  # a run whose mark is None is set as its cell is

TAG_MARKS: dict[str, Mark] = {"sup": "raised", "sub": "lowered", "s": "struck"}
TAG_MARKS |= {"strike": "struck", "del": "struck"}
SHIFT_MARKS: dict[str, Mark] = {"superscript": "raised", "subscript": "lowered"}

_SHIFTED = {
    "raised": str.maketrans("0123456789+-−.,", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻˙˒"),
    "lowered": str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
}


def unmarked(runs: Iterable[Run]) -> str:
    return "".join([text for text, _ in runs]).strip()


def join_runs(runs: Iterable[Run], cell: Mark) -> tuple[str, Mark]:
    """The text of a cell as people read it: without what is struck out, and with 12¹ kept apart from 121."""
    marked = ((text, cell if mark is None else mark) for text, mark in runs if text)
    parts = [("".join(text for text, _ in same), mark) for mark, same in groupby(marked, lambda run: run[1])]
    kept = [(text, mark) for text, mark in parts if mark != "struck"]
    if not unmarked(kept):
        return unmarked(parts), "struck" if len(kept) < len(parts) else ""
    texts = ["", *(text for text, _ in kept), ""]
    for at, (text, mark) in enumerate(kept, 1):
        if mark and (texts[at - 1].rstrip(".,' \xa0")[-1:].isdigit() or texts[at + 1].lstrip()[:1].isdigit()):
            shifted = text.translate(_SHIFTED[mark])
            follows_number = texts[at - 1].strip().replace(".", "").isdigit()
            texts[at] = f"^{text}" if shifted == text and follows_number else shifted
    return "".join(texts), ""
