"""Pairwise judgements with a row for each pair of criteria.

The answer is which matters more and by how much; or a tick on a scale from 9 through 1 to 9 between the two
names; or a ratio under each expert's name.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from edcem.language import Text, quoted
from edcem.problems import Problem
from edcem.schemes.sheets.notation import NotationError, amount
from edcem.schemes.sheets.vocabulary import PLACEHOLDERS
from edcem.schemes.synonyms import Synonyms
from edcem.tables.names import fold
from edcem.weighting.criteria import Criteria, WeighedCriterion
from edcem.weighting.sheets.answers import read_ratio
from edcem.weighting.sheets.expert_sheets import ExpertSheet

PAIR_HEADINGS = Synonyms(
    {
        "which": "Which matters more|哪个更重要|更重要的是|更重要者|更重要|more important",
        "how much": "By how much|重要程度|程度|重要多少|强度|intensity",
        "aside": "Notes|备注|说明|理由|序号|remarks|comments|均值|平均值|几何平均|几何均值|几何平均值|mean|"
        "geometric mean",
    }
)
EQUAL = Synonyms({"equal": "equal|同等重要|同等|相同|一样|同样重要|=|same"})


@dataclass(frozen=True, slots=True)
class Pair:
    first: WeighedCriterion
    second: WeighedCriterion
    ratio: float | None  # None if it is not answered
    cell: tuple[int, int]
    expert: str | None = None  # where each has a column


def read_pair_lists(
    sheet: ExpertSheet, criteria: Criteria, taken: Collection[int], problems: list[Problem]
) -> Iterator[Pair]:
    """Each pair that a row of the sheet compares. `taken` are the rows that hold something else."""
    heading: Sequence[str] = [""] * len(sheet.grid.rows[0])
    for row, line in enumerate(sheet.grid.rows):
        found = None if row in taken else _siblings(line, criteria)
        if found is None:
            titles = [cell for cell in line if cell]
            if len(titles) > 2 and (
                any(map(PAIR_HEADINGS.meaning, titles)) or not any(map(criteria.named, titles))
            ):
                heading = line
            continue
        (left, first), (right, second) = found
        roles = {
            PAIR_HEADINGS.meaning(title.partition("(")[0].partition("（")[0]): at
            for at, title in enumerate(heading)
        }
        scale = [
            number[0] if (number := amount(fold(title).replace(":", "/"))) else 0
            for title in heading[left + 1 : right]
        ]
        answers = [
            at for at in range(left + 1, len(line)) if at != right and not PAIR_HEADINGS.meaning(heading[at])
        ]
        column = roles.get("which", left + 1)
        try:
            if "which" in roles and "how much" in roles:
                ratio = _chosen(line[column], line[roles["how much"]], first, second, criteria)
                yield Pair(first, second, ratio, (row, column if ratio is None else roles["how much"]))
            elif len(scale) > 2 and all(scale) and 1 in scale:
                ratio, at = _ticked(line[left + 1 : right], scale)
                yield Pair(first, second, ratio, (row, column + at))
            else:
                answers = (
                    [roles["how much"]]
                    if "how much" in roles
                    else [at for at in answers if heading[at] or line[at]]
                )
                for column in answers:
                    given = fold(line[column]) not in (*PLACEHOLDERS, "vs", "vs.", "比", "与")
                    ratio = read_ratio(line[column], sheet.grid.decimal_comma) if given else None
                    yield Pair(
                        first, second, ratio, (row, column), heading[column] if len(answers) > 1 else None
                    )
        except NotationError as error:
            problems.append(sheet.problem("bad-judgement", error.text, row, column))
            yield Pair(first, second, None, (row, column))


def _siblings(line: Sequence[str], criteria: Criteria) -> tuple[tuple[int, WeighedCriterion], ...] | None:
    """The first two siblings that the row names, with their columns. A row of three heads a table."""
    named = [(at, one) for at, cell in enumerate(line) for one in criteria.named(cell)][:12]
    pairs = ((a, b) for b in named for a in reversed(named) if a[0] < b[0] and a[1] is not b[1])
    found = next(((a, b) for a, b in pairs if a[1].parent is b[1].parent), None)
    family = {one for _, one in named if found and one.parent is found[0][1].parent}
    return found if len(family) == 2 else None


def _chosen(
    which: str, how_much: str, first: WeighedCriterion, second: WeighedCriterion, criteria: Criteria
) -> float | None:
    if not which and not how_much:
        return None
    step = read_ratio(how_much.split()[0], False) if how_much else None
    sides = [at for at, one in enumerate((first, second)) if one in criteria.named(which)]
    sides = sides or [
        at for at, words in enumerate(("a 指标a 前者 左", "b 指标b 后者 右")) if fold(which) in words.split()
    ]
    if (step == 1 and (sides or not which)) or (EQUAL.meaning(which) and step in (None, 1)):
        return 1.0
    if len(sides) != 1 or step is None or step < 1:
        a, b = quoted(first.name), quoted(second.name)
        raise NotationError(
            Text(
                f'Choose {a.en} or {b.en} and say by how much, from 2 to 9; or choose "equal".',
                f"请选择{a.zh}或{b.zh}并填写重要程度（2 至 9），或选择“同等重要”。",
            )
        )
    return 1 / step if sides[0] else step


def _ticked(cells: Sequence[str], scale: Sequence[float]) -> tuple[float | None, int]:
    """The ratio that is ticked, and the tick's position. A tick nearer a name favours it."""
    ticks = [at for at, cell in enumerate(cells) if fold(cell) not in (*PLACEHOLDERS, "□", "☐", "○")]
    if len(ticks) > 1:
        raise NotationError(Text("This row has more than one tick.", "此行勾选了不止一项。"))
    if not ticks:
        return None, 0
    step = max(scale[ticks[0]], 1 / scale[ticks[0]])
    return step if ticks[0] < scale.index(1) else 1 / step, ticks[0]
