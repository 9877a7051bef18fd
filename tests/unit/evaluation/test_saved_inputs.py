"""A result carries enough to give its model again."""

import json
from pathlib import Path

import pytest

import edcem
from edcem.evaluation.saved_inputs import inputs_from_dict
from tests.unit.evaluation.worked_example import DATA
from tests.unit.reports.cases import points_case, random_case


def carried_model(saved):
    ids, within = ([item.get(key, "") for item in saved["items"]] for key in ("id", "within"))
    return inputs_from_dict(saved["inputs"], saved["model"], ids, within)[0]


def as_saved(result):
    return json.loads(json.dumps(result.to_dict()))


@pytest.mark.parametrize("seed", range(6))
def test_the_model_that_a_result_carries_is_its_own(seed):
    rows, scheme = random_case(14, 5, groups=seed % 2 * 2, strata=seed % 3, seed=seed)
    scheme["criteria"].append(
        {"name": "log", "column": "x0", "kind": "continuous", "better": "lower", "transform": "log"}
    )
    result = edcem.evaluate(rows, scheme)
    assert carried_model(as_saved(result)).to_json() == result.model.to_json()


def test_a_result_in_points_carries_its_model():
    result = edcem.evaluate(*points_case(6))
    assert carried_model(as_saved(result)).to_json() == result.model.to_json()


def test_a_result_under_a_model_of_version_1_carries_it():
    model = edcem.load_model(Path(__file__).with_name("model-format-1.json"))
    assert carried_model(as_saved(model.score(DATA))).to_json() == model.to_json()


def test_a_result_that_holds_the_whole_model_still_gives_it():
    result = edcem.evaluate(*random_case(9, 3))
    saved = as_saved(result)
    saved["inputs"]["model"] = result.model.to_dict()
    assert carried_model(saved) == result.model


def test_a_result_whose_centres_were_edited_gives_no_model():
    saved = as_saved(edcem.evaluate(*random_case(9, 3)))
    saved["model"]["indicators"]["x0"]["centres"][1] += 1e-9
    with pytest.raises(edcem.InputError, match="has changed since"):
        carried_model(saved)
