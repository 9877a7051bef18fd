"""Every type of job: its route, its form, and the stages that it passes through."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from marshmallow import Schema

from edcem.analysis.options import AnalysisOptions
from edcem.language import Text
from edcem.problems import InputError
from edcem.reports.options import ReportOptions
from edcem.trees.options import CompareOptions, TreeOptions
from edcem.weighting.options import WeightOptions
from edcem_gateway import job_forms as forms
from edcem_gateway.forms import bad_field, missing_field

Fields = Mapping[str, Any]
REPLACED_BY_STUDY = {"data", "scheme", "model", *forms.LayoutForm().fields}
_ONE_TABLE_ONLY = (".json", ".csv", ".tsv")  # unlike a workbook, such a file cannot hold its scheme too


@dataclass(frozen=True)
class JobType:
    route: str
    summary: str
    form: Schema
    stages: Callable[[Fields], tuple[str, ...]]  # raises InputError for fields that do not go together
    options: tuple[type[Any], ...] = ()  # the core's types, which raise InputError for a value out of range
    slow: bool = False  # however small its table
    takes_sealed_models: bool = False  # its result can do without the model's numbers


def _reading(given: Fields) -> tuple[str, ...]:
    if "scheme" in given and "model" in given:
        raise bad_field("model", Text("Give a scheme or a model, not both.", "评价方案与模型只能提供其一。"))
    return ("preprocessing",)


def _evaluating(given: Fields) -> tuple[str, ...]:
    if "study" in given:
        return _over_pool(given)
    _require_table(given)
    if "model" in given:
        return (*_reading(given), "scoring")
    if "scheme" not in given and given["data"][0].name.lower().endswith(_ONE_TABLE_ONLY):
        raise bad_field("scheme", Text("Give a scheme or a model.", "请提供评价方案或模型。"))
    return ("preprocessing", "training", "scoring")


def _over_pool(given: Fields) -> tuple[str, ...]:
    if extra := sorted(given.keys() & REPLACED_BY_STUDY):
        text = Text(
            "Leave this out: a study has its own tables and scheme.",
            "联合评价自带数据和评价方案，请勿提供此项。",
        )
        raise bad_field(extra[0], text)
    return ("preprocessing", "scoring")


def _require_table(given: Fields) -> None:
    if "data" not in given:
        raise InputError([missing_field("data", forms.table_field())])


def _classifying(given: Fields) -> tuple[str, ...]:
    _require_table(given)
    return ("preprocessing", "trees")


def _reporting(given: Fields) -> tuple[str, ...]:
    if (given["of"] == "evaluation") == ("target" in given):
        text = Text(
            "A tree or a comparison needs one; an evaluation has none.",
            "决策树和模型比较需要此项，评价则不需要。",
        )
        raise bad_field("target", text)
    if "target" in given and "study" in given:
        raise bad_field("target", Text("A study has no target.", "联合评价不需要此项。"))
    return _classifying(given) if "target" in given else _evaluating(given)


JOB_TYPES = {
    "evaluation": JobType(
        "evaluations",
        "Rank a table: train on it under a scheme, or score it with a model",
        forms.EvaluationForm(),
        _evaluating,
        takes_sealed_models=True,
    ),
    "analysis": JobType(
        "analyses",
        "Rank a table, with the reasons for each rank and how firm it is",
        forms.AnalysisForm(),
        _evaluating,
        (AnalysisOptions,),
        slow=True,
    ),
    "tree": JobType("trees", "Grow a decision tree", forms.TreeForm(), _classifying, (TreeOptions,)),
    "prediction": JobType(
        "predictions",
        "Classify rows with a tree",
        forms.PredictionForm(),
        _classifying,
        takes_sealed_models=True,
    ),
    "comparison": JobType(
        "comparisons",
        "Compare trees with other classifiers",
        forms.ComparisonForm(),
        _classifying,
        (TreeOptions, CompareOptions),
        slow=True,
    ),
    "report": JobType(
        "reports",
        "Write a Word, Excel or HTML report of an evaluation, a tree or a comparison",
        forms.ReportForm(),
        _reporting,
        (ReportOptions, AnalysisOptions, TreeOptions, CompareOptions),
        slow=True,
    ),
    "check": JobType(
        "checks",
        "Show a table as it is understood, with every problem",
        forms.CheckForm(),
        _reading,
        takes_sealed_models=True,
    ),
    "draft": JobType(
        "drafts", "Draft a scheme from a table or a template, or convert one", forms.DraftForm(), _reading
    ),
    "weights": JobType(
        "weights",
        "Derive weights from experts' sheets or from the data",
        forms.WeightsForm(),
        _reading,
        (WeightOptions,),
    ),
}
