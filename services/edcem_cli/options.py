"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from edcem.language import Text, quoted
from edcem.problems import InputError
from edcem.reports.options import FORMATS
from edcem.tables.request import Layout
from edcem_cli.output import DOCUMENT_SUFFIXES, Output

Command = Callable[..., Any]

# The core reports a file that cannot be read, in the user's language.
INPUT = click.Path(path_type=Path, readable=False)
OUTPUT = click.Path(path_type=Path, readable=False, dir_okay=False)
REPORTS = FORMATS


def option(*names: str, en: str, zh: str, **settings: Any) -> Callable[[Command], Command]:
    """A Click option with its help in both languages."""
    return click.option(*names, help=str(Text(en, zh)), **settings)


server_option = option(
    "--server",
    envvar="EDCEM_SERVER",
    metavar="URL",
    en="Run on this server (EDCEM_SERVER), with the key in EDCEM_KEY.",
    zh="在该服务器（EDCEM_SERVER）上运行，密钥取自 EDCEM_KEY。",
)


def layout_options(command: Command) -> Command:
    """Gives the command `layout`, a Layout. `dataclasses.asdict(layout)` is its fields for a server."""

    @option("--sheet", en="The sheet that holds the table.", zh="数据所在的工作表。")
    @option("--header-rows", type=click.IntRange(1), en="How many rows the header has.", zh="表头的行数。")
    @option(
        "--transpose/--no-transpose",
        default=None,
        en="Items run across the sheet, and indicators down.",
        zh="药品横向排列，指标纵向排列。",
    )
    @option("--encoding", en="A CSV file's encoding, such as gbk.", zh="CSV 文件的编码，如 gbk。")
    @wraps(command)
    def with_layout(
        sheet: str | None, header_rows: int | None, transpose: bool | None, encoding: str | None, **rest: Any
    ) -> Any:
        return command(layout=Layout(sheet, header_rows, transpose, encoding), **rest)

    return with_layout


def result_options(*special: str) -> Callable[[Command], Command]:
    """Gives the command `output`, an Output, and `server`. `special` are the other suffixes that -o takes."""
    suffixes = ", ".join(f".{suffix}" for suffix in (*DOCUMENT_SUFFIXES, *special))

    def decorate(command: Command) -> Command:
        @option(
            "--format",
            "form",
            type=click.Choice(("table", *DOCUMENT_SUFFIXES)),
            en="What to print. The default is a table.",
            zh="输出格式，默认为表格。",
        )
        @option(
            "-o",
            "--output",
            "path",
            type=OUTPUT,
            en=f"Write a file: {suffixes}.",
            zh=f"写入文件：{suffixes}。",
        )
        @server_option
        @wraps(command)
        def with_output(form: str | None, path: Path | None, **rest: Any) -> Any:
            output = Output(form, path, rest.pop("title", None), rest.pop("purpose", None))
            if output.special not in (None, *special):
                name = quoted(path)
                text = Text(
                    f"The name {name.en} must end in one of {suffixes}.",
                    f"文件名{name.zh}的后缀应为 {suffixes} 之一。",
                )
                raise InputError.of("unknown-format", text)
            check_outputs()
            return command(output=output, **rest)

        if "docx" not in special:
            return with_output
        title = option("--title", en="A report's title.", zh="报告的标题。")
        purpose = option("--purpose", en="What a report says its purpose is.", zh="报告中的评价目的。")
        return title(purpose(with_output))

    return decorate


def check_outputs() -> None:
    """Before any work: each OUTPUT of this command has a folder, and is none of its other files."""
    context = click.get_current_context()
    files = [
        (parameter.type is OUTPUT, path)
        for parameter in context.command.params
        for given in [context.params.get(parameter.name or "")]
        for path in (given if isinstance(given, tuple) else [given])
        if isinstance(path, Path)
    ]
    for position, (written, path) in enumerate(files):
        name, others = quoted(path, 200), (other for at, (_, other) in enumerate(files) if at != position)
        if written and not path.resolve().parent.is_dir():
            raise InputError.of(
                "no-folder",
                Text(f"The folder of {name.en} does not exist.", f"{name.zh}所在的文件夹不存在。"),
            )
        if written and any(_same_file(path, other) for other in others):
            text = Text(
                f"Writing {name.en} would overwrite another file of this command. Choose another name.",
                f"写入{name.zh}会覆盖本命令用到的另一个文件，请换一个文件名。",
            )
            raise InputError.of("would-overwrite", text)


def _same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()
