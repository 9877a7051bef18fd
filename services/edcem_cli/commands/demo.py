"""edcem demo"""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edcem.examples import example_files, selection_table
from edcem.files import File
from edcem.language import Text, current_language
from edcem_cli.options import option
from edcem_cli.output import say_saved
from edcem_cli.ranking import show_ranking
from edcem_cli.terminal import say, say_notes, show
from edcem_cli.tree_tables import show_rules

if TYPE_CHECKING:
    from edcem.client import Client
    from edcem.client.records import JobType
    from edcem.documents.document import Document


@click.command(
    "demo",
    help=str(
        Text(
            "Start everything, and send the bundled examples through it.", "启动全部服务，并运行自带的示例。"
        )
    ),
)
@option(
    "-o",
    "--output",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    en="Save the example's files, model and reports in this folder.",
    zh="将示例的数据、模型和报告保存到该文件夹。",
)
@option(
    "--stay/--no-stay",
    default=None,
    en="Keep the workbench open until Ctrl-C. In a terminal that is the default.",
    zh="保持工作台运行，直到按下 Ctrl-C；在终端中默认如此。",
)
def command(folder: Path | None, stay: bool | None) -> None:
    from edcem_cli.launcher.storage import require_unix

    require_unix()
    from edcem.client import Client
    from edcem_cli.launcher.stack import running_stack

    say(
        Text(
            "Starting Redis, the gateway and four workers. The first run compiles, which takes a while.",
            "正在启动 Redis、网关和四类工作进程。首次运行需要编译，请稍候。",
        )
    )
    with (
        tempfile.TemporaryDirectory(prefix="edcem-") as scratch,
        running_stack(Path(scratch), log=Path(scratch, "log")) as stack,
    ):
        key = stack.create_key("demo")
        with Client(stack.url, key) as client:
            files = _evaluate(client, reports=folder is not None)
            files += _select(client, reports=folder is not None)
            _grow_tree(client)
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            for file in files:
                _save_new(file, folder)
        if stay or (stay is None and os.isatty(0) and sys.stdout.isatty()):
            _heading(
                Text(
                    "The workbench, until Ctrl-C. Nothing in it is kept.",
                    "工作台（按 Ctrl-C 结束，其中的内容不会保留）",
                )
            )
            show(stack.sign_in_link(key))
            with suppress(KeyboardInterrupt):
                stack.supervisor.process.wait()
        else:
            say(
                Text(
                    "\n`edcem demo --stay` also opens the workbench.",
                    "\n`edcem demo --stay` 还会开放网页工作台。",
                )
            )


def _evaluate(client: "Client", *, reports: bool) -> list[File]:
    example = example_files()
    inputs: dict[str, Any] = {"data": example["data"], "scheme": example["scheme"]}
    _heading(Text("1. Rank 40 fictional medicines on 30 indicators", "1. 按 30 项指标为 40 个虚构药品排名"))
    ranking = _run(client, "evaluation", **inputs)
    show_ranking(ranking)
    say_notes(ranking.head["notes"])

    _heading(Text("2. How firm is the ranking?", "2. 排名是否稳健？"))
    head = _run(client, "analysis", **inputs, project=_project(client, ranking)).head
    show(Text.from_fields(head, "conclusion"))

    _heading(Text("3. Score new medicines with the same model", "3. 用同一模型为新药品评分"))
    model = ranking.head["model"]["id"]
    show_ranking(_run(client, "evaluation", data=example["new"], model=model))

    files = [*example.values(), client.download_model(model)]
    for form in ("docx", "xlsx", "html") if reports else ():
        files.append(
            _file(client, f"report.{form}", "report", **inputs, format=form, lang=current_language())
        )
    return files


def _select(client: "Client", *, reports: bool) -> list[File]:
    _heading(
        Text(
            "4. A hospital's 100-point selection: five fictional medicines, two assessors",
            "4. 医院药品遴选百分制评分：5 个虚构药品，2 位评价人",
        )
    )
    template: dict[str, Any] = {"template": "quick-guide-2", "lang": "zh"}
    inputs = {"data": selection_table(), "scheme": _run(client, "draft", **template).head["scheme"]}
    ranking = _run(client, "evaluation", **inputs)
    show_ranking(ranking)
    job = client.submit("analysis", **inputs, project=_project(client, ranking))
    if not reports:
        return []
    return [
        inputs["data"],
        _file(client, "selection-scheme.yaml", "draft", **template, format="yaml"),
        _file(client, "selection-report.docx", "report", job=job.id, lang=current_language()),
    ]


def _grow_tree(client: "Client") -> None:
    from edcem.trees import example

    _heading(Text("5. A C4.5 tree for a clinical table", "5. 用临床数据构建 C4.5 决策树"))
    show(f"{example.CREDIT}\n")
    show_rules(_run(client, "tree", data=example.example_table(), target=example.TARGET))


def _run(client: "Client", job_type: "JobType", **fields: Any) -> "Document":
    document = client.run(job_type, **fields)
    assert not isinstance(document, File)
    return document


def _file(client: "Client", name: str, job_type: "JobType", **fields: Any) -> File:
    file = client.run(job_type, **fields)
    assert isinstance(file, File)
    return File(name, file.content)


def _project(client: "Client", ranking: "Document") -> str:
    """The id of a new project named after the scheme, for the workbench to open."""
    return client.create_project(ranking.head["model"]["name"]).id


def _heading(text: Text) -> None:
    show(f"\n== {text} ==\n")


def _save_new(file: File, folder: Path) -> None:
    """Save the file unless one of its name is there, which the user may have edited."""
    path = folder / file.name
    if path.exists():
        say(Text(f"Left {path} as it is.", f"{path} 已存在，未覆盖。"))
    else:
        file.save(path)
        say_saved(path)
