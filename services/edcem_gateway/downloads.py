"""Stored results and files as responses: whole, or by the page."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from threading import Timer
from typing import TYPE_CHECKING
from urllib.parse import quote

from flask import Response, g, request

from edcem.language import Text
from edcem_gateway.context import gateway, store
from edcem_gateway.errors import refusal_response
from edcem_gateway.forms import bad_field
from edcem_gateway.transfers import SMALL_BODY
from edcem_jobs.blobs import CHUNK, Attachment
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
    "zip": "application/zip",
}
_PAGING_SECONDS = 60
# A document takes about this much memory for each byte stored, while it is written out as JSON or CSV.
_RENDERING_FACTOR = 3


def download(held_bytes: int, respond: Callable[[], Response]) -> Response:
    """What `respond` gives. Until it is sent, `held_bytes` count against the institution's downloads."""
    if held_bytes <= SMALL_BODY:
        return respond()
    with ExitStack() as held:
        held.callback(gateway().downloads.start(g.institution, held_bytes))
        response = respond()
        response.call_on_close(held.pop_all().close)
    g.is_download = True
    return response


def count_as_download(response: Response) -> Response:
    """The response, or a refusal: any large answer, such as a long list, holds memory until it is read."""
    if request.method != "GET" or "institution" not in g or "is_download" in g:
        return response
    try:
        return download(response.content_length or 0, lambda: response)
    except RefusedError as error:
        return refusal_response(error)


def as_attachment(response: Response, name: str) -> Response:
    """The response, to be saved under a name in any script (RFC 6266)."""
    name = "".join(letter for letter in name if letter.isprintable())
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    exact = {} if plain == name else {"filename*": f"UTF-8''{quote(name, safe='')}"}
    response.headers.set("Content-Disposition", "attachment", filename=plain, **exact)
    return response


def file_response(file: Attachment) -> Response:
    media_type = MEDIA_TYPES.get(file.name.rpartition(".")[2].lower(), "application/octet-stream")
    return as_attachment(_stored(file, media_type), file.name)


def result_response(
    result: Attachment,
    format: str,
    offset: int = 0,
    limit: int | None = None,
    *,
    name: str | None = None,
    edit: "Callable[[Document], Document] | None" = None,
) -> Response:
    """A job's result. `name` is the stem to save it under; `edit` changes a document before paging."""
    if result.name:
        named = replace(result, name=f"{name}.{result.name.rpartition('.')[2]}") if name else result
        response = file_response(named)
        response.headers["Edcem-Result"] = "file"
        return response
    if format == "packed" and not (offset or limit is not None or edit):
        response = _stored(result, MEDIA_TYPES[format])
    else:
        held = _RENDERING_FACTOR * result.size
        response = download(held, lambda: _rendered(result, format, offset, limit, edit))
    return as_attachment(response, f"{name}.{format}") if name else response


def _stored(file: Attachment, media_type: str) -> Response:
    def respond() -> Response:
        body = started(store().chunks(file.blob)) if file.size > CHUNK else store().read(file.blob)
        return Response(body, mimetype=media_type, headers={"Content-Length": str(file.size)})

    return download(min(file.size, CHUNK), respond)


def started(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The same chunks, with the first already read, so that an outage can still be answered with 503."""
    return chain(iter([next(chunks)]), chunks)


def _rendered(
    result: Attachment,
    format: str,
    offset: int,
    limit: int | None,
    edit: "Callable[[Document], Document] | None",
) -> Response:
    paged, large = offset > 0 or limit is not None, result.size > CHUNK
    document = (
        _kept_for_paging(store(), result.blob) if paged and large else unpack(store().read(result.blob))
    )
    document = edit(document) if edit else document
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
    return as_attachment(response, f"{document.kind}.csv") if format == "csv" else response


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
