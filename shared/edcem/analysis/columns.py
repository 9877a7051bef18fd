"""What an analysis adds to each item's row of the document."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from edcem.analysis.cross_checks import METHODS
from edcem.analysis.explanations.reasons import accounts
from edcem.analysis.findings import Doubt, as_json
from edcem.analysis.robustness.intervals import Outcomes
from edcem.analysis.strata import Stratum, item_weights
from edcem.arrays import Floats
from edcem.documents.document import Block, Column
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import Hierarchy, rank

_MOST_ACCOUNTS = 5000
_MOST_CELLS = 1_000_000
_OUTCOMES = {
    "rank_low": "low",
    "rank_high": "high",
    "chance_first": "first",
    "interval_widened": "widened",
}
_TOGETHER = _OUTCOMES | {"chance_beats_next": "beats_next"}


def most_accounts(result: Evaluation) -> int:
    """For how many items the cells, strengths and lifts are given."""
    return min(_MOST_ACCOUNTS, max(100, _MOST_CELLS // len(result.scheme.columns)))


def interval_columns(count: int, drawn: Mapping[Stratum, Mapping[Doubt, Outcomes]]) -> dict[str, Column]:
    """The rank intervals and chances: those of all doubts together, then each doubt's under its name."""
    columns = {}
    for doubt in sorted(next(iter(drawn.values()), ()), key=lambda doubt: doubt != "together"):
        for key, field in (_TOGETHER if doubt == "together" else _OUTCOMES).items():
            parts = ((stratum, getattr(outcomes[doubt], field)) for stratum, outcomes in drawn.items())
            columns[key if doubt == "together" else f"{doubt}_{key}"] = _in_table_order(count, parts)
    return columns


def method_columns(count: int, scores: Mapping[Stratum, Mapping[str, Floats]]) -> dict[str, Column]:
    """Each other method's scores and ranks."""
    columns = {}
    for key in METHODS if scores else ():
        columns[key] = _in_table_order(count, ((stratum, one[key]) for stratum, one in scores.items()))
        ranks = ((stratum, rank(one[key])) for stratum, one in scores.items())
        columns[f"{key}_rank"] = _in_table_order(count, ranks)
    return columns


def reason_columns(result: Evaluation, hierarchy: Hierarchy, strata: Sequence[Stratum]) -> dict[str, Column]:
    """Every item's values and contributions, and what is said of the best ones."""
    names, scores = [indicator.name for indicator in result.scheme.indicators], result.indicator_scores
    weights, count = item_weights(hierarchy, scores), len(result.ids)
    own: list[Any] = [None] * count
    for item in np.flatnonzero(np.isnan(scores).any(axis=0)).tolist():
        own[item] = weights[:, item].tolist()
    sourced = any(indicator.source_column for indicator in result.scheme.indicators)
    keys = ["typed", *["sources"] * sourced, "strengths", "weaknesses", "summary", "summary_zh"]
    said: dict[str, list[Any]] = {
        key: [None] * count for key in (*keys, "lift_summary", "lift_summary_zh", "lifts")
    }
    for stratum, items in zip(strata, _best_items(result, strata), strict=True):
        for item, account in zip(items.tolist(), accounts(stratum, items) if len(items) else (), strict=True):
            entry = as_json(account)
            for key, column in said.items():
                column[item] = entry[key]
    return {
        "values": Block(names, result.prepared.indicators.values),
        "contributions": Block(names, scores * weights),
        "weights": own,
        **said,
    }


def _best_items(result: Evaluation, strata: Sequence[Stratum]) -> list[np.ndarray]:
    """For each stratum, its part of the best items overall. Those that are not ranked come last."""
    members = result.prepared.observations.members()
    queues = []
    for stratum in strata:
        unranked = members[stratum.code][result.ranks[members[stratum.code]] == 0].tolist()
        queues.append(
            np.concatenate([stratum.items, np.array(sorted(unranked, key=result.ids.__getitem__), int)])
        )
    turns = np.concatenate([np.arange(len(queue)) for queue in queues])
    owners = np.repeat(np.arange(len(queues)), [len(queue) for queue in queues])
    shares = np.bincount(
        owners[np.argsort(turns, kind="stable")[: most_accounts(result)]], minlength=len(queues)
    )
    return [queue[:share] for queue, share in zip(queues, shares, strict=True)]


def _in_table_order(count: int, parts: Iterable[tuple[Stratum, np.ndarray]]) -> Column:
    """Null, or false, for an item that is in none of the strata. Ranks stay whole numbers."""
    column, kind = np.full(count, np.nan), "f"
    for stratum, values in parts:
        column[stratum.items], kind = values, values.dtype.kind
    if kind != "i":
        return np.equal(column, 1) if kind == "b" else column
    ranks = np.nan_to_num(column).astype(np.int64)
    return ranks if ranks.all() else [rank or None for rank in ranks.tolist()]
