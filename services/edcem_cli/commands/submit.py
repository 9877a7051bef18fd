"""`edcem submit`: many tables through a server."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edcem.files import File, write_file
from edcem.language import Text, current_language, quoted
from edcem.options import refuse_scheme_and_model
from edcem.problems import InputError
from edcem.tables.request import Layout
from edcem_cli.options import INPUT, REPORTS, layout_options, option, project_option, server_option
from edcem_cli.output import DOCUMENT_SUFFIXES, Output
from edcem_cli.runner import fields_of, file_or_id, project_id
from edcem_cli.terminal import MOST_ROWS, STATUSES, say, show_table

if TYPE_CHECKING:
    from edcem.client import Outcome
    from edcem.documents.document import Document

JOURNAL, INDEX, MARK = ".edcem-submit.json", "index", ".result"
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_MOST_SHOWN_FAILURES, _MOST_SHOWN_LINES = 20, 4


@click.command(
    "submit",
    help=str(
        Text(
            "Send many tables, or folders of them, to a server. Run it again to resume.",
            "将多个数据表（或其所在的文件夹）提交到服务器。中断后再次运行即可续传。",
        )
    ),
)
@click.argument("files", metavar="FILE...", type=INPUT, nargs=-1, required=True)
@option(
    "--scheme",
    type=INPUT,
    en="Train on each table by this scheme.",
    zh="按该评价方案对每个数据表训练并评分。",
)
@option(
    "--model",
    type=INPUT,
    metavar="FILE|ID",
    en="Score every table with this saved model, or this model on the server.",
    zh="用已保存的模型文件或服务器上的模型为每个数据表评分。",
)
@option(
    "-o",
    "--output",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    default="results",
    show_default=True,
    en="The folder for the results, and for the record that resuming reads.",
    zh="保存结果和续传记录的文件夹。",
)
@option(
    "--as",
    "suffix",
    type=click.Choice((*DOCUMENT_SUFFIXES, *REPORTS)),
    default="csv",
    show_default=True,
    en="The format of each result.",
    zh="各结果文件的格式。",
)
@option(
    "--format", "form", type=click.Choice(("table", *DOCUMENT_SUFFIXES)), en="What to print.", zh="输出格式。"
)
@server_option
@project_option
@layout_options
def command(
    files: tuple[Path, ...],
    scheme: Path | None,
    model: Path | None,
    folder: Path,
    suffix: str,
    form: str | None,
    server: str | None,
    project: str | None,
    layout: Layout,
) -> int:
    from edcem.client import Client
    from edcem.client.bulk import Bulk
    from edcem.schemes.loading import load_scheme

    refuse_scheme_and_model(scheme, model)
    if scheme:
        load_scheme(scheme)  # one message now, not one from every job
    targets = _targets(_tables(files, scheme), folder, suffix)
    fields: dict[str, Any] = {"scheme": scheme, "model": file_or_id(model), **fields_of(layout)}
    if suffix in REPORTS:
        fields |= {"format": suffix, "lang": current_language()}
    rows: dict[Path, dict[str, Any]] = {}
    with _progress(len(targets)) as (advance, wait), Client(server, on_retry=wait) as client:
        fields["project"] = project and project_id(client, project)
        folder.mkdir(parents=True, exist_ok=True)
        bulk = Bulk(
            client, folder / JOURNAL, "report" if suffix in REPORTS else "evaluation", advance, **fields
        )
        for path, outcome in bulk.run(list(targets)):
            rows[path] = _save_result(path, outcome, targets[path])
    return _write_index([rows[path] for path in targets], folder, form, bulk.resumed)


def _tables(given: Sequence[Path], scheme: Path | None) -> list[Path]:
    """The tables to send: not hidden files, Excel's ~$ lock files, earlier results or the scheme."""
    tables = []
    for path in given:
        members = sorted(path.iterdir()) if path.is_dir() else [path]
        if path.is_dir():
            members = [one for one in members if one.suffix.lower() in _TABLE_SUFFIXES and one.name[0] != "."]
        tables += [one for one in members if not one.name.startswith("~$") and not one.stem.endswith(MARK)]
    if not tables:
        raise InputError.of("no-files", Text("There is no table to send.", "没有可提交的数据表。"))
    # `*.xlsx` matches the scheme too.
    others = [table for table in tables if not (scheme and table.exists() and table.samefile(scheme))]
    return list(dict.fromkeys(others or tables))


def _targets(tables: Sequence[Path], folder: Path, suffix: str) -> dict[Path, Path]:
    """Each table's result file. The names differ even where the file system ignores case."""
    taken, targets = {INDEX}, {}
    counts: dict[str, int] = {}
    for table in tables:
        stem = table.stem
        while stem.casefold() in taken:
            counts[table.stem] = counts.get(table.stem, 1) + 1
            stem = f"{table.stem} ({counts[table.stem]})"
        taken.add(stem.casefold())
        targets[table] = folder / f"{stem}{MARK}.{suffix}"
    return targets


def _save_result(path: Path, outcome: "Outcome", target: Path) -> dict[str, Any]:
    from edcem.documents.writing import csv_chunks, json_chunks

    job, result = outcome.job, outcome.result
    if result is None:
        target.unlink(missing_ok=True)  # an earlier run's result is not this table's
    elif isinstance(result, File):
        result.save(target)
    else:
        write_file(target, json_chunks(result) if target.suffix == ".json" else csv_chunks(result))
    failure = job.failure()
    text = failure and (failure.describe() if isinstance(failure, InputError) else failure.text)
    return {
        "file": click.format_filename(path),
        "status": job.status,
        "job": job.id or None,
        "result": None if result is None else click.format_filename(target),
        "code": job.error and job.error["code"],
        **(text.fields("error") if text else {"error": None, "error_zh": None}),
    }


def _write_index(rows: list[dict[str, Any]], folder: Path, form: str | None, resumed: int) -> int:
    from edcem.documents.document import Document
    from edcem.documents.writing import csv_chunks

    summary = Document("submission", {}, {name: [row[name] for row in rows] for name in rows[0]}, "files")
    index = folder / f"{INDEX}{MARK}.csv"
    write_file(index, csv_chunks(summary))
    if form or len(rows) <= _MOST_SHOWN_FAILURES:
        Output(form, None).deliver(summary, _show)
    failed = [row for row in rows if row["status"] != "succeeded"]
    for row in failed[:_MOST_SHOWN_FAILURES]:
        name = quoted(row["file"], 200)
        lines = str(Text(f"{name.en}: {row['error']}", f"{name.zh}：{row['error_zh']}")).splitlines()
        say("\n".join(lines[:_MOST_SHOWN_LINES] + ["  …"] * (len(lines) > _MOST_SHOWN_LINES)))
    if resumed:
        say(
            Text(
                f"{resumed:,} had been sent before, and were not sent again.",
                f"{resumed:,} 个此前已提交，未重复提交。",
            )
        )
    good, bad = len(rows) - len(failed), len(failed)
    say(
        Text(
            f"{good:,} succeeded, {bad:,} failed. See {index}",
            f"成功 {good:,} 个，失败 {bad:,} 个。详见 {index}",
        )
    )
    if not failed:
        return 0
    return 2 if all(row["code"] == "invalid-input" for row in failed) else 1


def _show(summary: "Document") -> None:
    rows = summary.take(slice(MOST_ROWS)).records()
    show_table(
        [Text("File", "文件"), Text("Status", "状态"), Text("Result", "结果")],
        [(row["file"], STATUSES[row["status"]], row["result"]) for row in rows],
        len(summary),
    )


@contextmanager
def _progress(total: int) -> Iterator[tuple[Callable[[int, int], None], Callable[[Text], None]]]:
    """Two bars on a terminal. Each reason for waiting is said once."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    said: set[Text] = set()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        sending = bars.add_task(str(Text("Sent", "已提交")), total=total)
        ending = bars.add_task(str(Text("Done", "已完成")), total=total)

        def advance(sent: int, ended: int) -> None:
            bars.update(sending, completed=sent)
            bars.update(ending, completed=ended)

        def wait(reason: Text) -> None:
            if reason not in said:
                said.add(reason)
                say(reason + Text("Trying again.", "正在重试。"))

        yield advance, wait
