import pytest

from edcem import InputError
from edcem.analysis.api import analyse
from tests.unit.analysis.tables import NA, evaluated, frozen, number, plain, rich_table


@pytest.mark.parametrize("make", [lambda: evaluated(rich_table(24)), lambda: frozen(12)])
def test_contributions_sum_to_the_total_and_weights_to_one(make):
    result = make()
    analysis = analyse(result, parts=["reasons"])
    for item in analysis.to_dict()["items"]:
        lines = analysis.explain(item["id"]).lines
        assert sum(line.contribution for line in lines) == pytest.approx(item["total"], abs=1e-9)
        assert sum(line.weight for line in lines) == pytest.approx(1)
        assert [line.contribution for line in lines] == [x or 0 for x in item["contributions"].values()]
        assert [line.typed for line in lines] == item["typed"]
        shares = item["weights"] or [one.share for one in analysis.indicators]
        assert [line.weight for line in lines] == pytest.approx(shares)


def test_a_line_gives_the_cell_as_typed_and_its_source():
    records = rich_table(6)
    records[2] |= {
        "response": "８５.０%",
        "review": "b ",
        "trial": None,
        "taste": NA,
        "syrup": "yes",
        "price": None,
    }
    lines = {line.indicator: line for line in analyse(evaluated(records)).explain("M2").lines}
    assert (lines["response"].typed, lines["response"].value, lines["response"].source) == (
        "８５.０%",
        0.85,
        "P2",
    )
    assert (lines["evidence"].typed.replace(" ;", ";"), lines["evidence"].filled) == (
        "review: b; trial: —",
        True,
    )
    assert (lines["price"].typed, lines["price"].filled) == ("", True)
    assert (lines["taste"].typed, lines["taste"].score, lines["taste"].weight) == (NA, None, 0)
    assert lines["syrup"].weight == pytest.approx(2 / 11.5)


def test_labels_are_shown_even_if_the_typed_cells_were_not_kept():
    result = plain({"grade": ["good", "bad"]}, [{"name": "grade", "order": ["good", "bad"]}])
    assert analyse(result).explain("B").lines[0].typed == "bad"


def test_strengths_and_weaknesses_are_the_weightiest_departures_from_the_mean():
    columns = {"x": [9, 1, 5], "y": [9, 1, 5], "z": [1, 9, 5], "same": [1, 1, 1]}
    result = plain(columns, [number("x"), number("y", weight=2), number("z"), number("same")])
    first, middle = analyse(result).explain("A"), analyse(result).explain("C")
    assert (first.strengths, first.weaknesses) == (("y", "x"), ("z",))
    assert (middle.strengths, middle.weaknesses) == ((), ())
    assert first.summary.en == 'Ranks 1 of 3, with 63.33 points. Strongest on "y" and "x". Weakest on "z".'


def test_a_vetoed_item_is_explained_without_a_rank():
    records = rich_table(8)
    records[3]["recalled"] = "yes"
    explanation = analyse(evaluated(records)).explain("M3")
    assert (explanation.rank, explanation.lifts) == (None, ())
    assert explanation.summary.en.startswith("Vetoed")


def test_differences_sum_to_the_gap_and_chances_to_one():
    analysis = analyse(evaluated(rich_table(16)), draws=40)
    there, back = analysis.compare("M0", "M2"), analysis.compare("M2", "M0")
    points = [one.points for one in there.differences]
    assert sum(points) == pytest.approx(there.gap) == -back.gap
    assert points == sorted(points, key=abs, reverse=True)
    assert set(there.chances) == {"weights", "training", "gaps", "together"}
    assert all(there.chances[key] + back.chances[key] == pytest.approx(1) for key in there.chances)
    assert there.text == back.text


def test_items_of_different_strata_have_no_chance_of_beating_each_other():
    comparison = analyse(evaluated(rich_table(8)), draws=20).compare("M0", "M1")
    assert comparison.chances == {}
    assert "cannot be compared" in comparison.text.en


def test_an_item_is_found_by_a_part_of_its_id_that_no_other_has():
    records = [
        {"id": name, "x": at} for at, name in enumerate(["Ana / 5 mg", "Ana / 50 mg", "Bex / 5 mg", "M10"])
    ]
    analysis = analyse(evaluated(records, {"id": "id", "criteria": [number("x")]}))
    assert [analysis.explain(name).item for name in ("bex", "Ana/5")] == ["Bex / 5 mg", "Ana / 5 mg"]
    for name, message in (("Ana", "could be any of"), ("M1", 'Did you mean "M10"'), ("", "has no item")):
        with pytest.raises(InputError, match=message):
            analysis.explain(name)
