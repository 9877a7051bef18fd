"""An institution's models, and those that others have published."""

from typing import Any

import msgspec
from flask import Response, request, url_for
from marshmallow import Schema, fields
from webargs.fields import DelimitedList

from edcem.files import File
from edcem.language import Text
from edcem_gateway import openapi
from edcem_gateway.bodies import is_saved_model, json_body, read_form
from edcem_gateway.context import institution, store
from edcem_gateway.downloads import file_response
from edcem_gateway.forms import Input, bad_field, described, flag, text
from edcem_gateway.queries import PageQuery
from edcem_gateway.responses import ModelSchema, page_of
from edcem_gateway.submission.orders import Orders
from edcem_jobs.models import (
    StoredModel,
    batch_models,
    delete_models,
    find_model,
    list_models,
    set_publication,
)
from edcem_jobs.refusals import RefusedError
from edcem_jobs.stages import READ
from edcem_jobs.store import Page
from edcem_jobs.submitting import Order

routes = openapi.Routes(
    "models", __name__, url_prefix="/v1/models", description="Kept until they are deleted"
)


class UploadForm(Schema):
    model = Input(
        Text("a saved model's file", "已保存的模型文件"), required=True, metadata={"type": "object"}
    )
    name = text("A label for lists.")


class PublicationForm(Schema):
    disclose = flag(
        "Let others see and download it too. Its centres and thresholds can be raw values.",
        load_default=False,
    )


class ModelsQuery(PageQuery):
    published = flag("List every institution's published models.", load_default=False)
    batches = flag(
        "List the models that your batches trained, which are otherwise left out.", load_default=False
    )


class DeletionQuery(Schema):
    id = DelimitedList(text(), metadata=described("These models."))
    batch = text("Those that this batch trained, or `all` for those of every batch.")


class DeletionSchema(Schema):
    deleted = fields.Integer()


def _model(model_id: str) -> StoredModel:
    return find_model(store(), institution(), model_id)


def _own_model(model_id: str) -> StoredModel:
    model = _model(model_id)
    if model.owner != institution():
        raise RefusedError("not-owner")
    return model


@routes.post("")
@routes.doc(**openapi.body(UploadForm()))
@routes.response(201, ModelSchema)
def upload_model() -> tuple[StoredModel, dict[str, str]]:
    """Upload a saved model

    A JSON body may also be the model itself.
    """
    orders = Orders()
    if request.is_json and is_saved_model(json_body()):
        given: dict[str, Any] = {"model": (File("model.json", json_body()),)}
    else:
        given = read_form(UploadForm())
    job = orders.run_now(Order("model", READ, orders.attach("model", given["model"]), name=given.get("name")))
    model = _model(job.model or "")
    return model, {"Location": url_for(".show_model", model_id=model.id)}


@routes.get("")
@routes.arguments(ModelsQuery(), location="query")
@routes.response(200, page_of(ModelSchema))
def show_models(query: dict[str, Any]) -> Page[StoredModel]:
    """List models, newest first"""
    owner = None if query["published"] else institution()
    return list_models(store(), owner, query["limit"], query["cursor"], of_batches=query["batches"])


@routes.delete("")
@routes.arguments(DeletionQuery(), location="query")
@routes.response(200, DeletionSchema)
def remove_models(query: dict[str, Any]) -> dict[str, int]:
    """Delete many models

    An id that is none of yours is passed over.
    """
    if len(query) != 1:
        raise bad_field("?id", Text("Give `id` or `batch`.", "请提供 `id` 或 `batch` 之一。"))
    ids = query["id"] if "id" in query else batch_models(store(), institution(), query["batch"])
    return {"deleted": delete_models(store(), institution(), ids)}


@routes.get("/<model_id>")
@routes.response(200, ModelSchema)
def show_model(model_id: str) -> StoredModel | Response:
    """Show a model

    Unless it is sealed, the answer also has the saved model's own keys, so it can be used as a model file.
    """
    model = _model(model_id)
    if model.is_sealed_to(institution()):
        return model
    saved = msgspec.json.decode(store().read(model.file.blob), type=dict[str, msgspec.Raw])
    return Response(msgspec.json.encode(ModelSchema().dump(model) | saved), mimetype="application/json")


@routes.get("/<model_id>/file")
@routes.doc(**openapi.download("The file that `edcem score --model` reads", "json"))
def download_model(model_id: str) -> Response:
    """Download a model"""
    model = _model(model_id)
    model.refuse_if_sealed_to(institution())
    return file_response(model.file)


@routes.delete("/<model_id>")
@routes.response(204)
def remove_model(model_id: str) -> Response:
    """Delete a model

    Jobs that were already accepted can still use it.
    """
    delete_models(store(), institution(), [_own_model(model_id).id])
    return Response(status=204)


@routes.put("/<model_id>/publication")
@routes.doc(**openapi.body(PublicationForm(), files=False))
@routes.response(200, ModelSchema)
def publish_model(model_id: str) -> StoredModel:
    """Let every institution score against a model"""
    model, disclose = _own_model(model_id), read_form(PublicationForm())["disclose"]
    set_publication(store(), institution(), model.id, "disclosed" if disclose else "sealed")
    return _model(model_id)


@routes.delete("/<model_id>/publication")
@routes.response(200, ModelSchema)
def withdraw_model(model_id: str) -> StoredModel:
    """Make a published model private again"""
    set_publication(store(), institution(), _own_model(model_id).id, None)
    return _model(model_id)
