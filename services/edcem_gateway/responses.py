"""The JSON that describes jobs, batches, models and problems."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from marshmallow import Schema, fields

from edcem_gateway.context import institution
from edcem_gateway.forms import choice, described
from edcem_jobs.jobs import STATUSES, Job
from edcem_jobs.stages import STAGES


class Moment(fields.DateTime):
    def _serialize(self, value: Any, *_: Any, **__: Any) -> str | None:
        return (
            None if value is None else datetime.fromtimestamp(value, UTC).isoformat(timespec="milliseconds")
        )


def computed(function: Callable[[Any], Any], kind: Any, about: str = "") -> fields.Function:
    """A field that `function` works out, of this JSON type."""
    return fields.Function(function, metadata={"type": kind, **described(about)})


class ProblemSchema(Schema):
    code = fields.String()
    message = fields.String()
    message_zh = fields.String()
    sheet = fields.String()
    cell = fields.String()
    row = fields.Integer()
    column = fields.String()
    path = fields.String()


class ProblemDocumentSchema(Schema):
    """An RFC 9457 problem document."""

    type = fields.String()
    title = fields.String()
    status = fields.Integer()
    code = fields.String()
    detail = fields.String()
    detail_zh = fields.String()
    total = fields.Integer()
    problems = fields.List(fields.Nested(ProblemSchema))


def visible_options(job: Job) -> dict[str, Any]:
    """Its options. Of a study's contributions they name only the institutions, since edits hold cells."""
    if not job.study or "contributions" not in job.options:
        return job.options
    pool = [{"institution": each["institution"]} for each in job.options["contributions"]]
    return {**job.options, "contributions": pool}


class JobSchema(Schema):
    id = fields.String()
    status = choice(STATUSES)
    type = fields.String()
    name = fields.String(allow_none=True)
    stage = choice(STAGES, "The stage that it is at, or ended at.")
    stages = fields.List(fields.String())
    error = fields.Dict(allow_none=True, metadata=described("code, message, message_zh, total and problems."))
    model = fields.String(allow_none=True, metadata=described("The id of the model that it trained or used."))
    batch = fields.String(allow_none=True)
    study = fields.String(allow_none=True)
    project = fields.String(allow_none=True)
    run = fields.Integer(allow_none=True, metadata=described("Its number in its project."))
    final = fields.Boolean()
    holder = fields.String(allow_none=True, metadata=described("Of the key that sent it."))
    options = computed(visible_options, "object")
    inputs = computed(
        lambda job: [{"role": each.role, "name": each.name, "size": each.size} for each in job.own_inputs],
        "array",
        "The role, name and size of each stored input.",
    )
    created = Moment()
    started = Moment(allow_none=True)
    ended = Moment(allow_none=True)
    expires = Moment(
        allow_none=True,
        metadata=described("When it will be deleted, with its inputs and result. null in a project."),
    )


class BatchSchema(Schema):
    id = fields.String()
    status = choice(STATUSES, "It ends as `succeeded` only if every job did.")
    name = fields.String(allow_none=True)
    project = fields.String(allow_none=True)
    total = fields.Integer()
    counts = fields.Dict(fields.String(), fields.Integer())
    created = Moment()


class NewBatchSchema(BatchSchema):
    jobs = fields.List(fields.Dict(), metadata=described("The id and name of each job, in the order sent."))


class ModelSchema(Schema):
    id = fields.String()
    name = fields.String()
    kind = choice(("evaluation", "tree"))
    owner = fields.String()
    published = computed(lambda model: model.publication is not None, "boolean")
    disclosed = computed(lambda model: model.publication == "disclosed", "boolean")
    study = fields.String(allow_none=True)
    sealed = computed(
        lambda model: model.is_sealed_to(institution()), "boolean", "Its numbers are not shown."
    )
    batch = fields.String(allow_none=True, metadata=described("The batch that trained it."))
    size = fields.Integer(attribute="file.size")
    created = Moment()


def page_of(schema: type[Schema]) -> type[Schema]:
    members: dict[str, Any] = {
        "items": fields.List(fields.Nested(schema), attribute="entries"),
        "next": fields.String(
            attribute="cursor", allow_none=True, metadata=described("null on the last page.")
        ),
    }
    return Schema.from_dict(members, name=schema.__name__.removesuffix("Schema") + "Page")
