"""A saved result, read back and checked."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from edcem.documents.document import Document, json_values
from edcem.evaluation.preprocessing import Prepared
from edcem.evaluation.result import Evaluation
from edcem.evaluation.saved_inputs import inputs_from_dict
from edcem.evaluation.scoring import score
from edcem.files import File, FilePath, read_file
from edcem.language import Text, quoted
from edcem.problems import InputError
from edcem.tables.json_text import load_json
from edcem.tables.limits import MOST_JSON_BYTES

ResultSource = Evaluation | Document | Mapping[str, Any] | File | FilePath

_NONE = type(None)
_TYPES: dict[str, set[type]] = {
    "id": {str},
    "rank": {int, _NONE},
    "total": {int, float, _NONE},
    "tier": {str, _NONE},
    "within": {str, _NONE},
    "institution": {str, _NONE},
}
_DAMAGE = (AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError)


@dataclass(frozen=True)
class Run:
    """The columns of a result that are compared, each with a cell for every item."""

    columns: Mapping[str, list[Any]]
    name: str
    model: str | None
    cutoffs: list[float]  # of its tiers
    inputs: Any  # as saved; None if it has none
    summary: Mapping[str, Any]  # of its model

    def __len__(self) -> int:
        return len(self.columns["id"])

    @cached_property
    def positions(self) -> dict[tuple[str | None, str, int], int]:
        """Each item's position, by its institution, its id, and how often those two came before."""
        seen: Counter[tuple[str | None, str]] = Counter()
        positions = {}
        for position, key in enumerate(zip(self.columns["institution"], self.columns["id"], strict=True)):
            positions[*key, seen[key]] = position
            seen[key] += 1
        return positions

    def best_first(self) -> list[int]:
        """Its items' positions, by class and rank. Those with no rank come last."""
        ranks, within = self.columns["rank"], self.columns["within"]
        return sorted(range(len(self)), key=lambda at: (not ranks[at], within[at] or "", ranks[at] or 0))

    def scored_again(self) -> Evaluation | None:
        """The evaluation of its saved inputs. None if it has none, or if they do not give its totals."""
        try:
            within = [name or "" for name in self.columns["within"]]
            model, observations = inputs_from_dict(self.inputs, self.summary, self.columns["id"], within)
            result = score(model, Prepared(model.scheme, observations, model.fills, for_training=False))
        except _DAMAGE:
            return None
        saved = np.array(self.columns["total"], float)
        return result if np.allclose(result.totals, saved, 0, 1e-9, equal_nan=True) else None


def load_run(source: ResultSource, which: Text) -> Run:
    """The run in an evaluation's or analysis's result. `which` names it in an error, unless it is a file."""
    content: Any = source.document() if isinstance(source, Evaluation) else source
    if isinstance(source, File | str | os.PathLike):
        file = read_file(source, MOST_JSON_BYTES)
        content, which = load_json(file), quoted(file.name)
    try:
        return _run(content)
    except _DAMAGE:
        text = Text(
            f"{which.en} is not the result of an evaluation or an analysis, saved as JSON.",
            f"{which.zh}不是以 JSON 格式保存的评价或分析结果。",
        )
        raise InputError.of("not-a-result", text) from None


def _run(content: Document | Mapping[str, Any]) -> Run:
    if isinstance(content, Document):
        head: Mapping[str, Any] = content.head
        given = {key: json_values(content.columns[key]) for key in _TYPES if key in content.columns}
    else:
        head, items = content, content["items"]
        given = {key: [item[key] for item in items] for key in _TYPES if key in items[0]}
    absent = [None] * len(given["id"])
    columns = {"tier": absent, "within": absent, "institution": absent, **given}
    if any(not set(map(type, columns[key])) <= types for key, types in _TYPES.items()):
        raise TypeError
    model = head.get("model") or {}
    cutoffs = [float(tier["from"]) for tier in head.get("tiers", ()) if tier.get("from") is not None]
    return Run(columns, str(model.get("name") or ""), model.get("id"), cutoffs, head.get("inputs"), model)
