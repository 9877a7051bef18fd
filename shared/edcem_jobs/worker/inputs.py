"""A job's model, as the core's type. Each is imported where it is used, so a worker loads only its own."""

from typing import TYPE_CHECKING

from edcem.language import Text
from edcem.models import load_model
from edcem.problems import InputError, Place
from edcem_jobs.worker.steps import Task

if TYPE_CHECKING:
    from edcem.evaluation.model import Model
    from edcem.trees.model import TreeModel


def evaluation_model(task: Task) -> "Model":
    from edcem.evaluation.model import Model

    if task.has("trained"):
        return Model.unpack(task.file("trained").content)
    model = task.parsed("model", load_model)
    if not isinstance(model, Model):
        raise _wrong(
            Text("This model is a decision tree. Use it for a prediction.", "该模型是决策树，请用于预测。")
        )
    return model


def tree_model(task: Task) -> "TreeModel":
    from edcem.trees.model import TreeModel

    model = task.parsed("model", load_model)
    if not isinstance(model, TreeModel):
        raise _wrong(
            Text(
                "This model is not a decision tree. Use it for an evaluation.",
                "该模型不是决策树，请用于评价。",
            )
        )
    return model


def _wrong(text: Text) -> InputError:
    return InputError.of("wrong-model", text, Place(path="model"))
