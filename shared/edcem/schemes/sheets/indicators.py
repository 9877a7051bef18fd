"""The cells of one indicator on a scheme sheet, as the keys that YAML would give it."""

from collections.abc import Sequence

from edcem.language import Text, quoted
from edcem.schemes.draft import Fields
from edcem.schemes.sheets import notation
from edcem.schemes.sheets.bands import read_bands, read_span
from edcem.schemes.sheets.criteria_rows import SchemeSheet, SheetCell, SheetCriterion
from edcem.schemes.sheets.key_cells import read_cell
from edcem.schemes.sheets.notation import NotationError
from edcem.schemes.sheets.vocabulary import AS_LISTED, CHOICES, COLUMN_KEYS, HEADINGS
from edcem.tables.names import fold

_LABELS = ("order", "values", "points", "bands")
# Not `resolution`: stored sheets have it in percent, and would change their model's id by gaining a unit.
_IN_THE_COLUMNS_UNIT = {name for name, key in COLUMN_KEYS.items() if key.amount} - {"resolution"}


def read_indicator(sheet: SchemeSheet, node: SheetCriterion, path: str) -> Fields:
    """The indicator's keys. A cell that cannot be read is reported, and its text is kept as the value."""
    fields: Fields = {}
    for key, cells in node.cells.items():
        if not cells or key in ("weight", "share") or (key == "points" and _listed_down(node)):
            continue
        try:
            if len(cells[0].text) > notation.LONGEST_CELL:
                raise NotationError(Text("This cell is too long.", "该单元格的内容过长。"))
            fields = _read(sheet, node, key, cells) | fields
        except NotationError as error:
            # Bands do not change how the table is read, so with a stand-in it can still be checked.
            fields[key] = [{"points": 1}] if key == "bands" else cells[0].text
            sheet.refuse(cells[0], "bad-value", error.text, path + key)
    if fields.get("better") == AS_LISTED:
        fields["better"] = "lower"
        if "order" not in fields and "merge" not in fields:
            text = Text(
                '"as listed" needs labels in order, such as A > B > C. Choose higher or lower.',
                "“按等级顺序”须与“A > B > C”这样的等级同用。请改选“越高越好”或“越低越好”。",
            )
            sheet.refuse(node.cells["better"][0], "bad-value", text, f"{path}better")
    elif isinstance(fields.get("order"), list) and fields.get("better") in ("higher", "lower"):
        _reconcile(sheet, node, fields, path)
    if "order" in fields and fields.get("better") == "lower":
        del fields["better"]
    return fields


def _read(sheet: SchemeSheet, node: SheetCriterion, key: str, cells: Sequence[SheetCell]) -> Fields:
    text, comma = cells[0].text, sheet.grid.decimal_comma
    if key in _LABELS:
        return _labels(node, key, cells, comma)
    if key == "better" and fold(text) == "-":
        return {key: "lower"} if sheet.signed and not any(map(node.first, _LABELS)) else {}
    if key in ("kind", "better") and not CHOICES[key].meaning(text):
        # Papers head either column 类型 or 属性.
        other = "better" if key == "kind" else "kind"
        if (meaning := CHOICES[other].meaning(text)) and other not in sheet.heading.keys:
            return {other: meaning}
    if key in ("worst", "best", "cutoffs"):
        notation.refuse_huge_percentage(text)
    if key == "column" and node.first("merge") and not node.first("of"):
        key = "of"
    fields = {key: read_cell(COLUMN_KEYS[key], text, comma)}
    # The unit keeps an end at 25%, which is 0.25, from being applied to a column that says 25.
    in_percent = key in _IN_THE_COLUMNS_UNIT and fold(text).endswith("%") and not _is_logged(node)
    return fields | ({"unit": "%"} if in_percent and not node.first("unit") and not node.has_sources else {})


def _is_logged(node: SheetCriterion) -> bool:
    cell = node.first("transform")
    return bool(cell and CHOICES["transform"].meaning(cell.text) == "log")


def _listed_down(node: SheetCriterion) -> bool:
    """Whether each label has a row, with its points beside it, as in hospital selection tables."""
    points = node.first("points")
    return bool(points and node.first("order") and notation.amount(points.text))


def _labels(node: SheetCriterion, key: str, cells: Sequence[SheetCell], comma: bool) -> Fields:
    text = "\n".join(cell.text for cell in cells)
    pairs = notation.read_pairs(text, comma)
    if key == "order" and _listed_down(node):
        points = node.cells["points"]
        if [cell.row for cell in points] != [cell.row for cell in cells]:
            raise NotationError(
                Text("Give each label its points, in the same row.", "请在每个等级的同一行填写其分值。")
            )
        key = "points"
        pairs = [
            (a.text, notation.read_number(b.text, comma), "") for a, b in zip(cells, points, strict=True)
        ]
    elif key == "order" and not pairs:
        return {
            key: notation.read_order(text)[0]
            if len(cells) == 1
            else [notation.unquote(cell.text) for cell in cells]
        }
    elif key == "order":
        key = "points" if all(unit for _, _, unit in pairs or ()) else "values"
    if not pairs:
        example = "<10=5; ≤20=3; >20=1" if key == "bands" else "A=5; B=3; C=1"
        shown = quoted(text)
        raise NotationError(
            Text(
                f"{shown.en} cannot be read. Write it as in: {example}",
                f"无法识别{shown.zh}。请仿照“{example}”填写。",
            )
        )
    spans = [span for label, _, _ in pairs if (span := read_span(label, comma))]
    if key == "bands" or (key == "points" and len(spans) == len(pairs) > 1):
        if len(spans) < len(pairs):
            raise NotationError(
                Text("Write the bands as in: <10=5; ≤20=3; >20=1", "请仿照“<10=5; ≤20=3; >20=1”填写分档。")
            )
        notation.refuse_huge_percentage(text)
        # The unit keeps a band at 80%, which is 0.8, from being applied to a column that says 80.
        unit = {"unit": "%"} if any(span.unit == "%" for span in spans) and not node.first("unit") else {}
        return {"bands": read_bands(spans, [number for _, number, _ in pairs]), **unit}
    numbers = {notation.unquote(label): number for label, number, _ in pairs}
    if len(numbers) < len(pairs):
        raise NotationError(Text("A label is listed twice.", "有等级重复出现。"))
    return {key: numbers}


def _reconcile(sheet: SchemeSheet, node: SheetCriterion, fields: Fields, path: str) -> None:
    """Labels go best first, but "high > low" or "low, high" may order amounts. The readings must agree."""
    cells = node.cells["order"]
    ranked = len(cells) == 1 and notation.read_order(cells[0].text)[1]
    if fields["better"] != ("higher" if ranked else "lower"):
        first, word = quoted(fields["order"][0]), CHOICES["better"][fields["better"]]
        text = Text(
            f'With "{word.en}" it is not clear whether {first.en} is the best label or the worst. '
            f'List the labels best first, and choose "{AS_LISTED}".',
            f"{HEADINGS['better'].zh}为“{word.zh}”时，无法确定{first.zh}是最好还是最差的等级。"
            "请将等级从最好排到最差，并选择“按等级顺序”。",
        )
        cell = node.first("better") or cells[0]
        sheet.refuse(cell, "opposite-direction", text, f"{path}better")
    fields["better"] = "lower"
