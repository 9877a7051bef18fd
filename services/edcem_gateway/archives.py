"""Zip archives that are sent as they are made."""

import time
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from flask import Response

from edcem_gateway.downloads import MEDIA_TYPES, as_attachment, download, started
from edcem_jobs.blobs import CHUNK

Member = tuple[str, Iterable[bytes]]  # a name and its chunks
_SENT_TOGETHER = 2**18
HELD_BYTES = 4 * CHUNK  # about what an archive under way holds


def zip_response(name: str, members: Iterable[Member], compression: int = zipfile.ZIP_DEFLATED) -> Response:
    """The download NAME.zip. `members` is read after the request has ended, so it must not use `store()`."""

    def respond() -> Response:
        response = Response(started(_zipped(members, compression)), mimetype=MEDIA_TYPES["zip"])
        return as_attachment(response, f"{name}.zip")

    return download(HELD_BYTES, respond)


class _Outlet(bytearray):
    """What zipfile writes to, so that an archive is sent as it is made."""

    def write(self, content: bytes) -> int:
        self.extend(content)
        return len(content)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        taken = bytes(self)
        self.clear()
        return taken


def _zipped(members: Iterable[Member], compression: int) -> Iterator[bytes]:
    outlet: Any = _Outlet()
    with zipfile.ZipFile(outlet, "w") as archive:
        for name, chunks in members:
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.external_attr, entry.compress_type = 0o644 << 16, compression
            # A member's size is not known before it is written, so a large one gets ZIP64 in case.
            start, rest = bytearray(), iter(chunks)
            while len(start) <= CHUNK and (chunk := next(rest, None)) is not None:
                start += chunk
            with archive.open(entry, "w", force_zip64=len(start) > CHUNK) as member:
                for part in chain([bytes(start)], rest):
                    member.write(part)
                    if len(outlet) > _SENT_TOGETHER:
                        yield outlet.take()
    yield outlet.take()
