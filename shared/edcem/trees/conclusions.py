"""The sentences that open every summary of a tree: in the terminal, the workbench and the reports."""

from edcem.formatting import fixed, percent, score
from edcem.language import NOTHING, Text, quoted
from edcem.trees.cross_validation import CrossValidation
from edcem.trees.estimates import Estimate
from edcem.trees.performance import Performance

_UNTESTED = Text(
    "The tree is untested: the table has too few rows or classes for cross-validation.",
    "该决策树未经检验：表中的样本或类别太少，无法进行交叉验证。",
)
_NARROW = Text(
    "Such intervals run narrow, and the 99% interval includes chance.",
    "此类区间通常偏窄，而其 99% 置信区间包含 0.50。",
)


def fit_conclusion(tested: CrossValidation | None, rows: int) -> Text:
    """What cross-validation says of a tree that was grown on so many rows."""
    if tested is None or tested.tree.auc is None:
        return _UNTESTED
    text = _verdict(tested.tree, Text("cross-validated", "交叉验证"))
    if tested.logistic and (area := tested.logistic.auc):
        shown = auc_text(area)
        text += Text(
            f"Logistic regression on the same folds has an AUC of {shown.en}.",
            f"相同划分下逻辑回归的 AUC 为 {shown.zh}。",
        )
    if tested.tree.rows < rows:
        text += Text(
            f"These figures are from a sample of {tested.tree.rows:,} rows.",
            f"以上数字来自抽取的 {tested.tree.rows:,} 行样本。",
        )
    return text


def validation_conclusion(figures: Performance, is_training_table: bool) -> Text:
    """What another table says of a tree."""
    if is_training_table:
        return Text(
            "This is no external validation: the rows match those that the tree was grown on, so the figures "
            "flatter it.",
            "这不是外部验证：该表与建树所用的数据一致，所得数字偏于乐观。",
        )
    if figures.auc is None:
        unknown = Text(
            "This table cannot show whether the tree beats chance: that takes rows with the outcome and rows "
            "without.",
            "该表无法检验决策树是否优于随机猜测：检验需要同时有发生和未发生结局的样本。",
        )
        return unknown + _labels(figures)
    return _verdict(figures, Text("validation", "验证集"))


def auc_text(area: Estimate) -> Text:
    """An AUC with its interval, whose lower limit has the digits that show on which side of 0.5 it is."""
    limits = f"{score(area.low, [0.5])}–{fixed(area.high)}"
    return Text(f"{fixed(area.value)} (95% CI {limits})", f"{fixed(area.value)}（95% CI {limits}）")


def chance_verdict(area: Estimate, name: Text, z: float) -> Text:
    """Whether a tree's AUC, which is called `name`, is above chance at the normal quantile `z`."""
    verdict = Text("The tree is not shown to be better than chance", "尚不能认为该决策树优于随机猜测")
    if is_clear := area.is_above(0.5, z):
        verdict = Text("The tree beats chance", "该决策树优于随机猜测")
    elif area.low <= 0.5 and area.value < 0.6:
        verdict = Text("The tree is no better than chance", "该决策树并不优于随机猜测")
    shown = auc_text(area)
    text = Text(
        f"{verdict.en}: its {name.en} is {shown.en}, where chance is 0.50.",
        f"{verdict.zh}：{name.zh} 为 {shown.zh}，随机猜测为 0.50。",
    )
    return text + _NARROW if area.low > 0.5 and not is_clear else text


def _verdict(figures: Performance, source: Text) -> Text:
    assert figures.auc is not None
    mean = Text("mean ", "平均") if figures.positive is None else NOTHING
    name = Text(f"{source.en} {mean.en}AUC", f"{source.zh}{mean.zh} AUC")
    return chance_verdict(figures.auc, name, figures.z) + _labels(figures)


def _labels(figures: Performance) -> Text:
    right, baseline = percent(figures.accuracy.value), percent(figures.baseline.value)
    commonest = quoted(figures.commonest)
    if figures.beats_baseline:
        against = Text("against", "高于")
    elif figures.accuracy.value < figures.baseline.value:
        against = Text("below the", "低于")
    else:
        against = Text("not clearly above the", "并未明显高于")
    text = Text(
        f"It gets {right} of unseen rows right, {against.en} {baseline} for always answering {commonest.en}.",
        f"对未参与训练的样本，其准确率为 {right}，{against.zh}一律判为{commonest.zh}的 {baseline}。",
    )
    if figures.positive is None or not (event := figures.by_class[0]).rows:
        return text
    label = quoted(event.label)
    return text + Text(
        f"It finds {event.found:,} of the {event.rows:,} rows of {label.en}.",
        f"{event.rows:,} 例{label.zh}中检出 {event.found:,} 例。",
    )
