"""The stage that reads a table for a tree that exists: to predict its rows, or to validate the tree."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edcem.language import Text, listed, quoted
from edcem.problems import InputError, Note, Problem
from edcem.tables.cells.units import PERCENT
from edcem.tables.reading import read_table, read_with_problems
from edcem.tables.request import FIND_LAYOUT, Field, Layout, Request, Source
from edcem.tables.source import open_one
from edcem.tables.table import Table
from edcem.trees.cases import DATE, Cases
from edcem.trees.groups import find_groups
from edcem.trees.identifiers import kind_of
from edcem.trees.labelling import positions_among
from edcem.trees.nodes import FEATURE, refuse_too_many_probabilities
from edcem.trees.options import ValidationOptions
from edcem.trees.text_columns import NO_CLASS, as_days, looked_up, notes_on_classless, refuse_lost
from edcem.trees.tree import Tree

_VALIDATION = ValidationOptions()


def prepare_new(source: Source, model: Tree, ids: Sequence[str] = (), layout: Layout = FIND_LAYOUT) -> Cases:
    """The rows to predict, with the columns that the tree tests. A value that training never saw is a gap."""
    names = [ids] if isinstance(ids, str) else dict.fromkeys(ids)
    request = Request(tuple((name,) for name in names), _tested(model), for_model=True)
    return _new_cases(read_table(open_one(source), request, layout), model)


def prepare_outcomes(
    source: Source, model: Tree, options: ValidationOptions = _VALIDATION, layout: Layout = FIND_LAYOUT
) -> Cases:
    """The rows to validate a tree on: those of `prepare_new`, with their classes and groups."""
    source, known, target = open_one(source), tuple(map(str, model.classes)), len(model.used)
    outcome = Field((options.target or model.target,), "text", known=known)
    request = Request(fields=(*_tested(model), outcome), for_model=True)
    if options.group:
        request = replace(request, fields=(*request.fields, Field((options.group,), "text")))
    table = read_table(source, request, layout)
    codes = looked_up(table.values[target], positions_among(table.labels.get(target, ()), known))
    classes = listed(known)
    why = Text(f"is not one of the tree's classes, {classes.en}.", f"不是该决策树的类别（{classes.zh}）。")
    refuse_lost(table, target, codes, "unknown-class", why)
    if not (has_class := ~np.isnan(codes)).any():
        raise InputError.of("no-class", NO_CLASS, table.place(target))
    cases = _new_cases(table, model)
    notes = [*cases.notes, *notes_on_classless(has_class, model.target)]
    labels = codes[has_class].astype(np.int32)
    ids = {options.group: table.values[-1]} if options.group else {}
    if not options.group:
        whole = read_with_problems(source, replace(request, others=True), layout)[0]
        for field, header in enumerate(whole.headers if whole.values.shape[1] == len(codes) else ()):
            cells, texts = whole.values[field], whole.labels.get(field, ())
            if field > target and kind_of(header[-1], cells[has_class], texts, labels) == "identifier":
                ids[header[-1]] = cells
    groups = find_groups(ids, options.group, has_class, notes)
    values, left_out = cases.values.compress(has_class, axis=1), len(codes) - len(labels)
    return Cases(
        cases.features,
        values,
        model.target,
        model.classes,
        labels,
        left_out,
        notes=tuple(notes),
        groups=groups,
    )


def _tested(model: Tree) -> tuple[Field, ...]:
    return tuple(
        Field((feature.name,), "text", known=feature.values)
        if feature.values or feature.unit == DATE
        else Field((feature.name,), "number", unit=feature.unit)
        for feature in (model.features[place] for place in model.used)
    )


def _new_cases(table: Table, model: Tree) -> Cases:
    """The table's first fields, which are those of `_tested`."""
    refuse_too_many_probabilities(table.values.shape[1], len(model.classes))
    _check_percentages(table, model)
    features, notes = tuple(model.features[place] for place in model.used), list(table.notes)
    values = table.values[: len(features)]
    for field, (feature, column) in enumerate(zip(features, values, strict=True)):
        if feature.unit == DATE:
            column[:] = as_days(table, field)
        if not feature.values:
            continue
        labels, known = table.labels.get(field, ()), ~np.isnan(column)
        codes = positions_among(labels, feature.values)
        column[:] = looked_up(column, codes)
        if count := int(np.isnan(column[known]).sum()):
            name = quoted(feature.name)
            unseen = listed(label for label, code in zip(labels, codes, strict=True) if code is None)
            text = Text(
                f"{name.en} has values that training never saw, which count as unknown: {unseen.en} "
                f"(rows: {count:,}).",
                f"{name.zh}中有训练时未出现的取值，按缺失值处理：{unseen.zh}（共 {count:,} 行）。",
            )
            notes.append(Note("unseen-value", text, feature.name))
    return Cases(
        features, values, model.target, rows=table.origin.rows + 1, ids=table.ids, notes=tuple(notes)
    )


def _check_percentages(table: Table, model: Tree) -> None:
    """85% is read as 0.85, which a tree that learned from a bare 85 would take for very little."""
    text = Text(
        "This column is written as 85%, but the tree was trained on bare numbers such as 85. "
        "Remove the % signs.",
        "此列写作 85% 这样的百分数，而决策树训练时用的是 85 这样的数字。请去掉 % 号。",
    )
    problems = [
        Problem("wrong-unit", text, table.place(field))
        for field, used in enumerate(model.used)
        if table.units.get(field) == PERCENT
        and model.features[used].unit is None
        and (model.nodes.thresholds[model.nodes.links[:, FEATURE] == used] > 1).any()
    ]
    if problems:
        raise InputError(problems)
