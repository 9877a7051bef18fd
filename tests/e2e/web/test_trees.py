import re

import docx
import pytest
from playwright.sync_api import expect

from tests.e2e.web.workbooks import write_csv


def test_the_example_tree_folds_pans_and_has_rules_figures_and_a_report(visitor, hospital, tmp_path):
    page = visitor.page
    visitor.press("Grow a decision tree", exact=False)
    visitor.sees("569 rows × 31 columns")
    visitor.audit()
    visitor.press("Grow the tree")
    visitor.sees("Predicts diagnosis")
    fit = hospital.client.result(visitor.job()).to_dict()
    expect(page.locator(".node")).to_have_count(len(fit["tree"]))
    visitor.audit()

    view = page.get_by_role("group", name="The tree")
    for _ in range(3):
        visitor.press("Zoom in")
    frame = view.bounding_box()
    page.mouse.move(frame["x"] + 6, frame["y"] + 200)
    page.mouse.down()
    page.mouse.move(frame["x"] + 6, frame["y"] + 100, steps=2)
    page.mouse.up()
    assert view.evaluate("view => view.scrollTop") == 100
    page.locator(".node").first.press("Enter")
    expect(page.locator(".node")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator(".condition").first).to_have_text(f"≤ {fit['tree'][0]['threshold']}")

    visitor.follow("Rules")
    assert {row[0] for row in visitor.rows("Rules")} == {"".join(rule["conditions"]) for rule in fit["rules"]}
    visitor.audit()
    visitor.press("Download the report")
    assert docx.Document(visitor.download("Download", tmp_path)).tables

    visitor.follow("Performance")
    visitor.sees(fit["summary"]["conclusion"])
    assert visitor.rows("Performance")[0][:2] == ["AUC", f"{fit['cross_validation']['auc']:.3f}"]
    expect(page.locator(".chart svg")).to_have_count(3)
    visitor.audit()
    visitor.follow("Variables")
    assert visitor.rows("Which variables matter")[0][0] == fit["importance"][0]["name"]
    assert len(visitor.rows("Baseline characteristics")) == 30
    visitor.audit()

    visitor.follow("Other models")
    accuracies = {row[0]: row[3] for row in visitor.rows("Accuracy")}
    assert accuracies["Majority class"] == "357 / 569"
    visitor.press("Majority class")
    assert sorted(row[-2:] for row in visitor.rows("Confusion matrix")) == [
        ["0.0%", "100.0%"],
        ["100.0%", "0.0%"],
    ]
    visitor.audit()
    visitor.press("Download the report")
    visitor.field("Format").select_option(label="Web page (HTML)")
    assert "Majority class" in visitor.download("Download", tmp_path).read_text("utf-8")


HEADER = ["record", "adherence", "dose (mg)", "outcome"]
ROWS = [
    [
        f"r{number}",
        f"{10 * (number % 10)}%",
        5 + number % 3,
        "high" if number % 10 > 4 and number % 3 else "low",
    ]
    for number in range(90)
]


@pytest.fixture
def grown(visitor, hospital, tmp_path):
    """The visitor is at the tab that predicts, of a tree that tests adherence and dose."""
    job = hospital.client.submit(
        "tree", data=write_csv(tmp_path / "cases.csv", ROWS, HEADER), target="outcome"
    )
    visitor.open(f"jobs/{job.id}/predict")
    visitor.sees("One case")
    return job


def test_a_tree_grows_from_ones_own_table_with_the_choices_kept_in_its_draft(visitor, hospital, tmp_path):
    visitor.follow("Trees")
    visitor.sees("Drop your table of cases here")
    visitor.upload("Choose a file", write_csv(tmp_path / "cases.csv", ROWS, HEADER))
    visitor.field("Target column").select_option("outcome")
    visitor.field("dose (mg)").first.check()
    visitor.page.get_by_text("Rare outcomes and risk groups").click()
    visitor.field("Risk groups").fill("2")
    visitor.field("Threshold on the risk (%)").fill("7")
    visitor.saved()
    visitor.page.reload()
    expect(visitor.field("dose (mg)").first).to_be_checked()
    visitor.audit()
    visitor.press("Grow the tree")

    expect(visitor.page.locator(".condition")).to_have_text(["≤ 40%", "> 40%"])
    visitor.sees('use the option "Read as numbers"')
    assert hospital.client.result(visitor.job()).head["model"]["options"]["risk_threshold"] == 0.07


def test_the_form_for_one_case_names_each_unit_once_and_no_cell(visitor, grown):
    visitor.field("dose (mg)").fill("7")
    for typed, outcome in (("30", "low"), ("70%", "high")):
        visitor.field("adherence (%)").fill(typed)
        visitor.press("Predict")
        expect(visitor.page.locator(".facts dd")).to_have_text(outcome)
    visitor.audit()

    visitor.field("dose (mg)").fill("much")
    visitor.press("Predict")
    expect(visitor.page.locator(".problems")).to_contain_text("dose (mg)")
    expect(visitor.page.locator(".problems")).not_to_contain_text(re.compile(r"[AB]2"))


def test_a_table_is_mended_and_then_predicted_with_its_ids_and_its_tree_named(visitor, grown, tmp_path):
    rows = [["p1", "20%", 7], ["p2", "90%", "seven"], ["p3", "80%", 5]]
    visitor.upload("Predict a table of cases", write_csv(tmp_path / "new.csv", rows, HEADER[:3]))
    visitor.field("Column that names each case").select_option("record")
    visitor.mend("seven", "7")
    visitor.press("Predict")

    visitor.sees("Tree: ")
    assert [row[1:3] for row in visitor.rows("Predictions")] == [["p1", "low"], ["p2", "high"], ["p3", "low"]]
    visitor.audit()


def test_a_failed_prediction_reopens_for_mending_and_not_as_a_training_table(
    visitor, hospital, grown, tmp_path
):
    table = write_csv(tmp_path / "new.csv", [["p1", "90%", "seven"], ["p2", "10%", 5]], HEADER[:3])
    model = hospital.client.result(grown.id).head["model"]["id"]
    visitor.open(f"jobs/{hospital.client.submit('prediction', data=table, model=model).id}")
    visitor.press("Open its data again")
    visitor.mend("seven", "7")
    visitor.press("Predict")

    visitor.sees("Tree: ")
    assert [row[1] for row in visitor.rows("Predictions")] == ["high", "low"]


def test_a_tree_is_validated_on_another_table_and_reported(visitor, grown, tmp_path):
    rows = [*ROWS[:50], ["x", "10%", 5, "high"]]
    visitor.upload("Validate on another table", write_csv(tmp_path / "other.csv", rows, HEADER))
    visitor.press("Validate")

    visitor.sees("The tree beats chance: its validation AUC")
    assert visitor.rows("Confusion matrix") == [["low", "34", "0"], ["high", "1", "16"]]
    visitor.audit()
    visitor.press("Download the report")
    visitor.field("Format").select_option(label="Web page (HTML)")
    assert "Decision curve" in visitor.download("Download", tmp_path).read_text("utf-8")


def test_a_deleted_model_asks_for_no_input(visitor, hospital, grown):
    hospital.client.delete_model(hospital.client.result(grown.id).head["model"]["id"])
    visitor.page.reload()

    visitor.sees("This tree's model has been deleted")
    expect(visitor.button("Predict")).to_have_count(0)


def test_a_single_leaf_asks_for_no_input(visitor, hospital, tmp_path):
    job = hospital.client.submit(
        "tree", data=write_csv(tmp_path / "few.csv", ROWS[:4], HEADER), target="outcome"
    )
    visitor.open(f"jobs/{job.id}/predict")

    visitor.sees("there is nothing to ask")
    expect(visitor.button("Predict")).to_have_count(0)


def test_a_leaf_reads_100_percent_only_if_it_is_pure(visitor, hospital, tmp_path):
    cases = [[ward, outcome] for ward, outcome in ("ax", "by", "cz") for _ in range(250)] + [["a", "y"]]
    data = write_csv(tmp_path / "wards.csv", cases, ["ward", "outcome"])
    visitor.open(f"jobs/{hospital.client.submit('tree', data=data, target='outcome').id}")

    expect(visitor.page.locator(".leaf small")).to_have_text(
        ["n = 251 · >99%", "n = 250 · 100%", "n = 250 · 100%"]
    )
