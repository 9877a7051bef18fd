"""The scheme as a result shows it: its tree with weights, and what each indicator's values mean."""

from collections.abc import Iterator

from edcem.analysis.findings import Branch, IndicatorFacts
from edcem.analysis.wording import labels_of
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import Hierarchy
from edcem.evaluation.value_text import indicator_units
from edcem.schemes.scheme import Group, Scheme


def branches(scheme: Scheme, hierarchy: Hierarchy) -> Iterator[Branch]:
    """The scheme's criteria in reading order, each with its weight."""
    shares, count = hierarchy.shares_of_total().tolist(), len(scheme.indicators)
    indicators, groups = iter(range(count)), iter(range(count, len(shares)))
    positions: dict[int, int] = {}
    for position, (above, criterion) in enumerate(scheme.walk()):
        group = isinstance(criterion, Group)
        node = next(groups if group else indicators)
        positions[node] = position
        parent, weight = positions.get(int(hierarchy.parents[node])), float(hierarchy.weights[node])
        yield Branch(criterion.name, group, parent, len(above) + 1, weight, shares[node])


def indicator_facts(result: Evaluation, hierarchy: Hierarchy) -> Iterator[IndicatorFacts]:
    """For each indicator, what its values mean."""
    scheme, shares = result.scheme, hierarchy.shares_of_total().tolist()
    units = [
        one or other
        for one, other in zip(result.model.units, result.prepared.observations.units, strict=True)
    ]
    leaves = [(above, one) for above, one in scheme.walk() if not isinstance(one, Group)]
    for (above, one), fields, share, unit in zip(
        leaves, scheme.fields, shares, indicator_units(scheme, units), strict=False
    ):
        labels = {labels_of(result, field) for field in fields}
        computed = one.computed or any(
            merge.operation in ("mean", "sum", "threshold") for merge in one.merges()
        )
        yield IndicatorFacts(
            one.name,
            (above[0] if above else one).name,
            share,
            one.kind,
            one.better,
            one.full_marks is not None,
            one.logged,
            unit,
            tuple(column.name for column in one.columns()),
            labels.pop() if len(labels) == 1 and not computed else (),
            one.scale.tag,
            one.full_marks,
            next((column.error for column in one.columns() if column.error), None),
        )
