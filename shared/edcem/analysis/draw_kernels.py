"""Kernels that total and rank many draws at once, and count how the items fare."""

import numpy as np

from edcem.arrays import Codes, Floats, Integers
from edcem.kernels import kernel


@kernel
def draw_totals(scores: Floats, weights: Floats, order: Integers, parents: Integers, partial: bool) -> Floats:
    """(draws, items), from `scores` (draws, indicators, items) and `weights` (draws, nodes - 1).

    Either may give one draw that serves for all. Weights need not sum to 1. `partial` says that some scores
    are NaN, which makes each item's weights its own. The rest is a Hierarchy.
    """
    draws, (_, indicators, items) = max(len(scores), len(weights)), scores.shape
    root = len(parents)
    totals, shares = np.zeros((draws, items)), np.empty(root + 1)
    sums, present = (
        np.empty((root + 1 - indicators, items * partial)),
        np.empty((root + 1 - indicators, items * partial)),
    )
    siblings = np.empty(root + 1)
    for draw in range(draws):
        score, weight, total = scores[draw % len(scores)], weights[draw % len(weights)], totals[draw]
        if partial:
            sums[:], present[:] = 0.0, 0.0
            for node in order:
                into, share = parents[node] - indicators, weight[node]
                for i in range(items):
                    x = (
                        score[node, i]
                        if node < indicators
                        else sums[node - indicators, i] / present[node - indicators, i]
                    )
                    sums[into, i] += 0.0 if np.isnan(x) else share * x
                    present[into, i] += 0.0 if np.isnan(x) else share
            for i in range(items):
                total[i] = sums[-1, i] / present[-1, i]
            continue
        siblings[:], shares[root] = 0.0, 1.0
        for node in order:
            siblings[parents[node]] += weight[node]
        for node in order[::-1]:
            shares[node] = shares[parents[node]] * weight[node] / siblings[parents[node]]
        for node in range(indicators):
            share, row = shares[node], score[node]
            for i in range(items):
                total[i] += share * row[i]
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
    for rank in ranks:
        leaders = 0
        for i in range(items):
            leaders += rank[i] == 1
        for i in range(items):
            firsts[i] += (rank[i] == 1) / leaders
            duels[0, i] += (rank[0] < rank[i]) + (rank[0] <= rank[i])
        for i in range(items - 1):
            duels[1, i] += (rank[i] < rank[i + 1]) + (rank[i] <= rank[i + 1])
        for i in range(len(counts)):
            counts[i, rank[i] - 1] += 1
        for j in range(len(watched)):
            theirs[j] = rank[watched[j]]
        for i in range(len(watched)):
            mine, wins = theirs[i], pairs[i]
            for j in range(len(watched)):
                wins[j] += (mine < theirs[j]) + (mine <= theirs[j])
