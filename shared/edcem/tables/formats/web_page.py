"""Web pages, which hospital systems export with the name .xls. As in Excel, their tables are one sheet."""

import re

from lxml import etree

from edcem.tables.formats.number_formats import from_shown
from edcem.tables.formats.rich_text import TAG_MARKS, Mark, Run, unmarked
from edcem.tables.formats.sheet_builder import SheetBuilder, count
from edcem.tables.formats.unreadable import OTHER_FORMAT, UnreadableError
from edcem.tables.limits import MOST_COLUMNS, check_extent
from edcem.tables.sheet import Sheets, UnreadSheet

Attributes = dict[str, str]

_SPACES = re.compile(r"[ \t\r\n]+")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_RULE = re.compile(r"\.([\w-]{1,40})\s{0,9}\{([^{}]{0,2000})\}")
_STYLE_MARKS: dict[str, Mark] = {
    "line-through": "struck",
    "vertical-align:super": "raised",
    "vertical-align:sub": "lowered",
}
_BREAKS = ("br", "p", "div", "li")
_UNSEEN = ("script", "style", "select", "textarea")
_CHUNK = 2**18


def open_web_page(content: bytes) -> Sheets:
    parser = etree.HTMLParser(target=_Page(), encoding="utf-8", huge_tree=True)
    for start in range(0, len(content), _CHUNK):
        parser.feed(content[start : start + _CHUNK])
    return {None: UnreadSheet(False, parser.close().sheet)}


class _Page:
    """Its public methods are those that lxml's parser calls."""

    def __init__(self) -> None:
        self._builder = SheetBuilder(was_computed=True)
        self._rules: dict[str, str] = {}  # by class
        self._row, self._column = -1, 0
        self._covered: dict[int, tuple[int, int]] = {}  # by column, a merge's last row and its width
        self._cell: Attributes | None = None
        self._runs: list[Run] = []
        self._open: list[tuple[str, Mark, bool]] = [("", "", False)]  # each one's tag, mark, and if unseen
        self._row_is_used = True

    def start(self, tag: str, attributes: Attributes) -> None:
        _, mark, is_unseen = self._open[-1]
        style = "".join([self._rules.get(name, "") for name in attributes.get("class", "").split()[:9]])
        style = (style + attributes.get("style", "")).replace(" ", "").lower()
        is_hidden = "hidden" in attributes or bool(_HIDDEN.search(style))
        mark = TAG_MARKS.get(tag) or next(
            (one for words, one in _STYLE_MARKS.items() if words in style), mark
        )
        if tag == "tr":
            # A table within a cell is how pages are laid out, so the row around it is no row of the sheet.
            self._row, self._column, self._cell = self._row + self._row_is_used, 0, None
            self._row_is_used = False
            self._builder.hidden_rows += [range(self._row, self._row + 1)] * is_hidden
        elif tag in ("td", "th"):
            self._cell, self._runs, self._row, is_unseen = dict(attributes), [], max(self._row, 0), False
        elif tag == "table":
            self._covered = {}
        else:
            is_unseen = is_unseen or is_hidden or tag in _UNSEEN
            self._runs += [("\n", mark)] * (tag in _BREAKS and self._cell is not None)
        self._open.append((tag, mark, is_unseen))

    def data(self, text: str) -> None:
        tag, mark, is_unseen = self._open[-1]
        if tag == "style":
            self._rules |= _RULE.findall(text)
        elif self._cell is not None and not is_unseen:
            self._runs.append((_SPACES.sub(" ", text), mark))

    def end(self, tag: str) -> None:
        if len(self._open) > 1:
            self._open.pop()
        if tag == "tr":
            self._row_is_used = True
        elif tag in ("td", "th") and self._cell is not None:
            self._add(self._cell)
            self._cell, self._row_is_used = None, True

    def _add(self, cell: Attributes) -> None:
        row, column = self._row, self._column
        while (above := self._covered.get(column)) and above[0] >= row and column < MOST_COLUMNS:
            column += above[1]
        height, width = count(cell.get("rowspan")), count(cell.get("colspan"))
        self._column, self._covered[column] = column + width, (row + height - 1, width)
        check_extent(None, row + 1, column + 1)
        shown, number = unmarked(self._runs), cell.get("x:num", "")
        if re.fullmatch(r"-?[\d.]+(?:[eE][-+]?\d+)?", number):  # Excel's own pages show it rounded
            mark = self._runs[0][1] if self._runs else None
            self._builder.add(row, column, *from_shown(float(number), shown), mark or "")
        else:
            is_blank = not any(text.strip(" ") for text, _ in self._runs)
            self._builder.add(row, column, None if is_blank else self._runs, is_formula="x:fmla" in cell)
        self._builder.merge(row, column, height, width)

    def close(self) -> SheetBuilder:
        if self._row < 0:
            raise UnreadableError(OTHER_FORMAT)
        return self._builder
