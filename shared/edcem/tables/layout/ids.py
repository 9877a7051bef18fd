"""The names of items, which must be present and unique, and of those who scored them."""

from collections.abc import Sequence

import numpy as np

from edcem.language import NOTHING, Text, quoted
from edcem.problems import Problem
from edcem.tables.cells.bad_cells import failed_formula
from edcem.tables.cells.columns import Body
from edcem.tables.cells.words import FAILED_FORMULA
from edcem.tables.layout.column_selection import Selection
from edcem.tables.names import INVISIBLE, fold
from edcem.tables.request import Header, Request

_DITTOS = ("同上", "〃", '"', "”", "″")
_WITHOUT_INVISIBLE = str.maketrans("", "", INVISIBLE.replace("\u200c\u200d", ""))  # these two join letters
_NO_ID = Text(
    "This row has values but no name. Fill in its id, or leave the row out if it is a total or a note.",
    "此行有数据但没有名称。请补上名称；若是合计或注释，请删除或排除此行。",
)
_NO_ASSESSOR = Text(
    "This row does not say who scored it. Fill in the assessor.", "此行没有评价人。请补上评价人。"
)


def read_ids(body: Body, chosen: Selection, request: Request) -> tuple[list[str], list[str]]:
    """Each item's id and assessor. An id's parts are joined with " / "; only the first must be there."""
    if not chosen.ids:
        return [], []
    parts = [_read_names(body, column, request.ids[0]) for column in chosen.ids]
    assessors: list[str] = []
    if chosen.assessor is not None and request.assessor:
        spellings: dict[str, str] = {}
        assessors = [
            spellings.setdefault(fold(one), one)
            for one in _read_names(body, chosen.assessor, request.assessor)
        ]
        _refuse_empty(body, assessors, chosen.assessor, request.assessor, "empty-assessor", _NO_ASSESSOR)
        for item in range(1, len(assessors)):  # a medicine is often named only on its first row
            if not any(names[item] for names in parts):
                for names in parts:
                    names[item] = names[item - 1]
    ids = [" / ".join(filter(None, names)) for names in zip(*parts, strict=True)] if parts[1:] else parts[0]
    _refuse_empty(body, parts[0], chosen.ids[0], request.ids[0], "empty-id", _NO_ID)
    _refuse_repeats(body, ids, assessors, chosen.ids[0], request)
    return ids, assessors


def _read_names(body: Body, column: int, header: Header) -> list[str]:
    """On one line each, without invisible marks, and with 同上 spelt out."""
    names = body.sheet.shown(body.rows, column)
    joined = "".join(names)
    if not joined.isprintable():
        names = [
            name if name.isprintable() else " ".join(name.translate(_WITHOUT_INVISIBLE).split())
            for name in names
        ]
    if any(ditto in joined for ditto in _DITTOS):
        for at in range(1, len(names)):
            if names[at] in _DITTOS:
                names[at] = names[at - 1]
    if "#" in joined:
        body.collector.add_each(
            "formula-error",
            np.flatnonzero([bool(FAILED_FORMULA.fullmatch(name)) for name in names]),
            lambda item: Problem(*failed_formula(names[item]), body.place(item, column, header)),
        )
    return names


def _refuse_empty(
    body: Body, names: Sequence[str], column: int, header: Header, code: str, text: Text
) -> None:
    if not all(names):
        body.collector.add_each(
            code,
            np.flatnonzero([not name for name in names]),
            lambda item: Problem(code, text, body.place(item, column, header)),
        )


def _refuse_repeats(body: Body, ids: list[str], assessors: list[str], column: int, request: Request) -> None:
    keys: Sequence[object] = list(zip(ids, assessors, strict=True)) if assessors else ids
    hashes = np.sort(np.fromiter(map(hash, keys), np.int64, len(keys)))  # thrice as fast as a set
    if not (hashes[1:] == hashes[:-1]).any():
        return
    first: dict[object, int] = {}
    repeats = [item for item, key in enumerate(keys) if ids[item] and first.setdefault(key, item) != item]
    advice = Text(
        "Leave one out, or tell them apart with another id column, such as the strength or the maker.",
        "请排除其一，或在标识列中加入规格、厂家等以作区分。",
    )
    if request.assessor and not assessors:
        header = quoted(request.assessor[-1])
        advice += Text(
            f"If they are two assessors' rows, name the assessors in a column {header.en}.",
            f"若是两位评价人各自的评分，请在{header.zh}列中写明评价人。",
        )

    def describe(item: int) -> Problem:
        name, cell = quoted(ids[item]), body.place(first[keys[item]], column).cell
        same = Text(", by the same assessor", "，且评价人相同") if assessors else NOTHING
        text = Text(
            f"The id {name.en} is a duplicate of the one in {cell}{same.en}.",
            f"{name.zh}与 {cell} 重复{same.zh}。",
        )
        return Problem("duplicate-id", text + advice, body.place(item, column, request.ids[0]))

    body.collector.add_each("duplicate-id", np.array(repeats, np.int64), describe)
