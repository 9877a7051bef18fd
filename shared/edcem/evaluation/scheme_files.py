"""Schemes from wherever users keep them: YAML, JSON, a sheet, or plain data."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeAlias

from edcem.evaluation.scheme import Scheme
from edcem.evaluation.scheme_parsing import SchemeError, parse_scheme
from edcem.files import File, FilePath, read_file
from edcem.language import Text
from edcem.problems import InputError
from edcem.tables.json_text import load_json
from edcem.tables.request import Source

SchemeSource: TypeAlias = Scheme | Mapping[str, Any] | File | FilePath

MOST_TEXT_BYTES = 4 * 2**20
_REMEMBERED_BYTES = 100_000


def load_scheme(source: SchemeSource) -> Scheme:
    if isinstance(source, Scheme):
        return source
    if not isinstance(source, File | str | os.PathLike):
        return parse_scheme(source)
    file = read_file(source, MOST_TEXT_BYTES)
    return (_read if len(file.content) > _REMEMBERED_BYTES else _read_remembered)(file)


def scheme_beside(table: Source) -> Scheme:
    """The scheme that a workbook holds beside its data."""
    raise InputError.of("no-scheme", Text("Give a scheme.", "请提供评价方案。"))


@lru_cache(maxsize=16)
def scheme_from_json(text: str) -> Scheme:
    """The scheme whose `json` this is."""
    return parse_scheme(json.loads(text))


def _read(file: File) -> Scheme:
    if file.suffix == ".json":
        return parse_scheme(load_json(file))
    from edcem.evaluation.scheme_yaml import line_of, read_yaml

    fields, lines = read_yaml(file)
    try:
        return parse_scheme(fields)
    except SchemeError as error:
        placed = (
            replace(one, place=replace(one.place, row=line_of(one.place.path, lines)))
            for one in error.problems
        )
        raise SchemeError(placed, error.total, error.scheme) from None


# The jobs of a batch share one scheme.
_read_remembered = lru_cache(maxsize=16)(_read)
