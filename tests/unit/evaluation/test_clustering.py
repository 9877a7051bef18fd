import gc
from itertools import combinations, pairwise

import numba
import numpy as np
import pytest
import skfuzzy

from edcem.evaluation.clustering import SETTLED, exact_c_means, find_centres
from edcem.kernels import kernel

compiled_c_means = kernel(exact_c_means)
SHAPES = {
    "normal": lambda random, n: random.normal(size=n),
    "uniform": lambda random, n: random.random(n),
    "heavy tail": lambda random, n: random.pareto(1.5, n),
    "two humps": lambda random, n: random.normal(size=n) + 5 * (random.random(n) < 0.4),
    "many ties": lambda random, n: random.poisson(6, n).astype(float),
    "gaps at zero": lambda random, n: random.normal(85, 5, n) * (random.random(n) > 0.1),
}


def distinct(x):
    values, counts = np.unique(x, return_counts=True)
    return (values - values[0]) / np.ptp(values), counts.astype(float)


def c_means(values, counts, k):
    centres = np.empty(k)
    compiled_c_means(values, counts, centres)
    return centres


def by_trying_every_partition(values, counts, k):
    def means_and_loss(cuts):
        parts = [slice(*ends) for ends in pairwise([0, *cuts, len(values)])]
        means = [np.average(values[part], weights=counts[part]) for part in parts]
        losses = (counts[part] @ (values[part] - mean) ** 2 for part, mean in zip(parts, means, strict=True))
        return means, sum(losses) / counts.sum()

    tried = {cuts[::-1]: means_and_loss(cuts) for cuts in combinations(range(1, len(values)), k - 1)}
    least = min(loss for _, loss in tried.values())
    return tried[min(cuts for cuts, (_, loss) in tried.items() if loss <= least + 1e-12)][0]


def starting_memberships(x, k):
    distances = np.abs(x - (x.min() + np.ptp(x) * c_means(*distinct(x), k))[:, None])
    closeness = distances.max(axis=0) - distances
    return closeness / closeness.sum(axis=0)


def by_plain_iteration(x, k, m):
    u, centres = starting_memberships(x, k), np.inf
    while True:
        before, centres = centres, (u**m @ x) / (u**m).sum(axis=1)
        distances = np.maximum(np.abs(x - centres[:, None]), 1e-150)
        u = (distances.min(axis=0) / distances) ** (2 / (m - 1))
        u /= u.sum(axis=0)
        if np.abs(centres - before).max() < 1e-13 * np.ptp(x):
            return np.sort(centres), u.mean(axis=1)[np.argsort(centres)]


def trained(x, k=3, m=2.0):
    _, centres, sizes, _ = find_centres(np.sort(x)[None], np.array([True]), np.array([np.nan]), k, m, SETTLED)
    return centres, sizes / len(x)


@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_c_means_finds_the_best_partition_and_breaks_ties_by_the_rule(k):
    random = np.random.default_rng(k)
    evenly_spaced = [np.arange(n, dtype=float) for n in range(k + 1, 12)]
    for x in [*evenly_spaced, *(shape(random, 11) for shape in SHAPES.values() for _ in range(3))]:
        values, counts = distinct(x)
        if len(values) > k:
            assert c_means(values, counts, k) == pytest.approx(by_trying_every_partition(values, counts, k))


@pytest.mark.parametrize("shape", SHAPES)
def test_c_means_stays_exact_where_most_partitions_are_never_tried(shape):
    values, counts = distinct(SHAPES[shape](np.random.default_rng(1), 70))
    assert c_means(values, counts, 3) == pytest.approx(by_trying_every_partition(values, counts, 3))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("n", "k", "m"), [(12, 3, 2.0), (200, 3, 2.0), (40, 5, 1.5), (40, 2, 3.0), (3000, 3, 2.0)]
)
def test_the_centres_are_the_fixed_point_that_the_plain_iteration_reaches(shape, n, k, m):
    for seed in range(3):
        x = SHAPES[shape](np.random.default_rng(seed), n)
        (centres, shares), (expected, expected_shares) = trained(x, k, m), by_plain_iteration(x, k, m)
        assert centres == pytest.approx(expected, abs=1e-8 * np.ptp(x), rel=0)
        assert shares == pytest.approx(expected_shares, abs=1e-7)


def test_a_long_column_with_wild_outliers_reaches_the_same_fixed_point_among_many():
    for seed in range(40):
        x = np.random.default_rng(seed).standard_cauchy(2000)
        assert trained(x)[0] == pytest.approx(by_plain_iteration(x, 3, 2.0)[0], abs=1e-8 * np.ptp(x), rel=0)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_centres_agree_with_scikit_fuzzy_from_the_same_start(shape):
    x = SHAPES[shape](np.random.default_rng(7), 60)
    theirs = skfuzzy.cmeans(x[None], 3, 2, 1e-11, 20_000, init=starting_memberships(x, 3))[0]
    assert trained(x)[0] == pytest.approx(np.sort(theirs[:, 0]), abs=1e-7 * np.ptp(x), rel=0)


@pytest.mark.parametrize("outlier", [1e6, 1e12, 1e20, -1e20, 1e100])
def test_a_huge_outlier_takes_one_centre_and_leaves_two_for_the_rest(outlier):
    rest = np.array([1.0, 2, 3, 4, 11, 12, 14])
    centres = trained(np.append(rest, outlier))[0]
    assert centres[np.abs(centres) < 100] == pytest.approx(by_plain_iteration(rest, 2, 2.0)[0], rel=1e-6)


def test_the_garbage_collector_runs_again_after_a_compilation_even_a_failed_one():
    with pytest.raises(numba.TypingError):
        numba.njit(lambda x: x.no_such_attribute)(1)
    assert gc.isenabled()
