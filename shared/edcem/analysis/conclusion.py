"""The plain sentence on top of a ranking. It names items only in the table's order, from the first on."""

import numpy as np

from edcem import formatting
from edcem.analysis.claims import CLEAR, Claims
from edcem.analysis.explanations.undoing_change import undoing_change
from edcem.analysis.robustness.intervals import Outcomes
from edcem.analysis.strata import Stratum
from edcem.analysis.wording import among_training, named, total_of
from edcem.language import NOTHING, Text, quoted

_MOST_NAMED = 4


def clear_leader(stratum: Stratum, outcomes: Outcomes | None, claims: Claims) -> str | None:
    """The id of the item that is clearly ahead of all others, if one is."""
    if outcomes is None or len(stratum) < 2:
        return None
    lead = stratum.totals[0] - stratum.totals[1]
    return stratum.id(0) if claims.is_clear(lead, outcomes.first[0]) else None


def conclude(stratum: Stratum, outcomes: Outcomes | None, claims: Claims) -> Text:
    """`outcomes` are those of all doubts together, if any were drawn."""
    if not len(stratum):
        return Text("No item is ranked.", "没有药品参与排名。")
    mentioned = int((stratum.ranks == 1).sum())
    if len(stratum) == 1:
        text = _alone(stratum)
    elif mentioned > 1:
        names = _names(stratum, 0, mentioned)
        text = Text(f"{names.en} tie for first place.", f"{names.zh}并列第一。")
    elif stratum.scheme.all_points:
        text = _lead(stratum) + undoing_change(stratum) + _favourite(stratum, outcomes, 2, claims)
        mentioned = 2
    elif outcomes is None:
        untested = Text("How firm that is was not tested.", "未检验这一结果的稳健性。")
        text, mentioned = _lead(stratum) + untested + claims.tried, 2
    elif clear_leader(stratum, outcomes, claims):
        text, mentioned = _clear_lead(stratum, outcomes) + claims.tried, 2
    else:
        close = outcomes.beaten_by_leader < CLEAR
        run = int(np.append(close, False).argmin())  # the leader, and the close ones that follow it unbroken
        mentioned, odds = max(2, min(run, _MOST_NAMED)), formatting.chance(outcomes.first[0])
        text = _lead(stratum) + Text(
            f"It is first in {odds} of the draws.", f"模拟中其排名第一的概率为 {odds}。"
        )
        text += _rivals(stratum, min(run, mentioned), int(close.sum()))
        text += _favourite(stratum, outcomes, mentioned, claims) + claims.tried
    return text + _assessors(stratum) + stratum.caveat(stratum.ids(range(min(mentioned, _MOST_NAMED))))


def _names(stratum: Stratum, start: int, stop: int) -> Text:
    return named(stratum.ids(range(start, min(stop, _MOST_NAMED))), _MOST_NAMED, stop - start)


def _alone(stratum: Stratum) -> Text:
    name, item = quoted(stratum.id(0)), int(stratum.items[0])
    total = total_of(stratum.result, item)
    if (standing := among_training(stratum.result, item)).en:
        return Text(f"{name.en} has {total} points.", f"{name.zh}总分 {total}。") + standing
    return Text(
        f"{name.en} is the only ranked item, with {total} points.", f"仅{name.zh}参与排名，总分 {total}。"
    )


def _gap(stratum: Stratum) -> tuple[Text, str, Text]:
    """The leader, its lead, and those in second place."""
    seconds = _names(stratum, 1, 1 + int((stratum.ranks == 2).sum()))
    return quoted(stratum.id(0)), formatting.difference(stratum.totals[0] - stratum.totals[1]), seconds


def _lead(stratum: Stratum) -> Text:
    leader, gap, seconds = _gap(stratum)
    return Text(
        f"On these values {leader.en} ranks first, {gap} points ahead of {seconds.en}.",
        f"按现有数据，{leader.zh}排名第一，比{seconds.zh}高 {gap} 分。",
    )


def _clear_lead(stratum: Stratum, outcomes: Outcomes) -> Text:
    (leader, gap, seconds), odds = _gap(stratum), formatting.chance(outcomes.first[0])
    return Text(
        f"{leader.en} is clearly ahead of every other item: it leads {seconds.en} by {gap} points, "
        f"and is first in {odds} of the draws.",
        f"{leader.zh}明显领先于其他各药品：比{seconds.zh}高 {gap} 分，模拟中排名第一的概率为 {odds}。",
    )


def _rivals(stratum: Stratum, run: int, close: int) -> Text:
    """The first `run` items are named, and the rest of the `close` ones counted. Both include the leader."""
    if close < 2:
        return NOTHING
    rivals = Text(f"{close - 1:,} of the items further down", f"排名靠后的 {close - 1:,} 个药品")
    if run > 1:
        rivals = named(stratum.ids(range(1, run)), _MOST_NAMED, close - 1)
    return Text(f"It cannot be told apart from {rivals.en}.", f"它与{rivals.zh}难分高下。")


def _favourite(stratum: Stratum, outcomes: Outcomes | None, mentioned: int, claims: Claims) -> Text:
    """Gaps score as the worst case, so an item with some can do better in the draws than in the ranking."""
    if outcomes is None or outcomes.first[place := int(outcomes.first.argmax())] < outcomes.first[0] + 0.1:
        return NOTHING
    rank, odds = int(stratum.ranks[place]), formatting.chance(outcomes.first[place])
    name = (
        quoted(stratum.id(place))
        if place < mentioned
        else Text(f"The item in rank {rank:,}", f"第 {rank:,} 名")
    )
    has_gaps = stratum.result.on_gaps[stratum.items[place]]
    if not claims.quotes_chances:
        why = (
            Text("its gaps were filled in", "补齐缺失值")
            if has_gaps
            else Text("uncertain values turned out otherwise", "计入数据的不确定性")
        )
        return Text(f"{name.en} could rank first if {why.en}.", f"若{why.zh}，{name.zh}可能排名第一。")
    if not has_gaps:
        return Text(
            f"{name.en} is first in {odds} of the draws.", f"模拟中{name.zh}排名第一的概率为 {odds}。"
        )
    return Text(
        f"{name.en} has gaps, which score as the worst case; with them drawn, it is first in {odds} of the "
        "draws, so they are worth filling.",
        f"{name.zh}的缺失值按最差情况计分；若取其他可能的值，其排名第一的概率为 {odds}，建议补齐。",
    )


def _assessors(stratum: Stratum) -> Text:
    """Whether their own totals have the same leader. Only those who scored the first two can tell."""
    agreement, leader = stratum.result.assessors, stratum.id(0)
    if not agreement or len(stratum) < 2 or stratum.ranks[1] == 1:
        return NOTHING
    if not (agreement.differences or agreement.icc):  # they may only have shared out the cells
        return NOTHING
    others, name = stratum.ids(range(1, len(stratum))), quoted(leader)
    able = {who: ranks for who, ranks in agreement.ranks.items() if leader in ranks and others[0] in ranks}
    if dissenting := [who for who, ranks in able.items() if ranks[leader] > 1 or 1 in map(ranks.get, others)]:
        who = named(dissenting)
        return Text(
            f"The own totals of {who.en} do not put {name.en} first alone.",
            f"按评价人{who.zh}各自的总分，{name.zh}并非单独第一。",
        )
    if absent := [who for who in agreement.names if who not in able]:
        who = named(absent)
        return Text(f"{who.en} did not score both of the first two.", f"评价人{who.zh}未对前两名都作出评价。")
    return Text(
        f"Each assessor's own totals put {name.en} first too.",
        f"按每位评价人各自的总分，{name.zh}也都排名第一。",
    )
