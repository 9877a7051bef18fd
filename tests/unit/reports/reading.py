"""Reports read back by other libraries, in one form for all three formats."""

from dataclasses import dataclass
from io import BytesIO
from zipfile import ZipFile

import docx
import lxml.html
import openpyxl
from lxml import etree


@dataclass
class Read:
    paragraphs: list[str]
    tables: dict[str, list[list]]  # by caption, without its number; the headings are row 0

    @property
    def text(self):
        cells = (str(cell) for rows in self.tables.values() for row in rows for cell in row)
        return "\n".join([*self.paragraphs, *self.tables, *cells])

    def table(self, caption):
        headings, *rows = self.tables[caption]
        return [dict(zip(headings, row, strict=True)) for row in rows]


def parts(file):
    with ZipFile(BytesIO(file.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def read(file):
    """Fails if any part of an Office file is not well-formed XML."""
    if file.suffix == ".html":
        return _html(file)
    for name, content in parts(file).items():
        if not name.endswith(".xlsx"):
            etree.fromstring(content)
    return _word(file) if file.suffix == ".docx" else _excel(file)


def _title(caption):
    return caption.split(maxsplit=2)[-1]


def _word(file):
    found = Read([], {})
    for element in docx.Document(BytesIO(file.content)).element.body:
        if element.tag.endswith("}p"):
            found.paragraphs.append("".join(element.xpath(".//w:t/text()")))
        elif element.tag.endswith("}tbl"):
            rows = [["".join(cell.xpath(".//w:t/text()")) for cell in row.tc_lst] for row in element.tr_lst]
            if element.xpath("w:tblPr/w:tblBorders"):
                found.tables[_title(found.paragraphs[-1])] = rows
            else:  # the cover
                found.paragraphs += [value for _, value in rows]
    return found


def _excel(file):
    found = Read([], {})
    for position, sheet in enumerate(openpyxl.load_workbook(BytesIO(file.content))):
        rows = [list(row) for row in sheet.values]
        if position < 2 or sheet.title in ("Chart data", "图表数据"):
            found.paragraphs += [row[0] for row in rows if row[0]]
        else:
            found.paragraphs.append(rows[1][0] or "")
            found.tables[_title(rows[0][0])] = rows[2:]
    return found


def _html(file):
    page = lxml.html.fromstring(file.content)
    paragraphs = page.xpath("//main//*[self::h1 or self::h2 or self::h3 or self::p or self::li or self::dd]")
    tables = {
        _title(table.findtext("caption")): [[cell.text_content() for cell in row] for row in table.iter("tr")]
        for table in page.iter("table")
    }
    return Read([element.text_content() for element in paragraphs], tables)
