import json
from pathlib import Path

import pytest

import edcem
from edcem.evaluation.model import Model
from edcem.evaluation.preprocessing import Prepared
from edcem.evaluation.read_observations import prepare_table
from edcem.evaluation.training import train, train_and_score
from tests.unit.evaluation.worked_example import DATA, NEW, SCHEME, indicator, table


@pytest.fixture
def saved():
    return edcem.evaluate(DATA, SCHEME).model.to_dict()


def test_a_model_in_format_1_opens_with_its_id_and_its_scores():
    model = edcem.load_model(Path(__file__).with_name("model-format-1.json"))
    assert model.to_json() == Path(__file__).with_name("model-format-1.json").read_bytes()
    assert list(model.score(NEW).totals) == pytest.approx([63.640242, 42.75])


def test_a_scheme_that_release_0_1_0_stored_trains_the_model_that_it_did():
    old = edcem.load_model(Path(__file__).with_name("model-format-1.json"))
    prepared = Prepared.unpack(prepare_table(DATA, json.loads(old.scheme.json), version=1).pack())
    assert Model.unpack(train(prepared).pack()).to_json() == old.to_json()


def test_a_model_in_format_1_has_no_standing_and_refuses_tiers_by_it():
    saved = json.loads(Path(__file__).with_name("model-format-1.json").read_bytes())
    assert [item["standing"] for item in edcem.load_model(saved).score(NEW).to_dict()["items"]] == [
        None,
        None,
    ]
    saved["scheme"]["tiers"] = [{"name": "best", "top": 0.25}]
    with pytest.raises(edcem.InputError, match="Train it again"):
        edcem.load_model(saved)


def test_a_scheme_that_release_0_1_0_stored_keeps_its_reading_of_both_traps():
    scheme = {"id": "id", "criteria": [{"name": "a", "out_of": 9}, indicator("b")]}
    prepared = prepare_table(table(a=["不适用", 9], b=[1, 2]), scheme, version=1)
    assert list(train_and_score(prepared).totals) == pytest.approx([25, 97.5])
    assert edcem.evaluate(table(a=["不适用", 9], b=[1, 2]), prepared.scheme.to_dict()).totals[
        0
    ] == pytest.approx(25)


def test_a_model_too_large_to_reopen_is_not_saved(monkeypatch, tmp_path):
    monkeypatch.setattr("edcem.tables.json_text.MOST_JSON_BYTES", 1000)
    monkeypatch.setattr("edcem.evaluation.model.MOST_JSON_VALUES", 1000)
    with pytest.raises(edcem.InputError, match="The model is over the limit"):
        edcem.evaluate(DATA, SCHEME).model.save(tmp_path / "model.json")


def test_an_edited_model_is_refused_until_its_id_is_taken_out(saved):
    saved["scheme"]["criteria"][0]["weight"] = 1
    with pytest.raises(edcem.InputError, match="changed since it was saved"):
        edcem.load_model(saved)
    old = saved.pop("id")
    assert edcem.load_model(saved).id != old


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("centres", [1]),
        ("centres", [3, 2, 1]),
        ("scores", [10, 50, 101]),
        ("range", "x"),
        ("shares", None),
        ("margin", -1),
    ],
)
def test_a_damaged_curve_is_refused(saved, key, value):
    del saved["id"]
    saved["indicators"]["response"][key] = value
    with pytest.raises(edcem.InputError, match="damaged"):
        edcem.load_model(saved)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "newer edcem"),
        ({"format": "other"}, "not an edcem model"),
        ({"fills": [0]}, "damaged"),
    ],
)
def test_a_file_that_is_no_model_of_this_release_says_so(saved, change, message):
    with pytest.raises(edcem.InputError, match=message):
        edcem.load_model({**saved, **change})
