"""The model and the cells behind a result, which the result carries so that a later run can be compared.

Of the model it keeps only what the result's `model` lacks, in few lists, since each costs every reader time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from edcem.documents.document import json_values
from edcem.evaluation.model import Model
from edcem.evaluation.model_reading import model_from_dict
from edcem.evaluation.observations import Observations
from edcem.schemes.parsing import parse_scheme

MOST_CELLS = 200_000  # of the table, and of the one that trained the model


def inputs_to_dict(model: Model, observations: Observations) -> dict[str, Any] | None:
    """A result's `inputs`, or None past MOST_CELLS. `values` has a list for each of the scheme's columns.

    Items are in the order of their ids, so that the order of the table's rows changes nothing.
    """
    items = max(len(observations), sum(curves.items for curves in model.curves))
    if items * len(observations.values) > MOST_CELLS:
        return None
    observations = replace(observations, typed={}, sources={}).take(_by_id(observations.ids))
    values, void = observations.values, observations.inapplicable
    return {
        "model": _beyond_summary(model),
        "values": json_values(values),
        "not_applicable": [] if void is None else np.argwhere(void).tolist(),
        "yes_no": observations.yes_no.tolist(),
        "among": {name: list(labels) for name, labels in observations.among.items()},
    }


def inputs_from_dict(
    saved: Mapping[str, Any], summary: Mapping[str, Any], ids: list[str], within: Sequence[str]
) -> tuple[Model, Observations]:
    """The model, and enough of the table to score it again. `within` has each item's stratum."""
    is_whole = "format" in saved["model"]  # as results were first saved
    model = model_from_dict(saved["model"] if is_whole else _whole_model(summary, saved["model"]))
    shape = len(model.scheme.columns), len(ids)
    values, void = np.array(saved["values"], float).reshape(shape), np.zeros(shape, bool)
    for field, item in saved["not_applicable"]:
        void[field, item] = True
    codes = {name: code for code, name in enumerate(model.strata)}
    order = _by_id(ids)
    return model, Observations(
        ids=[ids[item] for item in order],
        values=values,
        inapplicable=void if void.any() else None,
        units=model.units,
        yes_no=np.array(saved["yes_no"], bool).reshape(len(values)),
        strata=model.strata,
        stratum=np.array([codes[within[item]] for item in order], np.int32),
        vetoed=np.zeros((len(model.scheme.vetoes), len(ids)), bool),
        typed={},
        sources={},
        notes=(),
        among={name: list(map(str, labels)) for name, labels in saved["among"].items()},
    ).take(np.argsort(order))


def _beyond_summary(model: Model) -> dict[str, Any]:
    """A stratum's `ends` has four numbers for each indicator."""
    strata = [
        {
            "name": name,
            "fills": json_values(model.fills[at]),
            "ends": curves.ends.ravel().tolist(),
            "log_shifts": json_values(curves.shifts),
            "totals": model.reference[at].totals.tolist() if model.reference else None,
        }
        for at, (name, curves) in enumerate(zip(model.strata, model.curves, strict=True))
    ]
    return {
        "version": model.scheme.version,
        "scheme": orjson.loads(model.scheme.json),
        "units": list(model.units),
        "forms": list(model.forms),
        "strata": strata,
    }


def _whole_model(summary: Mapping[str, Any], rest: Mapping[str, Any]) -> dict[str, Any]:
    """The saved form. Reading it checks it against the summary's id."""
    scheme, strata = parse_scheme(rest["scheme"], rest["version"]), {}
    for stratum in rest["strata"]:
        learned = summary["within"][stratum["name"]] if scheme.within else summary
        curves = zip(
            scheme.indicators, np.reshape(stratum["ends"], (-1, 4)), stratum["log_shifts"], strict=True
        )
        entries = {
            one.name: learned["indicators"][one.name]
            | {"range": ends[:2], "range_scores": ends[2:], "log_shift": shift}
            for one, ends, shift in curves
        }
        strata[stratum["name"]] = {**learned, **stratum, "indicators": entries}
    columns = [{"unit": unit, "form": form} for unit, form in zip(rest["units"], rest["forms"], strict=True)]
    return {
        **rest,
        "id": summary["id"],
        "columns": columns,
        **({"within": strata} if scheme.within else strata[""]),
    }


def _by_id(ids: Sequence[str]) -> list[int]:
    return sorted(range(len(ids)), key=ids.__getitem__)
