"""What the figures of a tree's documents are called, and how they are printed."""

from collections.abc import Mapping, Sequence
from typing import Any

from edcem.formatting import NO_NUMBER, fixed, percent
from edcem.language import Text

FIGURES = {
    "auc": Text("AUC", "AUC"),
    "sensitivity": Text("Sensitivity", "灵敏度"),
    "specificity": Text("Specificity", "特异度"),
    "ppv": Text("PPV", "阳性预测值"),
    "npv": Text("NPV", "阴性预测值"),
    "brier": Text("Brier score", "Brier 评分"),
}
ACCURACY, INTERVAL = Text("Accuracy", "准确率"), Text("95% CI", "95% 置信区间")
CLASS, ROWS, IF = Text("Class", "类别"), Text("Rows", "样本数"), Text("If", "条件")
TARGET, MODEL, VALIDATION = Text("Target", "目标变量"), Text("Model", "模型"), Text("Validation", "验证方式")
_EARLIER = Text(
    "An earlier release made this result. Run it again to learn whether the tree beats chance.",
    "该结果由旧版本生成。重新运行即可得知决策树是否优于随机猜测。",
)


def printed(name: str, value: float | None) -> str:
    """A figure's value: the AUC and the Brier score as decimals, any other as a percentage."""
    return fixed(value, 3) if name in ("auc", "brier") else percent(value)


def limits(name: str, interval: Sequence[float | None] | None) -> str:
    """A figure's interval: "61.2%–75.0%"."""
    if not interval or interval[0] is None:
        return NO_NUMBER
    return "–".join(printed(name, limit) for limit in interval)


def with_limits(name: str, figures: Mapping[str, Any]) -> str:
    """One of a class's figures, with its interval if it has one: "0.682 (0.612–0.750)"."""
    value, interval = printed(name, figures[name]), figures["intervals"].get(name)
    return f"{value} ({limits(name, interval)})" if interval else value


def validation_name(validation: str) -> Text:
    """A way of holding rows back, such as "10-fold" or "8:2", in words."""
    if validation.endswith("-fold"):
        return Text(f"{validation} cross-validation", f"{validation.removesuffix('-fold')} 折交叉验证")
    return Text(f"{validation} split", f"{validation} 划分")


def conditions_text(conditions: Sequence[str]) -> Text:
    """A rule's conditions as one text."""
    return Text(" and ".join(conditions) or "always", " 且 ".join(conditions) or "任何情况")


def conclusion_of(head: Mapping[str, Any]) -> Text:
    """The conclusion that a document's head, or a tree's summary, carries."""
    return Text.from_fields(head, "conclusion") if "conclusion" in head else _EARLIER
