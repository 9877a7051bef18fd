import numpy as np
import pytest

from edcem.analysis.api import analyse
from edcem.analysis.robustness.intervals import drawn_ranks
from edcem.analysis.strata import find_strata
from tests.unit.analysis.tables import SCHEME, evaluated, frozen, number, plain, reweighted, rich_table


def ranked(result, records, use):
    return {
        one["id"]: int(rank)
        for one, rank in zip(records, result.ranks, strict=True)
        if one["use"] == use and rank
    }


@pytest.mark.parametrize("seed", range(4))
def test_the_leader_holds_up_to_each_break_even_weight_and_no_further(seed):
    records = rich_table(14, seed)
    changes = 0
    for stratum in analyse(result := evaluated(records), parts="break-even").strata:

        def leaders(found, weight, stratum=stratum):
            again = evaluated(records, reweighted(SCHEME, found.dimension, weight))
            return [name for name, rank in ranked(again, records, stratum.name).items() if rank == 1]

        now = [name for name, rank in ranked(result, records, stratum.name).items() if rank == 1]
        for found in stratum.break_even:
            for limit, leader, end in (
                (found.below, found.leader_below, 0),
                (found.above, found.leader_above, 1),
            ):
                last = (end if limit is None else limit) + (-1e-6 if end else 1e-6)
                assert all(leaders(found, float(w)) == now for w in np.linspace(found.weight, last, 4)[1:])
                if limit is not None:
                    changes += 1
                    assert leaders(found, limit + (1e-6 if end else -1e-6)) == [leader] != now
    assert changes


def test_a_break_even_weight_by_hand():
    criteria = [{"name": "x", "out_of": 10, "weight": 3}, {"name": "y", "out_of": 10, "weight": 1}]
    x, y = analyse(plain({"x": [8, 6], "y": [2, 5]}, criteria)).strata[0].break_even
    assert (x.below, x.leader_below, x.above, y.above) == (pytest.approx(0.6), "B", None, pytest.approx(0.4))
    assert x.text.en == '"x" weighs 75.0%. Below 60.0%, "B" leads.'


def test_where_two_tie_for_the_lead_any_change_of_weight_decides_it():
    x, _ = analyse(plain({"x": [2, 1], "y": [1, 2]})).strata[0].break_even
    assert (x.below, x.leader_below, x.above, x.leader_above) == (0.5, "B", 0.5, "A")


@pytest.mark.parametrize(("items", "seed"), [(8, 0), (8, 1), (8, 2), (20, 3), (20, 4)])
def test_leaving_one_out_is_what_deleting_its_row_gives(items, seed):
    records = rich_table(items, seed)
    result = evaluated(records)
    for stratum in analyse(result, parts="leave-one-out").strata:
        before, expected = ranked(result, records, stratum.name), {}
        for name in before if len(before) > 2 else ():
            rest = [one for one in records if one["id"] != name]
            after = ranked(evaluated(rest), rest, stratum.name)
            among = {one: before[one] - (before[name] < before[one]) for one in after}
            if moves := [abs(after[one] - among[one]) for one in after if after[one] != among[one]]:
                leader = next((one for one in after if after[one] == 1 != among[one]), None)
                expected[name] = (len(moves), max(moves), leader)
        found = stratum.leave_one_out
        assert {one.item: (one.moved, one.largest_move, one.new_leader) for one in found.removals} == expected
        assert found.reordering == len(expected)


def test_under_a_frozen_model_leaving_one_out_changes_nothing():
    found = analyse(frozen(10), parts="leave-one-out").strata[0].leave_one_out
    assert (found.tried, found.removals) == (0, ())
    assert "reorders nothing" in found.text.en


def test_a_saved_model_on_its_own_training_table_is_not_frozen():
    records = rich_table(10)
    model = evaluated(records).model
    assert not analyse(evaluated(records[::-1], model)).frozen
    records[0]["day"] += 1
    assert analyse(evaluated(records, model)).frozen


def test_the_chance_under_drawn_weights_is_the_exact_one():
    # A beats B where 1.1 u > v, with u and v even on 0.75..1.25: a square less one corner.
    criteria = [{"name": "x", "out_of": 1, "weight": 1.1}, {"name": "y", "out_of": 1, "weight": 1}]
    exact = 1 - (1.25 / 1.1 - 0.75) * (1.25 - 0.825) / 2 / 0.25
    chances = (
        analyse(plain({"x": [1, 0], "y": [0, 1]}, criteria), draws=40_000, spread=0.25)
        .compare("A", "B")
        .chances
    )
    assert chances == dict.fromkeys(["weights", "together"], pytest.approx(exact, abs=0.01))


def test_a_gap_takes_each_reported_value_equally_often():
    criteria = [{"name": "x", "out_of": 10}]
    item = analyse(plain({"x": [9, 5, 1, None]}, criteria), draws=6000, spread=0.25).to_dict()["items"][3]
    assert (item["rank"], item["gaps_rank_low"], item["gaps_rank_high"]) == (4, 1, 4)
    assert item["gaps_chance_first"] == pytest.approx(1 / 6, abs=0.02)
    assert (item["weights_rank_low"], item["weights_rank_high"]) == (4, 4)


def test_resampling_agrees_with_evaluating_bootstrap_samples():
    random = np.random.default_rng(1)
    records = [
        {"id": f"M{at}", **dict(zip("xyz", random.random(3).tolist(), strict=True))} for at in range(7)
    ]
    scheme = {"id": "id", "criteria": [number("x"), number("y", "lower"), number("z")]}
    firsts = np.zeros(7)
    for _ in range(250):
        sample = [{**records[row], "id": f"S{at}"} for at, row in enumerate(random.integers(7, size=7))]
        first = evaluated(records, evaluated(sample, scheme).model).ranks == 1
        firsts += first / first.sum() / 250
    found = analyse(evaluated(records, scheme), parts="intervals").columns()["training_chance_first"]
    assert 0.2 < firsts.max() < 0.9
    assert found == pytest.approx(firsts, abs=0.09)


def test_a_frozen_model_is_firmer_the_more_items_trained_it():
    def doubt(items):
        values = np.linspace(0, 1, items).tolist()
        model = plain({"x": values, "y": values}).model
        result = evaluated([{"id": "A", "x": 0.5, "y": 0.33}, {"id": "B", "x": 0.3, "y": 0.5}], model)
        return 1 - analyse(result, parts="intervals").compare("A", "B").chances["training"]

    assert 0.5 > doubt(10) > doubt(100) > doubt(5000) == 0


def test_without_any_spread_the_weights_draw_the_ranking_itself():
    for result in (evaluated(rich_table(30)), frozen(30)):
        for item in analyse(result, spread=0, draws=20, parts="intervals").to_dict()["items"]:
            assert item["weights_rank_low"] == item["weights_rank_high"] == item["rank"]


@pytest.mark.parametrize("draws", [20, 200])
def test_intervals_are_the_fifth_and_ninety_fifth_percentiles_of_the_draws(draws):
    result = evaluated(rich_table(70, strata=1))
    analysis, (stratum,) = analyse(result, draws=draws), find_strata(result)
    doubts = {"weights", "training", "gaps"}
    ranks = np.concatenate(list(drawn_ranks(stratum, doubts, draws, analysis.options)))
    columns, ordered = analysis.columns(), np.sort(ranks, axis=0)
    low, high = (
        np.minimum(ordered[draws // 20], stratum.ranks),
        np.maximum(ordered[-1 - draws // 20], stratum.ranks),
    )
    assert [columns["rank_low"][at] for at in stratum.items] == low.tolist()
    assert [columns["rank_high"][at] for at in stratum.items] == high.tolist()
    assert np.nansum(columns["chance_first"]) == pytest.approx(1)
    beats = (ranks[:, :, None] < ranks[:, None]).mean(axis=0) + (ranks[:, :, None] == ranks[:, None]).mean(
        axis=0
    ) / 2
    assert np.array(analysis.strata[0].pairs.chances["together"]) == pytest.approx(beats[:50, :50])
    assert columns["chance_beats_next"][stratum.items[:-1]] == pytest.approx(np.diag(beats, 1))
    # A pair beyond the table of pairs is drawn again, to the same result.
    assert analysis.compare(stratum.id(55), stratum.id(53)).chances["together"] == pytest.approx(
        beats[55, 53]
    )


@pytest.mark.parametrize(
    ("columns", "sentence"),
    [
        ({"x": [9, 8, 1], "y": [8, 9, 1]}, '"A" and "B" tie for first place.'),
        ({"x": [9, 5, 1], "y": [9, 5, 1]}, 'On these values "A" ranks first, 40.00 points ahead of "B".'),
        ({"x": [1, 1, 1]}, '"A", "B" and "C" tie for first place.'),
        ({"x": [3]}, '"A" is the only ranked item, with 50.00 points.'),
    ],
)
def test_the_conclusion_opens_with_who_is_first(columns, sentence):
    criteria = [{"name": name, "out_of": 10} for name in columns] if len(columns) > 1 else None
    assert analyse(plain(columns, criteria)).conclusion.en.startswith(sentence)


def test_the_conclusion_alone_has_the_numbers_and_words_of_the_whole_analysis():
    points = plain({"x": [9, 5, 1, None]}, [{"name": "x", "out_of": 10}])
    for result in (evaluated(rich_table(30)), frozen(30), points):
        alone, whole = analyse(result, parts="conclusion").to_dict(), analyse(result).to_dict()
        assert alone["conclusion"] == whole["conclusion"]
        assert alone["sampling"] == whole["sampling"][-1:]
        assert "rank_low" in alone["items"][0]
        assert all(
            one.items() <= other.items() for one, other in zip(alone["items"], whole["items"], strict=True)
        )


def test_a_lone_doubt_is_drawn_as_often_as_the_result_says():
    analysis = analyse(plain({"x": [9, 5, 1, None]}, [{"name": "x", "out_of": 10}]))
    draws = {one.doubt: one.draws for one in analysis.sampling if one.draws}
    assert draws == {"gaps": 500, "together": 500}
    assert analysis.columns()["chance_first"][3] * 2 * 500 == pytest.approx(500 / 3, abs=1)


def test_the_result_says_which_work_its_draws_share():
    texts = {one.doubt: one.text.en for one in analyse(evaluated(rich_table(130, strata=1))).sampling}
    assert texts["together"].endswith("serves 4 draws of the weights. Up to 8 draws share one set of curves.")
    assert "share one set of curves" in texts["gaps"]
    assert "share" not in texts["training"]


def test_batches_of_draws_give_the_same_for_any_thread_count(monkeypatch):
    monkeypatch.setattr("edcem.analysis.robustness.intervals._BATCH", 20_000)
    monkeypatch.setattr("edcem.analysis.robustness.leave_one_out._CELLS_FOR_THREADS", 0)
    result, found = evaluated(rich_table(30)), []
    for threads in "13":
        monkeypatch.setenv("EDCEM_THREADS", threads)
        found.append(analyse(result, draws=200).to_dict())
    assert found[0] == found[1]


def test_the_conclusion_warns_of_a_contender_with_many_gaps():
    criteria = [{"name": name, "out_of": 10} for name in "xy"]
    text = analyse(plain({"x": [6, 9, 1], "y": [8, None, 7]}, criteria), spread=0).conclusion.en
    assert '"B" has gaps, which score as the worst case; with them drawn, it is first in 100%' in text
    assert text.endswith('"B" has many gaps.')
