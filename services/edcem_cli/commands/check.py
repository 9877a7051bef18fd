"""edcem check"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edcem.checks.options import CheckOptions
from edcem.files import File
from edcem.language import Text, current_language
from edcem.options import refuse_scheme_and_model
from edcem.problems import InputError, Problem
from edcem_cli.options import INPUT, option, result_options
from edcem_cli.output import Output
from edcem_cli.runner import Runner, with_runner
from edcem_cli.terminal import show

if TYPE_CHECKING:
    from edcem.documents.document import Document

_PROBLEM_COLUMNS = ("source", "sheet", "cell", "row", "column", "path", "code", "message", "message_zh")


@click.command(
    "check",
    help=str(
        Text(
            "List every problem in a table and its scheme. With -o FILE.xlsx, mark the bad cells in a copy.",
            "一次列出数据表和评价方案中的全部问题。用 -o 文件.xlsx 可得到标出问题单元格的副本。",
        )
    ),
)
@click.argument("data", type=INPUT, required=False)
@option(
    "--scheme",
    type=INPUT,
    en="The scheme, unless DATA holds it. It can be checked alone.",
    zh="评价方案；数据工作簿中已有方案时可省略。也可单独检查。",
)
@option(
    "--model", type=INPUT, en="Check that this model can score the table.", zh="检查该模型能否为此表评分。"
)
@result_options("xlsx")
@with_runner
def command(
    data: Path | None,
    scheme: Path | None,
    model: Path | None,
    output: Output,
    runner: Runner,
) -> int:
    refuse_scheme_and_model(scheme, model)
    if data:
        document, marked = _check_table(runner, data, scheme, model, mark=bool(output.special))
    elif scheme and not output.special:
        document, marked = _check_scheme(runner, scheme), None
    else:
        raise InputError.of("bad-option", Text("Give a table.", "请提供数据表。"))
    if marked:
        output.save(marked)
    if "csv" in (output.format, output.suffix) and "json" not in (output.format, output.suffix):
        document = _as_problem_list(document)
    if output.path and not output.format:
        _show(document)
    output.deliver(document, _show)
    return 0 if document.head["ok"] else 2


def _check_table(
    runner: Runner, data: Path, scheme: Path | None, model: Path | None, *, mark: bool
) -> tuple["Document", File | None]:
    def run(options: CheckOptions) -> Any:
        def here() -> "Document | File":
            from edcem.checks.api import check_job
            from edcem.models import load_evaluation_model

            return check_job(data, load_evaluation_model(model) if model else scheme, runner.layout, options)

        return runner.run("check", options, here=here, data=data, scheme=scheme, model=model)

    return run(CheckOptions()), run(CheckOptions("xlsx", current_language())) if mark else None


def _check_scheme(runner: Runner, scheme: Path) -> "Document":
    from edcem.documents.document import Document

    def here() -> Document:
        from edcem.schemes.loading import load_scheme

        load_scheme(scheme)
        return Document("draft", {"problems": []})

    problems: list[Problem] = []
    try:
        problems += map(Problem.from_dict, runner.run("draft", here=here, scheme=scheme).head["problems"])
    except InputError as error:
        problems += error.problems
    listed = [{**problem.to_dict(), "source": "scheme"} for problem in problems]
    return Document(
        "check",
        {"ok": not problems, "total": len(problems), "scheme": "given", "problems": listed, "notes": []},
    )


def _as_problem_list(document: "Document") -> "Document":
    columns = {key: [problem.get(key) for problem in document.head["problems"]] for key in _PROBLEM_COLUMNS}
    return replace(document, columns=columns)


def _show(document: "Document") -> None:
    from edcem.documents.document import json_values

    head = document.head
    if "items" in head:
        ids, columns = json_values(document.columns["id"]), len(head["columns"])
        # Each assessor has a row for an item.
        items = len(set(ids)) if head["ok"] and head["complete"] and all(ids) else head["items"]
        gaps = sum(column["gaps"] or 0 for column in head["columns"])
        show(
            Text(
                f"Items: {items:,}. Columns: {columns:,}. Gaps: {gaps:,}.",
                f"共 {items:,} 个药品、{columns:,} 列，{gaps:,} 个缺失值。",
            )
        )
    if not head["scheme"]:
        show(
            Text("There is no scheme, so the table was checked alone.", "没有评价方案，仅检查了数据表本身。")
        )
    if head["ok"]:
        show(Text("No problems found.", "未发现问题。"))
    else:
        show(InputError(map(Problem.from_dict, head["problems"]), head["total"]).describe())
