"""Every expert's pairwise judgements, gathered from all the sheets: complete, reciprocal, and given once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from edcem.language import Text, quoted
from edcem.problems import InputError, Problem
from edcem.tables.names import fold
from edcem.weighting.criteria import Criteria, WeighedCriterion
from edcem.weighting.sheets.expert_sheets import ExpertSheet, answered_twice
from edcem.weighting.sheets.judgements import Judgements, read_judgements

_ROUNDING = 0.06  # 0.13 for 1/8, times 8, is 1.04


def read_comparisons(sheets: Sequence[ExpertSheet], criteria: Criteria) -> list[Judgements]:
    """Each expert's judgements of each family. Raises InputError with every faulty cell."""
    problems: list[Problem] = []
    found = [one for sheet in sheets for one in read_judgements(sheet, criteria, problems)]
    faulty = {(problem.place.sheet, problem.place.cell) for problem in problems}
    problems += [
        one for judged in found for one in _faults(judged) if (one.place.sheet, one.place.cell) not in faulty
    ]
    problems += _repeats([judged for judged in found if judged.expert])
    if problems:
        raise InputError(problems)
    _name_after_sheets([judged for judged in found if not judged.expert])
    return found


def _repeats(signed: Sequence[Judgements]) -> Iterator[Problem]:
    first: dict[tuple[str, WeighedCriterion], Judgements] = {}
    for judged in signed:
        if (earlier := first.setdefault((fold(judged.expert), judged.parent), judged)) is not judged:
            yield judged.sheet.problem(
                "repeated-expert", answered_twice(judged.expert, earlier.sheet), *judged.start
            )


def _name_after_sheets(unsigned: Sequence[Judgements]) -> None:
    """Several matrices of one family on one sheet are those of several experts, who are numbered."""
    counts = Counter((judged.sheet, judged.parent) for judged in unsigned)
    shared = {sheet for (sheet, _), count in counts.items() if count > 1}
    seen = Counter[tuple[ExpertSheet, WeighedCriterion]]()
    for judged in unsigned:
        seen[key := (judged.sheet, judged.parent)] += 1
        judged.expert = judged.sheet.name + f" ({seen[key]})" * (judged.sheet in shared)


def _faults(judged: Judgements) -> Iterator[Problem]:
    siblings = judged.parent.children
    for first, second in combinations(range(len(siblings)), 2):
        one, other = judged.answers.get((first, second)), judged.answers.get((second, first))
        a, b = quoted(siblings[first].name), quoted(siblings[second].name)
        if not one and not other:
            cell = judged.blanks.get((first, second)) or judged.blanks.get((second, first))
            text = Text(f"{a.en} is not compared with {b.en}.", f"缺少{a.zh}与{b.zh}的比较。")
            yield judged.sheet.problem("incomplete-matrix", text, *(cell or judged.start))
            if cell is None:
                return
        elif one and other and abs(one.ratio * other.ratio - 1) > _ROUNDING:
            text = Text(
                f"{b.en} against {a.en} is {other.ratio:.3g}, but the reverse is {one.ratio:.3g}. They must "
                "be reciprocals.",
                f"{b.zh}比{a.zh}为 {other.ratio:.3g}，反过来却是 {one.ratio:.3g}，两者应互为倒数。",
            )
            yield judged.sheet.problem("not-reciprocal", text, *other.cell)
