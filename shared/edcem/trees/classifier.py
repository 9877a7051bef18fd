"""C4.5 as a scikit-learn estimator."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from edcem.arrays import Floats
from edcem.trees.cases import Cases
from edcem.trees.estimator_inputs import (
    apply_column,
    as_labels,
    as_table,
    as_weights,
    cell_text,
    checked_classes,
    learn_columns,
    places_by_name,
    plain_numbers,
)
from edcem.trees.fitting import fit
from edcem.trees.kernels.predict_kernels import Descent, descend
from edcem.trees.model import TreeModel
from edcem.trees.nodes import MOST_CLASSES
from edcem.trees.options import TreeOptions

_OPTIONS = [field.name for field in fields(TreeOptions)]


class C45Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A C4.5 decision tree. With the default parameters it is the tree of Weka's J48.

    X may be a DataFrame or an array, with numbers, text, categories, booleans and missing cells as they are.
    A DataFrame's columns are matched by name. Rows with no class are left out. A row of weight w counts
    as w cases, which is what `min_leaf` counts; weights too small for any test are scaled to a mean of 1.
    Every column is used. The parameters are those of `TreeOptions`; `class_weight` may be a dict.

    Attributes: `classes_` (sorted); `model_`, a TreeModel with `rules()` and `save()`;
    `feature_importances_`; `n_features_in_`; `feature_names_in_`; `n_left_out_`.
    """

    def __init__(
        self,
        algorithm: str = "c45",
        pruning: str = "error-based",
        thresholds: str = "observed",
        min_leaf: int = 2,
        confidence: float = 0.25,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        positive: Any = None,
        class_weight: Any = None,
        risk_threshold: float | None = None,
        risk_groups: int | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.pruning = pruning
        self.thresholds = thresholds
        self.min_leaf = min_leaf
        self.confidence = confidence
        self.max_depth = max_depth
        self.max_leaves = max_leaves
        self.positive = positive
        self.class_weight = class_weight
        self.risk_threshold = risk_threshold
        self.risk_groups = risk_groups

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        table, target = as_table(X), str(getattr(y, "name", None) or "class")
        if y is None:
            raise ValueError("C45Classifier requires y to be passed, but the target y is None.")
        labels, weights = as_labels(y), as_weights(sample_weight, len(table))
        if len(labels) != len(table):
            raise ValueError(f"X has {len(table)} rows, but y has {len(labels)}.")
        left_out = 0
        if labels.dtype.kind not in "biuU":
            has_class = ~pd.isna(labels)
            if left_out := len(labels) - int(has_class.sum()):
                table, labels = table[has_class], labels[has_class]
                weights = None if weights is None else weights[has_class]
            labels = checked_classes(labels)
        self.classes_ = np.unique(labels)
        if weights is not None and not weights.all():
            table, labels, weights = table[weights > 0], labels[weights > 0], weights[weights > 0]
        if not len(labels):
            raise ValueError("No row has both a class and a weight above zero.")
        if len(self.classes_) > MOST_CLASSES:
            raise ValueError(
                f"y looks continuous: it has {len(self.classes_):,} classes, over {MOST_CLASSES:,}."
            )

        codes, classes = pd.factorize(labels)
        typed = [label if isinstance(label, int) else cell_text(label) for label in classes.tolist()]
        options = self._options(list(map(str, typed)))
        if weights is not None and weights.sum() < min(2 * options.min_leaf, len(weights)):
            # They are shares, as AdaBoost's are. Taken as numbers of cases, they would allow no test.
            weights = weights / weights.mean()
        features, values = learn_columns(table)
        if np.isinf(values).any():
            raise ValueError("Input X contains infinity.")
        cases = Cases(features, values, target, tuple(typed), codes.astype(np.int32), left_out)
        self.model_ = fit(cases, options, weights).model
        self.n_left_out_, self.n_features_in_ = left_out, len(features)
        self._places = self.classes_.searchsorted(classes)  # of the model's classes, in `classes_`
        self._columns = table.columns.tolist() if isinstance(table, pd.DataFrame) else []
        self.__dict__.pop("feature_names_in_", None)
        if self._columns and all(isinstance(name, str) for name in self._columns):
            self.feature_names_in_ = np.array([feature.name for feature in features], object)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Where classes tie, the one that came first in the training table wins, as in J48."""
        labels = self._descend(X).labels()
        answers: np.ndarray = self.classes_.take(self._places).take(labels)
        return answers

    def predict_proba(self, X: Any) -> Floats:
        descent = self._descend(X)
        if len(self._places) == len(self.classes_):
            return descent.probabilities(self._places.argsort())
        answers = np.zeros((len(descent.stops), len(self.classes_)))  # a class had no weight
        answers[:, self._places] = descent.probabilities()
        return answers

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the information that the tree's tests gain."""
        return self._fitted().importances

    def _fitted(self) -> TreeModel:
        if not hasattr(self, "model_"):
            raise NotFittedError("This C45Classifier is not fitted yet. Call 'fit' first.")
        return self.model_

    def _options(self, classes: list[str]) -> TreeOptions:
        given = {name: getattr(self, name) for name in _OPTIONS}
        if self.positive is not None:
            given["positive"] = cell_text(self.positive)
        if isinstance(self.class_weight, Mapping):
            costs = {cell_text(label): cost for label, cost in self.class_weight.items()}
            if costs.keys() >= set(classes):  # the others are then classes that this fold lacks, not slips
                costs = {label: costs[label] for label in classes}
            given["class_weight"] = costs
        return TreeOptions(**given)

    def _descend(self, X: Any) -> Descent:
        model, table = self._fitted(), as_table(X)
        places = list(range(self.n_features_in_))
        # Names that are not text may be mere positions, so they count only if they are all there.
        if isinstance(X, pd.DataFrame) and (
            hasattr(self, "feature_names_in_") or set(X.columns.tolist()) == set(self._columns)
        ):
            places = places_by_name(table, self._columns)
        elif table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {table.shape[1]} features, "
                f"but C45Classifier is expecting {len(places)} features as input."
            )
        numbers = plain_numbers(table)
        if numbers is not None and not any(model.features[used].values for used in model.used):
            return descend(model.nodes, numbers.T, places)
        frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table)
        names, values = frame.columns.tolist(), np.empty((len(model.used), len(table)))
        for row, used in enumerate(model.used):
            values[row] = apply_column(frame[names[places[used]]].array, model.features[used])
        return descend(model.nodes, values, np.searchsorted(model.used, range(len(places))).tolist())
