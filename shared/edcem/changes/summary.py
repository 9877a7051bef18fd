"""What changed between two runs, in a few sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from edcem.evaluation.totals import TIE
from edcem.language import NOTHING, Text, listed

_MOST_NAMED = 2


def summary(columns: Mapping[str, Sequence[Any]], classes: bool, reweighted: int) -> Text:
    """The sentences for the `columns` of the changes. With `classes` there is no one leader."""

    def chosen(marks: Sequence[object]) -> list[str]:
        return [name for name, mark in zip(columns["id"], marks, strict=True) if mark]

    status = columns["status"]
    if "kept" not in status:
        return Text("The two runs have no medicine in common.", "两次评价没有相同的药品。")
    text = NOTHING
    was, now = (chosen([rank == 1 for rank in columns[key]]) for key in ("old_rank", "rank"))
    if was and now and not classes and set(was) != set(now):
        old, new = listed(was, _MOST_NAMED), listed(now, _MOST_NAMED)
        text = Text(f"First place went from {old.en} to {new.en}.", f"第一名由{old.zh}变为{new.zh}。")
    moved, retiered = (
        [
            kind == "kept" and old != new
            for kind, old, new in zip(status, columns[f"old_{key}"], columns[key], strict=True)
        ]
        for key in ("rank", "tier")
    )
    for en, zh, marks in (
        ("New", "新增", [kind == "new" for kind in status]),
        ("Dropped", "不再纳入", [kind == "dropped" for kind in status]),
        ("In another tier", "推荐分级改变", retiered),
    ):
        if found := chosen(marks):
            names = listed(found, _MOST_NAMED)
            text += Text(f"{en}: {names.en}.", f"{zh}：{names.zh}。")
    for count, en, zh in (
        (sum(moved), "Medicines at another rank", "个药品的排名有变动"),
        (sum(map(len, columns["cells"])), "Cells that changed", "个数据有变动"),
        (reweighted, "Indicators with another weight", "项指标的权重有变动"),
    ):
        if count:
            text += Text(f"{en}: {count:,}.", f"共 {count:,} {zh}。")
    if text.en:
        return text
    if any(abs(change or 0) > TIE for change in columns["total_change"]):
        return Text("Totals changed, but no rank or tier did.", "总分有变化，但排名和推荐分级均未改变。")
    return Text("No total, rank or tier changed.", "总分、排名和推荐分级均未改变。")
