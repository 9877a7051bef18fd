"""The few values that decided a result, with their sources."""

from collections.abc import Iterator

import numpy as np

from edcem.analysis.findings import StratumFindings
from edcem.arrays import Floats, Integers
from edcem.evaluation.totals import TIE
from edcem.formatting import out_of, points, signed
from edcem.language import LANGUAGES, NOTHING, Text
from edcem.reports.content.gaps import FILLED, filled_indicators
from edcem.reports.content.values import typed_values, with_unit_name
from edcem.reports.content.view import INDICATOR, View
from edcem.reports.outline import Block, Heading, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import COLON, SEMICOLON, Words, bracketed, joined, said, shortened

_MOST_VALUES, _MOST_STRATA, _MOST_CHARACTERS = 6, 2, 70


def blocks(view: View) -> Iterator[Block]:
    """For each of the largest strata, what sets its first item apart from its second."""
    pairs = sorted(view.leaders(2), key=lambda pair: -pair[0].ranked)[:_MOST_STRATA]
    if pairs:
        yield Heading(Text("The values that decided it", "主要依据"))
    for stratum, items in pairs:
        yield _table(view, stratum, items, _MOST_VALUES // len(pairs))


def _table(view: View, stratum: StratumFindings, items: Integers, most: int) -> Block:
    result, facts = view.result, view.analysis.indicators
    title, heading, apart = _differences(view, items)
    order = [at for at in np.argsort(-np.abs(apart).round(9), kind="stable").tolist() if abs(apart[at]) > TIE]
    if not (chosen := order[:most]):
        none = Text("No indicator makes a difference.", "各指标均无分差。")
        return Paragraph(view.placed(Text(f"{title.en}.", f"{title.zh}：") + none, stratum))
    typed, filled = [typed_values(view, at, items) for at in chosen], filled_indicators(result, items)[chosen]
    columns = [
        ReportColumn(
            INDICATOR, [with_unit_name(shortened(facts[at].name, 40), facts[at].unit) for at in chosen]
        )
    ]
    for side, item in enumerate(items.tolist()):
        cells = [_cell(view, at, item, row[side]) for at, row in zip(chosen, typed, strict=True)]
        columns.append(ReportColumn(view.name(item, 40), cells, filled=filled[:, side]))
    columns.append(ReportColumn(heading, apart[chosen], "signed"))
    note = NOTHING
    if rest := order[most:]:
        others = signed(float(apart[rest].sum()))
        note = Text(
            f"The other {len(rest):,} that differ sum to {others}.",
            f"其余 {len(rest):,} 项的分差合计 {others}。",
        )
    sources = result.prepared.observations.sources
    if not any(sources[at][item] for at in chosen if at in sources for item in items.tolist()):
        note += Text("No source was given for these values.", "以上数据未注明来源。")
    return ReportTable(
        view.titled(title, stratum),
        columns,
        FILLED + note if filled.any() else note,
        sheet=Text("Deciding values", "主要依据"),
        across=len(columns),
    )


def _differences(view: View, items: Integers) -> tuple[Text, Text, Floats]:
    """A title, a heading, and each indicator's part in the first item's lead over its benchmark."""
    scores, weights = view.result.indicator_scores[:, items], view.weights(items)
    earned = np.nan_to_num(scores) * weights
    if len(items) == 2:
        title = Text("Where the first two differ most", "前两名差距最大的指标")
        return title, Text("Lead", "分差"), earned[:, 0] - earned[:, 1]
    indicators = [one for one in view.analysis.criteria if not one.group]
    if (means := view.training_means(indicators, items[0])) is not None:
        title = Text(
            "Where it differs most from the training medicines' mean", "与参比药品均值差距最大的指标"
        )
        return (
            title,
            Text("Effect on the total", "对总分的影响"),
            np.nan_to_num(scores[:, 0] - means) * weights[:, 0],
        )
    return (
        Text("Where it loses most", "失分最多的指标"),
        Text("Effect on the total", "对总分的影响"),
        earned[:, 0] - 100 * weights[:, 0],
    )


def _cell(view: View, position: int, item: int, typed: Words) -> Words:
    """A value with its source. Under points it opens with the points, which the value may only repeat."""
    result = view.result
    indicator, sources = result.scheme.indicators[position], result.prepared.observations.sources
    cited = shortened(sources[position][item], _MOST_CHARACTERS) if position in sources else ""
    source = Text(f"source: {cited}", f"来源：{cited}") if cited else None
    value = Text(*(shortened(said(typed, language), _MOST_CHARACTERS) for language in LANGUAGES))
    if not (view.in_points and (marks := indicator.full_marks)):
        return bracketed(value, source)
    earned, columns = result.indicator_scores[position, item] * marks / 100, indicator.columns()
    if indicator.holds_points and value.en == points(earned):
        value = NOTHING
    elif len(columns) == 1 and columns[0].name != indicator.name:
        value = joined([shortened(columns[0].name, 20), value], COLON)
    return bracketed(out_of(earned, marks), joined([value, source], SEMICOLON))
