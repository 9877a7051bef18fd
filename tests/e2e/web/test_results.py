"""Reading a result."""

import copy
import re

import openpyxl
import pytest
from playwright.sync_api import expect

import edcem
from edcem.formatting import fixed, signed
from edcem.schemes.loading import load_scheme
from tests.e2e.web.workbooks import HEADERS, ROWS, SCHEME, large_table, write_csv

MARKUP = '<img src=x onerror="alert(1)"> {a|b} {c}'


def open_analysis(visitor, hospital, data, scheme):
    visitor.open(f"jobs/{hospital.client.submit('analysis', data=data, scheme=scheme).id}")
    visitor.sees("Conclusion")


def test_the_example_has_a_page_for_each_question(visitor, hospital, tmp_path):
    page = visitor.page
    visitor.press("See a finished evaluation", exact=False)
    visitor.sees("40 medicines · 30 indicators")
    found = hospital.client.result(visitor.job()).to_dict()
    first, second, third = sorted(found["items"], key=lambda item: item["rank"])[:3]
    (stratum,) = found["strata"]
    visitor.sees(found["conclusion"])
    assert visitor.rows("Ranking")[1][3].startswith(f"{second['rank_low']}–{second['rank_high']}")
    visitor.audit()

    visitor.follow(second["id"])
    visitor.sees(second["summary"])
    visitor.sees(second["lift_summary"])
    points = [float(row[4]) for row in visitor.rows("Scores") if row[4]]
    assert len(points) == 30
    assert sum(points) == pytest.approx(second["total"], abs=0.15)
    visitor.audit()

    visitor.follow("Compare with its nearest rival")
    visitor.sees(f"{first['id']} against {second['id']}: {signed(first['total'] - second['total'])} points")
    visitor.press("Add a medicine")
    expect(page.get_by_role("columnheader").last).to_contain_text(third["id"])
    visitor.audit()

    visitor.follow("Indicators")
    visitor.press("Best evidence", exact=False)
    expect(page.get_by_role("img", name="Scoring curve of Best evidence")).to_contain_text("ABCD")
    visitor.audit()

    visitor.follow("What if")
    visitor.sees("Move a slider")
    visitor.audit()

    visitor.follow("How firm")
    for finding in (
        stratum["break_even"][0],
        stratum["leave_one_out"],
        stratum["cross_checks"],
    ):
        visitor.sees(finding["text"])
    expect(page.get_by_text("What sets the best apart?")).to_have_count(int(bool(stratum["tree"]["rules"])))
    visitor.audit()

    visitor.press("Download the report")
    visitor.field("Format").select_option(label="Excel")
    book = openpyxl.load_workbook(visitor.download("Download", tmp_path))
    assert any(first["id"] in row for sheet in book for row in sheet.iter_rows(values_only=True))
    visitor.press("Download the report")
    visitor.field("Format").select_option(label="Web page (HTML)")
    assert first["id"] in visitor.download("Download", tmp_path).read_text("utf-8")
    assert len(visitor.download("CSV", tmp_path).read_text("utf-8").splitlines()) == 41


def test_the_sliders_give_the_ranking_that_the_library_gives_under_those_weights(visitor, hospital, tmp_path):
    rows = [[*ROWS[0][:2], "不适用", *ROWS[0][3:]], *ROWS[1:], ["twin", *ROWS[1][1:]]]
    data = write_csv(tmp_path / "table.csv", rows)
    reactions, response, grade, cost = copy.deepcopy(SCHEME["criteria"])
    effect = {"name": "Effect", "weight": 5, "criteria": [response, grade]}
    scheme = SCHEME | {"criteria": [reactions, effect, cost]}
    open_analysis(visitor, hospital, data, scheme)
    visitor.follow("What if")
    visitor.field("日均费用").fill("60")
    visitor.field("Level to adjust").select_option(index=1)
    visitor.field("证据等级").fill("69")
    visitor.field("证据等级").press("ArrowRight")

    for criterion, weight in ((reactions, 15), (effect, 25), (cost, 60), (response, 30), (grade, 70)):
        criterion["weight"] = weight
    scores = edcem.evaluate(data, scheme).scores.to_dict("index")
    shown = {name: (rank, total) for rank, _, name, total, _ in visitor.rows("Ranking under these weights")}
    assert shown == {name: (str(row["rank"]), fixed(row["total"])) for name, row in scores.items()}

    visitor.press("Take them into the scheme")
    visitor.sees("Ready: 4 indicators")
    assert load_scheme(visitor.download("Save as YAML", tmp_path)) == load_scheme(scheme)


def test_medicines_that_are_ranked_apart_are_shown_apart(visitor, hospital, tmp_path):
    rows = [[*ROWS[0][:1], "", "", *ROWS[0][3:]], *ROWS[1:]]
    open_analysis(visitor, hospital, write_csv(tmp_path / "table.csv", rows), SCHEME | {"within": "医保目录"})
    assert len(visitor.rows("Ranking")) == 4
    visitor.sees("Many gaps")
    visitor.field("Ranked within").select_option(label="否")
    assert sorted(row[1] for row in visitor.rows("Ranking")) == ["丁片", "乙颗粒"]
    assert not any("甲胶囊" in text for text in visitor.read_every_tab())


def test_users_text_stays_text_in_pages_and_in_tooltips(visitor, hospital, tmp_path):
    page = visitor.page
    rows = [[f"{MARKUP}{number}", *row[1:]] for number, row in enumerate(ROWS)]
    data = write_csv(tmp_path / "table.csv", rows, [HEADERS[0], MARKUP, *HEADERS[2:]])
    criteria = [SCHEME["criteria"][0] | {"name": MARKUP}, *SCHEME["criteria"][1:]]
    open_analysis(visitor, hospital, data, SCHEME | {"name": MARKUP, "criteria": criteria})
    for tab in ("Medicines", "Side by side", "What if", "How firm", "Indicators"):
        visitor.follow(tab)
        expect(page.locator("main [aria-current]")).to_have_text(tab)
        expect(page.locator("main .columns, main .aside-first").first).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)
    page.locator('.chart path[fill="#5aa9d6"]').nth(3).hover(force=True)
    expect(page.locator(".tip")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_a_large_ranking_keeps_only_the_rows_in_view_and_sorts_all_of_them(visitor, hospital, tmp_path):
    scheme = large_table(tmp_path / "large.csv")
    scores = edcem.evaluate(tmp_path / "large.csv", scheme).scores
    job = hospital.client.submit("evaluation", data=tmp_path / "large.csv", scheme=scheme)
    visitor.open(f"jobs/{job.id}")
    visitor.press("By indicator")
    grid = visitor.page.get_by_role("group", name="Ranking")
    grid.press("End")
    expect(grid.locator("[aria-rowindex='2001']")).to_contain_text(scores["total"].idxmin())
    assert grid.locator("td").count() < 1000
    visitor.press("x59")
    (column,) = scores.filter(like="x59")
    best = visitor.rows("Ranking")[0]
    assert (best[1], best[-1]) == (scores[column].idxmax(), fixed(scores[column].max(), 1))
    head, cell = (grid.locator(f"{tag}[aria-colindex='63']").first.bounding_box() for tag in ("th", "td"))
    assert (cell["x"], cell["width"]) == (head["x"], head["width"])
    visitor.field("Find a medicine").fill("m1999")
    assert [row[1] for row in visitor.rows("Ranking")] == ["M1999"]


def test_advice_on_an_indicator_can_be_taken_into_the_scheme(visitor, hospital, tmp_path):
    rows = [[f"M{number}", 10 + number if number > 2 else 10 ** (3 + number), number] for number in range(20)]
    data = write_csv(tmp_path / "table.csv", rows, ["name", "price", "effect"])
    criteria = [{"name": name, "kind": "continuous", "better": "lower"} for name in ("price", "effect")]
    open_analysis(visitor, hospital, data, {"id": "name", "criteria": criteria})
    advice = hospital.client.result(visitor.job()).head["strata"][0]["indicators"][0]["advice"]
    visitor.follow("Indicators")
    visitor.sees(advice["text"])
    visitor.press("Make this change in the scheme")
    visitor.sees("Ready: 2 indicators")
    changed = load_scheme(visitor.download("Save as YAML", tmp_path))
    assert advice["offer"] == {"kind": "discrete"}
    assert changed.indicators[0].kind == "discrete"


def test_every_tab_can_show_a_lone_medicine_beside_vetoed_ones(visitor, hospital, tmp_path):
    data = write_csv(tmp_path / "table.csv")
    model = edcem.evaluate(data, SCHEME | {"vetoes": [{"column": "医保目录", "is": "否"}]}).model
    for rows in (ROWS[:1], ROWS[:2], ROWS[1:2]):
        job = hospital.client.submit("analysis", data=write_csv(data, rows), model=model)
        visitor.open(f"jobs/{job.id}")
        expect(visitor.page.locator("main [aria-current]")).to_have_text("Ranking")
        assert len(visitor.rows("Ranking")) == len(rows)
        for text in visitor.read_every_tab():
            assert not re.search("undefined|NaN|null|: [.]", text)


def test_a_slider_starts_from_the_exact_weight_and_other_pages_say_that_they_keep_it(
    visitor, hospital, tmp_path
):
    criteria = [one | {"weight": w} for one, w in zip(SCHEME["criteria"], (28.5, 41.5, 10, 20), strict=True)]
    open_analysis(visitor, hospital, write_csv(tmp_path / "table.csv"), SCHEME | {"criteria": criteria})
    visitor.follow("What if")
    assert float(visitor.field("不良反应发生率").input_value()) == pytest.approx(28.5)
    visitor.field("日均费用").fill("90")
    visitor.sees("These weights are a trial")
    visitor.follow("Medicines")
    visitor.sees("not those that you tried")
    visitor.press("Download the report")
    expect(visitor.top).to_contain_text("not those that you tried")
    visitor.press("Close")
    visitor.follow("Back to the trial")
    visitor.press("Reset")
    visitor.follow("Medicines")
    visitor.sees("The value behind every score")
    expect(visitor.page.locator("main")).not_to_contain_text("you tried")


def test_what_does_not_apply_is_not_drawn_as_0_and_its_weight_is_shown_passed_on(visitor, hospital, tmp_path):
    rows = [[*ROWS[0][:2], "不适用", *ROWS[0][3:]], *ROWS[1:]]
    open_analysis(visitor, hospital, write_csv(tmp_path / "table.csv", rows), SCHEME)
    visitor.open(f"jobs/{visitor.job()}/compare/0,1")
    expect(visitor.page.get_by_role("img", name="Scores by dimension")).to_contain_text("Does not apply")
    assert [row[2::2] for row in visitor.rows("Scores")] == [
        ["50.0%", "30.0%"],
        ["0.0%", "40.0%"],
        ["16.7%", "10.0%"],
        ["33.3%", "20.0%"],
    ]


def test_details_and_side_by_side_have_a_choice_of_stratum(visitor, hospital, tmp_path):
    open_analysis(visitor, hospital, write_csv(tmp_path / "table.csv"), SCHEME | {"within": "医保目录"})
    visitor.follow("Medicines")
    visitor.field("Ranked within").select_option(label="否")
    expect(visitor.field("Medicine")).to_contain_text("乙颗粒")
    visitor.follow("Side by side")
    expect(visitor.field("Medicine 1")).to_contain_text("乙颗粒")
    visitor.field("Ranked within").select_option(label="是")
    expect(visitor.field("Medicine 1")).to_contain_text("甲胶囊")


def test_a_medicine_scored_alone_is_placed_among_the_training_medicines(visitor, hospital, tmp_path):
    model = edcem.evaluate(write_csv(tmp_path / "table.csv"), SCHEME).model
    alone = write_csv(tmp_path / "new.csv", [["new", 0.02, 0.9, "B", 10, 2, "是"]])
    (item,) = model.score(alone).to_dict()["items"]
    visitor.open(f"jobs/{hospital.client.submit('analysis', data=alone, model=model).id}/medicine")
    visitor.sees(f"{item['standing']['rank']} / 6")
    visitor.sees("Mean of the training")
    expect(visitor.page.locator("main")).not_to_contain_text("1 / 1")


def test_every_chance_says_what_was_tried(visitor, hospital, tmp_path):
    open_analysis(visitor, hospital, write_csv(tmp_path / "table.csv"), SCHEME)
    tried = hospital.client.result(visitor.job()).head["strata"][0]["tried"]
    for tab in ("Ranking", "Medicines", "Side by side", "How firm"):
        visitor.follow(tab)
        expect(visitor.page.locator("main [aria-current]")).to_have_text(tab)
        expect(visitor.page.locator("main small").filter(has_text=tried)).to_be_visible()


def test_a_weight_on_gaps_just_over_the_limit_does_not_read_as_the_limit(visitor, hospital, tmp_path):
    rate, response, *_ = SCHEME["criteria"]
    scheme = SCHEME | {"criteria": [rate | {"weight": 30.4}, response | {"weight": 69.6}]}
    rows = [[ROWS[0][0], "", *ROWS[0][2:]], *ROWS[1:]]
    open_analysis(visitor, hospital, write_csv(tmp_path / "gap.csv", rows), scheme)
    visitor.follow(ROWS[0][0])

    expect(visitor.page.locator(".facts div", has_text="Weight on gaps").locator("dd")).to_have_text("30.4%")
    visitor.sees("Many gaps")
