"""Stored results and files as responses: whole, or by the page."""

import io
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from threading import Timer
from typing import TYPE_CHECKING

from flask import Response, send_file

from edcem.language import Text
from edcem_gateway.context import store
from edcem_gateway.forms import bad_field
from edcem_jobs.blobs import CHUNK, Attachment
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
        _kept_for_paging(store(), result.blob) if paged and large else unpack(store().read(result.blob))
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
    chunks = render(document, format)
    response = Response(chunks if large else b"".join(chunks), mimetype=MEDIA_TYPES[format])
    response.headers["Edcem-Total-Rows"] = str(total)
    if format == "csv":
        response.headers["Content-Disposition"] = f"attachment; filename={document.kind}.csv"
    return response


def unpack(content: bytes) -> "Document":
    # numpy is a third of the gateway's memory, and edcem.Client's calls never need it here.
    from edcem.documents.document import Document

    return Document.unpack(content)


@lru_cache(maxsize=1)
def _kept_for_paging(source: Store, blob: str) -> "Document":
    """A large result is read once for all its pages. Callers have shown that the blob is theirs."""
    forget = Timer(_PAGING_SECONDS, _kept_for_paging.cache_clear)
    forget.daemon = True
    document = unpack(source.read(blob))
    forget.start()
    return document


def render(document: "Document", format: str) -> Iterable[bytes]:
    from edcem.documents.writing import csv_chunks, json_chunks

    if format == "packed":
        return [document.pack()]
    return csv_chunks(document) if format == "csv" else json_chunks(document)
