"""What scikit-learn's callers pass to `C45Classifier`, as a tree's features, values, labels and weights."""

import re
import warnings
from collections.abc import Hashable, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from edcem.arrays import Floats
from edcem.language import Text, listed, quoted
from edcem.problems import InputError
from edcem.trees.cases import Feature

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_NUMERAL = re.compile(r"-?\d*\.?\d+")
_FEW_VALUES = 20
_SAMPLE_VALUES = 200


def as_table(X: Any) -> Any:
    """A DataFrame, or an array of numbers."""
    if isinstance(X, pd.DataFrame):
        if not X.columns.is_unique:
            raise ValueError(f"X has repeated columns: {listed(X.columns[X.columns.duplicated()]).en}.")
        if X.size:
            return X
    elif isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
        X = np.array(X, object)  # numpy would turn the numbers among the text into text
    array = check_array(X, dtype=None, ensure_all_finite=False)
    return array if array.dtype.kind in "fiu" else pd.DataFrame(array)


def as_labels(y: Any) -> np.ndarray:
    """The classes as one array, each of the type that it was given in."""
    labels = np.asarray(y)
    if labels.dtype.kind == "f" and isinstance(y, pd.Series) and not isinstance(y.dtype, np.dtype):
        labels = np.asarray(y.astype(object))  # numpy would turn the integers around a gap into floats
    if labels.dtype.kind == "U" and isinstance(y, list | tuple):
        labels = np.array(y, object)  # numpy would turn a NaN among the text into "nan"
    return labels if labels.ndim == 1 else column_or_1d(labels, warn=True)


def checked_classes(labels: np.ndarray) -> np.ndarray:
    """The labels, with numbers as numbers. Raises ValueError if they are no classes."""
    distinct = pd.unique(labels)
    if labels.dtype == object:
        if all(isinstance(label, str) for label in distinct):
            return labels
        if all(isinstance(label, Real | np.bool_) for label in distinct):
            labels, distinct = np.array(labels.tolist()), np.array(distinct.tolist())
    if distinct.dtype.kind == "f" and np.isinf(distinct).any():
        raise ValueError("Input y contains infinity.")
    if len(distinct):
        check_classification_targets(distinct.repeat(3))  # it warns when most labels are distinct
    return labels


def as_weights(sample_weight: Any, rows: int) -> Floats | None:
    """A weight for each row; None if none were given."""
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, np.float64)
    weights = np.full(rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (rows,) or not ((weights >= 0) & (weights < 1e15)).all():
        raise ValueError(f"sample_weight must hold {rows} numbers that are at least 0 and below 1e15.")
    return weights


def plain_numbers(table: Any) -> Floats | None:
    """The table as one array, if it is all plain numbers."""
    if isinstance(table, pd.DataFrame) and not all(
        isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in table.dtypes.tolist()
    ):
        return None
    return np.asarray(table, np.float64)


def learn_columns(table: Any) -> tuple[tuple[Feature, ...], Floats]:
    """The features of a training table, and their values, (features, rows)."""
    if isinstance(table, np.ndarray):
        return tuple(Feature(f"x{place}") for place in range(table.shape[1])), np.asarray(table, np.float64).T
    features = [Feature(name if isinstance(name, str) else f"x{name}") for name in table.columns.tolist()]
    if (numbers := plain_numbers(table)) is not None:
        return tuple(features), numbers.T
    values = np.empty(table.shape[::-1])
    for place, (name, series) in enumerate(table.items()):
        column = series.array
        if (kind := column.dtype.kind) in "mMc":
            raise ValueError(f"Column {name!r} holds {column.dtype}. Make it numbers or text first.")
        if kind in "fiu" or (column.dtype.name == "object" and pd.api.types.infer_dtype(series) in _NUMBERS):
            values[place] = column.to_numpy(np.float64, na_value=np.nan)
            continue
        codes, texts = _factorize(column)
        features[place] = Feature(features[place].name, tuple(dict.fromkeys(texts)))
        values[place] = _recoded(codes, texts, features[place])
        if len(texts) > _FEW_VALUES and column.dtype.name != "category":
            _warn_of_numbers(name, texts[:_SAMPLE_VALUES])
    return tuple(features), values


def _warn_of_numbers(name: Hashable, texts: Sequence[str]) -> None:
    """One "?" makes pandas read a whole column of numbers as text."""
    words = [text for text in texts if not _NUMERAL.fullmatch(text)]
    if 4 * len(words) < len(texts):
        example = f" such as {words[0]!r}" if words else ""
        warnings.warn(
            f"Column {name!r} is mostly numbers but holds text{example}, so each value is a category. "
            "Convert it with pandas.to_numeric, or to the category dtype if the numbers are codes.",
            stacklevel=4,
        )


def apply_column(column: Any, feature: Feature) -> Floats:
    """A new table's column as the values of a feature that was learned."""
    if feature.values:
        return _recoded(*_factorize(column), feature)
    try:
        return np.asarray(column.to_numpy(np.float64, na_value=np.nan))
    except (TypeError, ValueError) as error:
        name = quoted(feature.name)
        text = Text(f"{name.en} held numbers in training: {error}.", f"{name.zh}在训练时是数值列：{error}。")
        raise InputError.of("not-a-number", text) from error


def _factorize(column: Any) -> tuple[np.ndarray, list[str]]:
    """Each cell's position among the distinct texts, or -1 if it is missing."""
    try:
        codes, distinct = column.factorize()
    except TypeError:  # a cell that cannot be hashed, such as a list
        codes, distinct = pd.factorize(pd.Series(column).map(cell_text, na_action="ignore"))
    return codes, list(map(cell_text, distinct.tolist()))


def _recoded(codes: np.ndarray, texts: Sequence[str], feature: Feature) -> Floats:
    known: dict[str, float] = {value: code for code, value in enumerate(feature.values)}
    if known.keys() <= {"True", "False"}:  # a gap turns a column of booleans into numbers
        known |= {str(int(value == "True")): code for value, code in known.items()}
    elif known.keys() <= {"0", "1"}:
        known |= {str(value == "1"): code for value, code in known.items()}
    recoded: Floats = np.array([*(known.get(text, np.nan) for text in texts), np.nan]).take(codes)
    return recoded


def cell_text(cell: object) -> str:
    """A cell as text. 1.0 gives "1", since a gap turns a column of integers into floats."""
    return str(int(cell)) if isinstance(cell, float | np.floating) and float(cell).is_integer() else str(cell)


def places_by_name(table: pd.DataFrame, columns: Sequence[Hashable]) -> list[int]:
    """Where each of the training `columns` is in this table."""
    places: dict[Hashable, int] = {name: place for place, name in enumerate(table.columns.tolist())}
    if missing := [name for name in columns if name not in places]:
        names = listed(missing)
        text = Text(
            f"X lacks columns that were there in training: {names.en}.", f"X 缺少训练时的列：{names.zh}。"
        )
        raise InputError.of("unknown-column", text)
    return [places[name] for name in columns]
