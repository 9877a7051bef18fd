"""Which rows are held back for testing: splits and folds, stratified by class, with each group kept whole."""

import numpy as np

from edcem.arrays import Integers
from edcem.trees.cases import Cases
from edcem.trees.options import held_out_share


def split_of(cases: Cases, split: str, seed: int) -> Integers:
    """The test rows of a split such as "8:2"."""
    return stratified_share(cases, held_out_share(split), seed)


def folds_of(cases: Cases, folds: int, seed: int) -> list[Integers]:
    """The test rows of each fold."""
    ordered = _in_class_order(cases, seed)
    return [_rows_of(cases, ordered[fold::folds]) for fold in range(folds)]


def others_than(cases: Cases, test: Integers) -> Integers:
    """The rows to train on, when these are tested."""
    return np.delete(np.arange(len(cases)), test)


def stratified_share(cases: Cases, share: float, seed: int) -> Integers:
    """About this share of the rows, with the classes in proportion."""
    ordered = _in_class_order(cases, seed)
    count = min(max(round(len(ordered) * share), 1), len(ordered) - 1)
    return _rows_of(cases, ordered[((np.arange(count) + 0.5) * len(ordered) / count).astype(np.int64)])


def _in_class_order(cases: Cases, seed: int) -> Integers:
    """The rows, or the groups, shuffled within each class. Taken at even steps, they are stratified."""
    units, labels = np.arange(len(cases)), cases.labels
    if cases.groups is not None:  # a group counts as its rarest class
        rarest_first = np.argsort(cases.totals[cases.labels], kind="stable")
        units, firsts = np.unique(cases.groups[rarest_first], return_index=True)
        labels = cases.labels[rarest_first[firsts]]
    shuffled = np.random.RandomState(seed).permutation(len(units))  # its stream is fixed for all time
    return units[shuffled[np.argsort(labels[shuffled], kind="stable")]]


def _rows_of(cases: Cases, units: Integers) -> Integers:
    return np.sort(units) if cases.groups is None else np.flatnonzero(np.isin(cases.groups, units))
