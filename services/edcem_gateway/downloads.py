"""Stored results and files as responses: whole, by the page, or a batch's in one archive."""

import io
import time
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import PurePosixPath
from threading import Timer
from typing import TYPE_CHECKING, Any

from flask import Response, send_file

from edcem.language import Text
from edcem_gateway.context import store
from edcem_gateway.forms import bad_field
from edcem_jobs.blobs import CHUNK, Attachment
from edcem_jobs.jobs import Job, read_jobs
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import Store

if TYPE_CHECKING:
    from edcem.documents.document import Document

MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "packed": "application/vnd.edcem.document",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
    "svg": "image/svg+xml",
    "yaml": "application/yaml",
}
_PAGING_SECONDS = 60
_READ_TOGETHER = 50


def file_response(file: Attachment) -> Response:
    media_type = MEDIA_TYPES.get(file.name.rpartition(".")[2].lower(), "application/octet-stream")
    content = io.BytesIO(store().read(file.blob))
    response = send_file(content, media_type, as_attachment=True, download_name=file.name, conditional=False)
    response.headers["Cache-Control"] = "no-store"
    return response


def result_response(result: Attachment, format: str, offset: int = 0, limit: int | None = None) -> Response:
    if result.name:
        response = file_response(result)
        response.headers["Edcem-Result"] = "file"
        return response
    paged, large = offset > 0 or limit is not None, result.size > CHUNK
    if format == "packed" and not paged:
        body = store().chunks(result.blob) if large else store().read(result.blob)
        return Response(body, mimetype=MEDIA_TYPES[format], headers={"Content-Length": str(result.size)})
    document = (
        _kept_for_paging(store(), result.blob) if paged and large else _unpack(store().read(result.blob))
    )
    total = len(document)
    if format == "csv" and not document.columns:
        raise bad_field(
            "format", Text("This result has no table. Ask for JSON.", "该结果不含表格，请改用 JSON 格式。")
        )
    if paged:
        page = document.take(slice(offset, None if limit is None else offset + limit))
        document = replace(
            page, head={**page.head, "page": {"offset": offset, "limit": limit, "total": total}}
        )
    chunks = _render(document, format)
    response = Response(chunks if large else b"".join(chunks), mimetype=MEDIA_TYPES[format])
    response.headers["Edcem-Total-Rows"] = str(total)
    if format == "csv":
        response.headers["Content-Disposition"] = f"attachment; filename={document.kind}.csv"
    return response


def archive_response(name: str, job_ids: Sequence[str], format: str) -> Response:
    chunks = _archive(store(), job_ids, format)
    return Response(
        chunks,
        mimetype="application/zip",
        headers={"Content-Disposition": f"attachment; filename={name}.zip"},
    )


def _unpack(content: bytes) -> "Document":
    # numpy is a third of the gateway's memory, and edcem.Client's calls never need it here.
    from edcem.documents.document import Document

    return Document.unpack(content)


@lru_cache(maxsize=1)
def _kept_for_paging(source: Store, blob: str) -> "Document":
    """A large result is read once for all its pages. Callers have shown that the blob is theirs."""
    forget = Timer(_PAGING_SECONDS, _kept_for_paging.cache_clear)
    forget.daemon = True
    document = _unpack(source.read(blob))
    forget.start()
    return document


def _render(document: "Document", format: str) -> Iterable[bytes]:
    from edcem.documents.writing import csv_chunks, json_chunks

    if format == "packed":
        return [document.pack()]
    return csv_chunks(document) if format == "csv" else json_chunks(document)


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
                stem = "".join(
                    c if c.isalnum() or c in " -_.()" else "_" for c in PurePosixPath(job.name or job.id).stem
                )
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
        archive.writestr(_entry(f"index.{format}"), b"".join(_render(_index(index), format)))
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
            try:
                yield (
                    job,
                    (small.get(job.result.blob) or source.read(job.result.blob)) if job.result else None,
                )
            except RefusedError:  # deleted since the download began
                continue


def _member(result: Attachment, content: bytes, format: str) -> tuple[str, Iterable[bytes]]:
    if result.name or format == "packed":
        return PurePosixPath(result.name).suffix or ".packed", [content]
    document = _unpack(content)
    format = format if document.columns else "json"
    return f".{format}", _render(document, format)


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
