import contextlib
import io
import random
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edcem.files import File
from edcem.problems import InputError
from edcem.tables.json_text import load_json
from edcem.tables.reading import read_table, read_with_problems
from edcem.tables.request import Layout
from tests.unit.tables.formats import ODF_SPACES, spreadsheet_ml
from tests.unit.tables.sheets import (
    EVERYTHING,
    HEADER,
    REQUEST,
    ROWS,
    as_csv,
    as_xlsx,
    places_of,
    problems_of,
)
from tests.unit.tables.test_formats import with_sheet_xml


def ods(rows, before=""):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr(
            "content.xml", f'{before}<o {ODF_SPACES}><table:table table:name="s">{rows}</table:table></o>'
        )
    return File("t.ods", content.getvalue())


def stray(cell):
    return with_sheet_xml(
        lambda xml: xml.replace("</sheetData>", f'<row><c r="{cell}"><v>1</v></c></row></sheetData>')
    )


def unpacking_to_gigabytes():
    content = io.BytesIO(as_xlsx([HEADER, *ROWS]).content)
    with zipfile.ZipFile(content, "a") as book:
        book.writestr("xl/worksheets/sheet2.xml", "")
        book.filelist[-1].file_size = 3 * 2**30
    return File("t.xlsx", content.getvalue())


@pytest.mark.parametrize(
    "make",
    [
        lambda: stray("Z1048576"),
        lambda: stray("XFD6000"),
        lambda: stray("ZZZZZZZZZZZZZZZZ99999999999999999999"),
        unpacking_to_gigabytes,
        lambda: ods(
            '<table:table-row table:number-rows-repeated="1000000">'
            '<table:table-cell table:number-columns-repeated="1000" office:value="1"/></table:table-row>'
        ),
        lambda: File("t.xls", b"<table><tr><td colspan=999999999>a<td>b"),
        lambda: File("t.xls", spreadsheet_ml([["a"]]).content.replace(b"<Row", b'<Row ss:Index="99999999"')),
        lambda: with_sheet_xml(lambda xml: xml.replace("<v>42</v>", f"<v>{'7' * 300_000}x</v>")),
        lambda: File("t.csv", b"a,b\n" + b"1,2\n" * 70_000 + b"1," + b"a" * 300_000),
        lambda: File("t.csv", b"," * 9_000_000),
        lambda: File("t.csv", b"," * 20_000),
        lambda: File("t.csv", b"a\n" * 10_000 + b"," * 10_000),
        lambda: File("t.csv", b"a" * 300_000),
        lambda: File("t.json", b"[" * 100_000),
        lambda: [{f"key {row}": 1} for row in range(6000)],
    ],
)
def test_past_a_limit_the_refusal_needs_little_memory(make):
    source = make()
    with contextlib.suppress(InputError):  # loads the kernels
        read_table(source, REQUEST)
    tracemalloc.start()
    try:
        assert places_of(source)[0][0] == "too-large"
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def test_a_row_that_never_ends_is_refused():
    source = with_sheet_xml(lambda xml: xml.replace("<v>42</v>", f"<!--{'<' * 40_000_000}-->"))
    assert "XML of one row" in problems_of(source)[0].text.en


def test_parts_of_a_sheet_that_hold_no_cells_are_not_kept():
    source = with_sheet_xml(
        lambda xml: xml.replace("</sheetData>", f"</sheetData><x>{'<link/>' * 100_000}</x>")
    )
    tracemalloc.start()
    try:
        assert read_table(source, REQUEST).ids == [row[0] for row in ROWS]
        assert tracemalloc.get_traced_memory()[1] < 2 * 2**20
    finally:
        tracemalloc.stop()


def test_a_formula_that_shows_no_value_casts_doubt_on_every_zero_of_an_ods_file():
    start = '<table:table-row><table:table-cell table:formula="of:=B1" office:value="0"'
    header = "<table:table-row><table:table-cell><text:p>x</text:p></table:table-cell></table:table-row>"
    rows = f"{header}{start}><text:p>0</text:p></table:table-cell></table:table-row>"
    assert read_table(ods(rows), EVERYTHING).values.tolist() == [[0]]
    found = places_of(ods(f"{rows}{start}/></table:table-row>"), EVERYTHING)
    assert found == [("formula-error", "A2"), ("formula-error", "A3")]


def test_a_stray_cell_is_named():
    assert places_of(stray("XFD6000")) == [("too-large", "XFD6000")]


def test_too_many_rows_are_refused():
    assert places_of(File("t.csv", b"1\n" * 2_000_001))[0][0] == "too-large"


def test_two_thousand_columns_are_read():
    table = read_table(as_csv([[f"c{column}" for column in range(2500)], range(2500)]), EVERYTHING)
    assert table.values[:, 0].tolist() == list(range(2500))


@pytest.mark.parametrize(
    "source",
    [
        ods("", '<!DOCTYPE o [<!ENTITY a "aaaa">]>'),
        ods("<a>" * 200 + "</a>" * 200),
        with_sheet_xml(lambda xml: xml.replace("<v>42</v>", "<v>" * 90_000 + "</v>" * 90_000)),
    ],
)
def test_xml_that_could_multiply_is_refused(source):
    assert places_of(source) == [("unreadable-file", None)]


def test_json_nesting_is_limited_but_brackets_in_text_are_not_nesting():
    assert load_json(b'["' + b'[\\"{' * 500 + b'\\\\", [[]]]')[1] == [[]]
    assert load_json(b"[" * 100 + b"]" * 100)
    with pytest.raises(InputError, match="100 levels of nesting"):
        load_json(b"[" * 101 + b"]" * 101)


def test_bad_json_is_named_by_line():
    with pytest.raises(InputError, match="line 2, column 1"):
        load_json(File("a.json", b"[1,\nx]"))


PIECES = [
    *HEADER,
    *',,,,\n\n\n;"\t',
    "合计",
    "注：",
    "1",
    "1,5",
    "0.5",
    "%",
    "元",
    "-",
    "A",
    "是",
    "\0",
    "#N/A",
    " ",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=60),
    st.sampled_from([None, 1, 3]),
    st.sampled_from([None, True]),
)
def test_no_text_crashes_the_reader(pieces, header_rows, transpose):
    for request in (REQUEST, EVERYTHING):
        with contextlib.suppress(InputError):
            table, _ = read_with_problems(
                File("t.csv", "".join(pieces).encode()), request, Layout(None, header_rows, transpose)
            )
            assert table.values.shape == (len(table.headers), len(table.origin.rows))


def test_no_damage_to_a_sheet_crashes_the_reader():
    chance, outcomes = random.Random(0), set()

    def damage(xml):
        at = chance.randrange(len(xml))
        return (
            xml[:at]
            + chance.choice(["", "<", '"', "&#", "_x", "-1", "<c>", "</c>"])
            + xml[at + chance.randrange(9) :]
        )

    book = as_xlsx([HEADER, *ROWS], ["A2:A3"], {(1, 1): "0%"})
    for _ in range(200):
        try:
            outcomes.add(len(read_table(with_sheet_xml(damage, book), EVERYTHING).headers))
        except InputError as error:
            outcomes.add(error.problems[0].code)
    assert {5, "unreadable-file"} <= outcomes
