"""A batch's results as one zip, with an index of its jobs."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import orjson
from flask import Response

from edcem.language import Language
from edcem_gateway.archives import HELD_BYTES, Member, zip_response
from edcem_gateway.context import store
from edcem_gateway.downloads import render, unpack
from edcem_gateway.results import as_shown, stored_result
from edcem_jobs.batches import Batch
from edcem_jobs.failures import failure
from edcem_jobs.jobs import Job, read_jobs
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import Store

_READ_TOGETHER = 50


class _Listed(NamedTuple):
    job: Job
    file: str | None = None
    refusal: RefusedError | None = None  # why a job that succeeded has no file


def archive_response(
    batch: Batch, job_ids: Sequence[str], before: int, format: str, lang: Language | None
) -> Response:
    """A file for each job's result so far, and an index of the jobs, which follow `before` others.

    With `lang`, a CSV is for people.
    """
    numbers = (f"{number:0{len(str(batch.total))}}" for number in count(before + 1))
    members = _results(store(), job_ids, numbers, format, lang)
    return zip_response(f"batch-{batch.id}", members, zipfile.ZIP_STORED)


def _results(
    source: Store, job_ids: Sequence[str], numbers: Iterable[str], format: str, lang: Language | None
) -> Iterator[Member]:
    listed: list[_Listed] = []
    for number, (job, small) in zip(numbers, _with_small_results(source, job_ids), strict=False):
        if job.status != "succeeded":
            listed.append(_Listed(job))
            continue
        try:
            content = small or source.read(stored_result(job).blob)
        except RefusedError as refusal:  # withheld, deleted since the download began, or its file is lost
            listed.append(_Listed(job, refusal=refusal))
            continue
        suffix, chunks = _member(job, content, format, lang)
        stem = re.sub(r"[^\w .()-]", "_", PurePosixPath(job.name or job.id).stem)
        name = f"{number}-{stem[:60]}{suffix}"
        listed.append(_Listed(job, name))
        yield name, chunks
    yield f"index.{format}", _index(listed, format)


def _with_small_results(source: Store, job_ids: Sequence[str]) -> Iterator[tuple[Job, bytes | None]]:
    """Each job that still exists, with its result if that could be read along with the others'."""
    jobs = filter(None, read_jobs(source, job_ids))
    while some := list(islice(jobs, _READ_TOGETHER)):
        results = {job.id: job.outputs[0] for job in some if job.has_result}
        small = source.read_small(
            each.blob for each in results.values() if each.size * _READ_TOGETHER <= HELD_BYTES
        )
        for job in some:
            yield job, small.get(results[job.id].blob) if job.id in results else None


def _member(job: Job, content: bytes, format: str, lang: Language | None) -> tuple[str, Iterable[bytes]]:
    if (name := job.outputs[0].name) or (format == "packed" and not job.withheld):
        return PurePosixPath(name).suffix or ".packed", [content]
    document = unpack(content)
    format = format if document.columns else "json"
    shown = as_shown(document, redact=job.withheld, lang=lang if format == "csv" else None)
    return f".{format}", render(shown, format)


def _index(listed: Sequence[_Listed], format: str) -> Iterable[bytes]:
    """A row for each job. Past what an archive may hold, each error lists only its first problem."""
    from edcem.documents.document import Document

    rows, size = [], 0
    for job, file, refusal in listed:
        row: dict[str, Any] = {
            "id": job.id,
            "name": job.name,
            "status": job.status,
            "file": file,
            "model": job.model,
        }
        error = orjson.loads(failure(refusal.code, refusal.text)) if refusal else job.error
        if format == "csv":
            rows.append(row | {f"error{tail}": error and error[f"message{tail}"] for tail in ("", "_zh")})
            continue
        if error and (size := size + job.described_bytes) > HELD_BYTES:
            error["problems"] = error["problems"][:1]
        rows.append(row | {"error": error and orjson.Fragment(orjson.dumps(error))})
    columns = {name: [row[name] for row in rows] for name in (rows[0] if rows else ["id"])}
    return render(Document("batch", {}, columns, "jobs"), format)
