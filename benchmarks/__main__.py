"""python -m benchmarks [NAME...]: one Markdown table of every benchmark, or of those named."""

import sys
from importlib import import_module

from benchmarks.measuring import INTERFACES, Row, amount

NAMES = (
    "features",
    "growth",
    "first_run",
    "training",
    "reading",
    "trees",
    "analysis",
    "workbench",
    "reports",
    "service",
    "storage",
)


def cells(row: Row, interface: str) -> list[str]:
    ours = {row.via or interface: amount(row.ours, row.unit)}
    for name, cost in row.costs.items():
        ours[name] = f"{amount(cost.seconds, 's')}, {amount(cost.peak_bytes, 'bytes')}"
    ratio = target = ""
    if row.ratio is not None:
        ratio = f"{row.ratio:,.0f}×" if row.ratio >= 10 else f"{row.ratio:.3g}×"
        if row.target is not None:
            target = f"{row.target:.3g}×" + (" **missed**" if row.ratio < row.target else "")
    peer = f"{row.peer}: {amount(row.theirs, row.unit)}" if row.theirs else row.peer
    return [row.task, row.size, *(ours.get(name, "") for name in INTERFACES), peer, ratio, target]


def main() -> None:
    print(f"| Task | Size | {' | '.join(INTERFACES)} | Peer or floor | Ratio | Target |")
    print("| --- | --- | ---: | ---: | ---: | --- | ---: | ---: |")
    for name in sys.argv[1:] or NAMES:
        for row in import_module(f"benchmarks.{name}").rows():
            print(
                f"| {' | '.join(cells(row, 'HTTP' if name in ('service', 'storage') else 'Library'))} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
