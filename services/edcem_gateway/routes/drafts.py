"""A project's draft: the files and settings of its next run, saved while they are being edited."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import orjson
from flask import Response, g, jsonify
from marshmallow import Schema

from edcem.language import Text
from edcem.options import declared
from edcem.tables.request import Layout
from edcem_gateway import openapi
from edcem_gateway.bodies import read_form
from edcem_gateway.context import institution, store
from edcem_gateway.forms import Input, bad_field, described, flag, names, whole
from edcem_gateway.projects.responses import DraftSchema
from edcem_gateway.queries import InputQuery
from edcem_gateway.results import input_response
from edcem_gateway.routes.projects import own_project
from edcem_gateway.submission.job_fields import experts_field, scheme_field, tables_field
from edcem_gateway.submission.orders import Orders
from edcem_jobs.blobs import Attachment
from edcem_jobs.models import find_model
from edcem_jobs.projects import DRAFT_ROLES, StoredDraft, StoredProject, is_state, save_draft
from edcem_jobs.refusals import RefusedError
from edcem_jobs.runs import read_run

routes = openapi.Routes(
    "project-drafts",
    __name__,
    url_prefix="/v1/projects",
    description="The next run, while it is being edited",
)
_REVISION = "The draft's `revision` when you read it; 0 for the first save."
_A_STATE = Text("a JSON object of at most 4 MB", "不超过 4 MB 的 JSON 对象")


class DraftForm(Schema):
    revision = whole(0, about=_REVISION, required=True)
    state = Input(
        _A_STATE, metadata={"type": "object", **described("Whatever is not a file: kept as it is.")}
    )
    data = tables_field()
    scheme = scheme_field()
    model = Input(Text("a saved model", "已保存的模型文件"), metadata={"type": "object"})
    experts = experts_field()
    drop = names("The roles whose files are to be taken out.")


class UpdateForm(Schema):
    run = whole(1, about="The number of the run to start from.", required=True)
    keep_model = flag("Score with that run's model, and do not train again.", load_default=False)
    revision = whole(0, about=_REVISION, load_default=0)


@routes.get("/<project_id>/draft")
@routes.response(200, DraftSchema)
def show_draft(project_id: str) -> Response:
    """Show a project's draft"""
    return jsonify(_current(project_id))


@routes.get("/<project_id>/draft/files/<role>")
@routes.arguments(InputQuery(), location="query")
@routes.doc(**openapi.download("The file as it was sent", "octet-stream"))
def show_file(query: dict[str, Any], project_id: str, role: str) -> Response:
    """Fetch one of a draft's files: data, scheme, model or experts"""
    return input_response(own_project(project_id).draft.files, role, query["position"])


@routes.put("/<project_id>/draft")
@routes.doc(**openapi.body(DraftForm()))
@routes.response(200, DraftSchema)
def save(project_id: str) -> StoredDraft:
    """Save a draft

    What is not sent stays. If it was saved elsewhere since `revision`, the answer is 409, with that `draft`.
    """
    own_project(project_id)
    given, orders = read_form(DraftForm()), Orders()
    if "state" in given and not is_state(given["state"][0].content):
        raise bad_field("state", Text(f"Must be {_A_STATE.en}.", f"应为{_A_STATE.zh}。"))
    sent = [file for role in DRAFT_ROLES for file in orders.attach(role, given.get(role, ()))]
    project, replaced = own_project(project_id), {*given, *given.get("drop", ())}
    files = [*(file for file in project.draft.files if file.role not in replaced), *sent]
    return _saved(project, given["revision"], files, orders)


@routes.post("/<project_id>/draft")
@routes.doc(**openapi.body(UpdateForm(), files=False))
@routes.response(200, DraftSchema)
def start_from_run(project_id: str) -> StoredDraft:
    """Start the draft from a run, as for next year's update"""
    project, given, orders = own_project(project_id), read_form(UpdateForm()), Orders()
    run = read_run(store(), project, given["run"]).job
    files = list(run.own_inputs)
    options = dict(run.options)
    layout = {name: options.pop(name) for name in declared(Layout) if name in options}
    state = {"from_run": run.run, "type": run.type, **layout, "options": options}
    uses_model = any(file.role == "model" for file in run.inputs)
    if given["keep_model"] and not uses_model and not run.model:
        raise bad_field("keep_model", Text("This run has no model.", "该次运行没有模型。"))
    if run.model and (given["keep_model"] or uses_model):
        state["model"] = orders.find("model", find_model, run.model).id
        files = [file for file in files if file.role not in ("scheme", "model")]
    files.append(orders.blobs.attach(institution(), "state", "state.json", orjson.dumps(state)))
    return _saved(project, given["revision"], files, orders)


def _current(project_id: str) -> Any:
    """The draft as JSON. A save can take its state away between the reading of its record and of that."""
    with suppress(RefusedError):
        return DraftSchema().dump(own_project(project_id).draft)
    return DraftSchema().dump(own_project(project_id).draft)


def _saved(project: StoredProject, revision: int, files: Sequence[Attachment], orders: Orders) -> StoredDraft:
    """The draft once `files` are all of it. A save that is sent again after a lost answer is not stale."""
    files = sorted(files, key=lambda file: DRAFT_ROLES.index(file.role))
    try:
        if revision != project.draft.revision:
            raise RefusedError("stale-draft")
        return save_draft(store(), project, files, orders.blobs, g.holder)
    except RefusedError as error:
        if error.code != "stale-draft":
            raise
    theirs = own_project(project.id).draft
    if theirs.revision == revision + 1 and list(theirs.files) == files:
        return theirs
    raise RefusedError("stale-draft", draft=_current(project.id))
