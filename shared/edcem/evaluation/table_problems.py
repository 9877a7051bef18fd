"""What only a scheme or a model can see to be wrong with a table."""

from collections.abc import Iterator, Sequence

import numpy as np

from edcem.arrays import Floats, Mask
from edcem.evaluation.bound_problems import bound_problems
from edcem.evaluation.field_plan import FieldPlan, scheme_of
from edcem.evaluation.merging import compute, leaf_sources
from edcem.evaluation.model import Model
from edcem.evaluation.value_scales import forms_of, percent_clash
from edcem.evaluation.veto_problems import missed_veto_problems, veto_problems
from edcem.language import Text, listed, quoted
from edcem.problems import MOST_PROBLEMS, Problem
from edcem.schemes.scales import ProportionalPoints
from edcem.schemes.scheme import Indicator, Scheme
from edcem.schemes.sources import Formula, Merge
from edcem.tables.names import fold
from edcem.tables.table import Table

EMPTY_COLUMN = Text(
    "This column has no value at all. Fill it in, or take it out of the scheme.",
    "该列没有任何数值，请补充数据或将其从评价方案中删除。",
)
_NOT_APPLICABLE = Text(
    "Under points, the scheme must say what a cell that does not apply earns. Set `not_applicable` to zero "
    "for the fewest points, as for a medicine that is not for children, or to skip to pass the weight on.",
    "固定分值指标填“不适用”时，须在评价方案中设置“不适用的处理”（`not_applicable`）："
    "“计最低分”（如儿童不可用），或“不参评”（权重转给同级指标）。",
)


def table_problems(
    table: Table, rules: Scheme | Model, known: Sequence[Problem] = (), *, whole: bool = True
) -> Iterator[Problem]:
    """The problems besides those `known` to the reader. A table that is not `whole` may lack values."""
    scheme, plan = scheme_of(rules), FieldPlan.of(rules)
    if not table.values.size:
        return
    faulty = {problem.place.column for problem in known}
    for field, veto in zip(plan.vetoes, scheme.vetoes, strict=True):
        yield from veto_problems(table, field, veto)
    by_indicator = zip(scheme.indicators, scheme.fields, strict=True)
    # Indicators that share a column may find the same fault in it.
    in_columns = (one for pair in by_indicator for one in _indicator_problems(table, scheme, *pair))
    yield from dict.fromkeys([*bound_problems(table, rules), *in_columns])
    if scheme.version > 1:  # what release 0.1.0 accepted and stored must still run
        for field, veto in zip(plan.vetoes, scheme.vetoes, strict=True):
            yield from missed_veto_problems(table, field, veto)
    if isinstance(rules, Model):
        yield from _scale_problems(table, rules)
    elif whole:
        empty = np.flatnonzero(np.isnan(np.fmax.reduce(table.values[: len(scheme.columns)], axis=1)))
        for field in empty.tolist():
            if field not in table.inapplicable and (place := table.place(field)).column not in faulty:
                yield Problem("empty-column", EMPTY_COLUMN, place)
    for field in filter(None, [plan.within, *plan.among.values()]):
        if table.place(field).column not in faulty:
            yield from _class_problems(table, field, _trained_classes(rules, plan, field))


def cell_problems(table: Table, field: int, items: Mask, code: str, text: Text) -> Iterator[Problem]:
    """One problem for each of these items' cells."""
    chosen = np.flatnonzero(items)[:MOST_PROBLEMS].tolist()
    return (Problem(code, text, table.place(field, item)) for item in chosen)


def other_unit_problem(table: Table, field: int, like: int) -> Problem:
    """The problem that a column is not in the unit of the one that it goes with."""
    name = quoted(table.headers[like][-1])
    text = Text(f"Write this column in the same unit as {name.en}.", f"该列的单位应与{name.zh}一致。")
    return Problem("mixed-units", text, table.place(field))


def _indicator_problems(
    table: Table, scheme: Scheme, indicator: Indicator, fields: range
) -> Iterator[Problem]:
    computed = indicator.computed
    for field in fields:
        if field in table.inapplicable and not scheme.not_applicable_for(indicator):
            yield from cell_problems(
                table, field, table.inapplicable[field], "not-applicable", _NOT_APPLICABLE
            )
    if indicator.learned and not (indicator.logged or computed):
        return
    for source, rows in leaf_sources(indicator.source, fields.start):
        field = rows.start  # a formula's problems are reported at its first column
        values = compute(source, table.values[rows]) if isinstance(source, Formula) else table.values[field]
        infinite = Text(
            "The formula divides by 0 in this row, or gives too large a number.",
            "计算式在该行除以 0，或结果过大。",
        )
        yield from cell_problems(table, field, np.isinf(values), "division-by-zero", infinite)
        yield from _value_problems(table, field, np.where(np.isinf(values), np.nan, values), indicator)
    if indicator.against:
        text = Text("The value to compare with must be above 0.", "基准值应大于 0。")
        yield from cell_problems(table, fields[-1], table.values[fields[-1]] <= 0, "bad-proportion", text)
        if not computed and _units_clash(table, fields[0], fields[-1]):
            yield other_unit_problem(table, fields[-1], fields[0])


def _units_clash(table: Table, field: int, other: int) -> bool:
    units, forms = [table.units.get(one) for one in (field, other)], forms_of(table.values[[field, other]])
    return (all(units) and units[0] != units[1]) or bool(
        percent_clash(units[0], forms[0], units[1], forms[1])
    )


def _value_problems(table: Table, field: int, values: Floats, indicator: Indicator) -> Iterator[Problem]:
    if indicator.logged:
        text = Text("A logarithm needs values of 0 or more.", "取对数的指标不能有负值。")
        yield from cell_problems(table, field, values < 0, "negative-logarithm", text)
    elif isinstance(indicator.scale, ProportionalPoints):
        lower = indicator.better == "lower" and not isinstance(indicator.source, Merge)
        least = Text("above 0", "大于 0") if lower else Text("of 0 or more", "不小于 0")
        text = Text(f"Proportional points need a value {least.en}.", f"按比例计分的数值应{least.zh}。")
        yield from cell_problems(table, field, values <= 0 if lower else values < 0, "bad-proportion", text)
    elif indicator.holds_points and not isinstance(indicator.source, Merge):
        most = indicator.full_marks or 0
        text = Text(f"Points must lie between 0 and {most:g}.", f"分值应在 0 至 {most:g} 之间。")
        yield from cell_problems(table, field, (values < 0) | (values > most), "bad-points", text)


def _scale_problems(table: Table, model: Model) -> Iterator[Problem]:
    forms = forms_of(table.values[: len(model.forms)])
    for field, (_, column) in enumerate(model.scheme.columns):
        if field in table.yes_no and model.forms[field] != "binary" and not column.labels:
            text = Text(
                "This column says yes or no, but the model was trained on numbers there. Give the numbers.",
                "该列填写的是“是/否”，而模型训练时该列为数值，请填写数值。",
            )
            yield Problem("yes-no-for-number", text, table.place(field))
        if clash := percent_clash(
            table.units.get(field), forms[field], model.units[field], model.forms[field]
        ):
            text = Text("The training table differs from this one.", "本表与训练数据的写法不同。")
            yield Problem("mixed-units", text + clash, table.place(field))


def _trained_classes(rules: Scheme | Model, plan: FieldPlan, field: int) -> Sequence[str] | None:
    """The labels of a `within` or `among` column that a model knows; None under a scheme."""
    if not isinstance(rules, Model):
        return None
    if field == plan.within:
        return rules.strata
    position = next(at for at, one in enumerate(rules.scheme.indicators) if plan.among.get(one.name) == field)
    return sorted({label for curves in rules.curves for label in curves.bests.get(position, ())})


def _class_problems(table: Table, field: int, trained: Sequence[str] | None) -> Iterator[Problem]:
    empty = np.isnan(table.values[field])
    if table.assessors:  # one of an item's rows is enough
        empty &= ~np.isin(table.ids, np.array(table.ids)[~empty])
    text = Text(
        "This cell is empty, but it says which items are compared.", "该单元格为空，无法确定药品所属的类别。"
    )
    yield from cell_problems(table, field, empty, "empty-stratum", text)
    if trained is None:
        return
    folded = set(map(fold, trained))
    for code, label in enumerate(table.labels.get(field, ())):
        if fold(label) not in folded:
            shown, names = quoted(label), listed(trained)
            text = Text(
                f"The model was not trained on {shown.en}, only on {names.en}.",
                f"模型训练时没有{shown.zh}这一类别，只有{names.zh}。",
            )
            yield from cell_problems(table, field, table.values[field] == code, "unknown-stratum", text)
