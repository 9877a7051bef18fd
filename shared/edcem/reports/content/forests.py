"""A forest plot for each column whose values have errors."""

import math
from collections.abc import Iterator

import numpy as np

from edcem.arrays import Floats, Integers
from edcem.evaluation.value_errors import ValueIntervals
from edcem.formatting import fixed, percent
from edcem.language import NOTHING, Text
from edcem.reports.charts import Axis, Forest
from edcem.reports.content.values import with_unit_name
from edcem.reports.content.view import View
from edcem.reports.outline import Block, Heading, Paragraph
from edcem.reports.wording import COLON, joined, shortened
from edcem.tables.cells.units import PERCENT

_MOST_ROWS, _MOST_PLOTS = 40, 60


def blocks(view: View) -> Iterator[Block]:
    """The section of forest plots; nothing if no value has an error."""
    items = view.best(_MOST_ROWS)
    found = [one for one in view.result.value_intervals() if not np.isnan(one.estimate[items]).all()]
    if not found:
        return
    yield Heading(Text("The values and their errors", "数据及其误差"), 2)
    scored = Text(
        "Scores and ranks use the values alone, which the squares mark. The lines show their errors.",
        "评分和排名只使用点估计值（方块），横线表示其误差范围。",
    )
    cut = Text(
        f"Of {len(found):,} columns with errors, the first {_MOST_PLOTS} are drawn.",
        f"共 {len(found):,} 列数据带有误差，仅为前 {_MOST_PLOTS} 列作图。",
    )
    yield Paragraph(scored + (cut if len(found) > _MOST_PLOTS else NOTHING) + view.note(items, rest=NOTHING))
    yield from (_forest(view, one, items) for one in found[:_MOST_PLOTS])


def _forest(view: View, column: ValueIntervals, items: Integers) -> Forest:
    numbers = np.array([column.estimate[items], column.low[items], column.high[items]])
    least, most = float(np.nanmin(numbers)), float(np.nanmax(numbers))
    in_percent, log = column.unit == PERCENT, column.log and least > 0 and column.unit != PERCENT
    name = with_unit_name(shortened(column.column, 60), column.unit)
    axis = Axis.covering(name, least, most, "share" if in_percent else "value", log=log)
    digits = _digits(numbers * (100 if in_percent else 1))

    def printed(estimate: float, low: float, high: float) -> Text:
        if estimate != estimate:
            return Text("no value", "无数据")
        value, first, last = (
            (percent if in_percent else fixed)(one, digits) for one in (estimate, low, high)
        )
        return (
            Text(f"{value} ({first} to {last})", f"{value}（{first}～{last}）")
            if low < high
            else Text(value, value)
        )

    kind = Text("values and 95% intervals", "数值及 95% 区间")
    if column.error == "range":
        kind = Text("midpoints and ranges", "中点及取值范围")
    names = [shortened(one, 60) for one in dict.fromkeys((column.indicator, column.column))]
    title = joined([" / ".join(names), kind], COLON)
    texts = [printed(*row) for row in numbers.T.tolist()]
    return Forest(
        title,
        view.labels(items),
        numbers[0],
        numbers[1],
        numbers[2],
        axis,
        texts,
        reference=1 if log and least < 1 < most else None,
    )


def _digits(numbers: Floats) -> int:
    """The decimals that give a typical number three significant digits, less any that all leave at 0."""
    known = numbers[~np.isnan(numbers)]
    most = max(0, 2 - math.floor(math.log10(np.median(np.abs(known)) or 1)))
    return next((digits for digits in range(most) if np.allclose(known.round(digits), known, 1e-9, 0)), most)
