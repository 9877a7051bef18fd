"""What kind of numbers a column holds, so that a table on another scale does not go unnoticed."""

from typing import Literal

import numpy as np

from edcem.arrays import Floats
from edcem.language import Text
from edcem.tables.cells.units import PERCENT

Form = Literal["binary", "fraction", "number"]  # only 0 and 1; from -1 to 1; anything else
_FIRST_LOOK = 64


def forms_of(values: Floats) -> list[Form]:
    """The form of each row of `values` (columns, items)."""
    forms: list[Form] = ["number"] * len(values)
    for field in np.flatnonzero(~(np.abs(values[:, :_FIRST_LOOK]) > 1).any(axis=1)).tolist():
        column = values[field]
        if not (np.abs(column) > 1).any():
            forms[field] = (
                "binary" if ((column == 0) | (column == 1) | np.isnan(column)).all() else "fraction"
            )
    return forms


def percent_clash(unit: str | None, form: Form, other_unit: str | None, other_form: Form) -> Text | None:
    """The message if one side says 85%, which is read as 0.85, and the other a bare 85."""
    sides = {(unit, form == "number"), (other_unit, other_form == "number")}
    if sides != {(PERCENT, False), (None, True)}:
        return None
    return Text(
        "One table writes percentages here, as 85%, and the other bare numbers, as 85. Write them one way.",
        "该列在一张表中写成百分数（如 85%），在另一张表中却是不带单位的数（如 85），请统一写法。",
    )
