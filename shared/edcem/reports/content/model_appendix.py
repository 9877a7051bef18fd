"""The appendix on what the model learned."""

from collections.abc import Iterator

from edcem.evaluation.value_text import shown
from edcem.language import Text
from edcem.reports.content.view import INDICATOR, SCORE, View
from edcem.reports.outline import Block, Cell, Heading, ReportColumn, ReportTable

_MOST_CENTRES, _MOST_CENTRES_ON_PAPER = 100_000, 600


def blocks(view: View) -> Iterator[Block]:
    """The centres, shares and scores that the model learned."""
    model, most = view.result.model, _MOST_CENTRES_ON_PAPER if view.paged else _MOST_CENTRES
    rows: list[tuple[Cell, ...]] = []
    for stratum, curves in zip(model.strata, model.curves, strict=True):
        for position, facts in enumerate(view.analysis.indicators):
            part = curves.part(position)
            learned = (
                array[part][: most - len(rows)].tolist()
                for array in (curves.centres, curves.shares, curves.scores)
            )
            labels = {number: label for label, number in reversed(facts.labels)}
            for centre, share, score in zip(*learned, strict=True):
                text = labels.get(centre) or shown(centre, facts.unit, 15 if facts.kind == "discrete" else 5)
                rows.append((stratum, facts.name, text, share, score))
    if not rows:
        return
    strata, names, centres, shares, scores = zip(*rows, strict=True)
    count = sum(len(curves.centres) for curves in model.curves)
    cut = Text(
        f"Of {count:,} centres, the first {most:,} are shown. The saved model has all.",
        f"共 {count:,} 个中心，仅列出前 {most:,} 个；全部见保存的模型文件。",
    )
    columns = [
        *view.stratum_column(strata),
        ReportColumn(INDICATOR, names),
        ReportColumn(Text("Centre", "中心"), centres, "value"),
        ReportColumn(Text("Share", "占比"), shares, "share"),
        ReportColumn(SCORE, scores, "score"),
    ]
    yield Heading(Text("The scoring model", "评分模型"), kind="appendix")
    title = Text("Centres, shares and scores", "各指标的中心、占比与得分")
    yield ReportTable(
        title, columns, cut if count > most else "", len(columns) - 3, Text("Model", "评分模型")
    )
