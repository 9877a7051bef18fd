"""The tables and charts of a tree's performance, which the reports of a fit and of a validation share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from edcem.formatting import fixed
from edcem.language import Text, quoted
from edcem.reports.charts import COLOURS, GREY, INK, Axis, Curve, Forest, Plot
from edcem.reports.outline import Block, Heading, ReportColumn, ReportTable
from edcem.reports.wording import Words, shortened
from edcem.trees.figure_names import ACCURACY, CLASS, FIGURES, INTERVAL, ROWS, limits, printed, with_limits
from edcem.trees.performance import FEW_IN_CLASS, RISK_THRESHOLDS

Figures = Mapping[str, Any]  # a Performance as JSON, or one of its classes

_MOST_CURVES = 6
_MOST_VARIABLES = 300
_UNIT = np.array([0.0, 1.0])
_DIAGONAL = Curve("", _UNIT, _UNIT, GREY, "dotted")


def characteristics_table(described: Mapping[str, Any]) -> ReportTable:
    """The table of baseline characteristics."""
    lines: list[tuple[Words, int, Sequence[str]]] = []
    for variable in described["variables"][:_MOST_VARIABLES]:
        lines.append((variable["name"], 0, variable.get("shown") or [""] * len(described["rows"])))
        lines += [
            (Text("Others", "其他") if one["value"] is None else one["value"], 1, one["shown"])
            for one in variable.get("values", ())
        ]
        if variable["missing"][0]:
            lines.append((Text("Missing", "缺失"), 1, [f"{count:,}" for count in variable["missing"]]))
    sizes = [f"n={rows:,}" for rows in described["rows"]]
    headings: list[Words] = [Text(f"All ({sizes[0]})", f"全部（{sizes[0]}）")]
    headings += [
        Text(f"{label} ({n})", f"{label}（{n}）")
        for label, n in zip(described["classes"], sizes[1:], strict=True)
    ]
    note = Text(
        "Median (first quartile, third quartile), or count (share of the known values). A variable with no "
        "line for missing values has none.",
        "数值为中位数（第一四分位数, 第三四分位数）或例数（占已知值的比例）；未列出“缺失”的变量没有缺失值。",
    )
    if (rest := len(described["variables"]) - _MOST_VARIABLES) > 0:
        note += Text(
            f"{rest:,} more variables are in the result as JSON.", f"另有 {rest:,} 个变量，见 JSON 结果。"
        )
    columns = [
        ReportColumn(
            Text("Variable", "变量"), [line[0] for line in lines], indents=[line[1] for line in lines]
        ),
        *(ReportColumn(name, [line[2][at] for line in lines], "centred") for at, name in enumerate(headings)),
    ]
    return ReportTable(Text("Baseline characteristics", "基线特征"), columns, note)


def figures_table(performance: Figures, source: Text) -> ReportTable:
    """The AUC, the four rates and the Brier score, with their intervals. `source` says on which rows."""
    by_class, sheet = performance["by_class"], Text("Performance", "预测性能")
    if len(by_class) > 1:
        columns = [
            ReportColumn(CLASS, [str(one["label"]) for one in by_class]),
            ReportColumn(ROWS, [one["rows"] for one in by_class], "whole"),
            *(
                ReportColumn(title, [with_limits(name, one) for one in by_class], "centred")
                for name, title in FIGURES.items()
            ),
        ]
        title = Text(
            f"Each class against the rest ({source.en})", f"各类别对其余类别的预测性能（{source.zh}）"
        )
        return ReportTable(
            title, columns, Text("Brackets hold 95% intervals.", "括号内为 95% 置信区间。"), sheet=sheet
        )
    figures = {**performance, **by_class[0], "intervals": performance["intervals"]}
    names, label = {**FIGURES, "accuracy": ACCURACY}, quoted(figures["label"])
    share = figures["rows"] / performance["rows"]
    baseline = {"auc": 0.5, "brier": share * (1 - share), "accuracy": performance["baseline"]["accuracy"]}
    columns = [
        ReportColumn(Text("Figure", "指标"), list(names.values())),
        ReportColumn(Text("The tree", "决策树"), [printed(name, figures[name]) for name in names], "centred"),
        ReportColumn(INTERVAL, [limits(name, figures["intervals"].get(name)) for name in names], "centred"),
        ReportColumn(
            Text("Baseline", "基线"), [printed(name, baseline.get(name)) for name in names], "centred"
        ),
    ]
    note = Text(
        f"The positive class is {label.en}. The baseline gives every row the same risk and the commonest "
        "class. A lower Brier score is better.",
        f"阳性类别为{label.zh}。基线指对所有样本给出相同的风险，并一律判为最常见的类别。Brier 评分越低越好。",
    )
    return ReportTable(
        Text(f"Performance ({source.en})", f"预测性能（{source.zh}）"), columns, note, sheet=sheet
    )


def confusion_table(
    title: Text, confusion: Sequence[Sequence[int]], classes: Sequence[object]
) -> ReportTable:
    """The rows of each actual class, by predicted class."""
    names = list(map(str, classes))
    return ReportTable(
        title,
        [
            ReportColumn(Text("Actual class", "实际类别"), names),
            *(
                ReportColumn(name, counts, "whole")
                for name, counts in zip(names, np.array(confusion).T, strict=True)
            ),
        ],
        Text("Each column is a predicted class.", "各列为预测类别。"),
        sheet=Text("Confusion matrix", "混淆矩阵"),
    )


def performance_blocks(performance: Figures, classes: Sequence[object], source: Text) -> Iterator[Block]:
    """The confusion matrix, the ROC curve, the calibration plot and the decision curve."""
    yield Heading(Text("Discrimination", "区分度"), 2)
    if performance["confusion"]:
        title = Text(f"Confusion matrix ({source.en})", f"混淆矩阵（{source.zh}）")
        yield confusion_table(title, performance["confusion"], classes)
    known = [one for one in performance["by_class"] if one["auc"] is not None]
    large = [one for one in known if one["rows"] >= FEW_IN_CLASS]
    if not (drawn := known[:1] if performance["positive"] is not None else large[:_MOST_CURVES]):
        return
    yield _roc(drawn, performance.get("logistic"), source)
    yield Heading(Text("Calibration", "校准度"), 2)
    yield _calibration(drawn, source)
    yield Heading(Text("Clinical usefulness", "临床净获益"), 2)
    yield from (_decision_curve(one, performance["rows"], source) for one in drawn)


def _share_axis(title: Text, most: float = 1) -> Axis:
    return Axis.covering(title, 0, min(1.0, most), "share")


def _named(drawn: Sequence[Figures]) -> Iterator[tuple[Figures, Text, str]]:
    """Each class, with the name and colour of its curve."""
    for one, colour in zip(drawn, COLOURS, strict=False):
        label = shortened(str(one["label"]), 24)
        yield (one, Text(label, label), colour) if len(drawn) > 1 else (one, Text("Tree", "决策树"), INK)


def _roc(drawn: Sequence[Figures], logistic: Figures | None, source: Text) -> Plot:
    def curve(figures: Figures, name: Text, colour: str, line: Any = "solid") -> Curve:
        area, points = fixed(figures["auc"], 3), figures["roc"]
        legend = Text(f"{name.en} (AUC {area})", f"{name.zh}（AUC {area}）")
        return Curve(legend, np.array(points["x"]), np.array(points["y"]), colour, line)

    curves = [curve(*named) for named in _named(drawn)]
    if logistic and logistic["roc"]:
        curves.append(curve(logistic, Text("Logistic regression", "逻辑回归"), COLOURS[1], "dashed"))
    return Plot(
        Text(f"ROC curve ({source.en})", f"ROC 曲线（{source.zh}）"),
        _share_axis(Text("1 − specificity", "1 − 特异度")),
        _share_axis(FIGURES["sensitivity"]),
        [*curves, _DIAGONAL],
        Text("The dotted line is chance.", "点线为随机猜测。"),
        square=True,
    )


def _calibration(drawn: Sequence[Figures], source: Text) -> Plot:
    curves, most = [], 0.05
    for one, name, colour in _named(drawn):
        x, y, lows, highs = (
            np.array([point[key] for point in one["calibration"]])
            for key in ("predicted", "observed", "low", "high")
        )
        curves.append(Curve(name, x, y, colour, marked=True, lows=lows, highs=highs))
        most = max(most, x.max(), highs.max())
    return Plot(
        Text(f"Calibration ({source.en})", f"校准曲线（{source.zh}）"),
        _share_axis(Text("Predicted risk", "预测风险"), most),
        _share_axis(Text("Observed risk", "实际风险"), most),
        [*curves, _DIAGONAL],
        Text(
            "Rows are grouped by predicted risk. The bars are 95% intervals, and the dotted line is perfect "
            "calibration.",
            "样本按预测风险分组；竖线为 95% 置信区间，点线为理想校准。",
        ),
        square=True,
    )


def _decision_curve(figures: Figures, rows: int, source: Text) -> Plot:
    share, label = figures["rows"] / rows, quoted(figures["label"], 30)
    x = _share_axis(Text("Threshold risk", "阈值概率"), max(0.25, 5 * share))
    y = Axis.covering(Text("Net benefit", "净获益"), -share / 5, share)
    everyone = share - (1 - share) * RISK_THRESHOLDS / (1 - RISK_THRESHOLDS)
    return Plot(
        Text(f"Decision curve for {label.en} ({source.en})", f"{label.zh}的决策曲线（{source.zh}）"),
        x,
        y,
        [
            Curve(Text("Act on the tree", "按决策树干预"), RISK_THRESHOLDS, np.array(figures["net_benefit"])),
            Curve(Text("Treat all", "全部干预"), RISK_THRESHOLDS, everyone, COLOURS[1], "dashed"),
            Curve(Text("Treat none", "均不干预"), _UNIT, np.zeros(2), GREY, "dotted"),
        ],
        Text(
            "The tree is of use at the thresholds where its curve lies above both others.",
            "决策树的曲线同时高于另两条线的阈值范围内，按其干预才有净获益。",
        ),
    )


def risk_chart(
    title: Text, labels: Sequence[Words], risks: Sequence[Sequence[float]], overall: float
) -> Forest:
    """`risks` holds each label's risk and its two limits. A line marks the risk of all the rows."""
    values, lows, highs = np.array(risks).T
    texts = [f"{printed('risk', risk)} ({limits('risk', interval)})" for risk, *interval in risks]
    note = Text(
        "The bars are 95% intervals, and the vertical line is the risk of all the rows.",
        "横线为 95% 置信区间，竖线为全部样本的风险。",
    )
    axis = _share_axis(Text("Risk", "风险"), highs.max())
    return Forest(title, labels, values, lows, highs, axis, texts, note, overall)
