"""python -m benchmarks [NAME...]: one Markdown table of every benchmark, or of those named."""

import sys
from importlib import import_module

from benchmarks.measuring import Row, amount

NAMES = ("training", "reading", "trees", "analysis", "reports", "scale", "service")


def line(row: Row) -> str:
    ratio = target = ""
    if row.ratio is not None:
        ratio = f"{row.ratio:,.0f}×" if row.ratio >= 10 else f"{row.ratio:.2f}×"
        if row.target is not None:
            target = f"{row.target:.3g}×" + (" **missed**" if row.ratio < row.target else "")
    cells = (
        row.task,
        row.size,
        amount(row.ours, row.unit),
        row.peer,
        amount(row.theirs, row.unit),
        ratio,
        target,
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    print("| Task | Size | edcem | Peer or floor | Its figure | Ratio | Target |")
    print("| --- | --- | ---: | --- | ---: | ---: | ---: |")
    for name in sys.argv[1:] or NAMES:
        for row in import_module(f"benchmarks.{name}").rows():
            print(line(row), flush=True)


if __name__ == "__main__":
    main()
