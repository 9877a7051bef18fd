"""The columns that a scheme needs, as a list and as an empty table to fill in."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from edcem.documents.workbook import Workbook, Worksheet
from edcem.formatting import points
from edcem.language import NOTHING, Language, Text, listed, quoted
from edcem.schemes import keys
from edcem.schemes.scales import FixedPoints
from edcem.schemes.scheme import Indicator, Scheme
from edcem.schemes.sheets.styles import LONGEST_RULE, Styles, fits_a_list, offer, put, width_for
from edcem.schemes.sources import Column
from edcem.tables.request import Header

_ROWS = 500  # that have drop-down lists and hints
_YES_NO = (Text("yes", "是"), Text("no", "否"))
_EXAMPLES = {
    "counts": "53/1643",
    "interval": "1.33 (1.06, 1.67)",
    "sd": "12.3±4.1",
    "se": "12.3±0.4",
    "range": "3～4",
}
_HINTS = {
    "number": Text("A number.", "填数值。"),
    "number or yes": Text("A number, or yes or no.", "填数值，或“是/否”。"),
    "id": Text("Names the medicine.", "用于识别药品。"),
    "assessor": Text(
        'Who scored this row. Each assessor has a row for each medicine; a row by "final" settles its cells.',
        "此行由谁评分。每个药品每位评价人填一行；如有分歧，可加一行“裁定”，只填需裁定的单元格。",
    ),
    "within": Text("The class within which the medicine is ranked.", "药品所属的类别，各类别分别排名。"),
    "veto": Text("Decides whether the medicine is vetoed.", "用于判断是否一票否决。"),
    "among": Text("Medicines with the same value here are compared.", "此列取值相同的药品相互比较。"),
    "against": Text("The best value, which earns full marks.", "得满分的基准值。"),
    "source": Text("Where the value was found. It may be left empty.", "数据或评分的依据，可留空。"),
}


@dataclass(frozen=True, slots=True)
class NeededColumn:
    header: Header
    role: str  # indicator, companion, or a key of _HINTS
    hint: Text
    indicator: str | None = None  # the first that reads it
    labels: Sequence[str] | None = None  # best first
    unit: str | None = None
    full_marks: float | None = None  # if its cells are points
    yes_no: bool = False
    has_error: bool = False  # its cells are typed as 53/1643 or 3～4
    several: bool = False  # a cell may list several of the labels

    def to_dict(self) -> dict[str, Any]:
        plain = {
            key: getattr(self, key) for key in ("role", "indicator", "labels", "unit", "full_marks", "yes_no")
        }
        return {"header": list(self.header), **plain, **self.hint.fields("hint")}


def needed_columns(
    scheme: Scheme, units: Sequence[str | None] = (), yes_no: Collection[int] = (), language: Language = "en"
) -> list[NeededColumn]:
    """Each column once, with the optional ones last.

    A model knows more of `scheme.columns`: their `units`, and the positions of those that held yes or no.
    """
    heads = [
        *(("id", header) for header in scheme.id),
        ("assessor", scheme.assessor),
        ("within", scheme.within),
    ]
    needed = [NeededColumn(header, role, _HINTS[role]) for role, header in heads if header and all(header)]
    for field, (position, column) in enumerate(scheme.columns):
        unit = units[field] if units else column.unit
        needed += _for_column(
            scheme.indicators[position], column, unit, field in yes_no if units else None, language
        )
    needed += [NeededColumn(veto.header, "veto", _HINTS["veto"]) for veto in scheme.vetoes]
    needed += [
        NeededColumn(one.source_column, "source", _HINTS["source"], one.name)
        for one in scheme.indicators
        if one.source_column
    ]
    first: dict[Header, NeededColumn] = {}
    for one in needed:
        first.setdefault(one.header, one)
    return list(first.values())


def add_blank_table(book: Workbook, columns: Sequence[NeededColumn], language: Language) -> None:
    """Adds a sheet with these headers. A selected cell says what it takes."""
    sheet, styles = book.add_worksheet(Text("Data", "数据").to(language)), Styles(book)
    for at, column in enumerate(columns):
        header = " / ".join(column.header)
        put(sheet, 0, at, header, styles.optional if column.role == "source" else styles.heading)
        as_typed = column.role in ("id", "source") or column.has_error
        width = width_for([header], 18 if column.role == "id" else 10, 24)
        sheet.set_column(at, at, width, styles.as_typed if as_typed else None)
        _add_hint(sheet, at, column, language)
    sheet.set_row(0, 32)
    sheet.freeze_panes(1, min(sum(column.role in ("id", "assessor") for column in columns), 3))


def _add_hint(sheet: Worksheet, at: int, column: NeededColumn, language: Language) -> None:
    hint, rows = column.hint.to(language)[:LONGEST_RULE], range(1, _ROWS + 1)
    labels = () if column.several else column.labels or ()
    offer(sheet, rows, at, labels if fits_a_list(labels) else (), hint)


def _for_column(
    indicator: Indicator, column: Column, unit: str | None, yes_no: bool | None, language: Language
) -> Iterator[NeededColumn]:
    if column.header == indicator.against:
        yield NeededColumn(column.header, "against", _HINTS["against"], indicator.name, unit=unit)
        return
    ranked = sorted(column.labels or (), key=lambda label: label[1], reverse=indicator.better == "higher")
    labels = [label for label, _ in ranked]
    # Only a model knows which columns say yes or no.
    unknown = yes_no is None and indicator.kind == "discrete"
    if yes_no := bool(yes_no) and not labels:
        labels = [word.to(language) for word in _YES_NO[:: 1 if indicator.better == "higher" else -1]]
    scale, companions = indicator.scale, column.companions()
    marks = (
        indicator.full_marks if indicator.holds_points and indicator.source is column and not labels else None
    )
    several = isinstance(scale, FixedPoints) and bool(scale.several)
    error = None if companions.keys() - {"n"} or (companions and column.error == "counts") else column.error
    hint = _hint(labels, several, marks, error, unit) or _HINTS["number or yes" if unknown else "number"]
    yield NeededColumn(
        column.header,
        "indicator",
        hint,
        indicator.name,
        labels or None,
        unit,
        marks,
        bool(yes_no),
        error in _EXAMPLES,
        several,
    )
    name = quoted(column.name)
    for key, header in companions.items():
        hint = keys.SOURCE[key].help or NOTHING
        yield NeededColumn(
            header, "companion", Text(f"For {name.en}:", f"{name.zh}：") + hint, indicator.name
        )
    if indicator.among:
        yield NeededColumn(indicator.among, "among", _HINTS["among"], indicator.name)


def _hint(
    labels: Sequence[str], several: bool, marks: float | None, error: str | None, unit: str | None
) -> Text | None:
    if labels:
        names = listed(labels, 12)
        if several:
            return Text(
                f"One or more of {names.en}, parted by semicolons.",
                f"填{names.zh}中的一项或多项，以分号隔开。",
            )
        return Text(f"One of {names.en}.", f"填{names.zh}之一。")
    if marks:
        return Text(f"Points, from 0 to {points(marks)}.", f"填得分，0 至 {points(marks)} 分。")
    if example := _EXAMPLES.get(error or ""):
        return Text(f"As in {example}.", f"仿照 {example} 填写。")
    if unit == "%":
        return Text("A percentage, such as 85%.", "填百分数，如 85%。")
    shown = (unit or "").strip("()")
    return Text(f"A number, in {shown}.", f"填数值，单位为 {shown}。") if shown else None
