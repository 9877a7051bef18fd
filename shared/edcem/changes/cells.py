"""The new run's cells in the terms of the old run's scheme, and which of them changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from edcem.arrays import Codes, Floats, Integers
from edcem.evaluation.observations import Observations
from edcem.evaluation.result import Evaluation
from edcem.evaluation.value_text import shown
from edcem.formatting import out_of
from edcem.language import Text
from edcem.schemes.scales import FixedPoints
from edcem.schemes.scheme import Scheme
from edcem.tables.cells.units import PERCENT, PERCENT_IN_HEADER

_WHOLES: dict[str | None, float] = {PERCENT: 1.0, PERCENT_IN_HEADER: 100.0}
_NO_YES = Text("no", "否"), Text("yes", "是")
_NOT_APPLICABLE = Text("not applicable", "不适用")


@dataclass(frozen=True, slots=True)
class CellChange:
    column: str
    old: Text | None  # None is a gap
    new: Text | None


Changes = list[dict[str, CellChange]]  # for each item, by column


@dataclass(frozen=True)
class CellComparison:
    """Items are the pairs that were compared, in their order."""

    observations: Observations  # the new cells, for the old model to score
    changes: Changes
    unmatched: list[str]  # columns with a new cell that the old model cannot read; it gets the old one


@dataclass(frozen=True)
class _Cells:
    """One column of one run, for the compared items."""

    result: Evaluation
    field: int
    items: Integers

    @cached_property
    def values(self) -> Floats:
        values: Floats = self.result.prepared.observations.values[self.field, self.items]
        return values

    @cached_property
    def inapplicable(self) -> np.ndarray:
        void = self.result.prepared.observations.inapplicable
        return np.zeros(len(self.items), bool) if void is None else void[self.field, self.items]

    @cached_property
    def labels(self) -> dict[str, float]:
        return dict(self.result.scheme.columns[self.field][1].labels or ())

    @cached_property
    def unit(self) -> str | None:
        return self.result.model.units[self.field]

    @cached_property
    def full_marks(self) -> float | None:
        """The most that a cell can hold, if it holds points."""
        indicator = self.result.scheme.indicator_of(self.field)
        return indicator.full_marks if indicator.holds_points else None

    @cached_property
    def is_worked_out(self) -> bool:
        """Whether its points may be a sum or a mean of labels, which can equal those of another label."""
        scale = self.result.scheme.indicator_of(self.field).scale
        return isinstance(scale, FixedPoints) and bool(scale.several or self.result.scheme.assessor)

    @cached_property
    def labels_by_number(self) -> dict[float, list[str]]:
        return {
            number: [one for one in self.labels if self.labels[one] == number]
            for number in self.labels.values()
        }

    def texts(self, places: Integers, *, exact: bool = False) -> list[Text | None]:
        """These cells in words; None for a gap. Labels that stand for one number cannot be told apart.

        An `exact` text tells apart what the usual one does not: more digits, or the full marks of points.
        """
        cells = zip(self.values[places].tolist(), self.inapplicable[places].tolist(), strict=True)
        text = cache(partial(self._text, exact=exact))
        return [text(value) if value == value else _NOT_APPLICABLE if void else None for value, void in cells]

    def _text(self, value: float, *, exact: bool) -> Text:
        if self.result.prepared.observations.yes_no[self.field] and not self.labels and value in (0, 1):
            return _NO_YES[int(value)]
        digits = 4 if self.unit == PERCENT and not exact else 12  # a rate may come from counts
        labels = [] if self.is_worked_out else self.labels_by_number.get(value, [])
        text = " / ".join(labels) or shown(value, self.unit, digits)
        if self.full_marks and (exact or (self.labels and self.is_worked_out)):
            text = out_of(value, self.full_marks)
        return Text(text, text)


def compare_cells(old: Evaluation, new: Evaluation, before: Integers, after: Integers) -> CellComparison:
    """Compare item `before[i]` of the old run with item `after[i]` of the new one, for every i."""
    kept = old.prepared.observations.take(before)
    values, void = kept.values.copy(), np.isnan(kept.values) & ~kept.gaps
    changes: Changes = [{} for _ in before]
    unmatched = []
    for old_field, new_field in _matching_fields(old.scheme, new.scheme):
        was, now = _Cells(old, old_field, before), _Cells(new, new_field, after)
        name, read = new.scheme.columns[new_field][1].name, _in_old_terms(was, now)
        same = np.isclose(read, was.values, 1e-12, 0, equal_nan=True) & (was.inapplicable == now.inapplicable)
        differing = np.flatnonzero(~same)
        for at, earlier, later in zip(
            differing.tolist(), was.texts(differing), now.texts(differing), strict=True
        ):
            if earlier == later:
                (earlier,), (later,) = (cells.texts(np.array([at]), exact=True) for cells in (was, now))
            if earlier != later:
                changes[at][name] = CellChange(name, earlier, later)
        readable = ~same & ~np.isinf(read)
        values[old_field, readable], void[old_field, readable] = read[readable], now.inapplicable[readable]
        unmatched += [name] * bool(np.isinf(read).any())
    among, stratum = _among(kept, new, after, changes), _strata(kept, new, after, changes)
    observations = replace(kept, values=values, inapplicable=void, among=among, stratum=stratum)
    return CellComparison(observations, changes, list(dict.fromkeys(unmatched)))


def matching_indicators(old: Scheme, new: Scheme) -> dict[int, int]:
    """For each old indicator that the new scheme has, by name or else by its columns, its position there."""
    by_name = {one.name: at for at, one in enumerate(new.indicators)}
    taken = {one.name for one in old.indicators}
    renamed = {one.columns(): at for at, one in enumerate(new.indicators) if one.name not in taken}
    found = (by_name.get(one.name, renamed.get(one.columns())) for one in old.indicators)
    return {at: other for at, other in enumerate(found) if other is not None}


def _matching_fields(old: Scheme, new: Scheme) -> Iterator[tuple[int, int]]:
    """The columns of matching indicators, by name. Where each has just one other, it was renamed."""
    for before, after in matching_indicators(old, new).items():
        was, now = (
            {scheme.columns[field][1].name: field for field in scheme.fields[position]}
            for scheme, position in ((old, before), (new, after))
        )
        gone, added = was.keys() - now.keys(), now.keys() - was.keys()
        if len(gone) == len(added) == 1:
            now[gone.pop()] = now[added.pop()]
        for field in old.fields[before]:
            if (name := old.columns[field][1].name) in now:
                yield field, now[name]


def _in_old_terms(was: _Cells, now: _Cells) -> Floats:
    """The numbers that the old scheme would have read from the new cells; infinite where it has none."""
    read = now.values * _factor(was, now)
    if was.labels == now.labels:
        return np.where(np.isnan(read) & ~np.isnan(now.values), np.inf, read)
    numbers = was.labels
    for at, (old, new) in enumerate(zip(was.values.tolist(), now.values.tolist(), strict=True)):
        if known := [numbers[label] for label in now.labels_by_number.get(new, ()) if label in numbers]:
            read[at] = old if old in known else known[0]
        elif new == new and not (was.full_marks and now.full_marks):
            read[at] = np.inf
    return read


def _factor(was: _Cells, now: _Cells) -> float:
    """What a new number is multiplied by to be in the old unit; NaN if that cannot be told."""
    if was.full_marks and now.full_marks:
        return 1.0 if was.labels and was.labels == now.labels else was.full_marks / now.full_marks
    if was.full_marks or now.full_marks:
        return np.nan
    if was.unit != now.unit and {was.unit, now.unit} <= {*_WHOLES, None}:
        old, new = (_WHOLES.get(one.unit) or (100.0 if (one.values > 1).any() else 1.0) for one in (was, now))
        return old / new
    return 1.0 if was.unit == now.unit or None in (was.unit, now.unit) else np.nan


def _among(
    kept: Observations, new: Evaluation, after: Integers, changes: Changes
) -> dict[str, Sequence[str]]:
    """The new cells of the old scheme's `among` columns. Those that differ are added to `changes`."""
    among, labels = dict(kept.among), new.prepared.observations.among_of(after)
    for one in new.scheme.indicators:
        if one.among and one.name in among:
            _note_labels(changes, one.among[-1], among[one.name], labels[one.name])
            among[one.name] = labels[one.name]
    return among


def _strata(kept: Observations, new: Evaluation, after: Integers, changes: Changes) -> Codes:
    """Each item's new class, if the old model has it. Those that differ are added to `changes`."""
    if not (new.scheme.within and any(kept.strata)):
        return kept.stratum
    classes = [new.model.strata[code] for code in new.prepared.observations.stratum[after].tolist()]
    _note_labels(changes, new.scheme.within[-1], [kept.strata[code] for code in kept.stratum], classes)
    codes = {name: code for code, name in enumerate(kept.strata)}
    return np.array(list(map(codes.get, classes, kept.stratum)), np.int32)


def _note_labels(changes: Changes, column: str, *labels: Sequence[str]) -> None:
    for own, was, now in zip(changes, *labels, strict=True):
        if was != now:
            own[column] = CellChange(column, Text(was, was), Text(now, now))
