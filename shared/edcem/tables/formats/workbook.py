"""Tells a file's format by its content, since a name often lies, and opens it."""

import re
from dataclasses import replace

from edcem.files import File, FilePath
from edcem.language import Text, listed, quoted
from edcem.problems import InputError, Note
from edcem.tables.formats.delimited import Delimited
from edcem.tables.formats.encoding import to_utf8
from edcem.tables.formats.ods import open_ods
from edcem.tables.formats.spreadsheet_ml import open_spreadsheet_ml
from edcem.tables.formats.unreadable import OTHER_FORMAT, UnreadableError, reading
from edcem.tables.formats.xlsx import Xlsx
from edcem.tables.formats.xml_parts import Archive
from edcem.tables.limits import check_sheet_count
from edcem.tables.names import fold
from edcem.tables.sheet import Sheet, Sheets, UnreadSheet
from edcem.tables.source import COMPOUND_START, SPREADSHEET_ML, ZIP_START, open_source

TOP_ROWS = 500  # enough to tell what a sheet holds
_MOST_KEPT_CELLS = 2_000_000  # a larger sheet must not stay in memory while its items are scored
_OTHER_START = re.compile(rb"%PDF-|\x89PNG|\xff\xd8\xff|\x1f\x8b|Rar!|7z\xbc|PAR1|\{\\rtf|MIME-Version:")
_MARKUP = re.compile(
    rb"\s*<(?:[?!]|(?:html|head|body|meta|style|link|script|title|table|t[rdh]|div|center|form|font|span|[pb]|br|h\d)[\s/>])",
    re.IGNORECASE,
)


class Workbook:
    """A file's sheets, each read once. They are shared, so copy one before changing its cells."""

    def __init__(self, file: File, encoding: str | None) -> None:
        self._file = File(file.name, file.content)  # not the OpenedFile, which holds this
        self._sheets: dict[str | None, Sheet] = {}
        self._notes: tuple[Note, ...] = ()
        with reading(file):
            self._unread = self._open(encoding)
        self.hidden = {name: sheet.is_hidden for name, sheet in self._unread.items()}  # by name, in order
        if not file.content or not self.hidden:
            name = quoted(file.name)
            raise InputError.of("no-rows", Text(f"{name.en} is empty.", f"{name.zh}是空文件。"))
        check_sheet_count(len(self.hidden))

    def _open(self, encoding: str | None) -> Sheets:
        """xlrd and lxml are imported only for the files that need them."""
        content = self._file.content
        if content.startswith(ZIP_START):
            archive = Archive(content)
            return open_ods(archive) if "content.xml" in archive.parts else Xlsx(archive).sheets
        if content.startswith(COMPOUND_START):
            from edcem.tables.formats.xls import Xls

            return Xls(content).sheets
        if _OTHER_START.match(content):
            raise UnreadableError(OTHER_FORMAT)
        content, encoding = to_utf8(self._file, encoding)
        if not encoding.lower().startswith("utf"):
            said = Text(
                f"The file was read as {encoding}. If its text looks wrong, set the option `encoding`.",
                f"文件按 {encoding} 编码读取。如有乱码，请用选项 `encoding` 指明编码。",
            )
            self._notes = (Note("encoding", said),)
        if not _MARKUP.match(content):
            return {None: UnreadSheet(False, Delimited(content).sheet)}
        if SPREADSHEET_ML.search(content, 0, 4096):
            return open_spreadsheet_ml(content.lstrip())
        from edcem.tables.formats.web_page import open_web_page

        return open_web_page(content)

    def sheet(self, name: str | None, most_rows: int | None = None) -> Sheet:
        """The sheet or, with `most_rows`, only its top, which is quick."""
        sheet = self._sheets.get(name)
        if sheet is None or not (sheet.complete or (most_rows and most_rows <= TOP_ROWS)):
            with reading(self._file):
                sheet = self._unread[name].read(most_rows and max(most_rows, TOP_ROWS))
            sheet = replace(sheet, notes=self._notes) if self._notes else sheet
            if sheet.cells.size <= _MOST_KEPT_CELLS:
                self._sheets[name] = sheet
        return sheet.top(most_rows) if most_rows else sheet


def open_workbook(source: File | FilePath, encoding: str | None = None) -> Workbook:
    """The sheets of a file. An OpenedFile gives the same Workbook every time."""
    file = open_source(source)
    encoding = None if file.content.startswith((ZIP_START, COMPOUND_START)) else encoding
    if encoding not in file.workbooks:
        file.workbooks[encoding] = Workbook(file, encoding)
    book: Workbook = file.workbooks[encoding]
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
