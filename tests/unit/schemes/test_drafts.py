"""Drafts from tables and templates. All medicines are fictional."""

import pytest

import edcem
from edcem.examples import example_files, selection_table
from edcem.files import File
from edcem.problems import InputError
from edcem.schemes.draft import leaves
from edcem.schemes.drafts.api import draft_job, draft_scheme, save_scheme
from edcem.schemes.drafts.templates import FRAMEWORKS
from edcem.schemes.options import TEMPLATES, DraftOptions
from tests.unit.schemes.workbooks import opened, saved, workbook

TABLE = workbook(
    ["A1:H1", "E2:F2", "G2:J2"],
    数据="""
虚构药品评价表
序号|通用名|规格|厂家|安全性||有效性||||备注
||||得分|严重程度|得分|基药|每日次数|有效率|
1|甲|1g|子厂|88.5|重|70|是|3|85%|见说明书
2|甲|2g|子厂|91|无|60|否|2|90%|
3|乙|1g|丑厂|70|轻|65|是|1|72%|待核
""",
)


def test_a_draft_takes_its_groups_ids_kinds_and_labels_from_the_table():
    draft = draft_scheme(TABLE)
    assert draft["id"] == ["通用名", "规格", "厂家"]
    assert [group["name"] for group in draft["criteria"]] == ["安全性", "有效性"]
    assert [(one["name"], one.get("column"), one["kind"], one.get("order")) for one in leaves(draft)] == [
        ("安全性 - 得分", ["安全性", "得分"], "continuous", None),
        ("严重程度", None, "discrete", ["无", "轻", "重"]),
        ("有效性 - 得分", ["有效性", "得分"], "continuous", None),
        ("基药", None, "discrete", None),
        ("每日次数", None, "discrete", None),
        ("有效率", None, "continuous", None),
    ]


def test_the_columns_that_are_left_out_are_named():
    head = draft_job(TABLE, None).head
    assert [one["column"] for one in head["columns"] if not one["role"]] == ["序号", "备注"]
    assert any('"序号", "备注"' in note["message"] for note in head["notes"])


@pytest.mark.parametrize("name", ["draft.xlsx", "draft.yaml", "draft.json"])
def test_a_draft_is_refused_until_every_direction_and_order_is_confirmed(tmp_path, name):
    save_scheme(draft_scheme(TABLE), tmp_path / name)
    with pytest.raises(InputError) as caught:
        edcem.evaluate(TABLE, tmp_path / name)
    assert [problem.code for problem in caught.value.problems] == ["unconfirmed"] * 6


def confirm(sheet):
    """Choose the first entry of each drop-down list, or the last where there are labels."""
    (rule,) = [
        one
        for one in sheet.data_validations.dataValidation
        if "," in one.formula1 and one.formula1.count(",") == 2
    ]
    choices = rule.formula1.strip('"').split(",")
    for row in sheet.iter_rows():
        for cell in row:
            if cell.value in ("to confirm", "待确认"):
                assert cell.coordinate in rule.sqref
                cell.value = choices[-1 if cell.offset(column=1).value else 0]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_draft_evaluates_once_its_drop_down_lists_are_used(language):
    book = opened(draft_job(TABLE, None, options=DraftOptions(format="xlsx", lang=language)))
    confirm(book.active)
    assert len(edcem.evaluate(TABLE, saved(book)).scores) == 3


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("template", FRAMEWORKS)
def test_a_template_is_a_workbook_that_evaluates_once_it_is_filled_in(template, language):
    book = opened(draft_job(None, None, options=DraftOptions(template, "xlsx", language)))
    confirm(book.active)
    examples = list(
        leaves(draft_job(None, None, options=DraftOptions(template, lang=language)).head["scheme"])
    )
    for at in range(3):
        book.worksheets[1].append([f"M{at}", *(one.get("order", range(3))[at] for one in examples)])
    assert edcem.evaluate(saved(book)).scores["rank"].tolist() == [3, 2, 1]


def test_the_quick_guide_has_its_33_items_full_marks_and_tiers():
    head = draft_job(None, None, options=DraftOptions("quick-guide-2", lang="zh")).head
    groups = {one["name"]: one["full_marks"] for one in head["criteria"] if not one["indicator"]}
    assert groups == {"药学特性": 28, "有效性": 27, "安全性": 25, "经济性": 10, "其他属性": 10}
    assert (head["ready"], len(head["criteria"]) - len(groups)) == (True, 33)
    assert [(one["name"], one.get("from")) for one in head["scheme"]["tiers"]] == [
        ("强推荐", 70),
        ("弱推荐", 60),
        ("不推荐", None),
    ]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_quick_guides_blank_table_gives_the_totals_worked_by_hand(language):
    book = opened(draft_job(None, None, options=DraftOptions("quick-guide-2", "xlsx", language)))
    needed = draft_job(None, None, options=DraftOptions("quick-guide-2", lang=language)).head["blank_table"]
    assert [cell.value for cell in book.worksheets[1][1]] == [one["header"][0] for one in needed]
    # The 31 typed items hold 90 points. Economy is 3 × 1 / cost + 7 × 2 / cost.
    for name, assessor, part, cost in [
        ("A", "X", 1, 2),
        ("A", "Y", 0.8, 2),
        ("B", "X", 0.5, 4),
        ("B", "Y", 0.7, 4),
    ]:
        cells = {"id": name, "assessor": assessor, "indicator": cost, "against": 1, "source": None}
        book.worksheets[1].append(
            [part * one["full_marks"] if one["full_marks"] else cells[one["role"]] for one in needed]
        )
    assert edcem.evaluate(saved(book)).scores["total"].to_dict() == pytest.approx(
        {"A": 81 + 8.5, "B": 54 + 4.25}
    )


@pytest.mark.parametrize("form", ["xlsx", "yaml"])
def test_the_quick_guides_file_says_what_it_was_not_checked_against(form):
    file = draft_job(None, None, options=DraftOptions("quick-guide-2", form, "zh"))
    assert "未与指南原文核对" in (
        file.content.decode() if form == "yaml" else str(list(opened(file).active.values))
    )


@pytest.mark.parametrize("template", FRAMEWORKS)
def test_a_template_of_learned_scores_has_tiers_by_standing(template):
    assert [tier.get("top") for tier in draft_scheme(template=template)["tiers"]] == ["25%", "50%", None]


def test_the_example_selection_evaluates_under_the_quick_guide():
    scheme = draft_job(None, None, options=DraftOptions("quick-guide-2", lang="zh")).head["scheme"]
    assert set(edcem.evaluate(selection_table(), scheme).scores["tier"]) == {"强推荐", "弱推荐", "不推荐"}


def test_the_draft_of_the_example_has_only_directions_to_confirm():
    table = example_files()["data"]
    assert {problem.code for problem in edcem.check(table, draft_scheme(table))} == {"unconfirmed"}


def test_the_templates_have_the_first_levels_of_their_frameworks():
    templates = {one["name"]: one for one in draft_job(None, None).head["templates"]}
    national = ["安全性", "有效性", "经济性", "创新性", "适宜性", "可及性"]
    assert tuple(templates) == TEMPLATES
    assert templates["national-2021"]["groups_zh"] == national
    assert templates["six-plus-one"]["groups_zh"] == [*national, "中医药特色"]
    assert templates["edcem-cpm"]["groups"][3:] == ["Applicability", "Scientific basis", "Standardisation"]


def test_a_table_whose_medicines_run_across_is_drafted_by_its_rows():
    table = workbook(s="指标|甲|乙|丙\n费用|12|30|18\n证据|高|低|中")
    draft = draft_scheme(table)
    assert [one["name"] for one in draft["criteria"]] == ["费用", "证据"]
    draft["criteria"][0]["better"] = "lower"
    del draft["criteria"][1]["better"]
    assert edcem.evaluate(table, draft).scores["rank"].to_dict() == {"甲": 1, "乙": 3, "丙": 2}


def test_weights_in_headers_and_columns_of_sources_are_taken_up():
    draft = draft_scheme(
        [{"药品": "甲", "费用(0.7)": 1.5, "疗效(0.3)": 2.5}, {"药品": "乙", "费用(0.7)": 2, "疗效(0.3)": 1}]
    )
    assert [(one["name"], one["weight"]) for one in draft["criteria"]] == [("费用", 0.7), ("疗效", 0.3)]
    draft = draft_scheme(
        [{"药品": "甲", "费用": 1.5, "费用来源": "挂网价"}, {"药品": "乙", "费用": 2, "费用来源": "零售价"}]
    )
    assert [(one["name"], one["source_column"]) for one in draft["criteria"]] == [("费用", "费用来源")]


def test_a_yaml_scheme_comes_back_as_json_with_numbers_as_numbers():
    text = b"id: m\ncriteria:\n  - {name: 7, weight: 2, values: {yes: 1.5, no: 0}, better: higher}"
    head = draft_job(None, File("s.yaml", text)).head
    assert head["ready"]
    assert head["scheme"]["criteria"] == [
        {"name": "7", "weight": 2, "values": {"yes": 1.5, "no": 0}, "better": "higher"}
    ]


@pytest.mark.parametrize(("cells", "order"), [("A|不适用|B|C", ["A", "B", "C"]), ("是|不适用|否|是", None)])
def test_a_cell_that_does_not_apply_is_not_drafted_as_a_grade(cells, order):
    table = [
        {"药品": f"虚构{at}", "费用": at + 1.5, "儿童": cell} for at, cell in enumerate(cells.split("|"))
    ]
    draft = edcem.draft_scheme(table)
    assert draft["criteria"][1].get("order") == order
    draft["criteria"] = [one | {"better": "lower"} for one in draft["criteria"]]
    assert edcem.evaluate(table, draft).scores["儿童"].isna().tolist() == [False, True, False, False]
