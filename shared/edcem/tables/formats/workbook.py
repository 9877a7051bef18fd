"""Tells a file's format by its content, since a name often lies, and opens it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from edcem.files import File
from edcem.language import Text, listed, quoted
from edcem.problems import InputError
from edcem.tables.formats.delimited import read_delimited
from edcem.tables.limits import MOST_SHEETS, too_large
from edcem.tables.names import fold
from edcem.tables.sheet import Sheet

_OTHER_FORMAT = re.compile(
    rb"%PDF-|\x89PNG|\xff\xd8\xff|\x1f\x8b|Rar!|7z\xbc|PAR1|\{\\rtf|(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)",
    re.IGNORECASE,
)


class Workbook(Protocol):
    @property
    def hidden(self) -> Mapping[str | None, bool]:
        """Each sheet's name, in order, and whether it is hidden. A CSV file has one, named None."""

    def sheet(self, name: str | None, most_rows: int | None = None) -> Sheet: ...


@dataclass(frozen=True)
class _Delimited:
    file: File
    encoding: str | None
    hidden: Mapping[str | None, bool] = field(default_factory=lambda: {None: False})

    def sheet(self, name: str | None, most_rows: int | None = None) -> Sheet:
        return read_delimited(self.file, self.encoding, most_rows)


def open_workbook(file: File, encoding: str | None) -> Workbook:
    book: Workbook
    name = quoted(file.name)
    if file.content.startswith(b"PK\x03\x04"):
        from edcem.tables.formats.archive import Archive
        from edcem.tables.formats.ods import Ods
        from edcem.tables.formats.xlsx import Xlsx

        archive = Archive(file)
        book = Ods(archive) if "content.xml" in archive.parts else Xlsx(archive)
    elif file.content.startswith(b"\xd0\xcf\x11\xe0"):
        from edcem.tables.formats.xls import Xls

        book = Xls(file)
    elif _OTHER_FORMAT.match(file.content[:200]):
        text = Text(
            f"{name.en} is not a CSV, xlsx, xls or ods file, despite its name. Save the table as .xlsx.",
            f"{name.zh}的内容不是 CSV、xlsx、xls 或 ods 格式。请将表格另存为 .xlsx。",
        )
        raise InputError.of("unreadable-file", text)
    else:
        book = _Delimited(file, encoding)
    if not file.content or not book.hidden:
        raise InputError.of("no-rows", Text(f"{name.en} is empty.", f"{name.zh}是空文件。"))
    if len(book.hidden) > MOST_SHEETS:
        raise too_large(name, MOST_SHEETS, Text("sheets", "个工作表"))
    return book


def sheet_named(book: Workbook, wanted: str) -> str | None:
    """The sheet of that name or, failing that, of that number from 1. A CSV file has only itself."""
    names = [name for name in book.hidden if name is not None]
    if not names or wanted in names:
        return wanted if names else None
    by_name = {str(number): name for number, name in enumerate(names, 1)} | {
        fold(name): name for name in names
    }
    if fold(wanted) in by_name:
        return by_name[fold(wanted)]
    shown, sheets = quoted(wanted), listed(names, 20)
    text = Text(
        f"There is no sheet {shown.en}. The workbook has {sheets.en}.",
        f"没有名为{shown.zh}的工作表。工作簿中有{sheets.zh}。",
    )
    raise InputError.of("unknown-sheet", text)
