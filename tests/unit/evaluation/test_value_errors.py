import numpy as np
import pytest
from scipy import stats

import edcem
from edcem.analysis.robustness.value_draws import ValueDraws
from edcem.analysis.strata import find_strata
from edcem.evaluation.preprocessing import Prepared
from tests.unit.evaluation.worked_example import evaluated, indicator, notes


def read(columns, error, **keys):
    return evaluated(columns, indicator("x", error=error, **keys))


def drawn(columns, error, **keys):
    (stratum,) = find_strata(read(columns, error, **keys))
    draws = np.empty((1, 40_000, len(stratum)))
    ValueDraws(stratum).draw(np.random.default_rng(0), draws, np.array([0]))
    return draws[0][:, stratum.items.argsort()]


@pytest.mark.parametrize(
    ("error", "cells", "columns", "keys"),
    [
        ("counts", ["20/100", "9/300"], {"x": ["20%", "3%"], "n": [100, 300]}, {"n": "n"}),
        (
            "interval",
            ["1.33 (1.06, 1.67)", "−0.3 [−0.5; −0.1]"],
            {"x": [1.33, -0.3], "a": [1.06, -0.5], "b": [1.67, -0.1]},
            {"low": "a", "high": "b"},
        ),
        ("se", ["12.3±0.4", "9±1"], {"x": [12.3, 9], "s": [0.4, 1]}, {"se": "s"}),
        ("range", ["3～4", "1-2"], {"x": [3.5, None], "a": [3, 1], "b": [4, 2]}, {"low": "a", "high": "b"}),
    ],
)
def test_companion_columns_say_the_same_as_cells(error, cells, columns, keys):
    assert drawn({"x": cells}, error) == pytest.approx(drawn(columns, error, **keys))


def test_counts_are_drawn_from_a_beta_with_half_events():
    draws = drawn({"x": ["1/136", "0/10"]}, "counts")
    assert draws.mean(axis=0) == pytest.approx([1.5 / 137, 0.5 / 11], rel=0.03)


@pytest.mark.parametrize(("events", "n"), [(0, 10), (1, 136), (3, 4), (53, 1643), (200, 200)])
def test_either_draw_of_a_pair_follows_the_beta_law(events, n):
    draws, law = drawn({"x": [f"{events}/{n}"]}, "counts")[:, 0], stats.beta(events + 0.5, n - events + 0.5)
    assert min(stats.kstest(draws[side::2], law.cdf).pvalue for side in (0, 1)) > 0.001


@pytest.mark.parametrize(("error", "cell"), [("counts", "30/100"), ("se", "5±1"), ("range", "1-2")])
def test_the_items_of_one_draw_are_independent_and_a_pair_errs_both_ways(error, cell):
    draws = drawn({"x": [cell] * 40}, error)
    assert np.abs(np.corrcoef(draws.T) - np.eye(40)).max() < 0.04
    assert np.corrcoef(draws[::2, 0], draws[1::2, 0])[0, 1] < -0.95


def test_a_rate_under_a_percent_header_is_drawn_in_that_unit():
    draws = drawn({"x(%)": [20, 50], "n": [1000, 1000]}, "counts", n="n")
    assert draws.mean(axis=0) == pytest.approx([20, 50], abs=0.1)


def test_a_standard_deviation_is_divided_by_the_root_of_n():
    assert drawn({"x": ["12±4", "9±3"], "n": [16, 100]}, "sd", n="n").std(axis=0) == pytest.approx(
        [1, 0.3], rel=0.02
    )


def test_an_interval_is_drawn_in_logarithms_where_it_is_symmetric_in_them():
    draws = drawn({"x": ["2 (1, 4)", "2 (1, 3)"]}, "interval")
    assert (
        pytest.approx(np.array([[1, 2, 4], [1, 2, 3]]), abs=0.05)
        == np.percentile(draws, [2.5, 50, 97.5], axis=0).T
    )


@pytest.mark.parametrize(
    ("error", "cells"),
    [
        ("counts", ["10/20", "500/1000", "50%"]),
        ("se", ["5±2", "5±0.1", "5"]),
        ("interval", ["5 (1, 9)", "5 (4, 6)", "5"]),
    ],
)
def test_a_bare_number_takes_the_widest_error_in_its_column(error, cells):
    widest, _, bare = drawn({"x": cells}, error).std(axis=0)
    assert bare == pytest.approx(widest, rel=0.03)


def test_a_bare_number_among_ranges_is_exact_and_a_gap_stays_one():
    draws = drawn({"x": ["3～4", "2", None]}, "range")
    assert (draws[:, 0].min().round(2), draws[:, 0].max().round(2)) == (3, 4)
    assert (draws[:, 1] == 2).all()
    assert np.isnan(draws[:, 2]).all()


def test_scores_use_the_values_alone():
    plain = evaluated({"x": ["20%", "3%", "50%"]}, indicator("x"))
    assert np.array_equal(read({"x": ["20/100", "9/300", "1/2"]}, "counts").totals, plain.totals)


def test_a_number_beside_its_range_gives_way_to_the_midpoint_with_a_note():
    result = read({"x": [3, 1], "a": [3, 1], "b": [4, 1]}, "range", low="a", high="b")
    assert result.prepared.observations.values.tolist() == [[3.5, 1]]
    assert "range-midpoints" in notes(result)


@pytest.mark.parametrize(
    ("error", "columns", "keys", "code", "cell"),
    [
        ("counts", {"x": [0.2, 53], "n": [10, 100]}, {"n": "n"}, "bad-counts", "A3"),
        ("counts", {"x": [0.2, 0.5], "n": [10, 0]}, {"n": "n"}, "bad-counts", "B3"),
        ("sd", {"x": ["1±2", "3±1"], "n": [10, None]}, {"n": "n"}, "bad-error", "B3"),
        ("se", {"x": [1, 3], "s": [1, -1]}, {"se": "s"}, "bad-error", "B3"),
        ("se", {"x": ["85%", "90%"], "s": [3, 2]}, {"se": "s"}, "mixed-units", None),
        (
            "interval",
            {"x": [2, 5], "a": [1, 1], "b": [3, 4]},
            {"low": "a", "high": "b"},
            "bad-interval",
            "A3",
        ),
        (
            "interval",
            {"x": [2, 2], "a": [1, 1], "b": [3, None]},
            {"low": "a", "high": "b"},
            "bad-interval",
            "C3",
        ),
    ],
)
def test_an_error_that_cannot_be_names_its_cell(error, columns, keys, code, cell):
    with pytest.raises(edcem.InputError) as raised:
        read(columns, error, **keys)
    assert [(one.code, one.place.cell) for one in raised.value.problems] == [(code, cell)]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"error": "sd"}, "`n` is missing"),
        ({"error": "interval", "low": "a"}, "`high` is missing"),
        ({"n": "n"}, "`n` goes only with"),
        ({"error": "se", "merge": "mean", "of": ["a"], "se": "s"}, "belongs to one column"),
        ({"error": "se", "values": {"A": 1}}, "Labels have no error"),
    ],
)
def test_error_keys_that_do_not_go_together_are_refused(keys, message):
    with pytest.raises(edcem.InputError, match=message):
        edcem.load_scheme({"id": "id", "criteria": [indicator("x", **keys)]})


def test_the_sources_of_a_merge_take_its_error_unless_they_have_their_own():
    merged = indicator("x", merge="sum", of=["a", {"column": "b", "error": "none"}], error="counts")
    assert list(evaluated({"a": ["1/10", "2/10"], "b": [0.1, 0.3]}, merged).value_errors) == [0]


def test_errors_survive_packing_between_stages():
    prepared = read({"x": ["20/100", "3%"]}, "counts").prepared
    assert Prepared.unpack(prepared.pack()).observations.fingerprint == prepared.observations.fingerprint


def test_a_forest_plot_gets_the_jeffreys_interval_of_counts():
    (found,) = read({"x": ["20/136", "0/10"]}, "counts").value_intervals()
    assert found.low == pytest.approx([0.0952, 0], abs=1e-3)
    assert found.high == pytest.approx([0.2139, 0.2172], abs=1e-3)


RATE = {"name": "rate", "kind": "continuous", "better": "lower", "error": "counts"}


def test_a_veto_reads_counts_as_their_indicator_does():
    table = [
        {"id": name, "rate": cell} for name, cell in zip("ABC", ("20/100", "5/100", "6/100"), strict=True)
    ]
    vetoes = [{"column": "rate", "above": 0.1, "unit": "%"}]
    assert edcem.evaluate(table, {"id": "id", "criteria": [RATE], "vetoes": vetoes}).ranks.tolist() == [
        0,
        1,
        2,
    ]


@pytest.mark.parametrize("rows", ["x|50%|80 y|40%| final|50%|", "x|50%|80 y|50%|800 final||80"])
def test_a_sample_size_is_shared_among_the_assessors_rows_and_can_be_settled(rows):
    table = [
        {"id": "A", **dict(zip(("by", "rate", "n"), row.split("|"), strict=True))} for row in rows.split()
    ]
    result = edcem.evaluate(table, {"id": "id", "assessor": "by", "criteria": [RATE | {"n": "n"}]})
    assert result.prepared.observations.errors[0].ravel().tolist() == [40, 80]


@pytest.mark.parametrize(("ends", "cells"), [((0.5, 1), (80, 90)), ((50, 100), (0.8, 0.9))])
def test_a_straight_scale_a_hundred_times_off_its_bare_column_is_refused(ends, cells):
    table = [{"id": name, "x": cell} for name, cell in zip("AB", cells, strict=True)]
    scheme = {"id": "id", "criteria": [{"name": "x", "worst": ends[0], "best": ends[1]}]}
    assert [problem.code for problem in edcem.check(table, scheme)] == ["wrong-unit"]
