"""What the reports of a tree and of a comparison share: how trees were grown, and on which rows."""

from edcem.language import Text
from edcem.reports.wording import counted, joined
from edcem.trees.options import TreeOptions

_CRITERIA = {
    "c45": Text("the gain ratio (C4.5)", "信息增益率（C4.5）"),
    "id3": Text("information gain (ID3)", "信息增益（ID3）"),
    "cart": Text("the Gini index (CART)", "基尼指数（CART）"),
}
_THRESHOLDS = {
    "observed": Text("Numeric thresholds are observed values.", "数值型变量的阈值取实际观测值。"),
    "midpoint": Text("Numeric thresholds lie midway between values.", "数值型变量的阈值取相邻取值的中点。"),
}


def growing(options: TreeOptions) -> Text:
    criterion = _CRITERIA[options.algorithm]
    prunings = {
        "error-based": Text(
            f"The tree was pruned by estimated error, at a confidence of {options.confidence:g}.",
            f"采用基于错误率的剪枝，置信因子为 {options.confidence:g}。",
        ),
        "pessimistic": Text("The tree was pruned pessimistically.", "采用悲观剪枝。"),
        "none": Text("The tree was not pruned.", "未剪枝。"),
    }
    depth, leaves = options.max_depth, options.max_leaves
    return joined(
        [
            Text(
                f"Tests were chosen by {criterion.en}, with at least {counted(options.min_leaf, 'case')} in "
                "each of two branches. A case with a missing value was shared among the branches by "
                "fractional weights.",
                f"按{criterion.zh}选择划分，每次划分至少有两个分支各含不少于 {options.min_leaf} 例；"
                "含缺失值的样本按分数权重分配到各分支。",
            ),
            _THRESHOLDS[options.thresholds],
            prunings[options.pruning],
            Text(f"Its depth was limited to {depth}.", f"树的深度限制为 {depth}。") if depth else None,
            Text(f"It was limited to {leaves} leaves.", f"叶节点数限制为 {leaves}。") if leaves else None,
        ]
    )


def rows_used(rows: int, left_out: int, classes: int) -> Text:
    used = Text(
        f"The table has {counted(rows, 'row')} in {classes:,} {'class' if classes == 1 else 'classes'}.",
        f"数据共 {rows:,} 行，分为 {classes:,} 个类别。",
    )
    if not left_out:
        return used
    return used + Text(
        f"Rows with no class were left out: {left_out:,}.", f"另有 {left_out:,} 行因缺少类别而未纳入。"
    )
