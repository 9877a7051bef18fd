"""Studies: one ranking over the pooled tables of several institutions."""

from dataclasses import replace
from typing import Any

import orjson
from flask import Response, url_for
from marshmallow import Schema, fields

from edcem.language import Text, listed
from edcem.tables.request import Layout
from edcem_gateway import openapi
from edcem_gateway.bodies import read_form
from edcem_gateway.context import institution, store, until_ended
from edcem_gateway.downloads import file_response
from edcem_gateway.forms import bad_field, choice, described, fields_of, names, text, whole
from edcem_gateway.queries import PageQuery, ResultQuery, WaitQuery
from edcem_gateway.responses import JobSchema, Moment, page_of
from edcem_gateway.results import shown_result
from edcem_gateway.routes.jobs import accepted
from edcem_gateway.submission.job_fields import scheme_field, table_field
from edcem_gateway.submission.orders import Orders
from edcem_jobs import studies
from edcem_jobs.jobs import Job
from edcem_jobs.keys import institution_name, list_keys
from edcem_jobs.refusals import RefusedError
from edcem_jobs.sharing import RANKS, SCORES, TABLES
from edcem_jobs.stages import READ
from edcem_jobs.store import Page
from edcem_jobs.studies import Study
from edcem_jobs.submitting import Order

routes = openapi.Routes(
    "studies", __name__, url_prefix="/v1/studies", description="One ranking over several institutions' tables"
)
_LONGEST_LAYOUT = 50_000


class InvitationForm(Schema):
    invited = names("Institutions, by the names that their keys were made for.", required=True)


class StudyForm(InvitationForm):
    name = text(required=True)
    scheme = scheme_field(required=True)
    sharing = choice((RANKS, TABLES), "What the owner sees of the others' items.", load_default=RANKS)


class ClosingForm(Schema):
    revision = whole(
        0, about="The study's `revision` when you looked at it. Closing fails if it has changed."
    )


ContributionForm = Schema.from_dict({**fields_of(Layout), "data": table_field(required=True)})


class ContributionSchema(Schema):
    institution = fields.String()
    name = fields.String(attribute="table.name")
    rows = fields.Integer(allow_none=True, metadata=described("null if it was sent to 0.1.0."))
    notes = fields.Function(lambda one: [note.to_dict() for note in one.notes], metadata={"type": "array"})
    created = Moment()


class StudySchema(Schema):
    """A contributor is not told who else was invited, or who has contributed."""

    id = fields.String()
    name = fields.String()
    status = choice(("open", "closing", "closed"))
    owner = fields.String()
    sharing = choice((RANKS, TABLES, SCORES), "`scores` is that of a study opened under 0.1.0.")
    terms = fields.String(metadata=described("What a contributor gives away. Show it before sending."))
    terms_zh = fields.String()
    invited = fields.List(fields.String())
    contributions = fields.List(fields.Nested(ContributionSchema))
    revision = fields.Integer(
        allow_none=True, metadata=described("For the owner: counts changes of who is in.")
    )
    obstacle = fields.String(allow_none=True, metadata=described("For the owner: why it cannot close yet."))
    obstacle_zh = fields.String(allow_none=True)
    job = fields.String(
        allow_none=True, metadata=described("For the owner: the last job that tried to close it.")
    )
    model = fields.String(allow_none=True)
    created = Moment()


def _study(study_id: str) -> Study:
    return studies.read_study(store(), institution(), study_id)


def _own_study(study_id: str) -> Study:
    return studies.read_own_study(store(), institution(), study_id)


def _seen(study: Study) -> dict[str, Any]:
    """The study as the caller may see it."""
    is_owner = study.owner == institution()
    refusal = study.refusal_to_close() if is_owner and study.status == "open" else None
    return {
        **{name: getattr(study, name) for name in ("id", "name", "status", "owner", "sharing", "created")},
        **{name: getattr(study, name) if is_owner else None for name in ("revision", "job", "model")},
        **study.terms.fields("terms"),
        **(refusal.text.fields("obstacle") if refusal else {"obstacle": None, "obstacle_zh": None}),
        "invited": [
            one for one in study.members if one != study.owner and (is_owner or one == institution())
        ],
        "contributions": study.contributions_seen_by(institution()),
    }


def _institutions(typed: list[str]) -> list[str]:
    invited = set(map(institution_name, typed))
    if unknown := sorted(invited - {key.institution for key in list_keys(store())}):
        whom = listed(unknown)
        raise bad_field(
            "invited", Text(f"No institution here is named {whom.en}.", f"没有名为{whom.zh}的机构。")
        )
    return sorted(invited)


@routes.post("")
@routes.doc(**openapi.body(StudyForm()))
@routes.response(201, StudySchema)
def open_study() -> tuple[dict[str, Any], dict[str, str]]:
    """Open a study under a scheme"""
    given, orders = read_form(StudyForm()), Orders()
    invited, scheme = _institutions(given["invited"]), orders.attach("scheme", given["scheme"])
    # Contributors get the scheme as a worker writes it: the owner's workbook may hold its data too.
    order = Order("scheme", READ, scheme, {"sharing": given["sharing"]}, given["name"])
    job = orders.run_now(order, context=invited)
    studies.open_study(store(), job, invited)
    return _seen(_study(job.id)), {"Location": url_for(".show_study", study_id=job.id)}


@routes.get("")
@routes.arguments(PageQuery(), location="query")
@routes.response(200, page_of(StudySchema))
def show_studies(query: dict[str, Any]) -> Page[dict[str, Any]]:
    """List the studies that you own or are invited to"""
    page = studies.list_studies(store(), institution(), **query)
    return Page(list(map(_seen, page.entries)), page.cursor)


@routes.get("/<study_id>")
@routes.arguments(WaitQuery(), location="query")
@routes.response(200, StudySchema)
def show_study(query: dict[str, Any], study_id: str) -> dict[str, Any]:
    """Show a study, or wait while it is closing"""
    return _seen(until_ended(study_id, lambda: _study(study_id), query["wait"]))


@routes.get("/<study_id>/scheme")
@routes.doc(**openapi.download("The scheme", "json"))
def show_scheme(study_id: str) -> Response:
    """Download the scheme that every table must follow"""
    return file_response(_study(study_id).scheme)


@routes.post("/<study_id>/invitations")
@routes.doc(**openapi.body(InvitationForm(), files=False))
@routes.response(200, StudySchema)
def invite(study_id: str) -> dict[str, Any]:
    """Invite more institutions"""
    studies.invite(store(), _own_study(study_id), _institutions(read_form(InvitationForm())["invited"]))
    return _seen(_study(study_id))


@routes.post("/<study_id>/contributions")
@routes.doc(**openapi.body(ContributionForm()))
@routes.arguments(WaitQuery(), location="query")
@routes.response(202, JobSchema)
def contribute(query: dict[str, Any], study_id: str) -> tuple[Job, dict[str, str]]:
    """Contribute a table, in place of your earlier one

    Read the study's `terms` first. It counts once this job has succeeded.
    """
    study, given, orders = _study(study_id), read_form(ContributionForm()), Orders()
    inputs = [*orders.attach("data", given.pop("data")), study.scheme]
    if len(orjson.dumps(given)) > _LONGEST_LAYOUT:  # the study's record holds it
        raise bad_field(
            "edits", Text("These are too many. Mend the file itself.", "修改项过多，请直接修改文件。")
        )
    order = Order("contribution", READ, inputs, given, study.name, version=study.version)
    return accepted(orders.submit([order], study=study.id), query["wait"])


@routes.delete("/<study_id>/contributions")
@routes.response(204)
def withdraw(study_id: str) -> Response:
    """Withdraw your table while the study is open"""
    studies.withdraw(store(), _study(study_id), institution())
    return Response(status=204)


@routes.delete("/<study_id>/contributions/<path:contributor>")
@routes.response(204)
def remove_contribution(study_id: str, contributor: str) -> Response:
    """Take an institution's table out of your open study"""
    study = _own_study(study_id)
    if (name := institution_name(contributor)) not in study.members:
        raise RefusedError("not-found")
    studies.withdraw(store(), study, name)
    return Response(status=204)


@routes.post("/<study_id>/close")
@routes.doc(**openapi.body(ClosingForm(), files=False, required=False))
@routes.arguments(WaitQuery(), location="query")
@routes.response(202, JobSchema)
def close_study(query: dict[str, Any], study_id: str) -> tuple[Job, dict[str, str]]:
    """Close a study, and train on its pooled tables

    The job's `options.contributions` name who is in. If it fails or is cancelled, the study is open again.
    """
    study = _own_study(study_id)
    if read_form(ClosingForm()).get("revision", study.revision) != study.revision:
        raise RefusedError("study-changed")
    if refusal := study.refusal_to_close():
        raise refusal
    job_id = Orders().submit([study.closing_order()], study=study.id, closes_revision=study.revision)
    return accepted(job_id, query["wait"])


@routes.get("/<study_id>/result")
@routes.arguments(ResultQuery(), location="query")
@routes.doc(**openapi.download("An evaluation", "json", "csv", "packed"))
def show_result(query: dict[str, Any], study_id: str) -> Response:
    """Fetch the ranking: all that is shared for the owner, and its own items for a contributor"""
    study = _study(study_id)
    if result := study.result_for(institution()):
        redact = study.sharing == SCORES and study.owner == institution()
        return shown_result(replace(result, name=""), name=None, redact=redact, **query)
    if study.status == "closed":
        raise RefusedError(
            "not-contributed", Text("You did not contribute to this study.", "贵机构未向该联合评价提交数据。")
        )
    raise RefusedError("study-open")


@routes.delete("/<study_id>")
@routes.response(204)
def delete_study(study_id: str) -> Response:
    """Delete a study, with its tables, its model, everyone's results, and the jobs made from them"""
    studies.delete_study(store(), _own_study(study_id))
    return Response(status=204)
