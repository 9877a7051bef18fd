"""Small workbooks for tests, typed as text: cells are parted by "|", and merged ranges are named."""

import io

import openpyxl

from edcem.files import File


def cells(text):
    return [[_typed(cell.strip()) for cell in line.split("|")] for line in text.strip("\n").split("\n")]


def _typed(text):
    try:
        return float(text) if text[:1].isascii() and text[:1].isdigit() else text or None
    except ValueError:
        return text


def workbook(merges=(), name="book.xlsx", **sheets):
    """`merges` are on the first sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells(rows) if isinstance(rows, str) else rows:
            sheet.append(row)
    for merge in merges:
        book.worksheets[0].merge_cells(merge)
    return saved(book, name)


def opened(file):
    return openpyxl.load_workbook(io.BytesIO(file.content))


def saved(book, name="book.xlsx"):
    stream = io.BytesIO()
    book.save(stream)
    return File(name, stream.getvalue())


def faults(error):
    return [(problem.code, problem.place.cell) for problem in error.problems]
