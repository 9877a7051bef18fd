"""Weights from the table itself, and their combination with the experts'."""

from collections.abc import Iterator, Sequence

import numpy as np

from edcem.arrays import Floats
from edcem.evaluation.filling import training_items
from edcem.evaluation.preprocessing import Prepared
from edcem.language import Text, listed
from edcem.problems import InputError, Note
from edcem.weighting.criteria import Criteria, WeighedCriterion
from edcem.weighting.derivation import Derivation
from edcem.weighting.entropy_critic import critic_weights, entropy_weights, min_max
from edcem.weighting.options import WeightOptions

_FEW_ITEMS = 5
_ENTROPY = Text(
    "p = x / sum(x), e = -sum(p ln p) / ln n, and the weights go as 1 - e.",
    "p = x / Σx，e = -Σ(p ln p) / ln n，权重与 1 - e 成正比。",
)
_CONVENTIONS = {
    "none": Text("Entropy (Shannon), on the values as they are:", "熵权法（原始值，不作极差标准化）：")
    + _ENTROPY,
    "minmax": Text(
        "Entropy (Shannon), after min-max scaling by direction:", "熵权法（先按方向作极差标准化）："
    )
    + _ENTROPY,
    "critic": Text(
        "CRITIC (Diakoulaki 1995): after min-max scaling by direction, the weights go as the standard "
        "deviation times sum(1 - r), with Pearson's signed r.",
        "CRITIC 法（Diakoulaki 1995）：按方向作极差标准化后，权重与标准差和冲突性 Σ(1 - r) 的乘积成正比，r "
        "为带符号的皮尔逊相关系数。",
    ),
}


def data_derivation(prepared: Prepared, criteria: Criteria, options: WeightOptions) -> Derivation:
    """Weights from the values that would train a model; under `within`, the strata's mean by size."""
    higher = np.array([one.better == "higher" for one in prepared.scheme.indicators])
    strata = [prepared.indicators.values[:, items] for items in training_items(prepared.observations)]
    strata = [
        values
        for values in strata
        if (np.fmax.reduce(values, 1, initial=-np.inf) > np.fmin.reduce(values, 1, initial=np.inf)).any()
    ]
    if not strata:
        text = Text(
            "The items do not differ, so the data gives no weights.",
            "各药品的数据没有差异，无法由数据求出权重。",
        )
        raise InputError.of("no-contrast", text)

    def weigh(values: Floats) -> Floats:
        if options.by_data == "critic":
            return critic_weights(values, higher)
        return entropy_weights(min_max(values, higher) if options.scaling == "minmax" else values)

    shares = np.average(
        [weigh(values) for values in strata], axis=0, weights=[values.shape[1] for values in strata]
    )
    convention = _CONVENTIONS["critic" if options.by_data == "critic" else options.scaling]
    notes = [*prepared.observations.notes, *_notes(criteria.indicators, shares, strata, options)]
    return Derivation(_summed_up(criteria, shares), convention, notes=notes)


def combined(experts: Derivation, data: Derivation, criteria: Criteria, options: WeightOptions) -> Derivation:
    """Weights that combine each indicator's two shares. A group weighs what its indicators do."""
    by_experts, by_data = criteria.shares(experts.weights), criteria.shares(data.weights)
    first, second = (
        np.array([shares[one] for one in criteria.indicators]) for shares in (by_experts, by_data)
    )
    part = options.expert_share
    if options.combine == "mean":
        shares = part * first + (1 - part) * second
        how = Text(
            f"Each indicator's share is {part:g} × the experts' + {1 - part:g} × the data's.",
            f"各指标的组合权重 = {part:g} × 主观权重 + {1 - part:g} × 客观权重。",
        )
    else:
        shares = first * second
        how = Text(
            "Each indicator's two shares are multiplied, and scaled to sum to 1.",
            "各指标的主、客观权重相乘后归一化（乘法合成）。",
        )
    if not shares.any():
        text = Text(
            "Every indicator has a weight of 0 from the experts or from the data.",
            "每项指标的主观权重或客观权重均为 0，无法合成。",
        )
        raise InputError.of("no-contrast", text)
    columns = {**experts.columns, "expert_share": by_experts, "data_share": by_data}
    convention = experts.convention + data.convention + how
    notes = [*experts.notes, *data.notes]
    return Derivation(_summed_up(criteria, shares), convention, experts.head, columns, notes, experts.kept)


def _summed_up(criteria: Criteria, shares: Floats) -> dict[WeighedCriterion, float]:
    weights = dict(zip(criteria.indicators, shares.tolist(), strict=True))
    for group in (one for one in reversed(criteria.all) if one.children):
        weights[group] = sum(weights[child] for child in group.children)
    return weights


def _notes(
    indicators: Sequence[WeighedCriterion], shares: Floats, strata: Sequence[Floats], options: WeightOptions
) -> Iterator[Note]:
    if constant := [one.name for one, share in zip(indicators, shares, strict=True) if share == 0]:
        names = listed(constant)
        text = Text(
            f"The items do not differ on {names.en}, so the data gives that no weight.",
            f"各药品在{names.zh}上没有差异，其客观权重为 0。",
        )
        yield Note("constant", text)
    negative = np.any([(values < 0).any(axis=1) for values in strata], axis=0)
    if negative.any() and options.by_data == "entropy" and options.scaling == "none":
        names = listed(indicators[at].name for at in np.flatnonzero(negative).tolist())
        text = Text(
            f"Entropy needs values of 0 or more, so {names.en} was shifted to start from 0.",
            f"熵权法要求数值非负，{names.zh}已平移至从 0 开始。",
        )
        yield Note("shifted", text)
    if (items := sum(values.shape[1] for values in strata)) < _FEW_ITEMS:
        text = Text(
            f"Weights from only {items} items change much if one is added.",
            f"药品只有 {items} 个，增减一个就会明显改变客观权重。",
        )
        yield Note("few-items", text)
