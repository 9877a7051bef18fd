"""xlsx workbooks, as Excel, WPS, LibreOffice and libraries write them.

calamine is no help: it hides number formats, fonts and formulas, which would need this pass as well.
"""

import posixpath
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from xml.etree.ElementTree import Element

from edcem.language import Text
from edcem.tables.formats.number_formats import GENERAL, NumberFormat, from_pattern, show_date
from edcem.tables.formats.rich_text import SHIFT_MARKS, Mark, Run
from edcem.tables.formats.sheet_builder import CELL, FAR, SheetBuilder, Value
from edcem.tables.formats.unreadable import OTHER_FORMAT, UnreadableError
from edcem.tables.formats.xml_parts import Archive, attributes_of, elements, tag_of
from edcem.tables.limits import MOST_CELLS, MOST_COLUMNS, MOST_WORKBOOK_TEXT_BYTES, too_large
from edcem.tables.sheet import Sheet, Sheets, UnreadSheet
from edcem.tables.table import cell_position

_MOST_INDEX_BYTES = 32 * 2**20
_LETTERS = f"{string.ascii_letters}$"
_TRUE = ("1", "true")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_PLAIN: tuple[NumberFormat, Mark] = (GENERAL, "")
# The code that the builder gave to a number's style, or to another cell's kind, style and text.
_Known = dict[object, int]


class Xlsx:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        book = dict(self._links("", "").values()).get("officeDocument", "xl/workbook.xml")
        links = self._links(*posixpath.split(book))
        self._parts, found = dict(links.values()), dict[str, dict[str, str]]()
        self.sheets: Sheets = {}
        unused = {path for kind, path in links.values() if kind == "worksheet"}
        tags = "sheet workbookPr calcPr fileVersion"
        for tag, element in self._elements(book, tags) if book.endswith(".xml") else ():
            about = attributes_of(element)
            found.setdefault(tag, about)
            if tag == "sheet" and (path := links.get(about.get("id", ""), ("", ""))[1]) in unused:
                unused.remove(path)
                read = partial(self._sheet, about["name"], path)
                self.sheets[about["name"]] = UnreadSheet(about.get("state", "visible") != "visible", read)
        if "sheet" not in found:
            raise UnreadableError(OTHER_FORMAT)
        self._from_1904 = found.get("workbookPr", {}).get("date1904") in _TRUE
        to_compute = found.get("calcPr", {}).get("fullCalcOnLoad") in _TRUE
        self._was_computed = "fileVersion" in found and not to_compute

    def _elements(self, part: str, tags: str, most: int = _MOST_INDEX_BYTES) -> Iterator[tuple[str, Element]]:
        """A part that the workbook lacks is as an empty one."""
        if part.lower() in self._archive.parts:
            yield from elements(self._archive.open(part, most), tags)

    def _links(self, folder: str, part: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and path of each part that this one refers to."""
        links = {}
        for _, link in self._elements(posixpath.join(folder, "_rels", f"{part}.rels"), "Relationship"):
            path = posixpath.normpath(posixpath.join(folder, link.attrib["Target"].replace("\\", "/")))
            links[link.attrib["Id"]] = link.attrib["Type"].rpartition("/")[2], path.lstrip("/")
        return links

    @cached_property
    def _styles(self) -> dict[str | None, tuple[NumberFormat, Mark]]:
        """Each style's format and font, by its number. A cell that names none has the first."""
        sections = dict(self._elements(self._parts.get("styles", ""), "numFmts fonts cellXfs"))
        patterns = {
            int(one.attrib["numFmtId"]): one.get("formatCode", "") for one in sections.get("numFmts", ())
        }
        marks, styles = dict(enumerate(map(_mark, sections.get("fonts", ())))), []
        for style in sections.get("cellXfs", ()):
            number, font = int(style.get("numFmtId", 0)), int(style.get("fontId", 0))
            styles.append((from_pattern(patterns.get(number), number), marks.get(font, "")))
        return {None: [*styles, _PLAIN][0]} | {str(at): style for at, style in enumerate(styles)}

    @cached_property
    def _shared(self) -> dict[int, str | list[Run]]:
        strings, part = dict[int, str | list[Run]](), self._parts.get("sharedStrings", "")
        for _, element in self._elements(part, "si", MOST_WORKBOOK_TEXT_BYTES):
            strings[len(strings)] = _string(element)
            if len(strings) > MOST_CELLS:
                raise too_large(Text("The workbook", "工作簿"), MOST_CELLS, Text("texts", "条文本"))
        return strings

    def _sheet(self, name: str, path: str, most_rows: int | None) -> Sheet:
        builder, row = SheetBuilder(name, self._was_computed, self._from_1904), -1
        known: _Known = {}
        for tag, element in elements(self._archive.open(path), "row col mergeCell"):
            is_hidden = element.get("hidden") in _TRUE
            if tag == "row" and most_rows and row >= most_rows:
                return builder.sheet(most_rows, complete=False)
            if tag == "row":  # a row or cell that is not named follows the one before it
                first = element[0].get("r") if len(element) else None
                row = min(int(first.lstrip(_LETTERS) if first else element.get("r", row + 2)), FAR) - 1
                if is_hidden and len(element):
                    builder.hidden_rows.append(range(row, row + 1))
                self._add_cells(builder, row, element, known)
            elif tag == "mergeCell" and ":" in element.get("ref", ""):
                (top, left), (bottom, right) = map(cell_position, element.attrib["ref"].split(":"))
                builder.merge(top, left, max(bottom - top + 1, 0), right - left + 1)
            elif tag == "col" and is_hidden:
                least, most = int(element.attrib["min"]), int(element.attrib["max"])
                builder.hidden_columns.append(range(least - 1, most))
        return builder.sheet(most_rows)

    def _add_cells(self, builder: SheetBuilder, row: int, cells: Element, known: _Known) -> None:
        """Nearly every cell holds only a value, and is like an earlier one but for its digits."""
        column, found, pack, value_tag = -1, builder.found, CELL.pack, cells.tag.removesuffix("row") + "v"
        for cell in cells:
            name, kind, style = cell.get("r"), cell.get("t"), cell.get("s")
            column = _column(name.rstrip("0123456789$")) if name else column + 1
            if len(cell) == 1 and (only := cell[0]).tag == value_tag and (text := only.text):
                try:  # some programs do not say that a cell holds text
                    number = float(text) if kind is None or kind == "n" else None
                except ValueError:
                    number = None
                if code := known.get(like := (kind, style, text) if number is None else style):
                    found += pack(row, column, code, number or 0.0)
                else:
                    known[like] = self._add(builder, row, column, cell)
            elif len(cell):
                self._add(builder, row, column, cell)
        builder.check_size()

    def _add(self, builder: SheetBuilder, row: int, column: int, cell: Element) -> int:
        parts = {tag_of(part): part for part in cell}
        if len(stored := parts.get("v", Element("v"))):
            raise ValueError("a value holds no elements")
        value = ("is" in parts and _string(parts["is"])) or self._value(cell.get("t"), stored.text)
        return builder.add(row, column, value, *self._styles.get(cell.get("s"), _PLAIN), "f" in parts)

    def _value(self, kind: str | None, text: str | None) -> Value:
        if not text or text.isspace():
            return "" if kind in ("str", "inlineStr") else None
        if kind is None or kind == "n":
            with suppress(ValueError):
                return float(text)
        if kind == "s":
            return self._shared[int(text)]
        if kind == "b":
            return "FALSE" if text.strip() in ("0", "false") else "TRUE"
        return show_date(text) if kind == "d" else _unescape(text)


def _string(element: Element) -> str | list[Run]:
    """A shared or inline string without its phonetic reading: a text or, if it has fonts of its own, runs."""
    runs: list[Run] = []
    for part in element:
        if (tag := tag_of(part)) == "t":
            runs.append((_unescape(part.text or ""), None))
        elif tag == "r":
            font = part.find("{*}rPr")
            runs.append((_unescape(part.findtext("{*}t", "")), None if font is None else _mark(font)))
    return runs if any(mark is not None for _, mark in runs) else "".join([text for text, _ in runs])


def _mark(font: Element) -> Mark:
    settings = {tag_of(setting): setting.get("val", "1") for setting in font}
    return "struck" if settings.get("strike") in _TRUE else SHIFT_MARKS.get(settings.get("vertAlign", ""), "")


def _unescape(text: str) -> str:
    """The text with the characters that Excel writes as _x000D_."""
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


@lru_cache(maxsize=MOST_COLUMNS)
def _column(letters: str) -> int:
    return min(cell_position(f"{letters}1")[1], FAR)
