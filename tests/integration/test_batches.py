import io
import json
import resource
import zipfile

import psutil
import pytest
import urllib3

import edcem
from tests.integration.samples import SCHEME, as_csv, evaluation, medicines, patients


def archive(caller, batch, query=""):
    with zipfile.ZipFile(io.BytesIO(caller.get(f"/v1/batches/{batch}/results{query}").body)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def test_one_bad_table_fails_alone_and_one_download_holds_the_rest(north):
    jobs = [{"data": medicines(seed=seed)} for seed in range(70)]
    jobs[3] = {"data": [{"药品": "only a name"}]}
    jobs[5] = {"type": "tree", "data": patients(), "target": "outcome"}
    sent = north.post("/v1/batches", {"name": "round one", "scheme": SCHEME, "jobs": jobs}).json
    batch = north.get(f"/v1/batches/{sent['id']}?wait=30").json
    assert (batch["name"], batch["status"], batch["total"]) == ("round one", "failed", 70)
    assert batch["counts"] == {"queued": 0, "running": 0, "succeeded": 69, "failed": 1, "cancelled": 0}
    files = archive(north, batch["id"])
    index = json.loads(files["index.json"])["jobs"]
    assert [row["id"] for row in index] == [job["id"] for job in sent["jobs"]]
    assert (index[3]["file"], index[3]["error"]["code"]) == (None, "invalid-input")
    assert "tree" in json.loads(files[index[5]["file"]])
    for seed in (0, 69):
        assert (
            json.loads(files[index[seed]["file"]]) == edcem.evaluate(medicines(seed=seed), SCHEME).to_dict()
        )


def test_many_files_share_one_scheme_and_keep_their_names_apart(north):
    form = [
        ("data", (name, as_csv(medicines(seed=seed))))
        for seed, name in enumerate(["甲.csv", "甲.csv", "a:b.csv"])
    ]
    batch = north.send("/v1/batches", form=[*form, ("scheme", ("s.json", json.dumps(SCHEME).encode()))])
    assert north.get(f"/v1/batches/{batch}?wait=30").json["status"] == "succeeded"
    assert list(archive(north, batch, "?format=csv")) == ["1-甲.csv", "2-甲.csv", "3-a_b.csv", "index.csv"]


def part(caller, batch, query):
    """The ids in a part's index, its results' names, and the cursor that follows."""
    answer = caller.get(f"/v1/batches/{batch}/results?{query}")
    with zipfile.ZipFile(io.BytesIO(answer.body)) as opened:
        ids = [row["id"] for row in json.loads(opened.read("index.json"))["jobs"]]
        return ids, opened.namelist()[:-1], answer.headers.get("Edcem-Next")


def sent_batch(desk, count):
    sent = desk.north.post("/v1/batches", {"jobs": [evaluation()] * count}).json
    return sent["id"], [job["id"] for job in sent["jobs"]]


def test_the_parts_of_a_batchs_results_name_their_files_as_the_whole_archive_does(desk):
    batch, _ = sent_batch(desk, 12)
    desk.work()
    _, first, cursor = part(desk.north, batch, "limit=6")
    _, second, end = part(desk.north, batch, f"limit=6&cursor={cursor}")
    assert ([*first, *second, "index.json"], end) == (list(archive(desk.north, batch)), None)


def test_a_part_stops_before_the_first_unfinished_job(desk):
    batch, ids = sent_batch(desk, 4)
    assert part(desk.north, batch, "limit=9&wait=0.05") == ([], [], "0")
    for job in (ids[0], ids[2]):
        desk.north.post(f"/v1/jobs/{job}/cancel")
    first, _, cursor = part(desk.north, batch, "limit=9")
    desk.work()
    assert (first, part(desk.north, batch, f"limit=9&cursor={cursor}")[0]) == (ids[:1], ids[1:])


def test_deleting_a_job_that_was_fetched_makes_the_next_part_miss_none(desk):
    batch, ids = sent_batch(desk, 4)
    desk.work()
    cursor = part(desk.north, batch, "limit=2")[2]
    desk.north.delete(f"/v1/jobs/{ids[1]}")
    assert part(desk.north, batch, f"limit=2&cursor={cursor}")[0] == ids[2:]


def test_a_part_of_another_institutions_batch_is_not_found(desk):
    batch, _ = sent_batch(desk, 1)
    assert desk.south.get(f"/v1/batches/{batch}/results?limit=1").refusal == (404, "not-found")


@pytest.mark.parametrize("query", ["limit=30&wait=30", "wait=30"])
def test_results_can_be_waited_for(north, query):
    batch = north.send("/v1/batches", {"jobs": [evaluation(seed) for seed in range(30)]})
    assert len(part(north, batch, query)[1]) == 30


def test_cancelling_keeps_what_has_ended_and_deleting_leaves_nothing(desk):
    north = desk.north
    batch = north.sending(Idempotency_Key="k").send(
        "/v1/batches", {"jobs": [evaluation(seed) for seed in range(30)]}
    )
    desk.claimant("preprocessing").take_turn("one turn")
    desk.work("training", "scoring")
    cancelled = north.post(f"/v1/batches/{batch}/cancel").json
    assert cancelled["status"] == "cancelled"
    assert 0 < cancelled["counts"]["succeeded"] == 30 - cancelled["counts"]["cancelled"] < 30
    assert north.delete(f"/v1/batches/{batch}").status == 204
    assert north.get(f"/v1/batches/{batch}").status == 404
    north.delete(f"/v1/models?batch={batch}")
    assert desk.kinds_of_key() <= {
        "keys",
        "rate",
        "number",
        "stored",
        "unfinished",
        "memory",
        "metrics",
        "wake",
    }
    assert desk.store.record("stored") == desk.store.record("unfinished") == {"north": "0"}
    assert desk.store.record("memory") == {"reserved": "0"}


def pages(caller, query):
    page = caller.get(f"/v1/jobs?{query}").json
    yield from (job["id"] for job in page["items"])
    if page["next"]:
        yield from pages(caller, f"{query.partition('&cursor')[0]}&cursor={page['next']}")


def test_lists_are_paged_and_filtered_without_gaps_or_repeats(desk):
    north = desk.north
    first = north.send("/v1/trees", {"data": patients(), "target": "outcome"})
    batch = north.post("/v1/batches", {"scheme": SCHEME, "jobs": [{"data": []}] * 250}).json
    members = [job["id"] for job in batch["jobs"]]
    last = north.send("/v1/evaluations", evaluation())
    north.delete(f"/v1/jobs/{members[7]}")
    assert list(pages(north, "limit=63")) == [last, *reversed(members), first]
    assert list(pages(north, f"limit=125&batch={batch['id']}")) == members
    assert list(pages(north, "limit=1&batch=none")) == [last, first]
    assert list(pages(north, "limit=1&type=tree,comparison")) == [first]
    assert list(pages(north, "status=cancelled")) == [members[7]]
    assert [entry["id"] for entry in north.get("/v1/batches").json["items"]] == [batch["id"]]


def test_an_idempotency_key_gives_one_job_for_one_request_of_one_institution(desk):
    north, south = (caller.sending(Idempotency_Key="k") for caller in (desk.north, desk.south))
    form = [("data", ("t.csv", as_csv(medicines()))), ("scheme", json.dumps(SCHEME))]
    job = north.send("/v1/evaluations", form=form)
    desk.work()
    assert north.send("/v1/evaluations", form=form) == job
    for other in (
        north.post("/v1/evaluations", form=[*form, ("sheet", "2")]),
        north.post("/v1/batches", form=form),
    ):
        assert other.refusal == (422, "idempotency-key-reused")
    batch = south.post("/v1/batches", form=form).json
    assert south.post("/v1/batches", form=form).json == batch
    assert [len(caller.get("/v1/jobs").json["items"]) for caller in (north, south)] == [1, 1]
    north.delete(f"/v1/jobs/{job}")
    assert north.send("/v1/evaluations", form=form) != job


def test_a_mended_table_takes_its_place_in_the_batch_and_its_download(desk):
    project, bad = desk.north.send("/v1/projects", {"name": "a"}), evaluation(1)
    bad["data"][0]["response"] = "about 60"
    sent = desk.north.post(
        "/v1/batches", {"jobs": [evaluation(), bad, evaluation(2)], "project": project}
    ).json
    batch, ids = f"/v1/batches/{sent['id']}", [job["id"] for job in sent["jobs"]]
    mended = desk.north.send("/v1/evaluations", {"job": ids[1], "edits": ["B2=60"]})
    desk.work()
    assert desk.south.call("PUT", f"{batch}/jobs/{ids[1]}", {"job": mended}).status == 404
    assert desk.north.call("PUT", f"{batch}/jobs/{ids[1]}", {"job": ids[0]}).refusal == (409, "other-batch")
    for _ in range(2):
        joined = desk.north.call("PUT", f"{batch}/jobs/{ids[1]}", {"job": mended}).json
        assert (joined["status"], joined["total"], joined["project"]) == ("succeeded", 3, project)
    with zipfile.ZipFile(io.BytesIO(desk.north.get(f"{batch}/results").body)) as archive:
        index = json.loads(archive.read("index.json"))["jobs"]
    assert [(row["id"], bool(row["file"])) for row in index] == [
        (job, True) for job in (ids[0], mended, ids[2])
    ]
    assert desk.north.get(f"/v1/jobs/{mended}").json["project"] == project


@pytest.mark.parametrize("inherited", [False, True], ids=["sent with the batch", "taken from an earlier job"])
def test_a_batch_whose_jobs_share_a_huge_option_is_refused_before_it_is_stored(desk, inherited):
    fields = [("target", "outcome"), *(("ignore", f"{at:0220}") for at in range(2000))]
    table = ("data", ("t.csv", as_csv(patients())))
    if inherited:
        job = desk.north.send("/v1/trees", form=[*fields, table])
        answer = desk.north.post("/v1/batches", {"jobs": [{"type": "tree", "job": job}] * 500})
    else:
        answer = desk.north.post("/v1/batches", form=[("type", "tree"), *fields, *[table] * 500])
    assert answer.refusal == (413, "batch-too-large")
    assert desk.north.get("/v1/batches").json["items"] == []


def test_a_batch_of_many_large_files_needs_no_descriptor_for_each(desk):
    files = [("data", (f"{at}.csv", b"x" * 520_000)) for at in range(60)]
    body, content_type = urllib3.encode_multipart_formdata([("type", "check"), *files])
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (psutil.Process().num_fds() + 20, limits[1]))
    try:
        answer = desk.north.sending(Content_Type=content_type).post("/v1/batches", body)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert (answer.status, answer.json["total"]) == (202, 60)
