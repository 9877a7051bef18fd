"""Release 0.1.0 as a peer, taken from this repository's history and run in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

COMMIT = "bd8c1c5"
_ROOT = Path(__file__).parents[1]
_FOLDER = _ROOT / "build" / "first-release"  # kept, since its kernels take a minute to compile
_ANALYSING = """
import sys, time, edcem
result, times = edcem.evaluate(*sys.argv[1:]), []
for _ in range(3):
    start = time.perf_counter()
    edcem.analyse(result).document()
    times.append(time.perf_counter() - start)
print(min(times))
"""


def settings(threads: int | None = None) -> dict[str, str]:
    """The environment variables under which `import edcem` gives that release."""
    if not (_FOLDER / "shared").exists():
        archive = subprocess.check_output(["git", "archive", COMMIT, "shared/edcem"], cwd=_ROOT)
        _FOLDER.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-C", _FOLDER], input=archive, check=True)
    return {"PYTHONPATH": str(_FOLDER / "shared"), "EDCEM_THREADS": str(threads or "")}


def analysis_seconds(folder: Path, data: Path, scheme: Path, threads: int | None = None) -> float:
    """The best of three whole analyses, run in `folder`."""
    command = [sys.executable, "-c", _ANALYSING, data, scheme]
    return float(subprocess.check_output(command, env=os.environ | settings(threads), cwd=folder))
