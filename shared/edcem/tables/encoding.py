"""Bytes to text."""

import codecs
import re
from collections.abc import Iterator

from edcem.files import File
from edcem.language import Text, quoted
from edcem.problems import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
_CHUNK = 2**20


def decode(file: File, encoding: str | None = None) -> str:
    """The file's text, in the encoding that is named or else the one that it is found to have."""
    return to_utf8(file, encoding)[0].decode()


def to_utf8(file: File, encoding: str | None = None) -> tuple[bytes, str]:
    """The file's text as UTF-8 with no byte-order mark, and the encoding that it was read in."""
    content = file.content
    if encoding is None:
        start = _first_foreign_byte(content)
        if start is None:
            return content.removeprefix(codecs.BOM_UTF8), "utf-8"
        encoding = _detect(content[start : start + _CHUNK // 4])
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as zlib
        parts = [part.encode() for part in codecs.iterdecode(_chunks(content), encoding)]
    except (LookupError, ValueError):
        name, shown = quoted(file.name), quoted(encoding)
        text = Text(
            f"{name.en} cannot be read as text in the encoding {shown.en}. Name its encoding with --encoding "
            "(such as utf-8, gbk, big5 or cp1252), or save it as .xlsx.",
            f"无法按{shown.zh}编码读取{name.zh}。请用 --encoding 指明编码（如 utf-8、gbk、big5、cp1252），"
            "或另存为 .xlsx。",
        )
        raise InputError.of("bad-encoding", text) from None
    return b"".join(parts).removeprefix(codecs.BOM_UTF8), encoding


def _detect(sample: bytes) -> str:
    import chardet

    if b"\0" not in sample and not sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # chardet rules out Chinese where it is a small share of the text, as it is in a table of numbers.
        sample = b" ".join(cell for cell in re.split(rb"[\s,;]", sample) if not cell.isascii())
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False, no_match_encoding=None)
    return found["encoding"] or "gb18030"  # it gives no answer for a few words, such as 是 and 否


def _chunks(content: bytes) -> Iterator[bytes]:
    return (content[start : start + _CHUNK] for start in range(0, len(content), _CHUNK))


def _first_foreign_byte(content: bytes) -> int | None:
    """Where the first line that is not UTF-8 starts. UTF-8, the usual case, then costs no detection."""
    if b"\0" in content[:1024]:
        return 0
    at = len(content) if content.isascii() else 0
    while at < len(content):
        try:
            at += codecs.utf_8_decode(content[at : at + _CHUNK], "strict", at + _CHUNK >= len(content))[1]
        except UnicodeDecodeError as error:
            return content.rfind(b"\n", 0, at + error.start) + 1
    return None
