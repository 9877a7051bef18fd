"""The zipped XML that xlsx and ods workbooks are made of, read as a stream and within limits."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from xml.parsers import expat

from edcem.files import File
from edcem.language import Text, quoted
from edcem.problems import InputError
from edcem.tables.limits import MOST_NESTING, MOST_UNPACKED_BYTES, too_many_bytes

_CHUNK = 2**20


def damaged(file: File) -> InputError:
    name = quoted(file.name)
    text = Text(
        f"{name.en} is damaged, protected by a password, or not a workbook that can be read. "
        "Open it in Excel or WPS and save it as .xlsx, without a password.",
        f"{name.zh}已损坏、设有密码，或不是可读取的工作簿。请用 Excel 或 WPS 打开，另存为不带密码的 .xlsx。",
    )
    return InputError.of("unreadable-file", text)


class Archive:
    """Its methods are called within `reading`."""

    def __init__(self, file: File) -> None:
        self.file = file
        with self.reading():
            self._zip = zipfile.ZipFile(io.BytesIO(file.content))
        self.parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        # zipfile never gives more of a part than the size that it declares.
        if sum(part.file_size for part in self._zip.infolist()) > MOST_UNPACKED_BYTES:
            raise too_many_bytes(Text("The workbook, once unpacked,", "工作簿解压后"), MOST_UNPACKED_BYTES)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turns whatever a malformed workbook raises into bad input."""
        try:
            yield
        except InputError:
            raise
        except (
            *(zipfile.BadZipFile, zlib.error, expat.ExpatError),
            *(LookupError, ValueError, OverflowError, EOFError, RuntimeError),
        ) as error:
            raise damaged(self.file) from error

    def chunks(self, name: str, most_bytes: int = MOST_UNPACKED_BYTES) -> Iterator[bytes]:
        """A part in pieces that each end just before a tag, so that no tag or text is split."""
        part = self.parts[name.lower()]
        if part.file_size > most_bytes:
            raise too_many_bytes(Text(f"The workbook's {name}", f"工作簿中的 {name} "), most_bytes)
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("other methods unpack without a bound")
        with self._zip.open(part) as stream:
            rest = b""
            while chunk := stream.read(_CHUNK):
                cut = chunk.rfind(b"<")
                if cut >= 0:
                    yield rest + chunk[:cut]
                    rest = chunk[cut:]
                elif len(rest := rest + chunk) > 2 * _CHUNK:
                    raise ValueError("no cell is this long")
            yield rest

    def walk(
        self,
        name: str,
        most_bytes: int,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        """Call back for each element of a part, by its name without the prefix."""
        depth = 0

        def enter(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth
            depth += 1
            if depth > MOST_NESTING:
                raise ValueError("nested too deeply")
            start(tag.rpartition(":")[2], attributes)

        def leave(tag: str) -> None:
            nonlocal depth
            depth -= 1
            if end:
                end(tag.rpartition(":")[2])

        def refuse(*_: object) -> None:
            raise ValueError("a document type can define entities that multiply")

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = enter, leave
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, refuse
        for chunk in self.chunks(name, most_bytes):
            parser.Parse(chunk, False)
        parser.Parse(b"", True)
