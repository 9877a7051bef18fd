"""The same items ranked by three methods that learn no curves: TOPSIS, rank-sum ratio and a min-max sum.

Each takes values (indicators, items), with NaN where one does not apply; weights in the same shape; and
`higher` (indicators,). Rows are added one at a time, so no sum depends on a thread count.
"""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from edcem.analysis.findings import CrossCheck, CrossChecks
from edcem.analysis.ranks import mean_ranks, spearman
from edcem.analysis.strata import Stratum
from edcem.analysis.wording import named
from edcem.arrays import Floats, Mask
from edcem.evaluation.totals import rank
from edcem.formatting import fixed
from edcem.language import NOTHING, Text

_MOST_LEADERS = 10
_AGREEING = 0.8


def topsis(values: Floats, weights: Floats, higher: Mask) -> Floats:
    """Closeness to the ideal, after dividing each indicator by its Euclidean norm."""
    near, far = np.zeros((2, values.shape[1]))
    for known, x, weight in _rows(values, weights, higher):
        x = x / (np.sqrt((x * x).sum()) or 1)
        near[known] += (weight * (x.max() - x)) ** 2
        far[known] += (weight * (x - x.min())) ** 2
    both = np.sqrt(near) + np.sqrt(far)
    closeness: Floats = np.divide(np.sqrt(far), both, out=np.full_like(both, 0.5), where=both > 0)
    return closeness


def rank_sum_ratio(values: Floats, weights: Floats, higher: Mask) -> Floats:
    """The weighted mean of rank / n, where the worst ranks 1 and ties share their mean rank."""
    return _weighted_sum(lambda x: mean_ranks(x) / len(x), values, weights, higher)


def min_max_sum(values: Floats, weights: Floats, higher: Mask) -> Floats:
    """The weighted mean of values scaled from 0, the worst, to 1. A constant indicator gives 0.5."""
    return _weighted_sum(
        lambda x: (x - x.min()) / np.ptp(x) if np.ptp(x) else np.full(len(x), 0.5), values, weights, higher
    )


METHODS: dict[str, tuple[Text, Callable[[Floats, Floats, Mask], Floats]]] = {
    "topsis": (Text("TOPSIS", "TOPSIS 法"), topsis),
    "rsr": (Text("Rank-sum ratio", "秩和比法"), rank_sum_ratio),
    "minmax": (Text("Min-max weighted sum", "极差标准化加权法"), min_max_sum),
}


def other_scores(stratum: Stratum) -> dict[str, Floats]:
    """By method, from filled and merged values. A given scale counts by score, an open gap as the worst."""
    values, indicators = stratum.values.copy(), stratum.scheme.indicators
    higher = np.array([one.better == "higher" or not one.learned for one in indicators])
    for row, scores, indicator, up in zip(values, stratum.scores, indicators, higher, strict=True):
        if not indicator.learned:
            row[:] = scores
        elif (open_gaps := np.isnan(row) & ~np.isnan(scores)).any():
            row[open_gaps] = np.fmin.reduce(row, initial=0) if up else np.nan_to_num(np.fmax.reduce(row))
    return {key: method(values, stratum.weights, higher) for key, (_, method) in METHODS.items()}


def cross_check(stratum: Stratum, scores: Mapping[str, Floats]) -> CrossChecks:
    """How far each method's `scores` agree with the stratum's ranking."""
    if len(stratum) < 2:
        return CrossChecks(
            Text(
                "A cross-check needs at least two ranked items.",
                "与其他方法的比较至少需要 2 个参与排名的药品。",
            )
        )
    checks = []
    for key, (name, _) in METHODS.items():
        ranks = rank(scores[key])
        front = np.flatnonzero(ranks == 1)
        leaders = tuple(stratum.ids(front[:_MOST_LEADERS].tolist()))
        same = np.array_equal(ranks == 1, stratum.ranks == 1)
        checks.append(CrossCheck(key, name, spearman(stratum.ranks, ranks), leaders, same))
    others = (name for check in checks if not check.same_leader for name in check.leaders)
    return CrossChecks(_verdict(checks) + stratum.caveat(others), tuple(checks))


def _rows(values: Floats, weights: Floats, higher: Mask) -> Iterator[tuple[Mask, Floats, Floats]]:
    """Each indicator where it applies, turned so that higher is better and scaled against overflow."""
    for row, weight, up in zip(values, weights, higher, strict=True):
        if (known := ~np.isnan(row)).any():
            x = row[known]
            yield known, np.ldexp(x if up else -x, -np.frexp(np.abs(x).max())[1]), weight[known]


def _weighted_sum(scale: Callable[[Floats], Floats], values: Floats, weights: Floats, higher: Mask) -> Floats:
    sums = np.zeros(values.shape[1])
    for known, x, weight in _rows(values, weights, higher):
        sums[known] += weight * scale(x)
    return sums


def _verdict(checks: list[CrossCheck]) -> Text:
    text = NOTHING
    if found := [check.spearman for check in checks if check.spearman is not None]:
        low, high = fixed(min(found)), fixed(max(found))
        span = Text(low, low) if low == high else Text(f"{low} to {high}", f"{low} 至 {high}")
        how = (
            Text("agree well with", "一致性较好")
            if min(found) >= _AGREEING
            else Text("do not all agree with", "并不完全一致")
        )
        text = Text(
            f"The other methods {how.en} this ranking (Spearman's correlation {span.en}).",
            f"其他方法与本排名{how.zh}（Spearman 相关系数 {span.zh}）。",
        )
    if all(check.same_leader for check in checks):
        return text + Text(
            "All three have the same leader as this ranking.", "三种方法的第一名均与本排名相同。"
        )
    for check in checks:
        if not check.same_leader:
            who = named(check.leaders, 2)
            text += Text(f"{check.name.en} puts {who.en} first.", f"{check.name.zh}的第一名为{who.zh}。")
    return text
