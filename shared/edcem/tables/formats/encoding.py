"""Bytes to text."""

import codecs
from collections import deque

from edcem.files import File
from edcem.language import NOTHING, Text, quoted
from edcem.problems import InputError

_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 big5hkscs cp1252"
_SAMPLE = 2**19
_CHUNK = 2**16


def decode(file: File, encoding: str | None = None) -> str:
    """The file's text, in the encoding that is named or else the one that it is found to have."""
    return to_utf8(file, encoding)[0].decode()


def to_utf8(file: File, encoding: str | None = None) -> tuple[bytes, str]:
    """The file's text as UTF-8 with no byte-order mark, and the encoding that it was read in."""
    content = file.content
    encoding = encoding or _detect(content)
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as zlib
        chunks = (content[start : start + _CHUNK] for start in range(0, len(content), _CHUNK))
        parts = codecs.iterdecode(chunks, encoding)
        if codecs.lookup(encoding).name.startswith("utf-8"):
            deque(parts, maxlen=0)  # checked, but a large file is not copied
        else:
            content = b"".join(map(str.encode, parts))
    except (LookupError, ValueError):
        name, shown = quoted(file.name), quoted(encoding)
        tried = Text(f" in the encoding {shown.en}", f"按{shown.zh}编码") if encoding else NOTHING
        text = Text(
            f"{name.en} cannot be read as text{tried.en}. Set the option `encoding` "
            "(such as utf-8, gbk, big5 or cp1252), or save it as .xlsx.",
            f"无法{tried.zh}读取{name.zh}。请用选项 `encoding` 指明编码（如 utf-8、gbk、big5、cp1252），"
            "或另存为 .xlsx。",
        )
        raise InputError.of("bad-encoding", text) from None
    return content.removeprefix(codecs.BOM_UTF8), encoding


def _detect(content: bytes) -> str:
    import chardet

    found = chardet.detect(
        content,
        include_encodings=_ENCODINGS.split(),
        compat_names=False,
        no_match_encoding="gb18030",
        max_bytes=_SAMPLE,
    )
    return (found["encoding"] or "").replace("ascii", "utf-8")
