"""Gaps as they might have been reported: each takes the value of a donor."""

from collections.abc import Iterator

import numpy as np

from edcem.analysis.explanations.candidate_values import candidates_of
from edcem.analysis.strata import Stratum, same_cells
from edcem.arrays import Floats, Integers
from edcem.schemes.sources import Column

_STAND_INS = 17
_QUANTILES = (np.arange(1000) + 0.5) / 1000


class GapDraws:
    """Draws all of a stratum's gaps at once. Arrays have an entry for each gap of each field."""

    def __init__(self, stratum: Stratum) -> None:
        entries, runs, self.count, start = [np.empty((5, 0), np.int64)], [np.empty(0)], 0, 0
        for fields, places, donors in _gaps(stratum):
            gaps = self.count + np.arange(len(places))  # fields that read the same cell share its gap
            for field, run in zip(fields, donors, strict=True):
                entries.append(np.array(np.broadcast_arrays(field, places, gaps, start, len(run))))
                runs.append(run)
                start += len(run)
            self.count += len(places)
        self.fields, self.places, self.gaps, self.starts, self.lengths = np.hstack(entries)
        self.donors = np.concatenate(runs)

    def draw(self, random: np.random.Generator, cells: Floats, fields: Integers) -> None:
        """Fill the gaps in `cells` (fields, draws, items). Each takes its donors equally often."""
        draws = cells.shape[1]
        steps = random.permuted(np.tile(np.arange(draws), (self.count, 1)), axis=1)
        luck = (steps + random.random((self.count, 1))) / draws
        chosen = np.minimum((luck[self.gaps].T * self.lengths).astype(np.int64), self.lengths - 1)
        cells[fields.searchsorted(self.fields), :, self.places] = self.donors[self.starts + chosen].T


def _gaps(stratum: Stratum) -> Iterator[tuple[list[int], Integers, Floats]]:
    """For each column with gaps: its fields, the gaps' places, and the donors, (fields, donors), ascending.

    Donors are equally likely. They are the reported values, or a frozen model's centres by their shares.
    """
    scheme, curves, values = stratum.scheme, stratum.curves, stratum.observations.values
    filled = stratum.result.prepared.indicators.filled.take(stratum.items, axis=1)
    for fields in same_cells(scheme):
        if not len(places := np.flatnonzero(filled[fields].any(axis=0))):
            continue
        position = scheme.columns[fields[0]][0]
        own = len(fields) == 1 and isinstance(scheme.indicators[position].source, Column)
        if stratum.frozen and own and len(centres := curves.centres[curves.part(position)]):
            limits = curves.shares[curves.part(position)].cumsum()[:-1]
            yield fields, places, centres[None, limits.searchsorted(_QUANTILES)]
            continue
        reported = ~np.isnan(values[fields[0]])
        # A lone donor would make a gap as certain as a reported value.
        if reported.sum() < 2 and (candidates := candidates_of(stratum, fields)):
            donors = candidates.numbers(candidates.spread(_STAND_INS))
            yield fields, places, np.broadcast_to(donors, (len(fields), donors.shape[1]))
        elif reported.any():
            donors = values[fields][:, reported]
            yield fields, places, donors[:, donors[0].argsort()]
