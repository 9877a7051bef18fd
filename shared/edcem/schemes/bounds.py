"""The unit of a scheme's bounds: its bands, the ends of its straight scales, its cut-offs and its vetoes.

Beside the unit %, bounds are fractions, as cells such as 85% are. But people also write 80 and mean 80%.
`evaluation/bound_problems.py` refuses the bounds that still do not fit their column.
"""

from collections.abc import Iterable
from dataclasses import replace

from edcem.schemes.scales import FixedPoints, StraightScale
from edcem.schemes.scheme import Indicator, Veto
from edcem.schemes.sources import Merge, ValueSource
from edcem.tables.cells.units import PERCENT


def are_percentages(bounds: Iterable[float]) -> bool:
    """Whether they reach from over 10 to 100. As fractions, they would pass 1,000%."""
    return 10 < max(map(abs, bounds), default=0) <= 100


def indicator_in_fractions(indicator: Indicator) -> Indicator:
    """The indicator, with bounds that are percentages as fractions."""
    if any(column.unit != PERCENT for column in indicator.columns()) or not are_percentages(
        indicator.bounds()
    ):
        return indicator
    if indicator.source_cutoffs():
        return replace(indicator, source=_source_in_fractions(indicator.source))
    match scale := indicator.scale:
        case FixedPoints():
            bands = tuple(replace(band, limit=_fraction(band.limit)) for band in scale.bands)
            return replace(indicator, scale=replace(scale, bands=bands))
        case StraightScale():
            return replace(indicator, scale=StraightScale(_fraction(scale.worst), _fraction(scale.best)))
    return indicator


def veto_in_fractions(veto: Veto) -> Veto:
    """The veto, with bounds that are percentages as fractions."""
    if not veto.percent or not are_percentages(veto.bounds()):
        return veto
    above, below = (bound and _fraction(bound) for bound in (veto.above, veto.below))
    return replace(veto, above=above, below=below)


def _source_in_fractions(source: ValueSource) -> ValueSource:
    if not isinstance(source, Merge):
        return source
    if any(isinstance(inner, Merge) and inner.cutoffs for part in source.of for inner in part.walk()):
        return replace(
            source, of=tuple(map(_source_in_fractions, source.of))
        )  # its own cut-offs are of counts
    return replace(source, cutoffs=tuple(map(_fraction, source.cutoffs)))


def _fraction(percentage: float) -> float:
    return round(percentage / 100, 12)
