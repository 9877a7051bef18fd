"""Each method against the numbers of its source, read from a sheet or a table as a user would give them."""

import numpy as np
import pytest
from scipy import stats

from edcem.weighting.api import derive_weights
from edcem.weighting.delphi import concordance
from tests.unit.schemes.workbooks import workbook


def flat(names):
    return {
        "id": "id",
        "criteria": [{"name": name, "kind": "continuous", "better": "higher"} for name in names],
    }


def from_data(method, matrix):
    names = [f"c{at}" for at in range(len(matrix[0]))]
    records = [{"id": f"M{at}", **dict(zip(names, row, strict=True))} for at, row in enumerate(matrix)]
    return [row["share"] for row in derive_weights(method, flat(names), data=records)["criteria"]]


def last_round(names, ratings):
    sheet = workbook(s=[["Expert", *names], *([f"E{at}", *row] for at, row in enumerate(ratings))])
    return derive_weights("delphi", flat(names), experts=sheet)["rounds"][-1]


def test_elsayed_2017_entropy_weights():
    matrix = [
        *([7, 312, 1891, 6613, 163], [72, 88, 728, 941804, 1078], [10, 252, 2594, 3466, 117471]),
        *([10, 145, 980, 2371, 86329], [65, 54, 350, 501, 29897], [29, 48, 380, 912, 34051]),
        *([7, 476, 3300, 78470, 2212], [70, 87, 650, 733, 819000], [4, 86, 591, 3015, 103]),
        *([12, 79, 579, 3240, 96098], [21, 45, 261, 1253, 453], [1, 72, 530, 4333, 0.1048]),
    ]
    assert from_data("entropy", matrix) == pytest.approx([0.105, 0.0691, 0.0714, 0.4499, 0.3046], abs=1e-4)


def test_diakoulaki_1995_critic_weights():
    matrix = [
        *([61, 1.08, 4.33], [20.7, 0.26, 4.34], [16.3, 1.98, 2.53], [9, 3.29, 1.65]),
        *([5.4, 2.77, 2.33], [4, 4.12, 1.21], [-6.1, 3.52, 2.1], [-34.6, 3.31, 0.98]),
    ]
    assert from_data("critic", matrix) == pytest.approx([0.2022, 0.4809, 0.3169], abs=1e-4)


def test_saaty_2008_drinks():
    sheet = workbook(
        s="""
|coffee|wine|tea|beer|soda|milk|water
coffee|1|9|5|2|1|1|1/2
wine|1/9|1|1/3|1/9|1/9|1/9|1/9
tea|1/5|3|1|1/3|1/4|1/3|1/9
beer|1/2|9|3|1|1/2|1|1/3
soda|1|9|4|2|1|2|1/2
milk|1|9|3|1|1/2|1|1/3
water|2|9|9|3|2|3|1
"""
    )
    found = derive_weights(
        "ahp", flat(["coffee", "wine", "tea", "beer", "soda", "milk", "water"]), experts=sheet
    )
    weights, matrix = [row["weight"] for row in found["criteria"]], found["matrices"][-1]
    assert weights == pytest.approx([0.177, 0.019, 0.042, 0.116, 0.19, 0.129, 0.327], abs=5e-4)
    assert matrix["consistency_ratio"] == pytest.approx(0.022, abs=5e-4)
    assert (matrix["lambda_max"], matrix["consistency_index"]) == pytest.approx(
        (7.176629, 0.029438), abs=1e-6
    )


def test_kendall_and_gibbons_1990_concordance_with_ties():
    ratings = [
        [1, 4.5, 2, 4.5, 3, 7.5, 6, 9, 7.5, 10],
        [2.5, 1, 2.5, 4.5, 4.5, 8, 9, 6.5, 10, 6.5],
        [2, 1, 4.5, 4.5, 4.5, 4.5, 8, 8, 8, 10],
    ]
    found = last_round([f"c{at}" for at in range(10)], ratings)
    assert [found[key] for key in ("w", "chi_square", "df", "p")] == pytest.approx(
        [0.827731, 22.348739, 9, 0.007837], abs=1e-6
    )


def test_vallat_2018_wine_ratings():
    white, red, rose = (
        [10, 8, 7, 9, 7, 4, 5, 6, 5, 10, 4, 7],
        [7, 5, 8, 6, 5, 7, 9, 6, 4, 6, 7, 3],
        [8, 5, 6, 4, 7, 5, 3, 7, 6, 4, 4, 3],
    )
    found = last_round(["white", "red", "rose"], zip(white, red, rose, strict=True))
    assert [found[key] for key in ("w", "chi_square", "df", "p")] == pytest.approx(
        [0.083333, 2, 2, 0.367879], abs=1e-6
    )


@pytest.mark.parametrize("criteria", [3, 4, 11, 60, 501])
def test_concordance_agrees_with_scipys_friedman_test(criteria):
    ratings = np.random.default_rng(criteria).integers(1, 6, (9, criteria)).astype(float)
    found = concordance(ratings)
    assert (found.chi_square, found.p) == pytest.approx(tuple(stats.friedmanchisquare(*ratings.T)))
