"""Values as they might truly be, drawn from their errors. docs/schemes.md gives each law.

Two things make a draw cheap, and neither changes its law. Draws come in pairs that err in opposite ways. And
a pair takes the random numbers of the pair before, 16 items further on: the cells of one draw are still
independent, and so are one cell's pairs.
"""

import numpy as np

from edcem.analysis.strata import Stratum, same_cells
from edcem.arrays import Floats, Integers, Mask
from edcem.kernels import kernel, step

_STRIDE = 16


class ValueDraws:
    """Draws the values that have errors. A column that feeds two indicators is drawn once for both."""

    def __init__(self, stratum: Stratum) -> None:
        errors, scheme = stratum.result.value_errors, stratum.scheme
        same = [own for fields in same_cells(scheme) if (own := [at for at in fields if at in errors])]
        self.fields, self.drawn = np.array(list(errors), np.int64), [first for first, *_ in same]
        self.copies = [(field, first) for first, *others in same for field in others]
        self.positive = [field for field in errors if scheme.indicator_of(field).logged]
        columns = [errors[field] for field in self.drawn]
        self.forms = np.array([one.form for one in columns])
        self.wholes = np.array([one.whole for one in columns])
        laws = [one.beta_shapes() if one.form == "counts" else (one.values, one.widths) for one in columns]
        self.laws = np.array(laws).take(stratum.items, axis=2)
        self.logged = np.array([one.logged[stratum.items] for one in columns])

    def draw(self, random: np.random.Generator, cells: Floats, fields: Integers) -> None:
        """Write over the values in `cells` (fields, draws, items). A gap stays a gap."""
        self._draw(random, cells, fields.searchsorted(self.drawn))
        for row, source in map(fields.searchsorted, self.copies):
            cells[row] = cells[source]
        for row in fields.searchsorted(self.positive):
            np.maximum(cells[row], 0, out=cells[row])

    def _draw(self, random: np.random.Generator, out: Floats, rows: Integers) -> None:
        _, draws, items = out.shape
        stride, counted = min(items, _STRIDE), self.forms == "counts"
        length = items + stride * ((draws - 1) // 2)
        if len(at := np.flatnonzero(~counted)):
            noise, even = random.standard_normal((len(at), length)), self.forms[at] == "range"
            noise[even] = random.uniform(-1, 1, (even.sum(), length))
            _add_errors(self.laws[at], self.logged[at], noise, stride, out, rows[at])
        if len(at := np.flatnonzero(counted)):
            shapes, wholes, shape = self.laws[at], self.wholes[at], (len(at), 2, length)
            noise, leeway = random.standard_normal(shape), random.standard_exponential(shape)
            rejected = _propose_rates(shapes, wholes, noise, leeway, stride, out, rows[at])
            column, draw, item = np.unravel_index(rejected, (len(at), draws, items))
            out[rows[at][column], draw, item] = wholes[column] * random.beta(*shapes[column, :, item].T)


@kernel
def _add_errors(laws: Floats, logged: Mask, noise: Floats, stride: int, out: Floats, rows: Integers) -> None:
    """`laws` (columns, 2, items) holds the values and their widths."""
    for column in range(len(rows)):
        values, widths = laws[column, 0], laws[column, 1]
        for draw in range(out.shape[1]):
            errors, sign = noise[column, stride * (draw // 2) :], 1 - 2 * (draw % 2)
            for i in range(len(values)):
                error = sign * errors[i] * widths[i]
                out[rows[column], draw, i] = (
                    values[i] * np.exp(error) if logged[column, i] else values[i] + error
                )


@kernel
def _propose_rates(
    shapes: Floats, wholes: Floats, noise: Floats, leeway: Floats, stride: int, out: Floats, rows: Integers
) -> Integers:
    """Write Beta draws, and return those that are rejected, as flat positions in (columns, draws, items).

    A Beta draw is one Gamma draw's part of two. For the shape d + ⅓, Marsaglia and Tsang propose d(1 + t)³,
    where t is a normal number over √(9d), and test it against an exponential one, the `leeway`.
    """
    _, draws, items = out.shape
    rejected, count = np.empty(len(rows) * draws * items, np.int64), 0
    for column in range(len(rows)):
        for i in range(items):
            events, others = shapes[column, 0, i] - 1 / 3, shapes[column, 1, i] - 1 / 3
            a, b = 1 / np.sqrt(9 * events), 1 / np.sqrt(9 * others)
            for draw in range(draws):
                at, sign = np.uint64(i + stride * (draw // 2)), 1 - 2 * (draw % 2)
                s, t = sign * a * noise[column, 0, at], sign * b * noise[column, 1, at]
                one, other = events * (1 + s) ** 3, others * (1 + t) ** 3
                out[rows[column], draw, i] = wholes[column] * (one / (one + other))
                if _fails(events, s, leeway[column, 0, at]) or _fails(others, t, leeway[column, 1, at]):
                    rejected[count] = (column * draws + draw) * items + i
                    count += 1
    return rejected[:count]


@step
def _fails(d: float, t: float, leeway: float) -> bool:
    # The first test is a bound on the second, and nearly always spares its logarithm.
    return 0.75 * d * t**4 >= leeway * min(1.0, 1 + t) and (
        t <= -1 or bool(3 * d * (t - t**2 / 2 + t**3 / 3 - np.log1p(t)) > leeway)
    )
