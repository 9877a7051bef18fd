"""The smallest changes to one cell that take an item past the one above it."""

from dataclasses import dataclass

import numpy as np

from edcem.analysis.explanations.candidate_values import Candidates, candidates_of
from edcem.analysis.findings import Lift
from edcem.analysis.strata import Excerpt, Stratum, same_cells
from edcem.analysis.wording import named, typed_cells
from edcem.arrays import Floats, Integers, Mask
from edcem.evaluation.totals import TIE
from edcem.evaluation.value_text import with_unit
from edcem.formatting import difference
from edcem.language import Text, quoted

MOST_LIFTS = 3
_TRIALS = 2048  # a round of the search costs little more for this many trials than for one
_PROBES = 33


@dataclass(frozen=True)
class Changes:
    """The least changes to one column. Arrays have an entry for each item that was asked about."""

    field: int
    candidates: Candidates
    indices: Integers
    sizes: Floats  # infinite where this column is not enough
    gains: Floats


def find_lifts(stratum: Stratum, places: Integers) -> list[tuple[Text, tuple[Lift, ...]]]:
    """For each place: whom it would pass, and its smallest lifts."""
    ranks = stratum.ranks
    above = ranks[np.maximum(ranks[places] - 2, 0)] - 1  # the first of those that hold the rank before
    behind = np.where(ranks[places] > 1, stratum.totals[above] - stratum.totals[places], np.inf)
    found, smallest = [], np.full((MOST_LIFTS, len(places)), np.inf)
    for fields in same_cells(stratum.scheme):
        if one := search(Trial(stratum, fields), places, behind + 2 * TIE, smallest[-1]):
            found.append(one)
            smallest = np.sort([*smallest, one.sizes], axis=0)[:-1]
    chosen: list[list[tuple[int, Lift]]] = [[] for _ in places]
    if found:
        turns = np.argsort(np.argsort([one.sizes for one in found], axis=0, kind="stable"), axis=0)
        for one, turn in zip(found, turns, strict=True):
            kept = np.flatnonzero((turn < MOST_LIFTS) & np.isfinite(one.sizes))
            for at, lift in zip(kept.tolist(), _lifts(stratum, one, places, kept), strict=True):
                chosen[at].append((int(turn[at]), lift))
    return [
        (_summary(stratum, place, first, bool(lifts)), tuple(lift for _, lift in sorted(lifts)))
        for place, first, lifts in zip(places.tolist(), above.tolist(), chosen, strict=True)
    ]


class Trial(Excerpt):
    """Scores items again with another value in one column."""

    def __init__(self, stratum: Stratum, fields: list[int]) -> None:
        super().__init__(stratum, sorted({stratum.scheme.columns[field][0] for field in fields}))
        self.same = fields
        self.changed = np.searchsorted(self.fields, fields)

    def hopeful(self, places: Integers, needed: Floats) -> Mask:
        """Whether the column's indicators hold enough points at all."""
        at_stake = np.ix_(self.positions, places)
        most: Floats = ((100 - self.stratum.scores[at_stake]) * self.stratum.weights[at_stake]).sum(axis=0)
        return most > needed

    def gain(self, position: int, places: Integers, values: Floats) -> Floats:
        """What each total gains by these values of one indicator."""
        stratum = self.stratum
        moved: Floats = stratum.score(position, values, places) - stratum.scores[position][places]
        return np.asarray(moved * stratum.weights[position][places])

    def gains(self, places: Integers, numbers: Floats) -> tuple[Floats, Mask]:
        """What each total gains, and whether the table would still be accepted."""
        stratum, cells = self.stratum, self.cells(places)
        cells[self.changed] = numbers
        gains, sound = np.zeros(len(places)), np.ones(len(places), bool)
        for position, values in zip(self.positions.tolist(), self.values(cells, places).values, strict=True):
            gains += self.gain(position, places, values)
            indicator = stratum.scheme.indicators[position]
            if indicator.holds_points:
                sound &= ~(values > indicator.full_marks)
        return gains, sound

    def enough(self, candidates: Candidates, places: Integers, indices: Integers, needed: Floats) -> Mask:
        """`indices` has a row of trials for each place."""
        gains, _ = self.gains(np.repeat(places, indices.shape[1]), candidates.numbers(indices.ravel()))
        return gains.reshape(indices.shape) > needed[:, None]


def search(trial: Trial, places: Integers, needed: Floats, largest: Floats) -> Changes | None:
    """For each place, the nearest value in the trial's column that gains more than is `needed`.

    A change whose size would be above the `largest` is of no interest, and may be left unfound.
    """
    stratum, fields, field = trial.stratum, trial.same, trial.same[0]
    hopeful = trial.hopeful(places, needed)
    if stratum.observations.inapplicable is not None:
        hopeful &= ~stratum.observations.inapplicable[field, places]
    candidates = candidates_of(stratum, fields) if hopeful.any() else None
    if candidates is None:
        return None
    ends = candidates.numbers(np.array([candidates.first, candidates.last]))[0]
    higher = stratum.scheme.indicators[trial.positions[0]].better == "higher"
    asked = np.flatnonzero(hopeful)
    now = stratum.observations.values[field, places[asked]]
    # A gap is changed by reporting a value, so it starts from just beyond the worst one.
    start = np.where(
        np.isnan(now), candidates.first - 1 if higher else candidates.last + 1, candidates.index_of(now)
    )
    probes = candidates.spread(candidates.last + 1 if candidates.words else _PROBES if len(fields) > 1 else 2)
    origin, span = np.where(np.isnan(now), ends[int(not higher)], now) / 2, ends[1] / 2 - ends[0] / 2 or 1
    with np.errstate(over="ignore"):
        bounds = candidates.index_of(2 * (origin + (largest[asked] + 1e-9) * [[-span], [span]]))
    indices, reached = _nearest_enough(trial, candidates, places[asked], needed[asked], start, probes, bounds)
    if not reached.any():
        return None
    numbers = candidates.numbers(indices)
    gains, sound = trial.gains(places[asked], numbers)
    found = Changes(
        field,
        candidates,
        np.zeros(len(places), np.int64),
        np.full(len(places), np.inf),
        np.zeros(len(places)),
    )
    found.indices[asked], found.gains[asked] = indices, gains
    found.sizes[asked] = np.where(reached & sound, np.abs(numbers[0] / 2 - origin) / span, np.inf).round(9)
    return found


def _nearest_enough(
    trial: Trial,
    candidates: Candidates,
    places: Integers,
    needed: Floats,
    start: Floats,
    probes: Integers,
    bounds: Floats,
) -> tuple[Integers, Mask]:
    """The index nearest to `start` that gains enough, and whether there is one within the `bounds`.

    Between neighbouring `probes` the score moves one way only, so the interval can be narrowed.
    """
    enough = trial.enough(candidates, places, np.tile(probes, (len(places), 1)), needed)
    nearest = np.where(enough, np.abs(probes - start[:, None]), np.inf).argmin(axis=1)
    good, reached = probes[nearest], np.logical_or.reduce(enough, axis=1)
    fenced = np.concatenate([[candidates.first - 1], probes, [candidates.last + 1]])
    short = np.where(
        good > start,
        np.maximum(fenced[nearest], np.floor(start)),
        np.minimum(fenced[nearest + 2], np.ceil(start)),
    ).astype(np.int64)
    nearer = good.clip(np.floor(bounds[0]), np.ceil(bounds[1])).clip(candidates.first, candidates.last)
    if len(far := np.flatnonzero(reached & (nearer != good))):
        good[far] = nearer[far]
        reached[far] = trial.enough(candidates, places[far], good[far, None], needed[far])[:, 0]
    while len(left := np.flatnonzero(reached & (np.abs(good - short) > 1))):
        width, rows = (good - short)[left, None], np.arange(len(left))
        ways = min(max(2, _TRIALS // len(left)), 256, int(np.abs(width).max()))
        steps = np.maximum(1, np.abs(width) * np.arange(ways + 1) // ways)
        indices = short[left, None] + np.sign(width) * steps
        indices[:, 0] = short[left]
        passed = np.ones((len(left), ways + 1), bool)
        passed[:, 0], passed[:, 1:-1] = (
            False,
            trial.enough(candidates, places[left], indices[:, 1:-1], needed[left]),
        )
        first = passed.argmax(axis=1)
        good[left], short[left] = indices[rows, first], indices[rows, first - 1]
    return good, reached


def _lifts(stratum: Stratum, found: Changes, places: Integers, kept: Integers) -> list[Lift]:
    column, unit = stratum.scheme.columns[found.field][1].name, found.candidates.unit
    name, lifts = quoted(column), []
    for now, to, size, total in zip(
        typed_cells(stratum.result, found.field, stratum.items[places[kept]]),
        found.candidates.cells(found.indices[kept]),
        found.sizes[kept].tolist(),
        (stratum.totals[places[kept]] + found.gains[kept]).tolist(),
        strict=True,
    ):
        old, new = with_unit(now, unit), with_unit(to, unit)
        text = (
            Text(f"Change {name.en} from {old} to {new}.", f"{name.zh}：{old} → {new}。")
            if now
            else Text(f"Report {name.en}, as {new}.", f"补报{name.zh}：{new}。")
        )
        lifts.append(Lift(column, now, to, size, total, text))
    return lifts


def _summary(stratum: Stratum, place: int, first: int, possible: bool) -> Text:
    if stratum.ranks[place] == 1:
        return Text("It already ranks first.", "已排名第一。")
    count = int(stratum.ranks[place]) - 1 - first
    whom = named(stratum.ids(range(first, first + min(count, 2))), 2, count)
    gap = difference(stratum.totals[first] - stratum.totals[place])
    return Text(f"It is {gap} points behind {whom.en}.", f"比{whom.zh}低 {gap} 分。") + (
        Text("Any one of these changes would take it ahead.", "以下任一项改变即可反超。")
        if possible
        else Text(
            "No change to one cell, within the known values, is enough.",
            "在已知取值范围内，仅改变一项数据无法反超。",
        )
    )
