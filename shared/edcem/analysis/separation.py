"""Each indicator's curve, how far it separates the items, and advice where it does so badly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from edcem.analysis.contests import Contest
from edcem.analysis.findings import Advice, IndicatorFacts, IndicatorFinding
from edcem.analysis.reasons import known
from edcem.analysis.wording import NOTHING, with_unit, written
from edcem.arrays import Floats, Integers
from edcem.evaluation.curves import score_values
from edcem.evaluation.training import learn_curves
from edcem.language import Text, quoted

_MOST_POINTS = 200
_TRIVIAL = 0.05  # a range, as a part of the values
_WIDE = 25  # points between the scores of such values
_FLAT = 20  # points across the middle half of the items, where ranks would give 50


def indicator_findings(
    contest: Contest, facts: Sequence[IndicatorFacts], *, frozen: bool
) -> Iterator[IndicatorFinding]:
    scores = [row[~np.isnan(row)] for row in contest.scores]
    deviations = np.array([row.std() if len(row) and np.ptp(row) else 0.0 for row in scores])
    pulls = deviations * contest.weights.mean(axis=1) if len(contest) else deviations
    influences = pulls / (pulls.sum() or 1)
    for position, (indicator, row) in enumerate(zip(facts, scores, strict=True)):
        curves, part = contest.curves, contest.curves.part(position)
        clustered = indicator.kind == "continuous" and not indicator.labels
        values = _landmarks(contest, position, indicator)
        yield IndicatorFinding(
            indicator.name,
            _points(values, score_values(contest.scheme, curves, values[None], position)[0]),
            not indicator.labels and (clustered or indicator.fixed),
            _points(curves.centres[part], curves.scores[part]) if clustered else (),
            float(row.min()) if len(row) else None,
            float(row.max()) if len(row) else None,
            known(contest.means[position]),
            float(deviations[position]),
            float(influences[position]),
            _advice(contest, position, indicator, row, frozen),
        )


def _points(values: Floats, scores: Floats) -> tuple[tuple[float, float], ...]:
    return tuple(zip(values.tolist(), scores.tolist(), strict=True))


def _landmarks(contest: Contest, position: int, facts: IndicatorFacts) -> Floats:
    """The values at which to draw the curve."""
    indicator, curves = contest.scheme.indicators[position], contest.curves
    centres, (low, high) = curves.centres[curves.part(position)], curves.ends[position, :2]
    if facts.labels:
        return np.unique([number for _, number in facts.labels])
    if indicator.bands:
        limits = np.array([band.limit for band in indicator.bands[:-1]])
        sides = [np.inf if band.inclusive else -np.inf for band in indicator.bands[:-1]]
        steps = np.nextafter(limits, sides)
        seen = np.concatenate([limits, contest.values[position][~np.isnan(contest.values[position])]])
        return np.unique([*limits, *steps, *([seen.min(), seen.max()] if len(seen) else [])])
    if indicator.out_of:
        return np.array([0.0, indicator.out_of])
    if indicator.kind == "discrete" or len(centres) < 2:
        kept: Integers = np.linspace(0, len(centres) - 1, min(len(centres), _MOST_POINTS)).astype(np.int64)
        return centres[kept]
    shift = curves.shifts[position]
    bends = [] if np.isnan(shift) else np.geomspace(low + shift, high + shift, 32)[1:-1] - shift
    return np.unique([low, high, *centres, *bends])


def _advice(
    contest: Contest, position: int, facts: IndicatorFacts, scores: Floats, frozen: bool
) -> Advice | None:
    indicator, name = contest.scheme.indicators[position], quoted(facts.name)
    if len(scores) > 1 and not np.ptp(scores):
        text = Text(
            f"Every item scores the same on {name.en}, so it does not separate them.",
            f"各药品的{name.zh}得分相同，该指标没有区分作用。",
        )
        return Advice("no-separation", {}, text)
    if facts.fixed or facts.labels or len(scores) < 2:
        return None
    # A filled cell says nothing about how close the reported values are.
    filled = contest.result.prepared.indicators.filled[contest.hierarchy.owners == position][:, contest.items]
    reported = ~filled.any(axis=0) & ~np.isnan(contest.values[position])
    values, scores = contest.values[position, reported], contest.scores[position, reported]
    if len(values) < 2:
        return None
    advice = None if indicator.resolution else _trivial(facts, values, scores)
    if not advice and facts.kind == "continuous" and not facts.log:
        advice = _flattened(contest, position, reported)
    retrain = Text("The model must then be trained again.", "修改后需重新训练模型。") if frozen else NOTHING
    return advice and replace(advice, text=advice.text + retrain)


def _trivial(facts: IndicatorFacts, values: Floats, scores: Floats) -> Advice | None:
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    if high - low > _TRIVIAL * size or np.ptp(scores) < _WIDE or not 1e-300 < size < 1e300:
        return None
    # The least round step, from the width of the range up, that leaves all the values equal.
    power = int(np.floor(np.log10(high - low)))
    steps = [float(f"{digit}e{power + more}") for more in range(3) for digit in (1, 2, 5)]
    step = next(
        (s for s in steps if s > high - low and np.floor(low / s + 0.5) == np.floor(high / s + 0.5 + 1e-9)),
        steps[-1],
    )
    name, span = quoted(facts.name), f"{np.ptp(scores):.0f}"
    least, most = (with_unit(written(float(f"{x:.8g}"), facts.unit), facts.unit) for x in (low, high))
    text = Text(
        f"{name.en} runs only from {least} to {most}, yet its scores differ by {span} points. If so small a "
        f"difference does not matter, set `resolution: {step:g}`, or whatever is the smallest that does.",
        f"{name.zh}仅在 {least} 至 {most} 之间，得分却相差 {span} 分。若这样的差异没有实际意义，"
        f"可设置 `resolution: {step:g}`（有意义的最小差值）。",
    )
    return Advice("trivial", {"resolution": step}, text)


def _flattened(contest: Contest, position: int, reported: np.ndarray) -> Advice | None:
    indicator, values = contest.scheme.indicators[position], contest.values[position]
    middle = np.flatnonzero(reported)[np.argsort(values[reported], kind="stable")]
    middle = middle[len(middle) // 4 : len(middle) - len(middle) // 4]
    span, (low, high) = np.ptp(contest.scores[position, middle]), values[middle[[0, -1]]]
    if span >= _FLAT or len(np.unique(values[middle])) < 3:
        return None
    least, most = contest.curves.ends[position, :2]
    if high / 2 - low / 2 > (most / 2 - least / 2) / 10 or len(contest) < contest.curves.items / 2:
        return None
    logged = replace(contest.scheme, criteria=(replace(indicator, transform="log"),))
    better = np.ptp(score_values(logged, learn_curves(logged, values[None]), values[None, middle]))
    name = quoted(indicator.name)
    text = Text(
        f"Outliers have flattened {name.en}: the middle half of the items lie within {span:.1f} points.",
        f"{name.zh}的评分曲线被极端值压平：居中的一半药品得分仅相差 {span:.1f} 分。",
    )
    if (
        better < max(1.5 * span, span + 5)
        or (contest.observations.values[contest.hierarchy.owners == position] < 0).any()
    ):
        check = Text(
            "Check the extreme values. If they are right, `kind: discrete` scores by rank alone.",
            "请核对极端值；若确实无误，可设置 `kind: discrete`，仅按位次评分。",
        )
        return Advice("flattened", {"kind": "discrete"}, text + check)
    offer = Text(
        f"With `transform: log` they would span {better:.1f}.",
        f"设置 `transform: log` 后可拉开到 {better:.1f} 分。",
    )
    return Advice("flattened", {"transform": "log"}, text + offer)
