"""Decides which of a sheet's columns each part of a request is read from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edcem.language import Text, listed, quoted
from edcem.problems import Note
from edcem.tables.cells.parse_number import is_amount
from edcem.tables.cells.words import INDICATOR_HEADINGS
from edcem.tables.layout.column_matching import ambiguous_column, find_columns, unknown_columns
from edcem.tables.layout.header_rows import HeaderRows
from edcem.tables.names import fold
from edcem.tables.problem_collector import ProblemCollector
from edcem.tables.request import Field, Header, Request
from edcem.tables.sheet import EMPTY, Sheet
from edcem.tables.table import column_name

_SAMPLE_ROWS = 200
# What `others` calls a first column of names that has no header.
_UNHEADED_ID = ("id",)


@dataclass(frozen=True, slots=True)
class Selection:
    ids: list[int]  # empty unless every part was found
    fields: list[Field]  # those of the request, then the others
    places: list[int]  # by field; -1 for one that was not found
    assessor: int | None = None


def select(
    sheet: Sheet, heading: HeaderRows, request: Request, collector: ProblemCollector, notes: list[Note]
) -> Selection:
    paths, row = heading.paths, max(heading.rows.stop - 1, 0)
    headers = (*request.headers, *request.optional_headers)
    found = dict(zip(headers, map(list, find_columns(tuple(paths), headers)), strict=True))
    if len({tuple(matches) for matches in found.values()}) < len(found):
        _part_namesakes(found, paths)
    taken = {column for matches in found.values() for column in matches}
    if len(request.ids) == 1 and not found[request.ids[0]] and (taken or request.others):
        corner = _unnamed_id(sheet, heading, min(taken, default=_first_named(paths)))
        if corner is not None:
            found[request.ids[0]] = [corner]
            taken.add(corner)
            notes.append(_id_note(sheet, request.ids[0], corner))
    if absent := [field.header[-1] for field in request.fields if field.optional and not found[field.header]]:
        names = listed(absent, 5)
        text = Text(f"The table has no column {names.en}.", f"表中没有以下各列：{names.zh}。")
        notes.append(Note("absent-columns", text))
    if missing := [header for header in dict.fromkeys(request.headers) if not found[header]]:
        free = [path for column, path in enumerate(paths) if path and column not in taken]
        for problem in unknown_columns(sheet, missing, free):
            collector.add(problem)
    for header, matches in found.items():
        if len(matches) > 1 and header not in request.ignored:
            collector.add(ambiguous_column(sheet, row, header, {column: paths[column] for column in matches}))
    place = {header: matches[0] if len(matches) == 1 else -1 for header, matches in found.items()}
    ids, fields = [place[header] for header in request.ids], list(request.fields)
    places = [place[field.header] for field in fields]
    if request.others:
        for column, header in _others(sheet, heading, taken, collector, notes).items():
            fields.append(Field(header, "either"))
            places.append(column)
    assessor = place[request.assessor] if request.assessor else -1
    return Selection([] if -1 in ids else ids, fields, places, None if assessor < 0 else assessor)


def _part_namesakes(found: dict[Header, list[int]], paths: Sequence[Header]) -> None:
    """A column with no groups cannot stand for the 得分 of two groups at once."""
    claims = Counter(
        column for header, matches in found.items() for column in matches if len(header) > len(paths[column])
    )
    for header, matches in found.items():
        found[header] = [
            column for column in matches if claims[column] < 2 or len(header) <= len(paths[column])
        ]


def _first_named(paths: Sequence[Header]) -> int:
    return next((column for column, path in enumerate(paths) if path), 0)


def _unnamed_id(sheet: Sheet, heading: HeaderRows, before: int) -> int | None:
    """A column of names left of the data that has no header, or heads a table whose items run across."""
    merits: dict[int, tuple[int, bool]] = {}
    for column in range(before):
        names = list(
            filter(None, sheet.shown(slice(heading.rows.stop, heading.rows.stop + _SAMPLE_ROWS), column))
        )
        if (sheet.transposed or not heading.paths[column]) and not all(map(is_amount, names)):
            data = np.count_nonzero(sheet.cells[heading.rows.stop :, before][:_SAMPLE_ROWS] != EMPTY)
            if 2 * len(names) > data and 2 * len(set(names)) > len(names):
                # Above the names there may be a title, or the groups that the items belong to.
                path = heading.paths[column]
                corner = any(fold(name) in INDICATOR_HEADINGS for name in path)
                if corner or not path or not merits:
                    merits[column] = (len(set(names)), corner)
    return max(merits, key=merits.__getitem__, default=None)


def _line_name(sheet: Sheet, column: int) -> Text:
    if sheet.transposed:
        return Text(f"row {column + 1}", f"第 {column + 1} 行")
    return Text(f"column {column_name(column)}", f" {column_name(column)} 列")


def _id_note(sheet: Sheet, header: Header, column: int) -> Note:
    name, line = quoted(header[-1]), _line_name(sheet, column)
    text = Text(
        f"Nothing is headed {name.en}, so the items' names were taken from {line.en}.",
        f"表中没有名为{name.zh}的表头，已改用{line.zh}作为名称。",
    )
    return Note("unheaded-id", text, header[-1])


def _others(
    sheet: Sheet, heading: HeaderRows, taken: set[int], collector: ProblemCollector, notes: list[Note]
) -> dict[int, Header]:
    named: dict[Header, list[int]] = {}
    unheaded = []
    corner = (
        None if _UNHEADED_ID in heading.paths else _unnamed_id(sheet, heading, _first_named(heading.paths))
    )
    captions = Counter(
        merge.left for merge in sheet.merges if merge.top >= heading.rows.stop and merge.right > merge.left
    )
    for column, path in enumerate(heading.paths):
        if column in taken:
            continue
        has_cells = (path and not sheet.transposed) or (
            np.count_nonzero(sheet.cells[heading.rows.stop :, column] != EMPTY) > captions[column]
        )
        if has_cells and (path or column == corner):
            named.setdefault(path or _UNHEADED_ID, []).append(column)
        elif has_cells:
            unheaded.append(_line_name(sheet, column))
    for header, columns in named.items():
        if len(columns) > 1:
            collector.add(
                ambiguous_column(sheet, heading.rows.stop - 1, header, dict.fromkeys(columns, header))
            )
    if unheaded:
        en = ", ".join(line.en for line in unheaded[:20])
        zh = "、".join(line.zh.strip() for line in unheaded[:20])
        text = Text(f"Left out for having no header: {en}.", f"因没有表头而未读取：{zh}。")
        notes.append(Note("unheaded-columns", text))
    return {columns[0]: header for header, columns in named.items()}
