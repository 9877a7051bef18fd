import docx
from playwright.sync_api import expect

from tests.e2e.web.workbooks import write_csv


def test_the_example_tree_folds_pans_and_has_rules_an_accuracy_and_a_report(visitor, hospital, tmp_path):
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

    visitor.follow("Accuracy")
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


def test_a_tree_grows_from_ones_own_table_and_predicts_a_case_and_a_table(visitor, tmp_path):
    rows = [
        [number, f"{10 * (number % 10)}%", "ab"[number % 2], "high" if number % 10 > 4 else "low"]
        for number in range(40)
    ]
    data = write_csv(tmp_path / "cases.csv", rows, ["record", "adherence", "ward", "outcome"])
    visitor.follow("Trees")
    visitor.sees("Drop your table of cases here")
    visitor.upload("Choose a file", data)
    visitor.field("Target column").select_option("outcome")
    visitor.field("record").first.check()
    visitor.page.reload()
    expect(visitor.field("record").first).to_be_checked()
    visitor.press("Grow the tree")
    expect(visitor.page.locator(".condition")).to_have_text(["≤ 40%", "> 40%"])

    visitor.follow("Predict")
    for typed, outcome in (("30", "low"), ("70%", "high")):
        visitor.field("adherence (%)").fill(typed)
        visitor.press("Predict")
        expect(visitor.page.locator(".facts dd")).to_have_text(outcome)
    visitor.audit()
    visitor.upload("Predict a table of cases", data)
    assert [row[1] for row in visitor.rows("Predictions")[:10]] == 5 * ["low"] + 5 * ["high"]
    visitor.audit()
