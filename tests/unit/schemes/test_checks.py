"""Checks of a table and its scheme. All medicines are fictional."""

import pytest

import edcem
from edcem.checks import check_document
from edcem.checks.api import check, check_job
from edcem.checks.model_columns import model_columns_job
from edcem.checks.options import CheckOptions
from edcem.documents.document import Document
from edcem.files import File
from edcem.schemes.drafts.api import draft_job
from edcem.schemes.options import DraftOptions
from edcem.tables.request import Layout
from tests.unit.schemes.workbooks import opened, saved, workbook

SCHEME = {
    "id": "药品",
    "criteria": [
        {"name": "费用", "kind": "continuous", "better": "lower"},
        {"name": "证据", "order": ["高", "低"]},
    ],
}
MESSY = """
虚构药品一览
药品|费用|证据|备注
甲|12.5元|高|@x
乙|3～4|底|
丙||低|
合计|15
"""
MARK = CheckOptions("xlsx", "zh")


def test_the_table_comes_back_as_it_was_understood():
    found = Document.unpack(check_job(workbook(数据=MESSY), SCHEME).pack()).to_dict()
    assert found["rows"] == [
        {"row": 3, "id": "甲", "cells": ["甲", "12.5元", "高", "@x"]},
        {"row": 4, "id": "乙", "cells": ["乙", "3～4", "底", ""]},
        {"row": 5, "id": "丙", "cells": ["丙", "", "低", ""]},
    ]
    assert [(one["letter"], one["role"], one["gaps"]) for one in found["columns"]] == [
        ("A", "id", None),
        ("B", "indicator", 1),
        ("C", "indicator", 0),
        ("D", None, None),
    ]
    assert found["skipped"] == [{"row": 1, "text": "虚构药品一览"}, {"row": 6, "text": "合计"}]
    assert [(one["cell"], one["item"], one["position"]) for one in found["problems"]] == [
        ("B4", 1, 1),
        ("C4", 1, 2),
    ]
    assert found["sheets"] == ["数据"]
    assert (found["ok"], found["total"], found["header_rows"]) == (False, 2, [2])


def test_a_table_is_mended_by_edits_or_by_sending_its_rows_back():
    book = workbook(数据=MESSY)
    found = check_job(book, SCHEME, Layout(edits=("B4=3.5元", "C4=低"))).to_dict()
    assert found["ok"]
    keys = [column["key"] for column in found["columns"]]
    records = [dict(zip(keys, row["cells"], strict=True)) for row in found["rows"]]
    assert edcem.evaluate(records, SCHEME).scores["rank"].to_dict() == {"甲": 1, "乙": 1, "丙": 3}


def test_a_problem_in_a_turned_table_has_its_own_cell_and_the_turned_position():
    found = check_job(workbook(s="药品|甲|乙|丙\n费用|1|2|<3\n证据|高|低|高"), SCHEME).to_dict()
    (problem,) = found["problems"]
    assert (problem["cell"], found["rows"][problem["item"]]["cells"][problem["position"]]) == ("D2", "<3")


def test_with_no_scheme_the_table_is_checked_alone():
    problems = check(workbook(s="药品|费用\n甲|1\n甲|2.5\n乙|<4\n丙|7"))
    assert [problem.place.cell for problem in problems] == ["A3", "B4"]


@pytest.mark.parametrize("scheme", [{**SCHEME, "clusters": 1}, {"id": "药品"}, File("s.yaml", b"a: [")])
def test_a_faulty_scheme_does_not_hide_the_faults_of_the_table(scheme):
    found = check_job(workbook(s="药品|费用|证据\n甲|1|高\n乙|#DIV/0!|低\n丙|2|低"), scheme).head
    assert [one["source"] for one in found["problems"]] == ["scheme", "data"]


def test_a_model_checks_the_unit_that_it_was_trained_on():
    model = edcem.evaluate(workbook(s="药品|费用|证据\n甲|1元|高\n乙|2元|低"), SCHEME).model
    assert check(workbook(s="药品|费用|证据\n丙|1元|高"), model) == []
    assert len(check(workbook(s="药品|费用|证据\n丙|1万元|高"), model)) == 1


def test_a_large_table_keeps_its_first_rows_and_those_with_problems(monkeypatch):
    monkeypatch.setattr(check_document, "MOST_SHOWN_CELLS", 9)
    records = [{"药品": f"M{at}", "费用": "<1" if at == 40 else at, "证据": "高"} for at in range(50)]
    found = check_job(records, SCHEME).to_dict()
    assert [row["id"] for row in found["rows"]] == ["M0", "M1", "M2", "M40"]
    assert (found["complete"], found["items"], found["problems"][0]["item"]) == (False, 50, 3)


def test_the_marked_copy_explains_each_bad_cell_and_can_be_mended():
    scheme = "药品名称列|药品\n指标|类型|方向|等级\n费用|连续|待确认\n证据|||高>低"
    book = opened(check_job(workbook(["A1:D1"], 数据=MESSY, 方案=scheme), None, options=MARK))
    marks = {
        (sheet.title, cell.coordinate): cell.comment.text
        for sheet in book
        for row in sheet
        for cell in row
        if cell.comment
    }
    assert list(marks) == [("数据", "B4"), ("数据", "C4"), ("方案", "C3")]
    assert "“底”" in marks["数据", "C4"]
    assert book["数据"]["B4"].fill.fgColor.rgb == "FFFFC7CE"
    assert book["问题清单"].max_row == 4
    book["数据"]["B4"], book["数据"]["C4"], book["方案"]["C3"] = "3元", "低", "负向"
    assert check(saved(book)) == []


def test_a_marked_copy_of_a_csv_file_keeps_text_as_text():
    table = File("t.csv", "药品,费用,证据\n007,1.5,=高\n=1+1,2,低\n".encode())
    sheet = opened(check_job(table, SCHEME, options=MARK)).active
    assert [(cell.value, cell.data_type) for cell in (*sheet[2], sheet["A3"])] == [
        ("007", "s"),
        (1.5, "n"),
        ("=高", "s"),
        ("=1+1", "s"),
    ]


RATES = workbook(s="药品|有效率|费用|证据|撤市\n甲|92%|10元|高|否\n乙|80%|20元|低|是\n丙|66%|40元|中|否")
LEARNED = [
    {"name": "有效率", "kind": "continuous", "better": "higher"},
    {"name": "费用", "kind": "continuous", "better": "lower"},
]


@pytest.mark.parametrize(
    ("first", "shares"),
    [
        ({}, [0.75, 0.25]),
        ({"weight": 2}, [1 / 6, 5 / 6]),
        ({"weight": "x"}, [None, None]),
        ({"weight": "5%"}, [None, None]),
    ],
)
def test_an_unfinished_scheme_has_the_weights_that_a_run_would_use(first, shares):
    scheme = {"criteria": [{"name": "a", "out_of": 30, "better": "?", **first}, {"name": "b", "out_of": 10}]}
    for head in (check_job(RATES, scheme).head, draft_job(None, scheme).head):
        assert [one["share"] for one in head["criteria"]] == pytest.approx(shares)


def test_margins_are_in_their_columns_units_while_directions_are_still_open():
    scheme = {"id": "药品", "criteria": [{**one, "better": "?"} for one in LEARNED]}
    found = check_job(RATES, scheme).head["criteria"]
    assert [one["margin"] for one in found] == pytest.approx([0.02, 2])
    assert [(one["margin_text"].replace(" ", ""), one["percent"]) for one in found] == [
        ("2%", True),
        ("2元", False),
    ]


def test_a_check_under_a_model_gives_none_of_its_margins():
    model = edcem.evaluate(RATES, {"id": "药品", "criteria": LEARNED}).model
    assert "margin" not in str(check_job(RATES, model).to_dict())


def test_every_column_has_its_labels_and_whether_it_is_in_percent():
    columns = check_job(RATES, {"id": "药品", "criteria": LEARNED[1:]}).head["columns"]
    assert [(one["percent"], one["labels"]) for one in columns[1:]] == [
        (True, None),
        (False, None),
        (False, ["高", "中", "低"]),
        (False, ["否", "是"]),
    ]


@pytest.mark.parametrize(
    ("criteria", "counts", "code"),
    [
        (LEARNED[:1], [1, 2], "pass-marks"),
        ([{"name": "证据", "points": {"高": 5, "中": 4, "低": 0}}], [2, 1], "tier-counts"),
    ],
)
def test_a_check_says_how_many_medicines_reach_each_tier(criteria, counts, code):
    tiers = [{"name": "推荐", "from": 70}, {"name": "不推荐"}]
    head = check_job(RATES, {"id": "药品", "criteria": criteria, "tiers": tiers}).head
    assert [tier["items"] for tier in head["tiers"]] == counts
    assert f"推荐 {counts[0]}" in {note["code"]: note["message"] for note in head["notes"]}[code]


def test_with_no_scheme_cells_with_errors_and_a_second_assessor_are_no_problems():
    assert (
        check(workbook(s="药品|规格|评价人|出血\n甲|100ml|子|5/120\n甲|100ml|丑|6/120\n乙|10g|子|7/90")) == []
    )


def test_a_fault_in_the_second_assessors_file_is_not_placed_in_the_first():
    files = [
        workbook(name=f"{who}.xlsx", s=f"药品|费用|证据\n甲|{cost}|高\n乙|2|低")
        for who, cost in (("子", 1), ("丑", "<1"))
    ]
    (problem,) = check_job(files, SCHEME).head["problems"]
    assert (problem["sheet"], problem["cell"], "item" in problem) == ("丑", "B2", False)
    assert opened(check_job(files, SCHEME, options=MARK))["问题清单"].max_row == 2


def test_a_check_says_how_many_tables_it_read():
    files = [workbook(name=f"{who}.xlsx", s="药品|费用|证据\n甲|1|高\n乙|2|低") for who in "子丑"]
    assert [check_job(data, SCHEME).head["tables"] for data in (files[0], files)] == [1, 2]


def test_a_models_blank_table_is_scored_once_its_lists_are_used():
    criteria = [
        *LEARNED,
        {"name": "证据", "order": ["高", "中", "低"]},
        {"name": "撤市", "kind": "discrete", "better": "lower"},
    ]
    model = edcem.evaluate(RATES, {"id": "药品", "criteria": criteria}).model
    needed = model_columns_job(model, DraftOptions(lang="zh")).head["blank_table"]
    assert [(one["unit"], one["labels"]) for one in needed[1:]] == [
        ("%", None),
        ("元", None),
        (None, ["高", "中", "低"]),
        (None, ["否", "是"]),
    ]
    book = opened(model_columns_job(model, DraftOptions(format="xlsx", lang="zh")))
    lists = [
        rule.formula1.strip('"').split(",")
        for rule in book.active.data_validations.dataValidation
        if rule.formula1 and rule.type == "list"
    ]
    book.active.append(["丁", "92%", 10, *(choices[0] for choices in lists)])
    assert model.score(saved(book)).scores["total"].tolist() == [
        edcem.evaluate(RATES, model.scheme).scores["total"]["甲"]
    ]


def test_a_cell_that_another_assessors_row_fills_is_no_gap():
    table = workbook(s="药品|评价人|得分\n甲|子|5\n甲|丑|\n乙|子|\n乙|丑|")
    scheme = {"id": "药品", "assessor": "评价人", "criteria": [{"name": "得分", "out_of": 5}]}
    assert check_job(table, scheme).head["columns"][2]["gaps"] == 1
