"""What a run would do with the table: each indicator's margin, and how many items reach each tier."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from edcem.checks.examination import Examination
from edcem.evaluation.margins import as_typed
from edcem.evaluation.model import Model
from edcem.evaluation.result import Evaluation
from edcem.evaluation.scoring import score
from edcem.evaluation.training import train_and_score
from edcem.evaluation.value_text import indicator_units, shown
from edcem.language import Text
from edcem.problems import Note
from edcem.schemes.scales import LearnedScale
from edcem.tables.cells.units import PERCENT

MOST_TRIED_VALUES = 2_000_000


@dataclass(frozen=True)
class TrialRun:
    indicators: dict[str, dict[str, Any]] = field(default_factory=dict)  # by name
    tiers: list[dict[str, Any]] | None = None
    notes: Sequence[Note] = ()


def trial_run(found: Examination) -> TrialRun:
    """The margins, which need no direction or weight; and for a finished scheme, the tiers' counts."""
    prepared, rules = found.prepared, found.scheme.rules
    is_whole = not any(math.isnan(one.share) for one in found.scheme.weights)
    can_run = all(problem.code in ("unconfirmed", "missing-weight") for problem in found.scheme.problems)
    if not (prepared and is_whole and can_run) or prepared.observations.values.size > MOST_TRIED_VALUES:
        return TrialRun()
    result = score(rules, prepared) if isinstance(rules, Model) else train_and_score(prepared)
    # A model's margins are among its numbers, which its owner may have sealed.
    indicators = {} if isinstance(rules, Model) else dict(_margins(result))
    if found.total or not result.scheme.tiers:
        return TrialRun(indicators, None if found.total else [])
    counts = np.bincount(result.tiers().codes, minlength=len(result.scheme.tiers)).tolist()
    tiers = [
        {"from": None, "top": None, **tier.to_dict(), "items": count}
        for tier, count in zip(result.scheme.tiers, counts, strict=False)
    ]
    return TrialRun(indicators, tiers, list(_tier_notes(result, tiers)))


def _margins(result: Evaluation) -> Iterator[tuple[str, dict[str, Any]]]:
    scheme, model = result.scheme, result.model
    margins = np.median([curves.margins for curves in model.curves], axis=0).tolist()
    for indicator, margin, unit in zip(
        scheme.indicators, margins, indicator_units(scheme, model.units), strict=True
    ):
        facts: dict[str, Any] = {"unit": unit, "percent": unit == PERCENT, "margin": None}
        if indicator.clustered and isinstance(indicator.scale, LearnedScale):
            typed = as_typed(indicator, margin)
            text = shown(typed, PERCENT if indicator.logged else unit, 3)
            facts |= {
                "margin": typed,
                "margin_text": text,
                "margin_given": indicator.scale.margin is not None,
            }
        yield indicator.name, facts


def _tier_notes(result: Evaluation, tiers: Sequence[dict[str, Any]]) -> Iterator[Note]:
    if all(tier["from"] is None for tier in tiers):
        return
    counts = Text(
        ", ".join(f"{tier['name']} {tier['items']:,}" for tier in tiers),
        "，".join(f"{tier['name']} {tier['items']:,} 个" for tier in tiers),
    )
    text = Text(f"Medicines in each tier: {counts.en}.", f"各推荐分级的药品数：{counts.zh}。")
    if not any(indicator.learned for indicator in result.scheme.indicators):
        yield Note("tier-counts", text)
        return
    advice = Text(
        "Learned scores centre on 50, so pass marks such as 60 or 70 mean nothing for them. A tier may go by "
        "standing instead, as in top 25%.",
        "由数据学习的得分以 50 分为中心，60 分、70 分等合格线对其没有意义。可改按位次分级，如“前 25%”。",
    )
    yield Note("pass-marks", text + advice)
