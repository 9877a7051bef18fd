"""Loads every kernel of the reader, so that a worker's first job does not wait for them."""

import io

from edcem.files import File
from edcem.tables.reading import read_table
from edcem.tables.request import Request


def warm() -> None:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.add_worksheet().write_column(0, 0, ["cost", "1元"])
    for file in (File("a.xlsx", content.getvalue()), File("a.csv", "日均费用\n1元\n".encode("gbk"))):
        read_table(file, Request(others=True))
