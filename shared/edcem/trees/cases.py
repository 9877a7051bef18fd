"""The rows that a tree learns from or predicts, as numbers."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

import numpy as np
import orjson

from edcem.arrays import Codes, Floats, Integers
from edcem.packing import pack, unpack
from edcem.problems import Note
from edcem.tables.cells.units import PERCENT

FORMAT = 1
DATE = "date"  # the unit of a column of dates, which is held as days since 1970

Label = str | int  # a class as it was typed; a boolean is an int


@dataclass(frozen=True, slots=True)
class Feature:
    name: str
    values: tuple[str, ...] = ()  # a nominal feature's list, in order of first appearance; empty if numeric
    unit: str | None = None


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
    groups: Codes | None = None  # (rows,): rows with the same number, such as one patient's, go together

    def __len__(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def totals(self) -> Floats:
        """How many rows each class has."""
        return np.bincount(self.labels, minlength=len(self.classes)).astype(np.float64)

    @cached_property
    def group_count(self) -> int | None:
        """How many groups there are; None if the rows are not in groups."""
        return None if self.groups is None else len(np.unique(self.groups))

    @property
    def independent(self) -> int:
        """How many parts can be held back one by one: the groups, or else the rows."""
        return self.group_count or len(self)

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

    def fingerprint(self) -> str:
        """A hash of the training table as it was understood, whichever file held it."""
        digest = hashlib.sha256(orjson.dumps([self.target, self.classes, self.features]))
        for column in (*self.values, self.labels):
            digest.update(canonical_bytes(column))
        return digest.hexdigest()

    def take(self, rows: Integers) -> Self:
        """Some of the training rows. The lists of values and classes stay whole."""
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, values=self.values.take(rows, axis=1), labels=self.labels[rows], groups=groups)

    def pack(self) -> bytes:
        lists = {"features": [asdict(feature) for feature in self.features], "ids": list(self.ids)}
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        return pack({**parts, **lists, "format": FORMAT, "notes": [note.to_dict() for note in self.notes]})

    @classmethod
    def unpack(cls, content: bytes) -> Self:
        stored: dict[str, Any] = unpack(content)
        del stored["format"]
        stored["features"] = tuple(
            Feature(entry["name"], tuple(entry["values"]), entry["unit"]) for entry in stored["features"]
        )
        stored["classes"] = tuple(stored["classes"])
        stored["notes"] = tuple(map(Note.from_dict, stored["notes"]))
        return cls(**stored)


def written(number: float, unit: str | None, digits: int | None = None) -> str:
    """A value as its column's cells are typed. Without `digits`, it reads back as exactly the same value."""
    if unit == DATE and -719_162 <= number < 2_932_896:  # the years 1 to 9999
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(number * 86_400))
        return str(moment.date() if digits else moment).removesuffix(" 00:00:00")
    if digits and abs(number) < 1e15:
        number = float(f"{number:.{max(digits, len(str(int(abs(number)))))}g}")
    if unit == PERCENT:
        return f"{Decimal(repr(number)).scaleb(2).normalize():f}%"
    return repr(number).removesuffix(".0")


def canonical_bytes(numbers: np.ndarray) -> bytes:
    """Bytes to hash, which are the same on every machine, with one form of NaN and of zero."""
    return bytes((np.fmin(numbers, np.inf, dtype=np.float64) + 0.0).astype("<f8", copy=False))
