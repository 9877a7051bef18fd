"""`edcem serve`: Redis, the gateway and the workers on this machine."""

import os
import signal
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from edcem.language import Text
from edcem_cli.launcher import LaunchError
from edcem_cli.options import option
from edcem_cli.terminal import say, show

if TYPE_CHECKING:
    from edcem_cli.launcher.stack import Stack

FIRST_INSTITUTION = "local"


host_option = option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    en="The address to listen on; 0.0.0.0 admits other machines.",
    zh="监听地址；0.0.0.0 表示允许其他机器访问。",
)
port_option = option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, en="The port.", zh="监听端口。"
)


@click.command(
    "serve",
    help=str(
        Text(
            "Run Redis, the gateway and the workers, until Ctrl-C.",
            "运行 Redis、网关和各工作进程，直到按下 Ctrl-C。",
        )
    ),
)
@host_option
@port_option
@option(
    "--workers",
    type=click.IntRange(1, 256),
    en="How many jobs of one institution each stage runs at once. The default is 1. "
    "Analyses use every core anyway.",
    zh="每个阶段同时为一个机构运行的任务数，默认为 1。分析任务总会使用全部处理器核心。",
)
def command(host: str, port: int, workers: int | None) -> None:
    from edcem_cli.launcher.storage import require_unix

    require_unix()
    from edcem_cli.launcher.stack import running_stack

    # A shell starts a background command with SIGINT ignored; SIGHUP stays ignored under nohup.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    starting = Text(
        "Starting. The first start after installing compiles the kernels, which can take a few minutes.",
        "正在启动。安装后首次启动需要编译计算内核，可能需要几分钟。",
    )
    say(starting)
    with suppress(KeyboardInterrupt), running_stack(host=host, port=port, workers=workers) as stack:
        show(_welcome(stack))
        status = stack.supervisor.process.wait()
        raise LaunchError(
            Text(f"The services ended with status {status}.", f"服务已退出，状态码为 {status}。")
        )


def _welcome(stack: "Stack") -> str:
    from edcem_cli.launcher.storage import data_folder
    from edcem_jobs.keys import list_keys
    from edcem_jobs.status import storage_warnings
    from edcem_jobs.store import PREFIX

    lines: list[object] = [Text(f"edcem is running at {stack.url}", f"edcem 已在 {stack.url} 运行")]
    if not os.environ.get("EDCEM_REDIS_URL"):
        lines.append(Text(f"Its data is in {data_folder()}", f"数据保存在 {data_folder()}"))
    lines += storage_warnings(stack.store)
    # A mark, not the absence of keys: revoking the last key must not make a new one at the next start.
    if stack.store.redis.set(f"{PREFIX}welcomed", 1, nx=True) and not list_keys(stack.store):
        key = stack.create_key(FIRST_INSTITUTION)
        lines += [
            Text(
                "\nOpen the workbench; the link works once, for 15 minutes:",
                "\n打开工作台（链接 15 分钟内有效，仅可使用一次）：",
            ),
            f"  {stack.sign_in_link(key)}",
            Text(
                f'\nKeep this key, of the institution "{FIRST_INSTITUTION}". It is not shown again.',
                f"\n以下是机构“{FIRST_INSTITUTION}”的密钥。请妥善保存，它不会再次显示。",
            ),
            f"  export EDCEM_SERVER={stack.url} EDCEM_KEY={key}",
            "  edcem submit *.xlsx --scheme scheme.xlsx -o results\n",
        ]
    else:
        lines.append(
            Text(
                "`edcem keys create NAME` makes a key, and `edcem keys link NAME` a sign-in link.",
                "`edcem keys create 机构` 可创建密钥，`edcem keys link 机构` 可生成登录链接。",
            )
        )
    return "\n".join(map(str, [*lines, Text("Press Ctrl-C to stop.", "按 Ctrl-C 停止。")]))
