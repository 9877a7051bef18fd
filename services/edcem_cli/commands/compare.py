"""edcem compare"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from edcem.changes.wording import PARTS, PARTS_NOTE, cell_texts, rank_text, tier_text
from edcem.formatting import percent, score, signed
from edcem.language import Text
from edcem_cli.options import INPUT, REPORTS, result_options
from edcem_cli.output import Output
from edcem_cli.terminal import MOST_ROWS, show, show_table

if TYPE_CHECKING:
    from edcem.documents.document import Document

_MEDICINE, _INDICATOR = Text("Medicine", "药品"), Text("Indicator", "指标")
_BEFORE, _NOW = Text("Before", "上次"), Text("Now", "本次")


@click.command(
    "compare",
    help=str(
        Text(
            "Say what changed between two results saved as JSON, and why.",
            "比较两次保存为 JSON 的结果，说明变化及其原因。",
        )
    ),
)
@click.argument("old", type=INPUT)
@click.argument("new", type=INPUT)
@result_options(*REPORTS)
def command(old: Path, new: Path, output: Output) -> None:
    from edcem.changes.api import compare_runs

    changes = compare_runs(old, new)
    if output.report:
        from edcem.reports.api import changes_report

        output.save(changes_report(changes, output.report))
    output.deliver(changes, show_changes)


def show_changes(changes: "Document") -> None:
    """Print what `compare_runs` found."""
    head, items = changes.head, changes.take(slice(MOST_ROWS)).records()
    show(f"{Text.from_fields(head, 'summary')}\n")
    columns: dict[Text, list[object]] = {
        _MEDICINE: [one["id"] for one in items],
        Text("Rank", "排名"): [rank_text(one) for one in items],
        _BEFORE: [score(one["old_total"], head["cutoffs"]) for one in items],
        _NOW: [score(one["total"], head["cutoffs"]) for one in items],
        Text("Change", "变化"): [signed(one["total_change"]) for one in items],
    }
    for key, name in PARTS.items() if head["has_split"] else ():
        columns[name] = [signed(one["split"] and one["split"][key]) for one in items]
    if any(map(tier_text, items)):
        columns[Text("Tier", "推荐分级")] = [tier_text(one) for one in items]
    show_table(list(columns), zip(*columns.values(), strict=True), len(changes))
    if head["has_split"]:
        show(f"\n{PARTS_NOTE}")
    if cells := [(one["id"], cell["column"], *cell_texts(cell)) for one in items for cell in one["cells"]]:
        show(Text("\nCells that changed", "\n有变动的数据"))
        show_table([_MEDICINE, _INDICATOR, _BEFORE, _NOW], cells[:MOST_ROWS], len(cells))
    if weights := [(one["name"], percent(one["old"], 2), percent(one["new"], 2)) for one in head["weights"]]:
        show(Text("\nWeights that changed", "\n有变动的权重"))
        show_table([_INDICATOR, _BEFORE, _NOW], weights)
