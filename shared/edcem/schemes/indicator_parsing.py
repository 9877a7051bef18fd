"""An indicator's entry in a scheme: its direction and its scale."""

import math
from itertools import pairwise

from edcem.language import Text
from edcem.schemes import keys
from edcem.schemes.entries import Entry
from edcem.schemes.scales import (
    Band,
    FixedPoints,
    LearnedScale,
    PointsScale,
    ProportionalPoints,
    Scale,
    StraightScale,
)
from edcem.schemes.scheme import Direction, Indicator
from edcem.schemes.source_parsing import LABEL_KEYS, parse_source
from edcem.schemes.sources import Column, Formula, ValueSource

POINTS_KEYS = ("points", "bands", "out_of")


def parse_indicator(entry: Entry, name: str, weight: float | None) -> Indicator:
    """With no weight, an indicator weighs 1, or its full marks if it is scored in points."""
    scale: Scale
    if entry.value("proportional"):
        entry.at_most_one("among", "against")
        better = entry.value("better", required=True)
        scale = entry.build(ProportionalPoints, out_of=entry.value("out_of", required=True))
        source = parse_source(entry, name, better)
    elif entry.has_any(POINTS_KEYS):
        better, source, scale = _fixed_points(entry, name)
    elif entry.has("worst") or entry.has("best"):
        better, scale = _straight(entry)
        source = parse_source(entry, name, better)
    else:
        better = entry.value("better", "lower" if entry.has("order") else None, required=True)
        source, scale = parse_source(entry, name, better), entry.build(LearnedScale)
    if weight is None:
        weight = scale.out_of if isinstance(scale, PointsScale) and scale.out_of else 1.0
    kind = entry.value("kind", _implied_kind(entry, scale), required=True)
    _refuse_keys_of_other_scales(entry, scale, kind)
    return entry.build(
        Indicator, name=name, weight=weight, source=source, kind=kind, better=better, scale=scale
    )


def _implied_kind(entry: Entry, scale: Scale) -> str | None:
    if isinstance(scale, FixedPoints) or entry.has_any(LABEL_KEYS):
        return "discrete"
    return None if isinstance(scale, LearnedScale) else "continuous"


def _refuse_keys_of_other_scales(entry: Entry, scale: Scale, kind: str) -> None:
    for name in filter(entry.has, entry.fields):
        key = keys.INDICATOR.get(name)
        if key and key.scales and scale.tag not in key.scales:
            text = Text(
                f"`{name}` does not go with {scale.label.en}.", f"`{name}` 不能与{scale.label.zh}同用。"
            )
            entry.report(name, "conflicting-keys", text)
    if isinstance(scale, LearnedScale) and scale.margin and kind == "discrete":
        text = Text("`margin` is for continuous indicators.", "`margin` 只适用于连续型指标。")
        entry.report("margin", "conflicting-keys", text)


def _straight(entry: Entry) -> tuple[Direction, StraightScale]:
    worst, best = (entry.value(key, required=True) for key in ("worst", "best"))
    better: Direction = "lower" if best < worst else "higher"
    if worst == best:
        entry.report(
            "best", "bad-value", Text("`worst` and `best` must differ.", "`worst` 与 `best` 不能相同。")
        )
    elif entry.value("better", better) != better and not math.isnan(worst + best):
        text = Text(
            f"`worst` and `best` say that {better} is better, but `better` does not.",
            f"按 `worst` 和 `best`，方向应为 {better}，与 `better` 不符。",
        )
        entry.report("better", "opposite-direction", text)
    return better, entry.build(StraightScale, worst=worst, best=best)


def _fixed_points(entry: Entry, name: str) -> tuple[Direction, ValueSource, FixedPoints]:
    bands = _bands(entry) if entry.has("bands") else ()
    falling = bands[0].points > bands[-1].points if bands else entry.has("order")
    better = entry.value("better", "lower" if falling else "higher")
    if not bands and better == "lower":
        text = Text(
            "More points are better, so `better` must be higher.", "分值越高越好，`better` 应为 higher。"
        )
        entry.report("better", "opposite-direction", text)
    source = parse_source(entry, name, better)
    if entry.has("several") and (bands or not _possible_points(source) or not entry.has("out_of")):
        text = Text(
            "`several` needs `points` for each label, and `out_of` for the most that they add up to.",
            "使用 `several` 时，须用 `points` 给出各等级的分值，并用 `out_of` 给出满分。",
        )
        entry.report("several", "conflicting-keys", text)
    return better, source, entry.build(FixedPoints, out_of=_full_marks(entry, source, bands), bands=bands)


def _bands(entry: Entry) -> tuple[Band, ...]:
    entry.at_most_one("bands", "points")
    bands = []
    for part in entry.entries("bands"):
        part.refuse_unknown_keys()
        part.at_most_one("below", "up_to")
        limit = part.value("below" if part.has("below") else "up_to", math.inf)
        bands.append(part.build(Band, limit=limit, inclusive=not part.has("below")))
    ends = [(band.limit, band.inclusive) for band in bands]
    if bands and (bands[-1].limit != math.inf or any(low >= high for low, high in pairwise(ends))):
        text = Text(
            "List the bands from low values to high, each with `below` or `up_to`, the last with neither.",
            "分档应从低值到高值排列，每档写明 `below` 或 `up_to`，最后一档两者都不写。",
        )
        entry.report("bands", "bad-bands", text)
    return tuple(bands)


def _full_marks(entry: Entry, source: ValueSource, bands: tuple[Band, ...]) -> float:
    points = [band.points for band in bands] or _possible_points(source)
    out_of: float = entry.value("out_of") or max(points, default=0.0)
    if out_of <= 0 or any(not 0 <= number <= out_of for number in points):
        text = Text(
            "Points must lie between 0 and the full marks (`out_of`), and some must be above 0.",
            "分值应在 0 与满分（`out_of`）之间，且不能全为 0。",
        )
        entry.report("bands" if bands else "points", "bad-points", text)
    return out_of


def _possible_points(source: ValueSource) -> list[float]:
    """Numbers that include the fewest and the most points that the source's labels can give."""
    if isinstance(source, Column):
        return [number for _, number in source.labels or ()]
    if isinstance(source, Formula):
        return []
    parts = [_possible_points(part) for part in source.of]
    if source.operation == "threshold" or not all(parts):
        return []
    if source.operation == "sum":
        return [round(math.fsum(map(pick, parts)), 12) for pick in (min, max)]
    return [number for part in parts for number in part]
