"""The rows that a tree learns from or predicts, as numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from edcem.arrays import Codes, Floats, Integers
from edcem.packing import pack, unpack
from edcem.problems import Note

FORMAT = 1

Label = str | int  # a class as it was typed; a boolean is an int


@dataclass(frozen=True, slots=True)
class Feature:
    name: str
    values: tuple[str, ...] = ()  # a nominal feature's list, in order of first appearance; empty if numeric
    unit: str | None = None
    groups: tuple[str, ...] = ()  # the headers above its own, where that repeats; they begin its name

    @property
    def header(self) -> tuple[str, ...]:
        return (*self.groups, self.name.removeprefix("".join(f"{group} / " for group in self.groups)))


@dataclass(frozen=True, eq=False)
class Cases:
    features: tuple[Feature, ...]
    values: Floats  # (features, rows), finite or NaN; for a nominal feature, the position in its list
    target: str = "class"
    classes: tuple[Label, ...] = ()  # in order of first appearance; empty in a table to predict
    labels: Codes = field(default_factory=lambda: np.empty(0, np.int32))  # (rows,): positions in `classes`
    left_out: int = 0  # rows that had no class
    rows: Integers | None = None  # in a table to predict: each row's number in its sheet
    ids: Sequence[str] = ()
    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return int(self.values.shape[1])

    @classmethod
    def of(cls, values: Floats, names: Iterable[str], labels: Iterable[Label], target: str = "class") -> Self:
        """Numeric features, (features, rows) with NaN for a gap, and one label per row."""
        classes: dict[Label, int] = {}
        given = labels.tolist() if isinstance(labels, np.ndarray) else labels
        codes = np.array([classes.setdefault(label, len(classes)) for label in given], np.int32)
        features, values = tuple(map(Feature, names)), np.asarray(values, np.float64)
        if values.shape != (len(features), len(codes)) or not len(codes) or np.isinf(values).any():
            raise ValueError(f"Expected {len(features)} × {len(codes)} finite values, got {values.shape}")
        return cls(features, values, target, tuple(classes), codes)

    def take(self, rows: Integers) -> Self:
        """Some of the training rows. The lists of values and classes stay whole."""
        return replace(self, values=self.values.take(rows, axis=1), labels=self.labels[rows])

    def pack(self) -> bytes:
        lists = {"features": [asdict(feature) for feature in self.features], "ids": list(self.ids)}
        return pack(
            {**vars(self), **lists, "format": FORMAT, "notes": [note.to_dict() for note in self.notes]}
        )

    @classmethod
    def unpack(cls, content: bytes) -> Self:
        stored: dict[str, Any] = unpack(content)
        del stored["format"]
        stored["features"] = tuple(
            Feature(entry["name"], tuple(entry["values"]), entry["unit"], tuple(entry["groups"]))
            for entry in stored["features"]
        )
        stored["classes"], stored["notes"] = (
            tuple(stored["classes"]),
            tuple(map(Note.from_dict, stored["notes"])),
        )
        return cls(**stored)
