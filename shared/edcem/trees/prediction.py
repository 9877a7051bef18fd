"""The stage that predicts: each row's class, its probabilities, and the path that led there."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from edcem.arrays import Floats, Integers
from edcem.documents.document import Block, Coded, Document
from edcem.documents.frames import data_frame
from edcem.trees.cases import Cases, Label
from edcem.trees.kernels.predict_kernels import Descent, descend
from edcem.trees.nodes import FEATURE, NONE
from edcem.trees.rules import paths_to
from edcem.trees.tree import Tree

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    model: Tree
    cases: Cases
    descent: Descent

    def __repr__(self) -> str:
        return f"<Prediction of {self.model.target!r} for {len(self.cases)} rows>"

    @cached_property
    def labels(self) -> list[Label]:
        return [self.model.classes[label] for label in self.descent.labels().tolist()]

    @cached_property
    def probabilities(self) -> Floats:
        """(rows, classes), in the order of `model.classes`."""
        return self.descent.probabilities()

    @cached_property
    def paths(self) -> list[list[str]]:
        """Each row's conditions. A path ends in "x = ?" where the row lacks x and so follows every branch."""
        return Coded(*self._distinct_paths()).json_values()

    def to_frame(self) -> "pd.DataFrame":
        """The columns of the CSV result, in the table's row order."""
        return data_frame(self.document())

    def document(self) -> Document:
        columns: dict[str, Any] = {} if self.cases.rows is None else {"row": self.cases.rows}
        if self.cases.ids:
            columns["id"] = list(self.cases.ids)
        columns |= {
            "label": Coded(self.model.classes, self.descent.labels()),
            "probabilities": Block(list(map(str, self.model.classes)), self.probabilities.T),
            "node": self.descent.stops,
            "path": Coded(*self._distinct_paths()),
        }
        model = {"id": self.model.id, "target": self.model.target, "positive": self.model.positive}
        return Document(
            "prediction", {"model": model, "notes": [note.to_dict() for note in self.cases.notes]}, columns
        )

    def _distinct_paths(self) -> tuple[list[list[str]], Integers]:
        reached = np.bincount(self.descent.stops, minlength=1) > 0
        ends = np.flatnonzero(reached).tolist()
        paths = [list(map(str, path)) for path in paths_to(self.model, ends)]
        for path, lacking in zip(paths, self.model.nodes.links[ends, FEATURE].tolist(), strict=True):
            if lacking != NONE:
                path.append(f"{self.model.features[lacking].name} = ?")
        return paths, (reached.cumsum() - 1).take(self.descent.stops)


def predict(model: Tree, cases: Cases) -> Prediction:
    """The prediction for cases from `prepare_new`, or with the features that the model was fitted to."""
    places = {feature.name: place for place, feature in enumerate(cases.features)}
    columns = [0] * len(model.features)
    for used in model.used:
        feature = model.features[used]
        if feature.name not in places or cases.features[places[feature.name]].values != feature.values:
            raise ValueError(f"The cases were not prepared for this model: {feature.name!r} differs")
        columns[used] = places[feature.name]
    return Prediction(model, cases, descend(model.nodes, cases.values, columns))
