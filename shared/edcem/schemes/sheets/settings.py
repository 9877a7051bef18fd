"""The rows above and below a scheme sheet's table: its name, id columns, vetoes, tiers and other keys."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from edcem.language import Text, quoted
from edcem.schemes.draft import Fields
from edcem.schemes.sheets import notation
from edcem.schemes.sheets.bands import read_condition, read_top, read_totals
from edcem.schemes.sheets.criteria_rows import SchemeSheet, SheetCell, is_setting
from edcem.schemes.sheets.key_cells import read_cell
from edcem.schemes.sheets.notation import NotationError
from edcem.schemes.sheets.vocabulary import (
    SETTING_KEYS,
    misspelt_heading,
)

_RULE_CELLS = {"vetoes": 3, "tiers": 2}
_ONE_RULE = Text(
    "A row holds one veto (column, condition, reason) or one tier (name, totals). Move this cell.",
    "每行只能填写一条否决条件（列名、条件、原因）或一个推荐分级（名称、总分）。请移走此单元格的内容。",
)


class SettingsReader:
    def __init__(self, sheet: SchemeSheet) -> None:
        self.sheet, self.comma = sheet, sheet.grid.decimal_comma
        self.cells: dict[str, SheetCell] = {}  # where each path was read
        self._tier_ends: dict[SheetCell, tuple[float, float]] = {}

    def read(self) -> Fields:
        """The keys. Faults are reported to the sheet."""
        fields: Fields = {}
        for first, *values in self.sheet.settings:
            key = is_setting(first.text)
            assert key
            if inline := re.split("[:：]", first.text, maxsplit=1)[1:2]:
                values = [replace(first, text=inline[0].strip()), *values] if inline[0].strip() else values
            path = f"{key}[{len(fields.get(key, ()))}]" if key in _RULE_CELLS else key
            self.cells[path] = values[0] if values else replace(first, column=first.column + 1)
            if not values:
                continue
            try:
                if key in _RULE_CELLS:
                    if extra := values[_RULE_CELLS[key] :]:
                        self.sheet.refuse(extra[0], "bad-value", _ONE_RULE)
                    rule = self._veto(values) if key == "vetoes" else self._tier(values, path)
                    fields.setdefault(key, []).append(rule)
                elif key in fields:
                    shown = quoted(first.text)
                    raise NotationError(Text(f"{shown.en} is given twice.", f"{shown.zh}重复填写。"))
                else:
                    fields[key] = self._setting(key, values)
            except NotationError as error:
                at_fault = values[:2][-1] if key in _RULE_CELLS else values[0]
                self.sheet.refuse(at_fault, "bad-value", error.text)
        self._refuse_misspelt_settings()
        self._refuse_gaps_between_tiers()
        return fields

    def _refuse_gaps_between_tiers(self) -> None:
        """Refuses a tier that does not end where the next starts, since only its least total is kept."""
        starts = [low for low, _ in self._tier_ends.values()]
        for cell, (low, high) in self._tier_ends.items():
            above = min((start for start in starts if start > low), default=100)
            if high != math.inf and not high <= above <= high + 1:
                text = Text(
                    f"This tier ends at {high:g}, but must reach to {above:g}: tiers leave no total out, and "
                    "do not overlap.",
                    f"该级止于 {high:g} 分，但应衔接到 {above:g} 分：各级之间不能有空缺或重叠。",
                )
                self.sheet.refuse(cell, "bad-value", text)

    def _refuse_misspelt_settings(self) -> None:
        known = {name: key for name, key in SETTING_KEYS.items() if name != "name"}
        for row, line in enumerate(self.sheet.grid.rows[: self.sheet.heading.rows.start]):
            used = [SheetCell(text, row, column) for column, text in enumerate(line) if text]
            if len(used) < 2 or is_setting(used[0].text):
                continue
            if near := misspelt_heading(used[0].text, [used[1].text], known):
                shown, meant = quoted(used[0].text), quoted(near)
                text = Text(
                    f"{shown.en} is not a known setting. Did you mean {meant.en}?",
                    f"无法识别设置项{shown.zh}，是否应为{meant.zh}？",
                )
                self.sheet.refuse(used[0], "unknown-key", text)

    def _setting(self, key: str, values: Sequence[SheetCell]) -> Any:
        text = values[0].text
        if key == "id":
            ids = [header for cell in values for header in notation.read_headers(cell.text)]
            return ids[0] if len(ids) == 1 and isinstance(ids[0], str) else ids
        return text if key == "name" else read_cell(SETTING_KEYS[key], text, self.comma)

    def _veto(self, values: Sequence[SheetCell]) -> Fields:
        if not values[1:]:
            raise NotationError(
                Text(
                    "Beside the column, write what vetoes an item, such as yes or >5.",
                    "请在列名右侧填写否决条件，如“是”或“>5”。",
                )
            )
        condition = read_condition(values[1].text, self.comma)
        reason = {"reason": values[2].text} if values[2:] else {}
        return {"column": notation.read_header(values[0].text), **condition, **reason}

    def _tier(self, values: Sequence[SheetCell], path: str) -> Fields:
        if not values[1:]:
            return {"name": values[0].text}
        self.cells[f"{path}.from"] = self.cells[f"{path}.top"] = values[1]
        if top := read_top(values[1].text, self.comma):
            return {"name": values[0].text, "top": top}
        least, _ = self._tier_ends[values[1]] = read_totals(values[1].text, self.comma)
        return {"name": values[0].text} | ({"from": least} if math.isfinite(least) else {})
