"""Sending jobs, following them, and fetching their inputs and results."""

from contextlib import suppress
from typing import Any

from flask import Response, url_for
from webargs.fields import DelimitedList

from edcem.language import Text
from edcem_gateway import openapi
from edcem_gateway.bodies import read_fields
from edcem_gateway.context import institution, store, until_ended
from edcem_gateway.forms import choice, described, text
from edcem_gateway.queries import FormatQuery, InputQuery, PageQuery, ResultQuery, WaitQuery
from edcem_gateway.responses import JobSchema, page_of
from edcem_gateway.results import input_response, job_result
from edcem_gateway.submission.job_types import JOB_TYPES, JobType
from edcem_gateway.submission.orders import Orders, kept_report
from edcem_jobs.batches import read_batch
from edcem_jobs.file_store import FileStoreError
from edcem_jobs.jobs import STATUSES, Job, list_jobs, read_job, stop_jobs
from edcem_jobs.projects import read_project
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import Page

routes = openapi.Routes(
    "jobs", __name__, url_prefix="/v1", description="Send a job, wait, and fetch its result"
)
_OTHER_TYPES = ("model", "scheme", "contribution", "study", "import")  # sent by other routes


class JobsQuery(PageQuery):
    type = DelimitedList(
        choice((*JOB_TYPES, *_OTHER_TYPES)), load_default=list, metadata=described("Only these types.")
    )
    status = DelimitedList(choice(STATUSES), load_default=list, metadata=described("Only these statuses."))
    batch = text("A batch's id, or `none` for the jobs that were sent singly.", load_default=None)
    project = text("A project's id, or `none` for the jobs that are in none.", load_default=None)


class SendQuery(WaitQuery, FormatQuery):
    pass


def accepted(job_id: str, wait: float) -> tuple[Job, dict[str, str]]:
    job = until_ended(job_id, lambda: _job(job_id), wait)
    return job, {"Location": url_for("jobs.show_job", job_id=job_id)}


def _job(job_id: str) -> Job:
    return read_job(store(), institution(), job_id)


def _add_route(type_name: str, job_type: JobType) -> None:
    @routes.post(f"/{job_type.route}", endpoint=job_type.route)
    @routes.doc(summary=job_type.summary, **openapi.body(job_type.form))
    @routes.arguments(SendQuery(), location="query")
    @routes.response(202, JobSchema)
    @routes.alt_response(200, description="The result, if the job succeeded within `wait`", success=True)
    def send(query: dict[str, Any]) -> tuple[Job | Response, dict[str, str]]:
        orders = Orders()
        order = orders.order(type_name, job_type, read_fields(job_type.form.fields))
        job, headers = accepted(kept_report(order) or orders.submit([order]), query["wait"])
        if query["wait"] and job.result:
            with suppress(RefusedError, FileStoreError):  # the job was accepted, whatever its download meets
                return job_result(job, query["lang"], format=query["format"]), headers
        return job, headers


for _name, _type in JOB_TYPES.items():
    _add_route(_name, _type)


@routes.get("/jobs")
@routes.arguments(JobsQuery(), location="query")
@routes.response(200, page_of(JobSchema))
def show_jobs(query: dict[str, Any]) -> Page[Job]:
    """List jobs, newest first

    A batch's jobs come in the order sent. With a filter, a page may be short although it has a `next`.
    """
    batch, project = query["batch"], query["project"]

    def wanted(job: Job) -> bool:
        return (
            job.type in (query["type"] or [job.type])
            and job.status in (query["status"] or STATUSES)
            and batch in (None, job.batch or "none")
            and project in (None, job.project or "none")
        )

    if batch not in (None, "none"):
        read_batch(store(), institution(), batch)
    if project not in (None, "none"):
        read_project(store(), institution(), project)
    return list_jobs(
        store(), institution(), wanted, query["limit"], query["cursor"], batch=batch, project=project
    )


@routes.get("/jobs/<job_id>")
@routes.arguments(WaitQuery(), location="query")
@routes.response(200, JobSchema)
def show_job(query: dict[str, Any], job_id: str) -> Job:
    """Show a job, or wait for it to end"""
    return until_ended(job_id, lambda: _job(job_id), query["wait"])


@routes.get("/jobs/<job_id>/result")
@routes.arguments(ResultQuery(), location="query")
@routes.doc(
    **openapi.download("A document, or a report's file", "json", "csv", "packed", "docx", "xlsx", "html")
)
def show_result(query: dict[str, Any], job_id: str) -> Response:
    """Fetch a job's result, whole or by the page"""
    job = _job(job_id)
    if job.status == "succeeded":
        return job_result(job, **query)
    if job.error:
        why = Text(f"The job failed. {job.error['message']}", f"任务失败。{job.error['message_zh']}")
        raise RefusedError("job-failed", why, total=job.error["total"], problems=job.error["problems"])
    if job.unfinished:
        raise RefusedError("job-unfinished", Text("The job has not ended yet.", "任务尚未结束。"))
    raise RefusedError("job-cancelled", Text("The job was cancelled.", "任务已取消。"))


@routes.get("/jobs/<job_id>/inputs/<role>")
@routes.arguments(InputQuery(), location="query")
@routes.doc(**openapi.download("The file as it was sent", "octet-stream"))
def show_input(query: dict[str, Any], job_id: str, role: str) -> Response:
    """Fetch one of a job's inputs: data, scheme, model or experts"""
    return input_response(_job(job_id).own_inputs, role, query["position"])


@routes.post("/jobs/<job_id>/cancel")
@routes.response(200, JobSchema)
def cancel_job(job_id: str) -> Job:
    """Cancel a job, unless it has ended"""
    stop_jobs(store(), institution(), [job_id])
    return _job(job_id)


@routes.delete("/jobs/<job_id>")
@routes.response(200, JobSchema, description="It was unfinished, and is now cancelled")
@routes.alt_response(204, description="It had ended, and is now deleted", success=True)
def delete_job(job_id: str) -> Job | Response:
    """Cancel an unfinished job, or delete an ended one with its inputs and result"""
    unfinished = _job(job_id).unfinished
    stop_jobs(store(), institution(), [job_id], remove=not unfinished)
    return _job(job_id) if unfinished else Response(status=204)
