"""Which items a veto excludes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edcem.arrays import Floats, Mask
from edcem.language import NOTHING, Text, listed, quoted
from edcem.problems import Note
from edcem.schemes.scheme import Veto
from edcem.tables.cells.units import PERCENT_IN_HEADER
from edcem.tables.cells.words import yes_no
from edcem.tables.names import fold, nearest
from edcem.tables.request import ErrorForm, Field
from edcem.tables.table import Table


def veto_field(veto: Veto, error: ErrorForm | None) -> Field:
    """How the veto's column is read. `error` is the form of its cells, if an indicator says so."""
    return (
        Field(veto.header, "text", known=veto.labels)
        if is_by_label(veto)
        else Field(veto.header, error=error)
    )


def is_by_label(veto: Veto) -> bool:
    """Whether it is read as text. Yes and no are read as numbers, so that any other word is an error."""
    return any(yes_no(label) is None for label in veto.labels)


def vetoed_items(table: Table, field: int, veto: Veto) -> Mask:
    """(items,): those that `veto` excludes. `field` is the one that `veto_field` asked for."""
    if is_by_label(veto):
        codes = [code for code, label in enumerate(table.labels.get(field, ())) if vetoes_label(veto, label)]
        return np.isin(table.values[field], codes)
    return vetoes_numbers(in_unit(veto, table.units.get(field)), table.values[field])


def vetoes_label(veto: Veto, label: str) -> bool:
    """Whether a cell that holds this label is vetoed."""
    return fold(label) in map(fold, veto.labels)


def vetoes_numbers(veto: Veto, values: Floats) -> Mask:
    """Which of these values are vetoed. Yes is any number but 0."""
    if veto.labels:
        answers = [float(answer) for answer in map(yes_no, veto.labels) if answer is not None]
        return np.isin(np.sign(np.abs(values)), answers)
    above, below = np.inf if veto.above is None else veto.above, -np.inf if veto.below is None else veto.below
    return (values > above) | (values < below)


def in_unit(veto: Veto, unit: str | None) -> Veto:
    """The veto, with its bounds as a column of that unit would write them."""
    if not veto.percent or unit != PERCENT_IN_HEADER:
        return veto
    above, below = (bound and round(100 * bound, 12) for bound in (veto.above, veto.below))
    return replace(veto, above=above, below=below, percent=False)


def veto_notes(table: Table, field: int, veto: Veto, vetoed: Mask) -> Iterator[Note]:
    """Notes on the items that the veto could not judge, and on a veto that excludes nobody."""
    column = quoted(veto.header[-1])
    note = Note("veto-unchecked", NOTHING, veto.header[-1])
    if (unknown := np.isnan(table.values[field]) & ~table.inapplicable.get(field, np.False_)).any():
        items = listed([table.ids[item] for item in np.flatnonzero(unknown)])
        text = Text(
            f"{column.en} is empty for {items.en}, so they are not vetoed on it.",
            f"{items.zh}的{column.zh}为空，未据此否决。",
        )
        yield replace(note, text=text)
    misses = (nearest(label, table.labels.get(field, ())) for label in veto.labels)
    if not vetoed.any() and (near := next(filter(None, misses), None)):
        found, wanted = quoted(near), listed(veto.labels)
        text = Text(
            f"No item is vetoed on {column.en}: it holds {found.en}, but not {wanted.en}.",
            f"没有药品因{column.zh}被否决：该列有{found.zh}，但没有{wanted.zh}。",
        )
        yield replace(note, text=text)
