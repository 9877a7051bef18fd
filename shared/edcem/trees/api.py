"""Trees in one call, from a table to a result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from edcem.tables.request import Layout, Source
from edcem.trees.fitting import Fit, fit
from edcem.trees.options import CompareOptions, TreeOptions
from edcem.trees.preparing import prepare

if TYPE_CHECKING:
    from edcem.trees.comparing import Comparison


def fit_tree(
    table: Source,
    target: str,
    *,
    ignore: Sequence[str] = (),
    nominal: Sequence[str] = (),
    layout: Layout | None = None,
    **options: Any,
) -> Fit:
    """A tree that predicts the column `target` from the others. `options` are those of TreeOptions."""
    chosen = TreeOptions(**options)
    return fit(prepare(table, target, ignore, nominal, layout), chosen)


def compare_trees(
    table: Source,
    target: str,
    *,
    ignore: Sequence[str] = (),
    nominal: Sequence[str] = (),
    layout: Layout | None = None,
    **options: Any,
) -> "Comparison":
    """Trees beside other models, on rows held back. `options` are those of CompareOptions and TreeOptions."""
    from edcem.trees.comparing import compare

    trials = CompareOptions(
        **{name: options.pop(name) for name in ("splits", "folds", "seed") if name in options}
    )
    chosen = TreeOptions(**options)
    return compare(prepare(table, target, ignore, nominal, layout), chosen, trials)
