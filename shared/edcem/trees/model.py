"""A fitted tree: all that predicting, drawing and stating its rules need."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import orjson

from edcem.documents.document import Document
from edcem.files import FilePath, write_file
from edcem.tables.request import Layout, Source
from edcem.trees import stored
from edcem.trees.cases import Feature, Label, bits
from edcem.trees.nodes import FEATURE, NONE, SUBSET, Nodes
from edcem.trees.options import TreeOptions
from edcem.trees.rules import Rule, rules_of

if TYPE_CHECKING:
    from edcem.trees.prediction import Prediction


@dataclass(frozen=True, eq=False, repr=False)
class TreeModel:
    target: str
    classes: tuple[Label, ...]
    features: tuple[Feature, ...]
    options: TreeOptions
    nodes: Nodes

    def __repr__(self) -> str:
        return f"<TreeModel of {self.target!r}: {self.nodes.leaves} leaves, {len(self.classes)} classes>"

    @cached_property
    def id(self) -> str:
        """A hash of the content. Numbers go in as their bits, so the way they are printed cannot matter."""
        nodes, subsets = self.nodes, np.flatnonzero(self.nodes.links[:, SUBSET] != NONE).tolist()
        words = [self.target, self.classes, self.features, self.options, list(map(self.subset, subsets))]
        digest = hashlib.sha256(orjson.dumps(words))
        for numbers in (nodes.links[:, :SUBSET], nodes.thresholds, nodes.counts):
            digest.update(bits(numbers))
        return digest.hexdigest()[:32]

    @cached_property
    def used(self) -> list[int]:
        """The positions of the features that the tree tests."""
        return sorted(set(self.nodes.links[:, FEATURE].tolist()) - {NONE})

    def subset(self, node: int) -> list[str]:
        """The values that a two-way nominal test sends to its first child."""
        start, values = self.nodes.links[node, SUBSET], self.features[self.nodes.links[node, FEATURE]].values
        return [values[code] for code in np.flatnonzero(self.nodes.sides[start : start + len(values)] == 0)]

    def rules(self) -> list[Rule]:
        return rules_of(self)

    def predict(
        self, table: Source, ids: Sequence[str] = (), layout: Layout | None = None, **named: Any
    ) -> "Prediction":
        """Columns are matched by name. Only those that the tree tests must be there.

        `named` are parts of the layout, such as `sheet`.
        """
        from edcem.trees.prediction import predict
        from edcem.trees.preparing import prepare_new

        return predict(self, prepare_new(table, self, ids, replace(layout or Layout(), **named)))

    def to_dict(self) -> dict[str, Any]:
        return stored.write(self)

    def to_json(self) -> bytes:
        return stored.as_json(self)

    def save(self, path: FilePath) -> None:
        write_file(path, [self.to_json()])

    @classmethod
    def from_dict(cls, content: Mapping[str, Any]) -> Self:
        """Raises InputError unless `content` is a sound model. Its id is worked out afresh."""
        return cls(*stored.read(content))

    @classmethod
    def from_document(cls, document: Document) -> Self:
        """The model of a fit's result, such as one that a server sent."""
        return cls.from_dict({**document.head["model"], "tree": document.head["tree"]})
