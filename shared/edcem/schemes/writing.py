"""The parts of a scheme as plain data that parses back to them. Model ids hash it, so its form is fixed."""

import math
from collections.abc import Mapping
from typing import Any

from edcem.schemes.key_types import Key, Keys
from edcem.tables.request import Header


def written(keys: Keys, *holders: object, **given: Any) -> dict[str, Any]:
    """The keys that differ from their defaults, in order.

    A key's value is the one that is `given`, or else the attribute of that name on one of the `holders`.
    """
    entry = {}
    for name, key in keys.items():
        found = (getattr(holder, name) for holder in holders if hasattr(holder, name))
        value = given[name] if name in given else next(found, None)
        if value is not None and value != key.default and value not in (math.inf, -math.inf):
            entry[name] = _plain_value(key, value)
    return entry


def _plain_value(key: Key, value: Any) -> Any:
    if key.value == "header":
        return plain_header(value)
    if key.value == "headers":
        return value[0][0] if len(value) == len(value[0]) == 1 else [plain_header(one) for one in value]
    if key.value == "entries":
        return [member.to_dict() for member in value]
    return value.to_dict() if key.value == "evidence" else _plain(value)


def plain_header(header: Header | str) -> str | list[str]:
    """A header as a scheme writes it: a name, or a list of its groups and its name."""
    return header if isinstance(header, str) else header[0] if len(header) == 1 else list(header)


def plain_number(number: float) -> float:
    """The number, as an int if it is whole."""
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(member) for member in value]
    if isinstance(value, Mapping):
        return {label: _plain(number) for label, number in value.items()}
    return plain_number(value) if isinstance(value, float) else value
