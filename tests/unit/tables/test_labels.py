import csv
import math
from dataclasses import replace

import numpy as np
import pytest

from edcem.tables.cells.dates import days, is_date
from edcem.tables.names import fold, nearest
from edcem.tables.reading import read_table
from edcem.tables.request import Field, Request
from tests.unit.tables.sheets import as_xlsx, column_of, note, one_column, places_of, problems_of


def scale(*labels):
    return tuple((label, float(position)) for position, label in enumerate(labels))


def texts(table, field=0):
    return [None if math.isnan(code) else table.labels[field][int(code)] for code in table.values[field]]


def test_names_match_despite_case_spacing_and_width():
    assert fold(" Daily\ncost（元） ") == fold("dailycost(元)")
    assert nearest("respnse", ["cost", "Response"]) == "Response"
    assert nearest("日均费", ["有效率", "日均费用"]) == "日均费用"
    assert nearest("zzz", ["cost"]) is None


def test_labels_match_despite_case_spacing_and_width():
    assert column_of(["Ⅱ", "ii", "a ", "Ａ"], labels=scale("A", "II")).values[0].tolist() == [1, 1, 0, 0]


def test_a_listed_label_is_never_a_gap():
    table = column_of(["无", "None", "NA", "-", "/", "不适用"], labels=scale("无", "None", "NA", "-"))
    np.testing.assert_array_equal(table.values[0], [0, 1, 2, 3, math.nan, math.nan])
    assert table.inapplicable[0].tolist() == [False] * 5 + [True]


def test_labels_match_numbers_and_booleans():
    assert column_of([1, "1.0", 2.5], labels=scale("2.50", "1"), write=as_xlsx).values[0].tolist() == [
        1,
        1,
        0,
    ]
    assert column_of([True, False], labels=scale("no", "yes"), write=as_xlsx).values[0].tolist() == [1, 0]


def test_labels_that_differ_only_in_case_stay_apart():
    assert column_of(["aa", "Aa", "AA"], labels=scale("AA", "Aa", "aa")).values[0].tolist() == [2, 1, 0]
    assert texts(column_of(["aa", "Aa", "AA"], kind="either")) == ["aa", "Aa", "AA"]


def test_an_unknown_label_is_named_with_the_nearest():
    (problem,) = problems_of(*one_column(["high", "hihg"], labels=scale("high", "low")))
    assert (problem.code, problem.place.cell) == ("unknown-label", "B3")
    assert 'Did you mean "high"?' in problem.text.en


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["none", "无", "some", "", "NA", "不详", "Na"], ["none", "无", "some", None, None, None, "Na"]),
        (["+", "-", "++"], ["+", "-", "++"]),
        (["a", "-", "unknown"], ["a", None, "unknown"]),
        (["是", "否"], ["是", "否"]),
        (["<3", ">=3", "<3"], ["<3", ">=3", "<3"]),
        (["1型", "2型"], ["1型", "2型"]),
        (["1a", "1b", "2a"], ["1a", "1b", "2a"]),
        (["007", "12", "010"], ["007", "12", "010"]),
        ([0, 1, 2, "3+", 1, "3+"], ["0", "1", "2", "3+", "1", "3+"]),
        ([1, 2, "3a", 1, "3b"], ["1", "2", "3a", "1", "3b"]),
        (['say "no"', "a,b"], ['say "no"', "a,b"]),
    ],
)
def test_a_column_of_labels_is_read_as_typed(cells, expected):
    assert texts(column_of(cells, kind="either")) == expected


def test_classes_that_are_whole_numbers_have_no_point():
    assert texts(column_of(["1.0", "2", "1"], kind="text")) == ["1", "2", "1"]
    assert texts(column_of([1, 2.5], kind="text", write=as_xlsx)) == ["1", "2.5"]


def test_spellings_that_are_merged_are_announced():
    table = column_of(["ＭＡＬＥ", "Male", "male.", "Male", "F"], kind="either")
    assert texts(table) == ["Male"] * 4 + ["F"]
    assert "male. → Male" in note(table, "merged-labels")


def test_known_labels_keep_their_spelling_and_are_not_gaps():
    assert texts(column_of(["MALE", "-", "x"], kind="text", known=("male", "-"))) == ["male", "-", "x"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([0.5, "<0.01", 0.7], [("not-a-number", "B3")]),
        ([1, 2, "abc", 3], [("not-a-number", "B4")]),
        (["<0.01"] * 3 + [0.5, 0.7], [("not-a-number", f"B{row}") for row in (2, 3, 4)]),
        (["1.2*", "3.4*", 5.6, "7.8**", 2.1], [("not-a-number", f"B{row}") for row in (2, 3, 5)]),
        (["12¹", "15 †"], [("not-a-number", "B2"), ("not-a-number", "B3")]),
        (["5mg", "1g", "6mg"], [("mixed-units", "B3")]),
        (["a", "#REF!"], [("formula-error", "B3")]),
    ],
)
def test_numbers_with_bad_cells_never_become_labels(cells, expected):
    assert places_of(*one_column(cells, kind="either")) == expected


def test_numbers_taken_as_labels_are_announced():
    assert '"more"' in note(column_of([2, 4, "more", "more"], kind="either"), "numbers-as-labels")


def test_numbers_with_a_unit_stay_numbers():
    table = column_of(["45岁", "未知", "60岁"], kind="either")
    assert (table.labels, table.units) == ({}, {0: "岁"})


def test_thousands_of_labels_keep_the_order_in_which_they_appear():
    cells = [f"v{number}" for number in np.random.default_rng(0).integers(3000, size=6000)]
    assert column_of(cells, kind="either").labels[0] == list(dict.fromkeys(cells))


def test_the_uci_sets_read_cell_for_cell(reference_data):
    paths = list((reference_data / "trees" / "data").rglob("*.csv"))
    assert len(paths) >= 14
    for path in paths:
        header, *rows = csv.reader(path.read_text("utf-8").splitlines())
        table = read_table(path, Request(fields=(Field((header[-1],), "text"),), others=True))
        assert (len(table.headers), table.notes) == (len(header), ())
        for field, column in enumerate(table.origin.columns):
            if field in table.labels:
                assert texts(table, field) == [row[column] or None for row in rows]
            else:
                np.testing.assert_array_equal(
                    table.values[field], [float(row[column] or "nan") for row in rows]
                )


def test_one_leading_zero_does_not_make_codes_of_a_column_of_numbers():
    assert column_of([*range(20, 40), "05"], kind="either").values[0, -1] == 5


def test_quoted_decimal_commas_are_numbers_unless_they_could_list_choices():
    assert column_of(["3,0", "1,5"], kind="either").values[0].tolist() == [3, 1.5]
    assert places_of(*one_column(["1,2", 3], kind="either")) == [("ambiguous-number", "B2")]


@pytest.mark.parametrize("kind", ["either", "drafted"])
def test_two_bad_cells_do_not_hide_each_other(kind):
    source, request = one_column([7, 14, "<7", 10, 3, ">10", 5, 28], kind="either")
    assert places_of(source, replace(request, find_errors=kind == "drafted")) == [
        ("not-a-number", "B4"),
        ("not-a-number", "B7"),
    ]


def test_a_draft_takes_no_column_of_mostly_numbers_for_labels():
    source, request = one_column([0, 1, 2, "3+", 1, "3+"], kind="either")
    assert [cell for _, cell in places_of(source, replace(request, find_errors=True))] == ["B5", "B7"]


STORAGE = (("常温", 3), ("无需遮光", 1), ("阴凉、干燥", 2), ("冷藏", 1))


@pytest.mark.parametrize(
    ("cell", "points"),
    [
        ("常温；无需遮光", 4),
        ("冷藏 + 无需遮光。", 2),
        ("阴凉、干燥、无需遮光", 3),
        ("冷藏\n冷藏", 1),
        ("常温,冷藏,无需遮光", 4.5),
    ],
)
def test_several_labels_add_up_to_at_most_the_cap(cell, points):
    assert column_of([cell], labels=STORAGE, several=4.5).values[0, 0] == points


def test_the_unknown_one_of_several_labels_is_named():
    (problem,) = problems_of(*one_column(["常温；无须遮光"], labels=STORAGE, several=4))
    assert problem.text.en.startswith('"无须遮光" is not')


def test_several_labels_are_refused_unless_they_are_allowed():
    assert places_of(*one_column(["常温；无需遮光"], labels=STORAGE)) == [("unknown-label", "B2")]


@pytest.mark.parametrize(("cell", "labels"), [("Z", scale("A")), ("3～4", None)])
def test_under_a_model_no_advice_is_to_change_the_scheme(cell, labels):
    source, request = one_column([cell], labels=labels)
    (problem,) = problems_of(source, replace(request, for_model=True))
    assert not {"scheme.", "`error`"} & set(problem.text.en.split())


def test_padded_numbers_are_numbers_on_request():
    assert column_of(["00280", "00012"]).values[0].tolist() == [280, 12]


@pytest.mark.parametrize(
    "text",
    [
        "2020-01-31",
        "2020/1/31 0:00",
        "2020年1月31日",
        "2020.1.31",
        "31-Jan-2020",
        "January 31, 2020",
        "2020-01-31T00:00:00Z",
    ],
)
def test_a_date_is_a_count_of_days(text):
    assert days(text) == 18_292


def test_a_date_that_names_no_one_day_has_no_count():
    texts = ["3/4/2024", "12:30:00", "2020-13-45", "1.5", "10-20", "2020"]
    assert [(days(text), is_date(text)) for text in texts] == [(None, True)] * 2 + [(None, False)] * 4
