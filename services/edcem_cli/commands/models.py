"""`edcem models`: the models that a server keeps."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from edcem.language import Text
from edcem.options import bad_option
from edcem_cli.options import INPUT, check_outputs, file_option, option, result_options
from edcem_cli.output import Output, say_saved
from edcem_cli.runner import with_client
from edcem_cli.terminal import say, show

if TYPE_CHECKING:
    from edcem.client import Client


@click.group(
    "models", help=str(Text("List, share and delete models on a server.", "列出、共享和删除服务器上的模型。"))
)
def command() -> None:
    pass


@command.command("list", help=str(Text("List your institution's models.", "列出本机构的模型。")))
@option(
    "--published", is_flag=True, en="List all that are published instead.", zh="改为列出所有已发布的模型。"
)
@option(
    "--batches",
    is_flag=True,
    en="List those that batches trained instead.",
    zh="改为列出批量任务训练的模型。",
)
@result_options()
@with_client
def list_(client: "Client", published: bool, batches: bool, output: Output) -> None:
    headers = [Text("Id", "编号"), Text("Name", "名称"), Text("Kind", "类型"), Text("Owner", "所有者")]
    kinds = {"evaluation": Text("evaluation", "评价模型"), "tree": Text("tree", "决策树")}
    shared = [Text("no", "否"), Text("for scoring", "仅供评分"), Text("disclosed", "已公开")]
    output.deliver_list(
        client.models(published=published, batches=batches),
        [*headers, Text("Published", "发布")],
        lambda one: (one.id, one.name, kinds.get(one.kind), one.owner, shared[one.published + one.disclosed]),
    )


@command.command(help=str(Text("Save a model as a file.", "将模型保存为文件。")))
@click.argument("model", metavar="ID")
@file_option
@with_client
def download(client: "Client", model: str, path: Path) -> None:
    check_outputs()
    client.download_model(model).save(path)
    say_saved(path)


@command.command(
    help=str(Text("Upload a saved model, and print its id.", "上传已保存的模型，并输出其编号。"))
)
@click.argument("file", type=INPUT)
@with_client
def upload(client: "Client", file: Path) -> None:
    show(client.upload_model(file).id)


@command.command(help=str(Text("Let every institution score against a model.", "允许所有机构用该模型评分。")))
@click.argument("model", metavar="ID")
@option(
    "--disclose",
    is_flag=True,
    en="Let them see and download it too. Its centres can be raw values from your table.",
    zh="同时允许查看和下载。模型的中心可能就是数据表中的原始数值。",
)
@with_client
def publish(client: "Client", model: str, disclose: bool) -> None:
    client.publish_model(model, disclose=disclose)
    say(
        Text(
            "Published. Others use it with `edcem score DATA --model ID`.",
            "已发布。其他机构可用 `edcem score 数据 --model 编号` 评分。",
        )
    )


@command.command(help=str(Text("Make a published model private again.", "撤回已发布的模型。")))
@click.argument("model", metavar="ID")
@with_client
def unpublish(client: "Client", model: str) -> None:
    client.unpublish_model(model)
    say(Text("It is private again.", "已撤回。"))


@command.command(help=str(Text("Delete models.", "删除模型。")))
@click.argument("models", metavar="ID...", nargs=-1)
@option(
    "--batch",
    metavar="ID|all",
    en="Those that this batch, or every batch, trained.",
    zh="删除该批次（all 为全部批次）训练的模型。",
)
@with_client
def delete(client: "Client", models: tuple[str, ...], batch: str | None) -> None:
    if len(models) == 1 and not batch:
        client.delete_model(models[0])  # which says so if there is none
        count = 1
    elif models or batch:
        count = client.delete_models(models, batch=batch)
    else:
        raise bad_option("ID", Text("Give models' ids, or --batch.", "请提供模型编号或 --batch。"))
    say(Text(f"Models deleted: {count:,}.", f"已删除 {count:,} 个模型。"))
