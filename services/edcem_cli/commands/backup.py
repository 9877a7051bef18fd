"""`edcem backup`: everything that the server holds, in one file."""

import os
import sys
from pathlib import Path

import click

from edcem.files import write_file
from edcem.language import Text
from edcem_cli.options import OUTPUT, check_outputs
from edcem_cli.output import say_saved


@click.command(
    "backup",
    help=str(
        Text(
            "Save all that the server holds to FILE (- for stdout), even while it runs.",
            "将密钥、任务、结果、模型和联合评价保存到 FILE（- 表示标准输出），无需停止服务。",
        )
    ),
)
@click.argument("file", type=OUTPUT)
def command(file: Path) -> None:
    from edcem_cli.launcher.storage import open_store
    from edcem_jobs.backup import backup_chunks

    check_outputs()
    with open_store() as store:
        if file == Path("-"):
            sys.stdout.buffer.writelines(backup_chunks(store))
            return
        earlier = os.umask(0o077)  # it holds every institution's tables
        try:
            write_file(file, backup_chunks(store))
        finally:
            os.umask(earlier)
    say_saved(file)
