"""How the weights were derived: the Delphi and AHP tables that reviewers ask for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, count
from typing import Any

from edcem.documents.document import Document
from edcem.formatting import p_value
from edcem.language import NOTHING, Text, listed
from edcem.problems import InputError, Note
from edcem.reports.content import frame
from edcem.reports.options import ReportOptions
from edcem.reports.outline import Block, Cell, Heading, Outline, Paragraph, ReportColumn, ReportTable
from edcem.reports.wording import Style, Words, joined
from edcem.schemes.effective_weights import has_derived_weights
from edcem.schemes.scheme import Scheme
from edcem.schemes.weight_evidence import (
    DelphiRound,
    DerivedWeight,
    PooledMatrix,
    RatingSummary,
    WeightEvidence,
    read_evidence,
)
from edcem.weighting.ahp import FIRST_LEVEL, MOST_RATIO
from edcem.weighting.sheets.answers import ratio_text

_CRITERION = Text("Criterion", "维度 / 指标")
_MATRIX = Text("Matrix", "判断矩阵")
_VERDICT = Text("Consistent", "一致性检验")
_LARGEST_PRINTED_MATRIX = 9
_MOST_PRINTED_MATRICES = 40


def evidence_blocks(scheme: Scheme) -> Iterator[Block]:
    """The section of a full report; nothing unless the scheme's weights are still the derived ones."""
    if (evidence := scheme.weights_from) and has_derived_weights(scheme):
        yield Heading(Text("How the weights were derived", "权重的确定"), 2)
        yield from _method(evidence)
        yield from _experts_tables(evidence)
        if any(one.data_share is not None for one in evidence.criteria):
            yield _weights_table(evidence.criteria)


def weights_outline(document: Document, options: ReportOptions) -> Outline:
    """The report of a derivation. Unlike a scheme's evidence, it names each expert of an AHP."""
    head = document.head
    if not (evidence := read_evidence(head["scheme"].get("weights_from"))):
        text = Text(
            "These weights were stored without their evidence. Derive them again for a report.",
            "这些权重保存时未附带计算依据，请重新求权重后再生成报告。",
        )
        raise InputError.of("no-evidence", text)
    blocks: list[Block] = list(frame.purpose(options, NOTHING)) if options.purpose else []
    blocks += [Heading(Text("Method", "方法")), *_method(evidence)]
    blocks += [Heading(Text("Weights", "权重")), _weights_table(evidence.criteria)]
    if evidence.rounds or evidence.matrices:
        blocks += [Heading(Text("The experts' judgements", "专家咨询结果")), *_experts_tables(evidence)]
    if each := [matrix for matrix in head.get("matrices", ()) if matrix["expert"]]:
        blocks.append(_each_expert(each))
    if notes := [Note.from_dict(note).text for note in head["notes"] if note["code"] != "unjudged"]:
        blocks += [Heading(Text("Notes", "注意事项")), *(Paragraph(text, "point") for text in notes)]
    title = options.title or Text("Weights of the criteria", "指标权重的确定")
    subtitle = frame.subtitle(head["scheme"].get("name", ""), options)
    return Outline(options.language, title, subtitle, [frame.SOFTWARE_FACT], blocks, cover=False)


def _method(evidence: WeightEvidence) -> Iterator[Block]:
    yield Paragraph(Text(evidence.convention, evidence.convention_zh), "quotable")
    if kept := [one.name for one in evidence.criteria if one.kept]:
        names = listed(kept, 30)
        yield Paragraph(
            Text(
                f"The experts did not weigh {names.en}, which kept the weights that they had.",
                f"专家未对{names.zh}赋权，沿用原有的权重。",
            )
        )


def _experts_tables(evidence: WeightEvidence) -> Iterator[Block]:
    if evidence.rounds:
        yield _rounds_table(evidence.rounds)
        yield from map(_ratings_table, evidence.rounds)
    if evidence.matrices:
        yield _consistency_table(evidence.matrices)
        small = [one for one in evidence.matrices if 2 < len(one.criteria) <= _LARGEST_PRINTED_MATRIX]
        yield from map(_matrix_table, small[:_MOST_PRINTED_MATRICES], count(1))


def _figures(records: Sequence[Any], *columns: tuple[str, Words, Style]) -> Iterator[ReportColumn]:
    """A column for each attribute that some record has."""
    for key, heading, style in columns:
        cells = [getattr(record, key) for record in records]
        if any(cell is not None for cell in cells):
            yield ReportColumn(heading, cells, style)


def _names(criteria: Sequence[DerivedWeight | RatingSummary]) -> ReportColumn:
    top = min((one.level for one in criteria), default=1)
    indents = [min(one.level - top, 10) for one in criteria]
    return ReportColumn(_CRITERION, [one.name for one in criteria], indents=indents)


def _weights_table(criteria: Sequence[DerivedWeight]) -> ReportTable:
    figures = _figures(
        criteria,
        ("expert_share", Text("By the experts", "主观权重"), "weight"),
        ("data_share", Text("By the data", "客观权重"), "weight"),
        ("weight", Text("Local weight", "同级权重"), "weight"),
        ("share", Text("Overall weight", "组合权重"), "weight"),
    )
    note = Text(
        "Local weights sum to 100% among siblings. Every other weight is a part of the total.",
        "同一上级之下的同级权重合计为 100%；其余各列均为该项在总分中所占的比例。",
    )
    return ReportTable(
        Text("Derived weights", "权重计算结果"), [_names(criteria), *figures], note, leads=True
    )


def _rounds_table(rounds: Sequence[DelphiRound]) -> ReportTable:
    columns = list(
        _figures(
            rounds,
            ("round", Text("Round", "轮次"), "whole"),
            ("invited", Text("Invited", "邀请人数"), "whole"),
            ("experts", Text("Answered", "作答人数"), "whole"),
            ("response_rate", Text("Response", "积极系数"), "share"),
            ("grounds", "Ca", "ratio"),
            ("familiarity", "Cs", "ratio"),
            ("authority", "Cr", "ratio"),
            ("w", "W", "ratio"),
            ("chi_square", "χ²", "score"),
            ("df", Text("df", "自由度"), "whole"),
        )
    )
    if any(one.p is not None for one in rounds):
        cells = [None if one.p is None else p_value(one.p).lstrip("P=") for one in rounds]
        columns.append(ReportColumn(Text("P", "P 值"), cells, "centred"))
    notes = [
        Text(
            "Ca: grounds for judging; Cs: familiarity; Cr: authority.",
            "Ca 为判断依据系数，Cs 为熟悉程度系数，Cr 为权威系数。",
        )
        if any(one.authority is not None for one in rounds)
        else Text("The experts' authority was not recorded.", "未记录专家权威系数。"),
        Text("W: Kendall's coefficient of concordance.", "W 为肯德尔协调系数。")
        if any(one.w is not None for one in rounds)
        else Text(
            "The ratings do not allow Kendall's W to be worked out.", "现有评分无法计算肯德尔协调系数。"
        ),
        None
        if any(one.invited for one in rounds)
        else Text("How many were invited was not recorded.", "未记录邀请人数。"),
    ]
    title = Text("The experts' response, authority and concordance", "专家积极性、权威程度与协调程度")
    return ReportTable(title, columns, joined(notes), sheet=Text("Delphi rounds", "专家咨询"))


def _ratings_table(one: DelphiRound) -> ReportTable:
    figures = _figures(
        one.ratings,
        ("mean", Text("Mean", "均值"), "score"),
        ("deviation", Text("SD", "标准差"), "score"),
        ("variation", Text("Variation", "变异系数"), "ratio"),
        ("full_marks", Text("Full marks", "满分比"), "share"),
    )
    title = Text(f"Ratings of importance, round {one.round}", f"第 {one.round} 轮重要性评分")
    return ReportTable(
        title, [_names(one.ratings), *figures], sheet=Text(f"Round {one.round}", f"第 {one.round} 轮")
    )


def _verdicts(ratios: Iterable[float]) -> ReportColumn:
    words = [Text("yes", "通过") if ratio <= MOST_RATIO else Text("no", "未通过") for ratio in ratios]
    return ReportColumn(_VERDICT, words, "centred")


def _consistency_table(matrices: Sequence[PooledMatrix]) -> ReportTable:
    columns = [
        ReportColumn(_MATRIX, [one.group or FIRST_LEVEL for one in matrices]),
        ReportColumn(Text("Size", "阶数"), [len(one.criteria) for one in matrices], "whole"),
        *_figures(
            matrices,
            ("experts", Text("Experts", "专家数"), "whole"),
            ("lambda_max", "λmax", "ratio"),
            ("consistency_index", "CI", "ratio"),
            ("consistency_ratio", "CR", "ratio"),
        ),
        _verdicts(one.consistency_ratio for one in matrices),
    ]
    notes = [Text(f"A matrix is consistent if CR ≤ {MOST_RATIO}.", f"CR ≤ {MOST_RATIO} 为通过一致性检验。")]
    if counted := sum(one.inconsistent for one in matrices):
        notes.append(
            Text(
                f"Single experts' matrices that were not, and are in the pool: {counted}.",
                f"有 {counted} 个专家个人的判断矩阵未通过检验，仍参与了汇总。",
            )
        )
    if left_out := sum(one.left_out for one in matrices):
        notes.append(
            Text(
                f"Single experts' matrices that were not, and were left out: {left_out}.",
                f"有 {left_out} 个专家个人的判断矩阵未通过检验，已剔除。",
            )
        )
    title = Text("Consistency of the pooled judgements", "汇总判断矩阵的一致性检验")
    return ReportTable(title, columns, joined(notes), sheet=Text("Consistency", "一致性检验"))


def _matrix_table(matrix: PooledMatrix, number: int) -> ReportTable:
    positions = range(len(matrix.criteria))
    above = dict(zip(combinations(positions, 2), matrix.judgements, strict=True))
    ratios = above | {(second, first): 1 / ratio for (first, second), ratio in above.items()}
    columns = [
        ReportColumn(name, [ratios.get((row, column), 1.0) for row in positions], "ratio")
        for column, name in enumerate(matrix.criteria)
    ]
    group = joined([matrix.group or FIRST_LEVEL])
    return ReportTable(
        Text(f"Pooled judgements: {group.en}", f"汇总判断矩阵：{group.zh}"),
        [ReportColumn(_CRITERION, matrix.criteria), *columns],
        Text(
            "A cell says how many times its row outweighs its column.",
            "各数值为行指标相对于列指标的重要程度。",
        ),
        sheet=Text(f"Matrix {number}", f"判断矩阵 {number}"),
    )


def _each_expert(matrices: Sequence[Mapping[str, Any]]) -> ReportTable:
    ratios = [one["consistency_ratio"] for one in matrices]
    columns = [
        ReportColumn(_MATRIX, [one["group"] or FIRST_LEVEL for one in matrices]),
        ReportColumn(Text("Expert", "专家"), [one["expert"] for one in matrices]),
        ReportColumn("λmax", [one["lambda_max"] for one in matrices], "ratio"),
        ReportColumn("CR", ratios, "ratio"),
        _verdicts(ratios),
    ]
    if any("worst" in one for one in matrices):
        columns.append(ReportColumn(Text("Most at fault", "最不一致的判断"), list(map(_worst, matrices))))
    title = Text("Consistency of each expert", "各专家判断矩阵的一致性检验")
    return ReportTable(title, columns, keys=2, sheet=Text("Each expert", "各专家"))


def _worst(matrix: Mapping[str, Any]) -> Cell:
    worst = matrix.get("worst")
    return f"{worst['first']} : {worst['second']} = {ratio_text(worst['given'])}" if worst else None
