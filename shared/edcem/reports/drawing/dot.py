"""A whole tree in Graphviz's DOT language."""

from collections.abc import Iterable

from edcem.language import Language, current_language
from edcem.reports.drawing.text import TEXT_SIZE, boxes_of, colour_of, key_of, wrapped
from edcem.trees.model import TreeModel


def tree_dot(model: TreeModel, language: Language | None = None) -> str:
    """The tree as DOT text."""
    language = language or current_language()
    numbers = {box: number for number, box in enumerate(boxes_of(model, language, len(model.nodes)))}
    classes = ", ".join(wrapped(str(label), TEXT_SIZE, 1)[0] for label in model.classes[:30])
    lines = [
        "digraph tree {",
        f"  graph [label={_quoted([f'{key_of(model, language)} [{classes}]'])}, fontname=Helvetica];",
        "  node [shape=box, fontname=Helvetica];",
        "  edge [fontname=Helvetica];",
    ]
    for box, number in numbers.items():
        style = ', style="rounded,dashed"' * (box.node is None)
        if box.label is not None:
            style = f', style="rounded,filled", fillcolor="{colour_of(box.label)}29"'
        lines.append(f"  {number} [label={_quoted([*box.title, *box.details])}{style}];")
        if box.parent is not None:
            lines.append(f"  {numbers[box.parent]} -> {number} [label={_quoted(box.branch)}];")
    return "\n".join([*lines, "}\n"])


def _quoted(lines: Iterable[str]) -> str:
    """Graphviz reads both backslash escapes and HTML entities inside a quoted string."""
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
