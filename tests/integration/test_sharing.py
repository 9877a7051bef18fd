"""Published models and studies: what other institutions can use, and what they must not see."""

import io
import json
import zipfile
from codecs import BOM_UTF8

import numpy as np
import pytest

import edcem
from edcem.documents.document import Document
from edcem_jobs.jobs import read_job
from edcem_jobs.studies import open_study
from tests.integration.samples import SCHEME, evaluation, medicines, patients


def assert_no_trace(caller, path, table):
    """Not in any format: the packed one could hold more than its JSON shows."""
    packed = caller.get(f"{path}?format=packed").body
    everything = packed + caller.get(path).body + caller.get(f"{path}?format=csv").body
    for row in table:
        for cell in row.values():
            if isinstance(cell, float):
                assert np.float64(cell).tobytes() not in packed
                assert not any(
                    f"{form}{end}".encode() in everything for form in (cell, f"{cell:g}") for end in ",] )"
                )
        assert row.get("药品", "no name").encode() not in everything


def test_an_uploaded_model_is_checked_and_comes_back_the_same(north):
    model = edcem.evaluate(medicines(seed=21), SCHEME).model
    saved = model.to_json()
    for sent in ({"body": saved}, {"body": BOM_UTF8 + saved}, {"form": [("model", ("m.json", saved))]}):
        answer = north.post("/v1/models", **sent)
        assert (answer.status, answer.json["id"], answer.json["name"]) == (201, model.id, SCHEME["name"])
    assert north.get(answer.headers["Location"] + "/file").body == model.to_json()
    assert [entry["id"] for entry in north.get("/v1/models?limit=1000").json["items"]].count(model.id) == 1
    assert edcem.load_model(north.get(answer.headers["Location"]).json) == model
    damaged = north.post("/v1/models", {**model.to_dict(), "fills": []})
    assert (damaged.status, damaged.json["problems"][0]["code"]) == (422, "damaged-model")
    assert north.delete(f"/v1/models/{model.id}").status == 204
    assert north.get(f"/v1/models/{model.id}").status == 404


def test_deleting_a_model_does_not_break_a_job_that_was_accepted(desk):
    desk.north.send("/v1/evaluations", evaluation())
    desk.work()
    model = desk.north.get("/v1/models").json["items"][0]["id"]
    job = desk.north.send("/v1/evaluations", {"data": medicines(), "model": model})
    desk.north.delete(f"/v1/models/{model}")
    desk.work()
    assert desk.north.get(f"/v1/jobs/{job}/result").json["model"]["id"] == model


def test_a_published_model_scores_for_others_and_shows_its_numbers_only_if_disclosed(north, south):
    private, table = medicines(4, seed=31, prefix="private"), medicines(seed=32)
    model = edcem.evaluate(private, SCHEME).model
    north.run("/v1/evaluations", {"data": private, "scheme": SCHEME})
    path = f"/v1/models/{model.id}"
    assert north.call("PUT", f"{path}/publication").json["disclosed"] is False
    assert model.id in [entry["id"] for entry in south.get("/v1/models?published=true").json["items"]]

    job = south.finish("/v1/evaluations", {"data": table, "model": model.id})["id"]
    result = south.get(f"/v1/jobs/{job}/result").json
    assert result["items"] == model.score(table).to_dict()["items"]
    assert "outside-range" in [note["code"] for note in result["notes"]]
    assert_no_trace(south, f"/v1/jobs/{job}/result", private)
    assert "indicators" not in south.get(path).json
    assert south.get(f"{path}/file").refusal == (403, "sealed-model")
    assert south.get(f"/v1/jobs/{job}/inputs/model").status == 404
    assert south.run("/v1/evaluations", {"job": job}).json == result
    for route in ("analyses", "reports"):
        assert south.post(f"/v1/{route}", {"job": job}).refusal == (403, "sealed-model")
    assert south.call("PUT", f"{path}/publication", {"disclose": True}).refusal == (403, "not-owner")
    assert south.delete(path).refusal == (403, "not-owner")

    north.call("PUT", f"{path}/publication", {"disclose": True})
    assert south.get(f"{path}/file").body == model.to_json()
    assert south.run("/v1/evaluations", {"job": job}).json == model.score(table).to_dict()
    assert north.delete(f"{path}/publication").json["published"] is False
    assert south.get(path).status == south.post("/v1/evaluations", {"job": job}).status == 404


def test_a_published_tree_predicts_without_showing_its_thresholds(north, south):
    model = north.finish("/v1/trees", {"data": patients(), "target": "outcome"})["model"]
    assert edcem.load_model(north.get(f"/v1/models/{model}").json).id == model
    north.call("PUT", f"/v1/models/{model}/publication")
    job = south.finish("/v1/predictions", {"data": [{"dose": 8}], "model": model})["id"]
    assert south.get(f"/v1/jobs/{job}/result").json["items"][0]["label"] == "well"
    assert_no_trace(south, f"/v1/jobs/{job}/result", patients())


def test_a_trees_job_stands_in_for_the_model_that_it_grew(north):
    job = north.finish("/v1/trees", {"data": patients(), "target": "outcome"})
    result = north.post("/v1/predictions?wait=30", {"job": job["id"], "data": [{"dose": 8}]}).json
    assert (result["model"]["id"], result["items"][0]["label"]) == (job["model"], "well")


def test_batches_contributions_and_closing_can_be_waited_for_in_one_call(study, north):
    for path, body in (
        ("/v1/batches", {"jobs": [evaluation()]}),
        (f"{study}/contributions", {"data": medicines()}),
        (f"{study}/close", None),
    ):
        assert north.post(f"{path}?wait=30", body).json["status"] == "succeeded"


@pytest.fixture
def study(north, south, east):
    return "/v1/studies/" + north.send(
        "/v1/studies", {"name": "联合", "scheme": SCHEME, "invited": [south.name, east.name]}
    )


def test_each_contributor_sees_its_own_items_ranked_in_the_pool_and_nothing_of_the_others(
    study, north, south, east
):
    # So few rows that the centres are raw values; and south's prices are all gaps, filled from east's.
    tables = {south: medicines(2, 41, "south-"), east: medicines(3, 42, "east-")}
    tables[south][0]["price"] = None
    south.run(f"{study}/contributions", {"data": medicines(prefix="replaced")})
    for caller, table in tables.items():
        assert caller.run(f"{study}/contributions", {"data": table}).json["rows"] == len(table)
    assert south.get(f"{study}/result").refusal == (409, "study-open")
    assert south.post(f"{study}/close").refusal == (403, "not-owner")
    closing = north.finish(f"{study}/close")

    expected = edcem.evaluate(tables[south] + tables[east], SCHEME).to_dict()
    whole = north.get(f"{study}/result").json
    assert [item.pop("institution") for item in whole["items"]] == [south.name] * 2 + [east.name] * 3
    assert whole == expected
    for caller, other, items in ((south, east, slice(0, 2)), (east, south, slice(2, 5))):
        part = caller.get(f"{study}/result").json
        assert (part["items"], part["pool"]) == (expected["items"][items], {"items": 5})
        assert_no_trace(caller, f"{study}/result", tables[other])
        assert other.name not in json.dumps(caller.get(study).json, ensure_ascii=False)
        assert (
            caller.get(f"/v1/jobs/{closing['id']}").status
            == caller.get(f"/v1/models/{closing['model']}").status
            == 404
        )
    assert north.get(f"/v1/jobs/{closing['id']}/inputs/contribution").status == 404
    assert north.call("PUT", f"/v1/models/{closing['model']}/publication").refusal == (409, "pooled-model")
    assert south.post(f"{study}/contributions", {"data": medicines()}).refusal == (409, "study-closed")
    north.delete(f"/v1/jobs/{closing['id']}")
    assert len(south.get(f"{study}/result").json["items"]) == 2


@pytest.fixture
def closed(desk):
    """A study whose two tables have the same ids, and the job that closed it."""
    scheme = desk.north.send("/v1/drafts", {"scheme": SCHEME, "format": "yaml"})
    desk.work()
    blob = read_job(desk.store, "north", scheme).inputs[0].blob
    open_study(desk.store, "pool", "north", "联合", blob, ["south"])
    for seed, caller in enumerate((desk.north, desk.south)):
        caller.send("/v1/studies/pool/contributions", {"data": medicines(6, seed)})
    desk.work()
    assert desk.north.post("/v1/analyses", {"study": "pool"}).refusal == (409, "study-open")
    closing = desk.north.send("/v1/studies/pool/close")
    desk.work()
    return closing


def result_of(desk, route, **fields):
    job = desk.north.send(f"/v1/{route}", fields)
    desk.work()
    answer = desk.north.get(f"/v1/jobs/{job}/result")
    assert answer.status == 200, answer.body
    return job, answer


def test_the_owner_gets_the_librarys_analysis_of_the_pool_with_each_id_naming_its_institution(desk, closed):
    table = [
        {**row, "药品": f"{row['药品']} / {name}"}
        for seed, name in enumerate(("north", "south"))
        for row in medicines(6, seed)
    ]
    expected = edcem.analyse(edcem.evaluate(table, SCHEME), draws=100, items=("M0 / south",))
    got = result_of(desk, "analyses", study="pool", draws=100, items=["M0 / south"])[1].json
    assert [item.pop("institution") for item in got["items"]] == ["north"] * 6 + ["south"] * 6
    assert got == expected.to_dict()
    ranking = desk.north.get("/v1/studies/pool/result").json["items"]
    assert [item["total"] for item in got["items"]] == [item["total"] for item in ranking]


def test_the_owner_reports_on_a_study_by_its_id_or_through_any_job_about_it(desk, closed):
    analysis, _ = result_of(desk, "analyses", job=closed, draws=100)
    assert b"M0 / south" in result_of(desk, "reports", job=analysis, format="html")[1].body
    for form, part in (("docx", "word/document.xml"), ("xlsx", "xl/workbook.xml")):
        report = result_of(desk, "reports", study="pool", draws=100, format=form)[1].body
        with zipfile.ZipFile(io.BytesIO(report)) as archive:
            assert part in archive.namelist()
            assert any(b"M0 / south" in archive.read(name) for name in archive.namelist())


def test_a_study_is_analysed_for_its_owner_alone_and_no_job_keeps_its_tables(desk, closed):
    for route in ("analyses", "reports"):
        assert desk.south.post(f"/v1/{route}", {"study": "pool"}).refusal == (403, "not-owner")
        assert desk.north.post(f"/v1/{route}", {"study": "pool", "data": medicines()}).paths == ["data"]
        assert desk.north.post(f"/v1/{route}", {}).paths == ["data"]
    assert desk.south.post("/v1/batches", {"jobs": [{"type": "report", "study": "pool"}]}).status == 403
    desk.north.delete("/v1/models/" + desk.north.get("/v1/studies/pool").json["model"])
    job = desk.north.send("/v1/analyses", {"study": "pool", "parts": []})
    assert desk.north.get(f"/v1/jobs/{job}/inputs/contribution?position=1").status == 404
    desk.south.delete("/v1/jobs/" + desk.south.get("/v1/jobs").json["items"][0]["id"])
    desk.north.delete("/v1/studies/pool")
    desk.work()
    assert len(desk.north.get(f"/v1/jobs/{job}/result").json["items"]) == 12
    assert desk.south.get("/v1/session").json["usage"]["stored_bytes"] == 0
    assert desk.north.get("/v1/models").json["items"] == []  # or it could be published now


def test_a_contributor_is_not_told_the_others_categories_or_that_they_share_its_value(north, south, east):
    scheme = {**SCHEME, "within": "use"}
    study = "/v1/studies/" + north.send(
        "/v1/studies", {"name": "a", "scheme": scheme, "invited": [south.name, east.name]}
    )
    south.run(
        f"{study}/contributions", {"data": [{**row, "grade": "A", "use": "cough"} for row in medicines()]}
    )
    uses = zip(medicines(6, 1, "E"), ["cough", "secret use"] * 3, strict=True)
    east.run(f"{study}/contributions", {"data": [{**row, "grade": "A", "use": use} for row, use in uses]})
    assert "constant" in [note["code"] for note in north.run(f"{study}/close").json["notes"]]
    packed = south.get(f"{study}/result?format=packed").body
    assert b"secret use" not in packed
    assert "constant" not in [note["code"] for note in Document.unpack(packed).head["notes"]]


def test_a_study_that_cannot_be_trained_is_open_again(study, north, south):
    assert north.post(f"{study}/close").refusal == (409, "study-empty")
    assert south.finish(f"{study}/contributions", {"data": [{"药品": "x"}]})["status"] == "failed"
    assert north.get(study).json["contributions"] == []
    south.run(f"{study}/contributions", {"data": [{**row, "price": None} for row in medicines()]})
    assert north.finish(f"{study}/close")["error"]["problems"][0]["code"] == "empty-column"
    assert south.get(study).json["status"] == "open"
    assert south.delete(f"{study}/contributions").status == 204
    assert north.get(study).json["contributions"] == []


def test_a_study_is_opened_and_closed_once_under_one_key_and_deleting_it_frees_its_tables(service, north):
    guest = type(north)(north.server, "guest", service.stack.create_key("guest"))
    body = {"name": "once", "scheme": SCHEME, "invited": []}
    ids = {north.sending(Idempotency_Key="open").send("/v1/studies", body) for _ in range(2)}
    study = f"/v1/studies/{ids.pop()}"
    assert not ids
    assert north.post(f"{study}/invitations", {"invited": ["guest"]}).json["invited"] == ["guest"]
    assert guest.get(f"{study}/scheme").json["name"] == SCHEME["name"]
    guest.delete("/v1/jobs/" + guest.finish(f"{study}/contributions", {"data": medicines()})["id"])
    closing = {north.sending(Idempotency_Key="close").finish(f"{study}/close")["id"] for _ in range(2)}
    assert len(closing) == 1
    assert north.delete(study).status == 204
    assert guest.get("/v1/studies").json["items"] == []
    assert guest.get("/v1/session").json["usage"]["stored_bytes"] == 0
