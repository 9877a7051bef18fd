"""A copy of a workbook's values, with each bad cell coloured and explained, and a list of all problems."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from xlsxwriter.utility import quote_sheetname

from edcem.checks.examination import Examination
from edcem.documents.workbook import Workbook, Worksheet, workbook_bytes, xml_safe
from edcem.files import File
from edcem.language import Language, Text
from edcem.problems import Problem
from edcem.schemes.sheets.styles import Styles, fit_to_page, put, width_for
from edcem.tables.grid import Grid, read_grids
from edcem.tables.limits import MOST_GRID_CELLS, too_large
from edcem.tables.request import Source
from edcem.tables.table import cell_position

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]*[1-9])?")
_NOT_IN_SHEET_NAMES = re.compile(r"[\[\]:*?/\\]|^'|'$")
_TITLE = Text("Problems", "问题清单")


def marked_workbook(data: Source, found: Examination, language: Language) -> File:
    """The copy, as an xlsx file. Of several files, the first is copied."""
    grids, problems = list(_grids(data, found)), found.problems
    # A scheme from another file has cells of its own, which are not in this copy.
    in_this_file = problems if found.scheme.origin == "workbook" else found.in_data
    copied = {grid.name for grid in grids}
    markable = [one for one in in_this_file if one.place.cell and one.place.sheet in copied]
    marks: defaultdict[str | None, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for problem in markable:
        marks[problem.place.sheet][str(problem.place.cell)].append(problem.text.to(language))

    def fill(book: Workbook) -> None:
        sheets = {
            grid.name: _add_sheet(book, grid.name or Text("Data", "数据").to(language)) for grid in grids
        }
        for grid in grids:
            _copy(book, sheets[grid.name], grid, marks[grid.name])
        links = {one: f"{quote_sheetname(sheets[one.place.sheet].name)}!{one.place.cell}" for one in markable}
        _list(book, problems, found.total, links, language)

    name = data.name if isinstance(data, File) else data if isinstance(data, str | os.PathLike) else "table"
    return File(f"{Path(name).stem}-{Text('marked', '已标注').to(language)}.xlsx", workbook_bytes(fill))


def _grids(data: Source, found: Examination) -> Iterator[Grid]:
    """The table's sheet as it was read, edits and all, among the workbook's others."""
    sheet = found.reading.sheet
    sheet = sheet.transpose() if sheet.transposed else sheet
    if sheet.cells.size > MOST_GRID_CELLS:
        raise too_large(Text("A marked copy", "标注副本"), MOST_GRID_CELLS, Text("cells", "个单元格"))
    rows = sheet.block(slice(None))
    if sheet.headers is not None:
        rows[sheet.header_rows - 1] = [" / ".join(path) for path in sheet.headers]
    table = Grid(sheet.name, rows, tuple(sheet.merges), decimal_comma=sheet.separator == ";")
    if sheet.name is None or not isinstance(data, File | str | os.PathLike):
        yield table
    else:
        yield from (
            table if grid.name == sheet.name else grid
            for grid in read_grids(data)
            if grid.name not in (_TITLE.en, _TITLE.zh) or grid.name == sheet.name
        )


def _add_sheet(book: Workbook, name: str) -> Worksheet:
    """A new sheet, under as much of the name as Excel allows."""
    name = _NOT_IN_SHEET_NAMES.sub("_", xml_safe(name)[:31])
    taken = {sheet.name.lower() for sheet in book.worksheets()}
    return book.add_worksheet(f"{name[:24]} ({len(taken)})" if name.lower() in taken else name)


def _copy(book: Workbook, sheet: Worksheet, grid: Grid, marks: Mapping[str, Sequence[str]]) -> None:
    centred = book.add_format({"align": "center", "valign": "vcenter"})
    bad = book.add_format(
        {"bg_color": "#FFC7CE", "font_color": "#9C0006", "border": 1, "border_color": "#9C0006"}
    )
    styles = {}
    covered: set[tuple[int, int]] = set()
    for merge in grid.merges:
        rows = range(merge.top, min(merge.bottom + 1, len(grid.rows)))
        columns = range(merge.left, min(merge.right + 1, len(grid.rows[0]) if grid.rows else 0))
        if len(covered) > MOST_GRID_CELLS or (merge.top, merge.left) in covered:
            break
        cells = {(row, column) for row in rows for column in columns}
        if len(cells) > 1 and covered.isdisjoint(cells):
            covered |= cells
            sheet.merge_range(rows[0], columns[0], rows[-1], columns[-1], "", centred)
            styles[merge.top, merge.left] = centred
    for cell, texts in marks.items():
        styles[spot := cell_position(cell)] = bad
        sheet.write_blank(*spot, None, bad)
        sheet.write_comment(
            *spot, xml_safe("\n".join(texts))[:2000], {"width": 340, "height": 130, "font_size": 10}
        )
    for row, line in enumerate(grid.rows):
        for column, text in enumerate(line):
            if text and ((row, column) in styles or (row, column) not in covered):
                is_number = _NUMBER.fullmatch(text) and not (grid.decimal_comma and "." in text)
                put(sheet, row, column, float(text) if is_number else text, styles.get((row, column)))
    full = [line for line in grid.rows[:100] if sum(map(bool, line)) > 1]
    for column, texts in enumerate(zip(*full, strict=True)):
        sheet.set_column(column, column, width_for(texts, 9, 30))
    if marks:
        sheet.set_tab_color("#C00000")
    elif grid.hidden and len(book.worksheets()) > 1 and sheet.index:
        sheet.hide()


def _list(
    book: Workbook, problems: Sequence[Problem], total: int, links: Mapping[Problem, str], language: Language
) -> None:
    sheet, styles = _add_sheet(book, _TITLE.to(language)), Styles(book)
    link = book.add_format({"font_color": "#0B5CAD", "underline": 1, "valign": "top", "text_wrap": True})
    fit_to_page(sheet)
    sheet.set_column(0, 0, 54)
    sheet.set_column(1, 1, 100)
    title = Text(f"Problems found: {total:,}", f"共发现 {total:,} 个问题")
    if total > len(problems):
        title += Text(f"(the first {len(problems):,} are listed)", f"（仅列出前 {len(problems):,} 个）")
    put(sheet, 0, 0, title.to(language), styles.title)
    for row, problem in enumerate(problems, 1):
        where = xml_safe(problem.place.describe().to(language))
        if problem in links:
            sheet.write_url(row, 0, f"internal:{links[problem]}", link, where)
        else:
            put(sheet, row, 0, where, styles.prose)
        put(sheet, row, 1, problem.text.to(language), styles.prose)
    if len(links) < len(problems) or not problems:
        sheet.activate()
