"""A small fictional table, and ways to write it and read it back."""

import csv
import io

import numpy as np
import pytest
import xlsxwriter

from edcem.files import File
from edcem.problems import InputError
from edcem.tables.reading import read_table
from edcem.tables.request import Field, Layout, Request

HEADER = ["药品", "有效率", "证据等级", "日均费用", "基药"]
ROWS = [
    ["甲胶囊", 0.91, "A", 18.5, "是"],
    ["乙颗粒", 0.84, "B", 1643, "否"],
    ["丙片", None, "C", 42, "是"],
    ["丁丸", 0.07, "A", -0.3, None],
]
GRADES = (("A", 1.0), ("B", 2.0), ("C", 3.0))
REQUEST = Request(
    (("药品",),),
    (Field(("有效率",)), Field(("证据等级",), labels=GRADES), Field(("日均费用",)), Field(("基药",))),
)
VALUES = [[0.91, 0.84, np.nan, 0.07], [1, 2, 3, 1], [18.5, 1643, 42, -0.3], [1, 0, 1, np.nan]]
EVERYTHING = Request(others=True)


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return File("table.csv", text.getvalue().encode(encoding))


def as_xlsx(rows, merges=(), formats=None, before=None, after=None):
    """`merges` are ranges such as "A1:C1"; `formats` maps (row, column) to a number format."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        for name, cells in {**(before or {}), "数据": rows, **(after or {})}.items():
            sheet = book.add_worksheet(name)
            for area in merges if cells is rows else ():
                sheet.merge_range(area, "")
            for row, line in enumerate(cells):
                for column, cell in enumerate(line):
                    pattern = (formats or {}).get((row, column))
                    sheet.write(
                        row, column, cell, book.add_format({"num_format": pattern}) if pattern else None
                    )
    return File("table.xlsx", content.getvalue())


def assert_is_the_table(table):
    assert table.ids == [row[0] for row in ROWS]
    np.testing.assert_array_equal(table.values, VALUES)


def problems_of(source, request=REQUEST, **layout):
    with pytest.raises(InputError) as caught:
        read_table(source, request, Layout(**layout))
    return caught.value.problems


def places_of(source, request=REQUEST, **layout):
    return [(problem.code, problem.place.cell) for problem in problems_of(source, request, **layout)]


def one_column(cells, header="x", separator=",", write=None, **field):
    """A source and a request for a column B beside ids."""
    rows = [["id", header], *([f"M{row}", cell] for row, cell in enumerate(cells))]
    source = write(rows) if write else as_csv(rows, separator)
    return source, Request((("id",),), (Field(("x",), **field),))


def column_of(cells, **options):
    return read_table(*one_column(cells, **options))


def note(table, code):
    return " ".join(str(found) for found in table.notes if found.code == code)
