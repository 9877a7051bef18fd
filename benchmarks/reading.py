"""Reading tables, beside pandas: small and large, clean and messy, CSV and xlsx."""

import io
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import xlsxwriter

from benchmarks.measuring import Row, best_time, process_cost
from edcem.files import File
from edcem.tables.reading import read_table, read_with_problems
from edcem.tables.request import Field, Request

_GRADES = tuple(zip("ABCD", map(float, range(4)), strict=True))
_READ = """
from edcem.tables import reading, request
reading.read_table({!r}, request.Request((("药品",),), others=True))
"""


def _table(items: int, indicators: int, decimals: int = 2) -> tuple[pd.DataFrame, Request]:
    """Of every eight indicators, one is a grade and one is yes or no. 3% of the numbers are gaps."""
    random = np.random.default_rng(0)
    columns, fields = {"药品": np.char.add("药", np.arange(items).astype(str))}, []
    for indicator in range(indicators):
        name, words = f"指标{indicator}", {6: "ABCD", 7: "是否"}.get(indicator % 8)
        numbers = random.lognormal(3, 2, items).round(decimals)
        numbers[random.random(items) < 0.03] = np.nan
        columns[name] = random.choice(list(words), items) if words else numbers
        fields.append(Field((name,), labels=_GRADES if words == "ABCD" else None))
    return pd.DataFrame(columns), Request((("药品",),), tuple(fields))


def _csv(frame: pd.DataFrame) -> File:
    return File("table.csv", frame.to_csv(index=False).encode())


def _messy(frame: pd.DataFrame) -> File:
    """In GBK, with a title, a total, words for gaps, and a unit, % or separators in every number."""
    typed = frame.copy()
    for position, name in enumerate(frame.select_dtypes("number")):
        form = ("{}元", "{}%", "{:,}")[position % 3]
        typed[name] = frame[name].map(form.format, na_action="ignore")
    text = f"某院药品评价表\n{typed.to_csv(index=False, na_rep='未报告')}合计,1\n"
    return File("table.csv", text.encode("gbk"))


def _xlsx(frame: pd.DataFrame) -> File:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for column, (name, cells) in enumerate(frame.astype(object).where(frame.notna(), None).items()):
            sheet.write_column(0, column, [name, *cells])
    return File("table.xlsx", content.getvalue())


def _beside_read_csv(task: str, frame: pd.DataFrame, request: Request, target: float | None) -> Row:
    file = _csv(frame)
    ours = best_time(lambda: read_table(file, request))
    theirs = best_time(lambda: pd.read_csv(io.BytesIO(file.content)))
    return Row(task, f"{len(frame):,}×{len(request.fields):,}", ours, "pandas.read_csv", theirs, target)


def _beside_calamine(book: File, size: str) -> Row:
    request = _table(1, 60)[1]
    ours = best_time(lambda: read_table(book, request))
    theirs = best_time(lambda: pd.read_excel(io.BytesIO(book.content), engine="calamine"))
    return Row(f"Read {book.suffix[1:]}", size, ours, "pandas.read_excel (calamine)", theirs, 2)


def _saved_by_libreoffice(book: File) -> Iterator[File]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        book.save(folder / book.name)
        for form in ("xls", "ods") if shutil.which("soffice") else ():
            profile = f"-env:UserInstallation={folder.as_uri()}"
            command = ["soffice", profile, "--headless", "--convert-to", form, book.name]
            subprocess.run(command, cwd=folder, capture_output=True, check=True)
            yield File(f"table.{form}", (folder / f"table.{form}").read_bytes())


def _near_misses() -> Row:
    """Each name is looked for among every header, to say which was meant."""
    random = np.random.default_rng(0)
    headers = ["".join(random.choice(list("药品安全有效经济"), 200)) for _ in range(100)]
    file = _csv(pd.DataFrame([range(100)], columns=headers))
    request = Request(fields=tuple(Field((f"{header[:-1]}率",)) for header in headers))
    return Row(
        "Suggest columns", "100 names × 100 headers", best_time(lambda: read_with_problems(file, request))
    )


def rows() -> Iterator[Row]:
    frame, request = _table(30, 60)
    yield Row("Read a DataFrame", "30×60", best_time(lambda: read_table(frame, request)))
    yield _beside_read_csv("Read CSV", frame, request, None)  # both take under 5 ms
    records = File("table.json", frame.to_json(orient="records").encode())
    ours = best_time(lambda: read_table(records, request))
    theirs = best_time(lambda: pd.read_json(io.BytesIO(records.content)))
    yield Row("Read JSON", "30×60", ours, "pandas.read_json", theirs, 2)

    yield _beside_read_csv("Read CSV", *_table(500, 2000), 1)
    yield _beside_read_csv("Read CSV of 17-digit numbers", *_table(50_000, 60, 17), 1 / 1.2)
    frame, request = _table(100_000, 60)
    yield (clean := _beside_read_csv("Read CSV", frame, request, 1 / 1.2))
    messy = _messy(frame)
    ours = best_time(lambda: read_table(messy, request))
    yield Row("Read messy CSV", clean.size, ours, "the clean file", clean.ours, 1 / 3)

    # Writing and reading a longer workbook with openpyxl takes minutes, and both times grow with its rows.
    book = _xlsx(frame[:10_000])
    ours = best_time(lambda: read_table(book, request))
    theirs = best_time(lambda: pd.read_excel(io.BytesIO(book.content), engine="openpyxl"), least_runs=1)
    yield Row("Read xlsx", "10,000×60", ours, "pandas.read_excel (openpyxl, read-only)", theirs, 5)
    theirs = best_time(
        lambda: list(openpyxl.load_workbook(io.BytesIO(book.content)).worksheets[0].values), least_runs=1
    )
    yield Row("Read xlsx", "10,000×60", ours, "openpyxl.load_workbook", theirs, 5)
    yield _beside_calamine(book, "10,000×60")
    yield from (_beside_calamine(other, "2,000×60") for other in _saved_by_libreoffice(_xlsx(frame[:2000])))

    yield _near_misses()

    frame, request = _table(1_000_000, 20)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "table.csv"))
        frame.to_csv(path, index=False)
        ours, theirs = best_time(lambda: read_table(path, request)), best_time(lambda: pd.read_csv(path))
        yield Row("Read CSV", "1,000,000×20", ours, "pandas.read_csv", theirs, 1)
        peak = process_cost([sys.executable, "-c", _READ.format(path)], runs=1).peak_bytes
        yield Row(
            "Read CSV: peak memory", "1,000,000×20", peak, "the table as float64", 160e6, 1 / 5, "bytes"
        )
