"""An evaluation's document as a ranking in the terminal."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from edcem.formatting import fixed, out_of, points, score
from edcem.language import Text, listed
from edcem_cli.terminal import MOST_ROWS, show, show_table

if TYPE_CHECKING:
    from edcem.documents.document import Document

Entry = Mapping[str, Any]
Columns = Mapping[Text, Callable[[Entry], object]]

_MOST_DIMENSIONS, _MOST_ACROSS, _MOST_DIFFERENCES, _MOST_GAPS = 8, 10, 10, 2
_RULES = {
    "standard": Text(
        "Standard rules: gaps do not shape a curve, and small differences count in proportion.",
        "标准规则：缺失值不影响评分曲线，小于满额差距的差别按比例计分。",
    ),
    "paper": Text("The paper's rules: filled gaps take part in training.", "论文规则：填补值参与训练。"),
}


def show_ranking(document: "Document", most: int = MOST_ROWS, extra: Columns | None = None) -> None:
    """Print the best items, with the scores of the first level or else the `extra` columns."""
    from edcem.documents.readable import HEADERS, in_rank_order, standing_text

    head, items = document.head, in_rank_order(document, most).records()
    model, printed = head.get("model", {}), points if "full_marks" in head else score
    columns: dict[Text, Callable[[Entry], object]] = {
        HEADERS[key]: itemgetter(key)
        for key in ("within", "rank", "institution", "id", "total", "tier")
        if key in document.columns
    }
    columns[HEADERS["total"]] = lambda item: printed(item["total"], cutoffs_of(head))
    if saved := _under_saved_model(document, items):
        columns[HEADERS["standing"]] = lambda item: item["standing"] and standing_text(**item["standing"])
        if len(document) == 1:
            del columns[HEADERS["rank"]]
    dimensions = (
        [] if extra or len(head.get("dimensions", ())) > _MOST_DIMENSIONS else head.get("dimensions", [])
    )
    remark = partial(_remark, "full_marks" in head)
    remarks: Columns = {Text("Remark", "备注"): remark} if any(map(remark, items)) else {}
    headers = [*columns, *dimensions, *(extra or ()), *remarks]
    after = [*(extra or {}).values(), *remarks.values()]
    rows = [
        [
            *(cell(item) for cell in columns.values()),
            *(_score(head, item, name) for name in dimensions),
            *(cell(item) for cell in after),
        ]
        for item in items
    ]
    if saved and dimensions and (means := model.get("means")):
        label = Text("Training medicines' mean", "参比药品均值")
        lead = [label if header == HEADERS["id"] else "" for header in columns]
        rows.append([*lead, *(_score(head, means, name) for name in dimensions), *[""] * len(after)])
    if name := model.get("name"):
        show(f"{name}\n")
    show_table(headers, rows, len(document) + len(rows) - len(items))
    if "full_marks" in head and len(document) <= _MOST_ACROSS:
        _show_points(head, items)
    if assessors := head.get("assessors"):
        _show_assessors(assessors)
    if any(
        one["centres"]
        for stratum in model.get("within", {"": model}).values()
        for one in stratum.get("indicators", {}).values()
    ):
        show(f"\n{_RULES[head.get('rules', 'paper')]}")


def cutoffs_of(head: Entry) -> list[float]:
    """The totals at which a result's tiers begin."""
    return [tier["from"] for tier in head.get("tiers", ()) if tier["from"] is not None]


def _under_saved_model(document: "Document", items: Sequence[Entry]) -> bool:
    """Whether the items' places among the training items say more than their ranks do."""
    placed = [(item["rank"], item["standing"]) for item in items if item.get("standing")]
    return any(place["rank"] != rank or place["among"] > len(document) for rank, place in placed)


def _score(head: Entry, scores: Entry, name: str) -> object:
    own = {**(scores["indicators"] or {}), **(scores["groups"] or {})}.get(name)
    marks = head.get("full_marks", {}).get(name)
    return out_of(own and own * marks / 100, marks) if marks else own


def _remark(in_points: bool, item: Entry) -> str:
    if item.get("veto"):
        return f"{Text('vetoed: ', '否决：')}{item['veto']}"
    remarks = [Text("many gaps", "数据缺失较多")] if item.get("insufficient_evidence") else []
    if in_points and item.get("filled"):
        marks, names = points(100 * item["weight_on_gaps"]), listed(item["filled"], _MOST_GAPS)
        remarks.append(Text(f"{marks} points on gaps: {names.en}", f"缺失项占 {marks} 分：{names.zh}"))
    return str(Text("; ", "；")).join(map(str, remarks))


def _show_points(head: Entry, items: Sequence[Entry]) -> None:
    """Print each criterion's points for each item."""
    rows: list[list[object]] = [
        [
            name if name in head["dimensions"] else f"· {name}",
            points(marks),
            *(points((item["points"] or {}).get(name)) for item in items),
        ]
        for name, marks in head["full_marks"].items()
    ]
    rows.append([Text("Total", "总分"), 100, *(points(item["total"], cutoffs_of(head)) for item in items)])
    show()
    show_table([Text("Item", "评价项目"), Text("Full marks", "满分"), *(item["id"] for item in items)], rows)


def _show_assessors(assessors: Entry) -> None:
    names, differences = assessors["names"], assessors["differences"]
    show(
        Text(
            f"\nCells on which the assessors differ: {len(differences):,}.",
            f"\n评价人有 {len(differences):,} 处评分不一致。",
        )
    )
    if differences:
        rows = (
            [one["id"], one["column"], *map(one["values"].get, names), one["settled"]]
            for one in differences[:_MOST_DIFFERENCES]
        )
        headers = [Text("Medicine", "药品"), Text("Indicator", "指标"), *names, Text("Settled as", "裁定")]
        show_table(headers, rows)
    if len(differences) > _MOST_DIFFERENCES:
        show(
            Text(f"These are the largest {_MOST_DIFFERENCES}.", f"仅列出影响最大的 {_MOST_DIFFERENCES} 处。")
        )
    if icc := assessors["icc"]:
        value, low, high = (fixed(icc[key]) for key in ("value", "low", "high"))
        show(
            Text(
                f"ICC(2,1) of their totals: {value} (95% interval {low} to {high}).",
                f"总分的 ICC(2,1) 为 {value}（95% 置信区间 {low}～{high}）。",
            )
        )
