"""Tables as people keep them, to learn from and to predict."""

import json

import numpy as np
import pandas as pd
import pytest

from edcem import InputError, fit_tree, load_model
from edcem.documents.document import Document
from edcem.files import File
from edcem.reports.drawing.dot import tree_dot
from edcem.reports.tree_drawing import tree_svg
from edcem.trees.cases import Cases
from edcem.trees.example import TARGET, example_table
from edcem.trees.fitting import fit
from edcem.trees.new_rows import prepare_new
from edcem.trees.options import ColumnOptions
from edcem.trees.prediction import predict
from edcem.trees.preparing import prepare

COLOURS = pd.DataFrame({"colour": ["red"] * 6 + ["blue"] * 3, "y": ["stop"] * 6 + ["go"] * 3})


def csv(frame):
    return File("table.csv", frame.to_csv(index=False).encode())


def codes(notes):
    return [note.code for note in notes]


def test_a_value_not_seen_in_training_is_unknown_and_still_gets_a_class():
    result = fit_tree(COLOURS, "y").model.predict([{"colour": "green"}, {"colour": "blue"}])

    assert result.labels == ["stop", "go"]
    assert result.probabilities == pytest.approx(np.array([[2 / 3, 1 / 3], [0, 1]]))
    assert result.paths == [["colour = ?"], ["colour = blue"]]
    assert '"green"' in str(result.cases.notes[0])


def test_values_are_matched_loosely_unless_training_told_them_apart():
    genotypes = ["AA", "Aa", "aa"] * 5
    model = fit_tree(pd.DataFrame({"genotype": genotypes, "y": list("pqr") * 5}), "y").model

    assert model.predict([{"genotype": "aa"}, {"genotype": "Aa"}]).labels == ["r", "q"]
    assert fit_tree(COLOURS, "y").model.predict([{"colour": " Blue"}]).paths == [["colour = blue"]]


def test_a_row_that_lacks_every_tested_column_is_still_predicted():
    new = pd.DataFrame({"patient": ["p1", "p2", "p3", "p4"], "colour": [None, "blue", None, None], "age": 50})

    for source in (new, csv(new), csv(new[["patient", "colour"]]), new[["colour"]]):
        assert fit_tree(COLOURS, "y").model.predict(source).labels == ["stop", "go", "stop", "stop"]


@pytest.mark.parametrize(
    ("first", "second"),
    [(1, 2), (-1, 10), ("1", "2"), ("01", "02"), (True, False), ("1.5", "2.5"), ("是", "否")],
)
def test_classes_come_back_as_they_were_typed(first, second, tmp_path):
    table = COLOURS.assign(y=[first] * 6 + [second] * 3)
    fit_tree(table, "y").model.save(tmp_path / "model.json")

    labels = load_model(tmp_path / "model.json").predict(table).labels

    assert labels == table["y"].tolist()
    assert {type(label) for label in labels} == {type(first)}


def test_integer_classes_in_a_file_or_beside_gaps_stay_integers():
    table = COLOURS.assign(y=[1] * 5 + [None] + [4] * 3)

    for source in (table, csv(table), csv(table.astype({"y": "Int64"}))):
        assert json.dumps(fit_tree(source, "y").model.classes) == "[1, 4]"


def test_columns_are_matched_by_name_and_a_missing_one_is_named():
    table = example_table()
    model = fit_tree(table, TARGET).model

    assert model.predict(table[table.columns[::-1]]).labels == model.predict(table).labels
    with pytest.raises(InputError, match="worst area"):
        model.predict(table.drop(columns="worst area"))


def test_names_and_values_may_hold_anything():
    values = ['a, "b"', "a", "a b <c>", "<", "a, b"]
    table = pd.DataFrame({"x": 0, 'x, "y" < z': values * 4, "x, y": "k", "the <class>": values * 4})

    model = load_model(File("model.json", fit_tree(csv(table), "the <class>").model.to_json()))

    assert model.predict(csv(table)).labels == values * 4
    assert [str(rule.conditions[0]) for rule in model.rules()] == [
        f'x, "y" < z = {value}' for value in values
    ]


@pytest.mark.parametrize("threshold", [0.1 + 0.2, 1 / 3, 123456789.123, 1e-7])
def test_a_value_equal_to_a_threshold_goes_the_same_way_everywhere(threshold):
    above = float(np.nextafter(threshold, np.inf))
    table = pd.DataFrame({"x": [threshold] * 3 + [above] * 3, "y": list("aaabbb")})
    model = load_model(File("model.json", fit_tree(table, "y").model.to_json()))

    assert model.predict(csv(table)).labels == list("aaabbb")
    assert [str(rule.conditions[0]) for rule in model.rules()] == [f"x ≤ {threshold!r}", f"x > {threshold!r}"]
    assert f"≤ {threshold!r}<" in tree_svg(model)
    assert f'"≤ {threshold!r}"' in tree_dot(model)


def test_a_threshold_of_percentages_is_shown_as_one():
    table = pd.DataFrame({"rate": ["5%", "20%", "57.3%", "60%", "70%", "80%"], "y": list("aaabbb")})
    model = fit_tree(csv(table), "y").model

    assert str(model.rules()[0]) == "If rate ≤ 57.3%, then a (support 3, accuracy 100.0%)."
    assert model.predict([{"rate": "57.3%"}, {"rate": "57.4%"}]).labels == ["a", "b"]


def test_rows_with_no_class_are_left_out_and_counted():
    blank = pd.DataFrame({"colour": ["mauve", "blue"], "y": None})

    result = fit_tree(pd.concat([blank, COLOURS], ignore_index=True), "y")

    assert result.model.id == fit_tree(COLOURS, "y").model.id
    assert result.document().head["summary"]["left_out"] == 2
    assert codes(result.notes) == ["no-class"]


@pytest.mark.parametrize(
    "table",
    [
        {"x": [1], "y": ["a"]},
        {"x": [1, 5, 2, 5, 3], "y": list("aaaaa")},
        {"x": [None] * 5, "y": list("aabab")},
        {"y": list("aabab")},
    ],
    ids=["one row", "one class", "an empty column", "no features"],
)
def test_the_smallest_tables_give_a_leaf(table):
    result = fit_tree(pd.DataFrame(table), "y")

    assert [(rule["conditions"], rule["label"]) for rule in result.document().records()] == [([], "a")]
    assert result.model.predict([{"z": 1}, {"z": 2}]).labels == ["a", "a"]
    assert tree_svg(result.model).count("data-node") == 1


@pytest.mark.parametrize("algorithm", ["c45", "id3", "cart"])
def test_a_text_column_that_differs_in_every_row_is_never_split_on(algorithm):
    table = pd.DataFrame({"name": [f"patient {letter}" for letter in "abcdefghijkl"], "y": list("ab" * 6)})

    result = fit_tree(table, "y", algorithm=algorithm, min_leaf=1, pruning="none")

    assert result.model.used == []
    assert codes(result.notes) == ["identifier", "one-leaf"]


@pytest.mark.parametrize("target", [np.linspace(0, 1, 9), np.arange(200) % 60 + 20, np.arange(999) % 30 / 10])
def test_a_target_that_looks_continuous_is_refused_with_the_reason(target):
    with pytest.raises(InputError, match=r'column "y".*looks continuous.*different values'):
        fit_tree(pd.DataFrame({"x": 1, "y": target}), "y")


def test_numbers_that_are_codes_can_be_read_as_nominal_in_their_own_place():
    table = pd.DataFrame({"age": 50, "site": [1, 2, 3] * 5, "y": list("aba" * 5)})

    model = fit_tree(table, "y", nominal=["site"]).model

    assert [feature.name for feature in model.features] == ["age", "site"]
    assert model.predict([{"site": 2}, {"site": 3.0}]).labels == ["b", "a"]


def test_true_and_false_split_two_ways_as_booleans_or_as_words():
    table = COLOURS.assign(colour=COLOURS["colour"] == "red")

    for source in (table, table.assign(colour=table["colour"].map({True: "TRUE", False: "FALSE"}))):
        model = fit_tree(source, "y").model
        for cells in ([True, False], ["true", "false"], ["是", "否"], [1, 0]):
            assert model.predict(pd.DataFrame({"colour": cells})).labels == ["stop", "go"]


def test_a_row_of_groups_above_the_header_does_not_change_the_tree():
    plain = "age,size,y\n" + "30,1,a\n" * 3 + "60,1,b\n" * 3
    grouped = File("grouped.csv", f"patient,,outcome\n{plain}".encode())

    assert fit_tree(grouped, "y").model.id == fit_tree(File("plain.csv", plain.encode()), "y").model.id


def test_stages_give_the_same_documents_through_their_packed_forms():
    table = example_table().assign(id=lambda frame: [f"case {row}" for row in frame.index])
    direct = fit_tree(table, TARGET)

    staged = fit(Cases.unpack(prepare(table, ColumnOptions(TARGET)).pack()))
    predicted = predict(staged.model, Cases.unpack(prepare_new(table, staged.model, ["id"]).pack()))

    assert Document.unpack(staged.document().pack()).to_dict() == direct.document().to_dict()
    items = Document.unpack(predicted.document().pack()).records()
    assert items == direct.model.predict(table, ["id"]).document().records()
    assert [item["id"] for item in items] == table["id"].tolist()
    assert (
        sum(item["label"] == label for item, label in zip(items, table[TARGET], strict=True))
        == direct.correct
    )


def test_85_percent_is_refused_by_a_tree_that_learned_from_a_bare_85():
    def tree(scale):
        return fit_tree([{"ef": ef * scale, "class": ef > 50} for ef in (30, 40, 60, 70)], "class").model

    assert tree(0.01).predict([{"ef": "65%"}]).labels == [True]
    with pytest.raises(InputError, match="Remove the % signs"):
        tree(1).predict([{"ef": "65%"}])


def test_the_library_takes_a_layout_as_evaluate_does():
    across = File("t.csv", b"age,1,2,8,9\nsex,m,f,m,f\nclass,a,a,b,b\n")
    with pytest.raises(InputError, match="`transpose`"):
        fit_tree(across, "class")
    model = fit_tree(across, "class", transpose=True).model
    assert model.predict(across, transpose=True).labels == list("aabb")


def test_several_tables_are_refused_and_not_read_in_part():
    frame = pd.DataFrame({"x": [1, 2, 8, 9], "class": list("aabb")})
    model = fit_tree([frame], "class").model
    for work in (lambda tables: fit_tree(tables, "class"), model.predict):
        with pytest.raises(InputError, match="one table"):
            work([frame, frame])
