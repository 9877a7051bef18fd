"""A tree as SVG. It has no script and no style sheet, so it can go inside any page."""

from html import escape

from edcem.language import Language, Text, current_language
from edcem.reports.drawing.layout import MOST_NODES, Drawing, Patch, PlacedText, lay_out
from edcem.reports.drawing.text import TEXT_SIZE, TITLE_SIZE, Box, colour_of, wrapped
from edcem.trees.model import TreeModel

_FONTS = "Helvetica, Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
_INK, _LINE = "#1f2933", "#616e7c"


def tree_svg(model: TreeModel, language: Language | None = None, most_nodes: int = MOST_NODES) -> str:
    """The tree as SVG. Past `most_nodes` nodes, it draws those with the most rows and marks the rest."""
    language = language or current_language()
    drawing, (target,) = lay_out(model, language, most_nodes), wrapped(model.target, TEXT_SIZE, 1)
    name = escape(Text(f"Decision tree for {target}", f"{target}的决策树").to(language))
    size = f'width="{drawing.width}" height="{drawing.height}"'
    lines = (line for box in drawing.boxes for line in drawing.lines(box))
    path = "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in line) for line in lines)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {drawing.width} {drawing.height}" '
            f'role="img" aria-label="{name}" lang="{language}" font-family="{_FONTS}" '
            f'font-size="{TEXT_SIZE}" fill="{_INK}">',
            f'<rect {size} fill="#fff"/>',
            f'<path d="{path}" fill="none" stroke="{_LINE}" shape-rendering="crispEdges"/>',
            *(_box(drawing, box) for box in drawing.boxes),
            *map(_patch, drawing.key_patches),
            *map(_words, drawing.key_words),
            "</svg>\n",
        ]
    )


def _box(drawing: Drawing, box: Box) -> str:
    if box.node is None:
        group, paint = "<g>", f'fill="#fff" stroke="{_LINE}" stroke-dasharray="3 2"'
    else:
        group, paint = f'<g data-node="{box.node}">', f'fill="#fff" stroke="{_LINE}"'
    if box.label is not None:
        paint = f'fill="{colour_of(box.label)}" fill-opacity="0.16" stroke="{colour_of(box.label)}"'
    frame = f'<rect {_extent(box)} rx="{2 if box.children else 8}" {paint}/>'
    return "".join([group, frame, *map(_patch, drawing.bar(box)), *map(_words, drawing.words(box)), "</g>"])


def _patch(patch: Patch) -> str:
    return f'<rect {_extent(patch)} fill="{colour_of(patch.label)}"/>'


def _extent(shape: Box | Patch) -> str:
    return f'x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" height="{shape.height:.1f}"'


def _words(words: PlacedText) -> str:
    bold = f' font-size="{TITLE_SIZE}" font-weight="bold"' * words.is_title
    place = f'x="{words.x:.1f}" y="{words.y:.1f}" text-anchor="{words.anchor}"'
    return f"<text {place}{bold}>{escape(words.text)}</text>"
