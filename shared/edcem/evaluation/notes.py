"""What a reader should know before trusting a ranking."""

from collections.abc import Iterator, Sequence

import numpy as np

from edcem.arrays import Floats, Mask
from edcem.documents.document import Block
from edcem.evaluation.model import Model
from edcem.evaluation.observations import Observations
from edcem.evaluation.value_text import indicator_units, shown
from edcem.language import NOTHING, Text, listed, quoted
from edcem.problems import Note
from edcem.schemes.scheme import Scheme

FEW_ITEMS = 10


def _named(names: Sequence[str], chosen: Mask | np.ndarray) -> Text:
    positions = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
    return listed([names[position] for position in positions[:8]], total=len(positions))


def gap_notes(ids: Sequence[str], filled: Block, insufficient: Mask) -> Iterator[Note]:
    """Which columns had gaps, and which items rest on many."""
    if cells := int(np.count_nonzero(filled.values)):
        columns = _named(filled.names, np.flatnonzero(filled.values.any(axis=1)))
        were = "gap was" if cells == 1 else "gaps were"
        text = Text(
            f"{cells:,} {were} filled as the worst case, in {columns.en}.",
            f"{columns.zh}中共 {cells:,} 个缺失值已按最差情况填补。",
        )
        yield Note("filled", text)
    if insufficient.any():
        items = _named(ids, insufficient)
        text = Text(
            f"Many gaps: over 30% of the weight rests on gaps for {items.en}.",
            f"数据缺失较多：{items.zh}的缺失指标权重占比超过 30%。",
        )
        yield Note("insufficient-evidence", text)


def unranked_notes(observations: Observations, totals: Floats) -> Iterator[Note]:
    """Which items have no rank, and why."""
    ids, ranked = observations.ids, observations.ranked
    if not ranked.all():
        items = _named(ids, ~ranked)
        yield Note(
            "vetoed", Text(f"Vetoed, and so not ranked: {items.en}.", f"{items.zh}被一票否决，不参与排名。")
        )
    if (void := np.isnan(totals)).any():
        items = _named(ids, void)
        text = Text(
            f"Not ranked, since no indicator applies: {items.en}.", f"{items.zh}没有适用的指标，不参与排名。"
        )
        yield Note("nothing-applies", text)


def within_stratum(scheme: Scheme, stratum: str) -> Text:
    """What opens a sentence about one stratum; nothing if the scheme has no `within`."""
    name = quoted(stratum)
    return Text(f"Within {name.en}:", f"{name.zh}类别：") if scheme.within else NOTHING


def model_notes(model: Model, observations: Observations, outside: Mask) -> Iterator[Note]:
    """What each stratum's curves cannot tell. `outside` marks values beyond the training range."""
    for code, (stratum, items) in enumerate(zip(model.strata, observations.members(), strict=True)):
        for note in _curve_notes(model, code, observations.ids, items, outside) if len(items) else ():
            yield Note(note.code, within_stratum(model.scheme, stratum) + note.text, note.subject)


def _curve_notes(
    model: Model, stratum: int, ids: Sequence[str], items: np.ndarray, outside: Mask
) -> Iterator[Note]:
    curves = model.curves[stratum]
    centres, indicators = np.diff(curves.starts), model.scheme.indicators
    names = [indicator.name for indicator in indicators]
    if curves.items < FEW_ITEMS and centres.any():
        text = Text(
            f"The model was trained on only {curves.items} {'item' if curves.items == 1 else 'items'}. "
            f"With fewer than {FEW_ITEMS}, one item more or less can change the scores a good deal.",
            f"参比药品仅 {curves.items} 个。少于 {FEW_ITEMS} 个时，增减一个药品即可能明显改变得分。",
        )
        yield Note("few-items", text)
    for position in np.flatnonzero(centres == 1):
        own = curves.scores[curves.starts[position]]
        if model.reference and abs(model.reference[stratum].means[position] - own) > 1e-5:
            continue  # its one value sets the items that reported it apart from those with a gap
        name = quoted(names[position])
        text = Text(
            f"{name.en} does not vary in the training table, so it does not tell those items apart.",
            f"{name.zh}在参比药品中没有差异，无法区分这些药品。",
        )
        yield Note("constant", text, names[position])
    if not outside.any():
        return
    outside = outside[:, items]
    for position in np.flatnonzero(outside.any(axis=1) & (centres > 0)):
        name, which = quoted(names[position]), _named(ids, items[outside[position]])
        unit = indicator_units(model.scheme, model.units)[position]
        low, high = (shown(end, unit) for end in curves.ends[position, :2])
        span = Text(f" ({low} to {high})", f"（{low} 至 {high}）")
        if any(column.labels for column in indicators[position].columns()):
            span = NOTHING
        near = Text("at or near ", "或接近") if curves.margins[position] else NOTHING
        text = Text(
            f"{name.en} is outside the training range{span.en} for {which.en}, "
            f"and scores {near.en}0 or 100 there.",
            f"{which.zh}的{name.zh}超出参比药品的范围{span.zh}，得分为{near.zh} 0 分或 100 分。",
        )
        yield Note("outside-range", text, names[position])
