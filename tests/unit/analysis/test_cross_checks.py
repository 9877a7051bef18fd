import json

import numpy as np
import pytest
from scipy import stats

from edcem.analysis.api import analyse
from edcem.analysis.ranks import spearman
from tests.unit.analysis.tables import NA, number, plain


def checked(columns, criteria=None):
    return analyse(plain(columns, criteria), parts="cross-checks")


def topsis_of(matrix, weights):
    columns = {f"c{at}": list(column) for at, column in enumerate(zip(*matrix, strict=True))}
    found = checked(
        columns, [number(name, weight=w) for name, w in zip(columns, weights, strict=True)]
    ).columns()
    return found["topsis"], list(found["topsis_rank"])


def test_topsis_reproduces_tzeng_and_huang_2011():
    closeness, ranks = topsis_of([[5, 8, 4], [7, 6, 8], [8, 8, 6], [7, 4, 6]], [0.3, 0.4, 0.3])
    assert closeness == pytest.approx([0.5037, 0.6581, 0.7482, 0.334], abs=1e-4)
    assert ranks == [3, 2, 1, 4]


def test_topsis_reproduces_the_reference_file(reference_data):
    case = json.loads((reference_data / "data/references.json").read_text(encoding="utf-8"))["topsis_vector"]
    closeness, ranks = topsis_of(case["input"]["matrix"], case["input"]["weights"])
    assert closeness == pytest.approx(case["expected"]["closeness"], abs=case["tolerance"])
    assert ranks == case["expected"]["ranks"]


def test_rank_sum_ratio_and_min_max_by_hand():
    criteria = [number("x", weight=3), number("cost", "lower")]
    found = checked({"x": [1, 5, 5, 9], "cost": [10, 20, 50, 30]}, criteria).columns()
    assert found["rsr"] == pytest.approx(np.array([3 + 4, 7.5 + 3, 7.5 + 1, 12 + 2]) / 16)
    assert found["minmax"] == pytest.approx([0.25, 0.5625, 0.375, 0.875])


def test_a_weight_that_does_not_apply_passes_to_its_siblings():
    found = checked({"x": [9, 1, 5], "y": [NA, 1, 5]}).columns()
    assert [found[method][0] for method in ("topsis", "rsr", "minmax")] == [1, 1, 1]


def test_fixed_points_count_as_points_and_an_open_gap_as_the_worst():
    bands = [{"below": 5, "points": 1}, {"up_to": 9, "points": 4}, {"points": 1}]
    assert list(checked({"x": [2, 7, 12]}, [{"name": "x", "bands": bands}]).columns()["topsis"]) == [0, 1, 0]
    assert list(checked({"x": [2, 7, None]}, [number("x", "lower", gaps="zero")]).columns()["minmax"]) == [
        1,
        0,
        0,
    ]


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_no_method_depends_on_the_unit(scale):
    usual, scaled = (checked({"x": [f, 3 * f, 2 * f], "y": [2, 1, 5]}).columns() for f in (1, scale))
    assert all(scaled[method] == pytest.approx(usual[method]) for method in ("topsis", "rsr", "minmax"))


def test_spearman_is_scipys_with_ties():
    one, other = np.random.default_rng(0).integers(6, size=(2, 30))
    assert spearman(one, other) == pytest.approx(stats.spearmanr(one, other).statistic)
    assert spearman(one, np.ones(30)) is None


def test_a_method_that_has_another_leader_is_named():
    found = checked({"x": [1000, 3, 2, 1], "y": [10, 13, 12, 11]}).strata[0].cross_checks
    assert [(one.leaders, one.same_leader) for one in found.methods[:2]] == [(("A",), False), (("B",), True)]
    assert 'TOPSIS puts "A" first.' in found.text.en
