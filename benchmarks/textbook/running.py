"""Starts the textbook build, and calls it."""

import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import orjson
import urllib3

from benchmarks import first_release
from edcem_cli.launcher.alone import free_port
from edcem_cli.launcher.supervisor import gateway_answers
from tests.running import clean_environment, start_logged, start_redis, until

POLL_SECONDS = 0.005  # far keener than a real client's, so that polling adds little to its latency


class Textbook:
    def __init__(self, pool, route, scheme):
        self.pool, self.route, self.scheme = pool, route, scheme

    def submit(self, data):
        body = orjson.dumps({"data": data, "scheme": self.scheme})
        answer = self.pool.request("POST", self.route, body, headers={"Content-Type": "application/json"})
        return orjson.loads(answer.data)["id"]

    def result(self, job_id, pause=POLL_SECONDS):
        while (job := orjson.loads(self.pool.request("GET", f"/jobs/{job_id}").data))["status"] == "PENDING":
            time.sleep(pause)
        assert job["status"] == "SUCCESS", job
        return job["result"]


@contextmanager
def running_textbook(folder, scheme, route="/evaluations"):
    """It has only the workers that `route` needs."""
    redis_port, port = free_port(), free_port()
    redis, url = f"redis://127.0.0.1:{redis_port}", f"http://127.0.0.1:{port}"
    with ExitStack() as held:

        def start(command, **settings):
            options = {
                "env": clean_environment(TEXTBOOK_REDIS=redis, **settings),
                "cwd": Path(__file__).parents[2],
            }
            held.callback(
                start_logged([sys.executable, "-m", *command.split()], folder / "log", **options).kill
            )

        held.enter_context(start_redis(folder, redis, port=redis_port, bind="127.0.0.1", appendonly="no"))
        start(f"gunicorn --workers 2 --bind 127.0.0.1:{port} {__package__}.web:app")
        if route == "/analyses":
            start(
                f"celery -A {__package__}.analysis_task worker -Q analysis",
                **first_release.settings(threads=1),
            )
        else:
            for queue in ("preprocessing", "training", "scoring"):
                start(f"celery -A {__package__}.tasks worker -Q {queue} -n {queue}")
        until(lambda: gateway_answers(url))
        yield Textbook(held.enter_context(urllib3.connection_from_url(url, maxsize=8)), route, scheme)
