"""Weka's J48 as a peer, for the benchmark and for the test that both grow the same tree."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edcem.trees.cases import Cases

JAR = Path("/usr/share/java/weka.jar")  # where Debian's weka package puts it
_BRANCH = re.compile(r"((?:\|   )*)f(\d+) (?:<= (\S+?)|> \S+?|= v\d+)(: c\d+ .*)?")


@dataclass(frozen=True)
class Outcome:
    seconds: float
    branches: list[
        tuple[int, int, float | None, bool]
    ]  # depth first: depth, feature, threshold, ends in a leaf
    probabilities: np.ndarray  # (rows, classes); empty for a timed run


def is_installed() -> bool:
    return JAR.exists() and shutil.which("javac") is not None


def run(jobs: Sequence[tuple[Cases, str]], seconds: float = 0) -> list[Outcome]:
    """Fits each table with its J48 options, again and again for `seconds`, so that the JVM is warm."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for position, (cases, _) in enumerate(jobs):
            (folder / f"{position}.arff").write_text("\n".join(_arff(cases)), "ascii")
        lines = [f"{position}.arff\t{seconds}\t{options}" for position, (_, options) in enumerate(jobs)]
        (folder / "jobs").write_text("\n".join(lines), "ascii")
        source = Path(__file__).with_name("J48Runner.java")
        command = ["java", "-Xmx6g", "-Xss256m", "-cp", str(JAR), str(source), "jobs"]
        printed = subprocess.run(
            command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="ascii"
        ).stdout
    return [
        _outcome(part, cases) for part, (cases, _) in zip(printed.split("\nend\n")[:-1], jobs, strict=True)
    ]


def _arff(cases: Cases) -> Iterator[str]:
    yield "@relation table"
    columns = []
    for place, (feature, column) in enumerate(zip(cases.features, cases.values.tolist(), strict=True)):
        values = ",".join(f"v{code}" for code in range(len(feature.values)))
        yield f"@attribute f{place} " + (f"{{{values}}}" if values else "numeric")
        columns.append(["?" if cell != cell else f"v{cell:.0f}" if values else repr(cell) for cell in column])
    yield f"@attribute y {{{','.join(f'c{code}' for code in range(len(cases.classes)))}}}\n@data"
    yield from map(",".join, zip(*columns, (f"c{code}" for code in cases.labels.tolist()), strict=True))


def _outcome(printed: str, cases: Cases) -> Outcome:
    tree, probabilities = printed.split("\nprobabilities\n")
    found = filter(None, map(_BRANCH.fullmatch, tree.splitlines()))
    branches = [(len(m[1]) // 4, int(m[2]), float(m[3]) if m[3] else None, bool(m[4])) for m in found]
    table = np.array(probabilities.split(), float).reshape(-1, len(cases.classes))
    return Outcome(float(tree.split("\n", 1)[0]), branches, table)
