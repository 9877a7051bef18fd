"""The stage that reads a table, to learn from."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from edcem.arrays import Floats
from edcem.files import File
from edcem.language import Text, listed, quoted
from edcem.options import bad_option
from edcem.problems import InputError, Note
from edcem.tables.cells.parse_number import number
from edcem.tables.names import fold
from edcem.tables.reading import read_table, read_with_problems
from edcem.tables.request import FIND_LAYOUT, Field, Layout, Request, Source
from edcem.tables.source import open_one
from edcem.tables.table import Table
from edcem.trees.cases import DATE, Cases, Feature, Label
from edcem.trees.groups import find_groups
from edcem.trees.identifiers import Kind, are_dates, kind_of, may_be_id, names_a_case
from edcem.trees.nodes import MOST_CLASSES
from edcem.trees.options import ColumnOptions
from edcem.trees.text_columns import NO_CLASS, as_days, notes_on_classless

_FEW_CLASSES = 20
_LOOKS_LIKE: dict[Kind, Text] = {
    "identifier": Text("an id", "编号或名称"),
    "row-number": Text("a row number", "行号"),
    "date": Text("a date", "日期"),
}
_LEFT_OUT = Text(
    "It was left out; to keep it, use the option `numeric` or `nominal`.",
    "该列未用于建树；如需保留，请使用 `numeric` 或 `nominal` 选项。",
)
_KEPT = Text(
    "An earlier release kept it. Grow the tree again to leave it out.",
    "旧版本保留了该列，重新建树即可将其排除。",
)


def prepare(source: Source, columns: ColumnOptions, layout: Layout = FIND_LAYOUT, version: int = 2) -> Cases:
    """The rows to learn from. Every column is a feature but the target, those to ignore, ids and dates.

    `version` 1 keeps ids and dates, as release 0.1.0 did, so that a job that it stored gives the same tree.
    """
    table, roles = _read_to_learn(open_one(source), columns, layout)
    has_class, names = ~np.isnan(table.values[0]), _column_names(table)
    _check_target(table, int(has_class.sum()))
    notes = [*table.notes, *notes_on_classless(has_class, names[0])]
    codes = table.values[0][has_class].astype(np.int32)
    kept, ids = [], {}
    # Ties between features go to the earlier column, so the sheet's order must be kept.
    for field in sorted(range(1, len(names)), key=lambda field: table.origin.columns[field]):
        role, kind = roles.get(field), None
        if role in (None, "ignore"):
            cells = table.values[field][has_class]
            kind = kind_of(table.headers[field][-1], cells, table.labels.get(field, ()), codes)
        if role == "group" or kind == "identifier":
            ids[names[field]] = table.values[field]
        if kind and not role:
            notes.append(_leak_note(names[field], kind, is_kept=version == 1))
        if role not in ("ignore", "group") and (version == 1 or not kind):
            kept.append(field)
    named = next((names[field] for field, role in roles.items() if role == "group"), None)
    groups = find_groups(ids, named, has_class, notes)

    values = table.values[1:] if kept == list(range(1, len(names))) else table.values[kept]
    if left_out := int((~has_class).sum()):
        values = values.compress(has_class, axis=1)
    features = []
    for column, field in zip(values, kept, strict=True):
        labels, unit = table.labels.get(field, ()), table.units.get(field)
        if roles.get(field) == "date":
            column[:], labels, unit = as_days(table, field)[has_class], (), DATE
        elif field in table.labels:
            labels, unit = _recode(column, labels) if left_out else labels, None
        features.append(Feature(names[field], tuple(labels), unit))
    classes = _as_typed(table.labels[0], _first_cell(source, columns.target))
    return Cases(
        tuple(features), values, names[0], classes, codes, left_out, notes=tuple(notes), groups=groups
    )


def _read_to_learn(source: Source, columns: ColumnOptions, layout: Layout) -> tuple[Table, dict[int, str]]:
    """The table, with the target first; and the role of each field that an option names.

    An ignored id is read too, since it may show which rows are one patient's.
    """
    if both := [name for name in columns.numeric if fold(name) in map(fold, columns.nominal)]:
        names = listed(both)
        text = Text(
            f"A column cannot be both numeric and nominal: {names.en}.",
            f"同一列不能既是数值又是分类变量：{names.zh}。",
        )
        raise bad_option("numeric", text)
    if columns.group is not None and fold(columns.group) == fold(columns.target):
        raise bad_option("group", Text("The groups cannot be the target.", "分组列不能是目标列。"))
    named = {fold(columns.target): (columns.target, "target")}
    for role in ("group", "ignore", "nominal", "numeric"):
        given = getattr(columns, role) or ()
        for name in [given] if isinstance(given, str) else given:
            named.setdefault(fold(name), (name, role))
    unread = tuple((name,) for name, role in named.values() if role == "ignore" and not may_be_id(name))
    read = [(name, role) for name, role in named.values() if (name,) not in unread]
    roles = dict(enumerate(role for _, role in read))

    def request() -> Request:
        kinds: dict[str, Any] = {"numeric": "number", "ignore": "either"}
        fields = (Field((name,), kinds.get(roles[field], "text")) for field, (name, _) in enumerate(read))
        return Request(fields=tuple(fields), others=True, ignored=unread)

    if columns.numeric:
        texts = replace(request(), fields=tuple(Field((name,), "text") for name, _ in read))
        labels = read_with_problems(source, texts, layout)[0].labels
        roles |= {
            field: "date" for field, role in roles.items() if role == "numeric" and are_dates(labels[field])
        }
    table, problems = read_with_problems(source, request(), layout)
    if problems:  # those in an id that is left out, such as A12 among numbers, do not count
        ids = [
            header
            for field, header in enumerate(table.headers)
            if roles.get(field) == "ignore" or (field not in roles and names_a_case(header[-1]))
        ]
        fields = tuple(one for field, one in enumerate(request().fields) if roles[field] != "ignore")
        if not ids:
            raise InputError(problems, problems.total)
        read_table(source, Request(fields=fields, others=True, ignored=(*unread, *ids)), layout)
    return table, roles


def _leak_note(column: str, kind: Kind, *, is_kept: bool) -> Note:
    name, looks = quoted(column), _LOOKS_LIKE[kind]
    text = Text(
        f"{name.en} looks like {looks.en}. A tree that tests it learns this table, and not the outcome.",
        f"{name.zh}像是{looks.zh}，按它划分只会记住这张表，无法预测新病例。",
    )
    return Note(kind, text + (_KEPT if is_kept else _LEFT_OUT), column)


def _recode(column: Floats, labels: Sequence[str]) -> list[str]:
    """Renumbers a column in place, after rows were dropped. Returns the labels left, as they first appear."""
    known = ~np.isnan(column)
    codes, firsts, positions = np.unique(column[known], return_index=True, return_inverse=True)
    column[known] = firsts.argsort().argsort()[positions]
    return [labels[int(code)] for code in codes[firsts.argsort()]]


def _column_names(table: Table) -> list[str]:
    """A column's own header, after the groups above it only where another column has the same."""
    repeats = Counter(fold(header[-1]) for header in table.headers)
    return [" / ".join(header) if repeats[fold(header[-1])] > 1 else header[-1] for header in table.headers]


def _check_target(table: Table, rows: int) -> None:
    labels, place = table.labels.get(0, ()), table.place(0)
    if not rows:
        raise InputError.of("no-class", NO_CLASS, place)
    count, sample = len(labels), [number(label) for label in labels[:MOST_CLASSES]]
    found = Text(f"{count:,} different values in {rows:,} rows", f"{rows:,} 行中有 {count:,} 个不同的取值")
    if None not in sample:
        fractional = any(value is not None and value % 1 for value in sample)
        many = count > _FEW_CLASSES and (fractional or count > rows / 10 or count > MOST_CLASSES)
        if many or (fractional and count > max(3, rows / 2)):
            text = Text(
                f"The target looks continuous: it holds numbers, with {found.en}. "
                "A tree predicts classes, so group the numbers into a few, such as low and high.",
                f"目标列看起来是连续变量：它由数值组成，{found.zh}。"
                "决策树预测的是类别，请先把数值分为少数几组，如高、低。",
            )
            raise InputError.of("continuous-target", text, place)
    if count > MOST_CLASSES or count == rows > _FEW_CLASSES:
        text = Text(
            f"The target has {found.en}. Classes must repeat, and there may be at most {MOST_CLASSES:,}.",
            f"目标列的 {found.zh}。类别应当重复出现，且最多 {MOST_CLASSES:,} 种。",
        )
        raise InputError.of("too-many-classes", text, place)


def _first_cell(source: Any, target: str) -> object:
    """A cell of the target with its own type, if the table was given in memory."""
    if isinstance(source, File | str | os.PathLike):
        return None
    if hasattr(source, "columns"):
        return next(iter(source[target].dropna()), None) if target in source.columns else None
    return next((record[target] for record in source if record.get(target) is not None), None)


def _as_typed(labels: Sequence[str], cell: object) -> tuple[Label, ...]:
    if isinstance(cell, bool | np.bool_) and all(fold(label) in ("true", "false") for label in labels):
        return tuple(fold(label) == "true" for label in labels)
    whole = all(
        len(label) < 16 and label.removeprefix("-").isdecimal() and str(int(label)) == label
        for label in labels
    )
    return tuple(map(int, labels)) if whole and not isinstance(cell, str) else tuple(labels)
