"""A scheme as a workbook, laid out as papers print it, with drop-down lists."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from edcem.documents.workbook import Workbook, Worksheet
from edcem.language import Language, Text
from edcem.problems import Note
from edcem.schemes.draft import CONFIRMED_KEYS, UNCONFIRMED, Fields, has_fixed_points
from edcem.schemes.sheets import notation
from edcem.schemes.sheets.bands import write_condition, write_tier
from edcem.schemes.sheets.criteria_rows import literal
from edcem.schemes.sheets.key_cells import write_cell
from edcem.schemes.sheets.styles import Styles, fit_to_page, offer, put, put_merged, width_for
from edcem.schemes.sheets.vocabulary import (
    AS_LISTED,
    CHOICES,
    COLUMN_KEYS,
    HEADINGS,
    REMARKS,
    SETTING_KEYS,
    SETTINGS,
    USUAL_COLUMNS,
    WEIGHT,
    level_heading,
)

SHEET_NAME = Text("Scheme", "评价方案")
_SPARE_ROWS = 100


@dataclass(frozen=True, slots=True)
class _Name:
    level: int
    rows: range  # counted from the first under the headings
    text: str
    weight: Any


def add_scheme_sheet(
    book: Workbook,
    fields: Fields,
    language: Language,
    remarks: Mapping[str, Text],
    notes: Sequence[Note] = (),
) -> None:
    """Adds the scheme, which is tidy and may be unfinished. `remarks` go beside the indicators, by name."""
    sheet, styles = book.add_worksheet(SHEET_NAME.to(language)), Styles(book)
    fit_to_page(sheet)
    table = _CriteriaTable(language, remarks)
    table.add(fields["criteria"], 0)
    levels = max((name.level for name in table.names), default=1) + 1
    keys = [
        key for key in HEADINGS.spellings if key in USUAL_COLUMNS or any(key in line for line in table.lines)
    ]
    row = 0
    for row, (key, value) in enumerate(_settings(fields, language)):
        put(sheet, row, 0, SETTINGS[key].to(language), styles.key)
        put_merged(sheet, range(row, row + 1), range(1, 5), value, styles.text)
    top = row + 3
    rows = range(top, top + len(table.lines))
    _write_names(sheet, styles, table, levels, rows, language)
    rules = list(_rules(fields, language))
    for column, key in enumerate([*keys, "remark"], 2 * levels):
        heading = (REMARKS if key == "remark" else HEADINGS[key]).to(language)
        values = [line.get(key) for line in table.lines]
        style = styles.choice if key in CHOICES else styles.remark if key == "remark" else styles.text
        put(sheet, top - 1, column, heading, styles.heading)
        sheet.set_column(column, column, width_for([heading, *values], 13, 60 if key == "remark" else 40))
        for row, value in zip(rows, values, strict=True):
            put(sheet, row, column, value, styles.number if isinstance(value, int | float) else style)
        if key in CHOICES:
            choices = CHOICES[key].written(language, without=[UNCONFIRMED])
            offer(sheet, range(top, rows.stop + (0 if rules else _SPARE_ROWS)), column, choices)
        if key in CONFIRMED_KEYS and rows:
            word = CHOICES[key][UNCONFIRMED].to(language)
            rule = {"type": "cell", "criteria": "==", "value": f'"{word}"', "format": styles.open}
            sheet.conditional_format(top, column, rows[-1], column, rule)
    for row, (key, *values) in enumerate(rules, rows.stop + 1):
        put(sheet, row, 0, SETTINGS[key].to(language), styles.key)
        for start, value in zip((1, 3, 5), values, strict=False):
            put_merged(sheet, range(row, row + 1), range(start, start + 2), value, styles.text)
    for row, note in enumerate(notes, rows.stop + len(rules) + 2):
        said = (Text("Note:", "注：") + note.text).to(language)
        put_merged(sheet, range(row, row + 1), range(2 * levels + len(keys) + 1), said, styles.prose)
        sheet.set_row(row, 48)
    sheet.freeze_panes(top, 0)
    sheet.repeat_rows(top - 1)


def _write_names(
    sheet: Worksheet, styles: Styles, table: "_CriteriaTable", levels: int, rows: range, language: Language
) -> None:
    for level in range(levels):
        names = [name for name in table.names if name.level == level]
        put(sheet, rows.start - 1, 2 * level, level_heading(level + 1).to(language), styles.heading)
        put(sheet, rows.start - 1, 2 * level + 1, WEIGHT.to(language), styles.heading)
        sheet.set_column(2 * level, 2 * level, width_for([name.text for name in names], 16))
        sheet.set_column(2 * level + 1, 2 * level + 1, 10)
        for row in rows:
            put(sheet, row, 2 * level, None, styles.text)
            put(sheet, row, 2 * level + 1, None, styles.number)
        for name in names:
            span = rows[name.rows.start : name.rows.stop]
            put_merged(sheet, span, range(2 * level, 2 * level + 1), name.text, styles.text)
            put_merged(sheet, span, range(2 * level + 1, 2 * level + 2), name.weight, styles.number)


def _settings(fields: Fields, language: Language) -> Iterator[tuple[str, Any]]:
    """The name and the id columns have their rows even while they are empty."""
    yield "name", fields.get("name")
    for name, key in SETTING_KEYS.items():
        if name != "name" and key.value != "entries" and (name in fields or key.required):
            yield name, write_cell(key, fields.get(name), language)


def _rules(fields: Fields, language: Language) -> Iterator[tuple[Any, ...]]:
    for veto in fields.get("vetoes", ()):
        column = notation.write_headers([veto.get("column", "")], several=False)
        yield "vetoes", column, write_condition(veto), veto.get("reason")
    for tier in fields.get("tiers", ()):
        yield "tiers", tier.get("name") or "?", write_tier(tier, language)


class _CriteriaTable:
    def __init__(self, language: Language, remarks: Mapping[str, Text]) -> None:
        self.language, self.remarks = language, remarks
        self.names: list[_Name] = []
        self.lines: list[dict[str, Any]] = []

    def add(self, criteria: Sequence[Fields], level: int) -> None:
        # A weight that is not given is 1, but not beside points, where the scheme must say so itself.
        beside_points = any(has_fixed_points(entry) and "weight" not in entry for entry in criteria)
        for entry in criteria:
            start, name = len(self.lines), entry.get("name", "")
            if entry.get("criteria"):
                self.add(entry["criteria"], level + 1)
            else:
                self._add_source(entry, level)
                line = self.lines[start]
                if "order" in entry:
                    confirmed = entry.get("better", "lower") == "lower"
                    line["better"] = CHOICES["better"][AS_LISTED if confirmed else UNCONFIRMED].to(
                        self.language
                    )
                if name in self.remarks:
                    line["remark"] = self.remarks[name].to(self.language)
            weight = entry.get("weight", None if beside_points else 1)
            self.names.append(_Name(level, range(start, len(self.lines)), literal(name), weight))

    def _add_source(self, entry: Fields, level: int) -> None:
        """Adds its row, and a row for each source under it if any says more than a column's name."""
        nested = any(isinstance(source, dict) for source in entry.get("of", ()))
        keys = [key for key in HEADINGS.spellings if key in entry and not (nested and key == "of")]
        self.lines.append({key: write_cell(COLUMN_KEYS[key], entry[key], self.language) for key in keys})
        for source in entry["of"] if nested else ():
            start, fields = len(self.lines), source if isinstance(source, dict) else {"column": source}
            self._add_source(fields, level + 1)
            name = (
                self.lines[start].get("column") or self.lines[start].get("merge") or fields.get("formula", "")
            )
            self.names.append(_Name(level + 1, range(start, len(self.lines)), literal(name), None))
