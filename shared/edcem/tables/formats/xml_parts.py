"""The XML that workbooks are made of, zipped or not, read as a stream and within limits."""

import io
import zipfile
from collections.abc import Callable, Collection, Iterator
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser
from xml.parsers import expat

from edcem.language import Text
from edcem.tables.formats.rich_text import Mark, Run
from edcem.tables.formats.unreadable import UNSAFE_XML, UnreadableError
from edcem.tables.limits import MOST_NESTING, MOST_ROW_BYTES, MOST_UNPACKED_BYTES, too_many_bytes

_CHUNK = 2**12  # so few elements live at once that Python's garbage collector seldom runs


class Archive:
    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self.parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        # zipfile never gives more of a part than the size that it declares.
        if sum(part.file_size for part in self._zip.infolist()) > MOST_UNPACKED_BYTES:
            raise too_many_bytes(Text("The workbook, once unpacked,", "工作簿解压后"), MOST_UNPACKED_BYTES)

    def open(self, name: str, most_bytes: int = MOST_UNPACKED_BYTES) -> IO[bytes]:
        part = self.parts[name.lower()]
        if part.file_size > most_bytes:
            raise too_many_bytes(Text(f"The workbook's {name}", f"工作簿中的 {name} "), most_bytes)
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("other methods unpack without a bound")
        return self._zip.open(part)


def elements(
    xml: IO[bytes], whole: str, around: str = "", encoding: str | None = None
) -> Iterator[tuple[str, Element]]:
    """Each element with one of these tags as it ends, and its tag. One `around` others comes empty."""
    builder, prolog, held = TreeBuilder(), expat.ParserCreate(encoding), 0
    top, parser = builder.start("", {}), XMLParser(target=builder, encoding=encoding)
    prolog.StartDoctypeDeclHandler = _refuse  # a document type can define entities that multiply
    kept, wanted, is_open = set(whole.split()), f"{whole} {around}".split(), True
    while is_open:
        chunk = xml.read(max(_CHUNK, held))  # or expat would scan a long token again for each chunk
        if not len(top):
            prolog.Parse(chunk)
        parser.feed(chunk)
        if not (is_open := bool(chunk)):
            parser.close()
        held += len(chunk)
        for tag, element in _take_ended(top, kept, is_open, 0):
            held = 0
            if tag in wanted:
                yield tag, element
        if held > MOST_ROW_BYTES:
            raise too_many_bytes(Text("The XML of one row", "单行的 XML "), MOST_ROW_BYTES)


def _take_ended(
    parent: Element, whole: Collection[str], is_open: bool, depth: int
) -> Iterator[tuple[str, Element]]:
    """Only the last child of an element that is still open can be open itself."""
    if depth > MOST_NESTING:
        _refuse()
    children = parent[:]
    del parent[: len(children) - is_open]
    for child in children:
        tag, may_be_open = tag_of(child), is_open and child is children[-1]
        if tag not in whole:
            yield from _take_ended(child, whole, may_be_open, depth + 1)
        if not may_be_open:
            yield tag, child


def _refuse(*_: object) -> None:
    raise UnreadableError(UNSAFE_XML)


def tag_of(element: Element) -> str:
    """The element's name, without its namespace."""
    return element.tag.rpartition("}")[2]


def attributes_of(element: Element) -> dict[str, str]:
    """By name, without its namespace."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def runs_of(element: Element, enter: Callable[[Element], Run | None], mark: Mark | None = None) -> list[Run]:
    """An element's text. `enter` gives the text that a child stands for and its mark, or None to skip it."""
    runs = [(element.text or "", mark)]
    for child in element:
        if entered := enter(child):
            inner = mark if entered[1] is None else entered[1]
            runs += [(entered[0], inner), *runs_of(child, enter, inner)]
        runs.append((child.tail or "", mark))
    return runs
