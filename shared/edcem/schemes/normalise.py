"""A draft's plain data in one form, whatever file it came from: numbers as numbers, and no empty keys."""

import math
from collections.abc import Mapping
from typing import Any

from edcem.schemes import keys
from edcem.schemes.draft import Draft, Fields
from edcem.schemes.entries import FLAGS
from edcem.schemes.key_types import Key, Keys
from edcem.schemes.parsing import SchemeError
from edcem.schemes.weight_evidence import read_evidence
from edcem.schemes.writing import plain_number

_NUMBERS = ("number", "whole", "share", "numbers", "label-numbers")
_LIST_DEPTHS = {"headers": 2, "header": 1, "labels": 1, "numbers": 1}
_UNWRITABLE = ("unknown-key", "too-deep")


class _MisshapenError(Exception):
    pass


def tidy_fields(draft: Draft) -> Fields:
    """The draft's data, whose values may be missing or wrong. One that would lose something is refused."""
    problems = draft.problems()
    try:
        if draft.faults or any(problem.code in _UNWRITABLE for problem in problems):
            raise _MisshapenError
        fields = _entry(draft.fields, keys.SCHEME)
    except _MisshapenError:
        raise SchemeError(problems) from None
    return fields if "criteria" in fields else {**fields, "criteria": []}


def _entry(entry: Any, known: Keys) -> Fields:
    if not isinstance(entry, Mapping) or not entry.keys() <= known.keys():
        raise _MisshapenError
    entry = {key: value for key, value in entry.items() if value != "" or key == "weight"}
    return {
        key: _value(known[key], value)
        for key, value in entry.items()
        if value is not None or key == "criteria"
    }


def _value(key: Key, value: Any) -> Any:
    if key.value == "evidence":
        if not (evidence := read_evidence(value)):
            raise _MisshapenError
        return evidence.to_dict()
    if key.name in keys.MEMBERS:
        if not isinstance(value := value or [], list | tuple):
            raise _MisshapenError
        return [
            _entry(one, keys.MEMBERS[key.name])
            if key.value == "entries" or isinstance(one, Mapping)
            else _value(keys.SOURCE["column"], one)
            for one in value
        ]
    if key.value == "label-numbers" and isinstance(value, Mapping):
        return {_text(label): _number(number) for label, number in value.items()}
    if key.name == "order" and not isinstance(value, list | tuple):
        raise _MisshapenError
    if key.value == "flag":
        return FLAGS.get(_text(value).lower(), _text(value))
    if key.name in ("id", "order") and value in ([], ()):  # not chosen yet
        return []
    return _listed(value, key.value in _NUMBERS, _LIST_DEPTHS.get(key.value, 0))


def _listed(value: Any, numeric: bool, depth: int) -> Any:
    if depth and value and isinstance(value, list | tuple):
        return [_listed(member, numeric, depth - 1) for member in value]
    return _number(value) if numeric else _text(value)


def _text(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        raise _MisshapenError
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else str(value).lower().removesuffix(".0")


def _number(value: Any) -> float | str:
    text = _text(value)
    try:
        number = float(text.replace("_", " "))
    except ValueError:
        return text
    return plain_number(number) if math.isfinite(number) else text
