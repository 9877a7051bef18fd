"""How the evaluation was done: the criteria, their weights and scoring rules, and the simulations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from edcem.analysis.findings import IndicatorFacts
from edcem.evaluation.margins import as_typed
from edcem.evaluation.value_text import shown
from edcem.language import NOTHING, Text, quoted
from edcem.reports.content import frame, methods
from edcem.reports.content.ranking import tier_rule
from edcem.reports.content.view import FULL_MARKS, View
from edcem.reports.content.weights import evidence_blocks
from edcem.reports.outline import Block, Heading, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import COMMA, SEMICOLON, Words, bracketed, joined, shortened
from edcem.schemes.scales import Band, FixedPoints, LearnedScale, ProportionalPoints, StraightScale
from edcem.schemes.scheme import Indicator, Veto
from edcem.schemes.sources import Column, Merge, ValueSource
from edcem.tables.cells.units import PERCENT

_MOST_LABELS = 12
_OPERATIONS = {
    "max": Text("largest of", "取最大值"),
    "min": Text("smallest of", "取最小值"),
    "best": Text("best of", "取最优"),
    "worst": Text("worst of", "取最差"),
    "mean": Text("mean of", "取均值"),
    "sum": Text("sum of", "求和"),
    "threshold": Text("cut-offs reached by", "达标计数"),
}
_BETTER = {"higher": Text("higher is better", "越高越好"), "lower": Text("lower is better", "越低越好")}
_ERRORS = {
    "counts": Text("error from the counts", "误差按例数计"),
    "interval": Text("error from the 95% interval", "误差按 95% 置信区间计"),
    "sd": Text("error from the SD and n", "误差按标准差和例数计"),
    "se": Text("error from the SE", "误差按标准误计"),
    "range": Text("the midpoint of a range", "范围取中点"),
}
_KINDS = {"continuous": Text("continuous", "连续型"), "discrete": Text("discrete", "离散型")}


def blocks(view: View) -> Iterator[Block]:
    """The criteria, where their weights came from, the methods paragraph and the simulations."""
    analysis, scheme = view.analysis, view.result.scheme
    yield Heading(Text("Criteria and weights", "指标体系与权重"), 2)
    yield _criteria(view)
    if scheme.vetoes:
        vetoes = joined(map(_veto, scheme.vetoes), SEMICOLON)
        yield Paragraph(Text(f"These veto a medicine: {vetoes.en}.", f"一票否决条件：{vetoes.zh}。"))
    if scheme.tiers:
        tiers = joined(map(tier_rule, scheme.tiers), COMMA)
        yield Paragraph(Text(f"The tiers: {tiers.en}.", f"推荐分级：{tiers.zh}。"))
    yield from evidence_blocks(scheme)
    yield frame.METHODS
    yield Paragraph(methods.in_full(view), "quotable")
    if view.drawn:
        yield Heading(Text("How firmness was tested", "稳健性检验方法"), 2)
        sampling = [one for one in analysis.sampling if one.draws or one.too_large]
        columns = [
            ReportColumn(Text("Source of doubt", "不确定性来源"), [one.name for one in sampling]),
            ReportColumn(Text("Draws", "模拟次数"), [one.draws for one in sampling], "whole"),
            ReportColumn(Text("Method", "方法"), [one.text for one in sampling]),
        ]
        seed = Text(f"The seed is {analysis.options.seed}.", f"随机种子为 {analysis.options.seed}。")
        yield ReportTable(Text("Simulations", "模拟设置"), columns, seed)


def _criteria(view: View) -> ReportTable:
    criteria = view.analysis.criteria
    names = ReportColumn(
        Text("Criterion", "维度 / 指标"),
        [one.name for one in criteria],
        indents=[one.level - 1 for one in criteria],
    )
    rules = ReportColumn(
        Text("How it is scored", "评分方式"),
        ["" if one.group else _rule(view, view.position(one)) for one in criteria],
    )
    if view.in_points:
        marks = ReportColumn(FULL_MARKS, view.full_marks(criteria), "points")
        return ReportTable(Text("Criteria and full marks", "指标体系与分值"), [names, marks, rules])
    weights = [
        ReportColumn(Text("Local weight", "同级权重"), [one.weight for one in criteria], "weight"),
        ReportColumn(Text("Overall weight", "组合权重"), [one.share for one in criteria], "weight"),
    ]
    note = Text(
        "Local weights sum to 100% among siblings. The overall weight is the part of the total.",
        "同一上级之下的同级权重合计为 100%；组合权重为该项在总分中所占的比例。",
    )
    return ReportTable(
        Text("Criteria and weights", "指标体系与权重"), [names, *weights, rules], note + methods.margins(view)
    )


def _veto(veto: Veto) -> Words:
    return bracketed(quoted(replace(veto, reason=None).describe(), 200), shortened(veto.reason or "", 200))


def _rule(view: View, position: int) -> Text:
    """How an indicator is scored, in a few phrases."""
    indicator, facts = view.result.scheme.indicators[position], view.analysis.indicators[position]
    parts: list[Words | None] = [*_scale(indicator, facts, view.in_points), _margin(view, position)]
    if not isinstance(indicator.source, Column):
        parts.append(
            _source(indicator.source, view.result.model.units[view.result.scheme.fields[position][0]])
        )
    if indicator.gaps == "zero":
        parts.append(Text("a gap scores 0", "缺失记 0 分"))
    return joined([*parts, _ERRORS.get(facts.error or "")], SEMICOLON)


def _scale(indicator: Indicator, facts: IndicatorFacts, in_points: bool) -> Iterator[Words]:
    labels = sorted(facts.labels, key=lambda label: label[1], reverse=indicator.better == "higher")
    match scale := indicator.scale:
        case FixedPoints():
            if not in_points:  # there the full marks have a column
                yield Text(f"fixed points, out of {scale.out_of:g}", f"固定分值，满分 {scale.out_of:g}")
            rules = _bands(scale.bands, facts) or [f"{label} = {number:g}" for label, number in labels]
            yield _some(rules, ", ") or Text("points as entered", "直接填写分值")
            if scale.several:
                yield Text("several labels add up", "多项可累加")
        case ProportionalPoints():
            yield _proportion(indicator, scale.out_of)
        case StraightScale():
            worst, best = (shown(end, facts.unit) for end in (scale.worst, scale.best))
            yield Text(
                f"straight from 0 at {worst} to 100 at {best}", f"线性标尺，{worst} 记 0 分，{best} 记 100 分"
            )
        case LearnedScale():
            if len(labels) > 1:
                signs = ["", *(" = " if a[1] == b[1] else " > " for a, b in pairwise(labels))]
                yield _some([sign + label for sign, (label, _) in zip(signs, labels, strict=True)], "")
            else:
                yield joined([_KINDS[indicator.kind], _BETTER[indicator.better]], Text(", ", "，"))
            if indicator.logged:
                yield Text("on a log scale", "取对数")
            if scale.resolution:
                yield Text(f"rounded to {scale.resolution:g}", f"按 {scale.resolution:g} 取整")


def _proportion(indicator: Indicator, marks: float) -> Words:
    lower = indicator.better == "lower"
    best = Text("the lowest", "最低值") if lower else Text("the highest", "最高值")
    if indicator.against:
        best = quoted(indicator.against[-1])
    elif indicator.among:
        name = quoted(indicator.among[-1])
        best = Text(f"{best.en} of the same {name.en}", f"同一{name.zh}中的{best.zh}")
    own = Text("its own", "本品")
    return joined([f"{marks:g} × ", best if lower else own, " ÷ ", own if lower else best], NOTHING)


def _margin(view: View, position: int) -> Text | None:
    indicator = view.result.scheme.indicators[position]
    margins = sorted({float(curves.margins[position]) for curves in view.result.model.curves})
    if not margins[-1]:
        return None
    unit = PERCENT if indicator.logged else view.analysis.indicators[position].unit
    ends = [
        shown(as_typed(indicator, margin), unit, 3) for margin in dict.fromkeys((margins[0], margins[-1]))
    ]
    of_value = Text(" of the value", "（相对值）") if indicator.logged else NOTHING
    return Text(f"margin {' to '.join(ends)}{of_value.en}", f"满额差距 {'～'.join(ends)}{of_value.zh}")


def _some(parts: Sequence[str], between: str) -> str:
    return between.join(parts[:_MOST_LABELS]) + " …" * (len(parts) > _MOST_LABELS)


def _bands(bands: Sequence[Band], facts: IndicatorFacts) -> list[str]:
    bounds = [f"{'≤' if band.inclusive else '<'} {shown(band.limit, facts.unit)}" for band in bands[:-1]]
    if len(bands) > 1:
        bounds.append(f"{'>' if bands[-2].inclusive else '≥'} {shown(bands[-2].limit, facts.unit)}")
    return [f"{bound}: {band.points:g}" for bound, band in zip(bounds, bands, strict=False)]


def _source(source: ValueSource, unit: str | None) -> Words:
    """A column's name, a formula, or a merge in words. `unit` is that of the columns."""
    if not isinstance(source, Merge):
        return source.name if isinstance(source, Column) else shortened(source.formula, 200)
    sources = joined((_source(one, unit) for one in source.of), COMMA)
    how, cutoffs = _OPERATIONS[source.operation], ", ".join(shown(cutoff, unit) for cutoff in source.cutoffs)
    extras = [
        Text(f"cut-offs {cutoffs}", f"界值 {cutoffs}") if cutoffs else None,
        Text("gaps skipped", "跳过缺失值") if source.skip_missing else None,
    ]
    return bracketed(how, joined([sources, *extras], SEMICOLON))
