"""A scheme from plain data, as YAML, JSON and scheme sheets give it. docs/schemes.md lists the keys."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from edcem.language import Text, quoted
from edcem.problems import InputError, Problem
from edcem.schemes import keys
from edcem.schemes.bounds import indicator_in_fractions, veto_in_fractions
from edcem.schemes.entries import Entry, is_percent
from edcem.schemes.indicator_parsing import parse_indicator
from edcem.schemes.scales import LearnedScale
from edcem.schemes.scheme import IMPLIED, MOST_DEPTH, VERSION, Criterion, Group, Scheme, Tier, Veto

MOST_CRITERIA = 10_000
MOST_COLUMNS = 20_000


class SchemeError(InputError):
    """Faults in a scheme. `scheme` is set if it still says how to read a table, so that can be checked."""

    def __init__(self, problems: Iterable[Problem], total: int = 0, scheme: Scheme | None = None) -> None:
        super().__init__(problems, total)
        self.scheme = scheme


@dataclass
class _Progress:
    """What has been read so far of one scheme."""

    version: int
    names: set[tuple[bool, str]] = field(default_factory=set)  # each with whether it is a group's
    columns: int = 0


def parse_scheme(fields: Any, version: int = VERSION) -> Scheme:
    """The scheme. Raises one InputError for all faults; each has a path, such as criteria[0].weight."""
    scheme, problems = parse_with_problems(fields, version)
    if problems:
        raise SchemeError(problems, scheme=scheme if all(map(_leaves_columns_clear, problems)) else None)
    return scheme


def parse_with_problems(fields: Any, version: int = VERSION) -> tuple[Scheme, list[Problem]]:
    """The scheme as far as it can be read, with NaN for a faulty number, and its problems."""
    if not isinstance(fields, Mapping):
        text = Text(
            "A scheme needs the keys `id` and `criteria`.", "评价方案应包含 `id` 和 `criteria` 两个键。"
        )
        raise InputError.of("not-a-scheme", text)
    problems: list[Problem] = []
    top = Entry({**IMPLIED[version], **fields}, keys.SCHEME, "", problems)
    top.refuse_unknown_keys()
    scheme = top.build(
        Scheme,
        criteria=_criteria(top, _Progress(version), 1),
        vetoes=tuple(_veto(entry, version) for entry in top.entries("vetoes"))
        if fields.get("vetoes")
        else (),
        tiers=_tiers(top) if fields.get("tiers") else (),
        version=version,
    )
    _check_across(top, scheme)
    return scheme, problems


def _check_across(top: Entry, scheme: Scheme) -> None:
    scales = (one.scale for one in scheme.indicators)
    if scheme.curve == "cumulative" and any(isinstance(one, LearnedScale) and one.margin for one in scales):
        text = Text("A cumulative curve takes no `margin`.", "累积评分曲线不能设置 `margin`。")
        top.report("curve", "conflicting-keys", text)
    if scheme.version == 1 and any(tier.top for tier in scheme.tiers):
        text = Text(
            "A model of version 1 does not hold its training totals, which `top` needs. Train it again.",
            "第 1 版模型未保存参比药品的总分，不能按 `top` 分级，请重新训练。",
        )
        top.report("tiers", "conflicting-keys", text)


def _leaves_columns_clear(problem: Problem) -> bool:
    key = (problem.place.path or "").rpartition(".")[2]
    harmless = key in ("weight", "kind", "better", "clusters", "fuzzifier", "curve", "rules", "margin")
    return harmless or problem.code in ("zero-weights", "mixed-weights", "duplicate-name")


def _criteria(parent: Entry, progress: _Progress, depth: int) -> tuple[Criterion, ...]:
    if depth > MOST_DEPTH:
        text = Text(f"A scheme has at most {MOST_DEPTH} levels.", f"评价方案最多 {MOST_DEPTH} 级。")
        parent.report("criteria", "too-deep", text)
        return ()
    entries = parent.entries("criteria")
    criteria = tuple(_criterion(entry, progress, depth) for entry in entries)
    if criteria and not any(criterion.weight for criterion in criteria):
        text = Text(
            "The weights are all 0. At least one must be above 0.", "权重全为 0，至少应有一项大于 0。"
        )
        parent.report("criteria", "zero-weights", text)
    weights = [entry.fields.get("weight") for entry in entries]
    if None in weights and any(weight is not None for weight in weights):
        for entry in entries:
            if entry.fields.get("weight", 1) is None:  # left blank, where 1 would be a guess
                entry.refuse(
                    "weight", None, Text("a number, as its siblings have", "数值（同级指标已有权重）")
                )
    if any(map(is_percent, weights)) and not all(is_percent(w) or w in (0, "0") for w in weights):
        text = Text(
            "Some weights are percentages and some are not. Write them all one way.",
            "同级权重有的是百分数，有的不是，请统一写法。",
        )
        parent.report("criteria", "mixed-weights", text)
    if progress.version > 1:
        _refuse_unweighted_beside_points(entries, criteria)
    return criteria


def _criterion(entry: Entry, progress: _Progress, depth: int) -> Criterion:
    entry.owner = ""
    entry.owner = name = entry.value("name")
    is_group = "criteria" in entry.fields
    if name and (is_group, name) in progress.names:
        text = Text("This name is used twice. Give each its own.", "名称重复，请使用不同的名称。")
        entry.report("name", "duplicate-name", text)
    progress.names.add((is_group, name))
    if len(progress.names) > MOST_CRITERIA:
        text = Text(
            f"A scheme has at most {MOST_CRITERIA:,} criteria.", f"评价方案最多 {MOST_CRITERIA:,} 项指标。"
        )
        raise InputError.of("too-large", text)
    weight = _weight(entry)
    if is_group:
        entry.keys = keys.GROUP
    entry.refuse_unknown_keys()
    if not is_group:
        indicator = parse_indicator(entry, name, weight)
        progress.columns += len(indicator.columns())
        if progress.columns > MOST_COLUMNS:
            text = Text(
                f"A scheme reads at most {MOST_COLUMNS:,} columns.", f"评价方案最多读取 {MOST_COLUMNS:,} 列。"
            )
            raise InputError.of("too-large", text)
        return indicator_in_fractions(indicator) if progress.version > 1 else indicator
    criteria = _criteria(entry, progress, depth + 1)
    if weight is None:
        in_points = criteria and all(member.full_marks is not None for member in criteria)
        weight = sum(member.weight for member in criteria) if in_points else 1.0
    return Group(name, weight, criteria)


def _refuse_unweighted_beside_points(entries: list[Entry], criteria: tuple[Criterion, ...]) -> None:
    unweighted = [
        (entry, one) for entry, one in zip(entries, criteria, strict=True) if not entry.has("weight")
    ]
    if points := next((one for _, one in unweighted if one.full_marks), None):
        name = quoted(points.name)
        text = Text(
            f"This has no weight, and would weigh 1 beside the {points.weight:g} points of {name.en}. "
            "Give it a `weight`.",
            f"该项未填权重，将按 1 计，而同级的{name.zh}按 {points.weight:g} 分计。请填写 `weight`。",
        )
        for entry, one in unweighted:
            if one.full_marks is None and "weight" not in entry.fields:
                entry.report("weight", "missing-key", text)


def _weight(entry: Entry) -> float | None:
    given = entry.fields.get("weight")
    if given is None:
        return None
    weight = entry.as_number("weight", given.rstrip()[:-1] if is_percent(given) else given)
    if weight < 0:
        entry.refuse("weight", given, Text("0 or more", "非负数"), "negative-weight")
    return weight


def _veto(entry: Entry, version: int) -> Veto:
    entry.refuse_unknown_keys()
    for key in ("above", "below", "unit"):
        entry.at_most_one("is", key)
    labels = () if entry.has("above") or entry.has("below") else entry.value("is", required=True)
    percent = not labels and entry.value("unit") == "%"
    veto = entry.build(Veto, header=entry.value("column"), labels=labels, percent=percent)
    return veto_in_fractions(veto) if version > 1 else veto


def _tiers(top: Entry) -> tuple[Tier, ...]:
    tiers: dict[tuple[float, float], Tier] = {}
    for entry in top.entries("tiers"):
        entry.refuse_unknown_keys()
        entry.at_most_one("from", "top")
        tier = entry.build(Tier, least=entry.value("from", -math.inf))
        start = (-tier.least, tier.top or math.inf)
        if start in tiers:
            other = quoted(tiers[start].name)
            text = Text(f"This tier starts where {other.en} does.", f"该推荐分级与{other.zh}的起点相同。")
            entry.report("top" if tier.top else "from", "duplicate-tier", text)
        tiers[start] = tier
    if any(one.top for one in tiers.values()) and any(one.least > -math.inf for one in tiers.values()):
        text = Text("Give all tiers `from`, or all `top`.", "各推荐分级应统一用 `from` 或 `top`。")
        top.report("tiers", "conflicting-keys", text)
    return tuple(tiers[start] for start in sorted(tiers))
