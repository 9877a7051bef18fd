"""Columns that name or date the rows, and would leak the outcome."""

import numpy as np
import pandas as pd
import pytest

from edcem import C45Classifier, InputError, compare_trees, fit_tree, load_model
from edcem.files import File
from edcem.trees.holdout import folds_of, split_of
from edcem.trees.options import ColumnOptions
from edcem.trees.preparing import prepare

RANDOM = np.random.default_rng(0)
PATIENT = np.arange(1, 31).repeat(3)
VISITS = pd.DataFrame({"crp": RANDOM.integers(1, 60, 90), "died": (PATIENT > 15) * 1})
DAYS = pd.date_range("2020-01-01", periods=90)


def csv(frame):
    return File("table.csv", frame.to_csv(index=False).encode())


def names(result):
    return [feature.name for feature in result.model.features]


def noted(result, code):
    return [note.subject for note in result.notes if note.code == code]


@pytest.mark.parametrize(
    ("header", "cells", "code"),
    [
        ("PATIENT_ID", PATIENT, "identifier"),
        ("subjectId", PATIENT // 4, "identifier"),
        ("住院号", PATIENT + 2_300_000, "identifier"),
        ("病案号", ["A7", *PATIENT[1:]], "identifier"),
        ("姓名", [f"患者{chr(0x4E00 + number)}" for number in PATIENT], "identifier"),
        ("x", [f"P{number:03}" for number in PATIENT], "identifier"),
        ("x", 20_230_000 + RANDOM.choice(9000, 90, replace=False), "identifier"),
        ("x", range(90), "row-number"),
        ("x", RANDOM.permutation(90) + 1, "row-number"),
        ("admitted", DAYS, "date"),
        ("入院日期", [f"2020年{number // 10 + 1}月{number % 10 + 1}日" for number in PATIENT], "date"),
    ],
)
def test_ids_row_numbers_and_dates_are_left_out_and_named(header, cells, code):
    result = fit_tree(csv(VISITS.assign(**{header: cells})), "died")

    assert names(result) == ["crp"]
    assert noted(result, code) == [header]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("lipid", RANDOM.integers(100, 300, 90)),
        ("ward_id", PATIENT % 4),
        ("NO", RANDOM.random(90)),
        ("age", np.sort(RANDOM.integers(20, 80, 90))),
        ("cost", RANDOM.choice(90_000, 90, replace=False) + 10_000),
        ("diagnosis", [f"{'CEIJK'[number % 5]}{number + 10}" for number in PATIENT]),
    ],
)
def test_measurements_and_codes_are_kept(header, cells):
    assert names(fit_tree(csv(VISITS.assign(**{header: cells})), "died")) == ["crp", header]


def test_numbers_that_mark_blocks_of_one_outcome_are_an_id_under_any_header():
    table = VISITS.assign(x=PATIENT, died=RANDOM.integers(0, 2, 31)[PATIENT])

    assert noted(fit_tree(table, "died"), "grouped") == ["x"]


@pytest.mark.parametrize("option", ["numeric", "nominal"])
def test_an_option_keeps_a_column_that_looks_like_an_id(option):
    result = fit_tree(VISITS.assign(ID=PATIENT), "died", **{option: ["ID"]})

    assert names(result) == ["crp", "ID"]
    assert bool(result.model.features[1].values) == (option == "nominal")


def test_a_column_cannot_be_both_numeric_and_nominal():
    with pytest.raises(InputError, match="both numeric and nominal"):
        fit_tree(VISITS, "died", numeric=["crp"], nominal=["CRP"])


def test_numeric_reads_numbers_that_are_padded_with_zeros():
    table = pd.DataFrame({"x": [f"{number:05}" for number in range(4, 400, 7)]})
    model = fit_tree(csv(table.assign(y=table["x"] > "00200")), "y", numeric=["x"]).model

    assert [str(rule.conditions[0]) for rule in model.rules()] == ["x ≤ 200", "x > 200"]
    assert model.predict(csv(table.tail(1))).paths == [["x > 200"]]


def test_a_date_that_is_kept_as_a_number_is_cut_at_a_date():
    grown = fit_tree(csv(VISITS.assign(admitted=DAYS)), "died", numeric=["admitted"]).model
    model = load_model(File("tree.json", grown.to_json()))

    assert str(model.rules()[0].conditions[0]) == "admitted ≤ 2020-02-14"
    assert model.predict([{"admitted": "2020/2/14"}, {"admitted": "2020年2月15日"}]).labels == [0, 1]
    with pytest.raises(InputError, match=r'A2.*"soon" is not a date'):
        model.predict(csv(pd.DataFrame({"admitted": ["soon"]})))


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        ({"PATIENT_ID": PATIENT}, {}),
        ({"PATIENT_ID": pd.Series(PATIENT).drop_duplicates().astype("Int64")}, {}),
        ({"住院号": PATIENT}, {"ignore": ["住院号"]}),
        ({"family": PATIENT}, {"group": "family"}),
        ({"site_id": np.arange(90) % 25, "住院号": PATIENT}, {}),
    ],
    ids=["repeated", "on the first row alone", "ignored", "named", "beside another id"],
)
def test_a_patients_rows_are_never_split_between_training_and_testing(cells, options):
    cases = prepare(csv(VISITS.assign(**cells)), ColumnOptions("died", **options))

    assert [feature.name for feature in cases.features] == ["crp"]
    for test in [*folds_of(cases, 10, 0), split_of(cases, "7:3", 0)]:
        assert set(np.bincount(PATIENT[test])) == {0, 3}


def test_grouping_stops_a_tree_from_recognising_patients_by_their_own_values():
    random, patient = np.random.default_rng(1), np.arange(40).repeat(8)
    table = pd.DataFrame(
        {"weight": random.normal(70, 9, 40)[patient], "died": random.integers(0, 2, 40)[patient]}
    )
    options = {"algorithm": "cart"}

    assert fit_tree(table, "died", **options).cross_validation.tree.auc.value > 0.95
    table["patient_id"] = patient
    assert not fit_tree(table, "died", **options).cross_validation.tree.beats_chance
    assert compare_trees(table, "died", splits=[], **options).main[0].auc.value < 0.7


def test_a_bad_cell_is_still_refused_beside_an_id_that_has_one():
    table = VISITS.astype(object).assign(住院号=["A7", *PATIENT[1:]])
    table.loc[4, "crp"] = "3～4"

    with pytest.raises(InputError) as caught:
        fit_tree(csv(table), "died")

    assert [problem.place.cell for problem in caught.value.problems] == ["A6"]


def test_a_job_of_the_first_release_keeps_its_id_and_says_so():
    cases = prepare(VISITS.assign(PATIENT_ID=PATIENT), ColumnOptions("died"), version=1)

    assert [feature.name for feature in cases.features] == ["crp", "PATIENT_ID"]
    assert "An earlier release kept it" in cases.notes[0].text.en


def test_the_classifier_uses_the_columns_that_it_is_given():
    X = VISITS[["crp"]].assign(PATIENT_ID=PATIENT)

    assert C45Classifier().fit(X, VISITS["died"]).feature_importances_.tolist() == [0, 1]


def test_a_legend_below_the_table_is_no_patient_and_no_class():
    lines = [
        "age,outcome",
        *(f"{20 + row % 30},{1 + row % 2}" for row in range(40)),
        ",",
        "outcome:,1 = cured",
        ",2 = died",
    ]

    result = fit_tree(File("legend.csv", "\n".join(lines).encode()), "outcome")

    assert (len(result.cases), result.model.classes) == (40, (1, 2))
