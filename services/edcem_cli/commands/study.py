"""`edcem study`: one ranking over the pooled tables of several institutions."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edcem.files import File
from edcem.language import Text, quoted
from edcem.tables.request import Layout
from edcem_cli.options import (
    INPUT,
    REPORTS,
    check_outputs,
    confirm,
    file_option,
    layout_options,
    option,
    result_options,
    yes_option,
)
from edcem_cli.output import Output, say_saved
from edcem_cli.ranking import show_ranking
from edcem_cli.runner import fields_of, with_client
from edcem_cli.terminal import say, show, show_table

if TYPE_CHECKING:
    from edcem.client import Client, Study

study_argument = click.argument("study", metavar="ID")


@click.group(
    "study",
    help=str(
        Text("Rank several institutions' items in one pool.", "联合评价：汇总多家机构的药品，统一排名。")
    ),
)
def command() -> None:
    pass


@command.command("open", help=str(Text("Open a study, and print its id.", "发起联合评价，并输出其编号。")))
@click.argument("name")
@option("--scheme", type=INPUT, required=True, en="The scheme of every table.", zh="各数据表共用的评价方案。")
@option(
    "--invite",
    "invited",
    metavar="INSTITUTION",
    multiple=True,
    required=True,
    en="An institution that may contribute. Repeat it for each.",
    zh="受邀提交数据的机构，可重复使用。",
)
@option(
    "--sharing",
    type=click.Choice(("ranks", "tables")),
    default="ranks",
    show_default=True,
    en="What you see of the others' items: only ranks and tiers, or every cell and the model.",
    zh="发起机构能看到其他机构的哪些内容：仅排名和推荐等级，或全部数据和模型。",
)
@with_client
def open_(client: "Client", name: str, scheme: Path, invited: tuple[str, ...], sharing: str) -> None:
    show(client.open_study(name, scheme, invited, sharing=sharing).id)


@command.command(
    "show", help=str(Text("Show what a study shares, and who is in.", "查看共享范围和已提交的机构。"))
)
@study_argument
@with_client
def show_(client: "Client", study: str) -> None:
    seen = client.study(study)
    show(f"{seen.name}\n\n{seen.terms}\n")
    _show_contributions(seen)
    if seen.revision is not None:
        show(Text(f"\nRevision: {seen.revision}", f"\n版本号：{seen.revision}"))
    if seen.obstacle:
        show(seen.obstacle)


def _show_contributions(study: "Study") -> None:
    headers = [Text("Institution", "机构"), Text("File", "文件"), Text("Rows", "行数")]
    show_table(headers, [(one.institution, one.name, one.rows) for one in study.contributions])
    for contribution in study.contributions:
        for note in contribution.notes:
            show(f"{contribution.institution}: {note}")


def _ask_at_a_terminal(question: Text, yes: bool) -> None:
    """A script is not asked, since it could not answer."""
    confirm(question, yes or not sys.stdin.isatty())


@command.command(help=str(Text("Invite more institutions.", "邀请更多机构。")))
@study_argument
@click.argument("invited", metavar="INSTITUTION...", nargs=-1, required=True)
@with_client
def invite(client: "Client", study: str, invited: tuple[str, ...]) -> None:
    client.invite(study, invited)
    say(Text("Invited.", "已邀请。"))


@command.command(
    "list", help=str(Text("List those that you own or are invited to.", "列出本机构发起或受邀的联合评价。"))
)
@result_options()
@with_client
def list_(client: "Client", output: Output) -> None:
    headers = [Text("Id", "编号"), Text("Name", "名称"), Text("Owner", "发起机构"), Text("Status", "状态")]
    states = {"open": "征集中", "closing": "计算中", "closed": "已截止"}
    output.deliver_list(
        client.studies(),
        [*headers, Text("Contributors", "已提交的机构")],
        lambda one: (
            one.id,
            one.name,
            one.owner,
            Text(one.status, states[one.status]),
            ", ".join(one.contributors),
        ),
    )


@command.command(
    help=str(
        Text(
            "Save, as JSON, the scheme that every table must follow.",
            "将各数据表须遵循的评价方案保存为 JSON。",
        )
    )
)
@study_argument
@file_option
@with_client
def scheme(client: "Client", study: str, path: Path) -> None:
    check_outputs()
    client.study_scheme(study).save(path)
    say_saved(path)


@command.command(
    help=str(Text("Add your table, in place of any earlier one.", "提交本机构的数据表，并取代此前提交的。"))
)
@study_argument
@click.argument("data", type=INPUT)
@yes_option
@layout_options
@with_client
def contribute(client: "Client", study: str, data: Path, yes: bool, layout: Layout) -> None:
    say(client.study(study).terms or "")
    _ask_at_a_terminal(Text("Send it?", "确定提交吗？"), yes)
    client.contribute(study, data, **fields_of(layout))
    _show_contributions(client.study(study))
    say(
        Text(
            "Accepted. The ranking is ready once the owner closes the study.",
            "已提交。发起机构截止后即可查看排名。",
        )
    )


@command.command(
    help=str(Text("Take your table back while the study is open.", "在截止前撤回本机构的数据表。"))
)
@study_argument
@with_client
def withdraw(client: "Client", study: str) -> None:
    client.withdraw(study)
    say(Text("Withdrawn.", "已撤回。"))


@command.command(help=str(Text("Take an institution's table out of your study.", "移除某机构提交的数据表。")))
@study_argument
@click.argument("institution")
@with_client
def remove(client: "Client", study: str, institution: str) -> None:
    client.remove_contribution(study, institution)
    say(Text("Removed.", "已移除。"))


@command.command(
    help=str(
        Text("Close your study, and train on its pooled tables.", "截止联合评价，并用汇总的数据训练模型。")
    )
)
@study_argument
@option(
    "--revision",
    type=int,
    en="Fail if who is in has changed since `edcem study show` gave this number.",
    zh="`edcem study show` 给出的版本号；此后已提交的数据若有变化，则不截止。",
)
@yes_option
@with_client
def close(client: "Client", study: str, revision: int | None, yes: bool) -> None:
    seen = client.study(study)
    _show_contributions(seen)
    if not seen.obstacle:
        _ask_at_a_terminal(Text("Close it with these tables?", "确定以上述数据截止吗？"), yes)
    client.close_study(study, revision=seen.revision if revision is None else revision)
    say(
        Text(
            f"Closed. See `edcem study result {study}`.",
            f"已截止，可用 `edcem study result {study}` 查看结果。",
        )
    )


@command.command(
    help=str(
        Text(
            "Show the ranking: all items to the owner, else your own items.",
            "查看排名：发起机构可见全部，其他机构仅见本机构的药品。",
        )
    )
)
@study_argument
@result_options(*REPORTS)
@with_client
def result(client: "Client", study: str, output: Output) -> None:
    if output.report:
        report = client.run("report", study=study, **fields_of(output.report))
        assert isinstance(report, File)
        output.save(report)
    output.deliver(client.study_result(study), show_ranking)


@command.command(
    help=str(
        Text(
            "Delete your study, with its tables, its model and all results made from them.",
            "删除联合评价及其数据表、模型和由此得到的全部结果。",
        )
    )
)
@study_argument
@yes_option
@with_client
def delete(client: "Client", study: str, yes: bool) -> None:
    name = quoted(client.study(study).name)
    question = Text(
        f"Delete {name.en}, with its tables, its model and everyone's results?",
        f"确定删除{name.zh}及其数据表、模型和各机构的结果吗？",
    )
    _ask_at_a_terminal(question, yes)
    client.delete_study(study)
    say(Text("Deleted.", "已删除。"))
