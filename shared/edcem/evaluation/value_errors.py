"""The distribution of each value whose error is known, to draw from and to show as an interval."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from edcem.arrays import Floats, Mask
from edcem.documents.document import json_values
from edcem.evaluation.observations import Observations
from edcem.schemes.scheme import Scheme
from edcem.tables.cells.units import PERCENT, PERCENT_IN_HEADER

_Z = 1.959963984540054  # a 95% interval reaches this many standard errors each way


@dataclass(frozen=True)
class ValueErrors:
    """One column's values and errors; all arrays are by item. A gap stays a gap."""

    form: str
    values: Floats
    low: Floats  # the 95% interval or the range, as given; NaN if it was not
    high: Floats
    widths: Floats  # counts: n. range: half its length. Otherwise the standard error, of the log if `logged`
    logged: Mask
    whole: float  # counts: the value that is 100%

    def intervals(self) -> tuple[Floats, Floats]:
        """Each value's 95% interval, or its range."""
        if self.form == "counts":
            from scipy.special import betaincinv

            low, high = self.whole * betaincinv(*self.beta_shapes(), [[0.025], [0.975]])
            return np.minimum(low, self.values), np.maximum(high, self.values)
        steps = np.array([[-_Z], [_Z]]) * self.widths
        low, high = np.where(self.logged, self.values * np.exp(steps * self.logged), self.values + steps)
        return np.where(np.isnan(self.low), low, self.low), np.where(np.isnan(self.high), high, self.high)

    def beta_shapes(self) -> Floats:
        """The two shapes of each count's Beta law: (2, items)."""
        rates = self.values / self.whole
        return np.array([rates, 1 - rates]) * self.widths + 0.5


@dataclass(frozen=True)
class ValueIntervals:
    """One column's values with their 95% intervals or ranges, by item: what a forest plot shows."""

    indicator: str
    column: str
    error: str
    unit: str | None
    log: bool  # every interval is symmetric in logarithms, as a ratio's is
    estimate: Floats
    low: Floats
    high: Floats

    def to_dict(self) -> dict[str, Any]:
        numbers = {name: json_values(getattr(self, name)) for name in ("estimate", "low", "high")}
        return vars(self) | numbers | {"percent": self.unit == PERCENT}


def value_errors(scheme: Scheme, observations: Observations) -> dict[int, ValueErrors]:
    """By field, for each column in which some value has an error. A bare number takes the column's widest."""
    return {
        field: _completed(scheme.columns[field][1].error or "", observations, field)
        for field, parts in observations.errors.items()
        if not np.isnan(parts[0]).all()
    }


def _completed(form: str, observations: Observations, field: int) -> ValueErrors:
    values, (first, second) = observations.values[field], observations.errors[field]
    bare, logged = np.isnan(first), np.zeros(len(values), bool)
    low, high = (first, second) if form in ("interval", "range") else np.full((2, len(values)), np.nan)
    if form == "counts":
        widths = np.where(bare, np.nanmin(second), second)
    elif form == "range":
        widths = np.nan_to_num(high / 2 - low / 2)
    elif form == "interval":
        widths, logged = _interval_widths(values, low, high)
    else:
        widths = np.where(bare, np.nanmax(first), first)
    whole = 100.0 if observations.units[field] == PERCENT_IN_HEADER else 1.0
    return ValueErrors(form, values, low, high, widths, logged, whole)


def _interval_widths(values: Floats, low: Floats, high: Floats) -> tuple[Floats, Mask]:
    """Standard errors, and which are on the log scale: those of intervals that are more symmetric there."""
    with np.errstate(invalid="ignore", divide="ignore"):
        logged = (low > 0) & (np.abs(values - np.sqrt(low * high)) < np.abs(values - (low + high) / 2))
        widths = np.where(logged, np.log(high / low), high - low) / (2 * _Z)
    bare = np.isnan(low)
    plain, in_logs = (widths[~bare & kind].max(initial=0) for kind in (~logged, logged))
    logged |= bare & (values * in_logs > plain)
    # A bare number of 0 or less has no logarithm, so it takes the widest interval as it stands.
    plain = plain or np.nanmax(high - low) / (2 * _Z)
    return np.where(bare, np.where(logged, in_logs, plain), widths), logged
