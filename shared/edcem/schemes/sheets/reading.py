"""A scheme sheet as the plain data that YAML would give, with the cell that each value came from."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from edcem.files import File
from edcem.language import Language, Text, listed, quoted
from edcem.problems import InputError, Place, Problem
from edcem.schemes.draft import Draft, Fields
from edcem.schemes.entries import nearest_path
from edcem.schemes.parsing import MOST_CRITERIA
from edcem.schemes.scheme import MOST_DEPTH
from edcem.schemes.sheets import notation
from edcem.schemes.sheets.criteria_rows import SchemeSheet, SheetCell, SheetCriterion
from edcem.schemes.sheets.evidence_sheet import read_evidence_sheet
from edcem.schemes.sheets.header_row import SEARCHED_ROWS, SheetHeading, find_heading, is_scheme
from edcem.schemes.sheets.indicators import read_indicator
from edcem.schemes.sheets.settings import SettingsReader
from edcem.schemes.sheets.vocabulary import (
    CHOICES,
    COLUMN_KEYS,
    HEADINGS,
    SETTING_KEYS,
    SETTINGS,
    WEIGHT,
)
from edcem.schemes.sheets.weights import are_global, set_weights, take_weights_from_names
from edcem.tables.grid import Grid, read_grids
from edcem.tables.limits import too_large

_MOST_ROWS = 10 * MOST_CRITERIA
_READ_FROM_SAME_CELL = {"order": ("values", "points", "bands"), "points": ("bands",), "column": ("of",)}
_LABELS = {"weight": WEIGHT} | {name: key.label for name, key in {**SETTING_KEYS, **COLUMN_KEYS}.items()}
_EMPTY = Text("There are no criteria under the headings.", "表头之下没有任何指标。")
NO_SHEET = Text(
    "A scheme sheet has a row of headings such as Level 1, Weight, Level 2, Weight, Kind, Direction, Labels.",
    "评价方案表应有一行表头，如：一级指标、权重、二级指标、权重、类型、方向、等级。",
)


def read_sheet(file: File, beside_data: bool = False) -> Draft | None:
    """The scheme on the one sheet that holds one, if any does."""
    tops = read_grids(file, most_rows=SEARCHED_ROWS + 10)
    found = [top for top in tops if is_scheme(top)] if len(tops) > 1 or not beside_data else []
    if not found and not beside_data:
        found = [top for top in tops if find_heading(top)]
    found = [top for top in found if not top.hidden] or found
    if len(found) > 1:
        names = listed(top.name for top in found)
        text = Text(
            f"The sheets {names.en} each hold a scheme. Keep one, or hide the others.",
            f"工作表{names.zh}都是评价方案。请只保留一个，或隐藏其余的。",
        )
        raise InputError.of("ambiguous-sheet", text)
    if not found:
        return None
    grid = found[0] if found[0].complete else read_grids(file, sheet=found[0].name)[0]
    if len(grid.rows) > _MOST_ROWS:
        raise too_large(
            Text("The scheme sheet", "评价方案表"), _MOST_ROWS, Text("rows", "行"), Place(grid.name)
        )
    heading = find_heading(grid)
    assert heading
    if len(heading.levels) > 2 * MOST_DEPTH:  # merges nest under the deepest criteria
        raise too_large(
            Text("The scheme sheet", "评价方案表"), MOST_DEPTH, Text("levels", "级"), Place(grid.name)
        )
    return _DraftReader(grid, heading).draft(read_evidence_sheet(tops))


class _DraftReader:
    def __init__(self, grid: Grid, heading: SheetHeading) -> None:
        self.sheet, self.heading = SchemeSheet(grid, heading), heading
        self.cells: dict[str, SheetCell] = {}  # by path

    def draft(self, evidence: Fields) -> Draft:
        sheet, settings = self.sheet, SettingsReader(self.sheet)
        fields = settings.read()
        self.cells |= settings.cells
        summed = are_global(sheet, list(self._indicators(sheet.root)))
        fields["criteria"] = self._criteria(sheet.root, "", summed)
        self.cells["criteria"] = sheet.root.name
        return Draft(
            fields | evidence, self._locate, (*self.heading.problems, *sheet.problems), from_sheet=True
        )

    def _indicators(self, parent: SheetCriterion) -> Iterator[SheetCriterion]:
        take_weights_from_names(self.sheet, parent.children)
        for node in parent.children:
            yield from self._indicators(node) if _is_group(node) else [node]

    def _criteria(self, parent: SheetCriterion, path: str, summed: bool) -> list[Fields]:
        entries = []
        for at, node in enumerate(parent.children):
            here = f"{path}criteria[{at}]."
            entry: Fields = {"name": _name(node), "weight": None}
            self._remember(node, here)
            if _is_group(node):
                for key in node.cells.keys() - {"weight", "share"}:
                    name, heading = quoted(entry["name"]), HEADINGS[key]
                    text = Text(
                        f'{name.en} has criteria under it, so it takes no "{heading.en}". Move this to their '
                        "rows.",
                        f"{name.zh}有下级指标，不能填写“{heading.zh}”。请填在下级指标所在的行。",
                    )
                    self.sheet.refuse(node.cells[key][0], "conflicting-keys", text)
                entry["criteria"] = self._criteria(node, here, summed)
            else:
                entry |= self._source(node, here)
            entries.append(entry)
        set_weights(self.sheet, parent.children, entries, path, summed)
        return [{key: value for key, value in entry.items() if value is not None} for entry in entries]

    def _source(self, node: SheetCriterion, path: str) -> Fields:
        """The keys of an indicator or a source. Rows under it are its sources, after those that it lists."""
        fields = read_indicator(self.sheet, node, path)
        for child in node.children:
            sources = fields["of"] = fields["of"] if isinstance(fields.get("of"), list) else []
            here = f"{path}of[{len(sources)}]."
            self._remember(child, here)
            source = self._source(child, here)
            if weight := child.first("weight"):
                text = Text("The columns of a merge take no weights.", "被合并的列不能有权重。")
                self.sheet.refuse(weight, "conflicting-keys", text)
            named = {} if child.has_sources else {"column": notation.read_header(child.name.text)}
            sources.append(named | source)
        return fields

    def _remember(self, node: SheetCriterion, path: str) -> None:
        """Notes each key's cell. A key that is missing is placed at the empty cell where it belongs."""
        self.cells[path[:-1]] = node.name
        self.cells |= {path + key: SheetCell("", node.name.row, at) for key, at in self.heading.keys.items()}
        for key, cells in node.cells.items():
            self.cells |= {
                path + one: cells[0]
                for one in (key, *_READ_FROM_SAME_CELL.get(key, ()))
                if one == key or not node.first(one)
            }

    def _locate(self, problem: Problem) -> Problem:
        whole = problem.place.path or ""
        cell = self.cells.get(nearest_path(whole, self.cells), self.sheet.root.name)
        place = self.sheet.place(cell.row, cell.column, whole or None)
        empty = whole == "criteria" and not self.sheet.root.children
        return replace(problem, text=_EMPTY if empty else _in_sheet_words(problem, whole), place=place)


def _is_group(node: SheetCriterion) -> bool:
    return bool(node.children) and not node.has_sources


def _name(node: SheetCriterion) -> str:
    name = notation.unquote(node.name.text)
    return " ".join(name.split()) if name == node.name.text and "\n" in name else name


def _in_sheet_words(problem: Problem, path: str) -> Text:
    """The parser's message, with the sheet's headings in place of keys."""
    if path == "id" and problem.code == "missing-key":
        en, zh = SETTINGS["id"].en, SETTINGS["id"].zh
        return Text(
            f'Say which column names the items: above the headings, write "{en}" and beside it that column.',
            f"请指明药品名称所在的列：在表头上方写“{zh}”，并在其右侧填写该列的表头。",
        )
    english, chinese = problem.text.en, problem.text.zh
    if problem.code == "missing-key" and (choices := CHOICES.get(path.rpartition(".")[2])):
        words = "或".join(f"“{choices[one].zh}”" for one in choices.spellings if one.isalpha())
        chinese = re.sub("应为.*", f"应为{words}。", chinese)
    return Text(
        re.sub(r"`(\w+)`", partial(_heading_for, "en"), english),
        re.sub(r" ?`(\w+)` ?", partial(_heading_for, "zh"), chinese),
    )


def _heading_for(language: Language, key: re.Match[str]) -> str:
    """The heading of the key that a message names; the key as it stands, if it has none."""
    return quoted(_LABELS[key[1]].to(language)).to(language) if key[1] in _LABELS else key[0]
