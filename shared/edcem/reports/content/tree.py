"""The report of a fitted tree."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from edcem.documents.document import Document
from edcem.formatting import percent
from edcem.language import Text, listed, quoted
from edcem.problems import Note
from edcem.reports.charts import MOST_BARS, Axis, Bars, coloured
from edcem.reports.content import frame
from edcem.reports.content.tree_methods import growing, labelling_by, measuring, rows_used, rule_text
from edcem.reports.content.tree_performance import (
    characteristics_table,
    figures_table,
    performance_blocks,
    risk_chart,
)
from edcem.reports.options import ReportOptions
from edcem.reports.outline import Block, Heading, Outline, Paragraph, ReportColumn, ReportTable, TreeFigure
from edcem.reports.wording import joined, shortened
from edcem.trees.figure_names import (
    ACCURACY,
    IF,
    INTERVAL,
    ROWS,
    TARGET,
    conclusion_of,
    limits,
    validation_name,
)
from edcem.trees.model import TreeModel

_MOST_RULES = {"docx": 300, "html": 300, "xlsx": 50_000}
_MOST_VARIABLES = 50
_INTERNAL = Text(
    "Cross-validation tests the tree on this table alone. Validate it on other cases before using it.",
    "交叉验证属于内部验证；投入使用前，应在其他病例中进行外部验证。",
)
_NOT_CAUSES = Text(
    "The rules describe associations in this table, and not causes. A rule that covers few rows is "
    "unreliable.",
    "规则反映的是本数据中的关联，而非因果关系；样本很少的规则不可靠。",
)
_READING = Text(
    "To classify a case, start at the root and follow the branches that it meets, as far as a coloured leaf.",
    "从根节点出发，沿样本所满足的分支前进，到达的着色叶节点即为所判类别。",
)
_DRAWING = Text(
    "Brackets hold the rows of each class, in the order of the key. Of a large tree only the nodes with the "
    'most rows are drawn, and the rest are marked "not drawn".',
    "方括号内为各类别的样本数，顺序同图例。树较大时只画出样本最多的节点，其余标为“未画出”。",
)


def tree_outline(document: Document, options: ReportOptions) -> Outline:
    """What the report of a tree's document says."""
    head, model = document.head, TreeModel.from_document(document)
    summary, tested = head["summary"], head["cross_validation"]
    target, rows, finding = quoted(model.target), summary["rows"], conclusion_of(summary)
    source = validation_name(f"{tested['folds'] if tested else 0}-fold")
    aim = Text(
        f"To find readable rules that predict {target.en} from the other variables of the table.",
        f"从数据中归纳可读的判别规则，用其余变量预测{target.zh}。",
    )
    name = Text(f"Decision tree for {target.en}", f"{target.zh}的决策树")
    blocks = [
        frame.SUMMARY,
        Paragraph(finding, "finding"),
        *([figures_table(tested, source)] if tested else []),
        Paragraph(_described(head, model)),
        *frame.purpose(options, aim),
        Heading(Text("Data", "评价数据")),
        Paragraph(rows_used(rows, summary["left_out"], len(model.classes))),
        characteristics_table(head["characteristics"]),
        frame.PROCESS,
        Paragraph(_methods(head, model), "quotable"),
        frame.RESULTS,
        Heading(Text("The tree", "决策树"), 2),
        Paragraph(_READING),
        TreeFigure(name, model, _DRAWING),
        Heading(Text("Rules", "判别规则"), 2),
        *_rules(document, model, _MOST_RULES[options.format]),
        *(performance_blocks(tested, model.classes, source) if tested else ()),
        *_importance(head),
        frame.CONCLUSION,
        Paragraph(finding),
        *frame.cautions([_INTERNAL, _NOT_CAUSES], [Note.from_dict(note) for note in head["notes"]]),
    ]
    facts = [(TARGET, shortened(model.target, 100)), (ROWS, f"{rows:,}")]
    return Outline(
        options.language,
        options.title or name,
        frame.subtitle(Text("Decision tree report", "决策树分析报告"), options),
        [*facts, *frame.provenance(model.id, head["fingerprint"])],
        blocks,
    )


def _described(head: Mapping[str, Any], model: TreeModel) -> Text:
    summary, used = head["summary"], [one["name"] for one in head["importance"] if one["share"]]
    leaves, depth, right = summary["leaves"], summary["depth"], percent(summary["accuracy"])
    text = Text(
        f"The tree has {leaves:,} {'leaf' if leaves == 1 else 'leaves'} and a depth of {depth:,}, and tests "
        f"{len(model.used):,} of {len(model.features):,} variables.",
        f"决策树有 {leaves:,} 个叶节点，深度为 {depth:,}，用到 {len(model.features):,} 个变量中的 "
        f"{len(model.used):,} 个。",
    )
    if used:
        text += Text(
            f"The most informative: {listed(used[:3]).en}.", f"信息量最大的是{listed(used[:3]).zh}。"
        )
    return text + Text(
        f"It gets {right} of its own training rows right, a figure that usually flatters a tree.",
        f"其训练集准确率为 {right}，这一数字通常偏于乐观。",
    )


def _methods(head: Mapping[str, Any], model: TreeModel) -> Text:
    target, rows, tested = quoted(model.target), head["summary"]["rows"], head["cross_validation"]
    grown = Text(
        f"A decision tree for {target.en} was grown with {frame.SOFTWARE} on {rows:,} rows.",
        f"使用 {frame.SOFTWARE}，以 {rows:,} 行数据构建预测{target.zh}的决策树。",
    )
    text = joined([grown, growing(model.options), labelling_by(model.positive, model.options.risk_threshold)])
    if not tested:
        return text
    folds, among = tested["folds"], tested["rows"]
    validated = Text(
        f"Performance was estimated by stratified {folds}-fold cross-validation on {among:,} rows, growing "
        "the tree afresh in each fold and pooling the predictions.",
        f"在 {among:,} 行数据上以分层 {folds} 折交叉验证估计预测性能：每折重新建树，合并各折的预测结果。",
    )
    return text + validated + measuring(tested)


def _rules(document: Document, model: TreeModel, most: int) -> Iterator[Block]:
    """Those with the most support come first."""
    order = np.argsort(-np.asarray(document.columns["support"]), kind="stable")[:most]
    rules, positive = document.take(order).records(), model.nodes.rule.positive
    note = Text(
        "These figures are from the training rows, so the leaves differ more than they will on new cases. A "
        "row with a gap counts in part.",
        "表中数字来自训练集，各叶节点之间的差异会大于在新病例中的表现。含缺失值的样本按比例计入。",
    )
    if len(document) > most:
        note += Text(
            f"Of {len(document):,} rules, the {most:,} with the most rows are shown. The result as CSV has "
            "all.",
            f"共 {len(document):,} 条规则，仅列出样本最多的 {most:,} 条；全部规则见 CSV 格式的结果。",
        )
    label = quoted(model.positive, 20)
    share = ACCURACY if positive is None else Text(f"Risk of {label.en}", f"{label.zh}的风险")
    columns = [
        ReportColumn(Text("No.", "序号"), np.arange(1, len(rules) + 1), "whole"),
        ReportColumn(IF, [rule_text(rule["conditions"]) for rule in rules]),
        ReportColumn(Text("Then", "判为"), [str(rule["label"]) for rule in rules]),
        ReportColumn(ROWS, [round(rule["support"], 2) for rule in rules], "value"),
        ReportColumn(share, [rule["risk"] for rule in rules], "share"),
        ReportColumn(
            INTERVAL, [limits("risk", (one["risk_low"], one["risk_high"])) for one in rules], "centred"
        ),
    ]
    yield ReportTable(Text("Rules", "判别规则"), columns, note)
    if positive is not None and len(drawn := rules[:MOST_BARS]) > 1:
        yield risk_chart(
            Text(f"Risk of {label.en} by rule (training rows)", f"各规则中{label.zh}的风险（训练集）"),
            [Text(f"Rule {number}", f"规则 {number}") for number in range(1, len(drawn) + 1)],
            [(rule["risk"], rule["risk_low"], rule["risk_high"]) for rule in drawn],
            float(model.nodes.probabilities[0, positive]),
        )


def _importance(head: Mapping[str, Any]) -> Iterator[Block]:
    if not (variables := head["importance"][:_MOST_VARIABLES]):
        return
    name, title = Text("Share of the information gained", "信息增益占比"), Text("Importance", "变量重要性")
    yield Heading(Text("Which variables matter", "变量的重要性"), 2)
    if drawn := [one for one in variables[:MOST_BARS] if one["share"]]:
        shares = np.array([one["share"] for one in drawn])
        yield Bars(
            Text("The variables that gain the most information", "信息增益最大的变量"),
            [shortened(one["name"], 28) for one in drawn],
            coloured([name], shares[None]),
            Axis(name, min(1.2, 0.2 * np.ceil(shares.max() / 0.2 + 0.5)), 0.2, "share"),
            sums="share",
        )
    if tested := head["cross_validation"]:
        chosen = [f"{one['folds']}/{tested['folds']}" for one in variables]
        columns = [
            ReportColumn(Text("Variable", "变量"), [one["name"] for one in variables]),
            ReportColumn(name, [one["share"] for one in variables], "share"),
            ReportColumn(Text("Folds that chose it", "入选折数"), chosen, "centred"),
        ]
        note = Text(
            "A variable that few folds choose owes its place in the tree partly to chance.",
            "入选折数少的变量，其入树带有偶然性。",
        )
        yield ReportTable(title, columns, note)
