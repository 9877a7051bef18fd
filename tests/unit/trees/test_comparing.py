import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from edcem import C45Classifier, InputError, compare_trees, fit_tree
from edcem.trees import baselines
from edcem.trees.cases import Cases
from edcem.trees.example import TARGET, example_table
from edcem.trees.holdout import folds_of, split_of
from edcem.trees.options import CompareOptions
from tests.unit.trees.random_tables import patients


def labelled(labels):
    return Cases((), np.empty((0, len(labels))), "y", tuple(range(max(labels) + 1)), labels)


def test_splits_and_folds_are_stratified_and_seeded():
    labels = np.random.default_rng(0).choice(4, 87, p=[0.5, 0.25, 0.15, 0.1])

    cases = labelled(labels)
    held = [*(split_of(cases, split, 0) for split in CompareOptions().splits), *folds_of(cases, 10, 0)]

    assert [len(test) for test in held[:3]] == [17, 26, 35]
    assert sorted(np.concatenate(held[3:])) == list(range(87))
    for test in held:
        assert (
            np.abs(np.bincount(labels[test], minlength=4) - np.bincount(labels) * len(test) / 87).max() <= 1
        )
    assert np.array_equal(split_of(cases, "8:2", 0), held[0])
    assert not np.array_equal(split_of(cases, "8:2", 1), held[0])


def test_each_figure_is_what_that_model_gives_alone_on_the_same_rows():
    table = example_table()
    X, y = table.drop(columns=TARGET), pd.factorize(table[TARGET])[0]
    test = split_of(labelled(y), "7:3", 0)
    train = X.index.difference(test)
    models = {
        "c45": C45Classifier(),
        "id3": C45Classifier("id3"),
        "cart": C45Classifier("cart"),
        "logistic": make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression(max_iter=1000)),
        "svm": make_pipeline(SimpleImputer(), StandardScaler(), SVC()),
    }

    *results, majority = compare_trees(table, TARGET, splits="7:3", folds=0).document().records()

    for result, (name, model) in zip(results, models.items(), strict=True):
        predicted = model.fit(X.loc[train], y[train]).predict(X.loc[test])
        interval = binomtest(result["test_correct"], len(test)).proportion_ci(method="wilson")
        assert result["model"] == name
        assert result["confusion"] == confusion_matrix(y[test], predicted).tolist()
        assert result["train_accuracy"] == model.score(X.loc[train], y[train])
        assert result["sensitivity"]["malignant"] == recall_score(y[test], predicted, pos_label=0)
        assert result["specificity"]["malignant"] == recall_score(y[test], predicted, pos_label=1)
        assert (result["low"], result["high"]) == pytest.approx(tuple(interval))
    assert majority["test_accuracy"] == y[test].mean()


def noise(rows):
    random = np.random.default_rng(0)
    table = {"x": random.normal(size=rows) * 1e200, "k": random.choice(["p", "q", None], rows), "empty": None}
    return pd.DataFrame({**table, "y": ["rare", *random.choice(["a", "b"], rows - 1)]})


def test_a_tree_that_learnt_nothing_is_called_no_better_than_the_baseline():
    result = compare_trees(noise(60), "y", splits=[], folds=3, algorithm="cart")

    assert [note.code for note in result.notes] == ["rare-class", "no-better-than-baseline"]
    assert result.to_frame().index[0] == ("3-fold", "cart")
    assert set(result.to_frame()["test_rows"]) == {60}
    assert set(result.to_frame()["train_rows"]) == {120}


def test_an_svm_learns_from_a_sample_of_a_large_table_and_says_so(monkeypatch):
    monkeypatch.setitem(baselines.MOST_ROWS, "svm", 20)

    result = compare_trees(noise(60), "y", splits="1:1", folds=0)

    assert result.to_frame()["train_rows"].tolist() == [30, 30, 30, 30, 20, 30]
    assert ("sampled", "svm") in [(note.code, note.subject) for note in result.notes]


def test_a_fold_that_trains_on_one_class_still_gets_figures():
    result = compare_trees(pd.DataFrame({"x": [1, 2, 3, 4], "y": list("aaab")}), "y", splits=[], folds=4)

    assert set(result.to_frame()["test_correct"]) == {3}


@pytest.mark.parametrize(
    "options", [{"splits": "8-2"}, {"splits": "8:0"}, {"folds": 1}, {"splits": "", "folds": 0}]
)
def test_a_bad_way_to_hold_rows_back_is_refused(options):
    with pytest.raises(InputError, match="Must be"):
        CompareOptions(**options)


def test_more_folds_than_rows_is_refused():
    with pytest.raises(InputError, match="10 rows"):
        compare_trees(noise(9), "y")


def test_too_many_classes_for_an_svm_are_refused():
    with pytest.raises(InputError, match="at most 100"):
        compare_trees(pd.DataFrame({"x": 1, "y": [f"c{row % 101}" for row in range(300)]}), "y")


def test_models_that_differ_only_by_noise_have_no_best():
    result = compare_trees(patients(300, 0.4, 0), "AKI", splits=[], folds=5)

    assert result.best is None
    assert "No model's AUC is clearly above chance" in result.conclusion.en


def test_models_that_are_equally_good_have_no_best():
    result = compare_trees(
        patients(200, 0.4, 1).assign(AKI=lambda rows: rows["ward"] == "ICU"), "AKI", folds=3
    )

    assert result.best is None
    assert "No model can be called the best" in result.conclusion.en


def test_a_clear_lead_in_auc_is_named_even_where_accuracy_ties_the_baseline():
    result = compare_trees(patients(900, 0.08, 1), "AKI", splits=[], folds=5)

    assert result.best == "logistic"
    assert "No model's accuracy is clearly above that" in result.conclusion.en


def test_the_trees_figures_are_those_of_its_own_summary():
    table, options = patients(300, 0.2, 2), {"class_weight": "balanced"}

    tree, *_, logistic, _, _ = compare_trees(table, "AKI", splits=[], **options).results

    own = fit_tree(table, "AKI", **options).cross_validation
    assert (tree.auc, tree.accuracy, logistic.auc) == (own.tree.auc, own.tree.accuracy, own.logistic.auc)
