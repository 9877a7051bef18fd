"""Blobs on their way from Redis to files, and out again."""

import io
import json
import random
import shutil
import stat
import sys
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from edcem.client.bulk import Bulk
from edcem.problems import InputError
from edcem_jobs.blobs import CHUNK
from edcem_jobs.file_store import FileStoreError, open_file_store
from edcem_jobs.mover import move_some
from edcem_jobs.stages import STAGES
from edcem_jobs.status import read_status, storage_faults, storage_warnings
from edcem_jobs.store import PREFIX
from edcem_jobs.worker.lease_monitor import LeaseMonitor
from tests.integration.samples import SCHEME, as_csv, evaluation, medicines
from tests.running import configured, running_site, until
from tests.storage.moving import blobs_in_redis, files_in, make_due, move_all, named_files, sweep_files
from tests.storage.seaweed import SECRET


def bad_table(cells=1000):
    return {
        "data": [{**row, "response": f"about {row['药品']}"} for row in medicines(cells)],
        "scheme": SCHEME,
    }


def ended(desk, body=None):
    job = desk.north.send("/v1/evaluations", body or evaluation())
    desk.work()
    return job


def delete_everything(caller):
    for kind in ("jobs", "models"):
        for entry in caller.get(f"/v1/{kind}?limit=1000").json["items"]:
            while caller.delete(f"/v1/{kind}/{entry['id']}").status == 200:
                pass


def test_inputs_results_errors_and_models_read_the_same_from_files(open_desk, storage_url):
    desk = open_desk(storage_url=storage_url)
    north = desk.north
    batch = north.post("/v1/batches", {"jobs": [evaluation(), bad_table(), evaluation(1)]}).json
    desk.work()
    good, bad, _ = (job["id"] for job in batch["jobs"])
    model = north.get(f"/v1/jobs/{good}").json["model"]
    paths = [f"/v1/jobs/{good}/{part}" for part in ("result", "result?format=csv", "inputs/data")]
    paths += [f"/v1/jobs/{bad}", "/v1/jobs", f"/v1/models/{model}/file"]

    def everything():
        archive = zipfile.ZipFile(io.BytesIO(north.get(f"/v1/batches/{batch['id']}/results").body))
        return [north.get(path).body for path in paths], [archive.read(name) for name in archive.namelist()]

    before = everything()
    move_all(desk.store)
    assert blobs_in_redis(desk.store) == []
    assert everything() == before
    assert len(north.get(f"/v1/jobs/{bad}").json["error"]["problems"]) == 1000
    assert (
        north.get(f"/v1/jobs/{ended(desk, {'data': medicines(), 'model': model})}").json["status"]
        == "succeeded"
    )


def test_a_large_blob_that_moves_while_it_is_read_arrives_whole(open_desk, storage_url):
    desk, content = open_desk(storage_url=storage_url), random.Random(0).randbytes(2 * CHUNK + 5)
    job = desk.north.send("/v1/evaluations", form=[("data", ("t.xlsx", content))])
    desk.north.post(f"/v1/jobs/{job}/cancel")
    [blob] = desk.store.record("references")
    chunks = desk.store.chunks(blob)
    first = next(chunks)
    move_all(desk.store)
    assert blobs_in_redis(desk.store) == []
    assert first + b"".join(chunks) == content


def test_deleting_takes_the_files_too(open_desk, storage_url):
    desk = open_desk(storage_url=storage_url)
    ended(desk)
    move_all(desk.store)
    names = named_files(desk.store)
    delete_everything(desk.north)
    sweep_files(desk.store)
    assert len(names) == 4
    for name in names:
        with pytest.raises(FileStoreError):
            desk.store.files.read([name])
    status = read_status(desk.store)
    assert (status.moved_bytes, status.institutions[0].stored_bytes) == (0, 0)


def test_only_this_user_can_read_the_files(filing, tmp_path):
    ended(filing)
    move_all(filing.store)
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o700, 0o600}


@pytest.mark.parametrize("listpack", [1024, 64], ids=["edcem's settings", "Redis's own"])
@pytest.mark.parametrize("kind", ["succeeded", "failed"])
def test_an_ended_job_costs_redis_at_most_4_kb(filing, kind, listpack):
    """Each is sent singly under its own key, with a long option, and leaves a model if it succeeds."""
    redis, count = filing.store.redis, 140

    def run(seeds):
        for seed in seeds:
            body = evaluation(seed) if kind == "succeeded" else bad_table(20 + seed)
            body |= {
                "name": f"2026 年第 {seed} 次抗菌药物遴选.xlsx",
                "skip_rows": [3] * 120,
            }
            filing.north.sending(Idempotency_Key=str(seed)).send("/v1/evaluations", body)
        filing.work()
        move_all(filing.store)
        return sum(redis.memory_usage(key, samples=0) for key in redis.scan_iter())

    with configured(filing.store, "hash-max-listpack-value", listpack):
        before = run(range(1))
        each = (run(range(1, count + 1)) - before) / count
    assert each <= 4000
    assert filing.store.record("metrics")[f"ended evaluation {kind}"] == str(count + 1)


def test_an_unfinished_jobs_inputs_stay_in_redis_though_an_ended_job_shares_them(filing):
    ended(filing)
    move_all(filing.store)
    filing.north.send("/v1/evaluations", evaluation())
    move_all(filing.store)
    assert len(blobs_in_redis(filing.store)) == 2


def test_a_mover_that_dies_before_recording_its_files_loses_nothing_and_leaves_none(
    filing, tmp_path, monkeypatch
):
    job = ended(filing)
    result, write = filing.north.get(f"/v1/jobs/{job}/result").body, filing.store.files.write
    filing.store.files.mark()
    make_due(filing.store, "storage:movable")
    with monkeypatch.context() as patch:
        patch.setattr(filing.store.files, "write", lambda contents: write(contents) or sys.exit())
        with pytest.raises(SystemExit):
            move_some(filing.store, filing.store.files)
    assert len(blobs_in_redis(filing.store)) == len(files_in(tmp_path)) == 4
    move_all(filing.store)
    sweep_files(filing.store)
    assert files_in(tmp_path) == named_files(filing.store)
    assert filing.north.get(f"/v1/jobs/{job}/result").body == result


def test_a_mover_that_wakes_after_its_files_were_swept_does_not_record_them(filing, monkeypatch):
    job, write = ended(filing), filing.store.files.write
    filing.store.files.mark()
    make_due(filing.store, "storage:movable")
    monkeypatch.setattr(
        filing.store.files, "write", lambda contents: write(contents) or sweep_files(filing.store)
    )
    move_some(filing.store, filing.store.files)
    assert named_files(filing.store) == set()
    assert filing.north.get(f"/v1/jobs/{job}/result").status == 200


def test_while_the_folder_is_not_mounted_new_jobs_run_and_old_ones_wait(filing, tmp_path):
    north, old = filing.north, ended(filing)
    model = north.get(f"/v1/jobs/{old}").json["model"]
    move_all(filing.store)
    (tmp_path / "files").rename(tmp_path / "away")
    (tmp_path / "files").mkdir()

    waiting, new = ended(filing, {"data": medicines(), "model": model}), ended(filing, evaluation(1))
    assert north.get(f"/v1/jobs/{old}/result").refusal == (503, "store-unavailable")
    assert north.get(f"/v1/jobs/{new}/result").status == 200
    assert north.get(f"/v1/jobs/{waiting}").json["status"] == "running"
    with pytest.raises(FileStoreError):
        move_all(filing.store)
    assert list((tmp_path / "files").iterdir()) == []
    assert "has no file edcem-store" in storage_faults(filing.store)[0].en

    (tmp_path / "away").rename(tmp_path / "files")
    make_due(filing.store, "postponed")
    LeaseMonitor(filing.store, "trees").tick()
    filing.work()
    assert [north.get(f"/v1/jobs/{job}/result").status for job in (old, waiting)] == [200, 200]


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"half")])
def test_a_lost_file_is_named_as_such(filing, tmp_path, damage):
    old = ended(filing)
    model = filing.north.get(f"/v1/jobs/{old}").json["model"]
    move_all(filing.store)
    for path in (tmp_path / "files").glob("*/*"):
        damage(path)
    assert filing.north.get(f"/v1/jobs/{old}/result").refusal == (500, "file-lost")
    job = ended(filing, {"data": medicines(), "model": model})
    assert filing.north.get(f"/v1/jobs/{job}").json["error"]["code"] == "file-lost"


def moved_batch(desk):
    """The path of its results."""
    batch = desk.north.send("/v1/batches", {"jobs": [evaluation()]})
    desk.work()
    move_all(desk.store)
    return f"/v1/batches/{batch}/results"


def test_a_batchs_index_names_a_lost_result_as_such(filing, tmp_path):
    results = moved_batch(filing)
    for path in (tmp_path / "files").glob("*/*"):
        path.unlink()
    with zipfile.ZipFile(io.BytesIO(filing.north.get(results).body)) as archive:
        [row] = json.loads(archive.read("index.json"))["jobs"]
    assert (row["file"], row["error"]["code"]) == (None, "file-lost")


def test_a_batchs_results_can_be_asked_for_again_while_the_folder_is_not_mounted(filing, tmp_path):
    results = moved_batch(filing)
    (tmp_path / "files").rename(tmp_path / "away")
    assert filing.north.get(results).refusal == (503, "store-unavailable")


def test_a_table_whose_result_the_server_has_lost_is_sent_again(tmp_path):
    (table := tmp_path / "table.csv").write_bytes(as_csv(medicines()))
    with running_site(tmp_path / "site", stages=STAGES[:3]) as site:

        def result():
            [(_, outcome)] = Bulk(site.north.client, tmp_path / "journal", scheme=SCHEME).run([table])
            return outcome.result.to_dict()

        first = result()
        until(lambda: not blobs_in_redis(site.stack.store))
        for path in (site.folder / "files").glob("*/*"):
            path.unlink()
        assert result() == first


def test_a_lost_error_does_not_break_the_list_of_jobs(filing, tmp_path):
    ended(filing, bad_table(30))
    move_all(filing.store)
    for path in (tmp_path / "files").glob("*/*"):
        path.unlink()
    assert [job["error"]["code"] for job in filing.north.get("/v1/jobs").json["items"]] == ["file-lost"]


def test_an_empty_redis_deletes_no_file_of_the_store_that_it_is_pointed_at(filing, tmp_path):
    ended(filing)
    move_all(filing.store)
    filing.store.redis.flushall()
    move_all(filing.store)
    sweep_files(filing.store)
    assert len(files_in(tmp_path)) == 4


def test_without_a_file_store_blobs_stay_and_status_says_what_that_limits(desk):
    ended(desk)
    assert len(blobs_in_redis(desk.store)) == 4
    assert "stays in Redis's memory" in storage_warnings(desk.store)[0].en
    desk.store.redis.set(f"{PREFIX}storage:used", 1)
    assert "EDCEM_STORAGE_URL is not set" in storage_faults(desk.store)[0].en


def test_running_services_move_blobs_to_s3_and_forked_workers_read_them_back(s3, tmp_path):
    with running_site(tmp_path, stages=STAGES[:3], environment={"EDCEM_STORAGE_URL": s3()}) as site:
        client = site.north.client
        job = client.wait(client.submit("evaluation", **evaluation()).id)
        totals = [item["total"] for item in client.result(job.id).records()]
        until(lambda: not blobs_in_redis(site.stack.store))
        for result in (client.result(job.id), client.run("evaluation", data=medicines(), model=job.model)):
            assert [item["total"] for item in result.records()] == totals
    assert not (tmp_path / "files").exists()
    assert SECRET not in site.log.read_text("utf-8")


def test_a_wrong_secret_is_a_fault_that_does_not_show_it(open_desk, s3):
    [fault] = storage_faults(open_desk(storage_url=s3().replace(SECRET, "hunter2")).store)
    assert "SignatureDoesNotMatch" in fault.en
    assert "hunter2" not in fault.en


@pytest.mark.parametrize(
    "url", ["files", "ftp://k:hunter2@b", "s3://k:hunter2/x@b", "s3://k:hunter2@b?endpont=x", "s3://bucket"]
)
def test_a_bad_url_or_a_missing_key_is_refused_without_showing_the_secret(url, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID", raising=False)
    with pytest.raises(InputError, match=r"EDCEM_STORAGE_URL must|S3 needs a key") as caught:
        open_file_store(url)
    assert "hunter2" not in str(caught.value)


_ACTIONS = st.tuples(st.sampled_from(["send", "send", "work", "move", "sweep", "delete"]), st.integers(0, 2))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=8)
@given(st.lists(_ACTIONS, min_size=8, max_size=25))
def test_whatever_the_order_of_events_every_blob_can_be_read_and_no_file_is_left(
    open_desk, tmp_path, actions
):
    shutil.rmtree(tmp_path / "files", ignore_errors=True)
    desk, jobs = open_desk(storage_url=str(tmp_path / "files")), []
    for action, number in actions:
        if action == "send":
            jobs.append(desk.north.send("/v1/evaluations", evaluation(number)))
        elif action == "delete" and jobs:
            desk.north.delete(f"/v1/jobs/{jobs[number % len(jobs)]}")
        elif action == "work":
            desk.work()
        else:
            (move_all if action == "move" else sweep_files)(desk.store)
        sizes = {blob: len(desk.store.read(blob)) for blob in desk.store.record("references")}
        moved = [size for blob, size in sizes.items() if not desk.store.redis.exists(f"{PREFIX}blob:{blob}")]
        assert read_status(desk.store).moved_bytes == sum(moved)
    delete_everything(desk.north)
    sweep_files(desk.store)
    assert files_in(tmp_path) == set()
    assert not desk.kinds_of_key() & {"blob", "file", "pinned", "reserved"}
