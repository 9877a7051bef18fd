"""JSON values with numpy arrays inside, as bytes: the form in which data passes between stages.

Layout: MAGIC, the head's length (8 bytes, little-endian), the head as JSON, then each array's bytes, padded
to a multiple of 8. The head holds the value with null in place of each array, and a list of where they go.
"""

import math
from typing import Any

import numpy as np
import orjson

MAGIC = b"edcem\x00\x00\x01"  # the last byte is the format's version
_START = len(MAGIC) + 8
_Placed = list[tuple[list[str], np.ndarray]]


def pack(value: dict[str, Any]) -> bytes:
    """Arrays of numbers or booleans may be the values of dicts at any depth, but not members of lists."""
    arrays: _Placed = []
    rest = _without_arrays(value, [], arrays)
    head = orjson.dumps([rest, [(path, array.dtype.str, array.shape) for path, array in arrays]])
    head += b" " * (-len(head) % 8)
    pieces: list[Any] = [MAGIC, len(head).to_bytes(8, "little"), head]
    for _, array in arrays:
        pieces += [np.ascontiguousarray(array).reshape(-1).data, bytes(-array.nbytes % 8)]
    return b"".join(pieces)


def unpack(content: bytes) -> dict[str, Any]:
    """The arrays are read-only views of `content`."""
    if not content.startswith(MAGIC):
        raise ValueError(f"Not packed by this version of edcem: it starts with {content[:8]!r}")
    offset = _START + int.from_bytes(content[len(MAGIC) : _START], "little")
    head: tuple[dict[str, Any], list[Any]] = orjson.loads(content[_START:offset])
    value, arrays = head
    for (*parents, key), dtype, shape in arrays:
        array = np.frombuffer(content, dtype, math.prod(shape), offset)
        holder = value
        for parent in parents:
            holder = holder[parent]
        holder[key] = array.reshape(shape)
        offset += array.nbytes + -array.nbytes % 8
    return value


def _without_arrays(part: dict[str, Any], path: list[str], arrays: _Placed) -> dict[str, Any]:
    rest = dict(part)
    for key, member in part.items():
        if isinstance(member, np.ndarray):
            if member.dtype.kind not in "biuf":
                raise TypeError(f"{key} is an array of {member.dtype}, not of numbers")
            arrays.append(([*path, key], member))
            rest[key] = None
        elif isinstance(member, dict):
            rest[key] = _without_arrays(member, [*path, key], arrays)
    return rest
