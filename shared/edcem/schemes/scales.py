"""How an indicator's values become scores from 0 to 100. `tag` is a scale's name in the table of keys."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from edcem.language import Text
from edcem.schemes import keys
from edcem.schemes.writing import written
from edcem.tables.request import Header

NotApplicable = Literal["zero", "skip"]


@dataclass(frozen=True, slots=True)
class LearnedScale:
    """Scores that training learns from the table."""

    tag: ClassVar[str] = "learned"
    label: ClassVar[Text] = Text("learned scores", "由数据学习的得分")
    transform: Literal["none", "log"]
    resolution: float | None
    margin: float | None  # under a logarithm, a part of the value; None for the default

    def bounds(self) -> tuple[float, ...]:
        """It holds the values against no number."""
        return ()

    def differences(self) -> tuple[float, ...]:
        """Its resolution and margin, where they are in the unit of the indicator's values."""
        return tuple(filter(None, (self.resolution, None if self.transform == "log" else self.margin)))


@dataclass(frozen=True, slots=True)
class StraightScale:
    """0 at `worst` and 100 at `best`, straight between and flat beyond."""

    tag: ClassVar[str] = "straight"
    label: ClassVar[Text] = Text("a straight scale", "线性标尺")
    worst: float
    best: float

    def bounds(self) -> tuple[float, ...]:
        """Its ends."""
        return self.worst, self.best


@dataclass(frozen=True, slots=True)
class Band:
    """Fixed points for the values up to `limit`, from where the band before it ended."""

    limit: float  # infinite for the last band
    inclusive: bool  # whether `limit` itself is in this band
    points: float

    def to_dict(self) -> dict[str, Any]:
        return written(keys.BAND, self, **{"up_to" if self.inclusive else "below": self.limit})


@dataclass(frozen=True, slots=True)
class FixedPoints:
    """Points that the scheme fixes: by `bands`, or else the values are the points."""

    tag: ClassVar[str] = "fixed"
    label: ClassVar[Text] = Text("fixed points", "固定分值")
    out_of: float
    bands: tuple[Band, ...]
    several: Literal["sum"] | None  # a cell may list several labels
    not_applicable: NotApplicable | None  # None follows the scheme

    def bounds(self) -> tuple[float, ...]:
        """The limits between its bands."""
        return tuple(band.limit for band in self.bands[:-1])


@dataclass(frozen=True, slots=True)
class ProportionalPoints:
    """Full marks for the best value, and for any other in proportion to it."""

    tag: ClassVar[str] = "proportional"
    label: ClassVar[Text] = Text("proportional points", "按比例计分")
    proportional: ClassVar[bool] = True
    out_of: float
    among: Header | None  # the best is found within each value of this column
    against: Header | None  # this column holds the best value itself
    not_applicable: NotApplicable | None

    def bounds(self) -> tuple[float, ...]:
        """It holds the values against no number."""
        return ()


PointsScale = FixedPoints | ProportionalPoints
Scale = LearnedScale | StraightScale | PointsScale
