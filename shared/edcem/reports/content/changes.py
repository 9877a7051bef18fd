"""What changed since an earlier run, from the document that `compare_runs` gives."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from edcem.changes.wording import PARTS, PARTS_NOTE, cell_texts, rank_text, tier_text
from edcem.documents.document import Document
from edcem.documents.readable import HEADERS
from edcem.language import NOTHING, Text
from edcem.problems import Note
from edcem.reports.content import frame
from edcem.reports.content.view import INDICATOR, MEDICINE, RANK, TIER, TOTAL
from edcem.reports.options import ReportOptions
from edcem.reports.outline import Block, Outline, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import joined, shortened

TITLE = Text("Changes since the last run", "与上次评价的比较")
_BEFORE, _NOW = Text("Before", "上次"), Text("Now", "本次")


def changes_outline(changes: Document, options: ReportOptions) -> Outline:
    """A report of the changes alone."""
    old, new = changes.head["old"], changes.head["new"]
    facts = [
        (Text("Earlier model", "上次的模型指纹"), old["model"] or "—"),
        (Text("Later model", "本次的模型指纹"), new["model"] or "—"),
        frame.SOFTWARE_FACT,
    ]
    subtitle = frame.subtitle(shortened(new["name"], 100), options)
    return Outline(options.language, options.title or TITLE, subtitle, facts, [*blocks(changes)], cover=False)


def summary(changes: Document) -> Text:
    """The changes in a few sentences, with any notes on them."""
    head = changes.head
    return joined([Text.from_fields(head, "summary"), *(Note.from_dict(one).text for one in head["notes"])])


def blocks(changes: Document) -> Iterator[Block]:
    """The summary, each item's change and its parts, the cells that changed, and the weights that did."""
    items = changes.records()
    yield Paragraph(summary(changes))
    yield table(changes, items)
    if cells := [(item["id"], cell["column"], *cell_texts(cell)) for item in items for cell in item["cells"]]:
        columns = list(map(ReportColumn, (MEDICINE, INDICATOR, _BEFORE, _NOW), zip(*cells, strict=True)))
        yield ReportTable(Text("Cells that changed", "有变动的数据"), columns)
    if weights := changes.head["weights"]:
        columns = [
            ReportColumn(INDICATOR, [one["name"] for one in weights]),
            ReportColumn(_BEFORE, [one["old"] for one in weights], "weight"),
            ReportColumn(_NOW, [one["new"] for one in weights], "weight"),
        ]
        note = Text("Each is the indicator's part of the total.", "表中为各指标的组合权重。")
        yield ReportTable(Text("Weights that changed", "有变动的权重"), columns, note)


def table(changes: Document, items: Sequence[Mapping[str, Any]], note: Text = NOTHING) -> ReportTable:
    """These of the changes' items, with their ranks, totals and tiers, and the parts of each change."""
    cutoffs = changes.head["cutoffs"]
    keys = [
        ReportColumn(HEADERS[key], [one[key] for one in items])
        for key in ("within", "institution")
        if key in changes.columns
    ]
    keys.append(ReportColumn(MEDICINE, [shortened(one["id"], 200) for one in items]))
    columns = [
        *keys,
        ReportColumn(RANK, list(map(rank_text, items)), "centred"),
        ReportColumn(
            Text("Total before", "上次总分"), [one["old_total"] for one in items], "score", cutoffs=cutoffs
        ),
        ReportColumn(TOTAL, [one["total"] for one in items], "score", cutoffs=cutoffs),
        ReportColumn(Text("Change", "变化"), [one["total_change"] for one in items], "signed"),
    ]
    if changes.head["has_split"]:
        columns += [
            ReportColumn(name, [one["split"] and one["split"][key] for one in items], "signed")
            for key, name in PARTS.items()
        ]
        note = PARTS_NOTE + note
    if any(tiers := list(map(tier_text, items))):
        columns.append(ReportColumn(TIER, tiers, "centred"))
    return ReportTable(
        Text("Each medicine's change", "各药品的变化"), columns, note, len(keys), across=len(columns)
    )
