"""How things are timed, and the row in which each benchmark reports."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measure of edcem beside a peer or a stated floor.

    `target` is the least ratio that is aimed for: a target of "at most 1.2 times the peer" is 1 / 1.2.
    """

    task: str
    size: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    unit: str = "s"  # "s" and "bytes" are printed to scale; any other unit as it is
    more_is_better: bool = False

    @property
    def ratio(self) -> float | None:
        """How many times better edcem is."""
        if not self.theirs or not self.ours:
            return None
        return self.ours / self.theirs if self.more_is_better else self.theirs / self.ours


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


def best_time(work: Callable[[], object], seconds: float = 0.5, least_runs: int = 3) -> float:
    """The shortest of as many runs as fit in `seconds`, so that the first can warm caches."""
    times: list[float] = []
    while len(times) < least_runs or sum(times) < seconds:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


# A child's peak memory starts from its parent's size, so a small process stands between the two.
_STARTER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(bool(status))
"""


def process_cost(command: Sequence[str | os.PathLike[str]], runs: int = 3) -> Cost:
    """The least wall time and peak resident memory of a command over `runs`. Its output is dropped."""
    costs = []
    for _ in range(runs):
        with tempfile.TemporaryFile() as errors:
            done = subprocess.run(
                [sys.executable, "-S", "-c", _STARTER, *command], stdout=subprocess.PIPE, stderr=errors
            )
            if done.returncode:
                errors.seek(0)
                raise RuntimeError(f"{command} failed: {errors.read().decode()[-2000:]}")
        seconds, peak = done.stdout.split()
        costs.append(Cost(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024)))
    return Cost(min(cost.seconds for cost in costs), min(cost.peak_bytes for cost in costs))


def amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "bytes":
        return f"{value / 2**20:,.0f} MB" if value >= 10 * 2**20 else f"{value / 2**20:.2g} MB"
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"
