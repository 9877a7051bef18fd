"""Derives a scheme's weights, and writes them into it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from edcem.documents.document import Column, Document
from edcem.evaluation.read_observations import prepare_table
from edcem.files import File, FilePath
from edcem.language import Text, current_language, listed
from edcem.options import bad_option
from edcem.problems import InputError, Note
from edcem.schemes.draft import Draft
from edcem.schemes.drafts.api import scheme_file
from edcem.schemes.drafts.proposal import Proposal
from edcem.schemes.effective_weights import has_derived_weights
from edcem.schemes.loading import NO_SCHEME, SchemeSource, draft_for, load_draft
from edcem.schemes.normalise import tidy_fields
from edcem.tables.request import Layout, LayoutArguments, Source
from edcem.tables.source import open_source
from edcem.weighting.criteria import Criteria, among_siblings
from edcem.weighting.derivation import Derivation
from edcem.weighting.evidence import evidence_for, with_earlier
from edcem.weighting.from_ahp import ahp_derivation
from edcem.weighting.from_data import combined, data_derivation
from edcem.weighting.from_delphi import delphi_derivation
from edcem.weighting.options import EXPERT_METHODS, WeightOptions
from edcem.weighting.sheets.expert_sheets import read_expert_sheets
from edcem.weighting.sheets.questionnaires import questionnaire

_AS_GIVEN = Text("The experts' weights are those of the scheme.", "主观权重取自评价方案。")


def derive_weights(
    method: str,
    scheme: SchemeSource | None = None,
    *,
    experts: Sequence[File | FilePath] | File | FilePath = (),
    data: "Source | None" = None,
    **options: Any,
) -> dict[str, Any]:
    """The weights document as a dict. Its "scheme" has the new weights, and can be given to `evaluate`.

    `method` is ahp or delphi, with `experts`; entropy or critic, with `data`; or both, as "ahp+entropy".
    `options` are those of `WeightOptions`, and the layout arguments that `evaluate` takes.
    """
    layout = Layout(**{key: options.pop(key) for key in options.keys() & LayoutArguments.__annotations__})
    data = None if data is None else open_source(data)
    files = [experts] if isinstance(experts, File | str | os.PathLike) else experts
    settings = WeightOptions(method, lang=current_language(), **options)
    return weights_document(_draft(scheme, data, layout), files, data, layout, settings).to_dict()


def weights_job(
    scheme: SchemeSource | None,
    experts: Sequence[File | FilePath],
    data: "Source | None",
    layout: Layout,
    options: WeightOptions,
) -> Document | File:
    """The weights document; or the weighted scheme as a file; or a blank questionnaire."""
    data = None if data is None else open_source(data)
    draft = _draft(scheme, data, layout)
    if options.blank:
        return questionnaire(Criteria(tidy_fields(draft)), str(options.by_experts), options.lang)
    document = weights_document(draft, experts, data, layout, options)
    if options.format == "json":
        return document
    return scheme_file(Proposal(document.head["scheme"]), options.format, options.lang)


def weights_document(
    draft: Draft,
    experts: Sequence[File | FilePath],
    data: "Source | None",
    layout: Layout,
    options: WeightOptions,
) -> Document:
    """The derived weights with their evidence, and the scheme that has them."""
    criteria = Criteria(tidy_fields(draft))
    found = _derivation(draft, criteria, experts, data, layout, options)
    local = {
        one: part
        for parent in (criteria.root, *criteria.all)
        for one, part in among_siblings(parent, found.weights).items()
    }
    numbers = {
        "weight": local,
        "share": criteria.shares(found.weights),
        "before": criteria.shares({}),
        **found.columns,
    }
    columns: dict[str, Column] = {
        "name": [one.name for one in criteria.all],
        "group": [one.parent.name if one.parent and one.level > 1 else None for one in criteria.all],
        "level": np.array([one.level for one in criteria.all]),
        "indicator": np.array([not one.children for one in criteria.all]),
        **{
            key: np.array([values.get(one) for one in criteria.all], float) for key, values in numbers.items()
        },
    }
    evidence = evidence_for(options.method, found, criteria, local)
    if (
        options.by_experts == "scheme"
        and (earlier := draft.scheme.weights_from)
        and has_derived_weights(draft.scheme)
    ):
        evidence = with_earlier(evidence, earlier)
    criteria.root.entry["weights_from"] = evidence.to_dict()
    for one in criteria.all:
        rest = {key: value for key, value in one.entry.items() if key != "weight"}
        one.entry.clear()
        one.entry.update({"name": one.name, "weight": float(f"{local[one]:.6g}"), **rest})
    head = {"method": options.method, **found.convention.fields("convention"), "scheme": criteria.root.entry}
    return Document(
        "weights",
        {**head, **found.head, "notes": [note.to_dict() for note in found.notes]},
        columns,
        "criteria",
    )


def _draft(scheme: SchemeSource | None, data: "Source | None", layout: Layout) -> Draft:
    if data is None and scheme is not None:
        return load_draft(scheme)
    if data is None or (draft := draft_for(data, scheme, layout)) is None:
        raise InputError([NO_SCHEME])
    return draft


def _derivation(
    draft: Draft,
    criteria: Criteria,
    experts: Sequence[File | FilePath],
    data: "Source | None",
    layout: Layout,
    options: WeightOptions,
) -> Derivation:
    if bool(experts) != (options.by_experts in EXPERT_METHODS):
        needed = Text("Give the experts' sheets.", "请提供专家填写的表格。")
        unused = Text(
            f"{options.method} uses no experts' sheets.", f"{options.method} 方法不使用专家的表格。"
        )
        raise bad_option("experts", unused if experts else needed)
    by_experts = _by_experts(criteria, experts, layout, options)
    if not options.by_data:
        return by_experts
    if data is None:
        raise bad_option(
            "data", Text(f"{options.by_data} needs the table of data.", f"{options.by_data} 方法需要数据表。")
        )
    by_data = data_derivation(prepare_table(data, draft.scheme, layout), criteria, options)
    return combined(by_experts, by_data, criteria, options) if options.by_experts else by_data


def _by_experts(
    criteria: Criteria, experts: Sequence[File | FilePath], layout: Layout, options: WeightOptions
) -> Derivation:
    if not experts:
        return Derivation({}, _AS_GIVEN)
    sheets = list(read_expert_sheets(experts, layout.encoding))
    if options.by_experts == "ahp":
        found = ahp_derivation(sheets, criteria, options.drop_inconsistent)
    else:
        found = delphi_derivation(sheets, criteria, options.invited)
    if unjudged := [
        one for parent in criteria.families for one in parent.children if one not in found.weights
    ]:
        names = listed(one.name for one in unjudged)
        text = Text(
            f"The experts did not weigh {names.en}, which keep the scheme's weights.",
            f"专家未对{names.zh}赋权，沿用评价方案原有的权重。",
        )
        return replace(found, notes=[*found.notes, Note("unjudged", text)], kept=set(unjudged))
    return found
