"""From any source to the sheets that hold its table, edited and turned as the user said or as they show."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import PurePath

from edcem.files import File
from edcem.language import Text
from edcem.options import bad_option
from edcem.tables.edits import apply_edits
from edcem.tables.formats.dataframes import read_frame, read_json, read_records
from edcem.tables.formats.workbook import open_workbook, sheet_named
from edcem.tables.layout.column_matching import Wanted
from edcem.tables.layout.orientation import turned
from edcem.tables.layout.sheet_choice import choose_sheets
from edcem.tables.request import Layout, Source
from edcem.tables.sheet import Sheet
from edcem.tables.source import is_frame, listed_sources, open_source


def open_sheets(source: Source, wanted: Wanted, layout: Layout) -> list[tuple[str, Sheet]]:
    """The table's sheet, or each assessor's, with its name; turned so that each item is a row."""
    sources = listed_sources(source) or [source]
    # Without fields, each table would have its own.
    named = [
        part
        for one in sources[: 1 if wanted.others else None]
        for part in _load(one, wanted, layout, len(sources) > 1)
    ]
    if named[1:] and (layout.edits or layout.skip_rows):
        text = Text(
            "There is a table for each assessor, so a cell or a row's number could be in any of them. "
            "Make the change in the file itself.",
            "每位评价人各有一张表，无法确定单元格或行号指的是哪一张。请直接在文件中修改。",
        )
        raise bad_option("edits" if layout.edits else "skip_rows", text)
    uses, sheets = Counter(name for name, _ in named), []
    for at, (name, sheet) in enumerate(named):
        name = f"{name} ({at + 1})" if name and uses[name] > 1 else name or str(at + 1)
        if len(sources) > 1:
            sheet = replace(sheet, name=name)
        if layout.edits or sheet.merges:  # both are written into the cells
            sheet = sheet.copy()
        if layout.edits:
            sheet = apply_edits(sheet, layout.edits)
        sheets.append((name, turned(sheet, wanted, layout.transpose)))
    return sheets


def _load(source: Source, wanted: Wanted, layout: Layout, is_one_of_several: bool) -> list[tuple[str, Sheet]]:
    if is_frame(source):
        return [("", read_frame(source, wanted.headers, wanted.lacks_id))]
    if not isinstance(source, File | str | os.PathLike):
        return [("", read_records([source]))]
    file = open_source(source)
    name = PurePath(file.name).stem
    if file.suffix == ".json":
        return [(name, read_json(file))]
    book = open_workbook(file, layout.encoding)
    if layout.sheet is not None:
        return [(name, book.sheet(sheet_named(book, str(layout.sheet))))]
    if len(book.hidden) == 1:
        return [(name, book.sheet(next(iter(book.hidden))))]
    sheets = choose_sheets(book, wanted, wanted.has_assessors and not is_one_of_several and not wanted.others)
    return [(str(sheet.name) if sheets[1:] else name, sheet) for sheet in sheets]
