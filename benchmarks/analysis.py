"""Draws of weights and of training rows beside loops over other libraries, and the whole analysis by size."""

import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from pymcdm.methods import WSM

import edcem
from benchmarks import first_release
from benchmarks.inputs import save_evaluation
from benchmarks.measuring import Row, best_time
from benchmarks.training import PEERS, columns, loosest_stop, train_all
from edcem.analysis.api import analyse
from edcem.analysis.findings import Doubt
from edcem.analysis.options import AnalysisOptions
from edcem.analysis.robustness.intervals import draw_outcomes
from edcem.analysis.strata import find_strata
from edcem.evaluation.result import Evaluation
from edcem.evaluation.totals import Hierarchy

SIZES = ((8, 30), (2000, 60), (20_000, 60))


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield from beside_the_first_release(Path(name))
    yield from beside_libraries()


def beside_the_first_release(folder: Path) -> Iterator[Row]:
    """0.1.0 reads no errors, so it gets the table without them."""
    for items in (50, 500):
        size, inputs = f"{items}×60", partial(save_evaluation, folder, "5% gaps", items, 60)
        theirs = first_release.analysis_seconds(folder, *inputs())
        for errors in (False, True):
            result, how = edcem.evaluate(*inputs(errors)), "with errors" if errors else "5% gaps"
            ours = best_time(lambda result=result: analyse(result).document())
            yield Row(f"Whole analysis, {how}", size, ours, "release 0.1.0", theirs, 5)
            yield Row(
                f"Worst error of `chance_first` in 10 seeds, {how}",
                size,
                worst_error(result),
                "limit",
                0.04,
                1,
                "",
            )


def worst_error(result: Evaluation) -> float:
    (stratum,) = find_strata(result)
    doubts = {one.doubt for one in analyse(result).sampling[:-1] if one.draws}
    exact = draw_outcomes(stratum, doubts, 20_000, AnalysisOptions(draws=20_000, seed=99), np.arange(1)).first
    found = (analyse(result, parts=["intervals"], seed=seed).columns()["chance_first"] for seed in range(10))
    return max(np.abs(chances[stratum.items] - exact).max() for chances in found)


def beside_libraries() -> Iterator[Row]:
    result, size = evaluation(50, 60), "50×60"
    loop = best_time(partial(weigh_in_a_loop, result, 1000), 1, 2) * 10
    yield Row(
        "10,000 weight draws", size, best_time(drawing(result, "weights", 10_000)), "pymcdm WSM", loop, 50
    )

    values, coarse = result.prepared.indicators.values, PEERS["KMeans(n_init=10)"]
    exact = result.model.curves[0].centres.reshape(-1, 3)
    stops = [loosest_stop(x, centres) for x, centres in zip(values, exact, strict=True)]
    ten = 10 * best_time(partial(train_all, values, coarse, stops), 1, 2)
    ours = best_time(drawing(result, "training", 1000))
    yield Row("1,000 retrainings", size, ours, "10 by scikit-learn + scikit-fuzzy", ten, 1)

    few, many = (peak_bytes(drawing(result, "weights", draws)) for draws in (10_000, 1_000_000))
    yield Row("Memory of 1,000,000 weight draws", size, many, "10,000 draws", few, 1 / 1.2, "bytes")

    for items, indicators in SIZES:
        whole = partial(lambda one: analyse(one).document(), evaluation(items, indicators, gaps=0.05))
        yield Row("Whole analysis, 5% gaps", f"{items:,}×{indicators}", best_time(whole, 0.5, 1))


def evaluation(items: int, indicators: int, gaps: float = 0) -> Evaluation:
    values, names = columns(items, indicators), [f"x{position}" for position in range(indicators)]
    values[np.random.default_rng(0).random(values.shape) < gaps] = np.nan
    frame = pd.DataFrame(
        {"id": [f"M{item}" for item in range(items)], **dict(zip(names, values, strict=True))}
    )
    leaves = [{"name": name, "kind": "continuous", "better": "higher"} for name in names]
    groups = [{"name": f"g{at}", "weight": at + 1, "criteria": leaves[at::6]} for at in range(6)]
    return edcem.evaluate(frame, {"id": "id", "criteria": groups})


def drawing(result: Evaluation, doubt: Doubt, draws: int) -> Callable[[], object]:
    """With the rank intervals, the chances of being first and those of every pair."""
    (stratum,) = find_strata(result)
    return partial(draw_outcomes, stratum, {doubt}, draws, AnalysisOptions(), np.arange(len(stratum)))


def weigh_in_a_loop(result: Evaluation, draws: int) -> None:
    """The peer only totals and ranks, on scores that it need not normalise or check."""
    scores, shares = result.indicator_scores.T.copy(), Hierarchy.of(result.scheme).shares_of_total()[:60]
    method, higher, random = WSM(lambda column, cost: column), np.ones(60), np.random.default_rng(0)
    for _ in range(draws):
        weights = shares * random.uniform(0.75, 1.25, 60)
        method.rank(method(scores, weights / weights.sum(), higher, validation=False))


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
