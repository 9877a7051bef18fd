"""How many jobs of each kind one worker runs at once. lua/claim.lua applies these limits."""

from dataclasses import dataclass
from typing import Self

from edcem.kernels import thread_count
from edcem_jobs.stages import SLOW_STAGES

_MOST_SIDE_BY_SIDE = 8  # on a larger machine, each job's threads use the other cores
_OTHER_INSTITUTIONS = 3


@dataclass(frozen=True, slots=True)
class Capacity:
    """Each limit on all institutions together is higher than that on one, so that another need not wait."""

    each: int  # claims of short jobs, and also of large ones, for one institution
    large: int  # for all institutions; few, since each holds much memory
    slow_shared: int  # an institution gets a second slow job only while fewer than this many run
    slow: int  # and its first, while fewer than this many do

    @classmethod
    def of(cls, stage: str, concurrency: int) -> Self:
        if stage not in SLOW_STAGES:
            return cls(concurrency, concurrency + 1, 0, 0)
        shared = max(concurrency, min(thread_count(), _MOST_SIDE_BY_SIDE))
        return cls(concurrency, concurrency + 1, shared, shared + _OTHER_INSTITUTIONS)

    @property
    def processes(self) -> int:
        """One is left for short jobs."""
        return self.large + self.slow + 1
