"""Rows of statistics under a name that says nothing, known by their numbers.

Such a row may be a medicine after all, so it is a problem and is never skipped.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text
from edcem.problems import Problem
from edcem.tables.cells.columns import Body

_LAST_ROWS = 5
_MOST_SECTIONS = 50
_MOST_ROWS = 20_000  # that a row is compared with
_LEAST_ROWS = 3
_LEAST_SUMMED = 20
_FAR = 5  # times the greatest of the other rows' numbers, or a fifth of their least
_SUM = 2  # its place among the statistics
# How seldom an item may look like statistics by chance, before a row that does is questioned.
_AMONG_ITEMS, _AT_AN_END, _SET_APART = 1e-5, 3e-4, 1e-2
# How often one of an item's numbers has more digits than the rest, is far from them, or equals one of them.
_MORE_DIGITS, _FAR_OUT, _TIE = 0.015, 0.015, 0.02

_STATISTICS = Text(
    "This row's numbers are statistics of the rows above it, such as their sums, means or extremes.",
    "此行的数字是其上各行的统计量（如合计、均值或极值）。",
)
_OTHER_SCALE = Text(
    "This row's numbers are on another scale than the other rows', as weights or statistics would be.",
    "此行的数字与其他各行不在同一量级，可能是权重或统计量。",
)
_ADVICE = Text(
    "Delete it or leave it out. If it is an item, move it in among the others, away from any blank row.",
    "请删除或排除此行。若确是药品，请将其移到其他药品之间，且前后不留空行。",
)


def check_statistic_rows(
    body: Body, skipped: Sequence[int], name_column: int, numbers: Sequence[Floats], labels: Sequence[Floats]
) -> None:
    """`numbers` and `labels` are the values of those two kinds of field, and `skipped` the rows of no item.

    A row is an item if it has a label, or is numbered as the others are: M9 among M1 to M8.
    """
    count = len(body.rows)
    if len(numbers) < 2 or count <= _LEAST_ROWS:
        return
    breaks = (np.flatnonzero(np.diff(body.rows) > 1) + 1).tolist()
    # What follows a category's name is items, however few and however unlike the rest.
    has_tail = (
        len(breaks) == 1 and count - _LAST_ROWS <= breaks[0] and body.rows[breaks[0]] - 1 not in skipped
    )
    found: dict[int, Text] = {}
    for item, others in _comparisons(count, breaks):
        others = slice(others.start, min([others.stop, *(one for one in found if one > others.start)]))
        if item in found or others.stop - others.start < _LEAST_ROWS:
            continue
        if any(one[item] == one[item] for one in labels) or _is_numbered(body, item, name_column):
            continue
        is_apart = has_tail and breaks[0] <= item
        is_at_end = item in (0, count - 1) or item + 1 in breaks or item - 1 in found
        most = _SET_APART if is_apart else _AT_AN_END if is_at_end else _AMONG_ITEMS
        if item and _is_statistic(numbers, item, others, most):
            found[item] = _STATISTICS
        elif _is_on_another_scale(numbers, item, others, most):
            found[item] = _OTHER_SCALE
    for item, why in found.items():
        place = body.place(item, name_column)
        body.collector.add(Problem("not-an-item", why + _ADVICE, place))


@np.errstate(all="ignore")
def check_unnamed_total(body: Body, numbers: Sequence[Floats]) -> None:
    """With no ids to go by, a last row is questioned if one of its numbers is the sum of many above it."""
    for column in numbers if len(body.rows) > _LEAST_SUMMED else ():
        above = column[:-1][column[:-1] > 0]
        if len(above) >= _LEAST_SUMMED and abs(above.sum() - column[-1]) < 1e-6 * above.min():
            body.refuse_row(-1, "not-an-item", _STATISTICS + _ADVICE)
            return


def _is_numbered(body: Body, item: int, column: int) -> bool:
    names = body.sheet.shown(body.rows[[item, item - 1, item - 2]], column)
    name, *rest = (re.sub(r"\d+", "0", one) for one in names)
    return "0" in name and name in rest


def _comparisons(count: int, breaks: list[int]) -> Iterator[tuple[int, slice]]:
    """The rows where statistics stand, each with the rows that it would be statistics of."""
    if len(breaks) <= _MOST_SECTIONS:
        for start, stop in zip([0, *breaks], [*breaks, count], strict=True) if breaks else ():
            yield stop - 1, slice(max(start, stop - _MOST_ROWS), stop - 1)
    last = range(max(count - _LAST_ROWS, 1), count)
    for item in last:
        yield item, slice(max(item - _MOST_ROWS, 0), item)
    # Rows of one kind below the items, such as entropies and weights, must not hide one another.
    if breaks and breaks[-1] in last:
        for item in range(breaks[-1], count):
            yield item, slice(max(item - _MOST_ROWS, 0), breaks[-1])
    yield 0, slice(1, min(count, _MOST_ROWS))


def _columns(numbers: Sequence[Floats], item: int, others: slice) -> Iterator[tuple[float, Floats]]:
    """The row's own number and the others', sorted, for each column that has both."""
    for column in numbers:
        if (own := float(column[item])) == own:
            rest = np.sort(column[others])
            if len(rest := rest[: rest.searchsorted(np.nan)]) >= _LEAST_ROWS:
                yield own, rest


def _step(number: float) -> float:
    """The size of its last digit."""
    return max(10.0 ** -len(np.format_float_positional(number).partition(".")[2]), abs(number) * 1e-9)


def _has_more_digits(step: float, rest: Floats) -> bool:
    """Such as 3.33 among whole numbers."""
    return step < 1 and bool((rest.round(-round(np.log10(step)) - 1) == rest).all())


def _is_statistic(numbers: Sequence[Floats], item: int, others: slice, most_chance: float) -> bool:
    """Whether one statistic gives each of the row's numbers, to the digits that they have."""
    fits, chance, columns = np.ones(1, bool), 1.0, 0
    for own, rest in _columns(numbers, item, others):
        step, statistics = _step(own), _statistics(rest)
        statistics[0] = rest[0] if abs(own - rest[0]) < abs(own - rest[-1]) else rest[-1]
        if not (fits := fits & (np.abs(statistics - own) <= 0.51 * step)).any():
            return False
        gaps = np.diff(rest)
        spacing = max(np.median(gaps) * len(rest), abs(own - statistics[1]))
        least = _TIE + 2 * np.mean(gaps == 0) if own in rest else 1e-3
        chance *= min(max(step / max(spacing, step), least), 1) * _MORE_DIGITS ** _has_more_digits(step, rest)
        columns += 1
    is_twin = np.all([(one[others] == one[item]) | np.isnan(one[item]) for one in numbers], axis=0).any()
    # An item is often near the mean or an extreme, but seldom as large as all the others together.
    return columns > 1 and not is_twin and chance <= (_SET_APART if fits[_SUM] else most_chance)


@np.errstate(all="ignore")
def _statistics(numbers: Floats) -> Floats:
    """A place for the nearer extreme; then the median, sum, mean, range, and measures of spread."""
    size, total = len(numbers), numbers.sum()
    mean, median = total / size, (numbers[size // 2] + numbers[(size - 1) // 2]) / 2
    squares = (numbers - mean) @ (numbers - mean)
    variances = [squares / size, squares / (size - 1)]
    spreads = [variance**0.5 / unit for variance in variances for unit in (1, mean, mean / 100, size**0.5)]
    return np.array([np.nan, median, total, mean, numbers[-1] - numbers[0], *variances, *spreads])


@np.errstate(all="ignore")
def _is_on_another_scale(numbers: Sequence[Floats], item: int, others: slice, most_chance: float) -> bool:
    """Whether the row is too unlike the others in its size, its digits, or its sum of 1 or 100.

    One medicine may be far out in every column, so unless the row is set apart, it must also be like weights
    or counts, or number the columns.
    """
    block = np.array([column[others] for column in numbers])
    owns = np.array([column[item] for column in numbers])
    owns = np.sort(owns[(owns == owns) & ((block == block).sum(axis=1) >= _LEAST_ROWS)])
    if len(owns) < 2:
        return False
    is_ordinal = len(owns) > 2 and owns[0] in (1, 2) and (np.diff(owns) == 1).all()
    as_weights = _chance_of_adding_up(owns, block)
    is_doubted = most_chance == _SET_APART or as_weights < 1 or 0 < owns[0] <= owns[-1] <= max(1, owns[0])
    if not (is_ordinal or is_doubted):  # as with most items, which are spared sorting every column
        return False
    columns = list(_columns(numbers, item, others))
    if (far := sum(_is_far(own, rest) for own, rest in columns)) and is_ordinal:
        return 2 * sum(rest[0] <= own <= rest[-1] for own, rest in columns) < len(owns)
    more_digits = sum(_has_more_digits(_step(own), rest) for own, rest in columns)
    return bool(is_doubted and as_weights * _FAR_OUT**far * _MORE_DIGITS**more_digits <= most_chance)


def _is_far(own: float, rest: Floats) -> bool:
    is_fraction = 0 < own < 1 <= rest[0] and rest[len(rest) // 2] >= 2  # an entropy among points
    is_small = rest[0] > 0 and 0 < own < rest[0] / max(_FAR, rest[-1] / rest[0])
    return bool(is_fraction or is_small or own / _FAR > rest[-1] > 0)


def _chance_of_adding_up(owns: Floats, others: Floats) -> float:
    """How likely an item's numbers are to make 1 or 100 as closely as these do; 1 if these do not."""
    whole = 1 if owns.sum() < 10 else 100
    if owns[0] <= 0 or owns[-1] > 0.75 * whole:
        return 1
    step = min(map(_step, owns.tolist()))
    rounding = len(owns) * step / 2 if step < min(0.011 * whole, 1) else 1e-9
    if abs(owns.sum() - whole) > rounding:
        return 1
    sums = np.nansum(others, axis=0)
    spread = max(sums.std(), step)
    chance = max(2 * rounding, step) / spread / (1 + ((whole - np.median(sums)) / spread) ** 2)
    # Weights in points are round numbers.
    unit = next((one for one in (10, 5) if (owns % one == 0).all() and (sums % one).any()), 1)
    return float(min(chance, 0.5) / unit ** min(len(owns), 10))
