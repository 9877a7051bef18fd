"""A column as labels: those that a scheme lists, or those that are found in it."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text, listed, quoted
from edcem.tables.cells.bad_cells import failed_formula
from edcem.tables.cells.columns import CountedColumn, Kind, count_columns
from edcem.tables.cells.kinds import AS_TYPED
from edcem.tables.cells.parse_number import PADDED, STORED, WORDS, is_amount
from edcem.tables.cells.units import known_unit
from edcem.tables.cells.words import (
    FAILED_FORMULA,
    GAPS,
    GAPS_AMONG_NUMBERS,
    INAPPLICABLE,
    INFINITY,
    YES_NO,
    word,
)
from edcem.tables.names import fold, nearest, plain

_WHOLE_WITH_POINT = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0+")
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]*)?(?:\.[0-9]+)?(?<=[0-9])(?:e[-+]?[0-9]+)?")
_GENOTYPE = re.compile("|".join(letter + letter.lower() for letter in "ABCDEFGHJKLMNOPQRSTUVWXYZ"))
_OPEN_END = re.compile(r"[>≥]=?\d+|\d+(?:\+|[及或]?以上)|\d*(?:or)?more")
_BETWEEN_LABELS = re.compile(r"([\s;；,，、+＋/|&]+)")
_FOOTNOTE_MARKS = "*†‡§#※⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈ "
_MOST_CODES = 10
_MOST_PIECES = 60


class _Labels:
    """Finds the label that a cell means: by its spelling, its folded form, its value, or as a boolean."""

    def __init__(self, labels: Iterable[str]) -> None:
        self._found: dict[str | float, int | None] = {}
        self._exact: dict[str, int] = {}
        for position, label in enumerate(labels):
            self._exact.setdefault(label.strip(), position)
            key = word(label)
            keys: list[str | float] = [key, float(key)] if _NUMBER.fullmatch(key) else [key]
            if key in YES_NO and key not in ("true", "false"):
                keys.append("true" if YES_NO[key] else "false")
            for form in keys:  # a form that two labels share stands for neither
                self._found[form] = None if form in self._found else position

    def find(self, cell: str) -> int | None:
        if cell in self._exact:
            return self._exact[cell]
        key = word(cell)
        is_number = key not in self._found and (_NUMBER.fullmatch(key) or key.isdecimal())
        return self._found.get(float(key) if is_number else key)

    def find_kind(self, kind: Kind) -> int | None:
        """A stored number may be listed with the unit that its format shows, or without."""
        position = self.find(kind.text)
        return self.find(kind.stored) if position is None and kind.stored else position

    def find_several(self, cell: str) -> set[int] | None:
        """The labels that a cell lists. One may itself hold a comma, so the longest that fits is taken."""
        pieces, found, start = _BETWEEN_LABELS.split(cell.rstrip(";；,，、。")), set(), 0
        while start < len(pieces) <= _MOST_PIECES:
            for end in range(len(pieces), start, -2):
                if (position := self.find("".join(pieces[start:end]))) is not None:
                    found.add(position)
                    start = end + 1
                    break
            else:
                return None
        return found or None


@lru_cache(maxsize=1024)
def _listed(labels: tuple[tuple[str, float], ...]) -> _Labels:
    return _Labels(label for label, _ in labels)


def read_listed(column: CountedColumn, labels: tuple[tuple[str, float], ...]) -> None:
    """The number of each label. A label that is listed is never a gap."""
    index, cap, names = _listed(labels), column.field.several, [label for label, _ in labels]
    numbers, inapplicable, unknown = [], [], []
    for kind in column.kinds:
        if (position := index.find_kind(kind)) is not None:
            numbers.append((kind, labels[position][1] if cap is None else min(labels[position][1], cap)))
        elif word(kind.text) in INAPPLICABLE:
            inapplicable.append(kind)
        elif _is_gap(kind.text, GAPS_AMONG_NUMBERS, names):
            continue
        elif cap is not None and (positions := index.find_several(kind.text)):
            numbers.append((kind, min(math.fsum(labels[position][1] for position in positions), cap)))
        else:
            unknown.append(kind)
    column.give(numbers)
    if unknown:
        column.refuse(column.holding(unknown), lambda cell: _unknown_label(column, cell, index, names))
    column.inapplicable = column.holding(inapplicable) if inapplicable else None


def _is_gap(cell: str, gaps: frozenset[str], beside: Iterable[str]) -> bool:
    key = word(cell)
    if key == "-":  # beside + it is a test's result
        return not any(re.fullmatch(r"\d?\++|±|\+/?-", fold(label)) for label in beside)
    return key in gaps and cell != "Na"


def _unknown_label(
    column: CountedColumn, cell: str, index: _Labels, labels: Sequence[str]
) -> tuple[str, Text]:
    if FAILED_FORMULA.fullmatch(cell):
        return failed_formula(cell)
    if column.field.several is not None:
        cell = next(
            (part for part in _BETWEEN_LABELS.split(cell)[::2] if part and index.find(part) is None), cell
        )
    shown, known = quoted(cell), listed(labels, 12)
    text = Text(f"{shown.en} is not one of the labels {known.en}.", f"{shown.zh}不在等级{known.zh}之中。")
    if (close := nearest(cell, labels)) is not None:
        text += Text(f"Did you mean {quoted(close).en}?", f"是否应为{quoted(close).zh}？")
    if column.body.for_model:
        advice = Text(
            "The model knows no others: write one of them, or empty the cell.",
            "模型只认这些等级：请填写其中之一，或清空单元格。",
        )
    else:
        advice = Text(
            "Correct the cell, or add the label to the scheme.", "请修改单元格，或在评价方案中添加该等级。"
        )
    return "unknown-label", text + advice


def read_text(column: CountedColumn) -> None:
    """Labels in order of first appearance, each in its commonest spelling."""
    if any(kind.style != WORDS for kind in column.kinds):
        count_columns([column], AS_TYPED)
    known = column.field.known
    index, texts = _Labels(known) if known else None, [kind.text for kind in column.kinds]
    # Aa is not a slip for AA.
    normal = plain if any(map(_GENOTYPE.fullmatch, texts)) else word
    positions: dict[str | int, int] = {}
    labels: list[str] = []
    uses: list[int] = []
    codes, failed, other_spellings = [], [], {}
    for kind, text in zip(column.kinds, texts, strict=True):
        key: str | int | None = index.find_kind(kind) if index else None
        if isinstance(key, int):
            text = known[key]
        elif text[0] in "#E" and FAILED_FORMULA.fullmatch(text):
            failed.append(kind)
            continue
        else:
            text = whole[1] if text[-1] == "0" and (whole := _WHOLE_WITH_POINT.fullmatch(text)) else text
            key = normal(text)
            if key.lower() in GAPS and _is_gap(text, GAPS, chain(texts, known)):
                continue
        position = positions.setdefault(key, len(labels))
        codes.append((kind, position))
        if position == len(labels):
            labels.append(text)
            uses.append(kind.cells)
        elif labels[position] != text:
            if kind.cells > uses[position]:
                text, labels[position], uses[position] = labels[position], text, kind.cells
            other_spellings[text] = position
    column.give(codes)
    if failed:
        column.refuse(column.holding(failed), failed_formula)
    if other_spellings:
        name = quoted(column.field.header[-1])
        pairs = listed(f"{text} → {labels[position]}" for text, position in other_spellings.items())
        said = Text(
            f"In {name.en}, spellings that differ only in case, spacing or width are one label: {pairs.en}.",
            f"{name.zh}中仅大小写、空格或全半角不同的写法按同一类别处理：{pairs.zh}。",
        )
        column.remark("merged-labels", said)
    column.labels = labels


def holds_numbers(column: CountedColumn, scales: bool) -> bool:
    """Whether a column of no stated kind is one of numbers, perhaps with some bad cells among them.

    With `scales`, a short scale such as 0, 1, 2, 3+ or 1, 2, 3a, 3b is one of labels.
    """
    if column.is_plain:
        return True
    marked = [kind for kind in column.kinds if kind.text and is_amount(kind.text.rstrip(_FOOTNOTE_MARKS))]
    if not marked and all(kind.style == WORDS for kind in column.kinds):
        return all(word(kind.text) in GAPS for kind in column.kinds)
    padded = [kind for kind in column.kinds if kind.style == PADDED and not kind.unit]
    if padded and 9 * padded[0].cells >= sum(kind.cells for kind in column.kinds if kind.is_bare):
        _announce_labels(column, padded)
        return False
    amounts, marked_keys = list(marked), {kind.key for kind in marked}  # 1.2* is a bad cell of a number
    unsure: list[Kind] = []  # 2型 is a label, and 2 tablets an amount
    others: list[Kind] = []
    for kind in column.kinds:
        if kind.style != WORDS:
            is_sure = not kind.unit or kind.style == STORED or known_unit(kind.unit)
            (amounts if is_sure else unsure).append(kind)
        elif kind.key not in marked_keys and not (
            (key := word(kind.text)) in GAPS_AMONG_NUMBERS
            or key in INAPPLICABLE
            or INFINITY.fullmatch(key)
            or FAILED_FORMULA.fullmatch(kind.text)
        ):
            others.append(kind)
    if len({kind.unit for kind in unsure}) == 1 and not _like_codes(column.values[column.holding(unsure)]):
        amounts += unsure
    else:
        others += unsure
    count, rest = sum(kind.cells for kind in amounts), sum(kind.cells for kind in others)
    if not count or not rest:
        return bool(count)
    numbers = column.values[column.holding(amounts)]
    spellings = len(others) + sum(
        len(np.unique(column.values[column.holding([kind])])) - 1 for kind in unsure[:50]
    )
    ends = [kind for kind in others if kind.unit not in ("a", "b", "c")]
    is_scale = (
        all(_OPEN_END.fullmatch(word(kind.text)) for kind in ends)
        and len(ends) < 2
        and rest >= max(2, count / 9)
    )
    if not (scales and is_scale and _like_codes(numbers)) and (
        count >= rest or len(np.unique(numbers)) > spellings
    ):
        return True
    _announce_labels(column, others)
    return False


def _announce_labels(column: CountedColumn, others: Sequence[Kind]) -> None:
    name, examples = (
        quoted(column.field.header[-1]),
        listed([column.shown(kind.first) for kind in others[:4]], 3),
    )
    said = Text(
        f"{name.en} holds numbers beside text such as {examples.en}, so all its values are taken as labels.",
        f"{name.zh}中既有数字又有{examples.zh}之类的文字，因此整列按类别处理。",
    )
    column.remark("numbers-as-labels", said)


def _like_codes(numbers: Floats) -> bool:
    distinct = np.unique(numbers)
    return len(distinct) <= _MOST_CODES and bool((distinct == distinct.round()).all())
