"""The first-level weights at which the leader changes."""

from collections.abc import Iterator

import numpy as np

from edcem.analysis.findings import BreakEven
from edcem.analysis.strata import Stratum
from edcem.arrays import Floats
from edcem.evaluation.totals import TIE
from edcem.formatting import percent
from edcem.language import NOTHING, Text, quoted

_HAIR = 1e-7
_NUDGE = 1e-4


def break_evens(stratum: Stratum) -> Iterator[BreakEven]:
    """At weight t a total is (t·a + (1-t)·r) / (t·e + (1-t)·p), so two of them cross at most twice.

    a is the score of the dimension and r that of the rest; e and p are the parts of each that apply.
    """
    tree, result, indicators = stratum.hierarchy, stratum.result, len(stratum.scores)
    nodes = tree.order[tree.parents[tree.order] == len(tree.parents)]
    weights = tree.weights[nodes]
    scores = np.array(
        [
            stratum.scores[at] if at < indicators else result.group_scores[at - indicators, stratum.items]
            for at in nodes
        ]
    )
    parts = np.array([np.nan_to_num(scores), ~np.isnan(scores)]) * weights[:, None]
    # Sums from either side, since taking one part off the whole would leave rounding error in place of 0.
    before, after = parts.cumsum(axis=1), parts[:, ::-1].cumsum(axis=1)[:, ::-1]
    for at, (criterion, weight) in enumerate(zip(stratum.scheme.criteria, weights.tolist(), strict=True)):
        if not (others := float(np.delete(weights, at).sum())):
            continue
        own = np.array([np.nan_to_num(scores[at]), ~np.isnan(scores[at])])
        rest = ((before[:, at - 1] if at else 0) + (after[:, at + 1] if at + 1 < len(nodes) else 0)) / others
        below, above = (_crossing(stratum, own, np.asarray(rest), weight, way) for way in (-1, 1))
        text = _text(criterion.name, weight, below, above) + stratum.caveat([below[1], above[1]])
        yield BreakEven(criterion.name, weight, *below, *above, text)


def _crossing(
    stratum: Stratum, own: Floats, rest: Floats, weight: float, way: int
) -> tuple[float | None, str | None]:
    """The nearest weight in this direction beyond which another item leads, and that item."""

    def totals(t: Floats | float, places: np.ndarray | slice) -> Floats:
        earned, applying = t * own[:, places] + (1 - t) * rest[:, places]
        ratio: Floats = earned / applying
        return ratio

    with np.errstate(all="ignore"):
        # Where several tie for the lead, the least change may decide between them.
        front = np.flatnonzero(stratum.ranks == 1)
        nudged = np.nan_to_num(totals(weight + way * _NUDGE, front))
        leader = int(front[nudged.argmax()])
        if np.ptp(nudged) > 2 * TIE and 0 <= weight + way * _NUDGE <= 1:
            return weight, stratum.id(leader)
        (a, e), (r, p) = own, rest
        # In the odds u = t / (1 - t), the leader's margin has the sign of this quadratic.
        square = a[leader] * e - a * e[leader]
        linear = a[leader] * p + r[leader] * e - a * p[leader] - r * e[leader]
        constant = r[leader] * p - r * p[leader]
        square, linear, constant = (
            np.where(np.abs(term) > TIE, term, 0) for term in (square, linear, constant)
        )
        half = -(linear + np.copysign(np.sqrt(linear**2 - 4 * square * constant), linear)) / 2
        odds = np.array([half / square, constant / half])
        roots = odds / (1 + odds)
        roots[~((odds > 0) & (roots < 1) & (way * (roots - weight) > -_HAIR))] = np.nan
        # The margin must fall there, and not only touch 0.
        roots[~(way * (2 * square * odds + linear) < 0)] = np.nan
        if np.isnan(roots).all():
            return None, None
        root = float(way * np.nanmin(way * roots))
        rivals = np.flatnonzero((np.abs(roots - root) <= TIE).any(axis=0))
        return root, stratum.id(rivals[np.nan_to_num(totals(root + way * _HAIR, rivals)).argmax()])


def _text(
    dimension: str,
    weight: float,
    below: tuple[float | None, str | None],
    above: tuple[float | None, str | None],
) -> Text:
    name, now = quoted(dimension), percent(weight)
    text = NOTHING
    for (limit, leader), side in ((below, Text("Below", "低于")), (above, Text("Above", "高于"))):
        if limit is not None:
            who = quoted(leader)
            text += Text(
                f"{side.en} {percent(limit)}, {who.en} leads.",
                f"{side.zh} {percent(limit)} 时，{who.zh}成为第一。",
            )
    if not text.en:
        text = Text("No other weight for it changes the leader.", "无论如何调整，第一名都不变。")
    return Text(f"{name.en} weighs {now}.", f"{name.zh}的权重为 {now}。") + text
