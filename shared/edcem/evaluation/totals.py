"""Weighted sums up the tree of criteria, and ranks."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from edcem.arrays import Codes, Floats, Integers, Mask
from edcem.kernels import kernel
from edcem.schemes.scheme import Criterion, Group, Scheme

TIE = 1e-9
_BLOCK = 256


@dataclass(frozen=True)
class Hierarchy:
    """A scheme's tree as arrays. Its nodes are the indicators, then the groups, then the total."""

    order: Integers  # every node but the total, each after all that are below it
    parents: Integers  # (nodes - 1,)
    weights: Floats  # (nodes - 1,): siblings sum to 1
    owners: Integers  # (columns,): the indicator that each feeds

    @classmethod
    @lru_cache(maxsize=16)
    def of(cls, scheme: Scheme) -> "Hierarchy":
        indicators, total = len(scheme.indicators), len(scheme.indicators) + len(scheme.groups)
        order: list[int] = []
        parents, weights = [total] * total, [0.0] * total
        next_indicator, next_group = iter(range(indicators)), iter(range(indicators, total))

        def visit(parent: int, criteria: tuple[Criterion, ...]) -> None:
            most = max(criterion.weight for criterion in criteria)
            whole = sum(criterion.weight / most for criterion in criteria)
            for criterion in criteria:
                node = next(next_group if isinstance(criterion, Group) else next_indicator)
                parents[node], weights[node] = parent, criterion.weight / most / whole
                if isinstance(criterion, Group):
                    visit(node, criterion.criteria)
                order.append(node)

        visit(total, scheme.criteria)
        return cls(
            np.array(order), np.array(parents), np.array(weights), np.array([at for at, _ in scheme.columns])
        )

    def shares_of_total(self, applicable: Mask | None = None) -> Floats:
        """Each node's weight in the total: (nodes - 1,), or (nodes - 1, items) given `applicable`.

        `applicable` is (indicators, items). The weight of what does not apply goes to its siblings.
        """
        if applicable is None:
            return self._shares.copy()
        total = len(self.parents)
        present = np.zeros((total + 1, applicable.shape[1]))
        present[: len(applicable)] = applicable
        for node in self.order:
            present[self.parents[node]] += self.weights[node] * (present[node] > 0)
        shares = np.ones_like(present)
        for node in self.order[::-1]:
            parent = self.parents[node]
            mine = shares[parent] * self.weights[node] * (present[node] > 0)
            shares[node] = np.divide(
                mine, present[parent], out=np.zeros_like(mine), where=present[parent] > 0
            )
        return shares[:total]

    @cached_property
    def _shares(self) -> Floats:
        return self.shares_of_total(np.ones((self.owners[-1] + 1, 1), bool))[:, 0]


@kernel
def sum_up(
    scores: Floats, filled: Mask, order: Integers, parents: Integers, weights: Floats, owners: Integers
) -> tuple[Floats, Floats]:
    """The scores of the groups and then the total, (groups + 1, items), and each item's weight on gaps.

    `scores` is (indicators, items), with NaN where one does not apply; `filled` is (columns, items). The rest
    is a Hierarchy. A merged indicator rests on gaps by the part of its columns that are filled.
    """
    indicators, items = scores.shape
    groups = len(parents) + 1 - indicators
    sums, on_gaps = np.zeros((groups, items)), np.empty(items)
    gaps, present = np.empty((len(parents) + 1, _BLOCK)), np.empty((groups, _BLOCK))
    columns = np.zeros(indicators)
    for owner in owners:
        columns[owner] += 1
    for first in range(0, items, _BLOCK):
        block = slice(first, first + _BLOCK)
        n = min(_BLOCK, items - first)
        gaps[:, :n], present[:, :n] = 0.0, 0.0
        for column in range(len(owners)):
            marks, into, part = filled[column, block], gaps[owners[column]], 1 / columns[owners[column]]
            for i in range(n):
                into[i] += part * marks[i]
        for step in range(len(order) + 1):
            node = order[step] if step < len(order) else len(parents)
            mine, my_gaps = (
                scores[node, block] if node < indicators else sums[node - indicators, block],
                gaps[node],
            )
            if node >= indicators:
                weight = present[node - indicators]
                for i in range(n):
                    mine[i] = min(mine[i] / weight[i], 100.0) if weight[i] > 0 else np.nan
                    my_gaps[i] = my_gaps[i] / weight[i] if weight[i] > 0 else 0.0
            if step < len(order):
                parent, share = parents[node], weights[node]
                theirs, their_gaps, weight = (
                    sums[parent - indicators, block],
                    gaps[parent],
                    present[parent - indicators],
                )
                for i in range(n):
                    if not np.isnan(mine[i]):
                        theirs[i] += share * mine[i]
                        their_gaps[i] += share * my_gaps[i]
                        weight[i] += share
        for i in range(n):
            on_gaps[first + i] = gaps[len(parents), i]
    return sums, on_gaps


def rank(totals: Floats, stratum: Codes | None = None) -> Integers:
    """1 for the highest total in each stratum; ties rank 1, 2, 2, 4. A NaN is not ranked, and gets 0."""
    order = np.argsort(-totals)
    if stratum is not None:
        order = order[np.argsort(stratum[order], kind="stable")]
    positions, drops = np.arange(len(totals), dtype=np.int32), np.ones(len(totals), bool)
    drops[1:] = np.diff(totals[order]) < -TIE
    first: Codes | int = 0  # the position at which each item's stratum opens
    if stratum is not None:
        opens = np.diff(stratum[order], prepend=-1) != 0
        drops, first = drops | opens, np.maximum.accumulate(positions * opens)
    ranks = np.empty(len(totals), np.int64)
    ranks[order] = np.maximum.accumulate(positions * drops) - first + 1
    ranks[np.isnan(totals)] = 0
    return ranks
