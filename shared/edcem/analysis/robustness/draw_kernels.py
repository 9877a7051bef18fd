"""Kernels that total and rank many draws at once, and count how the items fare."""

import numpy as np

from edcem.arrays import Codes, Floats, Integers
from edcem.evaluation.totals import Hierarchy
from edcem.kernels import kernel


def draw_totals(scores: Floats, weights: Floats, tree: Hierarchy, partial: bool) -> Floats:
    """(draws, items), from `scores` (indicators, draws, items) and `weights` (nodes - 1, draws).

    If either has fewer draws, they are taken in turn. Weights need not sum to 1. `partial` says that some
    scores are NaN, which makes each item's weights its own.
    """
    if partial:
        return _partial_totals(scores, weights, tree.order, tree.parents)
    return _totals(scores, _shares(weights, tree.order, tree.parents))


@kernel
def _shares(weights: Floats, order: Integers, parents: Integers) -> Floats:
    """Each node's weight in the total: (nodes, draws)."""
    shape = (len(parents) + 1, weights.shape[1])
    siblings, shares = np.zeros(shape), np.empty(shape)
    for draw in range(shape[1]):
        shares[-1, draw] = 1.0
    for node in order:
        weight, whole = weights[node], siblings[parents[node]]
        for draw in range(len(weight)):
            whole[draw] += weight[draw]
    for node in order[::-1]:
        weight, whole, mine, above = (
            weights[node],
            siblings[parents[node]],
            shares[node],
            shares[parents[node]],
        )
        for draw in range(len(weight)):
            mine[draw] = above[draw] * weight[draw] / whole[draw]
    return shares


@kernel
def _totals(scores: Floats, shares: Floats) -> Floats:
    indicators, scorings, items = scores.shape
    totals = np.zeros((max(scorings, shares.shape[1]), items))
    for draw in range(len(totals)):
        total, at, share = totals[draw], draw % scorings, shares[:, draw % shares.shape[1]]
        for node in range(0, indicators - 3, 4):  # four at a time, to read and write the totals less often
            a, b, c, d = share[node], share[node + 1], share[node + 2], share[node + 3]
            w, x, y, z = scores[node, at], scores[node + 1, at], scores[node + 2, at], scores[node + 3, at]
            for i in range(items):
                total[i] += (a * w[i] + b * x[i]) + (c * y[i] + d * z[i])
        for node in range(indicators - indicators % 4, indicators):
            for i in range(items):
                total[i] += share[node] * scores[node, at, i]
    return totals


@kernel
def _partial_totals(scores: Floats, weights: Floats, order: Integers, parents: Integers) -> Floats:
    indicators, scorings, items = scores.shape
    totals = np.empty((max(scorings, weights.shape[1]), items))
    shape = (len(parents) + 1 - indicators, items)
    sums, present = np.empty(shape), np.empty(shape)
    for draw in range(len(totals)):
        total, at, weight = totals[draw], draw % scorings, weights[:, draw % weights.shape[1]]
        sums[:], present[:] = 0.0, 0.0
        for node in order:
            group, into, share = node - indicators, parents[node] - indicators, weight[node]
            for i in range(items):
                x = scores[node, at, i] if group < 0 else sums[group, i] / present[group, i]
                sums[into, i] += 0.0 if np.isnan(x) else share * x
                present[into, i] += 0.0 if np.isnan(x) else share
        for i in range(items):
            total[i] = sums[-1, i] / present[-1, i]
    return totals


@kernel
def draw_ranks(totals: Floats, order: Integers, tie: float) -> Codes:
    """(draws, items), with ties as in an evaluation. `order` sorts each draw's totals upwards."""
    draws, items = totals.shape
    ranks = np.empty((draws, items), np.int32)
    for draw in range(draws):
        rank, before = 1, np.inf
        for place in range(items):
            item = order[draw, items - 1 - place]
            if before - totals[draw, item] > tie:
                rank = place + 1
            ranks[draw, item], before = rank, totals[draw, item]
    return ranks


@kernel
def count_outcomes(
    ranks: Codes, watched: Integers, firsts: Floats, duels: Codes, pairs: Codes, counts: Codes
) -> None:
    """Add these draws to the running counts. A win counts 2 and a tie 1.

    `firsts` shares each first place among those that tie for it. `duels` (2, items) is for the first item
    against each, and for each against the next; `pairs` is for every two of the `watched`. `counts`
    (items, ranks) is left alone if it is empty.
    """
    items, theirs = ranks.shape[1], np.empty(len(watched), np.int32)
    for draw in range(len(ranks)):
        rank, leaders = ranks[draw], 0
        for i in range(items):
            leaders += rank[i] == 1
        part = 1 / leaders
        for i in range(items):
            firsts[i] += part * (rank[i] == 1)
            duels[0, i] += (rank[0] < rank[i]) + (rank[0] <= rank[i])
        for i in range(items - 1):
            duels[1, i] += (rank[i] < rank[i + 1]) + (rank[i] <= rank[i + 1])
        for i in range(len(counts)):
            counts[i, rank[i] - 1] += 1
        for j in range(len(watched)):
            theirs[j] = rank[watched[j]]
        for i in range(len(watched)):
            mine = theirs[i]
            for j in range(len(watched)):
                pairs[i, j] += np.int32(mine < theirs[j]) + np.int32(mine <= theirs[j])
