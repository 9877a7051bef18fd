"""`edcem status`: queues, workers, institutions and memory."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from edcem.language import Text
from edcem_cli.options import option
from edcem_cli.terminal import say, show, show_table

if TYPE_CHECKING:
    from edcem_jobs.status import Status

MB = 2**20


@click.command(
    "status",
    help=str(
        Text(
            "Show queues, workers and memory. Exits with 1 if a stage has no worker.",
            "显示队列、工作进程和内存。若某一阶段没有工作进程，则退出码为 1。",
        )
    ),
)
@option("--format", "form", type=click.Choice(("table", "json")), en="What to print.", zh="输出格式。")
def command(form: str | None) -> int:
    import orjson

    from edcem_cli.launcher.storage import open_store
    from edcem_jobs.status import read_status

    with open_store() as store:
        status = read_status(store)
    if form == "json":
        click.echo(orjson.dumps(asdict(status)))
    else:
        _show(status)
    served = {worker.stage for worker in status.workers if worker.consuming}
    if unserved := ", ".join(queue.stage for queue in status.queues if queue.stage not in served):
        say(Text(f"No worker takes jobs for: {unserved}.", f"以下阶段没有工作进程接收任务：{unserved}。"))
    return 1 if unserved else 0


def _show(status: "Status") -> None:
    headers = [Text("Stage", "阶段"), Text("Waiting", "排队任务"), Text("Oldest (s)", "最长等待（秒）")]
    rows = []
    for queue in status.queues:
        workers = [worker for worker in status.workers if worker.stage == queue.stage and worker.consuming]
        rows.append(
            (queue.stage, queue.depth, round(queue.age), len(workers), sum(one.busy for one in workers))
        )
    show_table([*headers, Text("Workers", "工作进程"), Text("Busy", "忙碌")], rows)
    if status.institutions:
        show()
        show_table(
            [
                Text("Institution", "机构"),
                Text("Unfinished", "未完成任务"),
                Text("Stored (MB)", "存储（MB）"),
            ],
            [(usage.institution, usage.unfinished, usage.stored_bytes / MB) for usage in status.institutions],
        )
    used, most = f"{status.used_memory / MB:,.0f}", f"{status.max_memory / MB:,.0f}"
    show()
    if status.max_memory:
        show(Text(f"Redis uses {used} of {most} MB.", f"Redis 已用 {used} MB，上限 {most} MB。"))
    else:
        show(
            Text(
                f"Redis uses {used} MB. Set its maxmemory, or the gateway cannot refuse work in time.",
                f"Redis 已用 {used} MB。请设置 maxmemory，否则网关无法及时拒绝新任务。",
            )
        )
