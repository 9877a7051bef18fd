import numpy as np
import pandas as pd
import pytest

from edcem.tables.reading import read_table, read_with_problems
from edcem.tables.request import Field, Layout, Request
from tests.unit.tables.sheets import (
    EVERYTHING,
    HEADER,
    REQUEST,
    ROWS,
    as_csv,
    as_xlsx,
    assert_is_the_table,
    note,
    places_of,
    problems_of,
)

ASIDES = [
    ["合计", 1.82, None, 1703.2],
    ["小 计：", 1.82],
    ["口服药小计", 1.82],
    ["平均", 0.6, None, 425.8],
    ["Total", 1.82, None, 1703.2],
    ["平均得分", 0.6, None, 425.8],
    ["Average score", 0.6, None, 425.8],
    ["指标权重", 0.1, 0.2, 0.3, 0.4],
    ["一、口服制剂"],
    ["1. 数据来自说明书"],
    ["清热解毒类"],
    ["注：数据为虚构，仅作示例。"],
    ["制表人：某某", None, "审核人：某某"],
    ["Source: fictional", " with a comma"],
    [None, None, "以上数据截至年底。"],
    ["口服制剂 汇总", 1.82],
    ["最高分", 0.91, None, 1643],
    ["参考值", 0.5, None, 20],
    ["P值", 0.03, None, 0.2],
    HEADER,
]
PATIENTS = [
    ["sex", "age", "site", "class"],
    ["m", 40, "left", "a"],
    ["f", 50, "right", "b"],
    ["m", 45, "left", "a"],
]
TREE = Request(fields=(Field(("class",), "text"),), others=True)


@pytest.mark.parametrize("request_", [REQUEST, EVERYTHING], ids=["ids", "no ids"])
@pytest.mark.parametrize("at", [0, 2, 4])
@pytest.mark.parametrize("aside", ASIDES, ids=str)
def test_a_row_that_is_no_item_is_skipped_and_announced(aside, at, request_):
    table = read_table(as_xlsx([HEADER, *ROWS[:at], aside, *ROWS[at:]]), request_)
    assert (table.skipped, table.values.shape[1]) == ([at + 1], 4)
    assert f"row {at + 2} " in note(table, "skipped-rows")


def test_blank_rows_change_nothing():
    table = read_table(as_csv([HEADER, [], ROWS[0], [" "] * 5, *ROWS[1:], [""] * 5]), REQUEST)
    assert_is_the_table(table)
    assert (table.notes, table.place(0, 1).cell) == ((), "B5")


def test_totals_and_categories_are_found_left_of_the_ids():
    rows = [
        ["序号", *HEADER],
        ["一", "注射剂"],
        *([n, *row] for n, row in enumerate(ROWS)),
        [5],
        ["合计", None, 1.82],
    ]
    table = read_table(as_xlsx(rows, ["A8:B8"]), REQUEST)
    assert_is_the_table(table)
    assert table.skipped == [1, 6, 7]


def test_a_name_alone_is_a_category_unless_it_is_numbered_like_the_items():
    rows = [HEADER, ["Antibiotics"], ["M1", *ROWS[0][1:]], ["M2"]]
    table = read_table(as_csv(rows), REQUEST)
    assert (table.ids, table.skipped) == (["M1", "M2"], [1])


def test_a_medicine_with_only_gaps_is_kept_where_nothing_says_otherwise():
    assert read_table(as_csv([HEADER, ROWS[0], ["新药", "-", "-", "-", "-"]]), REQUEST).ids[1] == "新药"
    assert (
        read_table(pd.DataFrame([ROWS[0], ["新药", *[None] * 4]], columns=HEADER), REQUEST).ids[1] == "新药"
    )
    narrow = Request(REQUEST.ids, REQUEST.fields[:1])
    assert read_table(as_csv([HEADER[:2], ["甲", 1], ["新药"]]), narrow).ids[1] == "新药"


@pytest.mark.parametrize(
    "name", ["SD", "Max", "总黄酮片", "Totalin", "均衡颗粒", "注射用甲", "复方甲(2:1)", "头孢类", "#12"]
)
def test_a_medicine_is_not_skipped_for_its_name(name):
    assert read_table(as_csv([HEADER, [name, *ROWS[0][1:]], ROWS[1]]), REQUEST).ids[0] == name


@pytest.mark.parametrize(
    "row",
    [
        ["m", None, None, None],
        [None, 33, None, None],
        [None, None, "rear", None],
        ["x", None, None, "a"],
    ],
)
def test_a_patient_is_not_skipped_for_being_mostly_gaps(row):
    for rows in ([*PATIENTS, row], [PATIENTS[0], row, *PATIENTS[1:]]):
        assert read_table(as_csv(rows), TREE).values.shape[1] == 4


@pytest.mark.parametrize("label", ["total", "average", "max"])
def test_a_label_is_not_a_total(label):
    rows = [["resection", "age", "class"], ["partial", 1, 0], ["partial", 2, 1], [label, 7, 1], [label, 4, 0]]
    assert read_table(as_csv(rows), TREE).values.shape[1] == 4
    assert read_table(as_csv(rows[:-1]), TREE).values.shape[1] == 3


def test_a_total_below_patients_is_skipped():
    assert read_table(as_csv([*PATIENTS, ["Total", 135, None, None]]), TREE).skipped == [4]
    assert read_table(as_csv([["x", "class"], [1, "a"], [2, "a"], [3, "Total"]]), TREE).skipped == [3]


def test_a_composite_id_is_joined_and_merged_cells_repeat():
    rows = [
        ["通用名", "规格", "厂家", "价格"],
        ["甲片", "5mg", "子厂", 1],
        [None, "10mg", None, 2],
        ["乙片", None, "丑厂", None],
    ]
    request = Request((("通用名",), ("规格",), ("厂家",)), (Field(("价格",)),))
    table = read_table(as_xlsx(rows, ["A2:A3", "C2:C3", "D3:D4"]), request)
    assert table.ids == ["甲片 / 5mg / 子厂", "甲片 / 10mg / 子厂", "乙片 / 丑厂"]
    assert table.values.tolist() == [[1, 2, 2]]
    assert places_of(as_csv(rows), request) == [("empty-id", "A3")]


def test_ids_stay_as_typed():
    ids = ["007", "7", "1.10", "1.1", "1e5", "123456789012345678901", "NA", "👩\u200d🎨"]
    request = Request((("id",),), (Field(("x",)),))
    assert read_table(as_csv([["id", "x"], *([name, 1] for name in ids)]), request).ids == ids
    book = as_xlsx([["id", "x"], [7, 1], [8, 1]], formats={(1, 0): "000"})
    assert read_table(book, request).ids == ["007", "8"]
    assert places_of(as_csv([["id", "x"], ["a", 1], ["a\u3000", 1], ["#REF!", 1]]), request) == [
        ("duplicate-id", "A3"),
        ("formula-error", "A4"),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [["a", "b", "class"], ["g", "m", "d"], ["x", "y", "z"], ["x", "y", "z"]],
        [["a", "b", "class"], ["neg", "neg", "d"], [1.5, 2.5, "z"], [1.2, 3.1, "z"]],
        [["a", "class", None], ["k", "d", "see note"], ["x", "z", None], ["x", "z", None]],
    ],
)
def test_the_first_patient_is_not_taken_for_a_part_of_the_header(rows):
    assert read_with_problems(as_csv(rows), TREE)[0].origin.rows.tolist() == [1, 2, 3]


def test_a_numbered_category_is_skipped_with_no_ids_to_go_by():
    rows = [["序号", *HEADER], ["一", "口服制剂"], *([n, *row] for n, row in enumerate(ROWS))]
    assert read_table(as_xlsx(rows), EVERYTHING).skipped == [1]


@pytest.mark.parametrize(
    "aside",
    [
        ["一、口服制剂", "-", "-", "-", "-"],
        ["（二）注射剂"] * 5,
        ["……"] * 5,
        ["备注", "见说明书"],
        ["数据来源", "文献", "指南", "医保局", "目录"],
        ["填表人", "某某", None, "日期", "2024-1-1"],
        ["序号", 1, 2, 3, 4],
        ["药品", 20, 30, 10, 40],
        *([name, 1, 1, 1, 1] for name in ("【合计】", "小计一", "Total*", "目标值", "χ²", "Full marks")),
        ["分值", 25, 25, 25, 25],
        ["权重系数", 0.1, 0.2, 0.3, 0.4],
    ],
    ids=str,
)
@pytest.mark.parametrize("across", [False, True])
def test_what_is_said_of_the_indicators_is_no_medicine(aside, across):
    rows = [HEADER, aside + [None] * (5 - len(aside)), *ROWS]
    table = read_table(as_csv(zip(*rows, strict=True) if across else rows), REQUEST)
    assert_is_the_table(table)
    assert table.skipped == [1]


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
def test_a_doubtful_name_is_a_total_only_if_its_numbers_are(write):
    rows = [
        HEADER,
        *ROWS[:2],
        ["Oral total", 1.75, None, 1661.5],
        *ROWS[2:],
        ["Total injected", 0.07, None, 41.7],
        ["All drugs", 0.607, None, 425.8],
    ]
    assert_is_the_table(read_table(write(rows), REQUEST))
    for medicine in (
        ["Total parenteral nutrition", 0.6, "A", 300],
        ["All-trans retinoic acid", 0.607, "A", 425.8],
    ):
        assert read_table(write([HEADER, *ROWS, medicine]), REQUEST).ids[-1] == medicine[0]


@pytest.mark.parametrize("caption", [[], [["评分标准"]]])
def test_a_legend_below_the_table_is_refused_and_not_ranked(caption):
    rows = [HEADER, *ROWS, [], *caption, ["优", 0.9], ["良", 0.8]]
    assert places_of(as_xlsx(rows)) == [("stray-block", f"A{7 + len(caption)}")]


def test_a_medicine_of_many_gaps_is_no_legend():
    sparse = ["新药", 0.9]
    spaced = [line for row in [*ROWS, sparse] for line in (row, [])]
    for rows in ([*ROWS, sparse], spaced, [*ROWS, ["二、注射剂"], sparse], [*ROWS[:3], [], ROWS[3], sparse]):
        assert read_table(as_xlsx([HEADER, *rows]), REQUEST).ids[-1] == "新药"


def test_the_parts_of_an_id_may_be_dittos_and_doses():
    rows = [
        ["药品", "剂量", "x"],
        ["甲", "最低", 1],
        ["同上", "最高", 2],
        ["甲", "小计", 3],
        ["乙", "Max", 4],
    ]
    table = read_table(as_csv(rows), Request((("药品",), ("剂量",)), (Field(("x",)),)))
    assert table.ids == ["甲 / 最低", "甲 / 最高", "乙 / Max"]
    assert '"甲 小计"' in note(table, "skipped-rows")


def test_a_medicine_that_too_many_header_rows_swallow_is_announced():
    table = read_table(as_csv([HEADER, *ROWS]), REQUEST, Layout(header_rows=2))
    assert '"甲胶囊"' in note(table, "names-in-header")
    assert not read_table(as_csv([HEADER, *ROWS]), REQUEST, Layout(header_rows=1)).notes


MEASURES = [
    ["药品", "有效率", "费用", "不良反应"],
    *(["甲片", 81, 12, 3], ["乙片", 92, 30, 1], ["丙片", 75, 8, 4]),
    *(["丁片", 88, 21, 2], ["戊片", 69, 15, 6], ["己片", 95, 44, 2]),
]
NUMBERS = Request((("药品",),), tuple(Field((name,)) for name in MEASURES[0][1:]))


@pytest.mark.parametrize("across", [False, True])
@pytest.mark.parametrize(
    "below",
    [
        [["熵值", 0.99, 0.92, 0.93]],
        [[], ["熵值", 0.99, 0.92, 0.93], ["差异度", 0.01, 0.08, 0.07]],
        [["本组", 83.33, 21.67, 3]],
        [["Σ", 500, 130, 18]],
        [["s", 10.13, 13.37, 1.79]],
        [["CV%", 12.16, 61.69, 59.63]],
        [[], ["例数", 600, 600, 2]],
        [[], ["期望", 95, 8, 1]],
        [["Σ", 500, None, 18]],
        [["本组", 83.3, 21.7, None]],
        [["重要性", 3, 1, 2]],
        [["占比", 50, 30, 20]],
    ],
    ids=str,
)
def test_a_row_of_statistics_is_questioned_whatever_its_name(below, across):
    rows = [*MEASURES, *(row or [None] * 4 for row in below)]
    problems = problems_of(as_csv(zip(*rows, strict=True) if across else rows), NUMBERS)
    lines = [number for number, row in enumerate(below, 7) if row]
    cells = [f"{'ABCDEFGHIJ'[line]}1" if across else f"A{line + 1}" for line in lines]
    assert [(problem.code, problem.place.cell) for problem in problems] == [
        ("not-an-item", cell) for cell in cells
    ]


@pytest.mark.parametrize("form", [lambda frame: frame, lambda frame: frame.to_dict("records")])
def test_a_row_of_statistics_is_questioned_in_a_frame_and_in_records(form):
    frame = pd.DataFrame([*MEASURES[1:], ["本组", 83.33, 21.67, 3]], columns=MEASURES[0])
    assert places_of(form(frame), NUMBERS) == [("not-an-item", "A8")]


def test_a_row_of_entropies_below_points_is_questioned():
    rows = [MEASURES[0], ["甲", 3, 1, 5], ["乙", 4, 2, 2], ["丙", 1, 5, 3], ["熵值", 0.93, 0.88, 0.95]]
    assert places_of(as_csv(rows), NUMBERS) == [("not-an-item", "A5")]


def test_a_subtotal_and_a_first_row_of_weights_are_questioned():
    rows = [MEASURES[0], ["w", 0.5, 0.3, 0.2], [], *MEASURES[1:4], ["口服", 248, 50, 8], [], *MEASURES[4:]]
    assert places_of(as_csv(rows), NUMBERS) == [("not-an-item", "A2"), ("not-an-item", "A7")]


@pytest.mark.parametrize(
    "below",
    [
        *([["新药", *numbers]] for numbers in ([99, 900, 0], [95, 44, 2], [83, 22, 3], [99, 2, 0])),
        [[], ["新药", 60, 50, 9]],
        [[], ["新药", 90, 9000, 3]],
        [["二、生物制剂"], ["新药", 90, 9000, 40]],
    ],
    ids=str,
)
def test_a_medicine_that_is_extreme_or_middling_is_not_questioned(below):
    assert read_table(as_csv([*MEASURES, *below]), NUMBERS).ids[-1] == "新药"


def test_no_row_of_a_random_table_is_questioned():
    random = np.random.default_rng(0)
    for _ in range(400):
        items, indicators = random.integers(4, 12), random.integers(2, 9)
        values = random.lognormal(
            random.uniform(0, 4, indicators), random.uniform(0.1, 1), (items, indicators)
        )
        names = [f"x{at}" for at in range(indicators)]
        rows = [
            ["id", *names],
            *(["abcdefghijkl"[at], *row] for at, row in enumerate(values.round(random.integers(3)))),
        ]
        assert (
            len(read_table(as_csv(rows), Request((("id",),), tuple(Field((name,)) for name in names))).ids)
            == items
        )


def entropies(values):
    shares = values / values.sum(axis=0)
    return -(shares * np.log(shares)).sum(axis=0) / np.log(len(values))


@pytest.mark.parametrize(
    "statistic",
    [
        lambda values: entropies(values).round(4),
        lambda values: ((1 - entropies(values)) / (1 - entropies(values)).sum()).round(4),
        lambda values: values.max(axis=0),
        lambda values: np.where([True, False] * 3, values.max(axis=0), values.min(axis=0)),
        lambda values: values.mean(axis=0).round(3),
    ],
    ids=["entropies", "weights", "maxima", "ideal", "means"],
)
def test_statistics_on_the_medicines_own_scale_are_questioned(statistic):
    random, names = np.random.default_rng(0), [f"x{at}" for at in range(6)]
    request = Request((("id",),), tuple(Field((name,)) for name in names))
    for _ in range(40):
        values = random.uniform(0.05, 1, (8, 6)).round(3)
        rows = [[name, *row] for name, row in zip("abcdefghi", [*values, statistic(values)], strict=True)]
        assert places_of(as_csv([["id", *names], *rows]), request) == [("not-an-item", "A10")]


def test_rows_are_left_out_on_request_and_named():
    table = read_table(as_csv([HEADER, ROWS[0], ["甲胶囊", "?!"], *ROWS[1:]]), REQUEST, Layout(skip_rows=[3]))
    assert_is_the_table(table)
    assert (note(table, "left-out-rows"), table.place(0, 1).cell) == (
        'Left out as asked: row 3 "甲胶囊 ?!".',
        "B4",
    )


@pytest.mark.parametrize("row", [1, 6])
def test_only_a_row_below_the_header_can_be_left_out(row):
    assert places_of(as_csv([HEADER, *ROWS]), skip_rows=[row]) == [("bad-option", None)]


CASES = [["site", "age", "class"], *(["NS"[row % 2], 40 + row, row % 3] for row in range(12))]


@pytest.mark.parametrize(
    "legend",
    [
        [["Code", None, "Code"], ["N=north", None, "1=alive"], ["S=south", None, "2=dead"]],
        [[], ["north", None, "alive"], ["south", None, "dead"]],
        [["N：北区", None, "1 表示存活"]],
    ],
)
def test_a_legend_below_patients_is_skipped(legend):
    table = read_table(as_csv([*CASES, *legend]), TREE)
    assert (table.values.shape[1], table.labels[0]) == (12, ["0", "1", "2"])


@pytest.mark.parametrize(
    ("legend", "cell"),
    [
        ([["N", None, "北区"], ["S", None, "南区"]], "A14"),
        ([[], ["N", 1, "north"], ["S", 2, "south"]], "A15"),
    ],
)
def test_a_legend_that_repeats_the_patients_codes_is_refused(legend, cell):
    assert places_of(as_csv([*CASES, *legend]), TREE) == [("stray-block", cell)]


def test_a_total_with_no_name_below_patients_is_questioned():
    rows = [*CASES, *CASES[1:], [None, 2 * sum(row[1] for row in CASES[1:]), 24]]
    assert places_of(as_csv(rows), TREE) == [("not-an-item", "B26")]


def test_a_row_that_numbers_the_columns_is_questioned():
    rows = [MEASURES[0], ["甲", 1, 2, 3], *MEASURES[1:]]
    assert places_of(as_csv(rows), NUMBERS) == [("not-an-item", "A2")]


def test_a_last_patient_of_a_new_class_is_read():
    assert read_table(as_csv([*CASES, ["W", 70, 3]]), TREE).values.shape[1] == 13


def test_a_legend_of_codes_below_patients_is_refused():
    assert ("stray-block", "C15") in places_of(as_csv([*CASES, [], [None, None, 1], [None, None, 2]]), TREE)


@pytest.mark.parametrize("merges", [["B1:D1", "B2:D2", "B5:D5"], ["B1:D1"]])
@pytest.mark.parametrize("ids", [(), (("药品",),)])
def test_a_category_with_a_code_is_skipped_and_a_merged_header_finds_its_values(merges, ids):
    items = [[None, None, None, "甲乙"[row % 2], f"药{row}", row] for row in range(6)]
    rows = [
        ["代码", "分类", None, None, "药品", "费用"],
        ["XA", "消化"],
        *items[:2],
        ["XR", "呼吸"],
        *items[2:],
    ]
    table = read_table(as_xlsx(rows, merges), Request(ids, others=True))
    assert (table.skipped, table.origin.columns[table.headers.index(("分类",))]) == ([1, 4], 3)
