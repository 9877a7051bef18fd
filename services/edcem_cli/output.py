"""Where a command's result goes: stdout, or the file that -o names."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edcem.files import File, write_file
from edcem.language import Text, current_language
from edcem.reports.options import FORMATS, ReportOptions
from edcem_cli.terminal import say, say_notes, show_table

if TYPE_CHECKING:
    from edcem.documents.document import Document

DOCUMENT_SUFFIXES = ("json", "csv")


@dataclass(frozen=True)
class Output:
    format: str | None  # for stdout; None is a table, or nothing if there is a file
    path: Path | None
    report_fields: Mapping[str, Any] = field(default_factory=dict)  # of ReportOptions

    @property
    def suffix(self) -> str | None:
        """The file's format, such as "docx"."""
        return self.path.suffix.lower()[1:] if self.path else None

    @property
    def special(self) -> str | None:
        """The file's format if it is one that the command must make itself, as a report or a drawing."""
        return None if self.suffix in DOCUMENT_SUFFIXES else self.suffix

    @property
    def report(self) -> ReportOptions | None:
        if self.suffix is None or self.suffix not in FORMATS:
            return None
        return ReportOptions(self.suffix, current_language(), **self.report_fields)

    def deliver(self, document: "Document", show: Callable[["Document"], None]) -> None:
        """Write or print the document; as a table, by `show`. A `special` file is left to `save`."""
        if self.path and self.suffix in DOCUMENT_SUFFIXES:
            write_file(self.path, _chunks(document, self.suffix, bom=True))
            say_saved(self.path)
        if self.format in DOCUMENT_SUFFIXES:
            sys.stdout.flush()
            sys.stdout.buffer.writelines(_chunks(document, self.format, bom=_stdout_is_a_file()))
            sys.stdout.buffer.flush()
        elif self.format or not self.path:
            show(document)
        if self.format != "json":
            say_notes(document.head.get("notes", ()))

    def deliver_list(
        self, entries: Iterable[Any], headers: Sequence[Text], row: Callable[[Any], Sequence[object]]
    ) -> None:
        """The client's records: as a table of `row` for each, or else with all their fields."""
        from edcem.documents.document import Document

        listed = list(entries)
        plain = [asdict(entry) for entry in listed]
        columns = {name: [entry[name] for entry in plain] for name in (plain[0] if plain else ["id"])}
        self.deliver(Document("list", {}, columns), lambda _: show_table(headers, map(row, listed)))

    def save(self, file: File) -> None:
        """Write a report or a drawing to the file that -o names."""
        assert self.path
        file.save(self.path)
        say_saved(self.path)


def say_saved(path: Path) -> None:
    say(Text(f"Saved {path}", f"已保存 {path}"))


def _chunks(document: "Document", form: str | None, *, bom: bool) -> Iterator[bytes]:
    from edcem.documents.writing import csv_chunks, json_chunks

    return json_chunks(document) if form == "json" else csv_chunks(document, bom=bom)


def _stdout_is_a_file() -> bool:
    """Whether stdout is a new file, in which Excel needs a byte order mark. A pipe is better without one."""
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode) and sys.stdout.buffer.tell() == 0
    except OSError:
        return False
