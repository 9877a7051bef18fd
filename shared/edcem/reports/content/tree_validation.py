"""The report of a tree's validation on another table."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from edcem.documents.document import Document
from edcem.language import Text, quoted
from edcem.problems import Note
from edcem.reports.charts import MOST_BARS
from edcem.reports.content import frame
from edcem.reports.content.tree_methods import labelling_by, measuring, rows_used, rule_text
from edcem.reports.content.tree_performance import (
    characteristics_table,
    figures_table,
    performance_blocks,
    risk_chart,
)
from edcem.reports.options import ReportOptions
from edcem.reports.outline import Block, Heading, Outline, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import joined, shortened
from edcem.trees.figure_names import IF, INTERVAL, ROWS, TARGET, conclusion_of, limits

_SOURCE = Text("validation rows", "验证集")
_CAUTIONS = (
    Text(
        "The validation is external only if none of these cases was among those that the tree was grown on.",
        "只有这些病例均未参与建树时，本次验证才属于外部验证。",
    ),
    Text(
        "Predictive values and net benefit hold for populations in which the outcome is as common as here.",
        "预测值与净获益仅适用于结局发生率与本数据相近的人群。",
    ),
)


def validation_outline(document: Document, options: ReportOptions) -> Outline:
    """What the report of a validation's document says."""
    head = document.head
    target, finding, rows = quoted(head["model"]["target"]), conclusion_of(head), head["rows"]
    aim = Text(
        f"To test how well a decision tree that was grown earlier predicts {target.en} in another table.",
        f"检验已建立的决策树在另一份数据中预测{target.zh}的能力。",
    )
    applied = Text(
        f"The tree was applied, unchanged, to {rows:,} rows with {frame.SOFTWARE}.",
        f"使用 {frame.SOFTWARE}，将该决策树原样应用于 {rows:,} 行数据。",
    )
    methods = [applied, labelling_by(head["positive"], head["risk_threshold"]), measuring(head)]
    blocks = [
        frame.SUMMARY,
        Paragraph(finding, "finding"),
        figures_table(head, _SOURCE),
        *frame.purpose(options, aim),
        Heading(Text("Data", "评价数据")),
        Paragraph(rows_used(rows, head["left_out"], len(head["classes"]))),
        characteristics_table(head["characteristics"]),
        frame.PROCESS,
        Paragraph(joined(methods), "quotable"),
        frame.RESULTS,
        *performance_blocks(head, head["classes"], _SOURCE),
        *_leaves(head),
        frame.CONCLUSION,
        Paragraph(finding),
        *frame.cautions(_CAUTIONS, [Note.from_dict(note) for note in head["notes"]]),
    ]
    facts = [(TARGET, shortened(head["model"]["target"], 100)), (ROWS, f"{rows:,}")]
    return Outline(
        options.language,
        options.title or Text(f"Validation of a tree for {target.en}", f"{target.zh}决策树的验证"),
        frame.subtitle(Text("Validation report", "模型验证报告"), options),
        [*facts, *frame.provenance(head["model"]["id"], head["fingerprint"])],
        blocks,
    )


def _leaves(head: Mapping[str, Any]) -> Iterator[Block]:
    if len(leaves := head["leaves"]) < 2:
        return
    yield Heading(Text("Risk in each leaf", "各叶节点的风险"), 2)
    yield ReportTable(
        Text("Predicted and observed risk", "预测风险与实际风险"),
        [
            ReportColumn(Text("No.", "序号"), np.arange(1, len(leaves) + 1), "whole"),
            ReportColumn(IF, [rule_text(leaf["conditions"]) for leaf in leaves]),
            ReportColumn(ROWS, [leaf["rows"] for leaf in leaves], "whole"),
            ReportColumn(Text("Predicted", "预测风险"), [leaf["predicted"] for leaf in leaves], "share"),
            ReportColumn(Text("Observed", "实际风险"), [leaf["observed"] for leaf in leaves], "share"),
            ReportColumn(INTERVAL, [limits("risk", (one["low"], one["high"])) for one in leaves], "centred"),
        ],
        Text(
            "The leaves with the most rows come first. A row that lacks a tested value is in no leaf.",
            "按样本数从多到少排列；缺少所需变量的样本不计入任何叶节点。",
        ),
        sheet=Text("Leaves", "叶节点"),
    )
    yield risk_chart(
        Text("Observed risk in the largest leaves", "主要叶节点的实际风险"),
        [Text(f"No. {number}", f"序号 {number}") for number in range(1, len(leaves[:MOST_BARS]) + 1)],
        [(leaf["observed"], leaf["low"], leaf["high"]) for leaf in leaves[:MOST_BARS]],
        head["by_class"][0]["rows"] / head["rows"],
    )
