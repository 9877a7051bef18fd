"""Weights from experts' pairwise comparisons."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from edcem.arrays import Floats
from edcem.formatting import fixed
from edcem.language import NOTHING, Text, quoted
from edcem.problems import InputError, Note
from edcem.weighting.ahp import FIRST_LEVEL, MOST_RATIO, Priorities, pooled, priorities, worst_judgement
from edcem.weighting.criteria import Criteria, WeighedCriterion
from edcem.weighting.derivation import Derivation
from edcem.weighting.sheets.answers import ratio_text
from edcem.weighting.sheets.comparisons import read_comparisons
from edcem.weighting.sheets.expert_sheets import ExpertSheet, unused_notes
from edcem.weighting.sheets.judgements import Judgements

_CONVENTION = Text(
    "AHP (Saaty 2008): the experts' judgements are pooled by their geometric mean, and the weights are the "
    "principal eigenvector. CR = CI / RI, with RI = 0.52, 0.89, 1.11, 1.25, 1.35, ... "
    "for 3, 4, 5, 6, 7, ... criteria.",
    "层次分析法（Saaty 2008）：各专家的判断值取几何平均，以判断矩阵的主特征向量为权重；"
    "CR = CI / RI，3、4、5、6、7……阶矩阵的 RI 依次取 0.52、0.89、1.11、1.25、1.35 等。",
)
_POOLED = Text("All experts, pooled", "全体专家汇总")
_NO_ANSWERS = Text(
    "No pairwise judgements were found. Give matrices with the scheme's criteria across and down, or the "
    "filled-in questionnaires.",
    "没有找到两两比较的判断值。请提供以评价方案中的指标为行、列名称的判断矩阵，或已填写的问卷。",
)


def ahp_derivation(sheets: Sequence[ExpertSheet], criteria: Criteria, drop_inconsistent: bool) -> Derivation:
    """The pooled judgements' weights, with the consistency of each expert's matrix and of the pool."""
    judgements = read_comparisons(sheets, criteria)
    if not judgements:
        raise InputError.of("no-judgements", _NO_ANSWERS)
    weights: dict[WeighedCriterion, float] = {}
    matrices, notes = [], []
    for parent in criteria.families:
        experts = [one for one in judgements if one.parent is parent]
        kept = []
        for judged in experts:
            found = priorities(matrix := judged.matrix())
            used = found.consistent or not drop_inconsistent
            matrices.append(_described(parent, matrix, found, judged) | {"used": used})
            kept += [matrix] * used
            if not found.consistent:
                notes.append(_inconsistent(matrices[-1], used))
        if kept:
            found = priorities(matrix := pooled(kept))
            weights |= dict(zip(parent.children, found.weights.tolist(), strict=True))
            judgements_above = matrix[np.triu_indices(len(matrix), 1)].tolist()
            matrices.append(
                _described(parent, matrix, found, None) | {"used": True, "judgements": judgements_above}
            )
            if not found.consistent and len(kept) > 1:
                notes.append(_inconsistent(matrices[-1], True))
    notes += unused_notes(sheets, {judged.sheet.name for judged in judgements})
    return Derivation(weights, _CONVENTION, {"matrices": matrices}, notes=notes)


def _described(
    parent: WeighedCriterion, matrix: Floats, found: Priorities, judged: Judgements | None
) -> dict[str, Any]:
    names = [one.name for one in parent.children]
    described = {
        "group": parent.name if parent.parent else None,
        "expert": judged and judged.expert,
        **(Text(parent.name, parent.name) if parent.parent else FIRST_LEVEL).fields("label"),
        **(Text(judged.expert, judged.expert) if judged else _POOLED).fields("who"),
        "criteria": names,
        "weights": found.weights.tolist(),
        "lambda_max": found.lambda_max,
        "consistency_index": found.consistency_index,
        "consistency_ratio": found.consistency_ratio,
        "consistent": found.consistent,
    }
    if found.consistent:
        return described
    misfit = worst_judgement(matrix)
    worst = {"first": names[misfit.first], "second": names[misfit.second]}
    values = {"given": float(matrix[misfit.first, misfit.second]), "suggested": misfit.suggested}
    place = {}
    if judged:
        place = {
            "sheet": judged.sheet.grid.name,
            "cell": judged.sheet.place(*judged.answer(misfit.first, misfit.second).cell).cell,
        }
    return {**described, "worst": {**worst, **values, **place}}


def _inconsistent(matrix: dict[str, Any], used: bool) -> Note:
    worst, ratio = matrix["worst"], matrix["consistency_ratio"]
    who = quoted(matrix["expert"]) if matrix["expert"] else Text("the experts together", "全体专家")
    group = quoted(matrix["group"]) if matrix["group"] else Text("the first level", "一级指标")
    first, second = quoted(worst["first"]), quoted(worst["second"])
    given, suggested = ratio_text(worst["given"]), ratio_text(worst["suggested"])
    cell = Text(f" (cell {worst['cell']})", f"（单元格 {worst['cell']}）") if "cell" in worst else NOTHING
    text = Text(
        f"The judgements of {who.en} on {group.en} are inconsistent: CR is {fixed(ratio, 3)}, "
        f"above {MOST_RATIO}. Most at fault is {first.en} against {second.en}{cell.en}: it is {given}, and "
        f"the others imply {suggested}.",
        f"{who.zh}对{group.zh}的判断未通过一致性检验：CR = {fixed(ratio, 3)}，大于 {MOST_RATIO}。"
        f"问题最大的是{first.zh}比{second.zh}{cell.zh}：现为 {given}，按其余判断应约为 {suggested}。",
    )
    fate = (
        Text("They still count.", "该矩阵仍参与了计算。")
        if used
        else Text("They were left out.", "该矩阵已剔除。")
    )
    return Note("inconsistent", text + fate, matrix["group"])
