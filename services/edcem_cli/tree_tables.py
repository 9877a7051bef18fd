"""The results of `edcem tree`, as tables for a terminal."""

from typing import TYPE_CHECKING

from edcem.language import Text
from edcem_cli.terminal import MOST_ROWS, show, show_table

if TYPE_CHECKING:
    from edcem.documents.document import Document

_MOST_CLASSES = 20  # a larger confusion matrix does not fit a screen
_ACCURACY, _CLASS = Text("accuracy", "准确率"), Text("class", "类别")


def show_rules(document: "Document") -> None:
    summary, target = document.head["summary"], document.head["model"]["target"]
    rows = [
        (
            rule["label"],
            f"{round(rule['support'], 1):,.10g}",
            _percent(rule["accuracy"]),
            _joined(rule["conditions"]),
        )
        for rule in document.take(slice(MOST_ROWS)).records()
    ]
    show_table([target, Text("support", "支持数"), _ACCURACY, Text("if", "条件")], rows, len(document))
    right = f"{summary['correct']:,}/{summary['rows']:,}"
    show(
        Text(
            f"\nLeaves: {summary['leaves']:,}. Depth: {summary['depth']:,}. "
            f"Right on the training rows: {right} ({summary['accuracy']:.1%}).\n"
            "For the accuracy on new rows, run `edcem tree compare`.",
            f"\n叶节点 {summary['leaves']:,} 个，深度 {summary['depth']:,}；训练集判对 {right}"
            f"（{summary['accuracy']:.1%}）。\n在新数据上的准确率请用 `edcem tree compare` 评估。",
        )
    )


def show_predictions(document: "Document") -> None:
    key = "id" if "id" in document.columns else "row"
    rows = [
        (item[key], item["label"], f"{item['probabilities'][str(item['label'])]:.1%}", _joined(item["path"]))
        for item in document.take(slice(MOST_ROWS)).records()
    ]
    first = Text("id", "编号") if key == "id" else Text("row", "行")
    headers = [first, document.head["model"]["target"], Text("probability", "概率"), Text("path", "路径")]
    show_table(headers, rows, len(document))


def show_comparison(document: "Document") -> None:
    results, classes = document.records(), document.head["classes"]
    names = {key: Text(name["name"], name["name_zh"]) for key, name in document.head["models"].items()}
    headers = [
        Text("validation", "验证方式"),
        Text("model", "模型"),
        Text("training", "训练集判对"),
        _ACCURACY,
    ]
    show_table(
        [*headers, Text("test", "测试集判对"), _ACCURACY, Text("95% interval", "95% 置信区间")],
        [
            (
                _validation(result["validation"]),
                names[result["model"]],
                *(
                    figure
                    for part in ("train", "test")
                    for figure in (
                        f"{result[f'{part}_correct']}/{result[f'{part}_rows']}",
                        f"{result[f'{part}_accuracy']:.1%}",
                    )
                ),
                f"{result['low']:.1%} - {result['high']:.1%}",
            )
            for result in results
        ],
    )
    tree = next(result for result in reversed(results) if result["model"] == results[0]["model"])
    name, how = names[tree["model"]], _validation(tree["validation"])
    show(
        Text(f"\n{name.en}, {how.en}: the test rows by class", f"\n{name.zh}（{how.zh}）：测试集各类别的结果")
    )
    shown = classes if len(classes) <= _MOST_CLASSES else []
    predicted = [Text(f"as {label}", f"判为 {label}") for label in shown]
    show_table(
        [_CLASS, *predicted, Text("sensitivity", "灵敏度"), Text("specificity", "特异度")],
        [
            (
                label,
                *row[: len(shown)],
                *(_percent(tree[key][str(label)]) for key in ("sensitivity", "specificity")),
            )
            for label, row in zip(classes[:MOST_ROWS], tree["confusion"], strict=False)
        ],
        len(classes),
    )


def _joined(conditions: list[str]) -> Text:
    return Text(" and ".join(conditions) or "always", " 且 ".join(conditions) or "任何情况")


def _validation(name: str) -> Text:
    return Text(name, name.replace("-fold", " 折交叉验证"))


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}"
