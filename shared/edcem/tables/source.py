"""A file that is opened once, however often its scheme, its table and its other sheets are asked for."""

import os
import re
import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeGuard, overload

from edcem.files import File, FilePath, read_file
from edcem.language import Text
from edcem.problems import InputError
from edcem.tables.limits import MOST_FILE_BYTES
from edcem.tables.request import Source

if TYPE_CHECKING:
    import pandas as pd

ZIP_START = b"PK\x03\x04"  # xlsx and ods
COMPOUND_START = b"\xd0\xcf\x11\xe0"  # xls, and any workbook with a password
SPREADSHEET_ML = re.compile(rb"<(?:\w+:)?Workbook\s[^>]*office:spreadsheet")


@dataclass(frozen=True, slots=True)
class OpenedFile(File):
    """A File that keeps the sheets that have been read from it."""

    workbooks: dict[str | None, Any] = field(default_factory=dict, repr=False, compare=False)  # by encoding


@overload
def open_source(source: File | FilePath) -> OpenedFile: ...
@overload
def open_source(source: Source) -> Source: ...
def open_source(source: Source) -> Source:
    """A file or path as an OpenedFile, to pass on in its place; a list of them likewise; else itself."""
    if several := listed_sources(source):
        return [open_source(one) for one in several] if several[1:] else open_source(several[0])
    if isinstance(source, OpenedFile) or not isinstance(source, File | str | os.PathLike):
        return source
    file = read_file(source, MOST_FILE_BYTES)
    return OpenedFile(file.name, file.content)


def open_one(source: Source) -> Source:
    """As `open_source`, for work that has no assessors and so takes one table."""
    if listed_sources(source)[1:]:
        text = Text(
            "Give one table, not several. Join their rows first.", "只能提供一张表。请先将各表的行合并。"
        )
        raise InputError.of("several-tables", text)
    return open_source(source)


def is_workbook(file: File) -> bool:
    """Whether the file can hold several sheets, judged by its content and not by its name."""
    return file.content.startswith((ZIP_START, COMPOUND_START)) or bool(
        SPREADSHEET_ML.search(file.content, 0, 4096)
    )


def is_frame(source: object) -> TypeGuard["pd.DataFrame"]:
    """Whether it is a DataFrame, which nothing can be unless pandas has been imported."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, pandas.DataFrame)


def listed_sources(source: Source) -> list[Any]:
    """The tables of a source that is a list of them, one for each assessor. Empty for any other source."""
    parts = source if isinstance(source, list | tuple) else ()
    return (
        list(parts)
        if all(isinstance(one, File | str | os.PathLike) or is_frame(one) for one in parts)
        else []
    )
