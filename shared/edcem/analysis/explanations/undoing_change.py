"""Under points, the smallest change to one cell of the first or second item that would end the lead."""

import numpy as np

from edcem.analysis.explanations.rank_improvements import Trial, search
from edcem.analysis.strata import Stratum, same_cells
from edcem.analysis.wording import typed_cells
from edcem.arrays import Floats, Integers, Mask
from edcem.evaluation.given_scales import proportional_scores
from edcem.evaluation.totals import TIE
from edcem.evaluation.value_text import with_unit
from edcem.language import Text, quoted
from edcem.tables.names import fold

_PAIR = np.arange(2)


def undoing_change(stratum: Stratum) -> Text:
    """The sentence that names it. The stratum's first item leads alone."""
    needed = np.full(2, stratum.totals[0] - stratum.totals[1] - TIE / 2)
    searches = (
        search(_LeadTrial(stratum, fields), _PAIR, needed, np.full(2, np.inf))
        for fields in same_cells(stratum.scheme)
    )
    changes = [(one, place) for one in searches if one for place in (1, 0) if np.isfinite(one.sizes[place])]
    if not changes:
        return Text(
            "No change to one cell of either, within the known values, would undo that.",
            "在已知取值范围内，只改动两者的任何一项数据都不会改变这一结果。",
        )
    found, place = min(changes, key=lambda change: change[0].sizes[change[1]])
    item, column = quoted(stratum.id(place)), quoted(stratum.scheme.columns[found.field][1].name)
    (now,) = typed_cells(stratum.result, found.field, stratum.items[[place]])
    old, new = (
        with_unit(cell, found.candidates.unit)
        for cell in (now, *found.candidates.cells(found.indices[[place]]))
    )
    change = (
        Text(f"from {old} to {new}", f"由 {old} 改为 {new}") if now else Text(f"to {new}", f"补填为 {new}")
    )
    return Text(
        "The smallest change to one cell of either that would undo that is "
        f"{column.en} of {item.en}, {change.en}.",
        f"两者中足以改变这一结果的最小单项改动：{item.zh}的{column.zh}{change.zh}。",
    )


class _LeadTrial(Trial):
    """A gain is what a change takes off the lead."""

    def hopeful(self, places: Integers, needed: Floats) -> Mask:
        return needed < 100 * float(self.stratum.weights[np.ix_(self.positions, _PAIR)].sum())

    def gain(self, position: int, places: Integers, values: Floats) -> Floats:
        stratum, indicator = self.stratum, self.stratum.scheme.indicators[position]
        if stratum.frozen or position not in stratum.curves.bests:
            return super().gain(position, places, values) * (2 * places - 1)
        # Under proportional points a change can move the best value, and so the other item's points.
        higher, reported = indicator.better == "higher", stratum.values[position]
        pick = np.fmax if higher else np.fmin
        labels = np.array(
            [fold(label) for label in stratum.observations.among.get(indicator.name, [""] * len(stratum))]
        )
        gains = np.zeros(len(places))
        for side, sign in ((0, -1), (1, 1)):
            peers = labels == labels[side]
            pair = np.where(_PAIR[:, None] == places, values, reported[:2, None])
            best = pick(pick.reduce(reported[2:][peers[2:]], initial=np.nan), pick.reduce(pair[peers[:2]]))
            moved = proportional_scores(pair[side], best, higher) - stratum.scores[position, side]
            gains += sign * np.nan_to_num(moved) * stratum.weights[position, side]
        return gains
