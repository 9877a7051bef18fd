"""The report of a comparison of models on held-out rows."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from edcem.documents.document import Document
from edcem.language import Text, quoted
from edcem.problems import Note
from edcem.reports.charts import Axis, Forest
from edcem.reports.content import frame
from edcem.reports.content.tree_methods import grouping, growing, labelling_by, rows_used
from edcem.reports.content.tree_performance import confusion_table
from edcem.reports.options import ReportOptions
from edcem.reports.outline import Block, Heading, Outline, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import COMMA, joined, shortened
from edcem.trees.figure_names import (
    CLASS,
    INTERVAL,
    MODEL,
    ROWS,
    TARGET,
    VALIDATION,
    conclusion_of,
    limits,
    printed,
    validation_name,
)
from edcem.trees.options import TreeOptions

Result = dict[str, Any]  # a row of the document

_ACCURACY = Text("Test accuracy", "测试集准确率")
_CAUTIONS = (
    Text(
        "Where two intervals overlap widely, the order of the two models may be chance. Do not quote only "
        "the best split.",
        "两个模型的置信区间大幅重叠时，其先后可能出于偶然；不应只引用结果最好的一次划分。",
    ),
    Text(
        "The test rows come from the same table as the training rows. Accuracy elsewhere may be lower.",
        "测试数据与训练数据来自同一张表，在其他人群中的准确率可能更低。",
    ),
)


def comparison_outline(document: Document, options: ReportOptions) -> Outline:
    """What the report of a comparison's document says."""
    head, results = document.head, document.records()
    for result in results:
        model = head["models"][result["model"]]
        result["name"] = Text.from_fields(model, "name")
    # Cross-validation comes last if it was run, and tests every row.
    main = [result for result in results if result["validation"] == results[-1]["validation"]]
    target, how, finding = quoted(head["target"]), _validation(main[0]), conclusion_of(head)
    classes, sizes = list(map(str, head["classes"])), np.sum(main[0]["confusion"], axis=1)
    aim = Text(
        f"To measure how well a decision tree predicts {target.en} on rows that it was not trained on, "
        "beside other models and a baseline.",
        f"在未参与训练的数据上评估决策树预测{target.zh}的准确程度，并与其他模型及基线比较。",
    )
    blocks = [
        frame.SUMMARY,
        Paragraph(finding, "finding"),
        *([_chart(main, "auc", Text("AUC", "AUC"))] if main[0]["auc"] is not None else []),
        *frame.purpose(options, aim),
        Heading(Text("Data", "评价数据")),
        Paragraph(rows_used(head["rows"], head["left_out"], len(classes))),
        ReportTable(
            Text(f"Test rows by class ({how.en})", f"各类别的测试样本数（{how.zh}）"),
            [
                ReportColumn(CLASS, classes),
                ReportColumn(ROWS, sizes, "whole"),
                ReportColumn(Text("Share", "占比"), sizes / sizes.sum(), "share"),
            ],
            sheet=Text("Classes", "类别构成"),
        ),
        frame.PROCESS,
        Paragraph(_methods(head, results), "quotable"),
        frame.RESULTS,
        Heading(Text("Accuracy and AUC", "准确率与 AUC"), 2),
        _accuracy(results),
        _chart(main, "accuracy", _ACCURACY),
        *_by_class(results if options.format == "xlsx" else main, main[0], classes),
        frame.CONCLUSION,
        Paragraph(finding),
        *frame.cautions(_CAUTIONS, [Note.from_dict(note) for note in head["notes"]]),
    ]
    facts = [
        (TARGET, shortened(head["target"], 100)),
        (ROWS, f"{head['rows']:,}"),
        (Text("Seed", "随机种子"), str(head["seed"])),
    ]
    return Outline(
        options.language,
        options.title or Text(f"Models that predict {target.en}", f"{target.zh}的预测模型比较"),
        frame.subtitle(Text("Model comparison report", "模型比较报告"), options),
        [*facts, *frame.provenance(None, head["fingerprint"])],
        blocks,
    )


def _validation(result: Result) -> Text:
    return validation_name(result["validation"])


def _estimate(result: Result, figure: str) -> list[float]:
    """A model's AUC or test accuracy, and its two limits."""
    keys = ("auc", "auc_low", "auc_high") if figure == "auc" else ("test_accuracy", "low", "high")
    return [result[key] for key in keys]


def _methods(head: dict[str, Any], results: Sequence[Result]) -> Text:
    models = joined(dict.fromkeys(result["name"] for result in results), COMMA)
    ways = joined(dict.fromkeys(map(_validation, results)), COMMA)
    return joined(
        [
            Text(
                f"These models were compared with {frame.SOFTWARE}: {models.en}. Rows were held out by "
                f"class, with the seed {head['seed']} and alike for every model: {ways.en}.",
                f"使用 {frame.SOFTWARE} 比较以下模型：{models.zh}。"
                f"按类别分层留出测试数据（随机种子 {head['seed']}），各模型所用数据相同，"
                f"验证方式为 {ways.zh}。",
            ),
            growing(TreeOptions(**head["options"])),
            labelling_by(head["positive"], head["options"]["risk_threshold"]),
            Text(
                "The other trees differ only in their criterion. Logistic regression and the SVM (radial "
                "kernel) are scikit-learn's, with inputs filled and standardised from the training rows "
                "alone. Intervals are Wilson's for accuracy and DeLong's for the AUC. A model is called the "
                "best only if a paired comparison puts its AUC above every other's (P<0.01).",
                "其余决策树仅划分准则不同。逻辑回归与支持向量机（径向基核）由 scikit-learn 实现，"
                "缺失值填补与标准化仅依据训练数据。准确率与 AUC 的置信区间分别按 Wilson 法和 DeLong 法计算。"
                "仅当配对比较显示某模型的 AUC 高于其余各模型（P<0.01）时，才称其为最优。",
            ),
            grouping(head["groups"]),
        ]
    )


def _chart(results: Sequence[Result], figure: str, name: Text) -> Forest:
    """The last result is the baseline's, which the vertical line marks."""
    how, estimates = _validation(results[0]), [_estimate(result, figure) for result in results]
    values, lows, highs = np.array(estimates).T
    return Forest(
        Text(
            f"{name.en} of each model ({how.en})", f"各模型的{' ' * name.zh.isascii()}{name.zh}（{how.zh}）"
        ),
        [result["name"] for result in results],
        values,
        lows,
        highs,
        Axis.covering(name, min(lows.min(), 0.9), highs.max(), "value" if figure == "auc" else "share"),
        [f"{printed(figure, value)} ({limits(figure, interval)})" for value, *interval in estimates],
        Text(
            "The bars are 95% intervals, and the vertical line is the baseline.",
            "横线为 95% 置信区间，竖线为基线。",
        ),
        values[-1],
    )


def _accuracy(results: Sequence[Result]) -> ReportTable:
    columns = [
        ReportColumn(VALIDATION, list(map(_validation, results))),
        ReportColumn(MODEL, [result["name"] for result in results]),
        ReportColumn(
            Text("Training accuracy", "训练集准确率"), [one["train_accuracy"] for one in results], "share"
        ),
        ReportColumn(
            Text("Right / tested", "判对 / 测试"),
            [f"{r['test_correct']}/{r['test_rows']}" for r in results],
            "centred",
        ),
        ReportColumn(_ACCURACY, [result["test_accuracy"] for result in results], "share"),
        ReportColumn(
            INTERVAL, [limits("accuracy", _estimate(one, "accuracy")[1:]) for one in results], "centred"
        ),
        ReportColumn("AUC", [result["auc"] for result in results], "ratio"),
        ReportColumn(
            Text("Its 95% CI", "AUC 置信区间"),
            [limits("auc", _estimate(one, "auc")[1:]) for one in results],
            "centred",
        ),
    ]
    return ReportTable(
        Text("Accuracy and AUC of each model", "各模型的准确率与 AUC"),
        columns,
        keys=2,
        sheet=Text("Accuracy", "准确率"),
    )


def _by_class(results: Sequence[Result], tree: Result, classes: Sequence[str]) -> Iterator[Block]:
    how, cells = _validation(tree), [(result, name) for result in results for name in classes]
    yield Heading(Text("By class", "各类别的表现"), 2)
    yield ReportTable(
        Text("Sensitivity and specificity", "灵敏度与特异度"),
        [
            ReportColumn(VALIDATION, [_validation(result) for result, _ in cells]),
            ReportColumn(MODEL, [result["name"] for result, _ in cells]),
            ReportColumn(CLASS, [name for _, name in cells]),
            ReportColumn(
                Text("Sensitivity", "灵敏度"),
                [result["sensitivity"][name] for result, name in cells],
                "share",
            ),
            ReportColumn(
                Text("Specificity", "特异度"),
                [result["specificity"][name] for result, name in cells],
                "share",
            ),
        ],
        keys=3,
        sheet=Text("By class", "灵敏度与特异度"),
    )
    model = tree["name"]
    title = Text(f"Confusion matrix of {model.en} ({how.en})", f"{model.zh} 的混淆矩阵（{how.zh}）")
    yield confusion_table(title, tree["confusion"], classes)
