"""What a user may choose about an analysis. Nothing here loads a numeric library."""

from dataclasses import dataclass

from edcem.options import Names, Number, Whole, option, validate

PARTS = (
    "reasons",
    "indicators",
    "tree",
    "conclusion",
    "intervals",
    "break-even",
    "leave-one-out",
    "cross-checks",
)
LEAST_DRAWS = 20  # with fewer, no draw lies outside a 5-95% interval
MOST_DRAWS = 1_000_000
MOST_ITEMS = 20
USUAL_SPREAD = 0.25


@dataclass(frozen=True, slots=True)
class AnalysisOptions:
    items: tuple[str, ...] = option(
        (),
        Names(MOST_ITEMS),
        "Explain this item in full; part of its id will do. Every two of them are compared.",
        "解释该药品（可只写名称的一部分）；多次给出则两两比较。",
        flag="item",
        metavar="ID",
    )
    parts: tuple[str, ...] = option(
        PARTS, Names(commas=True, choices=PARTS), "Work out only these parts.", "只做其中几项，以逗号分隔。"
    )
    draws: int | None = option(
        None,
        Whole(LEAST_DRAWS, MOST_DRAWS),
        "Draws for each source of doubt. The default suits the table's size.",
        "每类不确定性的模拟次数，默认按数据表大小确定。",
    )
    seed: int = option(0, Whole(0), "Seeds the random draws.", "随机数种子。")
    spread: float | None = option(
        None,
        Number(0, 1, below=True),
        "Each weight is drawn within this part of itself: 0.25, or 0 where all points are fixed.",
        "权重上下浮动的比例，默认 0.25；全部为固定分值时默认不浮动。",
    )

    def __post_init__(self) -> None:
        validate(self)
