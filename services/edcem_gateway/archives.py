"""A batch's results as one zip, sent as it is made."""

import re
import time
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from flask import Response

from edcem_gateway.context import store
from edcem_gateway.downloads import render, unpack
from edcem_jobs.blobs import CHUNK, Attachment
from edcem_jobs.jobs import Job, read_jobs
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import Store

if TYPE_CHECKING:
    from edcem.documents.document import Document

_READ_TOGETHER = 50


def archive_response(name: str, job_ids: Sequence[str], format: str) -> Response:
    chunks = _archive(store(), job_ids, format)
    return Response(
        chunks,
        mimetype="application/zip",
        headers={"Content-Disposition": f"attachment; filename={name}.zip"},
    )


class _Outlet(list[bytes]):
    """What zipfile writes to, so that an archive is sent as it is made."""

    def write(self, content: bytes) -> int:
        self.append(content)
        return len(content)

    def flush(self) -> None:
        pass

    def drain(self) -> Iterator[bytes]:
        if self:  # an empty chunk would end the response
            yield b"".join(self)
        self.clear()


def _archive(source: Store, job_ids: Sequence[str], format: str) -> Iterator[bytes]:
    outlet: Any = _Outlet()
    index = []
    with zipfile.ZipFile(outlet, "w") as archive:
        for position, (job, content) in enumerate(_with_results(source, job_ids), start=1):
            name = None
            if job.result and content is not None:
                suffix, chunks = _member(job.result, content, format)
                stem = re.sub(r"[^\w .()-]", "_", PurePosixPath(job.name or job.id).stem)
                name = f"{position:0{len(str(len(job_ids)))}}-{stem[:60]}{suffix}"
                # A member's size is not known before it is written, so a large one gets ZIP64 in case.
                with archive.open(_entry(name), "w", force_zip64=len(content) > 2**24) as member:
                    for chunk in chunks:
                        member.write(chunk)
                        if len(content) > CHUNK:
                            yield from outlet.drain()
            index.append(_index_row(job, name, format))
            if position % _READ_TOGETHER == 0:
                yield from outlet.drain()
        archive.writestr(_entry(f"index.{format}"), b"".join(render(_index(index), format)))
    yield from outlet.drain()


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name, time.localtime()[:6])
    entry.external_attr = 0o644 << 16
    return entry


def _with_results(source: Store, job_ids: Sequence[str]) -> Iterator[tuple[Job, bytes | None]]:
    jobs = filter(None, read_jobs(source, job_ids))
    while some := list(islice(jobs, _READ_TOGETHER)):
        small = source.read_small(job.result.blob for job in some if job.result)
        for job in some:
            blob = job.result.blob if job.result else None
            with suppress(RefusedError):  # deleted since the download began
                yield job, (small.get(blob) or source.read(blob)) if blob else None


def _member(result: Attachment, content: bytes, format: str) -> tuple[str, Iterable[bytes]]:
    if result.name or format == "packed":
        return PurePosixPath(result.name).suffix or ".packed", [content]
    document = unpack(content)
    format = format if document.columns else "json"
    return f".{format}", render(document, format)


def _index_row(job: Job, file: str | None, format: str) -> dict[str, Any]:
    row = {"id": job.id, "name": job.name, "status": job.status, "file": file, "model": job.model}
    if format == "csv":
        return row | {f"error{tail}": job.error and job.error[f"message{tail}"] for tail in ("", "_zh")}
    return row | {"error": job.error}


def _index(rows: list[dict[str, Any]]) -> "Document":
    from edcem.documents.document import Document

    return Document(
        "batch", {}, {name: [row[name] for row in rows] for name in (rows[0] if rows else ["id"])}, "jobs"
    )
