"""Which items a veto excludes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edcem.arrays import Floats, Mask
from edcem.evaluation.scheme import Veto
from edcem.language import Text, listed, quoted
from edcem.problems import Note
from edcem.tables.names import fold, nearest
from edcem.tables.request import Field
from edcem.tables.table import Table
from edcem.tables.words import yes_no


def veto_field(veto: Veto) -> Field:
    return Field(veto.header, "text", known=veto.labels) if _by_label(veto) else Field(veto.header)


def _by_label(veto: Veto) -> bool:
    """A veto on a yes/no word is read as a number, so that any other word there is an error, not a pass."""
    return any(yes_no(label) is None for label in veto.labels)


def vetoed_items(table: Table, field: int, veto: Veto) -> Mask:
    values: Floats = table.values[field]
    if _by_label(veto):
        wanted = {fold(label) for label in veto.labels}
        return np.isin(
            values, [code for code, label in enumerate(table.labels.get(field, ())) if fold(label) in wanted]
        )
    if veto.labels:
        return np.isin(np.sign(np.abs(values)), [float(bool(yes_no(label))) for label in veto.labels])
    above, below = np.inf if veto.above is None else veto.above, -np.inf if veto.below is None else veto.below
    return (values > above) | (values < below)


def veto_notes(table: Table, field: int, veto: Veto, vetoed: Mask) -> Iterator[Note]:
    column = quoted(veto.header[-1])
    note = Note("veto-unchecked", Text("", ""), veto.header[-1])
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
