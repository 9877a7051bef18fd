"""Checks, drafts, weights, analyses and reports, each against the core's own answer."""

import io
import json
import zipfile

import pytest

import edcem
from edcem.analysis.api import analyse
from edcem.evaluation.read_observations import prepare_table
from edcem.evaluation.scoring import score
from edcem.evaluation.training import train
from edcem.formatting import fixed
from edcem.tables.request import Layout
from edcem.weighting.api import weights_job
from edcem.weighting.options import WeightOptions
from edcem_jobs.store import PREFIX
from tests.integration.samples import SCHEME, as_csv, evaluation, medicines, patients


def test_a_check_succeeds_with_the_problems_and_edits_follow_the_job_into_an_evaluation(north):
    table = medicines()
    table[2]["response"] = "3～4"
    first = north.finish(
        "/v1/checks", form=[("data", ("t.csv", as_csv(table))), ("scheme", json.dumps(SCHEME))]
    )
    assert [problem["cell"] for problem in north.get(f"/v1/jobs/{first['id']}/result").json["problems"]] == [
        "B4"
    ]
    marked = north.run("/v1/checks", {"job": first["id"], "format": "xlsx"})
    assert marked.headers["Edcem-Result"] == "file"
    assert zipfile.is_zipfile(io.BytesIO(marked.body))
    mended = north.finish("/v1/checks", {"job": first["id"], "edits": ["B4=3.5"]})
    table[2]["response"] = 3.5
    items = north.run("/v1/evaluations", {"job": mended["id"]}).json["items"]
    assert items == edcem.evaluate(table, SCHEME).to_dict()["items"]


def test_a_draft_comes_from_a_table_or_a_template_as_a_document_or_a_file(north):
    drafted = north.run("/v1/drafts", {"data": medicines()}).json
    assert (drafted["origin"], drafted["ready"], drafted["scheme"]["id"]) == ("data", False, "药品")
    template = north.run("/v1/drafts", {"template": "national-2021", "format": "yaml", "lang": "zh"})
    assert "可及性" in template.body.decode()
    assert template.headers["Content-Type"] == "application/yaml"


def test_a_study_takes_its_scheme_from_a_workbook_and_shares_only_the_scheme(north, south):
    workbook = north.run("/v1/drafts", {"scheme": SCHEME, "format": "xlsx"}).body
    study = north.send(
        "/v1/studies",
        form=[("name", "a"), ("invited", "south"), ("sharing", "tables"), ("scheme", ("s.xlsx", workbook))],
    )
    shared = south.get(f"/v1/studies/{study}/scheme").json
    assert edcem.evaluate(medicines(), shared).model == edcem.evaluate(medicines(), SCHEME).model


def test_weights_come_from_the_data_and_experts_sheets_reach_the_worker(north):
    expected = weights_job(SCHEME, [], medicines(), Layout(), WeightOptions("critic"))
    assert north.run("/v1/weights", evaluation(method="critic")).json == expected.to_dict()
    blank = north.finish("/v1/weights", {"scheme": SCHEME, "method": "ahp", "blank": True})["id"]
    sheet = north.get(f"/v1/jobs/{blank}/result").body
    job = north.finish(
        "/v1/weights", form=[("job", blank), ("experts", ("a.xlsx", sheet)), ("experts", ("b.xlsx", sheet))]
    )
    assert [each["name"] for each in job["inputs"] if each["role"] == "experts"] == ["a.xlsx", "b.xlsx"]
    assert job["error"]["code"] == "invalid-input"  # nobody has filled them in


def test_an_analysis_is_the_librarys(north):
    prepared = prepare_table(medicines(), SCHEME, typed=True)
    expected = analyse(score(train(prepared), prepared), draws=50, seed=3, items=["M1"]).to_dict()
    assert (
        north.run("/v1/analyses", {**evaluation(), "draws": 50, "seed": 3, "items": ["M1"]}).json == expected
    )


@pytest.mark.parametrize(
    ("route", "body", "of"),
    [
        ("analyses", evaluation(draws=20), "evaluation"),
        ("trees", {"data": patients(), "target": "outcome"}, "tree"),
        ("comparisons", {"data": patients(), "target": "outcome"}, "comparison"),
    ],
)
def test_a_report_follows_the_job_that_it_names(north, route, body, of):
    earlier = north.send(f"/v1/{route}", body)
    job = north.finish("/v1/reports", {"job": earlier, "format": "html", "lang": "zh", "title": "<年度报告>"})
    assert (job["error"], job["options"]["of"]) == (None, of)
    report = north.get(f"/v1/jobs/{job['id']}/result")
    assert "&lt;年度报告&gt;" in report.body.decode()
    assert report.headers["Content-Disposition"].startswith("attachment")
    assert "sandbox" in report.headers["Content-Security-Policy"]


def test_a_validation_takes_the_tree_that_a_job_grew_and_has_a_report(north):
    grown = north.finish("/v1/trees", {"data": patients(), "target": "outcome"})["id"]
    job = north.finish("/v1/validations", {"job": grown, "data": patients(80)})["id"]
    assert north.get(f"/v1/jobs/{job}/result").json["auc"] > 0.9
    assert b"AUC" in north.run("/v1/reports", {"job": job, "format": "html"}).body


def test_each_assessors_table_may_be_a_file_of_its_own(north):
    scheme = {"name": "a", "id": "药品", "criteria": [{"name": "疗效", "out_of": 10}]}
    sheets = {"王.csv": "药品,疗效\n甲,8\n乙,4\n", "李.csv": "药品,疗效\n甲,6\n乙,4\n"}
    form = [
        ("scheme", json.dumps(scheme)),
        *(("data", (name, text.encode())) for name, text in sheets.items()),
    ]
    job = north.finish("/v1/evaluations", form=form)["id"]
    for result in (north.get(f"/v1/jobs/{job}/result").json, north.run("/v1/analyses", {"job": job}).json):
        assert [item["total"] for item in result["items"]] == pytest.approx([70, 40])
        assert result["assessors"]["names"] == ["王", "李"]
    assert north.run("/v1/checks", {"job": job}).json["ok"] is True
    assert north.post("/v1/trees", {"job": job, "target": "疗效"}).paths == ["data"]


@pytest.fixture
def first_release_job(desk):
    """An evaluation whose record, as in 0.1.0, names no version. Its prices hardly differ."""
    table = [{**row, "price": 10 + at / 100} for at, row in enumerate(medicines())]
    job = desk.north.send("/v1/evaluations", {"data": table, "scheme": SCHEME})
    desk.store.redis.hdel(f"{PREFIX}job:{job}", "version")
    desk.work()
    return job


def result_after(desk, route, body):
    job = desk.north.send(f"/v1/{route}", body)
    desk.work()
    return job, desk.north.get(f"/v1/jobs/{job}/result")


def totals(answer):
    return [item["total"] for item in answer.json["items"]]


def test_an_analysis_of_the_first_releases_job_keeps_its_numbers_and_a_new_run_does_not(
    desk, first_release_job
):
    stored = desk.north.get(f"/v1/jobs/{first_release_job}/result")
    analysis, answer = result_after(desk, "analyses", {"job": first_release_job, "draws": 20})
    assert (totals(answer), answer.json["model"]["id"]) == (totals(stored), stored.json["model"]["id"])
    page = result_after(desk, "reports", {"job": analysis, "format": "html"})[1]
    assert stored.json["model"]["id"].encode() in page.body
    assert totals(result_after(desk, "evaluations", {"job": first_release_job})[1]) != totals(stored)


def test_a_run_whose_table_now_reads_otherwise_is_reported_as_stored_and_not_analysed(
    desk, first_release_job
):
    stored = totals(desk.north.get(f"/v1/jobs/{first_release_job}/result"))
    desk.store.redis.hset(f"{PREFIX}job:{first_release_job}", "options", '{"edits": ["B2=1"]}')
    page = result_after(desk, "reports", {"job": first_release_job, "format": "html", "lang": "en"})[
        1
    ].body.decode()
    assert "reads its table differently" in page
    assert all(fixed(total) in page for total in stored)
    assert (
        result_after(desk, "analyses", {"job": first_release_job})[1].json["problems"][0]["code"]
        == "read-otherwise"
    )


def test_a_weights_job_has_a_report(north):
    job = north.finish("/v1/weights", evaluation(method="entropy"))["id"]
    page = north.run("/v1/reports", {"job": job, "format": "html", "lang": "zh"}).body.decode()
    assert "熵权法" in page
    assert north.post("/v1/reports", {"of": "weights"}).paths == ["job"]


def test_a_report_of_the_first_releases_comparison_keeps_its_folds_and_says_that_they_leak(desk):
    rows = [{"PATIENT_ID": f"P{at // 2}", **row} for at, row in enumerate(patients())]
    job = desk.north.send("/v1/comparisons", {"data": rows, "target": "outcome", "ignore": ["PATIENT_ID"]})
    desk.store.redis.hdel(f"{PREFIX}job:{job}", "version")
    report = desk.north.send("/v1/reports", {"job": job, "format": "html"})
    desk.work()
    ungrouped = edcem.compare_trees(patients(), "outcome").document().records()
    assert desk.north.get(f"/v1/jobs/{job}/result").json["results"] == ungrouped
    assert b"may flatter every model" in desk.north.get(f"/v1/jobs/{report}/result").body


def test_an_analysis_that_follows_its_evaluation_is_that_of_the_same_table_sent_afresh(desk):
    job = desk.north.send("/v1/evaluations", evaluation())
    desk.work()
    following = result_after(desk, "analyses", {"job": job, "draws": 20})[1]
    assert following.json == result_after(desk, "analyses", evaluation(draws=20))[1].json


def test_a_table_is_read_once_for_an_evaluation_and_the_analysis_that_follows(desk, monkeypatch):
    job = desk.north.send("/v1/evaluations", evaluation())
    desk.work()
    monkeypatch.delattr("edcem_preprocessing.steps.prepare_table")
    run = {"job": job, "draws": 20, "project": desk.north.send("/v1/projects", {"name": "a"})}
    assert result_after(desk, "analyses", run)[1].status == 200


def test_an_analysis_that_edits_its_evaluations_table_reads_it_again(desk):
    job, ranking = result_after(desk, "evaluations", evaluation())
    edited = result_after(desk, "analyses", {"job": job, "draws": 20, "edits": ["B2=1"]})[1]
    assert totals(edited) != totals(ranking)
