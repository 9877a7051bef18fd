"""A tree's figures on rows that were held back from its training."""

from dataclasses import dataclass, replace

import numpy as np

from edcem.arrays import Integers
from edcem.kernels import in_threads
from edcem.trees import baselines
from edcem.trees.builder import learn
from edcem.trees.cases import Cases
from edcem.trees.estimates import STRICT_Z
from edcem.trees.holdout import folds_of, others_than, stratified_share
from edcem.trees.kernels.predict_kernels import descend
from edcem.trees.options import TreeOptions
from edcem.trees.performance import MOST_MEASURED_CLASSES, Performance, measure, measured_classes
from edcem.trees.tree import Tree

FOLDS = 10
_FEWEST_ROWS = 10
_MOST_ROWS, _MOST_CELLS, _LEAST_SAMPLE = 20_000, 200_000, 1000
_SIGNIFICANT = 0.01  # stricter than usual, since folds share their training rows


@dataclass(frozen=True, eq=False)
class CrossValidation:
    folds: int
    tree: Performance
    logistic: Performance | None  # on the same folds, for reference; None for many classes
    chosen: Integers  # by feature: how many of the folds' trees test it


@dataclass(frozen=True, slots=True)
class AccuracyTest:
    accuracy: float
    chance: float  # the accuracy of always answering the commonest class
    p_value: float  # one-sided and binomial

    @property
    def beats_chance(self) -> bool:
        return self.p_value < _SIGNIFICANT


def cross_validate(cases: Cases, tree: Tree) -> CrossValidation | None:
    """The figures of trees grown as this one was, on rows held back. None if there are too few rows.

    A large table is sampled first.
    """
    options, positive = tree.options, tree.nodes.rule.positive
    most = max(_LEAST_SAMPLE, min(_MOST_ROWS, _MOST_CELLS // max(len(cases.features), len(cases.classes))))
    if len(cases) > most and cases.independent > FOLDS:
        share = max(most / len(cases), FOLDS / cases.independent)
        cases = cases.take(stratified_share(cases, share, 0))
        options = replace(options, min_leaf=max(min(options.min_leaf, 2), round(options.min_leaf * share)))
    if len(cases) < _FEWEST_ROWS or cases.independent < 2 or np.count_nonzero(cases.totals) < 2:
        return None
    folds, measured = folds_of(cases, min(FOLDS, cases.independent), 0), measured_classes(cases, positive)
    options = with_positive_named(options, cases, positive)
    predicted, risks = np.empty((2, len(cases)), np.int64), np.empty((2, len(cases), len(measured)))
    with_logistic = len(cases.classes) <= MOST_MEASURED_CLASSES

    def test_fold(test: Integers) -> list[int]:
        train = others_than(cases, test)
        nodes = learn(cases.take(train), options)
        descent = descend(nodes, cases.values.take(test, axis=1))
        predicted[0, test], risks[0, test] = descent.labels(), descent.probabilities(measured)
        if with_logistic:
            predicted[1, test], chances = baselines.logistic(cases, train, nodes.rule, 0).predict(test)
            risks[1, test] = chances[:, measured]
        return nodes.used

    with baselines.shared_settings():
        used = [feature for tested in in_threads(test_fold, folds) for feature in tested]
    return CrossValidation(
        len(folds),
        measure(cases, predicted[0], risks[0], positive, STRICT_Z),
        measure(cases, predicted[1], risks[1], positive, STRICT_Z) if with_logistic else None,
        np.bincount(np.array(used, np.int64), minlength=len(cases.features)),
    )


def with_positive_named(options: TreeOptions, cases: Cases, positive: int | None) -> TreeOptions:
    """The options with the positive class named, so that a threshold is on the same risk in every fold."""
    if positive is None or options.risk_threshold is None:
        return options
    return replace(options, positive=str(cases.classes[positive]))


def accuracy_against_chance(cases: Cases, options: TreeOptions, folds: int = 5) -> AccuracyTest:
    """A tree's cross-validated accuracy, tested against that of always answering the commonest class."""
    from scipy.special import bdtrc

    rows, right = len(cases), 0
    for test in folds_of(cases, folds, 0):
        nodes = learn(cases.take(others_than(cases, test)), options)
        right += int((descend(nodes, cases.values.take(test, axis=1)).labels() == cases.labels[test]).sum())
    chance = float(cases.totals.max() / rows)
    return AccuracyTest(right / rows, chance, float(bdtrc(right - 1, rows, chance)))
