"""How well predictions match what happened: discrimination, calibration and net benefit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from edcem.arrays import Codes, Floats, Integers, Mask
from edcem.trees.cases import Cases, Label
from edcem.trees.estimates import Estimate, Z, auc, clearly_above, mean_of, proportion

MOST_MEASURED_CLASSES = 20
FEW_IN_CLASS = 5
RATES = ("sensitivity", "specificity", "ppv", "npv")
RISK_THRESHOLDS = np.arange(1, 100) / 100  # of a decision curve
_MOST_BINS, _ROWS_PER_BIN = 10, 20
_MOST_ROC_POINTS = 200


@dataclass(frozen=True, eq=False)
class ClassFigures:
    """One class against the rest. A figure is None where the rows cannot give it."""

    label: Label
    rows: int
    found: int  # of its rows, those that were given its label
    auc: Estimate | None
    sensitivity: Estimate | None
    specificity: Estimate | None
    ppv: Estimate | None
    npv: Estimate | None
    brier: float
    mean_risk: float
    roc: dict[str, list[float]]
    calibration: list[dict[str, float]]
    net_benefit: list[float]  # at each of RISK_THRESHOLDS

    def to_dict(self) -> dict[str, Any]:
        estimates = {name: getattr(self, name) for name in ("auc", *RATES)}
        return {**vars(self), **as_numbers(estimates)}


@dataclass(frozen=True, eq=False)
class Performance:
    """A model's figures on rows that it was not trained on."""

    rows: int
    groups: int | None
    positive: Label | None
    auc: Estimate | None  # of the positive class; if there is none, the mean over `by_class`
    accuracy: Estimate
    commonest: Label
    baseline: Estimate  # the accuracy of always answering `commonest`
    confusion: Integers  # (actual class, predicted class)
    by_class: tuple[ClassFigures, ...]  # the positive class first; of two classes, that one alone
    z: float  # the normal quantile that a claim to beat chance must clear

    @property
    def beats_chance(self) -> bool:
        """Whether the AUC is above 0.5 by more than noise."""
        return self.auc is not None and self.auc.is_above(0.5, self.z)

    @property
    def beats_baseline(self) -> bool:
        """Whether the accuracy is above the baseline's by more than noise."""
        return clearly_above(self.accuracy, self.baseline)

    def to_dict(self) -> dict[str, Any]:
        """As JSON. The figures at the top, but for the AUC and the accuracy, need a positive class."""
        event = None if self.positive is None else self.by_class[0]
        rates = {name: getattr(event, name, None) for name in RATES}
        return {
            **as_numbers({"auc": self.auc, "accuracy": self.accuracy, **rates}),
            "brier": event and event.brier,
            "positive": self.positive,
            "beats_chance": self.beats_chance,
            "beats_baseline": self.beats_baseline,
            "baseline": {"label": self.commonest, "accuracy": self.baseline.value},
            "rows": self.rows,
            "groups": self.groups,
            "confusion": self.confusion.tolist() if len(self.confusion) <= MOST_MEASURED_CLASSES else None,
            "by_class": [figures.to_dict() for figures in self.by_class],
        }


def as_numbers(estimates: dict[str, Estimate | None]) -> dict[str, Any]:
    """Each estimate's value under its name, and all their limits under "intervals"."""
    return {
        **{name: one and one.value for name, one in estimates.items()},
        "intervals": {name: one and [one.low, one.high] for name, one in estimates.items()},
    }


def measured_classes(cases: Cases, positive: int | None) -> list[int]:
    """The classes that get figures of their own: the positive one, then the commonest of many."""
    first = [] if positive is None else [positive]
    if first and len(cases.classes) == 2:
        return first
    commonest = np.argsort(-cases.totals, kind="stable")[:MOST_MEASURED_CLASSES]
    return list(dict.fromkeys([*first, *sorted(commonest.tolist())]))[:MOST_MEASURED_CLASSES]


def measure(
    cases: Cases, predicted: Integers, risks: Floats, positive: int | None, z: float = Z
) -> Performance:
    """The figures of these predictions. `risks` is (rows, classes), for the `measured_classes`."""
    commonest = int(cases.totals.argmax())
    by_class = tuple(
        _class_figures(cases.classes[label], cases.labels == label, predicted == label, column, cases.groups)
        for label, column in zip(measured_classes(cases, positive), risks.T, strict=True)
    )
    accuracy, baseline = (
        proportion(cases.labels == said, None, cases.groups) for said in (predicted, commonest)
    )
    assert accuracy is not None
    assert baseline is not None
    return Performance(
        len(cases),
        cases.group_count,
        None if positive is None else cases.classes[positive],
        overall_auc([figures.auc for figures in by_class], cases, positive),
        accuracy,
        cases.classes[commonest],
        baseline,
        confusion_of(cases.labels, predicted, len(cases.classes)),
        by_class,
        z,
    )


def confusion_of(actual: Codes, predicted: Integers, classes: int) -> Integers:
    """How many rows there are of each (actual class, predicted class)."""
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes)


def overall_auc(areas: Sequence[Estimate | None], cases: Cases, positive: int | None) -> Estimate | None:
    """From the AUCs of the `measured_classes`: that of the positive class, or else their mean.

    Classes of a few rows, whose AUC is mostly noise, count in the mean only if all are such.
    """
    sizes = cases.totals[measured_classes(cases, positive)]
    known = [(area, size) for area, size in zip(areas, sizes, strict=True) if area is not None]
    if positive is not None or not known:
        return areas[0]
    return mean_of([area for area, size in known if size >= FEW_IN_CLASS] or [area for area, _ in known])


def _class_figures(
    label: Label, events: Mask, called: Mask, risks: Floats, groups: Codes | None
) -> ClassFigures:
    from sklearn.metrics import brier_score_loss

    area, risks = auc(events, risks, groups), risks.clip(0, 1)
    return ClassFigures(
        label,
        rows=int(events.sum()),
        found=int((events & called).sum()),
        auc=area,
        sensitivity=proportion(called, events, groups),
        specificity=proportion(~called, ~events, groups),
        ppv=proportion(events, called, groups),
        npv=proportion(~events, ~called, groups),
        brier=float(brier_score_loss(events, risks, pos_label=True)),
        mean_risk=float(risks.mean()),
        roc=_roc_curve(events, risks) if area else {"x": [], "y": []},
        calibration=_calibration(events, risks, groups),
        net_benefit=_net_benefit(events, risks).round(6).tolist(),
    )


def _roc_curve(events: Mask, risks: Floats) -> dict[str, list[float]]:
    """1 − specificity as x and sensitivity as y, thinned evenly along a long curve."""
    from sklearn.metrics import roc_curve

    x, y, _ = roc_curve(events, risks)
    if len(x) > _MOST_ROC_POINTS:
        kept = np.unique(np.searchsorted(x + y, np.linspace(0, 2, _MOST_ROC_POINTS)))
        x, y = x[kept], y[kept]
    return {"x": x.round(6).tolist(), "y": y.round(6).tolist()}


def _calibration(events: Mask, risks: Floats, groups: Codes | None) -> list[dict[str, float]]:
    """Predicted and observed risk, at each of a few risks or else in up to ten equal parts by risk."""
    parts = min(_MOST_BINS, max(2, len(risks) // _ROWS_PER_BIN))
    distinct, bins = np.unique(risks, return_inverse=True)
    if len(distinct) > _MOST_BINS:
        bins = np.searchsorted(np.percentile(risks, np.linspace(0, 100, parts + 1))[1:-1], risks)
    points = []
    for part in range(_MOST_BINS):
        among = bins == part
        if observed := proportion(events, among, groups):
            figures = {"observed": observed.value, "low": observed.low, "high": observed.high}
            points.append({"rows": int(among.sum()), "predicted": float(risks[among].mean()), **figures})
    return points


def _net_benefit(events: Mask, risks: Floats) -> Floats:
    """Of treating those whose risk reaches each threshold (Vickers and Elkin 2006)."""
    right, wrong = (
        side.sum() - np.searchsorted(np.sort(risks[side]), RISK_THRESHOLDS) for side in (events, ~events)
    )
    benefit: Floats = (right - wrong * RISK_THRESHOLDS / (1 - RISK_THRESHOLDS)) / len(events)
    return benefit
