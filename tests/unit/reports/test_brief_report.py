import re
import shutil
import subprocess
from io import BytesIO

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edcem
from edcem.analysis.options import AnalysisOptions
from edcem.reports.api import evaluation_report
from edcem.reports.options import FORMATS, ReportOptions
from tests.unit.reports.cases import ROWS, SCHEME, evaluated, points_case, random_case
from tests.unit.reports.reading import read

QUICK = AnalysisOptions(draws=20)
LONG_NAME = "虚构复方止咳祛痰颗粒 10g×12袋 虚构第{}制药股份有限公司"


def brief(result, form="docx", lang="en", since=None, **options):
    return read(
        evaluation_report(result, ReportOptions(form, lang, detail="brief", **options), QUICK, since=since)
    )


@pytest.fixture(scope="module")
def result():
    return evaluated()


@pytest.mark.parametrize(("form", "is_brief"), [("docx", True), ("xlsx", False), ("html", False)])
def test_only_word_is_brief_by_default(result, form, is_brief):
    text = read(evaluation_report(result, ReportOptions(form, "en"), QUICK)).text
    assert ("The value behind every score" not in text) == is_brief


@pytest.mark.parametrize("form", FORMATS)
def test_it_has_the_parts_that_a_chair_reads_and_lines_to_sign(result, form):
    found = brief(result, form, "zh")
    headings = [line for line in found.paragraphs if re.match("[一二三四五六]、", line)]
    assert headings == [
        "一、推荐意见",
        "二、评价结果",
        "三、主要依据",
        "四、可能改变结论的因素",
        "五、评价方法",
    ]
    assert [
        word for word in ("评价人", "审批人", "日期", "利益冲突", result.model.id) if word not in found.text
    ] == []


def test_learned_scores_are_one_table_of_dimensions(result):
    rows = brief(result).table("Totals and scores by dimension")
    assert [row["Medicine"] for row in rows] == ["Alder", "Birch", "Damson", "Cedar (many gaps)"]
    assert float(rows[0]["Safety 30%"]) == pytest.approx(result.scores.loc["Alder", "Safety"], abs=0.0051)


def test_the_deciding_values_are_as_typed_with_their_sources_and_sum_to_the_lead(result):
    rows = {row["Indicator"]: row for row in brief(result).table("Where the first two differ most")}
    assert rows["response"]["Alder"] == "91.0% (source: Fictional trial 1)"
    lead = sum(float(row["Lead"]) for row in rows.values())
    assert lead == pytest.approx(result.totals[0] - result.totals[1], abs=0.03)


def test_a_total_just_short_of_a_tier_does_not_print_as_its_cutoff():
    scheme = {
        "id": "id",
        "criteria": [{"name": "x", "out_of": 100}],
        "tiers": [{"name": "strong", "from": 70}, {"name": "weak"}],
    }
    found = brief(edcem.evaluate([{"id": "A", "x": 70}, {"id": "B", "x": 69.996}], scheme))
    assert found.tables["Points by item"][2:4] == [
        ["Total", "100", "70", "69.996"],
        ["Tier", "", "strong", "weak"],
    ]
    assert '"B" is 0.004 below 70' in found.text


def test_long_names_of_many_medicines_give_way_to_numbers_with_a_key():
    result = evaluated(*points_case(10, LONG_NAME))
    found = brief(result)
    assert found.tables["Points by item"][0][2:] == [f"No. {number}" for number in range(1, 11)]
    assert f"No. 1: {result.ids[result.totals.argmax()]};" in found.text


def test_a_final_run_carries_its_number_and_date(result):
    subtitle = brief(result, project="Cough", run=3, date="2027-01-02").paragraphs[1]
    assert subtitle == "Medicine evaluation report · Cough · run 3, final · 2027-01-02"


@pytest.mark.parametrize("detail", ["brief", "full"])
def test_an_earlier_result_adds_the_changes_since(result, detail):
    earlier = evaluated([{**row, "cost": "30"} if row["name"] == "Alder" else row for row in ROWS], SCHEME)
    found = read(evaluation_report(result, ReportOptions("html", "en", detail=detail), QUICK, since=earlier))
    alder = found.table("Each medicine's change")[0]
    assert [alder[key] for key in ("Medicine", "Change", "Own cells", "Yardstick")] == [
        "Alder",
        "+16.00",
        "+16.00",
        "0.00",
    ]


def test_every_link_in_a_workbook_names_a_sheet(result):
    book = openpyxl.load_workbook(
        BytesIO(evaluation_report(result, ReportOptions("xlsx", "en"), QUICK, since=result).content)
    )
    places = [cell.hyperlink.location for (cell, *_) in book["Report"] if cell.hyperlink]
    assert "'Each medicine''s change'!A1" in places
    assert {place.split("!")[0].strip("'").replace("''", "'") for place in places} <= set(book.sheetnames)


@settings(max_examples=20)
@given(st.integers(1, 9), st.integers(1, 14), st.integers(0, 10), st.integers(0, 2), st.sampled_from(FORMATS))
def test_any_shape_of_table_gives_a_brief_report_with_every_item(items, indicators, groups, strata, form):
    result = evaluated(*random_case(items, indicators, groups, strata, gaps=0.3))
    rows = brief(result, form).table("Totals and scores by dimension")
    assert sorted(row["Medicine"].split()[0] for row in rows) == sorted(result.ids)


@pytest.mark.parametrize("form", FORMATS)
def test_a_table_whose_every_medicine_is_vetoed_still_has_a_report(result, form):
    assert "Vetoed: Elder (Withdrawn from the market)." in brief(result.model.score(ROWS[4:]), form).text


@pytest.mark.skipif(
    not (shutil.which("soffice") and shutil.which("pdfinfo")), reason="needs LibreOffice and poppler"
)
def test_it_fits_four_pages_for_ten_medicines_and_six_for_forty(tmp_path):
    most = {}
    for count, pages in ((10, 4), (20, 6), (40, 6)):
        rows, scheme = random_case(count, 60, groups=7, name=LONG_NAME)
        scheme["tiers"] = [
            {"name": "强推荐", "top": 0.25},
            {"name": "弱推荐", "top": 0.6},
            {"name": "不推荐"},
        ]
        for kind, case in (("learned", (rows, scheme)), ("points", points_case(count, LONG_NAME))):
            for lang in ("zh", "en"):
                name = f"{kind}-{count}-{lang}"
                evaluation_report(evaluated(*case), ReportOptions("docx", lang), QUICK).save(
                    tmp_path / f"{name}.docx"
                )
                most[name] = pages
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", *(f"{name}.docx" for name in most)]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    facts = {
        name: subprocess.check_output(["pdfinfo", f"{name}.pdf"], cwd=tmp_path, text=True) for name in most
    }
    pages = {name: int(re.search(r"Pages: +(\d+)", text)[1]) for name, text in facts.items()}
    assert {name: count for name, count in pages.items() if count > most[name]} == {}


def selection(*rows):
    """Fictional points, with "" for a blank."""
    table = [dict(zip(("id", "response", "evidence", "cost"), row.split("|"), strict=True)) for row in rows]
    effect = {
        "name": "Effect",
        "criteria": [{"name": "response", "out_of": 40}, {"name": "evidence", "out_of": 20}],
    }
    tiers = [{"name": "Strong", "from": 70}, {"name": "Weak", "from": 60}, {"name": "No"}]
    return evaluated(
        table, {"id": "id", "criteria": [effect, {"name": "cost", "out_of": 40}], "tiers": tiers}
    )


def test_a_subtotal_and_a_total_that_count_a_blank_are_marked():
    rows = brief(selection("A|30|15|30", "B|30||28")).table("Points by item")
    assert [row["B"] for row in rows[:5]] == ["30*", "30", "0*", "28", "58*"]
    assert [row["A"] for row in rows[:5]] == ["45", "30", "15", "30", "75"]


def test_a_dimension_that_counts_a_blank_is_marked_where_medicines_run_down():
    result = selection("B|30||28", *(f"A{at}|30|15|30" for at in range(30)))
    last = brief(result).table("Totals and scores by dimension")[-1]
    assert (last["Effect"], last["cost"]) == ("30/60*", "28/40")


@pytest.mark.parametrize("detail", ["brief", "full"])
@pytest.mark.parametrize(
    ("row", "said"),
    [("B|30||28", '"B" could reach 78 (Strong, first place)'), ("B|20||20", '"B" could reach 60 (Weak)')],
)
def test_a_tier_or_a_lead_that_a_blank_may_hide_is_said(row, said, detail):
    report = evaluation_report(
        selection("A|30|15|30", row), ReportOptions("docx", "en", detail=detail), QUICK
    )
    assert said in read(report).text


def test_a_blank_that_could_change_no_tier_and_no_lead_is_only_marked():
    assert "could reach" not in brief(selection("A|40|20|40", "B|10||10")).text
