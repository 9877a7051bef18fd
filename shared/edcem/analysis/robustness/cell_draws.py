"""A stratum's cells as they might have been: values within their errors, and gaps reported."""

from collections.abc import Iterator

import numpy as np

from edcem.analysis.explanations.candidate_values import candidates_of
from edcem.analysis.robustness.value_draws import ValueDraws
from edcem.analysis.strata import Excerpt, Stratum, same_cells
from edcem.arrays import Floats, Integers, Mask
from edcem.schemes.sources import Column

_STAND_INS = 17
_QUANTILES = (np.arange(1000) + 0.5) / 1000


class CellDraws:
    """Draws the cells of a stratum. A column that feeds two indicators is drawn once for both."""

    def __init__(self, stratum: Stratum, *, gaps: bool, values: bool) -> None:
        gappy, errors = list(_gaps(stratum)) if gaps else [], stratum.result.value_errors if values else {}
        columns = ([field for field in same if field in errors] for same in same_cells(stratum.scheme))
        self.stratum, self.errors, self.inexact = stratum, errors, [fields for fields in columns if fields]
        self.values = (
            ValueDraws([errors[fields[0]] for fields in self.inexact], stratum.items) if errors else None
        )
        varied = [*errors, *(field for fields, *_ in gappy for field in fields)]
        self.positions = sorted({stratum.scheme.columns[field][0] for field in varied})
        self.excerpt = Excerpt(stratum, self.positions)
        # For each gap of each field: its row and place, which gap of the table it is, and its run of donors.
        entries, self.gaps, first = [np.empty((5, 0), np.int64)], 0, 0
        for fields, places, donors in gappy:
            for row in self.excerpt.fields.searchsorted(fields):
                numbers = self.gaps + np.arange(len(places))
                entries.append(np.array(np.broadcast_arrays(row, places, numbers, first, donors.shape[1])))
                first += donors.shape[1]
            self.gaps += len(places)
        self.entries = np.hstack(entries)
        self.donors = np.concatenate([[], *(donors.ravel() for *_, donors in gappy)])

    def draw(self, random: np.random.Generator, draws: int) -> tuple[Floats, Mask]:
        """The values at `positions`, (positions, draws, items), and those that are still only fills."""
        stratum, excerpt = self.stratum, self.excerpt
        cells = np.repeat(stratum.observations.values[excerpt.fields, None], draws, axis=1)
        if self.values:
            self.values.draw(random, cells, excerpt.fields.searchsorted([same[0] for same in self.inexact]))
        for first, *others in map(excerpt.fields.searchsorted, self.inexact):
            for row in others:
                cells[row] = cells[first]
        for row, field in enumerate(excerpt.fields.tolist()):
            if field in self.errors and stratum.scheme.indicator_of(field).logged:
                np.maximum(cells[row], 0, out=cells[row])
        # Each gap's draws are spread evenly over its donors, in a random order.
        steps = random.permuted(np.tile(np.arange(draws), (self.gaps, 1)), axis=1)
        luck = (steps + random.random((self.gaps, 1))) / draws
        rows, places, numbers, firsts, counts = self.entries
        chosen = np.minimum((luck[numbers].T * counts).astype(np.int64), counts - 1)
        cells[rows, :, places] = self.donors[firsts + chosen].T
        merged = excerpt.values(cells.reshape(len(cells), -1), np.tile(np.arange(len(stratum)), draws))
        return merged.values.reshape(-1, draws, len(stratum)), merged.unreported[:, : len(stratum)]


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
