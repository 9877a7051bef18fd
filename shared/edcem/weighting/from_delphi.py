"""Weights from experts' ratings of importance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from statistics import fmean
from typing import Any

import numpy as np

from edcem.arrays import Floats
from edcem.formatting import p_value
from edcem.language import Text, listed
from edcem.options import bad_option
from edcem.problems import InputError, Note
from edcem.weighting.criteria import Criteria, WeighedCriterion
from edcem.weighting.delphi import Concordance, Opinion, concordance, opinion
from edcem.weighting.derivation import Derivation
from edcem.weighting.sheets.authority import coefficients
from edcem.weighting.sheets.ballots import read_ballots, scale_of
from edcem.weighting.sheets.expert_sheets import ExpertSheet, unused_notes
from edcem.weighting.sheets.rating_scale import top_rating
from edcem.weighting.sheets.ratings import Ballot

MOST_VARIATION = 0.25
LEAST_AUTHORITY = 0.7
_CONVENTION = Text(
    "Delphi: a weight is the mean rating of the last round, as a part of its siblings' means. Variation is "
    "the sample standard deviation over the mean, authority is Cr = (Ca + Cs) / 2, and Kendall's W is "
    "corrected for ties.",
    "德尔菲法：以最后一轮的重要性评分均值在同级指标中归一化作为权重；变异系数为样本标准差与均值之比，"
    "权威系数 Cr = (Ca + Cs) / 2，肯德尔协调系数 W 已作相同秩校正。",
)
_NO_ANSWERS = Text(
    "No ratings were found. Give a table with the scheme's criteria one way and the experts the other, or "
    "the filled-in questionnaires.",
    "没有找到评分。请提供以评价方案中的指标为一个方向、以专家为另一个方向的评分表，或已填写的问卷。",
)


def delphi_derivation(sheets: Sequence[ExpertSheet], criteria: Criteria, invited: int | None) -> Derivation:
    """The last round's mean ratings as weights, with the statistics of every round."""
    ballots = read_ballots(sheets, criteria)
    numbers = sorted({ballot.round for ballot in ballots if ballot.ratings})
    if not numbers:
        raise InputError.of("no-judgements", _NO_ANSWERS)
    rounds = [
        _round(number, [one for one in ballots if one.round == number], criteria, invited)
        for number in numbers
    ]
    last = [one for one in ballots if one.round == numbers[-1]]
    rated, ratings = _ratings(last, criteria)
    opinions = _opinions(last, rated, ratings)
    partial = [parent for parent in criteria.families if any(one in opinions for one in parent.children)]
    if unrated := [one.name for parent in partial for one in parent.children if one not in opinions]:
        names = listed(unrated)
        text = Text(
            f"No expert rated {names.en} in round {numbers[-1]}, though the siblings were rated. Add the "
            "ratings, or take what was dropped out of the scheme.",
            f"第 {numbers[-1]} 轮没有专家为{names.zh}评分，而其同级指标有评分。请补上评分，"
            "或将已删除的指标移出评价方案。",
        )
        raise InputError.of("unrated", text)
    columns = {
        one.name: {key: getattr(value, one.name) for key, value in opinions.items()}
        for one in fields(Opinion)
    }
    notes = [
        *_notes(opinions, rounds[-1], ratings),
        *unused_notes(sheets, {name for one in ballots for name in one.sheets}),
    ]
    return Derivation(
        {one: found.mean for one, found in opinions.items()}, _CONVENTION, {"rounds": rounds}, columns, notes
    )


def _ratings(ballots: Sequence[Ballot], criteria: Criteria) -> tuple[list[WeighedCriterion], Floats]:
    rated = [one for one in criteria.all if any(one in ballot.ratings for ballot in ballots)]
    return rated, np.array(
        [[ballot.ratings.get(one, np.nan) for one in rated] for ballot in ballots if ballot.ratings]
    )


def _opinions(
    ballots: Sequence[Ballot], rated: Sequence[WeighedCriterion], ratings: Floats
) -> dict[WeighedCriterion, Opinion]:
    top = top_rating(scale_of(ballots), float(np.nanmax(ratings)))
    return {one: opinion(ratings[:, at], top) for at, one in enumerate(rated)}


def _round(number: int, ballots: Sequence[Ballot], criteria: Criteria, invited: int | None) -> dict[str, Any]:
    rated, ratings = _ratings(ballots, criteria)
    if invited is not None and invited < len(ratings):
        text = Text(
            f"{len(ratings)} experts answered, which is more than were invited.",
            f"有 {len(ratings)} 位专家作答，多于邀请的人数。",
        )
        raise bad_option("invited", text)
    # Those who were invited and gave nothing show as blank columns or questionnaires, if they show at all.
    invited = invited or (len(ballots) if len(ballots) > len(ratings) else None)
    each = [coefficients(ballot.authority) for ballot in ballots if ballot.ratings]
    means = [
        fmean(given) if (given := [one for one in part if one is not None]) else None
        for part in zip(*each, strict=True)
    ]
    levels = np.array([one.level for one in rated])
    return {
        "round": number,
        "experts": len(ratings),
        "invited": invited,
        "response_rate": invited and len(ratings) / invited,
        **dict(zip(("grounds", "familiarity", "authority"), means, strict=True)),
        **_agreement(ratings),
        "levels": [
            {"level": level, **_agreement(ratings[:, levels == level])}
            for level in sorted(set(levels.tolist()))
        ],
        "ratings": [
            {"name": one.name, "level": one.level, **asdict(found)}
            for one, found in _opinions(ballots, rated, ratings).items()
        ],
    }


def _agreement(ratings: Floats) -> dict[str, Any]:
    found = concordance(ratings)
    return asdict(found) if found else dict.fromkeys(one.name for one in fields(Concordance))


def _notes(
    opinions: Mapping[WeighedCriterion, Opinion], last: Mapping[str, Any], ratings: Floats
) -> Iterator[Note]:
    if disputed := [one.name for one, found in opinions.items() if (found.variation or 0) > MOST_VARIATION]:
        names = listed(disputed)
        text = Text(
            f"The experts disagree on {names.en}: the variation is above {MOST_VARIATION}.",
            f"专家对{names.zh}的意见分歧较大，变异系数大于 {MOST_VARIATION}。",
        )
        yield Note("disputed", text)
    if (last["p"] or 0) >= 0.05:
        text = Text(
            f"The experts agree no more than chance would explain ({p_value(last['p'])}). Consider another "
            "round.",
            f"专家意见的协调程度无统计学意义（{p_value(last['p'])}），建议再进行一轮咨询。",
        )
        yield Note("no-concordance", text)
    if last["authority"] is not None and last["authority"] < LEAST_AUTHORITY:
        text = Text(
            f"The panel's authority is below {LEAST_AUTHORITY}.", f"专家权威系数低于 {LEAST_AUTHORITY}。"
        )
        yield Note("low-authority", text)
    if partial := int(np.isnan(ratings).any(axis=1).sum()):
        text = Text(
            f"Experts who left some criteria unrated ({partial}) count in the means, but not in Kendall's W.",
            f"有 {partial} 位专家未对全部指标评分，其评分计入均值，但不计入肯德尔协调系数。",
        )
        yield Note("partial-ratings", text)
