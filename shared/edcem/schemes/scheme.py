"""A scheme: the tree of criteria, and how each indicator is read and scored."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, starmap
from typing import Any, Literal

from edcem.schemes import keys
from edcem.schemes.scales import (
    FixedPoints,
    LearnedScale,
    NotApplicable,
    PointsScale,
    ProportionalPoints,
    Scale,
)
from edcem.schemes.sources import Column, Formula, Merge, ValueSource
from edcem.schemes.weight_evidence import WeightEvidence
from edcem.schemes.writing import written
from edcem.tables.request import Header

MOST_DEPTH = 20
VERSION = 2
# By version, what a scheme means by leaving these keys out. Work that was stored under one keeps its reading.
IMPLIED: dict[int, dict[str, str]] = {1: {"rules": "paper", "not_applicable": "skip"}, VERSION: {}}

Kind = Literal["continuous", "discrete"]
Direction = Literal["higher", "lower"]
Curve = Literal["ridit", "cumulative"]


@dataclass(frozen=True, slots=True)
class Indicator:
    name: str
    weight: float
    source: ValueSource
    kind: Kind
    better: Direction
    scale: Scale
    gaps: Literal["fill", "zero"]
    source_column: Header | None  # says where each value was found

    @property
    def learned(self) -> bool:
        return isinstance(self.scale, LearnedScale)

    @property
    def clustered(self) -> bool:
        """Whether its scores lie on a learned curve, and not on one point for each value."""
        return self.kind == "continuous" and self.learned

    @property
    def logged(self) -> bool:
        """Whether its curve is learned on the logarithms of its values."""
        return isinstance(self.scale, LearnedScale) and self.scale.transform == "log"

    @property
    def full_marks(self) -> float | None:
        """None unless it is scored in points."""
        return self.scale.out_of if isinstance(self.scale, PointsScale) else None

    @property
    def holds_points(self) -> bool:
        """Whether its values are themselves points, from 0 to its full marks."""
        return isinstance(self.scale, FixedPoints) and not self.scale.bands

    @property
    def among(self) -> Header | None:
        """Under proportional points, the column within whose values the best is found."""
        return self.scale.among if isinstance(self.scale, ProportionalPoints) else None

    @property
    def against(self) -> Header | None:
        """Under proportional points, the column that holds the best value."""
        return self.scale.against if isinstance(self.scale, ProportionalPoints) else None

    def columns(self) -> tuple[Column, ...]:
        """Those of its source, then the one that proportional points are set `against`."""
        columns = tuple([source for source in self.source.walk() if isinstance(source, Column)])
        return (*columns, Column(self.against)) if self.against else columns

    @property
    def computed(self) -> bool:
        """Whether a formula is behind its values, which then are not in the unit of any column."""
        return not isinstance(self.source, Column) and any(
            isinstance(one, Formula) for one in self.source.walk()
        )

    def merges(self) -> tuple[Merge, ...]:
        """From the outermost in."""
        return tuple(source for source in self.source.walk() if isinstance(source, Merge))

    def source_cutoffs(self) -> tuple[float, ...]:
        """The cut-offs that its columns are held against. Those of a merge further out are of counts."""
        return _innermost_cutoffs(self.source)

    def bounds(self) -> tuple[float, ...]:
        """What its columns are held against: cut-offs, or else its bands or the ends of its scale."""
        return self.source_cutoffs() or self.scale.bounds()

    def to_dict(self) -> dict[str, Any]:
        source = self.source.to_dict("points" if self.holds_points else "values")
        if source.get("column") == self.name:
            del source["column"]
        better = None if "order" in source else self.better
        return written(keys.INDICATOR, self.scale, self, better=better, **source)


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    weight: float
    criteria: tuple["Group | Indicator", ...]

    @property
    def full_marks(self) -> float | None:
        """The sum of its members'; None unless all are scored in points."""
        marks = [member.full_marks for member in self.criteria]
        return None if None in marks else sum(filter(None, marks))

    def to_dict(self) -> dict[str, Any]:
        return written(keys.GROUP, self)


Criterion = Group | Indicator


@dataclass(frozen=True, slots=True)
class Veto:
    """Keeps an item out of training and ranking if its cell is one of `labels`, or is past a bound."""

    header: Header
    labels: tuple[str, ...] = ()
    above: float | None = None
    below: float | None = None
    reason: str | None = None
    percent: bool = False  # the bounds are percentages, as fractions: 0.1 is 10%

    def bounds(self) -> tuple[float, ...]:
        """What its column is held against; nothing if it goes by labels."""
        return tuple(bound for bound in (self.above, self.below) if bound is not None)

    def describe(self) -> str:
        """The scheme's own reason, or else the rule in symbols, which need no translation."""
        bounds = [
            f"{sign} {100 * bound:g}%" if self.percent else f"{sign} {bound:g}"
            for sign, bound in ((">", self.above), ("<", self.below))
            if bound is not None
        ]
        return self.reason or f"{self.header[-1]} {', '.join(bounds) or '= ' + ', '.join(self.labels)}"

    def to_dict(self) -> dict[str, Any]:
        unit = "%" if self.percent else None
        return written(keys.VETO, self, column=self.header, unit=unit, **{"is": self.labels})


@dataclass(frozen=True, slots=True)
class Tier:
    """A recommendation for the totals from `least` up, or for a `top` share of the training items."""

    name: str
    least: float  # minus infinity if it has none, as the lowest tier may
    top: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return written(keys.TIER, self, **{"from": self.least})


@dataclass(frozen=True)
class Scheme:
    """What to evaluate, and how. `edcem.load_scheme` makes one."""

    name: str
    id: tuple[Header, ...]
    criteria: tuple[Criterion, ...]
    clusters: int
    fuzzifier: float
    curve: Curve
    within: Header | None
    vetoes: tuple[Veto, ...]
    tiers: tuple[Tier, ...]  # from the highest
    rules: Literal["standard", "paper"]
    assessor: Header | None  # the column that says who scored each row
    not_applicable: NotApplicable | None  # under points; None makes such a cell an error
    weights_from: WeightEvidence | None
    version: int  # of the reading: see IMPLIED

    def __hash__(self) -> int:
        """Cheap, since what is worked out from a scheme is remembered by it."""
        return hash((self.name, len(self.indicators), *(one.name for one in self.indicators[:1])))

    def walk(self) -> Iterator[tuple[tuple[Group, ...], Criterion]]:
        """Every criterion in reading order, each with the groups above it."""
        return _walk((), self.criteria)

    def to_dict(self) -> dict[str, Any]:
        """Plain data that parses back to a scheme that scores the same."""
        return written(keys.SCHEME, self)

    @cached_property
    def json(self) -> str:
        """The one text that stands for this scheme, between stages and in a model's id."""
        implied = IMPLIED[self.version]
        fields = {key: value for key, value in self.to_dict().items() if implied.get(key) != value}
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))

    @cached_property
    def all_points(self) -> bool:
        """Whether every indicator is scored in points, so that nothing is learned."""
        return all(indicator.full_marks for indicator in self.indicators)

    @cached_property
    def in_points(self) -> bool:
        """Whether results read as points, such as 27/28: everything weighs its full marks."""
        return self.all_points and all(
            math.isclose(one.weight, one.full_marks or 0) for _, one in self.walk()
        )

    def not_applicable_for(self, indicator: Indicator) -> NotApplicable | None:
        """What a cell that says 不适用 does to this indicator; None if it is an error."""
        if isinstance(indicator.scale, PointsScale):
            return indicator.scale.not_applicable or self.not_applicable
        return "skip"

    @cached_property
    def indicators(self) -> tuple[Indicator, ...]:
        return tuple(criterion for _, criterion in self.walk() if isinstance(criterion, Indicator))

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        return tuple(criterion for _, criterion in self.walk() if isinstance(criterion, Group))

    @cached_property
    def columns(self) -> tuple[tuple[int, Column], ...]:
        """Every column that feeds an indicator, with that indicator's position."""
        return tuple(
            (position, column)
            for position, indicator in enumerate(self.indicators)
            for column in indicator.columns()
        )

    @cached_property
    def fields(self) -> tuple[range, ...]:
        """For each indicator, the positions of its columns in `columns`."""
        counts = Counter(position for position, _ in self.columns)
        ends = accumulate((counts[position] for position in range(len(self.indicators))), initial=0)
        return tuple(starmap(range, pairwise(ends)))

    def indicator_of(self, field: int) -> Indicator:
        """The indicator that a position in `columns` feeds."""
        return self.indicators[self.columns[field][0]]


def _walk(
    above: tuple[Group, ...], criteria: tuple[Criterion, ...]
) -> Iterator[tuple[tuple[Group, ...], Criterion]]:
    for criterion in criteria:
        yield above, criterion
        if isinstance(criterion, Group):
            yield from _walk((*above, criterion), criterion.criteria)


def _innermost_cutoffs(source: ValueSource) -> tuple[float, ...]:
    if not isinstance(source, Merge):
        return ()
    return tuple(cutoff for part in source.of for cutoff in _innermost_cutoffs(part)) or source.cutoffs
