"""What each column of a table holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal

import numpy as np

from edcem.arrays import Floats
from edcem.schemes.drafts.label_order import in_likely_order
from edcem.schemes.writing import plain_header
from edcem.tables.cells.units import PERCENT, split_unit
from edcem.tables.cells.words import INAPPLICABLE, yes_no
from edcem.tables.layout.column_matching import Columns
from edcem.tables.names import fold
from edcem.tables.reading import SheetReading
from edcem.tables.request import Header, Request

EVERY_COLUMN = Request(others=True, find_errors=True)
MOST_LISTED_LABELS = 100


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    header: Header  # with every group above it
    name: Header | None  # the shortest that finds this column alone; None if its header is repeated
    place: int  # among the sheet's columns, once it is turned
    values: Floats  # positions in `labels`, if it has those
    labels: tuple[str, ...]
    unit: str | None
    error_form: str | None  # of cells such as 53/1643: counts, interval, sd (for any ±) or range

    @property
    def key(self) -> str:
        """Its own header, folded."""
        return fold(self.header[-1])

    @property
    def stem(self) -> str:
        """Its own header, folded and without a unit."""
        return split_unit(self.header[-1])[0]

    @property
    def column(self) -> str | list[str]:
        """What a scheme calls it."""
        return plain_header(self.name or self.header)

    @property
    def type(self) -> Literal["number", "yes-no", "label"]:
        if not self.labels:
            return "number"
        return "yes-no" if all(yes_no(label) is not None for label in self.labels) else "label"

    @property
    def present(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    def to_dict(self) -> dict[str, Any]:
        values = self.present
        described = {
            "column": self.column,
            "type": self.type,
            "unit": self.unit,
            "percent": self.unit == PERCENT,
            "distinct": len(np.unique(values)),
            "gaps": len(self.values) - len(values),
        }
        if self.labels:
            return {**described, "labels": in_likely_order(self.labels[:MOST_LISTED_LABELS])}
        return described | (
            {"least": float(values.min()), "most": float(values.max())} if len(values) else {}
        )


def profiles_of(reading: SheetReading) -> list[Profile]:
    """A profile of each column that was read, from left to right."""
    table, columns = reading.table, Columns(reading.heading.paths)
    profiles = []
    for field, (header, place) in enumerate(zip(table.headers, table.origin.columns, strict=True)):
        tidy = _tidy(header)
        names = (tidy[-1:], tidy) if reading.heading.paths[place] else ()
        name = next((name for name in names if columns.find(name) == [place]), None if names else tidy)
        values, labels = _without_inapplicable(table.values[field], table.labels.get(field, ()))
        profiles.append(
            Profile(tidy, name, place, values, labels, table.units.get(field), table.error_forms.get(field))
        )
    return sorted(profiles, key=lambda profile: profile.place)


def _without_inapplicable(codes: Floats, labels: Sequence[str]) -> tuple[Floats, tuple[str, ...]]:
    """The column with 不适用 as a gap. As a label it would be ranked, and not pass its weight on."""
    applies = np.array([fold(label) not in INAPPLICABLE for label in labels], bool)
    if applies.all():
        return codes, tuple(labels)
    recoded = np.append(np.where(applies, applies.cumsum() - 1, np.nan), np.nan)
    return recoded[np.nan_to_num(codes, nan=-1).astype(int)], tuple(compress(labels, applies))


def _tidy(header: Header) -> Header:
    """The header on one line. A table that a page sends back as records has its groups in its keys."""
    names = header[0].split(" / ") if len(header) == 1 else header
    return tuple(" ".join(name.split()) for name in names if name.strip()) or header
