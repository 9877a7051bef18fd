"""Why an item has its total: what each indicator adds, and its strengths and weaknesses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from edcem.analysis.explanations.rank_improvements import find_lifts
from edcem.analysis.findings import Explanation, Lift, Line, known
from edcem.analysis.strata import Stratum, item_weights
from edcem.analysis.wording import among_training, named, total_of, typed_cells
from edcem.arrays import Floats, Integers
from edcem.evaluation.result import MOST_ON_GAPS, Evaluation
from edcem.evaluation.totals import TIE, Hierarchy
from edcem.formatting import chance
from edcem.language import NOTHING, Text, listed, quoted

_MOST_NAMED = 3
_NOTABLE = 10  # points from the training items' mean score, for a strength or a weakness


@dataclass(frozen=True, slots=True)
class Account:
    """What is said of one item. Its fields are columns of the document."""

    typed: tuple[str, ...]
    sources: tuple[str | None, ...]
    strengths: tuple[str, ...]
    weaknesses: tuple[str, ...]
    summary: Text
    lift_summary: Text
    lifts: tuple[Lift, ...]


def accounts(stratum: Stratum, items: Integers) -> Iterator[Account]:
    """`items` are positions in the table. They belong to the stratum, but need not be ranked."""
    result, names = stratum.result, [indicator.name for indicator in stratum.scheme.indicators]
    scores, ranked = result.indicator_scores.take(items, axis=1), result.ranks[items] > 0
    lead = np.nan_to_num(scores - stratum.usual_scores[:, None])
    edges = np.where(np.abs(lead) >= _NOTABLE, lead * item_weights(stratum.hierarchy, scores), 0)
    strengths, weaknesses = (_largest(side, names) for side in (edges, -edges))
    lifts = iter(find_lifts(stratum, stratum.places_of(items[ranked])) if ranked.any() else ())
    unranked = (Text("It has no rank to improve.", "不参与排名。"), ())
    sources = result.prepared.observations.sources
    for item, typed, strong, weak in zip(
        items.tolist(), _typed(result, stratum.hierarchy, items), strengths, weaknesses, strict=True
    ):
        cited = tuple(
            sources[at][item] or None if at in sources else None for at in range(len(names) * bool(sources))
        )
        summary = _position(stratum, item) + _merits(strong, weak) + _evidence(result.on_gaps[item])
        yield Account(typed, cited, strong, weak, summary, *(next(lifts) if result.ranks[item] else unranked))


def explanation(stratum: Stratum, item: int) -> Explanation:
    """One item in full: its summary, a line for each indicator, and its lifts."""
    result, (account,) = stratum.result, accounts(stratum, np.array([item]))
    scores, prepared = result.indicator_scores[:, item], result.prepared.indicators
    weights = item_weights(stratum.hierarchy, scores[:, None])[:, 0].tolist()
    filled = set(stratum.hierarchy.owners[prepared.filled[:, item]].tolist())
    lines = tuple(
        Line(
            indicator.name,
            account.typed[at],
            known(prepared.values[at, item]),
            known(scores[at]),
            weights[at],
            weights[at] * (known(scores[at]) or 0.0),
            at in filled,
            account.sources[at] if account.sources else None,
        )
        for at, indicator in enumerate(stratum.scheme.indicators)
    )
    return Explanation(
        result.ids[item],
        int(result.ranks[item]) or None,
        known(result.totals[item]),
        float(result.on_gaps[item]),
        account.summary,
        account.strengths,
        account.weaknesses,
        lines,
        account.lift_summary,
        account.lifts,
    )


def _largest(edges: Floats, names: Sequence[str]) -> list[tuple[str, ...]]:
    """For each item, the indicators with the greatest edges above 0."""
    order = np.argsort(-edges.round(9), axis=0, kind="stable")[:_MOST_NAMED]
    counts = (edges > 0).sum(axis=0).tolist()
    return [
        tuple(names[at] for at in row[:count]) for row, count in zip(order.T.tolist(), counts, strict=True)
    ]


def _typed(result: Evaluation, hierarchy: Hierarchy, items: Integers) -> Iterator[tuple[str, ...]]:
    columns = []
    for position in range(len(result.scheme.indicators)):
        fields = np.flatnonzero(hierarchy.owners == position).tolist()
        cells = [typed_cells(result, field, items) for field in fields]
        names = [result.scheme.columns[field][1].name for field in fields]
        columns.append(
            cells[0] if len(fields) == 1 else [_sources(names, row) for row in zip(*cells, strict=True)]
        )
    return zip(*columns, strict=True)


def _sources(names: Sequence[str], cells: Sequence[str]) -> str:
    parts = (f"{name}: {cell or '—'}" for name, cell in zip(names, cells, strict=True))
    return "; ".join(parts) if any(cells) else ""


def _position(stratum: Stratum, item: int) -> Text:
    result, count = stratum.result, len(stratum)
    if not (rank := int(result.ranks[item])):
        met = zip(stratum.scheme.vetoes, result.prepared.observations.vetoed[:, item], strict=True)
        if reasons := [veto.describe() for veto, vetoed in met if vetoed]:
            why = listed(reasons)
            return Text(f"Vetoed, and so not ranked: {why.en}.", f"因{why.zh}被一票否决，不参与排名。")
        return Text("Not ranked, since no indicator applies.", "没有适用的指标，不参与排名。")
    total, tied = total_of(result, item), rank < count and stratum.ranks[rank] == rank
    if (standing := among_training(result, item)).en and count == 1:
        return Text(f"It has {total} points.", f"总分 {total}。") + standing
    name = quoted(result.model.strata[stratum.code])
    where = Text(f" within {name.en}", f"{name.zh}类别的") if stratum.scheme.within else NOTHING
    verb = Text("Shares rank", "并列") if tied else Text("Ranks", "排名")
    return (
        Text(
            f"{verb.en} {rank:,} of {count:,}{where.en}, with {total} points.",
            f"总分 {total}，在{where.zh} {count:,} 个药品中{verb.zh}第 {rank:,}。",
        )
        + standing
    )


def _merits(strengths: Sequence[str], weaknesses: Sequence[str]) -> Text:
    strong, weak = named(strengths), named(weaknesses)
    return (Text(f"Strongest on {strong.en}.", f"优势在于{strong.zh}。") if strengths else NOTHING) + (
        Text(f"Weakest on {weak.en}.", f"短板在于{weak.zh}。") if weaknesses else NOTHING
    )


def _evidence(on_gaps: float) -> Text:
    if not on_gaps:
        return NOTHING
    part = chance(on_gaps)
    if on_gaps > MOST_ON_GAPS + TIE:
        return Text(
            f"Many gaps: {part} of its weight rests on them.",
            f"数据缺失较多：缺失指标权重占比 {part}。",
        )
    return Text(f"Gaps carry {part} of its weight.", f"缺失指标权重占比 {part}。")
