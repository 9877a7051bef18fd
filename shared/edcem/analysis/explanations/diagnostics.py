"""Each indicator's curve, how far it separates the items, and advice where it does so badly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from edcem.analysis.findings import Advice, IndicatorFacts, IndicatorFinding, known
from edcem.analysis.strata import Stratum
from edcem.arrays import Floats, Integers, Mask
from edcem.evaluation.curve_rules import CurveRules
from edcem.evaluation.curves import score_values
from edcem.evaluation.margins import as_typed
from edcem.evaluation.training import learn_curves
from edcem.evaluation.value_text import shown
from edcem.formatting import difference
from edcem.language import NOTHING, Text, quoted
from edcem.schemes.keys import INDICATOR
from edcem.schemes.scales import FixedPoints, LearnedScale, ProportionalPoints, StraightScale

_MOST_POINTS = 200
_FLAT = 0.2  # a difference of scores, as a part of what ranks alone would give
_FAR = 5  # a range with outliers, in interquartile ranges


def indicator_findings(stratum: Stratum, facts: Sequence[IndicatorFacts]) -> Iterator[IndicatorFinding]:
    """For each indicator: its curve, the spread of its scores, and any advice."""
    scores = [row[~np.isnan(row)] for row in stratum.scores]
    deviations = np.array([row.std() if len(row) and np.ptp(row) else 0.0 for row in scores])
    pulls = deviations * stratum.weights.mean(axis=1) if len(stratum) else deviations
    influences = pulls / (pulls.sum() or 1)
    for position, (indicator, row) in enumerate(zip(facts, scores, strict=True)):
        curves, part = stratum.curves, stratum.curves.part(position)
        clustered = indicator.kind == "continuous" and not indicator.labels
        values = _landmarks(stratum, position, indicator)
        yield IndicatorFinding(
            indicator.name,
            _points(values, score_values(stratum.scheme, curves, values[None], position)[0]),
            not indicator.labels and (clustered or indicator.scale != "learned"),
            _points(curves.centres[part], curves.scores[part]) if clustered else (),
            float(row.min()) if len(row) else None,
            float(row.max()) if len(row) else None,
            known(stratum.means[position]),
            float(deviations[position]),
            float(influences[position]),
            _advice(stratum, position, indicator, row),
            as_typed(stratum.scheme.indicators[position], float(curves.margins[position])),
            known(stratum.usual_scores[position]) if stratum.result.model.reference else None,
        )


def _points(values: Floats, scores: Floats) -> tuple[tuple[float, float], ...]:
    return tuple(zip(values.tolist(), scores.tolist(), strict=True))


def _landmarks(stratum: Stratum, position: int, facts: IndicatorFacts) -> Floats:
    """The values at which to draw the curve."""
    indicator, curves = stratum.scheme.indicators[position], stratum.curves
    centres, (low, high) = curves.centres[curves.part(position)], curves.ends[position, :2]
    if facts.labels:
        return np.unique([number for _, number in facts.labels])
    if isinstance(scale := indicator.scale, FixedPoints):
        if not scale.bands:
            return np.array([0.0, scale.out_of])
        limits = np.array(scale.bounds())
        sides = [np.inf if band.inclusive else -np.inf for band in scale.bands[:-1]]
        steps = np.nextafter(limits, sides)
        seen = np.concatenate([limits, stratum.values[position][~np.isnan(stratum.values[position])]])
        return np.unique([*limits, *steps, *([seen.min(), seen.max()] if len(seen) else [])])
    if isinstance(scale, StraightScale):
        return np.sort([scale.worst, scale.best])
    if isinstance(scale, ProportionalPoints):  # with a best for each label, there is no one curve
        seen = stratum.values[position][~np.isnan(stratum.values[position])]
        return (
            np.unique(np.linspace(seen.min(), seen.max(), 32)) if len(seen) and not scale.among else seen[:0]
        )
    if indicator.kind == "discrete" or len(centres) < 2:
        kept: Integers = np.linspace(0, len(centres) - 1, min(len(centres), _MOST_POINTS)).astype(np.int64)
        return centres[kept]
    shift = curves.shifts[position]
    bends = [] if np.isnan(shift) else np.geomspace(low + shift, high + shift, 32)[1:-1] - shift
    return np.unique([low, high, *centres, *bends, *_run_on(stratum, position)])


def _run_on(stratum: Stratum, position: int) -> Floats:
    """The stratum's own values beyond the training range, where the line runs on for one margin."""
    values, (low, high) = stratum.values[position], stratum.curves.ends[position, :2]
    beyond = np.unique(values[((values < low) | (values > high)) & ~stratum.unreported[position]])
    return beyond[:: 1 + len(beyond) // _MOST_POINTS]


def _advice(stratum: Stratum, position: int, facts: IndicatorFacts, scores: Floats) -> Advice | None:
    indicator, name = stratum.scheme.indicators[position], quoted(facts.name)
    if len(scores) > 1 and not np.ptp(scores):
        text = Text(
            f"Every item scores the same on {name.en}, so it does not separate them.",
            f"各药品的{name.zh}得分相同，该指标没有区分作用。",
        )
        return Advice("no-separation", {}, text)
    if not indicator.clustered or facts.labels or facts.log:
        return None
    advice = _flattened(
        stratum, position, facts, ~stratum.unreported[position] & ~np.isnan(stratum.values[position])
    )
    retrain = (
        Text("The model must then be trained again.", "修改后需重新训练模型。") if stratum.frozen else NOTHING
    )
    return advice and replace(advice, text=advice.text + retrain)


def _flattened(stratum: Stratum, position: int, facts: IndicatorFacts, reported: Mask) -> Advice | None:
    """Looks for a fifth of the items whose values differ widely, but whose scores hardly do."""
    order = np.flatnonzero(reported)[np.argsort(stratum.values[position, reported], kind="stable")]
    values = stratum.values[position, order]
    scores = stratum.scores[position, order]
    run = max(3, len(order) // 5)
    least, most = stratum.curves.ends[position, :2]
    # Under a frozen model, a few items say too little about the curve.
    if len(order) <= max(run, stratum.curves.items / 2):
        return None
    halves = values / 2  # against overflow
    usual = halves[len(order) * 3 // 4] - halves[len(order) // 4]
    wide = (
        (halves[run - 1 :] - halves[: 1 - run] >= usual / 4)
        & (values[: 1 - run] >= least)
        & (values[run - 1 :] <= most)
    )
    spans = np.where(wide, np.abs(scores[run - 1 :] - scores[: 1 - run]), np.inf)
    first, by_rank = int(spans.argmin()), 100 * (run - 1) / len(order)
    if not 0 < usual < (most / 2 - least / 2) / _FAR or spans[first] >= _FLAT * by_rank:
        return None
    ends, span, name = values[[first, first + run - 1]], spans[first], quoted(facts.name)
    low, high = (shown(end, facts.unit, 8) for end in ends)
    text = Text(
        f"Outliers have flattened {name.en}: "
        f"values from {low} to {high} score within {difference(span)} points.",
        f"{name.zh}的评分曲线被极端值压平：从 {low} 到 {high}，得分仅相差 {difference(span)} 分。",
    )
    enough, better = max(2 * span, _FLAT * by_rank), _span_in_logs(stratum, position, ends)
    negative = (stratum.result.prepared.observations.values[stratum.hierarchy.owners == position] < 0).any()
    if negative or better < enough:
        change = _setting("kind", "discrete")
        check = Text(
            f"Check the extreme values. If they are right, set {change.en}, which scores by rank alone.",
            f"请核对极端值；若确实无误，可在评价方案中将{change.zh}，仅按位次评分。",
        )
        return Advice("flattened", {"kind": "discrete"}, text + check)
    change = _setting("transform", "log")
    offer = Text(
        f"Set {change.en}, and they would differ by {difference(better)}.",
        f"在评价方案中将{change.zh}，可拉开到 {difference(better)} 分。",
    )
    return Advice("flattened", {"transform": "log"}, text + offer)


def _setting(key: str, value: str) -> Text:
    """In the words of a scheme sheet, whose English is also that of YAML."""
    choices = INDICATOR[key].choices
    word = choices[value] if choices else Text(value, value)
    return Text(f'the scheme\'s {key} to "{word.en}"', f"“{INDICATOR[key].label.zh}”设为“{word.zh}”")


def _span_in_logs(stratum: Stratum, position: int, ends: Floats) -> float:
    """How far apart two values would score, had the indicator been trained on logarithms."""
    indicator = replace(stratum.scheme.indicators[position], scale=LearnedScale("log", None, None))
    scheme, row = replace(stratum.scheme, criteria=(indicator,)), slice(position, position + 1)
    rules = CurveRules.of(scheme, (None,) * len(scheme.columns))
    curves = learn_curves(rules, stratum.values[row], stratum.unreported[row])
    return float(np.ptp(score_values(scheme, curves, ends[None])))
