"""Vetoes that cannot be what was meant, since the column writes its cells in another way."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np

from edcem.evaluation.vetoes import is_by_label
from edcem.language import Text, listed, quoted
from edcem.problems import Problem
from edcem.schemes.scheme import Veto
from edcem.tables.cells.units import PERCENT, PERCENT_IN_HEADER
from edcem.tables.cells.words import yes_no
from edcem.tables.names import fold, plain
from edcem.tables.table import Table

_LIST_MARK = re.compile(r"[,;、/|或和及]|\b(?:or|and)\b|(?<=\b[a-z])[ +&-](?=[a-z]\b)")
_AROUND_A_GRADE = re.compile(
    r"^(?:已|第|医保|grade|class|level|category|type)|(?:等级|[级級类類等型期档度]|[.。*†#]+)$|[\"'()]"
)
_NUMERALS = {
    numeral: str(number)
    for numerals in ("一 二 三 四 五", "i ii iii iv v")
    for number, numeral in enumerate(numerals.split(), 1)
}
_REMARK = re.compile(r"\(.*\)")
_NEGATION = re.compile(r"[不未无無非没否]|\b(?:not?|non|never|without)\b")
_LONG_WORD = 6
_MOST_COMPARED = 100
_LONGEST_COMPARED = 200


def veto_problems(table: Table, field: int, veto: Veto) -> Iterator[Problem]:
    """Where the veto cannot be what was meant, and would pass every item or none."""
    unit, values, labels = table.units.get(field), table.values[field], table.labels.get(field, ())
    if veto.percent and unit not in (PERCENT, PERCENT_IN_HEADER) and (unit or (np.abs(values) > 1).any()):
        text = Text(
            "The veto on this column is a percentage, but the column does not say %. Add (%) to its header.",
            "该列的否决界值是百分数，但该列未标明 %。请在表头加上（%）。",
        )
        yield Problem("wrong-unit", text, table.place(field))
    # Only with a yes among them: a column of nothing but 无 may simply have no case of the label.
    says_yes = any(label == "1" or yes_no(label) for label in labels)
    if says_yes and all(map(_is_answer, labels)) and not any(map(_is_answer, veto.labels)):
        wanted, found = listed(veto.labels), listed(labels)
        text = Text(
            f"The veto is on {wanted.en}, but this column holds {found.en}. Name one of those.",
            f"否决条件是{wanted.zh}，而该列填写的是{found.zh}。请改用该列的写法。",
        )
        yield Problem("unknown-label", text, table.place(field))


def missed_veto_problems(table: Table, field: int, veto: Veto) -> Iterator[Problem]:
    """A problem if the column writes the veto's label in another way, so that it would be missed."""
    if is_by_label(veto) and (pair := _near_pair(veto.labels, table.labels.get(field, ()))):
        wanted, found = map(quoted, pair)
        text = Text(
            f"The veto is on {wanted.en}, but this column holds {found.en}, which it would pass. Name each "
            "label that vetoes on its own, as the column writes it.",
            f"否决条件是{wanted.zh}，而该列填写的是{found.zh}，不会被否决。请按该列的写法逐一列出要否决的等级。",
        )
        yield Problem("unknown-label", text, table.place(field))


def _near_pair(wanted: Sequence[str], held: Sequence[str]) -> tuple[str, str] | None:
    """A label of the veto, and one in the column that is not vetoed but means the same.

    Likeness is not enough: a veto on 丙类 rightly passes 乙类, and one on III passes II.
    """
    vetoed = set(map(fold, wanted))
    meanings = {core: label for label in wanted for core in _cores(label)}
    for label in held:
        if fold(label) not in vetoed and (same := _cores(label) & meanings.keys()):
            return meanings[min(same)], label
    present = set(map(fold, held))
    absent = [label for label in wanted if fold(label) not in present][:_MOST_COMPARED]
    others = [label for label in held if fold(label) not in vetoed][:_MOST_COMPARED]
    pairs = ((one, other) for one in absent for other in others)
    return next((pair for pair in pairs if _is_misspelling(*pair) or _is_qualified(*pair)), None)


def _cores(label: str) -> set[str]:
    """Each label that it lists, without a word such as "grade": "B级，C级" gives b and c, and Ⅲ级 3."""
    parts = _LIST_MARK.split(plain(label[:_LONGEST_COMPARED]).lower())
    cores = (_AROUND_A_GRADE.sub("", fold(part)) for part in parts)
    return {_NUMERALS.get(core, core) for core in cores if core}


def _is_qualified(wanted: str, held: str) -> bool:
    """Whether `held` adds to the wanted label without denying it, as 撤市（2020） and 孕妇禁用 do."""
    word, text = (plain(label[:_LONGEST_COMPARED]).lower() for label in (wanted, held))
    if _cores(_REMARK.sub("", text)) & _cores(word):
        return True
    found = re.search(rf"(?<![a-z]){re.escape(word)}(?![a-z])", text)
    is_telling = len(word) >= (4 if word.isascii() else 2)  # 高 is in 较高, which is another grade
    return bool(found and is_telling and not _NEGATION.search(text[: found.start()]))


def _is_misspelling(one: str, other: str) -> bool:
    """Whether they differ only by a letter or a swap, well inside a long word."""
    words = [plain(label[:_LONGEST_COMPARED]).lower().split() for label in (one, other)]
    differing = [pair for pair in zip(*words, strict=False) if pair[0] != pair[1]]
    if len(words[0]) != len(words[1]) or len(differing) != 1:
        return False
    first, second = differing[0]
    longest = max(len(first), len(second))
    if (
        longest < _LONG_WORD
        or first[:2] != second[:2]
        or not (first + second).isalpha()
        or not first.isascii()
    ):
        return False
    return (
        longest - sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks()) <= 1
    )


def _is_answer(label: str) -> bool:
    return label.isdigit() or yes_no(label) is not None
