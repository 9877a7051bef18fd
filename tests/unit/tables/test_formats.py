import datetime
import decimal
import io
import json
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from edcem.files import File
from edcem.tables.formats import dataframes, xml_parts
from edcem.tables.grid import read_grids
from edcem.tables.reading import read_table, read_with_problems
from edcem.tables.request import Field, Layout, Request
from edcem.tables.sheet import MergedRange
from edcem.warmup import warm
from tests.unit.tables.sheets import (
    EVERYTHING,
    HEADER,
    REQUEST,
    ROWS,
    as_csv,
    as_xlsx,
    assert_is_the_table,
    note,
    one_column,
    places_of,
    problems_of,
)

RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CLEAN = as_csv([HEADER, *ROWS]).content


def by_openpyxl(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return File("table.xlsx", content.getvalue())


def with_sheet_xml(change, book=None):
    content = io.BytesIO()
    source = io.BytesIO((book or as_xlsx([HEADER, *ROWS])).content)
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if "sheet1" in name else old.read(name))
    return File("table.xlsx", content.getvalue())


@pytest.mark.parametrize(
    "source",
    [
        RECORDS,
        [{key: value for key, value in reversed(record.items()) if value is not None} for record in RECORDS],
        File("t.JSON", json.dumps(RECORDS).encode("utf-8-sig")),
        pd.DataFrame(RECORDS),
        pd.DataFrame(RECORDS).set_index("药品"),
        pd.DataFrame(RECORDS).convert_dtypes(),
        pd.DataFrame(RECORDS).astype(object),
        pd.DataFrame(RECORDS).astype("category"),
        pd.DataFrame(ROWS, columns=pd.MultiIndex.from_arrays([["a", "b", "b", "c", "c"], HEADER])),
        pd.DataFrame(RECORDS).set_index("药品").T.rename_axis("指标").reset_index(),
        as_xlsx([HEADER, *ROWS]),
        by_openpyxl([HEADER, *ROWS]),
        File("named.csv", as_xlsx([HEADER, *ROWS]).content),
        File("named.xls", as_csv([HEADER, *ROWS], "\t").content),
        File("t.csv", CLEAN.replace(b"\r\n", b"\r")),
        File("t.csv", CLEAN.replace(b",", b" , ").rstrip()),
        File("t.csv", b"sep=|\n" + CLEAN.replace(b",", b"|")),
        File("t.csv", CLEAN.replace(b"\r\n", b",\n")),
        File("t.csv", CLEAN.replace(b",", b";").replace(b".", b",")),
    ],
)
def test_every_form_gives_the_same_table(source):
    assert_is_the_table(read_table(source, REQUEST))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"])
def test_the_encoding_and_separator_are_found(encoding, separator):
    table = read_table(as_csv([HEADER, *ROWS], separator, encoding), REQUEST)
    assert_is_the_table(table)
    assert ("gb18030" in note(table, "encoding")) == (encoding == "gbk")


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("big5", [["藥品", "日均費用"], ["甲膠囊", "1"], ["乙顆粒", "2"]]),
        *(
            ("cp1252", [["id", "x"], *[["A", cell]] * 20])
            for cell in ("é", "5µg", "1±2", "37°C", "½", "Größe")
        ),
        ("big5", [["id", "x"], ["M1", "是"], ["M2", "否"]]),
        ("cp1252", [["Médicament", "Coût"], ["Paracétamol", "12±3"], ["Ibuprofène", "3 µg"]]),
        ("big5", [["藥品名稱", "日均費用", "不良反應", "證據等級"], *[["1.25"] * 4] * 500]),
    ],
)
def test_other_encodings_are_found(encoding, rows):
    assert read_grids(as_csv(rows, encoding=encoding))[0].rows == rows


@pytest.mark.parametrize(
    ("encoding", "cells"),
    [
        ("gbk", "是否是否"),
        ("gbk", ["Ⅱ", "Ⅲ"]),
        ("gbk", ["1"] * 30_000 + ["感冒灵颗粒"]),
        ("cp1252", ["37°C", "5µg"]),
    ],
    ids=["yes and no", "numerals", "one name", "signs"],
)
def test_with_too_few_characters_to_tell_the_encoding_the_guess_is_named_and_can_be_overruled(
    encoding, cells
):
    source = as_csv([["id", "x"], *([f"M{row}", cell] for row, cell in enumerate(cells))], encoding=encoding)
    request = Request((("id",),), (Field(("x",), "text"),))
    assert "`encoding`" in note(read_table(source, request), "encoding")
    assert list(read_table(source, request, Layout(encoding=encoding)).labels[0]) == list(
        dict.fromkeys(cells)
    )


def test_an_error_in_a_file_whose_encoding_was_guessed_names_the_guess():
    source = as_csv([["id", "x"], *([f"M{row}", "是否"[row % 2]] for row in range(8))], encoding="gbk")
    assert "read as cp1252" in problems_of(source, Request((("id",),), (Field(("x",)),)))[0].text.en


def test_a_wrong_encoding_is_named_in_the_error():
    source = as_csv([HEADER, *ROWS], encoding="gbk")
    assert "`encoding`" in problems_of(source, encoding="latin-1")[0].text.en
    for name in ("utf-8", "no-such", "zlib"):
        assert places_of(source, encoding=name) == [("bad-encoding", None)]
    assert_is_the_table(read_table(source, REQUEST, Layout(encoding="GBK")))


CELL = st.text(st.characters(codec="utf-8", min_codepoint=32) | st.sampled_from(',;"\n&<_x0'), max_size=12)


@given(st.lists(st.lists(CELL.map(lambda text: f"a{text}z"), min_size=3, max_size=3), min_size=1, max_size=4))
def test_any_text_survives_csv_and_xlsx(rows):
    rows = [["a", "b", "c"], *rows]
    assert read_grids(as_csv(rows))[0].rows == rows
    assert read_grids(as_xlsx(rows))[0].rows == rows


def test_a_large_table_has_the_same_bits_in_every_form(monkeypatch):
    monkeypatch.setattr(dataframes, "_SLICE_BYTES", 5000)
    monkeypatch.setattr(xml_parts, "_CHUNK", 777)
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"id": np.arange(700) + 2**60, "x": random.normal(size=700).round(13)})
    frame["label"] = random.choice(["a & b", "乙", "}, {"], 700, p=[0.5, 0.49, 0.01])
    frame.loc[::9, "x"] = np.nan
    rows = [
        [str(name), None if np.isnan(x) else x, label] for name, x, label in frame.itertuples(index=False)
    ]
    rows.insert(0, list(frame))
    records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    request = Request((("id",),), others=True)
    expected = read_table(frame, request)
    assert expected.ids[1] == str(2**60 + 1)
    for source in (
        as_csv(rows),
        as_xlsx(rows),
        by_openpyxl(rows),
        File("t.json", json.dumps(records).encode()),
    ):
        table = read_table(source, request)
        assert (table.ids, table.labels) == (expected.ids, expected.labels)
        assert table.values.tobytes() == expected.values.tobytes()


def test_the_thread_count_changes_nothing(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).integers(9, size=(60_000, 7)), columns=list("abcdefg"))
    frame["b"], frame["g"] = frame["b"].map("v{}".format), frame["g"].map("{}元".format)
    tables = []
    for threads in "13":
        monkeypatch.setenv("EDCEM_THREADS", threads)
        tables.append(read_table(frame, EVERYTHING))
    assert tables[0].values.tobytes() == tables[1].values.tobytes()
    assert (tables[1].labels, tables[1].units) == (tables[0].labels, {6: "元"})


def test_python_values_are_read_for_what_they_are():
    good = [decimal.Decimal("1.5"), np.float32(0.5), np.int8(3), pd.NA, pd.NaT, None, float("nan")]
    request = Request((("id",),), (Field(("x",)),))
    table = read_table([{"id": row, "x": value} for row, value in enumerate(good)], request)
    np.testing.assert_array_equal(table.values[0], [1.5, 0.5, 3, *[np.nan] * 4])
    bad = [float("inf"), [1], {"a": 1}, datetime.date(2024, 3, 4), 10**5000]
    codes = ["infinite", "not-a-number", "not-a-number", "not-a-number", "infinite"]
    frame = pd.DataFrame({"id": range(5), "x": pd.Series(bad, dtype=object)})
    assert places_of(frame, request) == [(code, f"B{row}") for row, code in enumerate(codes, 2)]


@pytest.mark.parametrize("rows", [2, 600])
def test_a_frames_columns_keep_their_types_at_any_length(rows):
    frame = pd.DataFrame({"id": 2**60 + np.arange(rows), "x": 0.5, "n": pd.array([None] * rows, "Int64")})
    frame["day"] = pd.Timestamp(2024, 3, 4)
    table = read_table(frame, Request((("id",),), others=True))
    assert (table.ids[1], table.labels) == (str(2**60 + 1), {2: ["2024-03-04"]})
    np.testing.assert_array_equal(table.values[:, 1], [0.5, np.nan, 0])


def test_reading_leaves_a_frame_as_it_was_and_keeps_its_empty_rows():
    frame = pd.DataFrame({"x": [1.0, np.nan, -0.0], "y": [True, None, False]})
    before = frame.copy()
    table = read_table(frame, EVERYTHING)
    assert (table.values.shape, table.labels) == ((2, 3), {1: ["True", "False"]})
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("source", [{"a": [1]}, [[1, 2]], 5, File("t.json", b'{"a": 1}')])
def test_other_shapes_than_records_are_refused(source):
    assert problems_of(source)[0].code == "not-records"


def test_a_line_with_a_separator_too_many_is_refused():
    assert ("uneven-row", "F3") in places_of(File("t.csv", CLEAN.replace(b"1643", b"1,643")))
    assert ("uneven-row", "F5") in places_of(File("t.csv", CLEAN.replace(b"-0.3", b"1,0")))
    across = "指标,甲,乙\n有效率,1,2\n日均费用,1,643,2\n".encode()
    request = Request(REQUEST.ids, REQUEST.fields[::2])
    assert ("uneven-row", "D3") in places_of(File("t.csv", across), request)


def test_a_short_line_is_announced():
    table = read_table(File("t.csv", CLEAN.replace(b"-0.3,", b"-0.3")), REQUEST)
    assert_is_the_table(table)
    assert note(table, "short-rows").endswith(": 5.")


def test_quotation_marks_are_read_as_spreadsheets_read_them():
    assert read_grids(File("t.csv", b'a,b,c\n="007",5" wide,"x" y\n'))[0].rows[1] == [
        "007",
        '5" wide',
        "x y",
    ]
    assert places_of(File("t.csv", b'a,b\n1,"2\n3,4\n')) == [("unclosed-quote", "B2")]


def test_a_percent_format_is_a_unit():
    def write(rows):
        return as_xlsx(rows, formats={(1, 1): "0%", (2, 1): "0.0%"})

    source, request = one_column([0.85, 0.07, "71.3%"], write=write)
    table = read_table(source, Request(request.ids, request.fields, typed=True))
    assert (table.values[0].tolist(), table.units[0]) == ([0.85, 0.07, 0.713], "%")
    assert table.typed[0] == ["85%", "7%", "71.3%"]
    assert places_of(*one_column([0.85, 0.07, 85], write=write)) == [("mixed-units", "B4")]


def test_other_formats_change_no_number():
    formats = {(1, 1): '0.00"元"', (2, 1): "[Red]#,##0_);(#,##0)", (3, 1): "0.0E+00", (4, 1): "General"}
    table = read_table(*one_column([1, 2, 3, 4], write=lambda rows: as_xlsx(rows, formats=formats)))
    assert table.values[0].tolist() == [1, 2, 3, 4]


def test_a_date_is_not_a_number():
    (problem,) = problems_of(
        *one_column([1, 45355], write=lambda rows: as_xlsx(rows, formats={(2, 1): 'm"月"d"日"'}))
    )
    assert '"2024-03-04" is a date' in problem.text.en


@pytest.mark.parametrize("write", [as_xlsx, by_openpyxl])
def test_a_formula_with_no_stored_value_is_not_a_gap_or_zero(write):
    (problem,) = problems_of(*one_column([1, "=B2*2"], write=write))
    assert (problem.code, problem.place.cell) == ("formula-error", "B3")
    assert "no stored value" in problem.text.en


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: (
            xml.replace("<", "<x:")
            .replace("<x:/", "</x:")
            .replace("<x:?", "<?")
            .replace("xmlns=", "xmlns:x=")
        ),
        lambda xml: xml.replace('"', "'").replace("><", ">\n  <"),
        lambda xml: xml.replace("<sheetData>", "<!-- it's made by hand --><sheetData>"),
        lambda xml: xml.replace("<v>42</v>", '<f>IF(1&gt;0,42,"")</f><v>42</v>'),
        lambda xml: xml.replace('<c r="C4"', '<c r="B4" t="str"><f>""</f><v></v></c><c').replace(
            "<v>42", "<f>6*7</f><v>42"
        ),
    ],
)
def test_xml_is_read_however_it_is_spelled(change):
    assert_is_the_table(read_table(with_sheet_xml(change), REQUEST))


@pytest.mark.parametrize(
    "source",
    [
        File("t.xlsx", as_xlsx([HEADER, *ROWS]).content[:-300]),
        with_sheet_xml(lambda xml: xml[: xml.index('<row r="4"')]),
        with_sheet_xml(lambda xml: xml.replace("<v>0</v>", "<v>9999</v>")),
        File("t.xls", b"\xd0\xcf\x11\xe0" + bytes(600)),
        File("t.xls", b"<html><table></table></html>"),
        File("t.csv", b"%PDF-1.7"),
    ],
)
def test_a_damaged_or_foreign_file_is_bad_input(source):
    assert places_of(source) == [("unreadable-file", None)]


def test_grids_give_text_merges_and_a_cheap_look_at_the_top():
    book = as_xlsx([[None, "a"], [1, True], [0.5, 0.3]], ["B1:C1"], {(2, 1): "0%"}, after={"空": []})
    grid, empty = read_grids(book)
    assert (grid.rows, grid.merges) == (
        [["", "a"], ["1", "TRUE"], ["0.5", "30%"]],
        (MergedRange(0, 1, 0, 2),),
    )
    assert (empty.name, empty.rows) == ("空", [])
    for source in (book, as_csv(grid.rows)):
        top = read_grids(source, most_rows=2)[0]
        assert (top.rows, top.complete) == (grid.rows[:2], False)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbooks_saved_by_libreoffice_give_the_same_table(suffix, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (
        ["标题"],
        ["药品", "有效性", None, "经济性"],
        [None, *HEADER[1:]],
        *ROWS,
        ["合计", "=SUM(B4:B7)"],
    ):
        sheet.append(row)
    for area in ("A1:E1", "A2:A3", "B2:C2", "D2:E2"):
        sheet.merge_cells(area)
    sheet["D6"], sheet["B6"], sheet["E4"] = "=6*7", '=""', True
    sheet["A4"].comment = openpyxl.comments.Comment("批注", "")
    for row in (4, 5, 7):
        sheet.cell(row, 2).number_format = "0%"
    bad = book.create_sheet("bad")
    for row in (["x", "y"], ["=1/0", 1], [datetime.date(2024, 3, 4), 1], [5, 5]):
        bad.append(row)
    book.save(tmp_path / "book.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", "saved", "book.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    saved = tmp_path / "saved" / f"book.{suffix}"

    table = read_table(saved, REQUEST)
    assert_is_the_table(table)
    assert (table.units, table.skipped) == ({0: "%"}, [0, 7])
    assert read_with_problems(saved, EVERYTHING)[0].headers[2] == ("有效性", "证据等级")
    problems = problems_of(saved, Request(fields=(Field(("x",)),)))
    assert [(problem.place.cell, problem.text.en[:12]) for problem in problems] == [
        ("A2", '"#DIV/0!" is'),
        ("A3", '"2024-03-04"'),
    ]
    assert read_grids(saved, sheet="bad")[0].rows[3] == ["5", "5"]
    with CalamineWorkbook.from_path(saved) as peer:
        cells = peer.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert table.values[2].tolist() == [row[3] for row in cells[3:7]]


def test_reading_a_file_does_not_import_pandas():
    warm("preprocessing")
    code = "import sys, edcem.warmup as w; w.warm('preprocessing'); sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "big5", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_character_that_the_sample_cuts_in_two_does_not_hide_the_encoding(encoding, shift, monkeypatch):
    monkeypatch.setattr("edcem.tables.formats.encoding._SAMPLE", 600 + shift)
    rows = [["名稱", "價格"], ["感冒藥品的有效性與安全性評價" * 40, "12.50"]]
    assert read_grids(as_csv(rows, encoding=encoding))[0].rows == rows
