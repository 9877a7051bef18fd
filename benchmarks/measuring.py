"""How things are timed, and the row in which each benchmark reports."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import psutil

INTERFACES = ("Library", "Command line", "HTTP")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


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
    via: str | None = None  # the interface that `ours` is of; None is the benchmark's own
    costs: Mapping[str, Cost] = field(default_factory=dict)  # by interface

    @property
    def ratio(self) -> float | None:
        """How many times better edcem is."""
        if not self.theirs or not self.ours:
            return None
        return self.ours / self.theirs if self.more_is_better else self.theirs / self.ours


def best_time(work: Callable[[], object], seconds: float = 0.5, least_runs: int = 3) -> float:
    """The shortest of as many runs as fit in `seconds`, so that the first can warm caches."""
    times: list[float] = []
    while len(times) < least_runs or sum(times) < seconds:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def call_cost(work: Callable[[], object], seconds: float = 0.3) -> Cost:
    """The peak is of what the call allocates, in Python, numpy and numba."""
    shortest = best_time(work, seconds, 2)
    tracemalloc.start()
    try:
        work()
        return Cost(shortest, tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()


def served_cost(work: Callable[[], object], server: int, runs: int = 2) -> Cost:
    """The peak is the resident memory of the largest process under `server`. Only Linux tells it."""
    folders = [Path("/proc", str(child.pid)) for child in psutil.Process(server).children(recursive=True)]
    folders = [folder for folder in folders if folder.exists()]
    for folder in folders:
        (folder / "clear_refs").write_text("5")  # resets the peak
    shortest = best_time(work, 0.3, runs)
    peaks = [(folder / "status").read_text().split("VmHWM:")[1].split()[0] for folder in folders]
    return Cost(shortest, 1024 * max(map(int, peaks), default=0))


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
