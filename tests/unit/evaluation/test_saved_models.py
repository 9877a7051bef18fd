from pathlib import Path

import pytest

import edcem
from tests.unit.evaluation.worked_example import DATA, NEW, SCHEME


@pytest.fixture
def saved():
    return edcem.evaluate(DATA, SCHEME).model.to_dict()


def test_a_model_in_format_1_opens_with_its_id_and_its_scores():
    model = edcem.load_model(Path(__file__).with_name("model-format-1.json"))
    assert model.to_json() == Path(__file__).with_name("model-format-1.json").read_bytes()
    assert list(model.score(NEW).totals) == pytest.approx([63.640242, 42.75])


def test_an_edited_model_is_refused_until_its_id_is_taken_out(saved):
    saved["scheme"]["criteria"][0]["weight"] = 1
    with pytest.raises(edcem.InputError, match="changed since it was saved"):
        edcem.load_model(saved)
    old = saved.pop("id")
    assert edcem.load_model(saved).id != old


@pytest.mark.parametrize(
    ("key", "value"),
    [("centres", [1]), ("centres", [3, 2, 1]), ("scores", [10, 50, 101]), ("range", "x"), ("shares", None)],
)
def test_a_damaged_curve_is_refused(saved, key, value):
    del saved["id"]
    saved["indicators"]["response"][key] = value
    with pytest.raises(edcem.InputError, match="damaged"):
        edcem.load_model(saved)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer edcem"),
        ({"format": "other"}, "not an edcem model"),
        ({"fills": [0]}, "damaged"),
    ],
)
def test_a_file_that_is_no_model_of_this_release_says_so(saved, change, message):
    with pytest.raises(edcem.InputError, match=message):
        edcem.load_model({**saved, **change})
