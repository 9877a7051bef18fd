"""The stage that compares models on rows that they were not trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from edcem.arrays import Floats, Integers
from edcem.kernels import in_threads
from edcem.language import Text, listed
from edcem.problems import InputError, Note
from edcem.trees import baselines
from edcem.trees.baselines import Answers, Predictor, most_rows
from edcem.trees.builder import learn
from edcem.trees.cases import Cases
from edcem.trees.comparison import MODELS, ModelComparison, ModelResult
from edcem.trees.cross_validation import with_positive_named
from edcem.trees.estimates import auc, clearly_above, proportion
from edcem.trees.holdout import folds_of, others_than, split_of
from edcem.trees.kernels.predict_kernels import descend
from edcem.trees.labelling import label_rule
from edcem.trees.nodes import Nodes, refuse_too_many_probabilities
from edcem.trees.options import ALGORITHMS, CompareOptions, TreeOptions
from edcem.trees.performance import FEW_IN_CLASS, confusion_of, measured_classes, overall_auc

MOST_COMPARED_CLASSES = 100  # an SVM trains a model for every pair
_TREE_DEFAULTS, _DEFAULTS = TreeOptions(), CompareOptions()


def compare(
    cases: Cases, options: TreeOptions = _TREE_DEFAULTS, trials: CompareOptions = _DEFAULTS
) -> ModelComparison:
    """Every model's figures on the same rows. The tree of `options.algorithm` comes first."""
    least, classes = max(trials.folds, 4), len(cases.classes)
    if classes < 2 or len(cases) < least:
        text = Text(
            f"This comparison needs 2 classes and {least} rows. The table has {classes} and {len(cases)}.",
            f"此项比较至少需要 2 个类别和 {least} 行数据，而表中有 {classes} 个类别、{len(cases)} 行。",
        )
        raise InputError.of("too-few-rows", text)
    if classes > MOST_COMPARED_CLASSES:
        text = Text(
            f"The target has {classes} classes, and a comparison takes at most {MOST_COMPARED_CLASSES}.",
            f"目标列有 {classes} 个类别，而模型比较最多支持 {MOST_COMPARED_CLASSES} 个。",
        )
        raise InputError.of("too-many-classes", text)
    if cases.independent < least:
        text = Text(
            f"Rows are held back by group. There are {cases.independent}, and this comparison needs {least}.",
            f"样本按组留出，而表中只有 {cases.independent} 组；此项比较至少需要 {least} 组。",
        )
        raise InputError.of("too-few-rows", text)
    refuse_too_many_probabilities(len(cases), classes)
    positive = label_rule(options, cases.classes, cases.totals).positive
    named, measured = with_positive_named(options, cases, positive), measured_classes(cases, positive)
    held = {split: [split_of(cases, split, trials.seed)] for split in trials.splits}
    if trials.folds:
        held[f"{trials.folds}-fold"] = folds_of(cases, trials.folds, trials.seed)
    with baselines.shared_settings():
        tests = [test for parts in held.values() for test in parts]
        outcomes = iter(in_threads(lambda test: _trial(cases, named, trials.seed, measured, test), tests))
    results: list[ModelResult] = []
    for validation, parts in held.items():
        by_model = zip(*(next(outcomes) for _ in parts), strict=True)
        results += [_pooled(validation, cases, np.concatenate(parts), folds, positive) for folds in by_model]
    notes = (*cases.notes, *_notes(cases, results))
    return ModelComparison(cases, tuple(results), notes, options, trials, positive)


@dataclass(frozen=True, eq=False)
class _Trial:
    """One model's answers for one set of test rows."""

    model: str
    train_rows: int
    train_correct: int
    labels: Integers
    scores: Floats  # (test rows, measured classes)


def _trial(
    cases: Cases, options: TreeOptions, seed: int, measured: list[int], test: Integers
) -> list[_Trial]:
    train = others_than(cases, test)
    training = cases.take(train)

    def tried(model: str, predictor: Predictor) -> _Trial:
        correct = int((predictor.predict(predictor.seen)[0] == cases.labels[predictor.seen]).sum())
        labels, scores = predictor.predict(test)
        return _Trial(model, len(predictor.seen), correct, labels, scores[:, measured])

    trees = [
        tried(algorithm, _predictor(learn(training, replace(options, algorithm=algorithm)), cases, train))
        for algorithm in dict.fromkeys([options.algorithm, *ALGORITHMS])
    ]
    rule = label_rule(options, cases.classes, training.totals)
    return [
        *trees,
        tried("logistic", baselines.logistic(cases, train, rule, seed)),
        tried("svm", baselines.svm(cases, train, rule, seed)),
        tried("majority", baselines.majority(cases, train)),
    ]


def _predictor(nodes: Nodes, cases: Cases, train: Integers) -> Predictor:
    def predict(rows: Integers) -> Answers:
        descent = descend(nodes, cases.values.take(rows, axis=1))
        return descent.labels(), descent.probabilities()

    return Predictor(predict, train)


def _pooled(
    validation: str, cases: Cases, tested: Integers, folds: Sequence[_Trial], positive: int | None
) -> ModelResult:
    actual, groups = cases.labels[tested], None if cases.groups is None else cases.groups[tested]
    labels = np.concatenate([one.labels for one in folds])
    scores = np.concatenate([one.scores for one in folds])
    accuracy = proportion(actual == labels, None, groups)
    assert accuracy is not None
    measured = zip(measured_classes(cases, positive), scores.T, strict=True)
    return ModelResult(
        validation,
        folds[0].model,
        sum(one.train_rows for one in folds),
        sum(one.train_correct for one in folds),
        confusion_of(actual, labels, len(cases.classes)),
        accuracy,
        overall_auc([auc(actual == label, column, groups) for label, column in measured], cases, positive),
    )


def _notes(cases: Cases, results: Sequence[ModelResult]) -> Iterator[Note]:
    sizes = cases.totals
    if rare := [label for label, size in zip(cases.classes, sizes, strict=True) if size < FEW_IN_CLASS]:
        text = Text(
            f"Sensitivity says little for classes of under {FEW_IN_CLASS} rows: {listed(rare).en}.",
            f"以下类别不足 {FEW_IN_CLASS} 行，其灵敏度参考价值有限：{listed(rare).zh}。",
        )
        yield Note("rare-class", text)
    whole = {result.validation: result for result in results if result.model == "majority"}
    sampled = [result.model for result in results if result.train_rows < whole[result.validation].train_rows]
    for model in dict.fromkeys(sampled):
        name, most = MODELS[model], most_rows(cases, model)
        text = Text(
            f"{name.en} is slow on large tables, so it learnt from a random {most:,} of the training rows.",
            f"{name.zh}在大表上很慢，因此只用随机抽取的 {most:,} 行训练数据拟合。",
        )
        yield Note("sampled", text, model)
    tree = results[-len(MODELS)]
    if not clearly_above(tree.accuracy, results[-1].accuracy):
        name = MODELS[tree.model]
        text = Text(
            f"{name.en} is not clearly right more often than always answering the commonest class.",
            f"{name.zh} 的准确率并不明显高于一律判为最常见的类别。",
        )
        yield Note("no-better-than-baseline", text)
