"""Many jobs in one request."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from flask import Response, url_for
from marshmallow import EXCLUDE, Schema, fields

from edcem.language import Text
from edcem.problems import InputError, Place, Problem
from edcem_gateway import openapi
from edcem_gateway.batch_results import archive_response
from edcem_gateway.bodies import MOST_JOBS, TOO_MANY_JOBS, read_fields, read_form
from edcem_gateway.context import institution, store, until_ended
from edcem_gateway.forms import bad_field, choice, described, load, text, unknown_field, whole
from edcem_gateway.queries import FormatQuery, PageQuery, WaitQuery
from edcem_gateway.responses import BatchSchema, NewBatchSchema, page_of
from edcem_gateway.submission.job_fields import model_field, scheme_field, table_field
from edcem_gateway.submission.job_types import JOB_TYPES
from edcem_gateway.submission.orders import Orders
from edcem_gateway.waiting import LONGEST_WAIT
from edcem_jobs.batches import Batch, BatchPart, job_ids, list_batches, read_batch, read_part, replace_member
from edcem_jobs.jobs import read_job, stop_jobs
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import Page
from edcem_jobs.submitting import Order

routes = openapi.Routes(
    "batches", __name__, url_prefix="/v1/batches", description="Up to 10,000 jobs at once"
)


class HeadingForm(Schema):
    name = text("A label for lists.")
    type = choice(JOB_TYPES, "Of each job that names none.", load_default="evaluation")


class BatchForm(HeadingForm):
    jobs = fields.List(
        fields.Dict(), metadata=described("Each job's `type`, and the fields that its route takes.")
    )
    data = table_field(most=MOST_JOBS)
    scheme = scheme_field()
    model = model_field()
    project = text("The id of the project that keeps its jobs.")


class ResultsQuery(WaitQuery, FormatQuery):
    limit = whole(1, 1000, "How many jobs to send at most. All, if left out.", load_default=None)
    cursor = whole(0, 2**53, "With `limit`: the `Edcem-Next` of the part before.", load_default=0)


class ReplacementForm(Schema):
    job = text("The id of a job that is in no batch.", required=True)


_HEADING = HeadingForm(unknown=EXCLUDE)
_KNOWN = {"jobs", "type", *(name for job_type in JOB_TYPES.values() for name in job_type.form.fields)}


def _batch(batch_id: str) -> Batch:
    return read_batch(store(), institution(), batch_id)


@routes.post("")
@routes.doc(**openapi.body(BatchForm()))
@routes.arguments(WaitQuery(), location="query")
@routes.response(202, NewBatchSchema)
def send_batch(query: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """Send a batch

    Give `jobs`, or in a form one `data` file for each job. Any other field, such as `scheme`, goes to every
    job that takes it and has none of its own. If one job's form is wrong, none is accepted. A bad table fails
    alone.
    """
    shared = read_fields(_KNOWN)
    name = load(_HEADING, shared).get("name")
    shared.pop("name", None)
    entries = shared.pop("jobs", None)
    if entries is None and isinstance(shared.get("data"), tuple):
        entries = [{"data": (file,)} for file in shared.pop("data")]
    if not entries or not isinstance(entries, list) or not isinstance(entries[0], dict):
        raise bad_field(
            "jobs", Text("Give a list of jobs, or `data` files.", "请提供任务列表或 `data` 文件。")
        )
    if len(entries) > MOST_JOBS:
        raise RefusedError("batch-too-large", TOO_MANY_JOBS)
    orders = Orders()
    made = _orders(orders, entries, shared)
    batch_id = orders.submit(made, batch=True, batch_name=name)
    batch = until_ended(batch_id, lambda: _batch(batch_id), query["wait"])
    ids = job_ids(store(), batch)
    # A replay finds fewer jobs than were sent if some have been deleted since.
    names = [order.name for order in made] if len(ids) == len(made) else [None] * len(ids)
    jobs = [{"id": job_id, "name": job_name} for job_id, job_name in zip(ids, names, strict=True)]
    answer = {name: getattr(batch, name) for name in BatchSchema().fields}
    return {**answer, "jobs": jobs}, {"Location": url_for(".show_batch", batch_id=batch.id)}


def _orders(orders: Orders, entries: Sequence[Mapping[str, Any]], shared: Mapping[str, Any]) -> list[Order]:
    made: list[Order] = []
    problems: list[Problem] = []
    unused = set(shared) - {"type"}
    for position, entry in enumerate(entries):
        try:
            type_name = entry.get("type", shared.get("type", "evaluation"))
            if not isinstance(type_name, str) or type_name not in JOB_TYPES:
                load(_HEADING, {"type": type_name})
            job_type = JOB_TYPES[type_name]
            taken = shared.keys() & job_type.form.fields.keys()
            unused -= taken
            taken -= {"scheme", "model"} if entry.keys() & {"scheme", "model", "study"} else set()
            given = {name: shared[name] for name in taken} | {
                key: entry[key] for key in entry if key != "type"
            }
            made.append(orders.order(type_name, job_type, given))
        except InputError as error:
            problems += [
                replace(each, place=Place(path=f"jobs[{position}].{each.place.path}"))
                for each in error.problems
            ]
    if problems or unused:
        raise InputError(problems or [unknown_field(name, _KNOWN - unused) for name in sorted(unused)])
    return made


@routes.get("")
@routes.arguments(PageQuery(), location="query")
@routes.response(200, page_of(BatchSchema))
def show_batches(query: dict[str, Any]) -> Page[Batch]:
    """List batches, newest first"""
    return list_batches(store(), institution(), **query)


@routes.get("/<batch_id>")
@routes.arguments(WaitQuery(), location="query")
@routes.response(200, BatchSchema)
def show_batch(query: dict[str, Any], batch_id: str) -> Batch:
    """Show a batch's progress, or wait for all its jobs to end"""
    return until_ended(batch_id, lambda: _batch(batch_id), query["wait"])


@routes.get("/<batch_id>/results")
@routes.arguments(ResultsQuery(), location="query")
@routes.doc(**openapi.download("A file for each result so far, and an index with a row for each job", "zip"))
def show_results(query: dict[str, Any], batch_id: str) -> Response:
    """Fetch a batch's results in one archive, or a part at a time as its jobs end

    With `limit`, the archive stops before the first unfinished job. While jobs remain, the header
    `Edcem-Next` is the `cursor` to go on from.
    """
    if query["limit"] is None:
        batch = until_ended(batch_id, lambda: _batch(batch_id), query["wait"])
        return archive_response(batch, job_ids(store(), batch), 0, query["format"], query["lang"])
    part = _ended_part(batch_id, query["cursor"], query["limit"], query["wait"])
    response = archive_response(_batch(batch_id), part.ended, part.before, query["format"], query["lang"])
    if part.cursor is not None:
        response.headers["Edcem-Next"] = str(part.cursor)
    return response


def _ended_part(batch_id: str, cursor: int, limit: int, seconds: float) -> BatchPart:
    """The part, once all its jobs have ended or the time is up."""
    batch, deadline = _batch(batch_id), time.monotonic() + min(seconds, LONGEST_WAIT)
    while (part := read_part(store(), batch, cursor, limit)).unfinished:
        last = part.unfinished[-1]
        with suppress(RefusedError):  # that job was deleted
            read = partial(read_job, store(), institution(), last)
            if until_ended(last, read, deadline - time.monotonic()).unfinished:
                return read_part(store(), batch, cursor, limit)
    return part


@routes.put("/<batch_id>/jobs/<job_id>")
@routes.doc(**openapi.body(ReplacementForm(), files=False))
@routes.response(200, BatchSchema)
def replace_job(batch_id: str, job_id: str) -> Batch:
    """Put a single job, such as a mended table's, in the place of one of a batch's, which is deleted"""
    replace_member(store(), institution(), _batch(batch_id), job_id, read_form(ReplacementForm())["job"])
    return _batch(batch_id)


@routes.post("/<batch_id>/cancel")
@routes.response(200, BatchSchema)
def cancel_batch(batch_id: str) -> Batch:
    """Cancel the jobs that have not ended"""
    stop_jobs(store(), institution(), job_ids(store(), _batch(batch_id)))
    return _batch(batch_id)


@routes.delete("/<batch_id>")
@routes.response(200, BatchSchema, description="It was unfinished, and is now cancelled")
@routes.alt_response(204, description="It had ended, and is now deleted", success=True)
def delete_batch(batch_id: str) -> Batch | Response:
    """Cancel an unfinished batch, or delete an ended one with all its jobs"""
    batch = _batch(batch_id)
    stop_jobs(store(), institution(), job_ids(store(), batch), remove=not batch.unfinished)
    return _batch(batch_id) if batch.unfinished else Response(status=204)
