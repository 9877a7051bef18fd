"""Trees in one call, from a table to a result.

Each function takes as keywords the options that it names, and those of `Layout`, such as `sheet`.
"""

from typing import Any, TypeVar

from edcem.options import declared
from edcem.tables.request import Layout, Source
from edcem.trees.comparing import compare
from edcem.trees.comparison import ModelComparison
from edcem.trees.fitting import Fit, fit
from edcem.trees.new_rows import prepare_outcomes
from edcem.trees.options import ColumnOptions, CompareOptions, TreeOptions, ValidationOptions
from edcem.trees.preparing import prepare
from edcem.trees.tree import Tree
from edcem.trees.validation import Validation, validate

Options = TypeVar("Options")


def fit_tree(table: Source, target: str, **options: Any) -> Fit:
    """A tree that predicts the column `target` from the others. Takes ColumnOptions and TreeOptions."""
    columns, layout = _taken(ColumnOptions, options, target=target), _taken(Layout, options)
    chosen = TreeOptions(**options)
    return fit(prepare(table, columns, layout), chosen)


def compare_trees(table: Source, target: str, **options: Any) -> ModelComparison:
    """Trees beside other models, on rows held back. Takes ColumnOptions, TreeOptions and CompareOptions."""
    columns, layout = _taken(ColumnOptions, options, target=target), _taken(Layout, options)
    trials = _taken(CompareOptions, options)
    chosen = TreeOptions(**options)
    return compare(prepare(table, columns, layout), chosen, trials)


def validate_tree(table: Source, model: Tree, **options: Any) -> Validation:
    """A tree's figures on another table, whose outcomes are known. Takes ValidationOptions."""
    layout = _taken(Layout, options)
    chosen = ValidationOptions(**options)
    return validate(model, prepare_outcomes(table, model, chosen, layout), chosen)


def _taken(kind: type[Options], options: dict[str, Any], **given: Any) -> Options:
    """The options of this kind, which are removed from `options`."""
    return kind(**given, **{name: options.pop(name) for name in declared(kind) if name in options})
