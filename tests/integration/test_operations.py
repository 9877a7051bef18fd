"""Settings, probes, metrics and waiting."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import urllib3
from prometheus_client.parser import text_string_to_metric_families

from edcem.problems import InputError
from edcem_gateway.app import create_app
from edcem_gateway.context import Gateway
from edcem_jobs.address import Address
from edcem_jobs.settings import Settings
from tests.integration.calling import Caller
from tests.integration.samples import evaluation
from tests.running import clean_environment, start_gateway, until


def test_the_gateway_and_the_store_load_no_numeric_library():
    code = (
        "import sys, edcem_gateway.__main__; print({'numba', 'pandas', 'numpy', 'celery'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("url", "broker"),
    [
        ("unix:///run/a%20b.sock?db=2", "redis+socket://:@/run/a%20b.sock?virtual_host=2"),
        ("redis://:p%40ss@[::1]:7000/3", "redis://:p%40ss@[::1]:7000/3"),
        ("rediss://user:pw@store", "redis://user:pw@store:6379/0"),
        ("sentinels://:pw@a,b:2/main/1", "sentinel://:pw@a:26379/1;sentinel://:pw@b:2/1"),
    ],
)
def test_one_url_serves_the_store_and_the_broker(url, broker):
    settings = Address.of(Settings(url)).broker()
    assert settings["broker_url"] == broker
    assert bool(settings["broker_use_ssl"]) == url.startswith(("rediss", "sentinels"))


@pytest.mark.parametrize(
    "url", ["http://:secret@a", "redis://:secret@a:port", "sentinel://:secret@a", "redis://:secret@a?ssl=1"]
)
def test_a_bad_url_is_refused_without_showing_its_password(url):
    with pytest.raises(InputError, match="EDCEM_REDIS_URL") as caught:
        Address.of(Settings(url))
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("variable", "text"),
    [("EDCEM_MAX_QUEUED", "1.5"), ("EDCEM_LEASE_SECONDS", "nan"), ("EDCEM_LOG_LEVEL", "loud")],
)
def test_a_bad_setting_is_named(monkeypatch, variable, text):
    monkeypatch.setenv(variable, text)
    with pytest.raises(InputError, match=variable):
        Settings.from_environment(redis_url="redis://store")


def test_without_redis_the_gateway_is_alive_but_not_ready(tmp_path):
    caller = Caller(create_app(Gateway.of(Settings(f"unix://{tmp_path}/none.sock"))), key="any")
    assert caller.get("/healthz").status == 200
    for path in ("/readyz", "/v1/jobs"):
        assert (caller.get(path).refusal, caller.get(path).headers["Retry-After"]) == (
            (503, "store-unavailable"),
            "1",
        )


def test_metrics_need_their_own_token_and_count_what_happened(open_desk):
    assert replace(open_desk().north, key="").get("/metrics").status == 404
    desk = open_desk(metrics_token="scraper")
    assert desk.north.get("/metrics").status == 401
    desk.north.send("/v1/batches", {"jobs": [evaluation(), evaluation(data=[]), evaluation()]})
    desk.work("preprocessing")
    time.sleep(0.01)
    families = text_string_to_metric_families(
        replace(desk.north, key="scraper").get("/metrics").body.decode()
    )
    value = {
        (one.name, *sorted(one.labels.values())): one.value for family in families for one in family.samples
    }
    assert value["edcem_queue_depth", "training"] == 2
    assert value["edcem_queue_age_seconds", "training"] > value["edcem_queue_age_seconds", "scoring"] == 0
    assert value["edcem_stage_seconds_count", "preprocessing"] == 3
    assert value["edcem_jobs_failed_total", "invalid-input", "preprocessing"] == 1


def test_a_body_of_no_stated_length_has_the_same_limit(desk, tmp_path):
    environment = clean_environment(EDCEM_REDIS_URL=desk.store.settings.redis_url, EDCEM_MAX_UPLOAD_MB=0.01)
    gateway, url = start_gateway(tmp_path, environment)
    headers = {"Authorization": f"Bearer {desk.north.key}", "Content-Type": "application/json"}
    with gateway, urllib3.PoolManager(retries=False) as pool:
        for spaces, status in ((100, 202), (20_000, 413)):
            chunks = iter([b'{"data": [], "scheme": {}}', b" " * spaces])
            assert (
                pool.request("POST", f"{url}/v1/evaluations", body=chunks, headers=headers).status == status
            )


def test_waiters_leave_threads_for_other_calls_and_are_released_by_the_end_or_by_sigterm(desk, tmp_path):
    environment = clean_environment(EDCEM_REDIS_URL=desk.store.settings.redis_url, EDCEM_GATEWAY_THREADS=8)
    gateway, url = start_gateway(tmp_path, environment)
    north = replace(desk.north, server=url)
    with gateway, ThreadPoolExecutor(6) as pool:
        for release, status in ((desk.work, "succeeded"), (gateway.process.terminate, "queued")):
            job = north.send("/v1/evaluations", evaluation())
            waits = [pool.submit(north.get, f"/v1/jobs/{job}?wait=600") for _ in range(6)]
            until(lambda waits=waits: sum(wait.done() for wait in waits) == 2, seconds=20)
            assert north.get("/readyz").status == 200
            release()
            assert sorted(wait.result(20).json["status"] for wait in waits) == ["queued"] * 2 + [status] * 4
        assert gateway.process.wait(20) == 0
