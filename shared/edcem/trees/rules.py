"""A tree as if-then rules: one for each leaf that training rows reached."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from edcem.formatting import percent
from edcem.language import Text
from edcem.trees.cases import Feature, Label, written
from edcem.trees.nodes import EPSILON, FEATURE, FIRST, NONE, SUBSET
from edcem.trees.tree import Tree

_MOST_LISTED = 100


@dataclass(frozen=True, slots=True)
class Condition:
    """All that a path asks of one feature: above < x ≤ at_most, or that it is (or is not) among `values`."""

    feature: str
    above: float | None = None
    at_most: float | None = None
    values: tuple[str, ...] = ()
    negated: bool = False
    unit: str | None = None  # the feature's, which decides how its thresholds are written
    _text: str = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        start = (
            f"{written(self.above, self.unit)} < "
            if self.above is not None and self.at_most is not None
            else ""
        )
        object.__setattr__(self, "_text", f"{start}{self.feature} {self.test}")

    def __str__(self) -> str:
        return self._text

    @property
    def test(self) -> str:
        """What follows the feature's name: "≤ 2.5", "= yes"."""
        if self.at_most is not None:
            return f"≤ {written(self.at_most, self.unit)}"
        if self.above is not None:
            return f"> {written(self.above, self.unit)}"
        if len(self.values) == 1:
            return f"{'≠' if self.negated else '='} {self.values[0]}"
        shown = [f'"{value}"' if "," in value else value for value in self.values[:_MOST_LISTED]]
        more = ", …" * (len(self.values) > _MOST_LISTED)
        return f"{'∉' if self.negated else '∈'} {{{', '.join(shown)}{more}}}"


@dataclass(frozen=True, slots=True)
class Rule:
    node: int
    conditions: tuple[Condition, ...]
    label: Label
    support: float  # the training rows that it covers; a row with a gap counts in part
    accuracy: float  # the share of them that have its label

    @property
    def text(self) -> Text:
        parts, support = list(map(str, self.conditions)), f"{round(self.support, 2):,.10g}"
        en = f"If {' and '.join(parts)}, then" if parts else "Always"
        zh = f"若 {' 且 '.join(parts)}，则为" if parts else "一律判为"
        return Text(
            f"{en} {self.label} (support {support}, accuracy {percent(self.accuracy)}).",
            f"{zh} {self.label}（支持数 {support}，准确率 {percent(self.accuracy)}）。",
        )

    def __str__(self) -> str:
        return str(self.text)


def rules_of(model: Tree) -> list[Rule]:
    """The tree's rules, in the order of the drawing's leaves."""
    nodes, links, leaves, waiting = model.nodes, model.nodes.links.tolist(), [], [0]
    samples, labels = nodes.samples.tolist(), nodes.labels.tolist()
    while waiting:
        feature, first, ways, _ = links[node := waiting.pop()]
        waiting += range(first + ways - 1, first - 1, -1)
        if feature == NONE and samples[node] >= EPSILON:
            leaves.append(node)
    right = nodes.counts[np.arange(len(nodes)), nodes.labels].tolist()
    return [
        Rule(leaf, path, model.classes[labels[leaf]], samples[leaf], right[leaf] / samples[leaf])
        for leaf, path in zip(leaves, paths_to(model, leaves), strict=True)
    ]


def paths_to(model: Tree, ends: Sequence[int]) -> list[tuple[Condition, ...]]:
    """The way to each of these nodes, with the tests on one feature merged into the place of the first."""
    parents, features = model.nodes.parents.tolist(), model.nodes.links[:, FEATURE].tolist()
    paths: dict[int, dict[int, Condition]] = {0: {}}
    for end in ends:
        unvisited, node = [], end
        while node not in paths:
            unvisited.append(node)
            node = parents[node]
        for node in reversed(unvisited):
            before, feature = paths[parents[node]], features[parents[node]]
            paths[node] = {**before, feature: condition_of(model, node, before.get(feature))}
    return [tuple(paths[end].values()) for end in ends]


def condition_of(model: Tree, node: int, earlier: Condition | None = None) -> Condition:
    """The test that leads to this node from its parent, with an earlier one on the same feature."""
    nodes, parent = model.nodes, model.nodes.parents[node]
    link = nodes.links[parent].tolist()
    feature, way = model.features[link[FEATURE]], node - link[FIRST]
    if not feature.values:
        threshold = float(nodes.thresholds[parent])
        above, at_most = (earlier.above, earlier.at_most) if earlier else (None, None)
        if way:
            above = threshold if above is None else max(above, threshold)
        else:
            at_most = threshold if at_most is None else min(at_most, threshold)
        return Condition(feature.name, above, at_most, unit=feature.unit)
    if link[SUBSET] == NONE:
        return Condition(feature.name, values=(feature.values[way],))
    values, negated = model.subset(parent), bool(way)
    if earlier is not None:
        if earlier.negated and negated:
            values = list(dict.fromkeys([*earlier.values, *values]))
        elif earlier.negated:
            values = _without(values, earlier.values)
        else:
            rest = _without(earlier.values, values)
            values, negated = rest if negated else _without(earlier.values, rest), False
    return _among(feature, values, negated)


def _among(feature: Feature, values: list[str], negated: bool) -> Condition:
    if negated and len(feature.values) - len(values) <= max(len(values), 4):
        return Condition(feature.name, values=tuple(_without(feature.values, values)))
    return Condition(feature.name, values=tuple(values), negated=negated)


def _without(values: Iterable[str], unwanted: Iterable[str]) -> list[str]:
    dropped = set(unwanted)
    return [value for value in values if value not in dropped]
