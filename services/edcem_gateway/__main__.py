"""`python -m edcem_gateway`: the application under gunicorn."""

import argparse
import gc
import logging
import sys
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from edcem.problems import InputError
from edcem_gateway.app import create_app
from edcem_gateway.context import Gateway
from edcem_jobs.logs import start_logging
from edcem_jobs.memory import share_one_heap
from edcem_jobs.settings import Settings


class _JsonLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        self.cfg, self.loglevel = cfg, logging.WARNING
        self.error_log.propagate = True

    def warning(self, message: str, *arguments: Any, **options: Any) -> None:
        # gunicorn quotes the line that it could not parse, and a key may be on it.
        if message.startswith("Invalid request"):
            message, arguments = "Invalid request", ()
        super().warning(message, *arguments, **options)


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, options: dict[str, Any]) -> None:
        self.app, self.options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            if name in self.cfg.settings:  # older releases have no control socket to turn off
                self.cfg.set(name, value)

    def load(self) -> Flask:
        return self.app


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m edcem_gateway")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    place = parser.parse_args()
    try:
        settings = Settings.from_environment()
        gateway = Gateway.of(settings)
    except InputError as error:
        parser.exit(2, f"{error}\n")
    start_logging("gateway", settings.log_level)

    def release_waiters_on_exit(worker: Any) -> None:
        gateway.waiters.is_serving = lambda: bool(worker.alive)

    options = {
        "bind": f"[{place.host}]:{place.port}" if ":" in place.host else f"{place.host}:{place.port}",
        "worker_class": "gthread",
        "workers": settings.gateway_processes,
        "threads": settings.gateway_threads,
        "worker_connections": max(1000, 2 * settings.gateway_threads),
        "keepalive": 75,  # longer than a load balancer's, or it would reuse a connection that is closing
        "graceful_timeout": 30,
        "logger_class": _JsonLogger,
        "post_worker_init": release_waiters_on_exit,
        "control_socket_disable": True,
    }
    app = create_app(gateway)
    gc.freeze()
    share_one_heap()
    # A thread that renders a large result must not keep a quick request waiting 5 ms for each of its turns.
    sys.setswitchinterval(0.001)
    _Server(app, options).run()


if __name__ == "__main__":
    main()
