"""One table of several, such as one for each assessor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text, quoted
from edcem.problems import MOST_PROBLEMS, Place, Problem
from edcem.tables.cells.words import word
from edcem.tables.problem_collector import Problems
from edcem.tables.sheet import show_number
from edcem.tables.table import Table


def stack(parts: Sequence[Table]) -> Table:
    """The items of each table in turn. They must have the same fields, in the same units."""
    values = np.concatenate([part.values for part in parts], axis=1)
    labels = {}
    for field in _fields(parts, "labels"):
        labels[field], values[field] = _join_labels(parts, field)
    return replace(
        parts[0],
        ids=[name for part in parts for name in part.ids],
        assessors=[name for part in parts for name in part.assessors],
        values=values,
        labels=labels,
        inapplicable=_join_arrays(parts, "inapplicable", False),
        errors=_join_arrays(parts, "errors", [[np.nan], [np.nan]]),
        typed={
            field: [cell for part in parts for cell in _typed(part, field)]
            for field in _fields(parts, "typed")
        },
        units={field: unit for part in reversed(parts) for field, unit in part.units.items()},
        yes_no=frozenset().union(*(part.yes_no for part in parts)),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        parts=parts,
    )


def stacked_problems(parts: Sequence[Table], problems: Sequence[Problems]) -> Problems:
    """The problems of all parts, after one for each part that repeats an assessor's item."""
    repeats, seen = [], set[tuple[str, str]]()
    for part in parts:
        pairs = set(zip(part.ids, part.assessors, strict=False))
        if twice := sorted(pairs & seen):
            name, assessor = map(quoted, twice[0])
            text = Text(
                f"{assessor.en} scores {name.en} here and in an earlier table. Keep one.",
                f"{assessor.zh}对{name.zh}的评分在前面的表中已经出现。请只保留一份。",
            )
            repeats.append(Problem("duplicate-id", text, Place(part.origin.sheet)))
        seen |= pairs
    found = Problems([*repeats, *(problem for own in problems for problem in own)][:MOST_PROBLEMS])
    found.total = len(repeats) + sum(own.total for own in problems)
    return found


def _fields(parts: Sequence[Table], attribute: str) -> list[int]:
    return sorted({field for part in parts for field in getattr(part, attribute)})


def _join_arrays(parts: Sequence[Table], attribute: str, blank: Any) -> dict[int, Any]:
    """By field, the parts' arrays side by side, with `blank` for each item of a part that has none."""
    owns = [(getattr(part, attribute), np.tile(blank, len(part.origin.rows))) for part in parts]
    return {at: np.hstack([own.get(at, blanks) for own, blanks in owns]) for at in _fields(parts, attribute)}


def _join_labels(parts: Sequence[Table], field: int) -> tuple[list[str], Floats]:
    """The labels of all parts, each in its first spelling, and every item's position among them."""
    found: dict[str, tuple[int, str]] = {}
    codes = []
    for part in parts:
        own = [found.setdefault(word(label), (len(found), label))[0] for label in part.labels.get(field, ())]
        codes.append(np.array([*own, np.nan])[np.nan_to_num(part.values[field], nan=-1).astype(int)])
    return [label for _, label in found.values()], np.concatenate(codes)


def _typed(part: Table, field: int) -> Sequence[str]:
    return part.typed.get(field) or [
        "" if one != one else show_number(one) for one in part.values[field].tolist()
    ]
