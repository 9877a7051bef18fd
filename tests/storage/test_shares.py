"""What north does to workers and to Redis's memory leaves room for south."""

import json
import tracemalloc
from itertools import count

import pytest

from edcem.files import File
from edcem_jobs.keys import create_key
from edcem_jobs.settings import MB
from edcem_jobs.store import PREFIX
from edcem_jobs.worker import claims
from edcem_jobs.worker.lease_monitor import LeaseMonitor
from edcem_jobs.worker.steps import Outcome
from tests.integration.calling import Caller
from tests.integration.samples import evaluation, patients
from tests.storage.moving import move_all
from tests.storage.test_file_store import bad_table


def analyses(desk, caller, how_many):
    """Their ids, once they wait to be scored."""
    jobs = [caller.send("/v1/analyses", evaluation(seed)) for seed in range(how_many)]
    desk.work("preprocessing", "training")
    return jobs


def large_jobs(caller, how_many):
    return [caller.send("/v1/evaluations", evaluation() | {"data": ["x" * MB]}) for _ in range(how_many)]


def institution(desk, name):
    return Caller(desk.north.server, name, create_key(desk.store, name))


def claim_all(claimant):
    """The first job of each claim that one worker's processes would hold at once."""
    tokens = (f"{claimant.worker}-{number}" for number in count(claimant.store.redis.incrby("n", 99)))
    return [jobs[0].id for jobs in iter(lambda: claimant.claim(next(tokens)), [])]


def south_is_served(desk):
    job = desk.south.send("/v1/evaluations", evaluation())
    assert Caller(desk.south.server).post("/v1/session", {"key": desk.south.key}).status < 300
    desk.work()
    return desk.south.get(f"/v1/jobs/{job}").json["status"] == "succeeded"


@pytest.mark.parametrize("concurrency", [1, 3])
def test_one_institutions_large_jobs_leave_a_process_for_anothers_and_one_for_short_jobs(
    open_desk, concurrency
):
    desk = open_desk(concurrency=concurrency)
    worker, north = desk.claimant("preprocessing"), large_jobs(desk.north, 4)
    assert claim_all(worker) == north[:concurrency]
    south = large_jobs(desk.south, 2)
    assert claim_all(worker) == south[:1]
    short = desk.south.send("/v1/evaluations", evaluation())
    assert claim_all(worker) == [short]


def test_an_institutions_short_job_does_not_wait_for_its_own_large_ones(desk):
    large = large_jobs(desk.north, 3)
    short = desk.north.send("/v1/evaluations", evaluation())
    assert claim_all(desk.claimant("preprocessing")) == [large[0], short]


def test_an_institution_never_holds_every_process_whatever_its_jobs(open_desk):
    desk = open_desk(concurrency=2)
    large_jobs(desk.north, 5)
    desk.north.send("/v1/batches", {"jobs": [evaluation()] * 40})
    assert len(claim_all(desk.claimant("preprocessing"))) == 3


def test_each_worker_takes_its_own_share_of_one_institutions_large_jobs(desk):
    north = large_jobs(desk.north, 5)
    assert [claim_all(desk.claimant("preprocessing")) for _ in range(2)] == [[north[0]], [north[1]]]


@pytest.mark.parametrize(("cores", "at_once"), [(1, 1), (4, 4), (64, 8)])
def test_one_institutions_analyses_take_a_process_for_each_core(desk, monkeypatch, cores, at_once):
    monkeypatch.setenv("EDCEM_THREADS", str(cores))
    north = analyses(desk, desk.north, 9)
    assert claim_all(desk.claimant("scoring")) == north[:at_once]


def test_three_more_institutions_each_start_an_analysis_while_one_has_every_core(desk, monkeypatch):
    monkeypatch.setenv("EDCEM_THREADS", "2")
    worker, _ = desk.claimant("scoring"), analyses(desk, desk.north, 3)
    claim_all(worker)
    for name in ("east", "west", "centre"):
        jobs = analyses(desk, institution(desk, name), 2)
        assert claim_all(worker) == jobs[:1]


def test_a_short_job_has_a_process_however_many_institutions_send_analyses_and_large_tables(desk):
    worker, large = desk.claimant("scoring"), evaluation()
    large["data"] = [row | {"remark": "x" * (MB // 10)} for row in large["data"]]
    held = []
    for caller in (institution(desk, f"hospital {number}") for number in range(5)):
        caller.send("/v1/evaluations", large)
        analyses(desk, caller, 8)
        held += claim_all(worker)
    short = desk.south.send("/v1/evaluations", evaluation())
    desk.work("preprocessing", "training")
    assert claim_all(worker) == [short]
    assert len(held) + 1 == len(LeaseMonitor(desk.store, "scoring").slots)


def test_an_analysis_does_not_wait_for_two_institutions_large_tables(desk):
    worker = desk.claimant("preprocessing")
    assert [*large_jobs(desk.north, 1), *large_jobs(desk.south, 1)] == claim_all(worker)
    job = institution(desk, "east").send("/v1/analyses", evaluation())
    assert claim_all(worker) == [job]


def test_a_small_batch_that_would_set_aside_most_of_redis_is_refused_at_once(desk, limit_memory):
    first = desk.north.send("/v1/evaluations", evaluation(count=600))
    limit_memory(1600 * MB)
    refused = desk.north.post("/v1/batches", {"type": "analysis", "job": first, "jobs": [{}] * 7383})
    assert refused.refusal == (413, "too-large-for-server")
    assert south_is_served(desk)


def test_an_institution_that_has_filled_its_share_waits_and_another_does_not(desk, limit_memory):
    limit_memory(40 * MB)
    for size in (100, 10, 1):
        while (answer := desk.north.post("/v1/batches", {"jobs": [evaluation()] * size})).status == 202:
            last = answer.json["id"]
    assert answer.refusal == (429, "share-full")
    assert desk.south.post("/v1/batches", {"jobs": [evaluation()] * 50}).status == 202
    desk.north.post(f"/v1/batches/{last}/cancel")
    assert desk.south.post("/v1/analyses", evaluation()).status == 202


def test_long_errors_are_charged_and_leave_redis(filing):
    jobs = filing.north.post("/v1/batches", {"jobs": [bad_table()] * 5}).json["jobs"]
    filing.work()
    size = len(filing.north.get(f"/v1/jobs/{jobs[0]['id']}").body)
    assert filing.north.get("/v1/session").json["usage"]["stored_bytes"] > 5 * size > 1 * MB
    move_all(filing.store)
    assert sum(filing.store.redis.memory_usage(key) for key in filing.store.redis.scan_iter()) < 20_000


def test_errors_that_pass_an_institutions_share_are_cut_to_their_first_problem(
    desk, limit_memory, monkeypatch
):
    monkeypatch.setattr(claims, "_ROOM_SECONDS", 0)
    table = "药品,response,price,grade\n" + "".join(f"{row},x{row},1,A\n" for row in range(1000))
    form = [*[("data", ("t.csv", table.encode()))] * 30, ("scheme", json.dumps(evaluation()["scheme"]))]
    limit_memory(5 * MB)
    batch = desk.north.send("/v1/batches", form=form)
    desk.work()
    errors = [job["error"] for job in desk.north.get(f"/v1/jobs?batch={batch}").json["items"]]
    assert {(error["total"], len(error["problems"])) for error in errors} == {(1000, 1000), (1000, 1)}
    assert south_is_served(desk)


def test_a_page_of_jobs_ends_before_their_errors_fill_the_gateway(desk):
    desk.north.send("/v1/batches", {"jobs": [bad_table()] * 40})
    desk.work()
    page = desk.north.get("/v1/jobs?limit=1000")
    rest = desk.north.get(f"/v1/jobs?limit=1000&cursor={page.json['next']}")
    assert len(page.body) < 9 * MB
    assert len(page.json["items"]) + len(rest.json["items"]) == 40


def test_a_long_answer_counts_among_an_institutions_downloads(desk):
    desk.north.send("/v1/evaluations", bad_table())
    desk.work()
    end = desk.north.server.extensions["edcem"].downloads.start("north", 128 * MB)
    assert desk.north.get("/v1/jobs").refusal == (429, "too-many-requests")
    assert desk.north.get("/v1/batches").status == 200
    end()
    assert desk.north.get("/v1/jobs").status == 200


def test_a_long_option_that_many_jobs_share_is_stored_once(desk):
    ignore = [f"column {number:0>80}" for number in range(2000)]
    body = {"type": "tree", "target": "outcome", "ignore": ignore, "jobs": [{"data": patients(9)}] * 80}
    sent = desk.store.redis.info("stats")["total_net_input_bytes"]
    tracemalloc.start()
    answer = desk.north.post("/v1/batches", body)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answer.status == 202
    assert desk.store.redis.info("stats")["total_net_input_bytes"] - sent < 2 * len(json.dumps(body))
    assert peak < 8 * MB
    assert desk.north.get(f"/v1/jobs/{answer.json['jobs'][-1]['id']}").json["options"]["ignore"] == ignore


def test_a_long_option_is_part_of_what_an_idempotency_key_stands_for(desk):
    def send(last):
        body = {"data": patients(), "target": "outcome", "ignore": [*map(str, range(99)), last]}
        return desk.north.sending(Idempotency_Key="k").post("/v1/trees", body)

    assert send("a").json["id"] == send("a").json["id"]
    assert send("b").refusal == (422, "idempotency-key-reused")


@pytest.mark.parametrize(("quota", "code"), [(4096, "result-too-large"), (10, "storage-full")])
def test_a_result_that_cannot_be_stored_fails_its_job_at_once(limit_memory, open_desk, quota, code):
    desk = open_desk(max_stored_mb=quota)
    job = desk.north.send("/v1/evaluations", evaluation())
    limit_memory(20 * MB)
    result = File("r.html", bytes(desk.store.redis.info("memory")["maxmemory"]))
    desk.claimant("preprocessing", evaluation=lambda _: Outcome(result)).take_turn("a")
    assert desk.north.get(f"/v1/jobs/{job}").json["error"]["code"] == code
    assert not desk.store.redis.keys(f"{PREFIX}staged:*")
    assert south_is_served(desk)
