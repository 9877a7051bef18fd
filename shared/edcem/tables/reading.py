"""The one reader: any source, to the table that a request asks for."""

import os
from typing import Any

import numpy as np
import orjson

from edcem.files import File, read_file
from edcem.language import Text
from edcem.problems import InputError, Place, Problem
from edcem.tables.grid import _text, read_grids
from edcem.tables.names import fold
from edcem.tables.request import Field, Layout, Request, Source
from edcem.tables.table import Origin, Table, cell_name
from edcem.tables.words import GAPS, INAPPLICABLE, YES_NO


def _rows(source: Any, layout: Layout) -> list[list[str]]:
    if isinstance(source, File | str | os.PathLike):
        file = read_file(source, 2**30)
        if file.suffix != ".json":
            return read_grids(file, layout.encoding, sheet=layout.sheet)[0].rows
        source = orjson.loads(file.content)
    if hasattr(source, "to_dict"):
        source = (source.reset_index() if source.index.name else source).to_dict("records")
    names = list(dict.fromkeys(key for record in source for key in record))
    return [list(map(str, names))] + [
        ["" if r.get(n) is None else _text(r[n]) for n in names] for r in source
    ]


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def survey_table(source: Source, request: Request, layout: Layout = Layout()) -> tuple[Table, list[Problem]]:  # noqa: B008
    """The table as far as it can be read, with bad cells as NaN, and every problem in it."""
    head, *body = _rows(source, layout)
    where = {fold(name): column for column, name in enumerate(head)}
    fields = list(request.fields)
    named = [*request.ids, *request.ignored, *(field.header for field in fields)]
    if missing := [name[-1] for name in named if fold(name[-1]) not in where]:
        raise InputError(
            Problem("unknown-column", Text("No such column.", "没有此列。"), Place(column=n)) for n in missing
        )
    if request.others:
        taken = {fold(name[-1]) for name in named}
        fields += [Field((name,), "either") for name in head if fold(name) not in taken]
    columns = [where[fold(field.header[-1])] for field in fields]
    values = np.full((len(fields), len(body)), np.nan)
    labels, typed, problems, yes_no, inapplicable = {}, {}, [], set(), {}
    for index, (field, column) in enumerate(zip(fields, columns, strict=True)):
        cells = typed[index] = [row[column] for row in body]
        words = {fold(label): number for label, number in field.labels} if field.labels else YES_NO
        present = [
            (item, cell) for item, cell in enumerate(cells) if fold(cell) not in GAPS or fold(cell) in words
        ]
        if field.kind == "text" or (field.kind == "either" and any(_number(c) is None for _, c in present)):
            codes: dict[str, int] = {}
            for item, cell in present:
                values[index, item] = codes.setdefault(cell, len(codes))
            labels[index] = list(codes)
            continue
        for item, cell in present:
            number = words.get(fold(cell), None if field.labels else _number(cell))
            if words is YES_NO and fold(cell) in words:
                yes_no.add(index)
            if number is None and fold(cell) in INAPPLICABLE:
                inapplicable.setdefault(index, np.zeros(len(body), bool))[item] = True
            elif number is None:
                place = Place(None, cell_name(item + 1, column), item + 2, field.header[-1])
                problems.append(
                    Problem("not-a-number", Text(f"Cannot read {cell}.", f"无法读取 {cell}。"), place)
                )
            else:
                values[index, item] = number
    ids = [" / ".join(row[where[fold(n[-1])]] for n in request.ids) for row in body] if request.ids else []
    origin = Origin(None, np.arange(1, len(body) + 1), columns)
    headers = [field.header for field in fields]
    kept = typed if request.typed else {}
    return Table(headers, ids, values, origin, labels, inapplicable, {}, frozenset(yes_no), kept), problems


def read_table(source: Source, request: Request, layout: Layout = Layout()) -> Table:  # noqa: B008
    """The table, or one InputError with every problem in it."""
    table, problems = survey_table(source, request, layout)
    if problems:
        raise InputError(problems)
    return table
