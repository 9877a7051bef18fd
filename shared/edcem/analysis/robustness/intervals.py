"""How a stratum's ranks fare over seeded draws. They are made a batch at a time, so memory is bounded."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from math import ceil

import numpy as np

from edcem.analysis.findings import DOUBTS, Doubt
from edcem.analysis.options import AnalysisOptions
from edcem.analysis.robustness.bootstrap import Resampler
from edcem.analysis.robustness.draw_budget import WEIGHINGS, weight_spread
from edcem.analysis.robustness.draw_kernels import count_outcomes, draw_ranks, draw_totals
from edcem.analysis.strata import Stratum
from edcem.arrays import Codes, Floats, Integers, Mask
from edcem.evaluation.totals import TIE
from edcem.kernels import in_threads, thread_count

_BATCH = 1_200_000  # numbers in a batch of draws
_MOST_AT_ONCE = 8  # batches


@dataclass(frozen=True)
class Outcomes:
    """Arrays follow the stratum's places. In a chance of beating, a tie counts half."""

    low: Integers  # 5% of the draws give a better rank, at most
    high: Integers
    widened: Mask  # to hold the table's own rank, which lies outside the draws
    first: Floats  # a tie shares the first place, so these sum to 1
    beaten_by_leader: Floats
    beats_next: Floats  # NaN for the last
    watched: Integers  # places, ascending
    pairs: Floats  # (watched, watched)


def draw_outcomes(
    stratum: Stratum, doubts: Set[Doubt], draws: int, options: AnalysisOptions, watched: Integers
) -> Outcomes:
    """The rank intervals and chances under these `doubts`, with those of each `watched` pair."""
    items = len(stratum)
    # Whichever is smaller is kept: how often each item took each rank, or the ranks themselves.
    counts = np.zeros((items * (draws > items), items), np.int32)
    kept = np.empty((draws * (draws <= items), items), np.int32)
    firsts, duels = np.zeros(items), np.zeros((2, items), np.int32)
    pairs, done = np.zeros((len(watched), len(watched)), np.int32), 0
    for ranks in drawn_ranks(stratum, doubts, draws, options):
        count_outcomes(ranks, watched, firsts, duels, pairs, counts)
        if len(kept):
            kept[done : done + len(ranks)] = ranks
        done += len(ranks)
    ends = (draws // 20, draws - 1 - draws // 20)
    if len(kept):
        kept.partition(ends, axis=0)
        low, high = (kept[end].astype(np.int64) for end in ends)
    else:
        counts.cumsum(axis=1, out=counts)
        low, high = ((counts <= end).sum(axis=1) + 1 for end in ends)
    beaten, beats_next = duels / (2 * draws)
    beats_next[-1] = np.nan
    widened = (stratum.ranks < low) | (stratum.ranks > high)
    low, high = np.minimum(low, stratum.ranks), np.maximum(high, stratum.ranks)
    return Outcomes(low, high, widened, firsts / draws, beaten, beats_next, watched, pairs / (2 * draws))


def drawn_ranks(
    stratum: Stratum, doubts: Set[Doubt], draws: int, options: AnalysisOptions
) -> Iterator[Codes]:
    """Batches of shape (draws, items). `doubts` are those that are drawn together.

    Each batch has its own random numbers, so it does not matter which thread makes it.
    """
    tree, items, spread = stratum.hierarchy, len(stratum), weight_spread(stratum.scheme, options) or 0.0
    resampler = Resampler(stratum, doubts)
    varies = len(resampler.positions) > 0
    weighings = WEIGHINGS if varies and "weights" in doubts and options.draws is None else 1
    size = 4 * weighings * (items + len(tree.weights))
    if varies:
        size += len(stratum.scheme.columns) * items + len(stratum.curves.centres) * stratum.frozen
    unit, partial = resampler.reuses * weighings, bool(np.isnan(stratum.scores).any())
    units = ceil(draws / unit)
    step = unit * ceil(units / ceil(units / max(1, _BATCH // size // resampler.reuses)))  # in even batches

    def batch(done: int) -> Codes:
        random = np.random.default_rng([options.seed, done, *(doubt in doubts for doubt in DOUBTS)])
        wanted, weights = min(step, draws - done), tree.weights[:, None].copy()
        scorings = ceil(wanted / unit) * resampler.reuses
        if "weights" in doubts:
            luck = random.random((len(weights), scorings * weighings))
            weights = luck * (2 * spread * weights) + (1 - spread) * weights
        totals = draw_totals(resampler.scores(random, scorings), weights, tree, partial)[:wanted]
        ranks = draw_ranks(totals, totals.argsort(axis=1), TIE)
        return ranks if len(ranks) == wanted else ranks.repeat(wanted, axis=0)

    starts, at_once = range(0, draws, step), min(thread_count(), _MOST_AT_ONCE)
    for first in range(0, len(starts), at_once):
        yield from in_threads(batch, starts[first : first + at_once])
