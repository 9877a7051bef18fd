"""Finds the columns that name or date the rows. A tree that tests one learns only the table."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from edcem.arrays import Codes, Floats
from edcem.tables.cells.dates import days
from edcem.tables.names import plain

Kind = Literal["identifier", "row-number", "date"]

# Headers are matched in lower case, with one space between words.
_NAMES_A_CASE = re.compile(
    r"(.* )?(patient|pat|pt|subject|subj|participant|person|case|record|chart|sample|admission|encounter)"
    r" ?(id|no|nbr|num|number|name)|mrn"
    r"|.*((住院|门诊|病案|病历|病例|就诊|登记|档案|流水|身份证|样本|标本)(号|号码|卡号|编号|编码)"
    r"|(患者|病人|受试者) ?(号|编号|编码|代码|id)|姓名)"
)
_NAMES_SOMETHING = re.compile(r"(.*[^a-z])?id|pid|uid|name|patient|subject|患者|.*(编号|序号)")
_SERIAL = re.compile(r"(\D{1,8})\d{3,}")
_FEW_ROWS, _MANY_ROWS, _MANY_VALUES = 8, 30, 20
_SAMPLE = 200


def names_a_case(header: str) -> bool:
    """Whether the header is that of a patient's or a record's number, such as 住院号."""
    return bool(_NAMES_A_CASE.fullmatch(_words(header)))


def may_be_id(header: str) -> bool:
    """Whether the header is that of any kind of id."""
    return names_a_case(header) or bool(_NAMES_SOMETHING.fullmatch(_words(header)))


def _words(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain(header[:200]))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)$", "", spaced).lower()))


def kind_of(header: str, column: Floats, labels: Sequence[str], classes: Codes) -> Kind | None:
    """Why a column should be left out, or None. `labels` is empty for a column of numbers."""
    if are_dates(labels):
        return "date"
    if (np.nan_to_num(column[:_SAMPLE]) % 1).any():
        return None
    known = column[column == column]
    if (known % 1).any():
        return None
    distinct = len(labels) or len(np.unique(known))
    if distinct > 1 and names_a_case(header):
        return "identifier"
    if may_be_id(header) and (distinct > _MANY_VALUES or distinct > max(2, len(known) / 2)):
        return "identifier"
    if len(known) < _FEW_ROWS:
        return None
    if labels:
        return "identifier" if distinct == len(known) or _are_serials(labels) else None
    if distinct == len(known):
        return _kind_of_distinct_numbers(known)
    return "identifier" if _numbers_blocks(known, classes[column == column], distinct) else None


def are_dates(labels: Sequence[str]) -> bool:
    """Whether most of a text column's values are dates."""
    sample = labels[:_SAMPLE]
    return 2 * sum(days(label) is not None for label in sample) > len(sample)


def _are_serials(labels: Sequence[str]) -> bool:
    """Many values such as P001 and P002, which all start alike."""
    starts = {(serial := _SERIAL.fullmatch(label)) and serial[1] for label in labels[:_SAMPLE]}
    return len(labels) > _MANY_VALUES and len(starts) == 1 and None not in starts


def _kind_of_distinct_numbers(numbers: Floats) -> Kind | None:
    low, high, ascending = numbers.min(), numbers.max(), (np.diff(numbers) > 0).all()
    if high - low < 1.25 * len(numbers) or (ascending and len(numbers) >= _MANY_ROWS):
        return "row-number"
    same_length = len(f"{low:.0f}") == len(f"{high:.0f}")
    return "identifier" if same_length and low >= (10**4 if ascending else 10**7) else None


def _numbers_blocks(numbers: Floats, classes: Codes, distinct: int) -> bool:
    """Whether many ascending numbers each mark a run of rows of one class, in no order of class."""
    steps, changes = np.diff(numbers), np.diff(classes) != 0
    in_blocks = distinct > _MANY_VALUES and 2 * distinct <= len(numbers) and (steps >= 0).all()
    return bool(in_blocks and not changes[steps == 0].any() and changes.sum() > distinct / 5)
