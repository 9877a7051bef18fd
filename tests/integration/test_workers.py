"""Worker processes: leases, time limits, cancelling, draining and health."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from edcem_jobs.status import read_status
from tests.integration.samples import evaluation
from tests.running import clean_environment, is_running, start_logged, until

COMMAND = [sys.executable, Path(__file__).with_name("misbehaving_worker.py")]


@pytest.fixture
def worker(desk, tmp_path):
    @contextmanager
    def running(**settings):
        environment = clean_environment(
            EDCEM_REDIS_URL=desk.store.settings.redis_url, EDCEM_LEASE_SECONDS=0.8, **settings
        )
        with start_logged(COMMAND, tmp_path / "log", env=environment) as started:
            until(lambda: read_status(desk.store).workers)
            yield started.process
        assert all(json.loads(line)["level"] for line in (tmp_path / "log").read_bytes().splitlines())

    return running


def send(desk, name):
    return desk.north.send("/v1/evaluations", evaluation(name=name))


def reaches(desk, job, *statuses):
    def look():
        seen = desk.north.get(f"/v1/jobs/{job}").json
        return seen["status"] in statuses and seen

    return until(look, seconds=30)


def recovered(desk):
    return {
        name: count for name, count in desk.store.record("metrics").items() if name.startswith("recovered")
    }


def test_a_lease_is_renewed_while_the_step_holds_the_gil(desk, worker):
    with worker():
        desk.store.redis.hdel("edcem:1:workers:sweeps", "resume")
        assert reaches(desk, send(desk, "hold 2"), "succeeded", "failed")["status"] == "succeeded"
    assert recovered(desk) == {}


@pytest.mark.parametrize(("name", "code", "runs"), [("die", "worker-lost", 3), ("hold 60", "time-limit", 1)])
def test_a_job_that_kills_its_worker_thrice_or_passes_the_time_limit_once_fails_and_the_worker_goes_on(
    desk, worker, name, code, runs
):
    with worker(EDCEM_TIME_LIMIT_SECONDS=0.5):
        assert reaches(desk, send(desk, name), "failed")["error"]["code"] == code
        reaches(desk, send(desk, "rest"), "succeeded")
    assert list(recovered(desk).values()) == [str(runs)]


def test_the_process_that_last_worked_takes_the_next_job_after_any_pause(desk, worker):
    def pid():
        job = reaches(desk, send(desk, "rest"), "succeeded")["id"]
        return desk.north.get(f"/v1/jobs/{job}/result").json["pid"]

    with worker():
        first = pid()
        desk.store.redis.delete("edcem:1:wake:lingers:preprocessing")
        until(lambda: desk.store.redis.exists("edcem:1:wake:lingers:preprocessing"))
        assert pid() == first


def test_cancelling_a_long_job_frees_its_worker(desk, worker):
    with worker():
        reaches(desk, job := send(desk, "hold 600"), "running")
        desk.north.post(f"/v1/jobs/{job}/cancel")
        reaches(desk, send(desk, "rest"), "succeeded")
    assert desk.north.get(f"/v1/jobs/{job}").json["status"] == "cancelled"


def test_a_frozen_child_loses_its_job_to_another(desk, worker):
    with worker(EDCEM_CONCURRENCY=2) as process:
        desk.store.redis.hdel("edcem:1:workers:sweeps", "resume")
        reaches(desk, job := send(desk, "sleep 1"), "running")
        children = psutil.Process(process.pid).children()
        for child in children:
            child.suspend()
        until(lambda: recovered(desk))
        for child in filter(is_running, children):
            child.resume()
        reaches(desk, job, "succeeded")
    assert desk.store.record("metrics")["ended evaluation succeeded"] == "1"


def test_sigterm_finishes_the_job_in_hand_and_takes_no_other(desk, worker, tmp_path):
    health = tmp_path / "health"
    with worker(EDCEM_HEALTH_FILE=health) as process:
        reaches(desk, first := send(desk, "sleep 1.5"), "running")
        second = send(desk, "rest")
        for member in [process, *psutil.Process(process.pid).children()]:
            member.send_signal(signal.SIGTERM)
        assert process.wait(30) == 0
    assert [desk.north.get(f"/v1/jobs/{job}").json["status"] for job in (first, second)] == [
        "succeeded",
        "queued",
    ]
    assert (recovered(desk), read_status(desk.store).workers) == ({}, [])
    for file, status in ((health, 0), (tmp_path / "never touched", 1)):
        probe = [sys.executable, "-m", "edcem_jobs.health"]
        assert (
            subprocess.run(
                probe, env=clean_environment(EDCEM_HEALTH_FILE=file), capture_output=True
            ).returncode
            == status
        )


def test_a_worker_with_the_wrong_password_says_so_without_showing_it_and_still_stops(desk, tmp_path):
    url, log = desk.store.settings.redis_url, tmp_path / "log"
    environment = clean_environment(EDCEM_REDIS_URL=url, EDCEM_REDIS_PASSWORD="not-the-password")
    with start_logged(COMMAND, log, env=environment) as started:
        until(lambda: "AuthenticationError" in log.read_text("utf-8"), seconds=30)
        started.process.terminate()
        assert started.process.wait(30) == 0
    assert "not-the-password" not in log.read_text("utf-8")
