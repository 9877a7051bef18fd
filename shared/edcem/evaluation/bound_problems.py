"""Bounds that are a hundred times what their column calls for, or a hundredth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from edcem.arrays import Floats
from edcem.evaluation.field_plan import FieldPlan, scheme_of
from edcem.evaluation.merging import compute, leaf_sources
from edcem.evaluation.model import Model
from edcem.language import Text
from edcem.problems import Problem
from edcem.schemes.scales import LearnedScale, StraightScale
from edcem.schemes.scheme import Indicator, Scheme
from edcem.schemes.sources import Formula
from edcem.tables.cells.units import PERCENT, PERCENT_IN_HEADER
from edcem.tables.table import Table

_FAR = 10  # past this many times the values, a hundredth of a bound is nearer to them than the bound is
_OTHER_UNIT = Text("If these are no percentages, give their unit.", "若该列不是百分数，请注明其单位。")


@dataclass(frozen=True, slots=True)
class _Bounds:
    """A scheme's numbers that are in the unit of one column."""

    numbers: Sequence[float]
    unit: str | None = None  # if the scheme states one
    # Values may all lie on one side of a limit. The ends of a scale should span them. Differences are small.
    kind: Literal["limits", "ends", "differences"] = "limits"
    merged: bool = False  # the column is only one part of what they are held against

    @property
    def large(self) -> list[float]:
        """Those that do not look like fractions. As the end of a scale, 1 does."""
        return [one for one in self.numbers if abs(one) > 1 or (abs(one) == 1 and self.kind != "ends")]


def bound_problems(table: Table, rules: Scheme | Model) -> Iterator[Problem]:
    """A problem for each column that writes percentages in another way than its bounds do."""
    scheme, plan = scheme_of(rules), FieldPlan.of(rules)
    # A model's bounds fitted its training table, and a few new items say little against them.
    # What release 0.1.0 accepted and stored must still run.
    is_new = scheme.version > 1 and not isinstance(rules, Model)
    for field, veto in zip(plan.vetoes, scheme.vetoes, strict=True):
        bounds = _Bounds(veto.bounds(), PERCENT if veto.percent else None)
        yield from _problems(table, field, table.values[field], bounds, is_new)
    for indicator, fields in zip(scheme.indicators, scheme.fields, strict=True):
        for field, values, bounds in _held_against(table, indicator, fields):
            is_rewritten = isinstance(rules, Model) and table.units.get(field) != rules.units[field]
            yield from _problems(
                table, field, values, bounds, is_new or (is_rewritten and scheme.version > 1)
            )


def _held_against(table: Table, indicator: Indicator, fields: range) -> Iterator[tuple[int, Floats, _Bounds]]:
    """Each of the indicator's columns and formulas that has bounds, with its first field and its values."""
    if not (bounds := _bounds_of(indicator)).numbers:
        return
    for source, rows in leaf_sources(indicator.source, fields.start):
        field = rows.start
        # A formula's values have no known unit, but a straight scale should still span them.
        if indicator.computed and (bounds.kind, table.units.get(field)) != ("ends", PERCENT_IN_HEADER):
            continue
        if isinstance(source, Formula):
            yield field, compute(source, table.values[rows]), bounds
        else:
            yield field, table.values[field], replace(bounds, unit=source.unit)


def _bounds_of(indicator: Indicator) -> _Bounds:
    scale = indicator.scale
    if cutoffs := indicator.source_cutoffs():
        return _Bounds(cutoffs)
    if isinstance(scale, LearnedScale):
        return _Bounds(scale.differences(), kind="differences")
    if isinstance(scale, StraightScale):
        return _Bounds(scale.bounds(), kind="ends", merged=bool(indicator.merges()))
    return _Bounds(scale.bounds())


def _problems(
    table: Table, field: int, values: Floats, bounds: _Bounds, by_values: bool
) -> Iterator[Problem]:
    """Unless `by_values`, only the % in the cells counts against the bounds, and not where the values lie."""
    unit, fault = table.units.get(field), None
    if unit == PERCENT and not bounds.unit:
        fault = _too_large(bounds.large[0], bounds) if bounds.large else None
    elif by_values and any(bounds.numbers):
        sizes = np.abs(values)
        fault = _fault_by_values(bounds, sizes[sizes > 0], unit)
    if fault:
        yield Problem("wrong-unit", fault, table.place(field))


def _fault_by_values(bounds: _Bounds, sizes: Floats, unit: str | None) -> Text | None:
    """`sizes` are the column's values without their signs, gaps and zeros. `unit` is the table's."""
    if not len(sizes):
        return None
    if bounds.unit == PERCENT:
        most = sizes.max() / (100 if unit == PERCENT_IN_HEADER else 1)
        reach = min(_FAR * most, 2 if most <= 1 else np.inf)
        return next((_too_large(one, bounds) for one in bounds.large if abs(one) > reach), None)
    if bounds.unit or bounds.kind == "differences":
        return None
    largest = max(bounds.numbers, key=abs)
    if unit == PERCENT_IN_HEADER:
        return _too_small(largest) if not bounds.large and np.median(sizes) > 1 else None
    if unit or bounds.kind != "ends" or bounds.merged:
        return None
    # Nothing says %, but the scale would give every item the same score.
    if not bounds.large and _are_hundreds(sizes):
        return _too_small(largest) + _OTHER_UNIT
    if sizes.max() <= 1 and _are_hundreds(np.abs(bounds.numbers)):
        return _too_large(largest, bounds) + _OTHER_UNIT
    return None


def _are_hundreds(sizes: Floats) -> bool:
    return bool(((sizes > _FAR) & (sizes <= 100)).all())


def _too_large(bound: float, bounds: _Bounds) -> Text:
    text = Text(
        f"In this column 85% is 0.85, but the scheme says {bound:g}. "
        f"Write {bound / 100:g}, or on a sheet {bound:g}%.",
        f"该列的 85% 读作 0.85，而评价方案中的界值是 {bound:g}。"
        f"请写成 {bound / 100:g}，或在方案表中写成 {bound:g}%。",
    )
    if bounds.unit or abs(bound) > _FAR:
        return text
    return text + Text(
        f'To mean {100 * bound:g}%, give the unit "%".', f"如确指 {100 * bound:g}%，请注明单位“%”。"
    )


def _too_small(bound: float) -> Text:
    return Text(
        f"This column writes 85% as 85, but the scheme says {bound:g}. Write {100 * bound:g}. "
        f'To mean {bound:g}%, give the unit "(%)", or for a veto write {bound / 100:g} with the unit "%".',
        f"该列把 85% 写作 85，而评价方案中的界值是 {bound:g}。请写成 {100 * bound:g}；"
        f"如确指 {bound:g}%，请注明单位“(%)”，否决条件则写成 {bound / 100:g} 并注明单位“%”。",
    )
