"""Whether the order of the other items depends on any one being in the training table."""

from dataclasses import replace
from functools import partial

import numpy as np

from edcem.analysis.findings import LeaveOneOut, Removal
from edcem.analysis.robustness.draw_budget import retraining_cost
from edcem.analysis.robustness.draw_kernels import draw_totals
from edcem.analysis.strata import Stratum
from edcem.analysis.wording import named
from edcem.arrays import Floats, Integers
from edcem.evaluation.curves import score_values
from edcem.evaluation.filling import learn_fills
from edcem.evaluation.merging import indicator_values
from edcem.evaluation.totals import rank
from edcem.evaluation.training import learn_curves
from edcem.kernels import in_threads
from edcem.language import NOTHING, Text, quoted

MOST_REMOVALS = 50
_ALL_UP_TO = 150  # items; among more, only one that lies far out can move a curve much
_SETTLED = 1e-6  # moves a total by about as much, which reorders only items that as good as tie
_OVERHEAD = 5000  # of one retraining alone, in cells
_CELLS_FOR_THREADS = 15_000  # with fewer, threads only wait for each other


def leave_one_out(stratum: Stratum, budget: float) -> LeaveOneOut:
    """The items whose absence reorders the others, among as many as the `budget` lets be tried."""
    if stratum.frozen or not (len(stratum.curves.centres) or stratum.curves.bests):
        return LeaveOneOut(
            Text(
                "No item's score depends on the others in this table, so leaving one out reorders nothing.",
                "各药品的得分与表中其他药品无关，剔除任何一个都不会改变其余药品的次序。",
            )
        )
    if len(stratum) < 3:
        return LeaveOneOut(
            Text(
                "Leaving one out needs at least three ranked items.", "逐一剔除至少需要 3 个参与排名的药品。"
            )
        )
    if not len(tried := _candidates(stratum, int(budget // (retraining_cost(stratum) + _OVERHEAD)))):
        return LeaveOneOut(
            Text("No item was left out: the table is too large.", "数据表过大，未作逐一剔除。")
        )
    each = in_threads if stratum.scores.size >= _CELLS_FOR_THREADS else map
    removals = list(filter(None, each(partial(_removal, stratum), tried.tolist())))
    removals.sort(key=lambda removal: (removal.new_leader is None, -removal.moved, -removal.largest_move))
    text = _verdict(len(stratum), len(tried), removals)
    return LeaveOneOut(text, len(tried), len(removals), tuple(removals[:MOST_REMOVALS]))


def _candidates(stratum: Stratum, most: int) -> Integers:
    """All if they can be afforded; otherwise those that lie farthest out, since they bend the curves most."""
    if len(stratum) > _ALL_UP_TO:
        most = min(most, MOST_REMOVALS)
    if most >= len(stratum) or not most:
        return np.arange(min(most, len(stratum)))
    reach = np.zeros(len(stratum))
    for values, share in zip(stratum.values, stratum.hierarchy.shares_of_total(), strict=False):
        if (known := ~np.isnan(values)).any():
            scaled = values[known] / (np.abs(values[known]).max() or 1)
            reach[known] += share * ((scaled - scaled.mean()) / (scaled.std() or 1)) ** 4
    return np.sort(np.argsort(-reach, kind="stable")[:most])


def _totals_without(stratum: Stratum, place: int) -> Floats:
    scheme, tree, others = stratum.scheme, stratum.hierarchy, np.delete(np.arange(len(stratum)), place)
    observed = stratum.observations.take(others)
    fills = learn_fills(scheme, observed)
    if (observed.gaps.any(axis=1) & np.isnan(observed.values).all(axis=1)).any():
        # A column with no value in this stratum takes its fill from the whole table.
        whole = stratum.result.prepared.observations
        values = whole.values.copy()
        values[:, stratum.items[place]] = np.nan
        fills = learn_fills(scheme, replace(whole, values=values))[stratum.code, None]
    merged, rules = indicator_values(scheme, observed, fills), replace(stratum.curve_rules, settled=_SETTLED)
    curves = learn_curves(rules, merged.values, merged.unreported, observed.among)
    scores = score_values(scheme, curves, merged.values, among=observed.among)
    void = np.isnan(stratum.scores[:, others])
    scores[void] = np.nan
    totals: Floats = draw_totals(scores[:, None], tree.weights[:, None].copy(), tree, bool(void.any()))[0]
    return totals


def _removal(stratum: Stratum, place: int) -> Removal | None:
    before, after = rank(np.delete(stratum.totals, place)), rank(_totals_without(stratum, place))
    if not (moved := int((before != after).sum())):
        return None
    largest, name = int(np.abs(before - after).max()), quoted(stratum.id(place))
    text = Text(
        f"Without {name.en}, the rank of {moved:,} of the others changes, by at most {largest:,}.",
        f"剔除{name.zh}后，其余药品中有 {moved:,} 个名次改变，最多变动 {largest:,} 位。",
    )
    leader = None
    if len(risen := np.flatnonzero((after == 1) & (before > 1))):
        leader = stratum.id(risen[0] + (risen[0] >= place))
        who, alone = quoted(leader), (after == 1).sum() == 1
        text += Text(
            f"{who.en} then {'leads' if alone else 'shares the lead'}.",
            f"{who.zh}{'升至' if alone else '并列'}第一。",
        )
    return Removal(stratum.id(place), moved, largest, leader, text + stratum.caveat([leader]))


def _verdict(items: int, tried: int, removals: list[Removal]) -> Text:
    text = Text(
        f"Each of the {items:,} items was left out in turn.",
        f"逐一剔除 {items:,} 个药品并重新评分。",
    )
    if tried < items:
        text = Text(
            f"Of the {items:,} items, the {tried:,} most extreme were left out in turn.",
            f"在 {items:,} 个药品中，逐一剔除取值最极端的 {tried:,} 个并重新评分。",
        )
    if not removals:
        return text + Text("The order of the others never changed.", "其余药品的次序均未改变。")
    count, largest = len(removals), max(removal.largest_move for removal in removals)
    text += Text(
        f"In {count:,} of these trials the ranks of others changed, by at most {largest:,}.",
        f"其中 {count:,} 次有其他药品名次改变，最多变动 {largest:,} 位。",
    )
    if not (decisive := [removal.item for removal in removals if removal.new_leader]):
        return text + Text("No new leader emerged among them.", "其余药品中的第一名始终未被取代。")
    names = named(decisive, 3)
    some = Text("any one of ", "中的任何一个") if len(decisive) > 1 else NOTHING
    return text + Text(
        f"The lead among them changes without {some.en}{names.en}.",
        f"剔除{names.zh}{some.zh}会改变其余药品中的第一名。",
    )
