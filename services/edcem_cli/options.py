"""Click options: those that the core declares, and those that several commands share."""

from collections.abc import Callable, Collection
from functools import wraps
from pathlib import Path
from typing import Any

import click

from edcem.language import Text, quoted
from edcem.options import REQUIRED, Choice, Flag, Names, Number, Option, Whole, Wholes, declared
from edcem.problems import InputError
from edcem.reports.options import FORMATS, ReportOptions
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


# Several are one for each assessor.
tables_argument = click.argument("data", type=INPUT, nargs=-1, required=True)
server_option = option(
    "--server",
    envvar="EDCEM_SERVER",
    metavar="URL",
    en="Run on this server (EDCEM_SERVER), with the key in EDCEM_KEY.",
    zh="在该服务器（EDCEM_SERVER）上运行，密钥取自 EDCEM_KEY。",
)
project_option = option(
    "--project",
    metavar="NAME|ID",
    en="Keep the result in this project on the server.",
    zh="将结果保存在服务器上的该项目中。",
)
since_option = option(
    "--since",
    type=INPUT,
    metavar="OLD.json",
    en="An earlier result. The report then says what has changed.",
    zh="此前保存的结果文件；报告中将列出与其相比的变化。",
)
file_option = option(
    "-o", "--output", "path", type=OUTPUT, required=True, en="The file to write.", zh="要写入的文件。"
)
yes_option = option("--yes", is_flag=True, en="Do not ask first.", zh="不再询问。")


def confirm(question: Text, yes: bool) -> None:
    """Ask before going on, and stop unless the answer is yes. With no answer to be had, that is no."""
    if not yes:
        click.confirm(str(question), abort=True, err=True)


def _click_option(name: str, declaration: Option) -> Callable[[Command], Command]:
    """The Click option for one that the core declares. The core checks its range."""
    rule, default, about = declaration.rule, declaration.default, declaration.help
    flag = "--" + (declaration.flag or name).replace("_", "-")
    settings: dict[str, Any] = {"metavar": declaration.metavar}
    match rule:
        case Choice():
            settings["type"] = click.Choice(rule.choices)
        case Whole() | Number():
            settings["type"] = int if isinstance(rule, Whole) else float
        case Flag():
            flag += "" if default is False else f"/--no-{flag[2:]}"
            settings["is_flag"] = True
        case Names(commas=True):
            default = ",".join(default)
        case Names() | Wholes():
            settings |= {"multiple": True, "type": int if isinstance(rule, Wholes) else str}
            about += Text("May be repeated.", "可重复使用。")
    if default is REQUIRED:
        settings["required"] = True
    else:
        settings |= {
            "default": default,
            "show_default": default is not False and default not in (None, (), ""),
        }
    return click.option(flag, name, help=str(about), **settings)


def declared_options(kind: type[Any], *, without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Adds the options that the dataclass `kind` declares. The command gets each under its field's name."""

    def decorate(command: Command) -> Command:
        for name, declaration in reversed(declared(kind).items()):
            command = command if name in without else _click_option(name, declaration)(command)
        return command

    return decorate


def options_from(
    kind: type[Any], name: str, *, without: Collection[str] = ()
) -> Callable[[Command], Command]:
    """Adds the options that the dataclass `kind` declares. The command gets one of `kind`, as `name`."""

    def decorate(command: Command) -> Command:
        @declared_options(kind, without=without)
        @wraps(command)
        def with_options(**given: Any) -> Any:
            options = kind(**{key: given.pop(key) for key in declared(kind) if key not in without})
            return command(**{name: options}, **given)

        return with_options

    return decorate


layout_options = options_from(Layout, "layout", without={"edits"})


def result_options(*special: str) -> Callable[[Command], Command]:
    """Gives the command `output`, an Output. `special` are the other suffixes that -o takes."""
    suffixes = ", ".join(f".{suffix}" for suffix in (*DOCUMENT_SUFFIXES, *special))
    # A report's format follows from its file's name, and its language from the command's.
    implied = {"format", "lang"} if "docx" in special else set(declared(ReportOptions))
    of_report = declared(ReportOptions).keys() - implied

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
        @declared_options(ReportOptions, without=implied)
        @wraps(command)
        def with_output(form: str | None, path: Path | None, **rest: Any) -> Any:
            output = Output(form, path, {name: rest.pop(name) for name in of_report})
            if output.special not in (None, *special):
                name = quoted(path)
                text = Text(
                    f"The name {name.en} must end in one of {suffixes}.",
                    f"文件名{name.zh}的后缀应为 {suffixes} 之一。",
                )
                raise InputError.of("unknown-format", text)
            check_outputs()
            return command(output=output, **rest)

        return with_output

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
