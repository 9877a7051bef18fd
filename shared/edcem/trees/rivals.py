"""scikit-learn's logistic regression and SVM, filled and scaled by their own training rows alone."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from edcem.arrays import Floats, Integers
from edcem.trees.cases import Cases

MOST_ROWS = {"logistic": 100_000, "svm": 3_000}  # an SVM's time grows with the square of its rows
_MOST_VALUES = 50  # a nominal feature's commonest values get a column each
_CELLS_PER_BLOCK = 2_000_000


@contextmanager
def quiet() -> Iterator[None]:
    """Warning filters belong to the process, so they are set once, outside the threads."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield


def fitted(
    cases: Cases, train: Integers, seed: int
) -> Iterator[tuple[str, Callable[[Integers], Integers], Integers]]:
    """Each rival's name, its predictions for given rows, and the rows that it learnt from."""
    from sklearn.dummy import DummyClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import SVC

    for name, model in (("logistic", LogisticRegression(max_iter=1000)), ("svm", SVC())):
        seen = train
        if len(train) > MOST_ROWS[name]:
            seen = np.sort(np.random.RandomState(seed).permutation(train)[: MOST_ROWS[name]])
        encode, labels = _encoder(cases, seen), cases.labels[seen]
        chosen = (model if labels.min() < labels.max() else DummyClassifier()).fit(encode(seen), labels)
        yield name, partial(_predict, chosen, encode), seen


def _predict(model: Any, encode: Callable[[Integers], Floats], rows: Integers) -> Integers:
    blocks = np.array_split(rows, 1 + len(rows) * model.n_features_in_ // _CELLS_PER_BLOCK)
    return np.concatenate([model.predict(encode(block)) for block in blocks if len(block)])


def _encoder(cases: Cases, seen: Integers) -> Callable[[Integers], Floats]:
    """A number is standardised, and its gaps get the mean. A value gets a 0/1 column, and a gap gets none."""
    numeric = [place for place, feature in enumerate(cases.features) if not feature.values]
    block = cases.values[np.ix_(numeric, seen)]
    known = np.maximum((block == block).sum(axis=1, keepdims=True), 1)
    size = np.abs(np.nan_to_num(block)).max(axis=1, keepdims=True)
    size[size == 0] = 1  # dividing by it first keeps the squares from overflowing
    mean = np.nansum(block / size, axis=1, keepdims=True) / known
    spread = np.sqrt(np.nansum((block / size - mean) ** 2, axis=1, keepdims=True) / known)
    spread[spread < 1e-14] = np.inf
    common = {}
    for place, feature in enumerate(cases.features):
        if feature.values:
            codes = cases.values[place, seen]
            counts = np.bincount(codes[codes == codes].astype(np.int64))
            commonest = np.argsort(-counts, kind="stable")[:_MOST_VALUES]
            common[place] = commonest[counts[commonest] > 1, None]

    def encode(rows: Integers) -> Floats:
        numbers = np.nan_to_num((cases.values[np.ix_(numeric, rows)] / size - mean) / spread)
        columns = np.vstack(
            [numbers, *(cases.values[place, rows] == codes for place, codes in common.items())]
        )
        return np.ascontiguousarray(columns.T) if len(columns) else np.zeros((len(rows), 1))

    return encode
