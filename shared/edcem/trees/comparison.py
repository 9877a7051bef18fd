"""The result of comparing models: each one's figures, and what they allow to be said."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from edcem.arrays import Floats, Integers
from edcem.documents.document import Block, Document
from edcem.formatting import fixed, percent
from edcem.language import Text
from edcem.problems import Note
from edcem.trees.cases import Cases
from edcem.trees.conclusions import chance_verdict
from edcem.trees.estimates import STRICT_Z, Estimate, clearly_above
from edcem.trees.figure_names import FIGURES, validation_name
from edcem.trees.options import CompareOptions, TreeOptions

if TYPE_CHECKING:
    import pandas as pd

MODELS = {
    "c45": Text("C4.5", "C4.5"),
    "id3": Text("ID3", "ID3"),
    "cart": Text("CART", "CART"),
    "logistic": Text("Logistic regression", "逻辑回归"),
    "svm": Text("SVM", "支持向量机"),
    "majority": Text("Majority class", "多数类基线"),
}


@dataclass(frozen=True, eq=False)
class ModelResult:
    """One model under one way of holding rows back. Folds are summed, so each row is tested once."""

    validation: str  # "8:2" or "10-fold"
    model: str
    train_rows: int
    train_correct: int
    confusion: Integers  # (actual class, predicted class), of the test rows
    accuracy: Estimate
    auc: Estimate | None  # of the positive class, or else the mean over classes

    @property
    def test_rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def test_correct(self) -> int:
        return int(self.confusion.trace())

    @property
    def train_accuracy(self) -> float:
        return self.train_correct / self.train_rows

    @property
    def test_accuracy(self) -> float:
        return self.test_correct / self.test_rows

    @property
    def sensitivity(self) -> Floats:
        """By class; NaN for one that no test row has."""
        return _shares(self.confusion.diagonal(), self.confusion.sum(axis=1))

    @property
    def specificity(self) -> Floats:
        others = self.test_rows - self.confusion.sum(axis=1)
        return _shares(others - self.confusion.sum(axis=0) + self.confusion.diagonal(), others)


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison:
    cases: Cases
    results: tuple[ModelResult, ...]
    notes: tuple[Note, ...]
    options: TreeOptions
    trials: CompareOptions
    positive: int | None

    def __repr__(self) -> str:
        return f"<ModelComparison of {len(self.results)} results for {self.cases.target!r}>"

    @property
    def main(self) -> tuple[ModelResult, ...]:
        """The results that conclusions rest on: those of cross-validation, or else of the last split."""
        return self.results[-len(MODELS) :]

    @property
    def best(self) -> str | None:
        """The model whose AUC is above every other's by more than noise, if there is one."""
        leader, close = _leader(self.main)
        return leader.model if leader and not close else None

    @property
    def conclusion(self) -> Text:
        """Whether the tree beats chance, and whether any model is the best."""
        return _tree_verdict(self.main) + _best_verdict(self.main)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each way of holding rows back and each model."""
        import pandas as pd

        return pd.DataFrame(self._figures() | self._areas()).set_index(["validation", "model"])

    def document(self) -> Document:
        names, columns = list(map(str, self.cases.classes)), self._figures()
        for key in ("sensitivity", "specificity"):
            columns[key] = Block(names, np.array([getattr(result, key) for result in self.results]).T)
        columns["confusion"] = [result.confusion.tolist() for result in self.results]
        head = {
            **self.conclusion.fields("conclusion"),
            "best": self.best,
            "positive": None if self.positive is None else self.cases.classes[self.positive],
            "groups": self.cases.group_count,
            "target": self.cases.target,
            "classes": list(self.cases.classes),
            "rows": len(self.cases),
            "left_out": self.cases.left_out,
            "seed": self.trials.seed,
            "options": asdict(self.options),
            "fingerprint": self.cases.fingerprint(),
            "models": {key: name.fields("name") for key, name in MODELS.items()},
            "notes": [note.to_dict() for note in self.notes],
        }
        return Document("comparison", head, columns | self._areas(), "results")

    def _areas(self) -> dict[str, Floats]:
        parts = {"auc": "value", "auc_low": "low", "auc_high": "high"}
        return {
            key: np.array([getattr(one.auc, part, np.nan) for one in self.results])
            for key, part in parts.items()
        }

    def _figures(self) -> dict[str, Any]:
        keys = [
            f"{part}_{figure}" for part in ("train", "test") for figure in ("rows", "correct", "accuracy")
        ]
        low, high = np.array([(result.accuracy.low, result.accuracy.high) for result in self.results]).T
        return {
            **{key: [getattr(result, key) for result in self.results] for key in ("validation", "model")},
            **{key: np.array([getattr(result, key) for result in self.results]) for key in keys},
            "low": low,
            "high": high,
        }


def _leader(results: Sequence[ModelResult]) -> tuple[ModelResult | None, list[ModelResult]]:
    """The model with the highest AUC, and those that it is not clearly above. Chance is among the models."""
    leader = max(results, key=lambda result: result.auc.value if result.auc else 0)
    if (area := leader.auc) is None:
        return None, []
    return leader, [
        one for one in results if one is not leader and one.auc and not clearly_above(area, one.auc)
    ]


def _tree_verdict(results: Sequence[ModelResult]) -> Text:
    tree, baseline = results[0], results[-1]
    name, how = MODELS[tree.model], validation_name(tree.validation)
    right, usual = percent(tree.test_accuracy), percent(baseline.test_accuracy)
    text = Text(
        f"{name.en} got {right} of held-out rows right ({how.en}), and always answering the commonest class "
        f"got {usual}.",
        f"经 {how.zh}，{name.zh} 的准确率为 {right}，一律判为最常见类别的准确率为 {usual}。",
    )
    if not any(clearly_above(one.accuracy, baseline.accuracy) for one in results):
        text += Text("No model's accuracy is clearly above that.", "各模型的准确率均未明显高于该基线。")
    if tree.auc is None:
        return text
    return chance_verdict(tree.auc, FIGURES["auc"], STRICT_Z) + text


def _best_verdict(results: Sequence[ModelResult]) -> Text:
    leader, close = _leader(results)
    if leader is None or leader.auc is None:
        return Text("The test rows are too few to rank the models.", "测试样本太少，无法比较各模型。")
    if leader.model == "majority" or results[-1] in close:
        return Text("No model's AUC is clearly above chance.", "各模型的 AUC 均未明显高于随机猜测。")
    name, area = MODELS[leader.model], fixed(leader.auc.value)
    if not close:
        return Text(
            f"{name.en} tells the classes apart best: its AUC of {area} is clearly above the others'.",
            f"区分度最好的模型是{name.zh}：其 AUC 为 {area}，明显高于其他各模型。",
        )
    en, zh = (
        ", ".join(MODELS[one.model].en for one in close),
        "、".join(MODELS[one.model].zh for one in close),
    )
    return Text(
        f"No model can be called the best: the highest AUC, {area} ({name.en}), is within noise of "
        f"others ({en}).",
        f"无法确定最优模型：最高的 AUC 为 {area}（{name.zh}），与其他模型（{zh}）的差距在随机误差范围内。",
    )


def _shares(parts: Integers, wholes: Integers) -> Floats:
    return np.where(wholes > 0, parts / np.maximum(wholes, 1), np.nan)
