"""Repeated experts, ratings off the scale, and unsigned sheets. All experts are fictional."""

import pytest

from edcem.weighting.api import derive_weights
from tests.unit.schemes.workbooks import faults, saved, workbook
from tests.unit.weighting.test_experts_sheets import SCHEME, TOP, blank, refusal

PANEL = "指标|甲|乙|丙\n安全性|5|4|5\n有效性|4|{}|3\n经济性|3|3|2"


def questionnaire(expert, ratings, name="delphi.xlsx", language="zh"):
    book = blank("delphi", language)
    book.active["B3"] = expert
    for row, rating in enumerate(ratings, 6):
        book.active[f"C{row}"] = rating
    return saved(book, name)


def test_two_matrices_from_one_expert_are_refused():
    files = [workbook(name=name, s=f"专家：甲\n{TOP}") for name in ("first.xlsx", "again.xlsx")]
    (problem,) = refusal("ahp", *files).problems
    assert problem.code == "repeated-expert"
    assert '"first"' in problem.text.en
    assert '"again.xlsx"' in problem.text.en


def test_two_questionnaires_from_one_expert_are_refused():
    files = questionnaire("Li Si", [5, 4, 3, 4, 4]), questionnaire("li si ", [5, 4, 4, 4, 4], "again.xlsx")
    assert faults(refusal("delphi", *files)) == [("repeated-expert", "C6")]


def test_two_columns_from_one_expert_are_refused():
    assert faults(refusal("delphi", workbook(s=PANEL.format(4).replace("丙", "甲")))) == [
        ("repeated-expert", "D2")
    ]


def test_an_expert_may_answer_each_round():
    found = derive_weights("delphi", SCHEME, experts=workbook(第一轮=PANEL.format(2), 第二轮=PANEL.format(4)))
    assert [one["experts"] for one in found["rounds"]] == [3, 3]


def test_columns_that_all_say_rating_are_several_experts():
    found = derive_weights(
        "delphi", SCHEME, experts=workbook(s=PANEL.format(4).replace("甲|乙|丙", "评分|评分|评分"))
    )
    assert found["rounds"][0]["experts"] == 3


def test_unsigned_files_of_one_name_are_named_apart():
    found = derive_weights("ahp", SCHEME, experts=[workbook(name="ahp.xlsx", s=TOP)] * 2)
    assert [one["expert"] for one in found["matrices"]] == ["ahp #1", "ahp #2", None]


def test_unsigned_matrices_on_one_sheet_are_named_apart():
    found = derive_weights("ahp", SCHEME, experts=workbook(name="ahp.xlsx", s=f"{TOP}\n\n{TOP}"))
    assert [one["expert"] for one in found["matrices"]] == ["ahp (1)", "ahp (2)", None]


def test_unsigned_questionnaires_of_one_name_all_count():
    files = [questionnaire(None, [5, 4, 3, 4, 4]), questionnaire(None, [5, 4, 4, 4, 4])]
    assert derive_weights("delphi", SCHEME, experts=files)["rounds"][0]["experts"] == 2


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("rating", [9, 6, 0])
def test_a_rating_off_the_questionnaires_scale_is_refused(rating, language):
    file = questionnaire("甲", [5, rating, 3, 4, 4], language=language)
    assert faults(refusal("delphi", file)) == [("bad-rating", "C7")]


def test_a_nine_among_ratings_up_to_five_is_refused():
    assert faults(refusal("delphi", workbook(s=PANEL.format(9)))) == [("bad-rating", "C3")]


def test_one_expert_on_a_longer_scale_is_refused():
    table = "指标|甲|乙|丙\n安全性|5|9|5\n有效性|4|8|3\n经济性|3|7|2"
    assert [cell for _, cell in faults(refusal("delphi", workbook(s=table)))] == ["C2", "C3", "C4"]


@pytest.mark.parametrize("title", ["重要性评分（1-10分）", "10分制", "Ratings from 1 to 10", "满分 10 分"])
def test_a_stated_scale_allows_the_nine(title):
    found = derive_weights("delphi", SCHEME, experts=workbook(s=f"{title}\n{PANEL.format(9)}"))
    assert (found["criteria"][3]["mean"], found["criteria"][3]["full_marks"]) == (pytest.approx(16 / 3), 0)


def test_a_panel_that_rates_up_to_nine_needs_no_statement():
    table = "指标|甲|乙|丙\n安全性|9|8|7\n有效性|5|9|3\n经济性|3|3|2"
    assert derive_weights("delphi", SCHEME, experts=workbook(s=table))["criteria"][0]["mean"] == 8


FORM = {"delphi": "指标|评分\n安全性|5\n有效性|4\n经济性|3", "ahp": TOP}
SIGNED = [
    "专家：{who} 日期：3月{day}日\n{form}",
    "专家|{who}|日期|3月{day}日\n{form}",
    "专家姓名：{who}|单位：虚构医院|职称：主任药师\n{form}",
    "单位：虚构医院|姓名：{who}\n{form}",
    "Name:|{who}\n{form}",
    "填表人：{who}\n{form}",
    "{form}\n\n专家签名：{who}\n日期：3月{day}日",
]


def signed(layout, method, *experts):
    return [
        workbook(name=f"{day}.xlsx", s=layout.format(who=who, day=day, form=FORM[method]))
        for day, who in enumerate(experts, 1)
    ]


@pytest.mark.parametrize("method", FORM)
@pytest.mark.parametrize("layout", SIGNED)
def test_a_second_sheet_is_refused_however_the_form_is_signed(layout, method):
    assert [code for code, _ in faults(refusal(method, *signed(layout, method, "甲", "甲")))] == [
        "repeated-expert"
    ]


@pytest.mark.parametrize("layout", SIGNED)
def test_experts_who_share_a_hospital_and_a_form_both_count(layout):
    found = derive_weights("ahp", SCHEME, experts=signed(layout, "ahp", "甲", "乙"))
    assert [one["expert"] for one in found["matrices"]] == ["甲", "乙", None]


@pytest.mark.parametrize("title", ["五级评分法", "五分制"])
def test_a_scale_in_chinese_numerals_refuses_nines_that_most_experts_gave(title):
    table = f"{title}\n指标|甲|乙|丙\n安全性|5|4|5\n有效性|9|9|3\n经济性|3|3|2"
    assert [cell for _, cell in faults(refusal("delphi", workbook(s=table)))] == ["B4", "C4"]


@pytest.mark.parametrize("method", FORM)
@pytest.mark.parametrize(
    "layout",
    [
        "{form}\n\n专家签名：    日期：",
        "{form}\n\n专家签名：|填表日期",
        "专家姓名：________\n{form}",
        "专家：（签名）\n{form}",
        "Project name: Fictional\n{form}",
    ],
)
def test_what_is_printed_on_every_form_is_no_signature(layout, method):
    found = derive_weights(method, SCHEME, experts=signed(layout, method, "甲", "乙"))
    assert (found["rounds"][0]["experts"] if method == "delphi" else len(found["matrices"]) - 1) == 2
