"""Projects and their runs."""

from typing import Any

from flask import Response, g, request, url_for
from marshmallow import Schema

from edcem.language import Text
from edcem.options import String
from edcem_gateway import openapi
from edcem_gateway.bodies import read_form
from edcem_gateway.context import institution, store
from edcem_gateway.forms import Input, bad_field, described, field_of, flag, text
from edcem_gateway.projects.exporting import export_response
from edcem_gateway.projects.importing import import_project
from edcem_gateway.projects.responses import ProjectSchema, RunSchema, WholeProjectSchema
from edcem_gateway.queries import PageQuery
from edcem_gateway.responses import page_of
from edcem_jobs import projects, runs
from edcem_jobs.batches import job_ids, read_batch
from edcem_jobs.jobs import read_job, stop_jobs
from edcem_jobs.projects import LONGEST_NAME, LONGEST_NOTES, StoredProject
from edcem_jobs.runs import StoredRun
from edcem_jobs.store import Page

routes = openapi.Routes(
    "projects", __name__, url_prefix="/v1/projects", description="Work that is kept until it is deleted"
)


class DescriptionForm(Schema):
    name = text(most=LONGEST_NAME)
    notes = field_of(String(LONGEST_NOTES))


class ProjectForm(DescriptionForm):
    name = text(most=LONGEST_NAME, required=True)


class ImportForm(Schema):
    archive = Input(
        Text("one exported project", "一个导出的项目文件"),
        required=True,
        metadata=described("An exported zip."),
    )
    name = text("In place of the name that it had.", most=LONGEST_NAME)


class MovingForm(Schema):
    job = text("A job's id.")
    batch = text("A batch's id.")


class RunForm(Schema):
    name = field_of(String(LONGEST_NAME), "An empty one takes its name away.")
    final = flag("A final run cannot be deleted or renamed until this is undone.")


def own_project(project_id: str) -> StoredProject:
    """The caller's project of this id. Any other answers 404."""
    return projects.read_project(store(), institution(), project_id)


def _created(project_id: str) -> tuple[StoredProject, dict[str, str]]:
    return own_project(project_id), {"Location": url_for(".show_project", project_id=project_id)}


@routes.post("")
@routes.doc(**openapi.body(ProjectForm(), files=False))
@routes.response(201, WholeProjectSchema)
def create_project() -> tuple[StoredProject, dict[str, str]]:
    """Start a project"""
    key = request.headers.get("Idempotency-Key")
    project_id, _ = projects.create_project(store(), institution(), read_form(ProjectForm()), key)
    return _created(project_id)


@routes.get("")
@routes.arguments(PageQuery(), location="query")
@routes.response(200, page_of(ProjectSchema))
def show_projects(query: dict[str, Any]) -> Page[StoredProject]:
    """List projects, the last changed first"""
    return projects.list_projects(store(), institution(), **query)


@routes.post("/import")
@routes.doc(**openapi.body(ImportForm()))
@routes.response(201, WholeProjectSchema)
def import_() -> tuple[StoredProject, dict[str, str]]:
    """Import an exported project, with its numbers as they were"""
    given = read_form(ImportForm())
    return _created(import_project(given["archive"][0], given.get("name")))


@routes.get("/<project_id>")
@routes.response(200, WholeProjectSchema)
def show_project(project_id: str) -> StoredProject:
    """Show a project"""
    return own_project(project_id)


@routes.patch("/<project_id>")
@routes.doc(**openapi.body(DescriptionForm(), files=False))
@routes.response(200, WholeProjectSchema)
def describe_project(project_id: str) -> StoredProject:
    """Rename a project, or change its notes"""
    projects.describe_project(store(), own_project(project_id), read_form(DescriptionForm()))
    return own_project(project_id)


@routes.delete("/<project_id>")
@routes.response(204)
def delete_project(project_id: str) -> Response:
    """Delete a project, with its draft, runs and other jobs

    Its models stay. It is refused while one of its runs is final.
    """
    projects.delete_project(store(), own_project(project_id))
    return Response(status=204)


@routes.get("/<project_id>/export")
@routes.doc(**openapi.download("Its tables, schemes, models, results and reports, and a manifest", "zip"))
def export(project_id: str) -> Response:
    """Download a whole project"""
    return export_response(own_project(project_id))


@routes.post("/<project_id>/jobs")
@routes.doc(**openapi.body(MovingForm(), files=False))
@routes.response(200, WholeProjectSchema)
def move_in(project_id: str) -> StoredProject:
    """Move a job, or a batch's jobs, into a project"""
    project, given = own_project(project_id), read_form(MovingForm())
    if len(given) != 1:
        raise bad_field("job", Text("Give a job or a batch.", "请提供任务或批次之一。"))
    if "job" in given:
        ids = [read_job(store(), institution(), given["job"]).id]
    else:
        ids = job_ids(store(), read_batch(store(), institution(), given["batch"]))
    projects.move_in(store(), project, ids, whole_batch="batch" in given)
    return own_project(project_id)


@routes.get("/<project_id>/runs")
@routes.arguments(PageQuery(), location="query")
@routes.response(200, page_of(RunSchema))
def show_runs(query: dict[str, Any], project_id: str) -> Page[StoredRun]:
    """List a project's runs, newest first"""
    return runs.list_runs(store(), own_project(project_id), **query)


@routes.get("/<project_id>/runs/<int(max=999999999):number>")
@routes.response(200, RunSchema)
def show_run(project_id: str, number: int) -> StoredRun:
    """Show a run"""
    return runs.read_run(store(), own_project(project_id), number)


@routes.patch("/<project_id>/runs/<int(max=999999999):number>")
@routes.doc(**openapi.body(RunForm(), files=False))
@routes.response(200, RunSchema)
def change_run(project_id: str, number: int) -> StoredRun:
    """Name a run, mark it final, or undo that"""
    project = own_project(project_id)
    run, given = runs.read_run(store(), project, number), read_form(RunForm())
    runs.change_run(store(), project, run.job, g.holder, given.get("name"), given.get("final"))
    return runs.read_run(store(), project, number)


@routes.delete("/<project_id>/runs/<int(max=999999999):number>")
@routes.response(204)
def delete_run(project_id: str, number: int) -> Response:
    """Delete a run that is not final

    Its number is not given again.
    """
    run = runs.read_run(store(), own_project(project_id), number)
    stop_jobs(store(), institution(), [run.job.id], remove=True)
    return Response(status=204)
