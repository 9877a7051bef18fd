"""A column as numbers: with a unit that all of it agrees on, with their errors, or as yes/no words."""

import sys
from collections import Counter, defaultdict

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text, quoted
from edcem.problems import Place, Problem
from edcem.tables.cells.bad_cells import not_a_number
from edcem.tables.cells.columns import CountedColumn, Kind
from edcem.tables.cells.decimal_marks import DecimalMarks
from edcem.tables.cells.errors import error_form, read_estimate
from edcem.tables.cells.parse_number import STORED, WHOLE, WORDS, quantity
from edcem.tables.cells.units import PERCENT, PERCENT_IN_HEADER
from edcem.tables.cells.words import GAPS_AMONG_NUMBERS, INAPPLICABLE, YES_NO, word
from edcem.tables.request import ErrorForm

_MOST_SAMPLED = 500


def read_numbers(column: CountedColumn, marks: DecimalMarks, error: ErrorForm | None) -> None:
    marks.settle(column)
    if column.is_plain and not (column.header_unit or column.field.unit or error):
        return
    errors = _read_errors(column, error, marks.has_decimal_commas) if error else None
    by_unit: defaultdict[str, list[Kind]] = defaultdict(list)
    answers, inapplicable, bad = [], [], []
    for kind in column.kinds if error or not column.is_plain else ():
        if kind.style != WORDS:
            by_unit[kind.unit].append(kind)
        # An X is a cross only beside ticks: alone, it may be the tick.
        elif (key := word(kind.text)) in YES_NO or (key == "x" and _has_ticks(column)):
            answers.append(kind)
        elif key in INAPPLICABLE:
            inapplicable.append(kind)
        elif key not in GAPS_AMONG_NUMBERS:
            bad.append(kind)
    if bad:
        _refuse_words(column, bad, error)
    if answers and (
        by_unit.keys() - {""} or (by_unit and not np.isin(np.nan_to_num(column.values), (0, 1)).all())
    ):
        column.refuse(column.holding(answers), _answer_among_numbers)
        answers, unit = [], _agree_on_unit(column, by_unit)
    elif answers:
        column.give((kind, YES_NO.get(word(kind.text), 0.0)) for kind in answers)
        unit = None
    elif error == "counts" and errors is not None and not np.isnan(errors).all():
        unit = _as_rates(column, by_unit)
    else:
        unit = _agree_on_unit(column, by_unit)
    in_header = column.header_unit == PERCENT and error != "counts"
    if unit == PERCENT and (column.field.unit == PERCENT_IN_HEADER if column.field.unit else in_header):
        unit = PERCENT_IN_HEADER
        _times_hundred(column.values)
        if errors is not None and error != "counts":
            _times_hundred(errors)
    _check_unit(column, unit)
    if errors is not None:
        errors[:, np.isnan(column.values)] = np.nan
    column.inapplicable = column.holding(inapplicable) if inapplicable else None
    column.unit, column.yes_no, column.errors, column.error_form = unit, bool(answers), errors, error


def find_error_form(column: CountedColumn) -> ErrorForm | None:
    """The form of a column's cells that are not one number, if those and its numbers are most of it."""
    cells: Counter[ErrorForm | None] = Counter()
    for kind in [kind for kind in column.kinds if kind.style == WORDS][:_MOST_SAMPLED]:
        if (key := word(kind.text)) not in GAPS_AMONG_NUMBERS and key not in INAPPLICABLE:
            form = error_form(kind.text)
            estimate = form and read_estimate(kind.text, form)
            cells[form if estimate and not estimate.fault else None] += kind.cells
    numbers = sum(kind.cells for kind in column.kinds if kind.style != WORDS)
    form = max(filter(None, cells), key=cells.__getitem__, default=None)
    return form if form and numbers + 2 * cells[form] > cells.total() and cells[form] >= cells[None] else None


def _read_errors(column: CountedColumn, form: ErrorForm, decimal_comma: bool) -> Floats:
    """The parts of the cells that are of this form, which become numbers like any other."""
    read = {
        kind: estimate
        for kind in column.kinds
        if kind.style == WORDS and (estimate := read_estimate(kind.text, form, decimal_comma))
    }
    column.give((kind, estimate.value) for kind, estimate in read.items())
    if faults := {kind: estimate.fault for kind, estimate in read.items() if estimate.fault}:
        by_text = {kind.text: fault for kind, fault in faults.items()}
        column.refuse(column.holding(list(faults)), lambda cell: _bad_parts(cell, form, by_text[cell]))
    column.kinds = [
        kind._replace(style=WHOLE, unit=read[kind].unit) if kind in read else kind
        for kind in column.kinds
        if kind not in faults
    ]
    return np.array([column.spread((kind, one.parts[part]) for kind, one in read.items()) for part in (0, 1)])


def _bad_parts(cell: str, form: ErrorForm, fault: Text) -> tuple[str, Text]:
    shown = quoted(cell)
    return "bad-counts" if form == "counts" else "bad-interval", Text(
        f"{shown.en} {fault.en}. Check it against its source.", f"{shown.zh}{fault.zh}。请核对原始资料。"
    )


def _as_rates(column: CountedColumn, by_unit: dict[str, list[Kind]]) -> str:
    """Beside counts, any other number is a rate: 3.2%, 0.032, or 3.2 if the header or the model says %."""
    if column.header_unit == PERCENT or column.field.unit == PERCENT_IN_HEADER:
        column.values[column.holding(by_unit[""])] /= 100
    odd = column.holding(kind for kind in column.kinds if kind.unit not in ("", PERCENT))
    fault = Text(
        "stands among counts, but is not a rate such as 3.2%", "与“事件数/总例数”同列，但不是 3.2% 这样的率"
    )
    column.refuse(
        odd | (column.values < 0) | (column.values > 1), lambda cell: _bad_parts(cell, "counts", fault)
    )
    return PERCENT


def _has_ticks(column: CountedColumn) -> bool:
    return any(kind.text in ("√", "✓", "✔") for kind in column.kinds)


def _refuse_words(column: CountedColumn, bad: list[Kind], error: ErrorForm | None) -> None:
    with_unit = [kind for kind in column.kinds if kind.unit and kind.style != STORED]
    example = column.shown(max(with_unit, key=lambda kind: kind.cells).first) if with_unit else None
    has_scheme = column.field.kind == "number" and not column.body.for_model
    column.refuse(column.holding(bad), lambda cell: not_a_number(cell, example, error, has_scheme))


def _agree_on_unit(column: CountedColumn, by_unit: dict[str, list[Kind]]) -> str | None:
    """The column's unit. Cells in any other are refused; a bare 0 is right in every unit."""
    stated = PERCENT_IN_HEADER if column.header_unit == PERCENT else column.header_unit
    bare = by_unit.pop("", [])
    if not by_unit:
        return stated
    counts = {unit: sum(kind.cells for kind in kinds) for unit, kinds in by_unit.items()}
    agreeing = next((unit for unit in counts if stated and f"{stated}/".startswith(f"{unit}/")), None)
    main = agreeing or max(counts, key=counts.__getitem__)
    plain, body = column.holding(bare) & (column.values != 0), column.body
    if main != PERCENT and body.sheet.edited:  # a correction is typed in the column's unit
        plain &= ~np.isin(body.rows, [row for row, place in body.sheet.edited if place == column.place])
    # A number format is often set on only some cells, and changes no value unless it is a percentage.
    only_format = main != PERCENT and all(kind.style == STORED for kind in by_unit[main])
    plain &= not agreeing and not only_format
    main = "" if plain.sum() > counts[main] else main
    odd = column.holding(kind for unit, kinds in by_unit.items() if unit != main for kind in kinds)
    if (odd := odd | plain if main else odd).any():
        usual = column.shown(by_unit[main][0].first if main else int(plain.argmax()))
        column.refuse(odd, lambda cell: _odd_unit(cell, usual))
    return stated if agreeing or not main or (only_format and stated) else main


def _times_hundred(values: Floats) -> None:
    """0.578 becomes the float that 57.8 is read as, which multiplying alone would miss by a bit."""
    with np.errstate(all="ignore"):
        values *= 100
        scale = 10.0 ** (13 - np.floor(np.log10(np.abs(values))))
        short = np.round(values * scale) / scale
        np.copyto(values, short, where=np.abs(short - values) <= 2 * np.spacing(np.abs(values)))
    values.clip(-sys.float_info.max, sys.float_info.max, out=values)


def _check_unit(column: CountedColumn, unit: str | None) -> None:
    expected = column.field.unit
    if expected == PERCENT and unit is None:
        numbers = column.values[column.values > 0]
        unit = PERCENT_IN_HEADER if len(numbers) and numbers.min() > 1 else None
    if expected and unit and unit != expected:
        here, there = _name_unit(unit), _name_unit(expected)
        text = Text(
            f"This column is in {here.en}, but the scheme or model has {there.en}. Convert it to that unit.",
            f"此列的单位是{here.zh}，而评价方案或模型的单位是{there.zh}。请换算成相同的单位。",
        )
        place = Place(column.body.sheet.name, column=" / ".join(column.field.header))
        column.body.collector.add(Problem("wrong-unit", text, place))


def _name_unit(unit: str) -> Text:
    if unit == PERCENT:
        return Text("percentages written as 85% or 0.85", "写作 85% 或 0.85 的百分数")
    if unit == PERCENT_IN_HEADER:
        return Text("percentages written as a bare 85", "写作 85（不带 %）的百分数")
    return quoted(unit)


def _odd_unit(cell: str, usual: str) -> tuple[str, Text]:
    shown, other = quoted(cell), quoted(usual)
    own, theirs = quantity(cell), quantity(usual)
    advice = Text(
        "Write every cell in the same way, best as a bare number with the unit in the header.",
        "请统一写法，最好只填数字，把单位写在表头中。",
    )
    if own and theirs and theirs[1] and not own[1]:
        meant = quoted(f"{own[0] * 100:g}%" if theirs[1] == PERCENT and abs(own[0]) < 1 else cell + theirs[1])
        advice = Text(f"If it means {meant.en}, write that.", f"若指{meant.zh}，请照此填写。")
    return "mixed-units", Text(
        f"{shown.en} does not have the same unit as {other.en} in this column.",
        f"{shown.zh}与本列的{other.zh}单位不一致。",
    ) + advice


def _answer_among_numbers(cell: str) -> tuple[str, Text]:
    shown = quoted(cell)
    return "ambiguous-word", Text(
        f"{shown.en} stands among numbers, where it could be a count, an answer or a gap. "
        "Write the number that it means, such as 0, or empty the cell if the value is missing.",
        f"{shown.zh}出现在数字列中，无法确定它表示数量、是否还是缺失。"
        "请填写对应的数字（如 0）；若该值缺失，请清空单元格。",
    )
