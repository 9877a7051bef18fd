"""`edcem gateway`: the HTTP service alone."""

import click

from edcem.language import Text
from edcem_cli.commands.serve import host_option, port_option


@click.command("gateway", help=str(Text("Run the gateway alone.", "单独运行网关。")))
@host_option
@port_option
def command(host: str, port: int) -> None:
    from edcem_cli.launcher.alone import free_port, run_alone

    run_alone("gateway", ["--host", host, "--port", str(free_port(host, port))])
