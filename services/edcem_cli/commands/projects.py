"""`edcem projects`: work that a server keeps until it is deleted."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edcem.files import File
from edcem.language import NOTHING, Text, quoted
from edcem_cli.analysis_display import show_analysis
from edcem_cli.commands.compare import show_changes
from edcem_cli.options import (
    INPUT,
    REPORTS,
    Command,
    check_outputs,
    confirm,
    file_option,
    option,
    result_options,
    yes_option,
)
from edcem_cli.output import Output, say_saved
from edcem_cli.ranking import show_ranking
from edcem_cli.runner import fields_of, project_id, with_client
from edcem_cli.terminal import STATUSES, say, show
from edcem_cli.tree_tables import show_comparison, show_predictions, show_rules, show_validation

if TYPE_CHECKING:
    from edcem.client import Client, Run
    from edcem.documents.document import Document


def _show_stored_analysis(document: "Document") -> None:
    """One that 0.1.0 stored, or that a study reduces, shows only its conclusion and its ranking."""
    if document.head.keys() >= {"rules", "explanations"}:
        show_analysis(document)
    else:
        show(f"{Text.from_fields(document.head, 'conclusion')}\n")
        show_ranking(document)


_DISPLAYS: dict[str, Callable[["Document"], None]] = {
    "evaluation": show_ranking,
    "analysis": _show_stored_analysis,
    "changes": show_changes,
    "tree": show_rules,
    "comparison": show_comparison,
    "prediction": show_predictions,
    "validation": show_validation,
}
_CHANGES = {
    "data": "数据表",
    "scheme": "评价方案",
    "model": "模型",
    "edits": "单元格修改",
    "layout": "表格布局",
    "options": "选项",
}

number_argument = click.argument("number", type=click.IntRange(1))
notes_option = option("--notes", en="What colleagues should know about it.", zh="项目的备注。")


@click.group(
    "projects",
    help=str(
        Text(
            "Keep a committee's runs on a server, from year to year.\n\n"
            "PROJECT is a name or an id. Add a run with `edcem evaluate DATA --project PROJECT`.",
            "在服务器上长期保存历次评价。\n\n"
            "PROJECT 为项目的名称或编号。用 `edcem evaluate 数据 --project 项目` 添加一次运行。",
        )
    ),
)
def command() -> None:
    pass


def _of_a_project(name: str, en: str, zh: str) -> Callable[[Command], click.Command]:
    """A subcommand whose first argument is a project. It gets `client`, and `project` as an id."""

    def decorate(function: Command) -> click.Command:
        @command.command(name, help=str(Text(en, zh)))
        @click.argument("project")
        @with_client
        @wraps(function)
        def with_project(client: "Client", project: str, **rest: Any) -> Any:
            return function(client=client, project=project_id(client, project), **rest)

        return with_project

    return decorate


@command.command(help=str(Text("Start a project, and print its id.", "新建项目，并输出其编号。")))
@click.argument("name")
@notes_option
@with_client
def create(client: "Client", name: str, notes: str | None) -> None:
    show(client.create_project(name, notes).id)


@command.command(
    "list", help=str(Text("List projects, the last changed first.", "按最近修改的顺序列出项目。"))
)
@result_options()
@with_client
def list_(client: "Client", output: Output) -> None:
    headers = [Text("Id", "编号"), Text("Name", "名称"), Text("Runs", "运行次数"), Text("Final", "已定稿")]
    output.deliver_list(
        client.projects(),
        [*headers, Text("Changed", "最近修改")],
        lambda one: (one.id, one.name, one.runs, one.final_runs, _local_time(one.updated)),
    )


@_of_a_project("show", "Show a project's notes and runs.", "查看项目的备注和历次运行。")
@result_options()
def show_(client: "Client", project: str, output: Output) -> None:
    about = client.project(project)
    say("\n".join(filter(None, (about.name, about.notes))) + "\n")
    headers = [Text("Run", "序号"), Text("Name", "名称"), Text("Status", "状态"), Text("When", "时间")]
    headers += [Text("By", "操作人"), Text("Changed", "较上次的变化"), Text("Job", "任务编号")]
    output.deliver_list(client.runs(project), headers, _run_row)


def _run_row(run: "Run") -> tuple[object, ...]:
    status = Text("final", "已定稿") if run.final else STATUSES[run.status]
    changed = Text(", ".join(run.changed), "、".join(_CHANGES.get(name, name) for name in run.changed))
    return run.number, run.name or run.table, status, _local_time(run.created), run.holder, changed, run.id


def _local_time(moment: str | None) -> str | None:
    return moment and f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"


@_of_a_project("rename", "Rename a project, or change its notes.", "修改项目的名称或备注。")
@click.argument("name", required=False)
@notes_option
def rename(client: "Client", project: str, name: str | None, notes: str | None) -> None:
    client.change_project(project, name=name, notes=notes)
    say(Text("Changed.", "已修改。"))


@_of_a_project(
    "add", "Move a job into a project, so that it does not expire.", "将任务移入项目，使其不再过期。"
)
@click.argument("job", required=False)
@option("--batch", metavar="ID", en="Move all of this batch's jobs instead.", zh="改为移入该批次的全部任务。")
def add(client: "Client", project: str, job: str | None, batch: str | None) -> None:
    client.move_to_project(project, job=job, batch=batch)
    say(Text("Moved.", "已移入。"))


@_of_a_project("mark", "Name a run, mark it final, or undo that.", "为某次运行命名、定稿或取消定稿。")
@number_argument
@option("--name", en="The run's name.", zh="该次运行的名称。")
@option(
    "--final/--not-final",
    default=None,
    en="A final run cannot be deleted, and its reports are kept.",
    zh="定稿后不能删除，其报告按原样保存。",
)
def mark(client: "Client", project: str, number: int, name: str | None, final: bool | None) -> None:
    client.change_run(project, number, name=name, final=final)
    say(Text("Changed.", "已修改。"))


@_of_a_project(
    "result", "Give a run's result, or with -o its report.", "输出某次运行的结果；用 -o 可生成报告。"
)
@number_argument
@option(
    "--since", type=int, metavar="NUMBER", en="Compare it with this earlier run.", zh="与该次较早的运行比较。"
)
@result_options(*REPORTS)
def result(client: "Client", project: str, number: int, since: int | None, output: Output) -> None:
    job, earlier = client.project_run(project, number).id, since and client.project_run(project, since).id
    if output.report:
        report = client.run("report", job=job, since=earlier, **fields_of(output.report))
        assert isinstance(report, File)
        output.save(report)
    document = client.run("changes", old=earlier, new=job) if earlier else client.result(job)
    assert not isinstance(document, File)
    output.deliver(document, _DISPLAYS[document.kind])


@_of_a_project("update", "Start next year's draft from a run.", "以某次运行为起点，开始下一年度的更新。")
@number_argument
@option(
    "--keep-model",
    is_flag=True,
    en="Score with its model, and do not train again.",
    zh="沿用其模型，不重新训练。",
)
@yes_option
def update(client: "Client", project: str, number: int, keep_model: bool, yes: bool) -> None:
    if client.project(project).draft:
        confirm(Text("This replaces the project's draft. Go on?", "这将覆盖项目现有的草稿，是否继续？"), yes)
    client.draft_from_run(project, number, keep_model=keep_model)
    say(Text("The draft is ready in the workbench.", "草稿已生成，可在工作台中继续编辑。"))


@_of_a_project("export", "Save a whole project as a zip.", "将整个项目导出为 zip 文件。")
@file_option
def export(client: "Client", project: str, path: Path) -> None:
    check_outputs()
    client.export_project(project).save(path)
    say_saved(path)


@command.command(
    "import", help=str(Text("Import an exported project, and print its id.", "导入项目，并输出其编号。"))
)
@click.argument("file", type=INPUT)
@option("--name", en="In place of the name that it had.", zh="为其另取名称。")
@with_client
def import_(client: "Client", file: Path, name: str | None) -> None:
    show(client.import_project(file, name).id)


@_of_a_project("delete", "Delete a project, or one of its runs.", "删除项目，或其中的某次运行。")
@option("--run", "number", type=int, metavar="NUMBER", en="Delete only this run.", zh="仅删除该次运行。")
@yes_option
def delete(client: "Client", project: str, number: int | None, yes: bool) -> None:
    about = client.project(project)
    name, others = quoted(about.name, 200), about.jobs - about.runs
    if number is None:
        draft = Text(", and its draft", "及草稿") if about.draft else NOTHING
        question = Text(
            f"Delete {name.en} for good, with its runs ({about.runs:,}), its reports and other jobs "
            f"({others:,}){draft.en}? Its models stay.",
            f"确定永久删除{name.zh}吗？其 {about.runs:,} 次运行、"
            f"{others:,} 份报告和其他任务{draft.zh}将一并删除，模型保留。",
        )
        confirm(question, yes)
        client.delete_project(project)
    else:
        run = client.project_run(project, number)
        question = Text(
            f"Delete run {number} of {name.en} for good, with its table and result?",
            f"确定永久删除{name.zh}的第 {number} 次运行及其数据表和结果吗？",
        )
        confirm(question, yes)
        client.delete_run(project, run.number)
    say(Text("Deleted.", "已删除。"))
