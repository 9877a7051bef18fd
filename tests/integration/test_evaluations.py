import codecs
import json

import pytest

import edcem
from edcem.documents.document import Document
from edcem_jobs.blobs import CHUNK
from tests.integration.samples import SCHEME, as_csv, evaluation, medicines, patients


def test_a_table_through_three_workers_gives_the_librarys_result(north):
    answer = north.post("/v1/evaluations", evaluation())
    assert answer.status == 202
    assert answer.json["stages"] == ["preprocessing", "training", "scoring"]
    job = north.get(answer.headers["Location"] + "?wait=30").json
    result = north.get(answer.headers["Location"] + "/result").json
    assert result == edcem.evaluate(medicines(), SCHEME).to_dict()
    assert (job["status"], job["stage"], job["model"]) == ("succeeded", "scoring", result["model"]["id"])
    assert job["created"] <= job["started"] <= job["ended"] < job["expires"]


def test_a_submission_that_waits_gets_the_result_itself_or_else_the_job(north):
    answer = north.post("/v1/evaluations?wait=30", evaluation())
    assert (answer.status, answer.json) == (200, edcem.evaluate(medicines(), SCHEME).to_dict())
    assert north.get(answer.headers["Location"]).json["status"] == "succeeded"
    failed = north.post("/v1/evaluations?wait=30&format=csv", evaluation(data=[]))
    assert (failed.status, failed.json["status"]) == (202, "failed")


def test_files_give_the_same_ranking_as_json_and_come_back_as_sent(north):
    table = as_csv(medicines(), "gbk")
    form = [
        ("data", ("药品表.csv", table)),
        ("scheme", ("s.json", json.dumps(SCHEME).encode())),
        ("encoding", "gbk"),
    ]
    job = north.finish("/v1/evaluations", form=form)
    assert (job["name"], job["options"]) == ("药品表.csv", {"encoding": "gbk"})
    items = north.get(f"/v1/jobs/{job['id']}/result").json["items"]
    assert items == edcem.evaluate(medicines(), SCHEME).to_dict()["items"]
    stored = north.get(f"/v1/jobs/{job['id']}/inputs/data")
    assert stored.body == table
    assert "filename*=UTF-8''%E8%8D%AF" in stored.headers["Content-Disposition"]


def test_a_stored_or_an_attached_model_scores_without_training(north):
    model = edcem.evaluate(medicines(), SCHEME).model
    north.run("/v1/evaluations", evaluation())
    for given in (model.id, model.to_dict()):
        job = north.finish("/v1/evaluations", {"data": medicines(seed=5), "model": given})
        assert job["stages"] == ["preprocessing", "scoring"]
        assert north.get(f"/v1/jobs/{job['id']}/result").json == model.score(medicines(seed=5)).to_dict()


def test_a_job_can_reuse_an_earlier_table_under_another_scheme(north):
    earlier = north.finish("/v1/evaluations", evaluation(name="first round"))
    scheme = {**SCHEME, "criteria": SCHEME["criteria"][:1]}
    job = north.finish("/v1/evaluations", {"job": earlier["id"], "scheme": scheme})
    assert north.delete(f"/v1/jobs/{earlier['id']}").status == 204
    assert job["name"] == "first round"
    assert north.get(f"/v1/jobs/{job['id']}/inputs/data").json == medicines()
    assert north.get(f"/v1/jobs/{job['id']}/result").json == edcem.evaluate(medicines(), scheme).to_dict()


def test_a_bad_table_fails_with_every_problem_and_its_cell_stays_out_of_the_log(service, north):
    table = medicines()
    table[2]["response"], table[4]["grade"] = "confidential-cell", "Z"
    job = north.finish("/v1/evaluations", {"data": table, "scheme": SCHEME})
    assert (job["status"], job["stage"], job["error"]["total"]) == ("failed", "preprocessing", 2)
    assert {problem["column"] for problem in job["error"]["problems"]} == {"response", "grade"}
    answer = north.get(f"/v1/jobs/{job['id']}/result")
    assert answer.refusal == (409, "job-failed")
    assert answer.json["problems"] == job["error"]["problems"]
    north.get(f"/v1/jobs/{north.key}?key={north.key}")
    log = service.log.read_text("utf-8")
    assert job["id"] in log
    assert "confidential-cell" not in log
    assert north.key not in log
    assert all("message" in json.loads(line) for line in log.splitlines() if job["id"] in line)


def test_a_result_comes_as_csv_packed_or_by_the_page(north):
    path = f"/v1/jobs/{north.finish('/v1/evaluations', evaluation())['id']}/result"
    whole = north.get(path).json
    assert Document.unpack(north.get(f"{path}?format=packed").body).to_dict() == whole
    page = north.get(f"{path}?offset=10&limit=5").json
    assert (page["items"], page["page"]) == (whole["items"][10:], {"offset": 10, "limit": 5, "total": 12})
    assert north.get(f"{path}?offset=99").json["items"] == []
    lines = north.get(f"{path}?format=csv&limit=3").body.splitlines()
    assert lines[0].startswith(codecs.BOM_UTF8 + b"id,rank,total")
    assert len(lines) == 4


def test_a_table_and_a_result_of_several_chunks_arrive_whole(north):
    table = medicines(70_000, prefix="a long name for a medicine, number ")
    assert len(as_csv(table)) > CHUNK
    job = north.finish(
        "/v1/evaluations", form=[("data", ("big.csv", as_csv(table))), ("scheme", json.dumps(SCHEME))]
    )
    packed = north.get(f"/v1/jobs/{job['id']}/result?format=packed").body
    assert len(packed) > CHUNK
    expected = edcem.evaluate(table, SCHEME).document()
    assert Document.unpack(packed).columns["total"].tolist() == expected.columns["total"].tolist()
    last = north.get(f"/v1/jobs/{job['id']}/result?offset=69998").json["items"]
    assert last == expected.take(slice(69_998, None)).records()
    north.delete(f"/v1/jobs/{job['id']}")


def test_a_tree_is_grown_kept_and_used(north):
    fit = north.run(
        "/v1/trees", {"data": patients(), "target": "outcome", "ignore": ["sex"], "min_leaf": 3}
    ).json
    assert fit["tree"][0]["feature"] == "dose"
    assert fit["model"]["options"]["min_leaf"] == 3
    new = {"data": [{"dose": 1}, {"dose": 8}], "model": fit["model"]["id"]}
    assert [item["label"] for item in north.run("/v1/predictions", new).json["items"]] == ["ill", "well"]
    assert north.finish("/v1/evaluations", new)["error"]["problems"][0]["code"] == "wrong-model"


@pytest.mark.parametrize(
    "splits",
    [
        [("splits", "8:2"), ("splits", "1:1")],
        [("splits", '["8:2", "1:1"]')],
        [("options", '{"splits": ["8:2", "1:1"]}')],
    ],
)
def test_a_form_may_give_a_list_in_any_usual_way(north, splits):
    form = [("data", ("p.csv", as_csv(patients()))), ("target", "outcome"), ("folds", "0"), *splits]
    results = north.run("/v1/comparisons", form=form).json["results"]
    assert {row["validation"] for row in results} == {"8:2", "1:1"}
