"""Models, batches and studies."""

import json
import zipfile

import docx
import pytest
from playwright.sync_api import expect

import edcem
from tests.e2e.web.workbooks import NAMES, ROWS, SCHEME, messy_workbook, write_csv


@pytest.fixture
def scheme_file(tmp_path):
    path = tmp_path / "scheme.json"
    path.write_text(json.dumps(SCHEME), "utf-8")
    return path


def choose_scheme(visitor, path):
    visitor.press("Choose a scheme")
    visitor.upload("Open a scheme file", path)
    visitor.sees("4 indicators")


def test_a_model_is_uploaded_published_and_scored_against_by_another_institution(
    arrive, visitor, site, tmp_path
):
    model = edcem.evaluate(write_csv(tmp_path / "old.csv"), SCHEME | {"name": "Published yardstick"}).model
    model.save(tmp_path / "model.json")
    visitor.follow("Models")
    visitor.sees("No models yet")
    visitor.upload("Upload a model", tmp_path / "model.json")
    visitor.sees(model.id)
    visitor.audit()
    assert edcem.load_model(visitor.download("Download", tmp_path)) == model
    visitor.press("Publish")
    visitor.sees("Publish this model")
    visitor.press("Publish")
    visitor.sees("Stop publishing")

    other, new = arrive().sign_in(site.south), write_csv(tmp_path / "new.csv", ROWS[3:5])
    other.open("models/published")
    other.sees("Published yardstick")
    other.audit()
    other.follow("Published yardstick")
    other.sees("has not disclosed its numbers")
    other.press("Score new medicines")
    other.sees("stays as it is")
    other.upload("Choose a file", new)
    other.press("Run the evaluation")
    totals = model.score(new).scores["total"]
    assert {row[1]: row[2] for row in other.rows("Ranking")} == {
        name: f"{total:.2f}" for name, total in totals.items()
    }
    expect(other.button("Download the report")).to_have_count(0)

    visitor.press("Delete")
    visitor.sees("Nobody will be able to score against it again")
    visitor.press("Delete")
    visitor.sees("No models yet")


def test_a_bad_table_in_a_batch_fails_alone_and_can_be_opened_for_mending(visitor, scheme_file, tmp_path):
    files = [
        write_csv(tmp_path / "a.csv"),
        messy_workbook(tmp_path / "bad.xlsx"),
        write_csv(tmp_path / "b.csv", ROWS[:4]),
    ]
    visitor.follow("Batches")
    visitor.follow("New batch")
    visitor.upload("Choose files", *files)
    choose_scheme(visitor, scheme_file)
    visitor.audit()
    visitor.press("Send the batch")
    assert [row[2] for row in visitor.rows("Jobs")] == ["Done", "Failed", "Done"]
    visitor.audit()
    with zipfile.ZipFile(visitor.download("Download all results", tmp_path)) as archive:
        assert sorted(archive.namelist()) == ["1-a.csv", "3-b.csv", "index.csv"]

    batch = visitor.page.url
    visitor.follow("a.csv")
    visitor.press("Explain the ranks")
    visitor.sees("Conclusion")
    visitor.page.goto(batch)
    visitor.follow("bad.xlsx")
    visitor.press("Open its data again")
    expect(visitor.page.locator("td[aria-invalid]")).to_have_text(["#DIV/0!"])


def test_in_a_study_the_owner_sees_all_and_a_contributor_its_own(
    arrive, visitor, site, scheme_file, tmp_path
):
    visitor.follow("Studies")
    visitor.follow("New study")
    visitor.field("Name").fill("Regional study")
    visitor.field("Institutions to invite").fill("south\n")
    choose_scheme(visitor, scheme_file)
    visitor.press("Open the study")
    visitor.upload("Choose a file", write_csv(tmp_path / "ours.csv", ROWS[:4]))
    visitor.sees("Contributed: ours.csv")
    visitor.audit()

    other = arrive().sign_in(site.south)
    other.follow("Studies")
    other.follow("Regional study")
    other.upload("Choose a file", messy_workbook(tmp_path / "bad.xlsx"))
    other.sees("E8")
    other.press("Close")
    other.upload("Choose a file", write_csv(tmp_path / "theirs.csv", ROWS[4:]))
    other.sees("Contributed: theirs.csv")

    visitor.press("Close and rank")
    visitor.sees("Close the study?")
    visitor.press("Close and rank")
    ranks = edcem.evaluate(write_csv(tmp_path / "pool.csv"), SCHEME).scores["rank"].astype(str)
    assert {row[1]: row[0] for row in visitor.rows("Ranking")} == ranks.to_dict()
    other.page.reload()
    assert {row[1]: row[0] for row in other.rows("Ranking")} == ranks[NAMES[4:]].to_dict()
    other.sees("ranked among all 6")
    other.audit()
    expect(other.button("Download the report")).to_have_count(0)

    visitor.press("Download the report")
    assert docx.Document(visitor.download("Download", tmp_path)).tables
    visitor.press("Explain the ranks")
    visitor.sees("Conclusion")
    visitor.press("Download the report")
    assert docx.Document(visitor.download("Download", tmp_path)).tables
