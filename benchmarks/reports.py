"""Each format beside the usual library, which writes the same tables and no text or charts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO

import docx
import numpy as np
import pandas as pd
import xlsxwriter

import edcem
from benchmarks.measuring import Row, best_time
from edcem.analysis.api import analyse
from edcem.language import Text
from edcem.reports.api import evaluation_report, report_file, tree_report
from edcem.reports.content.evaluation import evaluation_outline
from edcem.reports.options import FORMATS, ReportOptions
from edcem.reports.outline import Outline, ReportTable
from edcem.trees.example import TARGET, example_table

SIZES = ((5, 30), (40, 60), (2000, 60))
Cells = list[list[object]]  # by column, each under its heading


def rows() -> Iterator[Row]:
    for items, indicators in SIZES:
        result, size = evaluated(items, indicators), f"{items:,}×{indicators}"
        analysis = analyse(result)
        for form in FORMATS:
            options, (peer, write) = ReportOptions(form, "zh", detail="full"), PEERS[form]
            outline = evaluation_outline(result, options, analysis)
            ours = best_time(partial(report_file, outline, form, "evaluation"))
            theirs = best_time(partial(write, tables_of(outline)), 0.5, 1)
            # An Excel report is written by XlsxWriter, which is therefore a floor and no rival.
            yield Row(f"Write .{form}", size, ours, peer, theirs, None if form == "xlsx" else 2)
        full = partial(evaluation_report, result, ReportOptions(detail="full"))
        yield Row("Full Word report, with its analysis", size, best_time(full, 0.5, 1))
    document = edcem.fit_tree(example_table(), TARGET).document()
    for form in FORMATS:
        yield Row(
            f"Tree report, .{form}", "569×30", best_time(partial(tree_report, document, ReportOptions(form)))
        )


def evaluated(items: int, indicators: int) -> edcem.Evaluation:
    """Heavy-tailed values with 5% gaps, in six dimensions."""
    random = np.random.default_rng(items)
    values = random.lognormal(2, 1, (items, indicators)).round(2)
    values[1:][random.random((items - 1, indicators)) < 0.05] = np.nan
    table = pd.DataFrame(values).add_prefix("指标")
    leaves = [{"name": name, "kind": "continuous", "better": "higher"} for name in table]
    scheme = {"id": "id", "criteria": [{"name": f"维度{at}", "criteria": leaves[at::6]} for at in range(6)]}
    return edcem.evaluate(table.assign(id=[f"虚构药品{item}" for item in range(items)]), scheme)


def tables_of(outline: Outline) -> list[Cells]:
    def plain(cell: object) -> object:
        return outline.say(cell) if isinstance(cell, Text) else None if cell != cell else cell

    return [
        [list(map(plain, [one.heading, *np.asarray(one.cells, object).tolist()])) for one in block.columns]
        for block in outline.blocks
        if isinstance(block, ReportTable)
    ]


def with_python_docx(tables: Sequence[Cells]) -> None:
    document = docx.Document()
    for columns in tables:
        table = document.add_table(len(columns[0]), len(columns))
        for row, values in zip(table.rows, zip(*columns, strict=True), strict=True):
            for cell, value in zip(row.cells, values, strict=True):
                cell.text = str(value)
    document.save(BytesIO())


def with_xlsxwriter(tables: Sequence[Cells]) -> None:
    with xlsxwriter.Workbook(BytesIO(), {"in_memory": True}) as book:
        for columns in tables:
            sheet = book.add_worksheet()
            for at, cells in enumerate(columns):
                sheet.write_column(0, at, cells)


def with_pandas(tables: Sequence[Cells]) -> None:
    for columns in tables:
        pd.DataFrame({at: cells[1:] for at, cells in enumerate(columns)}).to_html(index=False)


PEERS: dict[str, tuple[str, Callable[[Sequence[Cells]], None]]] = {
    "docx": ("python-docx", with_python_docx),
    "xlsx": ("XlsxWriter", with_xlsxwriter),
    "html": ("DataFrame.to_html", with_pandas),
}
