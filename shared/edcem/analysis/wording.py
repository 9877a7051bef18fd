"""Cells, totals and lists of names, as sentences give them."""

from collections.abc import Sequence

import numpy as np

from edcem import formatting
from edcem.arrays import Integers
from edcem.evaluation.result import Evaluation
from edcem.evaluation.value_text import written
from edcem.language import NOTHING, Text, listed, quoted

_NO_AND_YES = (("否", "是"), ("无", "有"), ("無", "有"), ("no", "yes"))


def named(names: Sequence[str], most: int = 4, total: int = 0) -> Text:
    """Quoted, with "and" before the last; past `most`, a count of the rest."""
    if len(names) < 2 or max(total, len(names)) > min(most, len(names)):
        return listed(names, most, total)
    return with_and([quoted(name) for name in names])


def with_and(parts: Sequence[Text]) -> Text:
    """A list of phrases, with "and" before the last."""
    *first, last = parts
    if not first:
        return last
    return Text(
        f"{', '.join(part.en for part in first)} and {last.en}",
        f"{'、'.join(part.zh for part in first)}和{last.zh}",
    )


def many_gaps(names: Sequence[str]) -> Text:
    """Follows a sentence that gives these items a rank."""
    who, verb = named(names), "has" if len(names) == 1 else "have"
    return Text(f"{who.en} {verb} many gaps.", f"{who.zh}数据缺失较多。") if names else NOTHING


def total_of(result: Evaluation, item: int) -> str:
    """An item's total, with the digits that it takes to stay on its side of each tier."""
    printed = formatting.points if result.scheme.in_points else formatting.score
    return printed(result.totals[item], [tier.least for tier in result.scheme.tiers])


def among_training(result: Evaluation, item: int) -> Text:
    """Where a ranked item stands under a saved model; nothing if the model was trained here or cannot say."""
    if result.trained_here or result.standing is None:
        return NOTHING
    rank, among = result.standing[:, item].tolist()
    return Text(
        f"Among the {among:,} training items it would rank {rank:,}.",
        f"与 {among:,} 个参比药品相比，其总分居第 {rank:,} 位。",
    )


def labels_of(result: Evaluation, field: int) -> tuple[tuple[str, float], ...]:
    """The words that a column holds, with their numbers. Yes and no are spelt as the table spells them."""
    observations = result.prepared.observations
    if (labels := result.scheme.columns[field][1].labels) or not observations.yes_no[field]:
        return labels or ()
    seen = set(observations.typed.get(field, ()))
    no, yes = max(reversed(_NO_AND_YES), key=lambda pair: len(seen.intersection(pair)))
    return (no, 0.0), (yes, 1.0)


def typed_cells(result: Evaluation, field: int, items: Integers) -> list[str]:
    """As typed, or as they could have been if the evaluation did not keep that. A gap is ""."""
    observations = result.prepared.observations
    if field in observations.typed:
        cells = list(map(observations.typed[field].__getitem__, items.tolist()))
    else:
        distinct, codes = np.unique(observations.values[field, items], return_inverse=True)
        words = {number: label for label, number in reversed(labels_of(result, field))}
        unit = observations.units[field]
        texts = [words.get(x) or written(x, unit) if x == x else "not applicable" for x in distinct.tolist()]
        cells = [texts[code] for code in codes.tolist()]
    for at in np.flatnonzero(observations.gaps[field, items]).tolist():
        cells[at] = ""
    return cells
