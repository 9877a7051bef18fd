"""Schemes from wherever users keep them: YAML, JSON, a sheet, or plain data."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import orjson

from edcem.files import File, FilePath, read_file
from edcem.language import Text, quoted
from edcem.problems import InputError, Problem
from edcem.schemes.draft import Draft
from edcem.schemes.parsing import parse_scheme
from edcem.schemes.scheme import VERSION, Scheme
from edcem.tables.json_text import load_json
from edcem.tables.limits import MOST_FILE_BYTES
from edcem.tables.request import FIND_LAYOUT, Layout, Source
from edcem.tables.source import is_workbook

SchemeSource: TypeAlias = Scheme | Mapping[str, Any] | File | FilePath

MOST_TEXT_BYTES = 4 * 2**20
_REMEMBERED_BYTES = 100_000
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".et")
NO_SCHEME = Problem(
    "no-scheme",
    Text(
        "Give a scheme, or put one on a sheet of the workbook. `edcem init` drafts one.",
        "请提供评价方案，或将其放在工作簿的一张工作表中。可用 `edcem init` 生成草稿。",
    ),
)


def load_scheme(source: SchemeSource, version: int = VERSION) -> Scheme:
    """The scheme in a file or a dict. `version` is that of the stored work that it belongs to."""
    return source if isinstance(source, Scheme) else _read_as(load_draft(source), version)


def scheme_for(
    table: Source, scheme: SchemeSource | None, layout: Layout = FIND_LAYOUT, version: int = VERSION
) -> Scheme:
    """The scheme that is given, or else the one that the workbook holds beside its data."""
    if isinstance(scheme, Scheme):
        return scheme
    if (draft := draft_for(table, scheme, layout)) is None:
        raise InputError([NO_SCHEME])
    return _read_as(draft, version)


def _read_as(draft: Draft, version: int) -> Scheme:
    return draft.scheme if version == VERSION or draft.faults else parse_scheme(draft.fields, version)


@lru_cache(maxsize=16)
def scheme_from_json(text: str, version: int) -> Scheme:
    """The scheme whose `json` this is."""
    return parse_scheme(json.loads(text), version)


def draft_for(table: Source, scheme: SchemeSource | None, layout: Layout = FIND_LAYOUT) -> Draft | None:
    """The scheme that is given, or else the workbook's own; None if there is neither.

    A sheet as papers print it names no id column, so that is then found in the table.
    """
    draft = _draft_beside(table) if scheme is None else load_draft(scheme)
    if draft is None or not draft.from_sheet or "id" in draft.fields:
        return draft
    from edcem.schemes.drafts.from_table import with_ids

    return with_ids(draft, table, layout)


def load_draft(source: SchemeSource) -> Draft:
    """The scheme as it was written, which may be unfinished or faulty."""
    if isinstance(source, Scheme):
        return Draft(source.to_dict())
    if not isinstance(source, File | str | os.PathLike):
        text = _exact_json(source)
        return _read_remembered(File("scheme.json", text)) if text else Draft(source)
    file = read_file(source, MOST_FILE_BYTES if _suffix(source) in _WORKBOOKS else MOST_TEXT_BYTES)
    return (_read if len(file.content) > _REMEMBERED_BYTES else _read_remembered)(file)


def _exact_json(fields: Any) -> bytes | None:
    """Short plain data as JSON, if it reads back the same. A loop over tables then parses its scheme once."""
    with suppress(TypeError, ValueError):
        if len(text := orjson.dumps(fields)) <= _REMEMBERED_BYTES and orjson.loads(text) == fields:
            return text
    return None


def _suffix(source: File | FilePath) -> str:
    return Path(source.name if isinstance(source, File) else source).suffix.lower()


def _draft_beside(table: Source) -> Draft | None:
    if not isinstance(table, File | str | os.PathLike):
        return None
    file = read_file(table, MOST_FILE_BYTES)
    if not is_workbook(file):
        return None
    from edcem.schemes.sheets.reading import read_sheet

    return read_sheet(file, beside_data=True)


def _read(file: File) -> Draft:
    if file.suffix in (*_WORKBOOKS, ".csv", ".tsv") or is_workbook(file):
        from edcem.schemes.sheets.reading import NO_SHEET, read_sheet

        if (draft := read_sheet(file)) is None:
            name = quoted(file.name)
            raise InputError.of(
                "not-a-scheme", Text(f"{name.en} holds no scheme.", f"{name.zh}中没有评价方案。") + NO_SHEET
            )
        return draft
    if file.suffix == ".json":
        return Draft(load_json(file))
    from edcem.schemes.yaml_reading import line_of, read_yaml

    fields, lines = read_yaml(file)
    return Draft(
        fields, lambda one: replace(one, place=replace(one.place, row=line_of(one.place.path, lines)))
    )


# The jobs of a batch share one scheme.
_read_remembered = lru_cache(maxsize=16)(_read)
