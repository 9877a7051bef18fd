"""Files by value, whether they came from a disk or an upload."""

import os
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from edcem.language import Text, quoted
from edcem.problems import InputError

FilePath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class File:
    """A file in memory: an upload, or a report."""

    name: str
    content: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def save(self, path: FilePath) -> None:
        write_file(path, [self.content])


def read_file(source: File | FilePath, most_bytes: int) -> File:
    """The file's name and bytes. One that cannot be read, or is over the limit, is bad input."""
    name = source.name if isinstance(source, File) else os.fspath(source)
    shown = quoted(name, 200)
    too_large = Text(
        f"{shown.en} is over the limit of {most_bytes / 2**20:,.0f} MB.",
        f"{shown.zh}超过了 {most_bytes / 2**20:,.0f} MB 的上限。",
    )
    if not isinstance(source, File):
        try:
            if (size := Path(name).stat().st_size) > most_bytes:
                raise InputError.of("too-large", too_large)
            with Path(name).open("rb") as stream:
                source = File(
                    Path(name).name, stream.read(-1 if size else most_bytes + 1)
                )  # a pipe has size 0
        except OSError as error:
            text = Text(
                f"Cannot read {shown.en}: {error.strerror}.", f"无法读取{shown.zh}：{error.strerror}。"
            )
            raise InputError.of("unreadable-file", text) from error
    if len(source.content) > most_bytes:
        raise InputError.of("too-large", too_large)
    return source


def write_file(path: FilePath, chunks: Iterable[bytes]) -> None:
    """Write whole or not at all, so that a failure leaves an earlier file of that name as it was."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a pipe or a device, which cannot be replaced
        with target.open("wb") as stream:
            stream.writelines(chunks)
        return
    target = target.resolve()
    draft = target.with_name(f".edcem-{secrets.token_hex(6)}")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            stream.writelines(chunks)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        draft.unlink(missing_ok=True)
