"""The document of a check: the problems, and the table as it was understood."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from edcem.arrays import Mask
from edcem.checks.examination import Examination
from edcem.checks.row_points import row_points
from edcem.checks.trial_run import trial_run
from edcem.documents.document import Document
from edcem.evaluation.field_plan import FieldPlan, scheme_of
from edcem.problems import Problem
from edcem.schemes.drafts.column_profiles import MOST_LISTED_LABELS
from edcem.schemes.drafts.label_order import in_likely_order
from edcem.tables.cells.parse_number import is_amount
from edcem.tables.cells.units import PERCENT
from edcem.tables.cells.words import GAPS, INAPPLICABLE
from edcem.tables.names import fold
from edcem.tables.reading import SheetReading
from edcem.tables.sheet import EMPTY
from edcem.tables.table import Table, cell_position, column_name

Spot = tuple[int | None, int | None]  # a problem's row and column in the turned sheet

MOST_SHOWN_CELLS = 500_000
_MOST_SKIPPED = 1000


def check_document(found: Examination) -> Document:
    """The check's result. Of several assessors' tables, it has all problems but only the first's rows."""
    sheet, heading, table = found.reading.sheet, found.reading.heading, _first(found.reading)
    rows = table.origin.rows
    used = (sheet.cells[heading.rows.stop :] != EMPTY).any(axis=0)
    places = [column for column, path in enumerate(heading.paths) if path or used[column]]
    spots = [_spot(problem, found.reading) for problem in found.in_data]
    first = MOST_SHOWN_CELLS // max(len(places), 1)
    faulty = [row for row, _ in spots if row is not None]
    shown = np.flatnonzero((np.arange(len(rows)) < first) | np.isin(rows, faulty))
    items: dict[int | None, int] = {row: at for at, row in enumerate(rows[shown].tolist())} if faulty else {}
    positions: dict[int | None, int] = {column: at for at, column in enumerate(places)}
    problems = [{**problem.to_dict(), "source": "scheme"} for problem in found.scheme.problems]
    for problem, (row, column) in zip(found.in_data, spots, strict=True):
        where = {"item": items.get(row), "position": positions.get(column)}
        problems.append(
            {**problem.to_dict(), "source": "data"} | {k: v for k, v in where.items() if v is not None}
        )
    cells, trial = {column: sheet.shown(rows[shown], column) for column in places}, trial_run(found)
    weights = [one.to_dict() for one in found.scheme.weights]
    head = {
        "ok": not found.total,
        "total": found.total,
        "items": len(rows),
        "complete": len(shown) == len(rows),
        "scheme": found.scheme.origin,
        "sheet": sheet.name,
        "sheets": list(found.sheets),
        "tables": len(found.reading.table.parts) or 1,  # several are one for each assessor
        "transposed": sheet.transposed,
        "header_rows": [row + 1 for row in heading.rows],
        "columns": _columns(found, cells, spots),
        "criteria": [
            one | trial.indicators.get(one["name"], {}) if one["indicator"] else one for one in weights
        ],
        "tiers": trial.tiers,
        "skipped": [
            {"row": row + 1, "text": next(filter(None, sheet.shown(row, slice(None))), "")}
            for row in table.skipped[:_MOST_SKIPPED]
        ],
        "problems": problems,
        "notes": [note.to_dict() for note in (*found.notes, *trial.notes)],
    }
    columns = {
        "row": rows[shown] + 1,
        "id": [table.ids[item] if table.ids else None for item in shown.tolist()],
        "cells": list(map(list, zip(*cells.values(), strict=True))),
        **(row_points(found) if head["complete"] else {}),
    }
    return Document("check", head, columns, "rows")  # type: ignore[arg-type]


def _first(reading: SheetReading) -> Table:
    return reading.table.parts[0] if reading.table.parts else reading.table


def _spot(problem: Problem, reading: SheetReading) -> Spot:
    if reading.table.parts and problem.place.sheet != reading.sheet.name:
        return None, None
    if problem.place.cell:
        row, column = cell_position(problem.place.cell)
        return (column, row) if reading.sheet.transposed else (row, column)
    named = zip(reading.table.headers, reading.table.origin.columns, strict=True)
    return None, next(
        (column for header, column in named if " / ".join(header) == problem.place.column), None
    )


def _roles(found: Examination) -> dict[int, str]:
    """By field: what the scheme reads it for."""
    if not (rules := found.scheme.rules):
        return {}
    plan = FieldPlan.of(rules)
    fields = {
        "indicator": range(len(scheme_of(rules).columns)),
        "veto": plan.vetoes,
        "within": [] if plan.within is None else [plan.within],
        "source": plan.sources.values(),
        "among": plan.among.values(),
        "companion": [field for companions in plan.companions.values() for field in companions.values()],
    }
    return {field: role for role, members in fields.items() for field in members}


def _columns(found: Examination, cells: dict[int, list[str]], spots: Sequence[Spot]) -> list[dict[str, Any]]:
    table, heading, roles = _first(found.reading), found.reading.heading, _roles(found)
    fields = {column: field for field, column in reversed(list(enumerate(table.origin.columns)))}
    names = [" / ".join(path) for path in heading.paths]
    counts = Counter(names[column] for column in cells)
    columns = []
    for column, texts in cells.items():
        field, key = fields.get(column), names[column]
        letter = str(column + 1) if table.origin.transposed else column_name(column)
        unit, gaps = None, None
        if field is not None:
            empty = np.isnan(table.values[field]) & ~table.inapplicable.get(field, np.False_)
            faulty = np.isin(table.origin.rows, [row for row, at in spots if at == column and row])
            unit, gaps = table.units.get(field), _gaps(table, empty & ~faulty)
        if column in heading.units:
            key += f" ({heading.units[column]})"
        in_percent = field is None and 2 * sum(text.endswith(("%", "％")) for text in texts) > sum(
            map(bool, texts)
        )
        columns.append(
            {
                "key": key if counts[names[column]] == 1 else f"{key} [{letter}]".strip(),
                "header": list(heading.paths[column]),
                "letter": letter,
                "role": "id" if column in found.reading.ids else None if field is None else roles.get(field),
                "unit": unit,
                "percent": unit == PERCENT or in_percent,
                "labels": None if field in table.errors else _labels(texts),
                "gaps": gaps,
            }
        )
    return columns


def _gaps(table: Table, empty: Mask) -> int:
    """How many items have no value in a column. Of several assessors' rows, one is enough."""
    if not table.assessors:
        return int(empty.sum())
    ids = np.array(list(map(fold, table.ids)))
    return len(np.setdiff1d(ids[empty], ids[~empty]))


def _labels(cells: Sequence[str]) -> list[str] | None:
    """The column's labels as they are typed; None if it has numbers, or too many labels to choose from."""
    distinct = dict.fromkeys(cells)
    if len(distinct) > 2 * MOST_LISTED_LABELS:
        return None
    spellings = {fold(cell): cell for cell in reversed(distinct)}
    labels = [cell for key, cell in spellings.items() if key not in GAPS and key not in INAPPLICABLE]
    is_numeric = 2 * sum(map(is_amount, labels)) >= len(labels)
    return None if is_numeric or len(labels) > MOST_LISTED_LABELS else in_likely_order(labels)
