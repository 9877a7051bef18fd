"""What an analysis finds. In a document each class is an object with the same fields.

There a Text field `x` becomes `x` and `x_zh`. Items are named by id; weights and chances run from 0 to 1.
"""

from dataclasses import dataclass
from math import isnan
from typing import Any, Literal

from edcem.language import Text

Doubt = Literal["weights", "training", "gaps", "values", "together"]
DOUBTS: dict[Doubt, Text] = {
    "weights": Text("Weights", "权重扰动"),
    "training": Text("Training items", "参比药品重抽样"),
    "gaps": Text("Gaps", "缺失值"),
    "values": Text("Errors in the values", "数据误差"),
    "together": Text("Together", "综合"),
}
_PLAIN = (str, float, type(None))


@dataclass(frozen=True, slots=True)
class Branch:
    """One criterion of the scheme. They come in reading order, so a parent comes before its members."""

    name: str
    group: bool
    parent: int | None  # a position in the same list
    level: int  # 1 for a dimension
    weight: float  # among its siblings, which sum to 1
    share: float  # of the total, where everything applies


@dataclass(frozen=True, slots=True)
class IndicatorFacts:
    name: str
    dimension: str
    share: float  # of the total
    kind: str  # "continuous" or "discrete"
    better: str  # "higher" or "lower"
    fixed: bool  # its points come from the scheme, and are not learned
    log: bool
    unit: str | None  # "%" means that 0.85 is 85%
    columns: tuple[str, ...]  # more than one for a merge
    labels: tuple[tuple[str, float], ...]  # what its values stand for, if they are labels
    scale: str  # "learned", "straight", "fixed" or "proportional"
    full_marks: float | None
    error: str | None  # as the scheme gives it; that of the first column that has one


@dataclass(frozen=True, slots=True)
class Line:
    """One indicator of one item. The numbers are None where it does not apply."""

    indicator: str
    typed: str  # "" for a gap; a merge lists its sources, "a: 1; b: 2"
    value: float | None  # after filling and merging
    score: float | None
    weight: float  # in this item's total
    contribution: float  # weight × score; they sum to the total
    filled: bool
    source: str | None  # from the indicator's `source_column`


@dataclass(frozen=True, slots=True)
class Lift:
    """A change to one cell that takes an item past the one above it, with the model held fixed."""

    column: str
    now: str  # as typed; "" for a gap
    to: str  # as it would be typed
    size: float  # as a part of the column's range
    total: float  # after the change
    text: Text


@dataclass(frozen=True, slots=True)
class Explanation:
    item: str
    rank: int | None
    total: float | None
    weight_on_gaps: float
    summary: Text
    strengths: tuple[str, ...]  # indicators, the weightiest first
    weaknesses: tuple[str, ...]
    lines: tuple[Line, ...]
    lift_summary: Text  # whom the lifts pass, or why there is none
    lifts: tuple[Lift, ...]  # the smallest first


@dataclass(frozen=True, slots=True)
class Difference:
    indicator: str
    points: float  # the first item's contribution less the second's


@dataclass(frozen=True, slots=True)
class Comparison:
    first: str
    second: str
    gap: float  # the first's total less the second's
    differences: tuple[Difference, ...]  # the largest first; they sum to the gap
    chances: dict[Doubt, float]  # that the first beats the second; empty unless they are ranked together
    text: Text
    clear_leader: str | None  # the one of the two that is clearly ahead of the other


@dataclass(frozen=True, slots=True)
class Advice:
    code: str  # "flattened" or "no-separation"
    offer: dict[str, Any]  # keys to add to the indicator: such as {"transform": "log"}; may be empty
    text: Text


@dataclass(frozen=True, slots=True)
class IndicatorFinding:
    name: str
    curve: tuple[tuple[float, float], ...]  # (value, score), by ascending value
    joined: bool  # a line joins the points; otherwise only the points mean anything
    centres: tuple[tuple[float, float], ...]  # (value, score) of a continuous indicator's centres
    lowest: float | None  # score among the ranked items
    highest: float | None
    mean: float | None
    deviation: float  # of those scores
    influence: float  # its part of the sum of weight × deviation; compare it with its share of the total
    advice: Advice | None
    margin: float  # as a scheme would give it
    training_mean: float | None  # the training items' mean score; None under a model of version 1


@dataclass(frozen=True, slots=True)
class ThirdsRule:
    third: str  # "top", "middle" or "bottom"
    conditions: tuple[str, ...]
    support: float
    accuracy: float
    text: Text


@dataclass(frozen=True, slots=True)
class Thirds:
    """A C4.5 tree that tells the thirds of a ranking apart. Unless it beats chance there are no `rules`."""

    text: Text
    fidelity: float | None = None  # the part of the items that it puts in their own third
    held_out_fidelity: float | None = None  # the same, by cross-validation
    rules: tuple[ThirdsRule, ...] = ()


@dataclass(frozen=True, slots=True)
class Pairs:
    """The chance that each of the leading items beats each other one. A tie counts half."""

    items: tuple[str, ...]  # best first
    chances: dict[Doubt, list[list[float]]]  # [row][column]: row beats column


@dataclass(frozen=True, slots=True)
class BreakEven:
    """Where the leader changes as one first-level weight moves and the others keep their proportions."""

    dimension: str
    weight: float
    below: float | None  # None: the leader holds all the way to 0
    leader_below: str | None
    above: float | None
    leader_above: str | None
    text: Text


@dataclass(frozen=True, slots=True)
class Removal:
    """An item whose absence from training reorders the others."""

    item: str
    moved: int  # how many of the others change rank among themselves
    largest_move: int
    new_leader: str | None
    text: Text


@dataclass(frozen=True, slots=True)
class LeaveOneOut:
    text: Text
    tried: int = 0
    reordering: int = 0  # how many of those tried reorder the others
    removals: tuple[Removal, ...] = ()  # the most telling first


@dataclass(frozen=True, slots=True)
class CrossCheck:
    method: str  # "topsis", "rsr" or "minmax"; the items' columns are METHOD and METHOD_rank
    name: Text
    spearman: float | None  # with this model's ranks; None with fewer than 3 items, or if all tie
    leaders: tuple[str, ...]
    same_leader: bool


@dataclass(frozen=True, slots=True)
class CrossChecks:
    text: Text
    methods: tuple[CrossCheck, ...] = ()


@dataclass(frozen=True, slots=True)
class Sampling:
    """One source of doubt, and how it was drawn. With 0 draws, `text` says why and its columns are absent."""

    doubt: Doubt
    name: Text
    draws: int
    text: Text
    too_large: bool = False  # it is a doubt here, but the table is too large to draw it


@dataclass(frozen=True, slots=True)
class StratumFindings:
    """For items that are ranked together. A part that was not asked for is None."""

    name: str  # "" if the scheme has no `within`
    ranked: int
    conclusion: Text
    clear_leader: str | None
    exact_indicators: tuple[str, ...]  # they score numbers, and no error is given for them
    tried: Text  # what the draws varied, and what they took as exact
    indicators: tuple[IndicatorFinding, ...] | None = None
    tree: Thirds | None = None
    pairs: Pairs | None = None
    break_even: tuple[BreakEven, ...] | None = None
    leave_one_out: LeaveOneOut | None = None
    cross_checks: CrossChecks | None = None


def known(number: float) -> float | None:
    """The number, or None for NaN."""
    return None if isnan(number) else float(number)


def as_json(finding: Any) -> Any:
    """A finding, or a tuple of them, as a document holds it."""
    if isinstance(finding, tuple):
        plain = not finding or isinstance(finding[0], _PLAIN)
        return list(finding) if plain else [as_json(member) for member in finding]
    if not hasattr(finding, "__dataclass_fields__"):
        return finding
    entry: dict[str, Any] = {}
    for name in finding.__dataclass_fields__:
        if isinstance(value := getattr(finding, name), Text):
            entry |= value.fields(name)
        else:
            entry[name] = value if isinstance(value, _PLAIN) else as_json(value)
    return entry
