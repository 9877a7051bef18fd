"""Which rows go together, as those of one patient do."""

import numpy as np

from edcem.arrays import Codes, Floats, Mask
from edcem.language import Text, quoted
from edcem.problems import Note
from edcem.trees.identifiers import names_a_case


def find_groups(
    ids: dict[str, Floats], named: str | None, has_class: Mask, notes: list[Note]
) -> Codes | None:
    """Each row's group: by the `named` column, or else by the id that repeats most, a patient's if any.

    `ids` holds each id column's cells. A note on the groups is added to `notes`.
    """
    found = {name: _groups_in(ids[name]) for name in ([named] if named else ids)}
    repeating = {name: groups for name, groups in found.items() if groups is not None}
    if not repeating:
        return None
    column = min(repeating, key=lambda name: (not names_a_case(name), repeating[name].max()))
    distinct, groups = np.unique(repeating[column][has_class], return_inverse=True)
    name, count = quoted(column), len(distinct)
    text = Text(
        f"Rows with the same {name.en} are one group ({count:,} in all). A group is never split between "
        "training and testing, and the intervals allow for it.",
        f"{name.zh}相同的行视为一组（共 {count:,} 组）：同组的行不会分别进入训练集和测试集，"
        "置信区间也已据此校正。",
    )
    notes.append(Note("grouped", text, column))
    return groups.astype(np.int32)


def _groups_in(column: Floats) -> Codes | None:
    """Each row's group, counted from 0, or None if no id repeats.

    Where many cells are blank, an id was written only on the first of its rows. Else a blank row is alone.
    """
    blank = np.isnan(column)
    if blank.mean() > 0.2:
        column = column[np.maximum.accumulate(np.arange(len(column)) * ~blank)]
    groups = np.unique(column, return_inverse=True, equal_nan=False)[1].astype(np.int32)
    return groups if groups.max() + 1 < len(groups) else None
