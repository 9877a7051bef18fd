"""Zip archives that are sent as they are made, such as that of a batch's results."""

import re
import time
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, islice
from pathlib import PurePosixPath
from typing import Any

import orjson
from flask import Response

from edcem.language import Language
from edcem_gateway.context import store
from edcem_gateway.downloads import MEDIA_TYPES, as_attachment, download, render, unpack
from edcem_gateway.results import as_shown
from edcem_jobs.batches import Batch
from edcem_jobs.blobs import CHUNK
from edcem_jobs.jobs import Job, read_jobs
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import Store

Member = tuple[str, Iterable[bytes]]  # a name and its chunks
_READ_TOGETHER = 50
_SENT_TOGETHER = 2**18
_HELD_BYTES = 4 * CHUNK  # about what an archive under way holds


def zip_response(name: str, members: Iterable[Member], compression: int = zipfile.ZIP_DEFLATED) -> Response:
    """The download NAME.zip. `members` is read after the request has ended, so it must not use `store()`."""
    response = Response(_zipped(members, compression), mimetype=MEDIA_TYPES["zip"])
    return download(_HELD_BYTES, lambda: as_attachment(response, f"{name}.zip"))


def archive_response(
    batch: Batch, job_ids: Sequence[str], before: int, format: str, lang: Language | None
) -> Response:
    """A file for each job's result so far, and an index of the jobs, which follow `before` others.

    With `lang`, a CSV is for people.
    """
    numbers = (f"{number:0{len(str(batch.total))}}" for number in count(before + 1))
    members = _results(store(), job_ids, numbers, format, lang)
    return zip_response(f"batch-{batch.id}", members, zipfile.ZIP_STORED)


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


def _results(
    source: Store, job_ids: Sequence[str], numbers: Iterable[str], format: str, lang: Language | None
) -> Iterator[Member]:
    listed: list[tuple[Job, str | None]] = []
    for number, (job, content) in zip(numbers, _with_results(source, job_ids), strict=False):
        name = None
        if content is not None:
            suffix, chunks = _member(job, content, format, lang)
            stem = re.sub(r"[^\w .()-]", "_", PurePosixPath(job.name or job.id).stem)
            name = f"{number}-{stem[:60]}{suffix}"
            yield name, chunks
        listed.append((job, name))
    yield f"index.{format}", _index(listed, format)


def _with_results(source: Store, job_ids: Sequence[str]) -> Iterator[tuple[Job, bytes | None]]:
    jobs = filter(None, read_jobs(source, job_ids))
    while some := list(islice(jobs, _READ_TOGETHER)):
        results = {job.id: job.outputs[0] for job in some if job.has_result}
        small = source.read_small(
            each.blob for each in results.values() if each.size * _READ_TOGETHER <= _HELD_BYTES
        )
        for job in some:
            blob, content = results[job.id].blob if job.id in results else None, None
            with suppress(RefusedError):  # deleted since the download began, or its file is lost
                content = (small.get(blob) or source.read(blob)) if blob else None
            yield job, content


def _member(job: Job, content: bytes, format: str, lang: Language | None) -> tuple[str, Iterable[bytes]]:
    if (name := job.outputs[0].name) or (format == "packed" and not job.withheld):
        return PurePosixPath(name).suffix or ".packed", [content]
    document = unpack(content)
    format = format if document.columns else "json"
    shown = as_shown(document, redact=job.withheld, lang=lang if format == "csv" else None)
    return f".{format}", render(shown, format)


def _index(listed: Sequence[tuple[Job, str | None]], format: str) -> Iterable[bytes]:
    """A row for each job. Past what an archive may hold, each error lists only its first problem."""
    from edcem.documents.document import Document

    rows, size = [], 0
    for job, file in listed:
        row: dict[str, Any] = {
            "id": job.id,
            "name": job.name,
            "status": job.status,
            "file": file,
            "model": job.model,
        }
        error = job.error
        if format == "csv":
            rows.append(row | {f"error{tail}": error and error[f"message{tail}"] for tail in ("", "_zh")})
            continue
        if error and (size := size + job.described_bytes) > _HELD_BYTES:
            error["problems"] = error["problems"][:1]
        rows.append(row | {"error": error and orjson.Fragment(orjson.dumps(error))})
    columns = {name: [row[name] for row in rows] for name in (rows[0] if rows else ["id"])}
    return render(Document("batch", {}, columns, "jobs"), format)
