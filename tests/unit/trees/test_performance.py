"""The figures by which a tree is judged, and what is said of them."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import cross_val_predict

from edcem import C45Classifier, fit_tree
from edcem.trees import cross_validation
from edcem.trees.cases import Cases
from edcem.trees.cross_validation import accuracy_against_chance
from edcem.trees.estimates import auc, proportion
from edcem.trees.fitting import fit
from edcem.trees.holdout import folds_of, others_than
from edcem.trees.options import TreeOptions
from tests.unit.trees.random_tables import patients


def cross_validated(result, X, y, method):
    splits = [(others_than(result.cases, test), test) for test in folds_of(result.cases, 10, 0)]
    return cross_val_predict(C45Classifier(), X, y, cv=splits, method=method)


@pytest.fixture(scope="module")
def common():
    """A fit to a common outcome, its figures, and scikit-learn's predictions on the same folds."""
    table = patients(600, 0.35, 3)
    result, X, y = fit_tree(table, "AKI"), table.drop(columns="AKI"), table["AKI"] == "yes"
    risks, called = (
        cross_validated(result, X, y, "predict_proba")[:, 1],
        cross_validated(result, X, y, "predict"),
    )
    return result.document().head["cross_validation"], y.to_numpy(), risks, called


def test_the_auc_and_its_interval_are_those_of_hanley_and_mcneils_ct_ratings():
    """Table I of their 1982 paper; the limits are DeLong's, as Stata's roctab gives them."""
    normal, abnormal = np.repeat(range(5), [33, 6, 6, 11, 2]), np.repeat(range(5), [3, 2, 2, 11, 33])

    area = auc(np.arange(109) >= 58, np.append(normal, abnormal))

    assert (area.value, area.low, area.high) == pytest.approx((0.89317, 0.83295, 0.95339), abs=5e-6)


def test_a_perfect_auc_on_three_events_is_not_called_certain():
    assert auc(np.arange(9) > 5, np.arange(9.0)).low < 0.5


def test_one_event_or_two_groups_cannot_show_that_a_tree_beats_chance():
    risks = np.arange(100.0)

    assert auc(risks == 90, risks).low < 0.5
    assert auc(risks % 10 > 4, risks % 10 + risks % 7, np.arange(100) % 2).low < 0.5


def test_the_cross_validated_figures_are_scikit_learns(common):
    found, y, risks, called = common

    assert found["auc"] == pytest.approx(metrics.roc_auc_score(y, risks))
    assert found["brier"] == pytest.approx(metrics.brier_score_loss(y, risks))
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(y, called))
    assert found["sensitivity"] == pytest.approx(metrics.recall_score(y, called))
    assert found["specificity"] == pytest.approx(metrics.recall_score(~y, ~called))
    assert found["ppv"] == pytest.approx(metrics.precision_score(y, called))
    assert found["npv"] == pytest.approx(metrics.precision_score(~y, ~called))
    wilson = binomtest(int((y & called).sum()), int(y.sum())).proportion_ci(method="wilson")
    assert found["intervals"]["sensitivity"] == pytest.approx(list(wilson))


def test_the_curves_are_scikit_learns(common):
    found, y, risks, _ = common
    (event,), (observed, predicted) = (
        found["by_class"],
        calibration_curve(y, risks, n_bins=10, strategy="quantile"),
    )

    assert metrics.auc(event["roc"]["x"], event["roc"]["y"]) == pytest.approx(found["auc"], abs=1e-5)
    assert [point["observed"] for point in event["calibration"]] == pytest.approx(observed)
    assert [point["predicted"] for point in event["calibration"]] == pytest.approx(predicted)


def test_net_benefit_is_true_positives_less_weighted_false_positives(common):
    found, y, risks, _ = common
    treated = risks >= 0.3

    expected = ((treated & y).sum() - (treated & ~y).sum() * 0.3 / 0.7) / len(y)

    assert found["by_class"][0]["net_benefit"][29] == pytest.approx(expected, abs=1e-6)


def test_with_three_classes_each_is_set_against_the_rest():
    table = patients(300, 0.4, 3)
    X, y = table.drop(columns="AKI"), table["AKI"].where(table["age"] < 70, "old")
    result = fit_tree(X.assign(AKI=y), "AKI")

    found = result.document().head["cross_validation"]

    risks = cross_validated(result, X, y, "predict_proba")
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(y, risks, multi_class="ovr"))
    assert {one["label"] for one in found["by_class"]} == {"yes", "no", "old"}
    assert found["sensitivity"] is None
    assert "mean AUC" in result.conclusion.en


def test_a_class_of_two_rows_does_not_drag_down_the_mean_auc():
    table = pd.DataFrame({"x": [0] * 20 + [1] * 22, "y": ["a"] * 20 + ["b"] * 20 + ["c"] * 2})

    assert fit_tree(table, "y").cross_validation.tree.auc.value > 0.95


def test_repeating_each_patients_row_does_not_narrow_the_intervals():
    random = np.random.default_rng(0)
    events = random.random(80) < 0.4
    risks, groups = events + random.normal(size=80), np.arange(80).repeat(5)

    for once, repeated in (
        (auc(events, risks), auc(events[groups], risks[groups], groups)),
        (proportion(risks > 0.5, events), proportion(risks[groups] > 0.5, events[groups], groups)),
    ):
        assert (repeated.value, repeated.low, repeated.high) == pytest.approx(
            (once.value, once.low, once.high)
        )


def test_a_tree_that_is_right_only_as_the_baseline_is_says_so_first():
    summary = fit_tree(patients(900, 0.08, 0.7), "AKI").document().head["summary"]

    assert summary["accuracy"] > 0.9
    assert summary["conclusion"].startswith("The tree is no better than chance")
    assert f"{summary['baseline_accuracy']:.1%} for always answering" in summary["conclusion"]
    assert not summary["beats_chance"]


def test_pure_noise_is_seldom_said_to_beat_chance(monkeypatch):
    monkeypatch.setattr(cross_validation, "MOST_MEASURED_CLASSES", 0)  # no logistic regression
    random = np.random.default_rng(0)
    tables = [
        Cases.of(random.integers(0, 4, (6, 60)), "abcdef", random.integers(0, 2, 60)) for _ in range(100)
    ]

    assert sum(fit(cases).cross_validation.tree.beats_chance for cases in tables) <= 5


def test_a_tiny_table_is_called_untested():
    assert "untested" in fit_tree(pd.DataFrame({"x": [1, 2, 3, 4], "y": list("aabb")}), "y").conclusion.en


def test_fitting_alone_runs_no_cross_validation():
    assert "cross_validation" not in vars(fit_tree(patients(100, 0.4, 2), "AKI"))


def test_a_large_table_is_cross_validated_on_a_stratified_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(cross_validation, "_MOST_ROWS", 1000)
    result = fit_tree(patients(4000, 0.1, 3), "AKI")

    assert result.cross_validation.tree.by_class[0].rows == pytest.approx(
        result.cases.totals.min() / 4, abs=1
    )
    assert "from a sample of 1,000 rows" in result.conclusion.en


def test_importance_counts_the_folds_that_chose_each_variable():
    table = patients(200, 0.4, 1).assign(AKI=lambda rows: rows["age"] > 60)

    assert fit_tree(table, "AKI").document().head["importance"] == [{"name": "age", "share": 1, "folds": 10}]


def test_the_characteristics_are_those_that_pandas_gives_by_class():
    table = patients(200, 0.3, 1)
    table.loc[:6, "trough"] = table.loc[3:4, "ward"] = None

    described = fit_tree(table, "AKI").document().head["characteristics"]

    parts = [table, *(table[table["AKI"] == label] for label in described["classes"])]
    found = {variable["name"]: variable for variable in described["variables"]}
    for at, part in enumerate(parts):
        assert found["trough"]["quartiles"][at] == pytest.approx(
            part["trough"].quantile([0.25, 0.5, 0.75]).tolist()
        )
        assert found["trough"]["sd"][at] == pytest.approx(part["trough"].std())
        assert [found[name]["missing"][at] for name in found] == part[list(found)].isna().sum().tolist()
        assert {one["value"]: one["rows"][at] for one in found["ward"]["values"]} == dict(
            part["ward"].value_counts()
        )


@pytest.mark.parametrize("has_signal", [True, False])
def test_accuracy_is_tested_against_chance_binomially(has_signal):
    random = np.random.default_rng(1)
    values = random.normal(size=(3, 45))
    labels = (values[0] if has_signal else random.random(45)).argsort().argsort() // 15

    found = accuracy_against_chance(Cases.of(values, "abc", labels), TreeOptions())

    assert found.p_value == pytest.approx(binomtest(round(45 * found.accuracy), 45, 1 / 3, "greater").pvalue)
    assert found.beats_chance == has_signal
