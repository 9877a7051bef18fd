"""The results of `edcem tree`, as tables for a terminal.

A server may still hold results of release 0.1.0, which have no conclusion, risks or AUC.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from edcem.formatting import percent, points
from edcem.language import Text, quoted
from edcem.trees.figure_names import (
    ACCURACY,
    CLASS,
    FIGURES,
    IF,
    INTERVAL,
    MODEL,
    ROWS,
    VALIDATION,
    conclusion_of,
    conditions_text,
    limits,
    printed,
    validation_name,
)
from edcem_cli.terminal import MOST_ROWS, show, show_table

if TYPE_CHECKING:
    from edcem.documents.document import Document

_MOST_CLASSES = 20  # a larger confusion matrix does not fit a screen


def show_rules(document: "Document") -> None:
    """What cross-validation says of a tree, and then its rules."""
    summary, target = document.head["summary"], document.head["model"]["target"]
    show(conclusion_of(summary))
    if tested := document.head.get("cross_validation"):
        _show_figures(tested, validation_name(f"{tested['folds']}-fold"))
    share = ACCURACY if summary.get("positive") is None else _risk_of(summary["positive"])
    rows = [
        (
            rule["label"],
            points(rule["support"]),
            percent(rule.get("risk", rule["accuracy"])),
            limits("risk", (rule.get("risk_low"), rule.get("risk_high"))),
            conditions_text(rule["conditions"]),
        )
        for rule in document.take(slice(MOST_ROWS)).records()
    ]
    show(Text("\nThe rules, on the training rows", "\n判别规则（训练集）"))
    show_table([target, ROWS, share, INTERVAL, IF], rows, len(document))
    right, accuracy = f"{summary['correct']:,}/{summary['rows']:,}", percent(summary["accuracy"])
    show(
        Text(
            f"\nLeaves: {summary['leaves']:,}. Depth: {summary['depth']:,}. "
            f"Right on the training rows, which tends to flatter it: {right} ({accuracy}).",
            f"\n叶节点 {summary['leaves']:,} 个，深度 {summary['depth']:,}；"
            f"训练集判对 {right}（{accuracy}，通常偏于乐观）。",
        )
    )


def show_validation(document: "Document") -> None:
    """A tree's figures on another table, and each leaf's risk there."""
    head = document.head
    show(conclusion_of(head))
    _show_figures(head, Text(f"{head['rows']:,} rows", f"{head['rows']:,} 行数据"))
    if head["leaves"]:
        show(Text("\nBy leaf", "\n各叶节点的风险"))
        headers = [ROWS, Text("Predicted", "预测风险"), Text("Observed", "实际风险"), INTERVAL, IF]
        rows = [
            (
                leaf["rows"],
                percent(leaf["predicted"]),
                percent(leaf["observed"]),
                limits("risk", (leaf["low"], leaf["high"])),
                conditions_text(leaf["conditions"]),
            )
            for leaf in head["leaves"]
        ]
        show_table(headers, rows)


def _show_figures(performance: Mapping[str, Any], source: Text) -> None:
    by_class = performance["by_class"]
    if len(by_class) > 1:
        show(Text(f"\nEach class against the rest ({source.en})", f"\n各类别对其余类别（{source.zh}）"))
        rows = [
            (one["label"], one["rows"], *(printed(name, one[name]) for name in FIGURES)) for one in by_class
        ]
        show_table([CLASS, ROWS, *FIGURES.values()], rows)
        return
    event, label = by_class[0], quoted(by_class[0]["label"])
    show(Text(f"\nFinding {label.en} ({source.en})", f"\n以{label.zh}为阳性类别（{source.zh}）"))
    show_table(
        [Text("Figure", "指标"), Text("Value", "数值"), INTERVAL],
        [
            (title, printed(name, event[name]), limits(name, event["intervals"].get(name)))
            for name, title in FIGURES.items()
        ],
    )


def _risk_of(label: object) -> Text:
    return Text(f"Risk of {label}", f"“{label}”的风险")


def show_predictions(document: "Document") -> None:
    """Each row's class; the risk of the positive class, or else the probability of its own; and its path."""
    key, model = "id" if "id" in document.columns else "row", document.head["model"]
    positive = model.get("positive")
    rows = [
        (
            item[key],
            item["label"],
            percent(item["probabilities"][str(item["label"] if positive is None else positive)]),
            conditions_text(item["path"]) if "path" in item else None,
        )
        for item in document.take(slice(MOST_ROWS)).records()
    ]
    first = Text("Id", "编号") if key == "id" else Text("Row", "行")
    chance = Text("Probability", "概率") if positive is None else _risk_of(positive)
    show_table([first, model["target"], chance, Text("Path", "路径")], rows, len(document))


def show_comparison(document: "Document") -> None:
    """The conclusion, every model's figures, and the tree's confusion matrix."""
    results, classes = document.records(), document.head["classes"]
    names = {key: Text.from_fields(name, "name") for key, name in document.head["models"].items()}
    show(f"{conclusion_of(document.head)}\n")
    counts = [Text("Training", "训练集判对"), ACCURACY, Text("Test", "测试集判对"), ACCURACY]
    show_table(
        [VALIDATION, MODEL, *counts, INTERVAL, "AUC", INTERVAL],
        [
            (
                Text(result["validation"], validation_name(result["validation"]).zh),
                names[result["model"]],
                f"{result['train_correct']}/{result['train_rows']}",
                percent(result["train_accuracy"]),
                f"{result['test_correct']}/{result['test_rows']}",
                percent(result["test_accuracy"]),
                limits("accuracy", (result["low"], result["high"])),
                printed("auc", result.get("auc")),
                limits("auc", (result.get("auc_low"), result.get("auc_high"))),
            )
            for result in results
        ],
    )
    tree = results[-len(names)]
    name, how = names[tree["model"]], validation_name(tree["validation"])
    show(
        Text(f"\n{name.en}, {how.en}: the test rows by class", f"\n{name.zh}（{how.zh}）：测试集各类别的结果")
    )
    shown = classes if len(classes) <= _MOST_CLASSES else []
    predicted, rates = (
        [Text(f"As {label}", f"判为 {label}") for label in shown],
        ("sensitivity", "specificity"),
    )
    show_table(
        [CLASS, *predicted, *(FIGURES[key] for key in rates)],
        [
            (label, *row[: len(shown)], *(percent(tree[key][str(label)]) for key in rates))
            for label, row in zip(classes[:MOST_ROWS], tree["confusion"], strict=False)
        ],
        len(classes),
    )
