"""An analysis's document in the terminal: the whole ranking, or the items that were named."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from edcem.formatting import chance, fixed, out_of, percent, points, score, signed
from edcem.language import Text, listed
from edcem_cli.ranking import Entry, cutoffs_of, show_ranking
from edcem_cli.terminal import show, show_table

if TYPE_CHECKING:
    from edcem.documents.document import Document

_MOST_ITEMS = 50
_MOST_STRATA = 10
_MOST_DIFFERENCES = 12
_MOST_REMOVALS = 3
_INDICATOR = Text("Indicator", "指标")


def show_analysis(document: "Document") -> None:
    """Print the explanations of the items that were named, or else the whole analysis."""
    from edcem.documents.document import json_values

    head = document.head
    if head["explanations"]:
        for explanation in head["explanations"]:
            _show_explanation(explanation, head)
        for comparison in head["comparisons"]:
            _show_comparison(comparison, head)
        return
    show(f"{_said(head, 'conclusion')}\n")
    show_ranking(document, _MOST_ITEMS, _robustness(document))
    if any(one["draws"] for one in head["sampling"]):
        widened = Text(
            "* Widened to hold the rank, which lies outside the draws.",
            "* 排名落在模拟区间之外，范围已扩大至包含该排名。",
        )
        marked = any(
            any(json_values(column)) for key, column in document.columns.items() if key.endswith("widened")
        )
        _section(
            Text(
                "What was drawn (5-95% of the draws give a rank in the range)",
                "模拟方法（名次范围为 5%-95% 区间）",
            ),
            [
                *(f"{_said(one, 'name')}{_times(one['draws'])}{_said(one)}" for one in head["sampling"]),
                _said(head["strata"][0], "tried"),
                *[str(widened)] * marked,
            ],
        )
    for stratum in head["strata"][:_MOST_STRATA]:
        if stratum["name"]:
            show(f"\n== {stratum['name']} ==\n{_said(stratum, 'conclusion')}")
        _show_stratum(stratum, all(one["full_marks"] for one in head["indicators"]))
    if (more := len(head["strata"]) - _MOST_STRATA) > 0:
        show(Text(f"\n{more:,} more: use -o FILE.", f"\n另有 {more:,} 个类别，请用 -o 文件 查看。"))


def _said(entry: Entry, key: str = "text") -> str:
    return str(Text.from_fields(entry, key))


def _times(draws: int) -> Text:
    return Text(f", {draws:,} draws: ", f"（{draws:,} 次）：") if draws else Text(": ", "：")


def _section(title: Text, lines: Iterable[str]) -> None:
    if body := "".join(f"\n  {line}" for line in lines):
        show(f"\n{title}{body}")


def _robustness(document: "Document") -> dict[Text, Callable[[Entry], object]]:
    def span(prefix: str) -> Callable[[Entry], object]:
        return lambda item: (
            item[f"{prefix}rank_low"]
            and "-".join(dict.fromkeys(str(item[f"{prefix}rank_{end}"]) for end in ("low", "high")))
            + "*" * item[f"{prefix}interval_widened"]
        )

    columns: dict[Text, Callable[[Entry], object]] = {}
    if "rank_low" in document.columns:
        columns[Text("Range", "名次范围")] = span("")
        columns[Text("Chance first", "第一的概率")] = lambda item: (
            item["rank_low"] and chance(item["chance_first"])
        )
    alone = {
        "weights": Text("Weights only", "仅权重"),
        "training": Text("Training only", "仅参比药品"),
        "gaps": Text("Gaps only", "仅缺失"),
        "values": Text("Errors only", "仅数据误差"),
    }
    columns |= {name: span(f"{key}_") for key, name in alone.items() if f"{key}_rank_low" in document.columns}
    return columns


def _show_stratum(stratum: Entry, all_points: bool) -> None:
    """Print a stratum's findings. Under fixed points, only the break-even weights mean anything."""
    _section(
        Text("Where the leader changes", "第一名易主的临界权重"), map(_said, stratum["break_even"] or ())
    )
    if all_points:
        return
    if left_out := stratum["leave_one_out"]:
        decisive = [one for one in left_out["removals"] if one["new_leader"]][:_MOST_REMOVALS]
        _section(Text("Leaving one out", "逐一剔除"), map(_said, [left_out, *decisive]))
    if checks := stratum["cross_checks"]:
        rows = (
            f"{_said(one, 'name')}: ρ = {fixed(one['spearman'])}"
            for one in checks["methods"]
            if one["spearman"] is not None
        )
        _section(Text("Other methods", "与其他方法的比较"), [_said(checks), *rows])
    findings = sorted(stratum["indicators"] or (), key=lambda one: -one["influence"])
    leading = ", ".join(
        f"{one['name']} {percent(one['influence'], 0)}" for one in findings[:5] if one["influence"]
    )
    _section(Text("What separates the items most", "区分作用最大的指标"), filter(None, [leading]))
    advised = [(one["name"], one["advice"]) for one in findings if one["advice"]]
    lines = [_said(advice) for _, advice in advised if advice["code"] != "no-separation"]
    if alike := [name for name, advice in advised if advice["code"] == "no-separation"]:
        lines.append(f"{Text('All score the same on: ', '各药品得分相同：')}{listed(alike)}")
    _section(Text("Advice on indicators", "指标建议"), lines)
    if (tree := stratum["tree"]) and tree["rules"]:
        _section(Text("The thirds, in rules", "前、中、后三段的规则"), map(_said, [tree, *tree["rules"]]))


def _show_explanation(explanation: Entry, head: Entry) -> None:
    show(f"== {explanation['item']} ==\n{_said(explanation, 'summary')}\n")
    lines, total = explanation["lines"], explanation["total"]
    columns: dict[Text, list[object]] = {
        _INDICATOR: [*(line["indicator"] for line in lines), Text("Total", "总分")]
    }
    if "full_marks" in head:
        earned = (
            (line["score"], one["full_marks"]) for line, one in zip(lines, head["indicators"], strict=True)
        )
        cells = [out_of(own and own * most / 100, most) for own, most in earned]
        columns[Text("Points", "得分")] = [*cells, points(total, cutoffs_of(head))]
    else:
        columns[Text("Score", "得分")] = [*(line["score"] for line in lines), ""]
        columns[Text("Weight", "权重")] = [*(percent(line["weight"]) for line in lines), ""]
        columns[Text("Adds", "贡献")] = [
            *(line["contribution"] for line in lines),
            score(total, cutoffs_of(head)),
        ]
    values = (f"{line['typed']} {Text('(gap)', '（缺失）') if line['filled'] else ''}" for line in lines)
    columns[Text("Value", "原始值")] = [*values, ""]
    if any(line["source"] for line in lines):
        columns[Text("Source", "来源")] = [*(line["source"] or "" for line in lines), ""]
    show_table(list(columns), zip(*columns.values(), strict=True))
    lifts = "".join(f"\n  {_said(lift)}" for lift in explanation["lifts"])
    show(f"\n{_said(explanation, 'lift_summary')}{lifts}\n")


def _show_comparison(comparison: Entry, head: Entry) -> None:
    first, second, differences = comparison["first"], comparison["second"], comparison["differences"]
    show(f"== {Text(f'{first} less {second}', f'{first} 减 {second}')} ==\n{_said(comparison)}\n")
    rows = [(one["indicator"], one["points"]) for one in differences[:_MOST_DIFFERENCES]]
    if rest := differences[_MOST_DIFFERENCES:]:
        others = Text(f"The other {len(rest)}", f"其余 {len(rest)} 项")
        rows.append((str(others), sum(one["points"] for one in rest)))
    rows.append((str(Text("Total", "总分")), comparison["gap"]))
    show_table([_INDICATOR, Text("Points", "分差")], [(name, signed(gap)) for name, gap in rows])
    chances = comparison["chances"]
    _section(
        Text(f"The chance that {first} is ahead", f"{first} 领先的概率"),
        (
            f"{_said(one, 'name')}: {chance(chances[one['doubt']])}"
            for one in head["sampling"]
            if one["doubt"] in chances
        ),
    )
    if chances:
        show(_said(head["strata"][0], "tried"))
    show()
