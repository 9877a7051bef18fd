"""Text for a terminal: tables that line up with Chinese, and messages. Users' text cannot control either."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from edcem.formatting import NO_NUMBER, fixed
from edcem.language import Text
from edcem.problems import Note

MOST_ROWS = 200
STATUSES = {
    "queued": Text("queued", "排队中"),
    "running": Text("running", "运行中"),
    "succeeded": Text("succeeded", "成功"),
    "failed": Text("failed", "失败"),
    "cancelled": Text("cancelled", "已取消"),
}
_NUMBER = re.compile(r"[-+<>]?[\d.,/]*[%*]?")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(message: Text | str) -> None:
    """Print a message or progress on stderr."""
    click.echo(_CONTROL.sub(" ", str(message)), err=True)


def show(text: Text | str = "") -> None:
    """Print part of a result on stdout."""
    click.echo(_CONTROL.sub(" ", str(text)))


def say_notes(notes: Iterable[Mapping[str, Any]]) -> None:
    """Print the notes of a document."""
    for note in notes:
        say(f"{Text('Note: ', '提示：')}{Note.from_dict(note)}")


def show_table(headers: Sequence[Text | str], rows: Iterable[Sequence[object]], total: int = 0) -> None:
    """Print a table, with numbers to the right. Give `total` if `rows` are only the first."""
    from rich.cells import cell_len

    values = list(rows)
    lines = [[_cell(value) for value in row] for row in (headers, *values)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    right = [all(_is_number(row[at]) for row in values) for at in range(len(headers))]
    lines.insert(1, ["-" * width for width in widths])
    padded = (
        "  ".join(
            " " * (width - cell_len(cell)) + cell if to_right else cell + " " * (width - cell_len(cell))
            for cell, width, to_right in zip(line, widths, right, strict=True)
        ).rstrip()
        for line in lines
    )
    show("\n".join(padded))
    if (more := total - len(values)) > 0:
        say(
            Text(
                f"{more:,} more rows: use -o FILE or --format csv.",
                f"另有 {more:,} 行，请用 -o 文件 或 --format csv 查看。",
            )
        )


def _cell(value: object) -> str:
    if value is None or value != value or value == NO_NUMBER:
        return "-"
    return fixed(value) if isinstance(value, float) else " ".join(_CONTROL.sub(" ", str(value)).split())


def _is_number(value: object) -> bool:
    return value in (None, NO_NUMBER) or isinstance(value, int | float) or bool(_NUMBER.fullmatch(str(value)))
