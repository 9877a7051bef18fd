"""The readers beside the csv module, calamine and openpyxl, on seeded random input."""

import csv
import datetime
import io
import random
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from edcem.files import File
from edcem.tables.formats import xml_parts
from edcem.tables.grid import read_grids

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"
KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
PIECES = ["a", "药", "1", " ", "&", "<", ">", '"', "'", "_", "_x", "é", "😀", ",", ";", "\n"]


def some_text(chance):
    return "a" + "".join(chance.choices(PIECES, k=chance.randrange(12))) + "z"


def filled(rows):
    return {
        (row, column): shown(cell)
        for row, line in enumerate(rows)
        for column, cell in enumerate(line)
        if cell not in ("", None)
    }


def shown(cell):
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.date):
        return str(cell).removesuffix(" 00:00:00")
    return repr(float(cell)).removesuffix(".0") if isinstance(cell, int | float) else cell


@pytest.mark.parametrize("seed", range(40))
def test_csv_is_split_as_the_csv_module_splits_it(seed):
    chance = random.Random(seed)
    rows = [
        [chance.choice(["", some_text(chance), repr(chance.random())]) for _ in range(chance.randrange(1, 7))]
        for _ in range(chance.choice([3, 300]))
    ]
    separator, text = chance.choice(",;\t"), io.StringIO()
    quoting, ending = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), chance.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
    content = text.getvalue().removesuffix(chance.choice(["", ending]))
    expected = csv.reader(io.StringIO(content, newline=""), delimiter=separator)
    (grid,) = read_grids(File("t.csv", f"sep={separator}\n{content}".encode()))
    assert filled(grid.rows) == filled(expected)


def some_string(chance, escapes):
    """Plain or in runs, perhaps with a phonetic reading, and with characters escaped in any of three ways."""

    def element():
        text = escape(some_text(chance)).replace("药", chance.choice(["药", "&#33647;", "&#x836F;"]))
        text = text.replace("\n", "_x000D_\n") if escapes else text
        return f'<t xml:space="preserve">{text}</t>'

    runs = "".join(f'<r><rPr><b/><sz val="9"/></rPr>{element()}</r>' for _ in range(2))
    reading = chance.choice(["", '<rPh sb="0" eb="1"><t>ヤク</t></rPh><phoneticPr fontId="0"/>'])
    return chance.choice([element(), runs]) + reading


def some_workbook(chance, escapes):
    """Written by hand, in the ways that Excel, WPS and libraries differ."""
    addressed, rows = chance.random() < 0.7, []
    for row in range(1, 30):
        cells = []
        for column in "ABCDEF":
            kind, content = chance.choice(
                [
                    ("", f"<v>{chance.gauss(0, 10 ** chance.randrange(-9, 9)):.17G}</v>"),
                    (' t="n"', f"<f>1+1</f><v>{chance.randrange(1, 99)}</v>"),
                    (' t="s"', f"<v>{chance.randrange(9)}</v>"),
                    (' t="inlineStr"', f"<is>{some_string(chance, escapes)}</is>"),
                    (' t="str"', f'<f>"a"&amp;B1</f><v>{escape(some_text(chance))}</v>'),
                    (' t="b"', f"<v>{chance.randrange(2)}</v>"),
                    (' t="e"', "<f>1/0</f><v>#DIV/0!</v>"),
                    (f' s="{chance.choice([1, 2])}"', f"<v>{chance.randrange(400, 200_000) / 4}</v>"),
                    (' s="1"', None),
                ]
            )
            start = f'<c r="{column}{row}"{kind}' if addressed else f"<c{kind}"
            if not addressed or chance.random() < 0.8:
                cells.append(f"{start}>{content}</c>" if content else f"{start}/>")
        rows.append((f'<row r="{row}" spans="1:6">' if addressed else "<row>") + "".join(cells) + "</row>")
    strings = "".join(f"<si>{some_string(chance, escapes)}</si>" for _ in range(9))
    sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{"".join(rows)}</sheetData></worksheet>'
    if chance.random() < 0.3:
        sheet = sheet.replace("<", "<x:").replace("<x:/", "</x:").replace("xmlns=", "xmlns:x=")
    folder = chance.choice(["", "/xl/"])
    parts = {"worksheet": "worksheets/s.xml", "sharedStrings": "sharedStrings.xml", "styles": "styles.xml"}
    links = "".join(
        f'<Relationship Id="{k}" Type="{KINDS}/{k}" Target="{folder}{p}"/>' for k, p in parts.items()
    )
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{TYPES}.{kind}+xml"/>'
        for kind, path in {**parts, "sheet.main": "workbook.xml"}.items()
    )
    files = {
        "[Content_Types].xml": f"<Types>{types}</Types>",
        "_rels/.rels": f'<Relationships xmlns="{LINKS}"><Relationship Id="r" Type="{KINDS}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{LINKS}">{links}</Relationships>',
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{KINDS}">'
        f'<workbookPr date1904="{chance.randrange(2)}"/>'
        '<sheets><sheet name="s" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/styles.xml": f'<styleSheet xmlns="{MAIN}"><numFmts>'
        '<numFmt numFmtId="176" formatCode="yyyy&quot;年&quot;m&quot;月&quot;;@"/></numFmts>'
        "<fonts><font/></fonts><borders><border/></borders>"
        '<fills><fill><patternFill/></fill></fills><cellStyleXfs><xf numFmtId="0"/></cellStyleXfs><cellXfs>'
        '<xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="176"/></cellXfs>'
        '<cellStyles><cellStyle name="Normal" xfId="0"/></cellStyles></styleSheet>',
        "xl/sharedStrings.xml": f'<sst xmlns="{MAIN}">{strings}</sst>',
        "xl/worksheets/s.xml": sheet,
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as book:
        for name, xml in files.items():
            book.writestr(name, xml)
    return File("t.xlsx", content.getvalue())


@pytest.mark.parametrize("seed", range(25))
def test_xlsx_cells_are_those_that_calamine_finds(seed, monkeypatch):
    monkeypatch.setattr(xml_parts, "_CHUNK", 300 + 37 * seed)
    book = some_workbook(random.Random(seed), escapes=True)
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(book.content)).get_sheet_by_index(
        0, load_merged_cells=False
    )
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    assert filled(read_grids(book)[0].rows) == filled(
        [getattr(cell, "value", cell) for cell in row] for row in rows
    )


@pytest.mark.parametrize("seed", range(100, 125))
def test_xlsx_cells_are_those_that_openpyxl_finds(seed):
    book = some_workbook(random.Random(seed), escapes=False)  # openpyxl leaves _x000D_ as it is
    sheet = openpyxl.load_workbook(io.BytesIO(book.content), data_only=True)["s"]
    assert filled(read_grids(book)[0].rows) == filled(sheet.iter_rows(values_only=True))
