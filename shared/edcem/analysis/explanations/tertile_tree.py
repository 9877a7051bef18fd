"""A small C4.5 tree that tells the top, middle and bottom thirds of a ranking apart."""

from collections.abc import Mapping, Sequence

import numpy as np

from edcem.analysis.findings import IndicatorFacts, Thirds, ThirdsRule
from edcem.analysis.strata import Stratum
from edcem.evaluation.value_text import with_unit, written
from edcem.formatting import percent
from edcem.language import Text
from edcem.trees.cases import Cases
from edcem.trees.cross_validation import accuracy_against_chance
from edcem.trees.fitting import fit
from edcem.trees.options import TreeOptions
from edcem.trees.rules import Condition, Rule

LEAST_ITEMS = 15
THIRDS = {"top": Text("top", "前"), "middle": Text("middle", "中间"), "bottom": Text("bottom", "后")}
_MOST_CELLS = 300_000
_FOLDS = 5
_POOR = 0.6
_CLEARLY = 0.01  # the P value below which held-out fidelity is above chance


def explain_thirds(stratum: Stratum, facts: Sequence[IndicatorFacts]) -> Thirds:
    """The tree's rules and fidelity, or why there are none."""
    if len(stratum) < LEAST_ITEMS:
        return Thirds(
            Text(
                f"A tree needs at least {LEAST_ITEMS} ranked items.",
                f"参与排名的药品不足 {LEAST_ITEMS} 个，不生成决策树。",
            )
        )
    used = {one.name: one for one in facts if one.share}
    # Evenly spaced by rank, so that the thirds keep their sizes.
    count = min(len(stratum), max(10 * LEAST_ITEMS, _MOST_CELLS // len(used)))
    places = np.linspace(0, len(stratum) - 1, count).round().astype(np.int64)
    labels = np.array(list(THIRDS))[(stratum.ranks[places] - 1) * 3 // len(stratum)]
    cases = Cases.of(stratum.values.take(places, axis=1)[[one.share > 0 for one in facts]], used, labels)
    options = TreeOptions(min_leaf=max(3, count // 10), max_depth=4, max_leaves=6)
    tree = fit(cases, options)
    if len(rules := tree.model.rules()) < 2:
        return Thirds(
            Text(
                "No few rules tell the thirds of this ranking apart.",
                "无法用少数几条规则区分排名的前、中、后三段。",
            )
        )
    tested = accuracy_against_chance(cases, options, _FOLDS)
    fidelity, held_out = tree.correct / count, tested.accuracy
    if not tested.p_value < _CLEARLY:
        found, chance = percent(held_out, 0), percent(tested.chance, 0)
        text = Text(
            f"No few rules explain this ranking: in cross-validation they place {found} of the items in "
            f"their own third, which is not clearly above the {chance} of chance.",
            f"少数几条规则不足以解释这一排名：交叉验证的还原度为 {found}，并未显著高于随机猜测的 {chance}。",
        )
        return Thirds(text, fidelity, held_out)
    rules.sort(key=lambda rule: (list(THIRDS).index(str(rule.label)), -rule.support))
    text = _verdict(len(rules), count, len(stratum), fidelity, held_out)
    return Thirds(text, fidelity, held_out, tuple(_rule(rule, used) for rule in rules))


def _rule(rule: Rule, facts: Mapping[str, IndicatorFacts]) -> ThirdsRule:
    conditions = tuple(_condition(one, facts[one.feature]) for one in rule.conditions)
    third, support = THIRDS[str(rule.label)], f"{round(rule.support, 1):,g}"
    right = percent(rule.accuracy, 0)
    text = Text(
        f"If {' and '.join(conditions)}: the {third.en} third (true of {right} of {support} items).",
        f"若 {' 且 '.join(conditions)}，则排在{third.zh}三分之一（{support} 个药品中 {right} 符合）。",
    )
    return ThirdsRule(str(rule.label), conditions, rule.support, rule.accuracy, text)


def _condition(condition: Condition, facts: IndicatorFacts) -> str:
    """In the table's own labels and units."""
    above, at_most = condition.above, condition.at_most
    if facts.labels:
        low, high = -np.inf if above is None else above, np.inf if at_most is None else at_most
        return str(Condition(facts.name, values=tuple(label for label, x in facts.labels if low < x <= high)))
    least, most = (x is not None and with_unit(written(x, facts.unit), facts.unit) for x in (above, at_most))
    if least and most:
        return f"{least} < {facts.name} ≤ {most}"
    return f"{facts.name} > {least}" if least else f"{facts.name} ≤ {most}"


def _verdict(rules: int, count: int, items: int, fidelity: float, held_out: float) -> Text:
    among = Text(f"the {items:,} items", f" {items:,} 个药品")
    if count < items:
        among = Text(f"a sample of {count:,} items", f"抽取的 {count:,} 个药品")
    text = Text(
        f"These {rules} rules put {percent(fidelity, 0)} of {among.en} in their own third; "
        f"in cross-validation, {percent(held_out, 0)}.",
        f"这 {rules} 条规则对{among.zh}所处分段的还原度为 {percent(fidelity, 0)}，"
        f"交叉验证为 {percent(held_out, 0)}。",
    )
    if held_out < _POOR:
        text += Text(
            "The ranking rests on more indicators than a few rules can hold, so read them as a sketch.",
            "排名由众多指标共同决定，少数规则难以概括，仅供参考。",
        )
    return text
