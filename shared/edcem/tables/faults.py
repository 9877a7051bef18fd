"""Gathers the problems of one table, so that a column full of them cannot crowd out the rest."""

from collections.abc import Callable

from edcem.arrays import Integers
from edcem.language import Text, quoted
from edcem.problems import MOST_PROBLEMS, Problem
from edcem.tables.sheet import UNCOMPUTED

_AT_LEAST = 3


class Faults:
    def __init__(self) -> None:
        self.total = 0
        self._kept: list[tuple[int, Problem]] = []
        self._by_topic: dict[object, int] = {}

    def add(self, problem: Problem) -> None:
        self.total += 1
        self._kept.append((0, problem))

    def room(self, topic: object) -> int:
        """How many more problems of one column, or of one sort, are worth describing."""
        return max(MOST_PROBLEMS - len(self._kept), _AT_LEAST - self._by_topic.get(topic, 0), 0)

    def add_each(self, topic: object, places: Integers, describe: Callable[[int], Problem]) -> None:
        self.total += len(places)
        described = places[: self.room(topic)].tolist()
        before = self._by_topic.get(topic, 0)
        self._kept += [(rank, describe(place)) for rank, place in enumerate(described, before)]
        self._by_topic[topic] = before + len(described)

    def problems(self) -> list[Problem]:
        """Those of the whole table first, then by row."""
        kept = sorted(self._kept, key=lambda entry: entry[0])[:MOST_PROBLEMS]
        return sorted((problem for _, problem in kept), key=lambda problem: problem.place.row or 0)


def failed_formula(cell: str) -> Text:
    if cell == UNCOMPUTED:
        return Text(
            "This formula has no stored value. Open the workbook in Excel or WPS, recalculate it and save it.",
            "该公式没有保存计算结果。请用 Excel 或 WPS 打开工作簿，重新计算后保存。",
        )
    shown = quoted(cell)
    return Text(
        f"{shown.en} is a spreadsheet error. Correct the formula, or empty the cell if the value is missing.",
        f"{shown.zh}是公式错误。请修正公式；若该值缺失，请清空单元格。",
    )
