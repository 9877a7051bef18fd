"""From Run to the result: the ranking, then its intervals and conclusion, then the rest."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.web.workbooks import large_table


@pytest.fixture
def held(visitor):
    """While "conclusion" or "whole" is in this set, the page is told that that analysis still runs."""
    held = {"conclusion", "whole"}

    def answer(route):
        response = route.fetch()
        job = response.json() if route.request.method == "GET" and response.ok else {}
        if job.get("type") == "analysis" and ("whole" if job.get("run") else "conclusion") in held:
            route.fulfill(json=job | {"status": "running", "stage": "scoring"})
        else:
            route.fulfill(response=response)

    visitor.page.route(re.compile(r"/v1/jobs/\w+(\?.*)?$"), answer)
    yield held
    visitor.page.unroute_all(behavior="ignoreErrors")


def run(visitor, folder):
    scheme = large_table(folder / "table.csv", 60, 6)
    visitor.start_project(folder / "table.csv", scheme)
    visitor.press("Run the evaluation")
    visitor.sees("The ranking is ready")


def test_each_stage_shows_only_what_will_stay(visitor, held, hospital, tmp_path):
    run(visitor, tmp_path)
    ranked = visitor.rows("Ranking")
    assert {tuple(row[3:5]) for row in ranked} == {("…", "…")}
    visitor.sees("How firm this ranking is has yet to be tested.")

    held.remove("conclusion")
    visitor.sees("The intervals are ready")
    drawn, conclusion = visitor.rows("Ranking"), visitor.page.locator(".conclusion p").text_content()
    assert [row[:3] for row in drawn] == [row[:3] for row in ranked]

    held.clear()
    expect(visitor.page.locator("[inert], .loading")).to_have_count(0)
    assert visitor.rows("Ranking") == drawn
    assert conclusion == hospital.client.result(visitor.job()).to_dict()["conclusion"]
    visitor.follow(drawn[0][1])
    visitor.sees("Ranks 1 of 60")


def test_the_page_keeps_its_place_as_the_result_grows(visitor, held, tmp_path):
    def place():
        focus = visitor.page.evaluate("document.activeElement.value")
        return grid.bounding_box()["y"], grid.evaluate("grid => grid.scrollTop"), focus, names()

    def names():
        return [row[1] for row in visitor.rows("Ranking")]

    run(visitor, tmp_path)
    grid = visitor.page.get_by_role("group", name="Ranking")
    visitor.press("Medicine")
    visitor.field("Find a medicine").fill("m")
    grid.evaluate("grid => grid.scrollTo(0, 720)")
    expect(grid.locator('[aria-rowindex="2"]')).to_have_count(0)
    before = place()
    held.remove("conclusion")
    visitor.sees("The intervals are ready")
    assert place() == before
    held.clear()
    expect(grid.get_by_role("link").first).to_be_attached()
    assert place() == before


def test_the_whole_result_does_not_wait_for_the_early_intervals(visitor, held, tmp_path):
    run(visitor, tmp_path)
    held.remove("whole")
    expect(visitor.page.locator("[inert], .loading")).to_have_count(0)
    assert "…" not in visitor.rows("Ranking")[0]
