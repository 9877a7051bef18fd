"""AHP and Delphi from sheets as people keep them. The experts and their answers are fictional."""

import datetime

import numpy as np
import pytest

from edcem.problems import InputError
from edcem.tables.request import Layout
from edcem.weighting.ahp import SCALE, worst_judgement
from edcem.weighting.api import derive_weights, weights_job
from edcem.weighting.options import WeightOptions
from tests.unit.schemes.workbooks import cells, faults, opened, saved, workbook

SCHEME = {
    "criteria": [
        {"name": "安全性", "criteria": [{"name": "发生率"}, {"name": "严重程度"}]},
        {"name": "有效性"},
        {"name": "经济性"},
    ]
}
TOP = "|安全性|有效性|经济性\n安全性|1|2|6\n有效性|1/2|1|3\n经济性|1/6|1/3|1"
LOWER = "安全性|发生率|严重程度\n发生率|1|1/3\n严重程度|3|1"
WEIGHTS = [0.6, 0.25, 0.75, 0.3, 0.1]
CIRCULAR = "|安全性|有效性|经济性\n安全性|1|3|1/5\n有效性||1|3\n经济性|||1"


def weights(found):
    return [row["weight"] for row in found["criteria"]]


def codes(found):
    return [note["code"] for note in found["notes"]]


def refusal(method, *files):
    with pytest.raises(InputError) as caught:
        derive_weights(method, SCHEME, experts=files)
    return caught.value


COMPARISONS = {
    "one under the other, with titles": f"表 1 判断矩阵\n{TOP}\nCR=0.00\n\n{LOWER}",
    "side by side, upper halves, in another order": """
|经济性|安全性|有效性|权重||A1|严重程度|发生率
经济性|1|0.17|0.33|0.1||严重程度|1|3
安全性||1|2|0.6||发生率|-|1
有效性|||1|0.3
""",
    "coded names, and a working table": """
A|B1|B2|B3
B1 安全性|1|2|6
B2 有效性|0.5|1|3
B3 经济性|0.167|0.333|1
|安全性|有效性|经济性
安全性|0.6|0.6|0.6
有效性|0.3|0.3|0.3
经济性|0.1|0.1|0.1
B1|发生率(C1)|严重程度(C2)
发生率(C1)|1|1:3
严重程度(C2)|3|1
""",
    "blank rows between": f"{TOP}\n{LOWER}".replace("\n", "\n\n"),
    "a list of pairs": "指标A|指标B|比值\n安全性|有效性|2\n经济性|安全性|1/6\n有效性|经济性|3\n发生率|"
    "严重程度|1/3",
    "a column for each expert": "A|B|专家1|专家2|均值\n安全性|有效性|1|4|2.5\n安全性|经济性|4|9|6.5\n有效性|"
    "经济性|3|3|3\n发生率|严重程度|1|1/9|0.6",
    "ticks on a scale": "|6|3|2|1|2|3|6|\n安全性|||√|||||有效性\n安全性|√|||||||经济性\n有效性||√||||||"
    "经济性\n发生率||||||√||严重程度",
}


@pytest.mark.parametrize("form", COMPARISONS)
def test_every_layout_of_comparisons_gives_the_same_weights(form):
    assert weights(derive_weights("ahp", SCHEME, experts=workbook(s=COMPARISONS[form]))) == pytest.approx(
        WEIGHTS
    )


def test_a_fraction_that_the_spreadsheet_made_a_date_is_read():
    rows = cells(LOWER)
    rows[1][2], rows[2][1] = datetime.date(2024, 1, 3), None
    assert weights(derive_weights("ahp", SCHEME, experts=workbook(s=rows)))[1:3] == pytest.approx(
        [0.25, 0.75]
    )


def test_experts_are_pooled_by_geometric_mean_from_files_sheets_or_blocks():
    one, other = "|发生率|严重程度\n发生率|1|8\n严重程度||1", "|发生率|严重程度\n发生率|1|1/2\n严重程度||1"
    forms = {
        ("甲", "乙"): workbook(甲=one, 乙=other),
        ("a", "b"): [workbook(name="a.xlsx", s=one), workbook(name="b.xlsx", s=other)],
        ("专家1", "专家2"): workbook(s=f"专家1\n{one}\n专家2\n{other}"),
    }
    for names, experts in forms.items():
        found = derive_weights("ahp", SCHEME, experts=experts)
        assert weights(found) == pytest.approx([1 / 3, 2 / 3, 1 / 3, 1 / 3, 1 / 3])
        assert [matrix["expert"] for matrix in found["matrices"]] == [*names, None]
        assert codes(found) == ["unjudged"]


def test_an_inconsistent_expert_is_named_with_a_cell_and_may_be_left_out():
    experts = workbook(甲=f"{TOP}\n{LOWER}", 乙=CIRCULAR)
    found = derive_weights("ahp", SCHEME, experts=experts)
    worst = found["matrices"][1]["worst"]
    assert worst["sheet"] == "乙"
    assert worst["cell"] in found["notes"][0]["message"]
    assert weights(found) != pytest.approx(WEIGHTS)
    assert weights(derive_weights("ahp", SCHEME, experts=experts, drop_inconsistent=True)) == pytest.approx(
        WEIGHTS
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_one_reversed_judgement_is_the_one_most_at_fault(seed):
    random = np.random.default_rng(seed)
    amounts = random.permutation([1, 8, *random.choice([1, 2, 4, 8], random.integers(2, 8))])
    matrix, pair = amounts[:, None] / amounts, (int(amounts.argmax()), int(amounts.argmin()))
    matrix[pair], matrix[pair[::-1]] = 1 / 8, 8
    misfit = worst_judgement(matrix)
    assert {misfit.first, misfit.second} == set(pair)
    assert misfit.suggested == amounts[misfit.first] / amounts[misfit.second]
    assert misfit.suggested in SCALE


@pytest.mark.parametrize(
    ("sheet", "fault"),
    [
        (TOP.replace("1/2", "2"), ("not-reciprocal", "B3")),
        (TOP.replace("1/2", "2").replace("\n", "\n\n"), ("not-reciprocal", "B5")),
        (TOP.replace("|6", "|60"), ("bad-judgement", "D2")),
        (TOP.replace("|6", "|").replace("1/6", ""), ("incomplete-matrix", "D2")),
        (TOP.replace("经济性", "经济型"), ("unknown-criterion", "A4")),
        (TOP.replace("\n经济性", "\n经济型"), ("incomplete-matrix", "A1")),
        (f"{LOWER}\n" + TOP.replace("\n安全性", "\n安全型"), ("incomplete-matrix", "A4")),
        (COMPARISONS["ticks on a scale"].replace("|||√|", "||√|√|", 1), ("bad-judgement", "B2")),
        ("药品|费用\n甲|1", ("no-judgements", None)),
    ],
)
def test_a_faulty_comparison_names_its_cell(sheet, fault):
    assert faults(refusal("ahp", workbook(s=sheet))) == [fault]


RATINGS = {
    "experts across": """
专家评分汇总
序号|指标|专家1|专家2|专家3|均值|变异系数
1|安全性|5|5|5|5|0
2|发生率|2|3|1|2|0.5
3|严重程度|4|4|4|4|0
4|有效性|3|3|3|3|0
5|经济性|2|2|2|2|0
|合计|16|17|15
""",
    "experts down, in words too": """
专家|年龄|安全性|发生率|严重程度|有效性|经济性
甲|50|很重要|2|4|3|2
乙|41|5|3|4分|一般|2
丙|63|5|1|4|3|2
平均|51|5|2|4|3|2
""",
    "levels in columns": """
一级指标|二级指标|甲|乙|丙
安全性||5|5|5
安全性|发生率|2|3|1
|严重程度|4|4|4
有效性||3|3|3
经济性||2|2|2
""",
}


@pytest.mark.parametrize("form", RATINGS)
def test_every_layout_of_ratings_gives_the_same_weights_and_statistics(form):
    found = derive_weights("delphi", SCHEME, experts=workbook(s=RATINGS[form]), invited=4)
    assert weights(found) == pytest.approx([0.5, 1 / 3, 2 / 3, 0.3, 0.2])
    assert [found["criteria"][1][key] for key in ("mean", "deviation", "variation", "full_marks")] == [
        2,
        1,
        0.5,
        0,
    ]
    assert found["criteria"][0]["full_marks"] == 1
    assert (found["rounds"][0]["experts"], found["rounds"][0]["response_rate"]) == (3, 0.75)
    assert codes(found) == ["disputed"]


def test_the_last_round_gives_the_weights_and_each_has_its_statistics():
    first = "专家|安全性|有效性|经济性\n甲|1|2|3\n乙|3|2|1"
    found = derive_weights("delphi", SCHEME, experts=workbook(第二轮=RATINGS["experts across"], 第一轮=first))
    assert [(one["round"], one["experts"]) for one in found["rounds"]] == [(1, 2), (2, 3)]
    assert found["rounds"][0]["w"] == 0
    assert weights(found)[0] == pytest.approx(0.5)


def test_authority_may_be_on_a_sheet_of_its_own():
    about = "专家|判断依据(Ca)|熟悉程度(Cs)\n甲|0.9|很熟悉\n乙|0.8|0.8\n丙|1|一般"
    (found,) = derive_weights(
        "delphi", SCHEME, experts=workbook(评分=RATINGS["levels in columns"], 专家=about)
    )["rounds"]
    assert [found[key] for key in ("experts", "grounds", "familiarity", "authority")] == pytest.approx(
        [3, 0.9, 0.8, 0.85]
    )


def test_gaps_and_unanimous_experts_give_no_nan():
    found = derive_weights(
        "delphi", SCHEME, experts=workbook(s="专家|安全性|有效性|经济性\n甲|4|4|4\n乙|4|4|4\n丙|4||4")
    )
    assert weights(found)[0] == pytest.approx(1 / 3)
    assert found["rounds"][0]["w"] is None
    assert "partial-ratings" in codes(found)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("4分", "4~5", ("bad-rating", "E3")),
        ("4分", "45", ("bad-rating", "E3")),
        ("经济性", "经济型", ("unknown-criterion", "G1")),
        ("经济性", "其他", ("unrated", None)),
    ],
)
def test_a_faulty_rating_names_its_cell(old, new, fault):
    assert faults(refusal("delphi", workbook(s=RATINGS["experts down, in words too"].replace(old, new)))) == [
        fault
    ]


def blank(method, language, scheme=SCHEME):
    return opened(weights_job(scheme, (), None, Layout(), WeightOptions(method, blank=True, lang=language)))


def choose(sheet, cell, position):
    (rule,) = [one for one in sheet.data_validations.dataValidation if cell in one.sqref]
    sheet[cell] = rule.formula1.strip('"').split(",")[position]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_ahp_questionnaire_is_read_as_its_lists_fill_it_in(language):
    book = blank("ahp", language)
    book.active["B3"] = "甲"
    for row, (side, step) in enumerate([(0, 2), (0, 6), (0, 3), (1, 3)], 6):
        choose(book.active, f"D{row}", side)
        choose(book.active, f"E{row}", step - 2)
    found = derive_weights(
        "ahp", SCHEME, experts=[saved(book), saved(blank("ahp", language), "unanswered.xlsx")]
    )
    assert weights(found) == pytest.approx(WEIGHTS)
    assert (found["matrices"][0]["expert"], codes(found)) == ("甲", ["no-answers"])
    choose(book.active, "D9", 2)
    assert faults(refusal("ahp", saved(book))) == [("bad-judgement", "D9")]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_delphi_questionnaires_give_ratings_authority_and_the_response_rate(language):
    files = [saved(blank("delphi", language), "unanswered.xlsx")]
    for name, positions in {
        "a": [0, 2, 3, 3, 1, None, 0, 0, 0, 0, 0],
        "b": [0, 2, 3, 3, 1, None, 1, 1, 1, 2, 2],
    }.items():
        book = blank("delphi", language)
        for row, position in enumerate(positions, 6):
            if position is not None:
                choose(book.active, f"C{row}", position)
        files.append(saved(book, f"{name}.xlsx"))
    found = derive_weights("delphi", SCHEME, experts=files)
    assert weights(found) == pytest.approx([0.5, 1 / 3, 2 / 3, 0.3, 0.2])
    assert [found["rounds"][0][key] for key in ("response_rate", "authority", "w")] == pytest.approx(
        [2 / 3, 0.9, 1]
    )


def random_tree(random, names, depth):
    return [
        {"name": next(names)}
        | ({"criteria": random_tree(random, names, depth + 1)} if depth < 3 and random.random() < 0.6 else {})
        for _ in range(random.integers(2, 4) if depth == 1 else random.integers(1, 4))
    ]


@pytest.mark.parametrize("seed", range(12))
def test_questionnaires_for_any_tree_give_back_the_weights_behind_the_answers(seed):
    random = np.random.default_rng(seed)
    patterns = ["指标{}", "c{}", "B{} 费用", "{}天死亡率", "a, b {}"]
    names = [patterns[(seed + at * (seed % 2)) % 5].format(at) for at in range(60)]
    scheme = {"criteria": random_tree(random, iter(names), 1)}
    amounts = dict(zip(names, random.choice([1, 2, 4], 60).tolist(), strict=True))
    pairs, ratings = blank("ahp", "zh", scheme), blank("delphi", "zh", scheme)
    for _, first, second, which, how_much in pairs.active.iter_rows(min_row=6):
        lesser, greater = sorted((first.value, second.value), key=amounts.get)
        which.value, how_much.value = greater, amounts[greater] / amounts[lesser]
    for _, name, rating, _ in ratings.active.iter_rows(min_row=6):
        rating.value = amounts.get(name.value)
    for method, book in (("ahp", pairs), ("delphi", ratings)):
        rows = derive_weights(method, scheme, experts=saved(book))["criteria"]
        totals = [sum(amounts[one["name"]] for one in rows if one["group"] == row["group"]) for row in rows]
        assert [row["weight"] * total for row, total in zip(rows, totals, strict=True)] == pytest.approx(
            [amounts[row["name"]] for row in rows]
        )


def test_a_tally_of_answers_is_not_taken_for_experts():
    tally = workbook(s="指标|很重要|重要|一般\n安全性|5|3|2\n有效性|1|4|5\n经济性|3|3|4")
    assert faults(refusal("delphi", tally)) == [("bad-rating", "B2")]
