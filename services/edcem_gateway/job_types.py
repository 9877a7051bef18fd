"""Every type of job: its route, the form of its request, and the stages that it passes through."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from marshmallow import Schema, fields

from edcem.language import Text
from edcem.trees.options import ALGORITHMS, PRUNINGS, THRESHOLDS, CompareOptions, TreeOptions
from edcem_gateway.forms import Input, Names, Whole, bad_field, choice, described, text, whole
from edcem_jobs.options import options_of

Fields = Mapping[str, Any]


def table_field(**options: Any) -> Input:
    wanted = Text("one file, or a list of records", "一个文件或记录列表")
    about = "The table: a spreadsheet or CSV file, or in JSON a list of records."
    return Input(
        wanted, metadata={"description": about, "type": "array", "items": {"type": "object"}}, **options
    )


def scheme_field(**options: Any) -> Input:
    about = "The scheme: a YAML, JSON or spreadsheet file, or in JSON an object."
    wanted = Text("one file, or an object", "一个文件或 JSON 对象")
    return Input(wanted, metadata={"description": about, "type": "object"}, **options)


def model_field(**options: Any) -> Input:
    wanted = Text("a model's id, or a saved model", "模型编号或已保存的模型")
    about = "The id of your own or a published model, or a saved model as a file or an object."
    return Input(wanted, takes_id=True, metadata={"description": about}, **options)


class LayoutForm(Schema):
    sheet = text("The sheet that holds the table. Found from the column names if left out.")
    header_rows = whole(1, 100, "How many rows the header has.")
    transpose = fields.Boolean(metadata=described("Items run across, and indicators down."))
    encoding = text("Of a CSV file, such as gbk.")


class JobForm(LayoutForm):
    name = text("A label for lists. The table's file name if left out.")
    job = text("An earlier job's id. Its inputs and options stand in for those that are left out.")
    data = table_field(required=True)


class EvaluationForm(JobForm):
    scheme = scheme_field()
    model = model_field()


class TreeForm(JobForm):
    target = text("The column to predict.", required=True)
    ignore = Names(metadata=described("Columns to leave out."))
    nominal = Names(metadata=described("Number columns that hold codes, not amounts."))
    algorithm = choice(ALGORITHMS)
    pruning = choice(PRUNINGS)
    thresholds = choice(THRESHOLDS)
    min_leaf = Whole()
    confidence = fields.Float()
    max_depth = Whole()
    max_leaves = Whole()


class ComparisonForm(TreeForm):
    splits = Names(metadata=described('Ratios of training to test rows, such as "8:2".'))
    folds = Whole(metadata=described("Of the cross-validation; 0 for none."))
    seed = Whole()


class PredictionForm(JobForm):
    model = model_field(required=True)
    id = Names(metadata=described("Columns that name each row in the result."))


@dataclass(frozen=True)
class JobType:
    route: str
    summary: str
    form: Schema
    stages: Callable[[Fields], tuple[str, ...]]  # raises InputError for fields that do not go together
    slow: bool = False  # however small its table
    takes_sealed_models: bool = False  # its result can do without the model's numbers


def _evaluation_stages(given: Fields) -> tuple[str, ...]:
    if "scheme" in given and "model" in given:
        raise bad_field("model", Text("Give a scheme or a model, not both.", "评价方案与模型只能提供其一。"))
    if "model" in given:
        return ("preprocessing", "scoring")
    if "scheme" not in given and given["data"][0].name.endswith(".json"):
        raise bad_field("scheme", Text("Give a scheme or a model.", "请提供评价方案或模型。"))
    return ("preprocessing", "training", "scoring")


def _tree_stages(given: Fields) -> tuple[str, ...]:
    options_of(TreeOptions, given)
    options_of(CompareOptions, given)
    return ("preprocessing", "trees")


JOB_TYPES = {
    "evaluation": JobType(
        "evaluations",
        "Rank a table: train on it under a scheme, or score it with a model",
        EvaluationForm(),
        _evaluation_stages,
        takes_sealed_models=True,
    ),
    "tree": JobType("trees", "Grow a decision tree", TreeForm(), _tree_stages),
    "prediction": JobType(
        "predictions", "Classify rows with a tree", PredictionForm(), _tree_stages, takes_sealed_models=True
    ),
    "comparison": JobType(
        "comparisons", "Compare trees with other classifiers", ComparisonForm(), _tree_stages, slow=True
    ),
}
