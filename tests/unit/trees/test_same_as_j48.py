"""The tree is J48's: on the reference sets, and on random tables that Weka is run on."""

import json

import numpy as np
import pandas as pd
import pytest

from benchmarks import j48
from edcem.trees.api import fit_tree
from edcem.trees.classifier import C45Classifier
from edcem.trees.fitting import fit
from edcem.trees.options import TreeOptions
from edcem.trees.prediction import predict
from tests.unit.trees.random_tables import random_cases

UCI = (
    "breast-w cmc colic dermatology heart-c heart-h heart-statlog hepatitis hypothyroid iris labor sick "
    "soybean vote"
)
CORNERS = "all-many-valued fractional-error largest-child-tie many-valued zero-gain"
SETS = [*UCI.split(), *(f"corners/{name}" for name in CORNERS.split())]


def assert_same_tree(flat, nested):
    waiting = [(flat[0], nested)]
    while waiting:
        ours, theirs = waiting.pop()
        for key in ("label", "feature", "values"):
            assert ours.get(key) == theirs.get(key)
        assert ours.get("threshold", 0) == pytest.approx(theirs.get("threshold", 0), rel=1e-6)
        assert list(ours["counts"]) == list(theirs["counts"])
        assert np.allclose(list(ours["counts"].values()), list(theirs["counts"].values()), 0, 1e-4)
        children = [flat[child] for child in ours.get("children", [])]
        waiting += zip(children, theirs.get("children", []), strict=True)


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize(("pruning", "suffix"), [("error-based", "tree"), ("none", "unpruned")])
def test_reference_sets_give_the_trees_of_j48(reference_data, name, pruning, suffix):
    path = reference_data / "trees/data" / f"{name}.csv"
    expected = json.loads(path.with_suffix(f".{suffix}.json").read_text("utf-8"))
    frame = pd.read_csv(path, dtype=object, keep_default_na=False, na_values=[""])
    for column in frame:
        numbers = pd.to_numeric(frame[column], errors="coerce")
        frame[column] = numbers if numbers.count() == frame[column].count() else frame[column]

    from_file = fit_tree(path, frame.columns[-1], pruning=pruning).model
    from_frame = C45Classifier(pruning=pruning).fit(frame.iloc[:, :-1], frame.iloc[:, -1]).model_

    assert_same_tree(from_file.to_dict()["tree"], expected)
    assert_same_tree(from_frame.to_dict()["tree"], expected)


def branches(tree):
    """As J48 prints them."""
    found, waiting = [], [(0, -1, None)]
    while waiting:
        node, depth, branch = waiting.pop()
        entry = tree[node]
        found += [(depth, *branch, "children" not in entry)] if branch else []
        for way, child in reversed(list(enumerate(entry.get("children", [])))):
            waiting.append(
                (child, depth + 1, (int(entry["feature"][1:]), None if way else entry.get("threshold")))
            )
    return found


SETTINGS = {
    "": TreeOptions(),
    "-U": TreeOptions(pruning="none"),
    "-C 0.5 -M 3": TreeOptions(confidence=0.5, min_leaf=3),
}


@pytest.mark.skipif(not j48.is_installed(), reason="Weka is not installed")
def test_random_tables_give_the_trees_and_probabilities_of_j48():
    jobs = [(random_cases(seed), flags) for seed in range(40) for flags in SETTINGS]

    outcomes = j48.run(jobs)

    assert sum(len(outcome.branches) > 20 for outcome in outcomes) > 30
    for (cases, flags), outcome in zip(jobs, outcomes, strict=True):
        model = fit(cases, SETTINGS[flags]).model
        assert branches(model.to_dict()["tree"]) == outcome.branches
        assert np.allclose(predict(model, cases).probabilities, outcome.probabilities, 0, 1e-6)
