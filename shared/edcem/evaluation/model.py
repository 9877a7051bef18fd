"""A trained model: a scheme, with the fills and curves that were learned under it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np
import orjson

from edcem.arrays import Floats
from edcem.documents.document import json_values
from edcem.evaluation.curves import Curves
from edcem.evaluation.reference import Reference
from edcem.evaluation.value_scales import Form
from edcem.files import FilePath, write_file
from edcem.language import Text
from edcem.packing import pack, unpack
from edcem.schemes.loading import scheme_from_json
from edcem.schemes.scheme import Scheme
from edcem.tables.json_text import check_limits
from edcem.tables.limits import MOST_JSON_VALUES
from edcem.tables.request import Layout, LayoutArguments, Source

if TYPE_CHECKING:
    from edcem.evaluation.result import Evaluation

FORMAT = "edcem-evaluation"


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Its version is its scheme's. Version 1 has no margins, best values or reference."""

    scheme: Scheme
    strata: Sequence[str]  # the values of the scheme's `within` column; [""] if it has none
    curves: Sequence[Curves]  # (strata,)
    fills: Floats  # (strata, columns)
    units: Sequence[str | None]  # (columns,)
    forms: Sequence[Form]  # (columns,)
    reference: Sequence[Reference] | None  # (strata,)

    def __repr__(self) -> str:
        items = sum(curves.items for curves in self.curves)
        return f"<Model {self.id}: {len(self.scheme.indicators)} indicators, trained on {items:,} items>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    @cached_property
    def id(self) -> str:
        """A hash of the content. Numbers go in as their bits, so the way they are printed cannot matter."""
        digest = hashlib.sha256(self.scheme.json.encode())
        sizes = [curves.items for curves in self.curves]
        digest.update(orjson.dumps([list(self.strata), sizes, list(self.units), list(self.forms)]))
        arrays = [self.fills.ravel()]
        for one in self.curves:
            arrays += [
                one.starts.astype(float),
                one.centres,
                one.shares,
                one.scores,
                one.ends.ravel(),
                one.shifts,
            ]
        if self.reference:
            digest.update(
                orjson.dumps(
                    [
                        [len(one.totals) for one in self.reference],
                        [list(one.bests.items()) for one in self.curves],
                    ]
                )
            )
            arrays += [one.margins for one in self.curves]
            arrays += [part for one in self.reference for part in (one.totals, one.means)]
        numbers = np.concatenate(arrays) + 0.0
        numbers[np.isnan(numbers)] = np.inf
        digest.update(numbers.astype("<f8", copy=False).data)
        return digest.hexdigest()[:32]

    def score(
        self, table: Source, *, typed: bool | None = None, **layout: Unpack[LayoutArguments]
    ) -> "Evaluation":
        """Score a table against the training table. The keywords are those of `edcem.evaluate`."""
        from edcem.evaluation.api import run_stages

        return run_stages(table, self, Layout(**layout), typed=typed)

    def summary(self) -> dict[str, Any]:
        """What a result says of its model."""
        return {"id": self.id, "name": self.scheme.name, **self._by_stratum(whole=False)}

    def to_dict(self) -> dict[str, Any]:
        columns = zip(self.scheme.columns, self.units, self.forms, strict=True)
        return {
            "format": FORMAT,
            "version": self.scheme.version,
            "id": self.id,
            "scheme": orjson.loads(self.scheme.json),
            "columns": [
                {"name": column.name, "unit": unit, "form": form} for (_, column), unit, form in columns
            ],
            **self._by_stratum(whole=True),
        }

    def to_json(self) -> bytes:
        """The saved form. Raises InputError for a model so large that it could not be opened again."""
        content = orjson.dumps(self.to_dict(), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
        if len(content) > MOST_JSON_VALUES:  # a shorter one is within them, since a scheme's depth is limited
            check_limits(content, Text("The model", "该模型"))
        return content

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, which `edcem.load_model` reads."""
        write_file(path, [self.to_json()])

    def pack(self) -> bytes:
        """For the next stage of the same job. Unlike the saved form, it is not checked when it is read."""
        stored = {
            "format": self.scheme.version,
            "id": self.id,
            "scheme": self.scheme.json,
            "curves": {
                str(at): vars(one) | {"bests": list(one.bests.items())} for at, one in enumerate(self.curves)
            },
            "reference": {str(at): vars(one) for at, one in enumerate(self.reference or ())},
        }
        return pack(vars(self) | stored)

    @classmethod
    def unpack(cls, content: bytes) -> Self:
        stored = unpack(content)
        scheme = scheme_from_json(stored["scheme"], stored["format"])
        no_margins = {"margins": np.zeros(len(scheme.indicators))}
        curves = [
            Curves(**no_margins | one | {"bests": dict(one.get("bests", ()))})
            for one in stored["curves"].values()
        ]
        reference = [Reference(**one) for one in stored.get("reference", {}).values()] or None
        model = cls(
            scheme, stored["strata"], curves, stored["fills"], stored["units"], stored["forms"], reference
        )
        vars(model)["id"] = stored["id"]
        return model

    def _by_stratum(self, *, whole: bool) -> dict[str, Any]:
        learned = [self._learned(stratum, whole) for stratum in range(len(self.strata))]
        return {"within": dict(zip(self.strata, learned, strict=True))} if self.scheme.within else learned[0]

    def _learned(self, stratum: int, whole: bool) -> dict[str, Any]:
        curves, scheme = self.curves[stratum], self.scheme
        starts, centres, shares, scores = (
            array.tolist() for array in (curves.starts, curves.centres, curves.shares, curves.scores)
        )
        entries = [
            {"centres": centres[start:end], "shares": shares[start:end], "scores": scores[start:end]}
            for start, end in pairwise(starts)
        ]
        learned: dict[str, Any] = {"items": curves.items}
        if whole:
            learned["fills"] = json_values(self.fills[stratum])
            for entry, ends, shift in zip(entries, curves.ends.tolist(), curves.shifts.tolist(), strict=True):
                entry["range"], entry["range_scores"] = ends[:2], ends[2:]
                if shift >= 0:
                    entry["log_shift"] = shift
        learned["indicators"] = {
            one.name: entry for one, entry in zip(scheme.indicators, entries, strict=True)
        }
        if self.reference:
            for entry, margin in zip(entries, curves.margins.tolist(), strict=True):
                entry["margin"] = margin
            for position, bests in curves.bests.items():
                entries[position]["best"] = dict(bests)
            means = iter(json_values(self.reference[stratum].means))
            learned["means"] = {
                "indicators": {one.name: next(means) for one in scheme.indicators},
                "groups": {one.name: next(means) for one in scheme.groups},
            }
            if whole:
                learned["totals"] = self.reference[stratum].totals.tolist()
        return learned
