"""`edcem worker`: one worker alone."""

import os

import click

from edcem.language import Text
from edcem_cli.options import option
from edcem_jobs.stages import STAGES


@click.command("worker", help=str(Text("Run the worker of one stage alone.", "单独运行某一阶段的工作进程。")))
@click.argument("stage", type=click.Choice(STAGES))
@option(
    "--concurrency",
    type=click.IntRange(1, 256),
    en="How many jobs of one institution it runs at once. The default is 1. Analyses use every core anyway.",
    zh="同时为一个机构运行的任务数，默认为 1。分析任务总会使用全部处理器核心。",
)
def command(stage: str, concurrency: int | None) -> None:
    from edcem_cli.launcher.alone import run_alone

    if concurrency:
        os.environ["EDCEM_CONCURRENCY"] = str(concurrency)
    run_alone(stage)
