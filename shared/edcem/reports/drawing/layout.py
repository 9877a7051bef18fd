"""Places a tree's boxes so that nothing overlaps: top down while that fits a page, else left to right.

Each level is a band of its own. Subtrees are pushed together until their outlines touch (Reingold and
Tilford 1981). A branch's label sits just before its box and counts as part of it. Lines run between bands.
"""

import math
from dataclasses import dataclass

from edcem.language import Language
from edcem.reports.drawing.text import (
    MOST_COUNTED,
    TEXT_SIZE,
    TITLE_SIZE,
    Box,
    boxes_of,
    key_of,
    wrapped,
)
from edcem.reports.text_width import text_width
from edcem.trees.model import TreeModel

MOST_NODES = 1000
_PAGE_WIDTH = 1300
_MARGIN, _PADDING, _GAP, _ELBOW = 12, 8, 12, 14
_TITLE_LINE, _LINE, _BAR, _SWATCH = 17, 14, 4, 10

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class PlacedText:
    text: str
    x: float
    y: float  # the baseline
    anchor: str = "middle"
    is_title: bool = False


@dataclass(frozen=True, slots=True)
class Patch:
    """A rectangle in a class's colour."""

    label: int
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    sideways: bool
    boxes: list[Box]
    key_words: list[PlacedText]
    key_patches: list[Patch]

    def words(self, box: Box) -> list[PlacedText]:
        """The box's own lines, then its branch's."""
        middle, y, words = box.x + box.width / 2, box.y + 1, []
        for position, line in enumerate([*box.title, *box.details]):
            y += _TITLE_LINE if position < len(box.title) else _LINE
            words.append(PlacedText(line, middle, y, is_title=position < len(box.title)))
        for position, line in enumerate(box.branch):
            above = (len(box.branch) - 1 - position) * _LINE
            if self.sideways:
                words.append(PlacedText(line, box.x - 5, box.y + box.height / 2 - 5 - above, "end"))
            else:
                words.append(PlacedText(line, middle, box.y - 11 - above))
        return words

    def lines(self, box: Box) -> list[list[Point]]:
        """From the parent to the box."""
        if (parent := box.parent) is None:
            return []
        if self.sideways:
            start, end = parent.y + parent.height / 2, box.y + box.height / 2
            bend = parent.x + parent.width + _ELBOW
            return [[(bend - _ELBOW, start), (bend, start), (bend, end), (box.x, end)]]
        start, end = parent.x + parent.width / 2, box.x + box.width / 2
        bend, label = parent.y + parent.height + _ELBOW, box.y - 9 - len(box.branch) * _LINE
        elbow = [(start, bend - _ELBOW), (start, bend), (end, bend)]
        if not box.branch:
            return [[*elbow, (end, box.y)]]
        return [[*elbow, (end, label)], [(end, box.y - 6), (end, box.y)]]

    def bar(self, box: Box) -> list[Patch]:
        """The classes' shares, along the foot of the box."""
        x, y, patches = box.x + _PADDING, box.y + box.height - _BAR - 5, []
        for label, share in box.shares:
            width = share * (box.width - 2 * _PADDING)
            patches += [Patch(label, x, y, width, _BAR)] * (width >= 0.3)
            x += width
        return patches


def lay_out(model: TreeModel, language: Language, most_nodes: int = MOST_NODES) -> Drawing:
    """The tree's boxes and key, each in its place."""
    boxes = boxes_of(model, language, most_nodes)
    levels = [boxes[:1]]
    while below := [child for box in levels[-1] for child in box.children]:
        levels.append(below)
    width, height = _place(levels, sideways=False)
    if sideways := width > _PAGE_WIDTH and width > height:
        width, height = _place(levels, sideways=True)
    words, patches, key_width = _key(model, language, height + _GAP, max(width, 360))
    return Drawing(
        math.ceil(max(width, key_width)), math.ceil(words[-1].y + _MARGIN), sideways, boxes, words, patches
    )


def _place(levels: list[list[Box]], sideways: bool) -> Point:
    """The width and height of all the boxes, once this has sized and placed each."""
    along = float(_MARGIN)
    for level in levels:
        for box in level:
            lines = [text_width(line, TITLE_SIZE) for line in box.title]
            box.width = 2 * math.ceil(max(*lines, *(text_width(line, TEXT_SIZE) for line in box.details)) / 2)
            box.width += 2 * _PADDING
            box.height = (
                len(box.title) * _TITLE_LINE + len(box.details) * _LINE + 9 + (_BAR + 3) * bool(box.shares)
            )
        if level is not levels[0]:
            lead = max(_label_width(box) + 10 if sideways else len(box.branch) * _LINE + 17 for box in level)
            along += _ELBOW + lead
        thickness = max(box.width if sideways else box.height for box in level)
        for box in level:
            if sideways:
                box.x, box.width = along, thickness if box.children else box.width
            else:
                box.y, box.height = along, thickness if box.children else box.height
        along += thickness
    centres, breadth = _spread(levels, sideways)
    for box, centre in centres.items():
        if sideways:
            box.y = centre - box.height / 2
        else:
            box.x = centre - box.width / 2
    return (along + _MARGIN, breadth) if sideways else (breadth, along + _MARGIN)


def _spread(levels: list[list[Box]], sideways: bool) -> tuple[dict[Box, float], float]:
    """Each box's centre across the levels, and the breadth of them all."""
    outlines: dict[Box, list[Point]] = {}  # a subtree's extent at each level, from its root's centre
    offsets: dict[Box, float] = {}
    for box in (box for level in reversed(levels) for box in level):
        joined: list[Point] = []
        for child in box.children:
            outline = outlines.pop(child)
            shift = max(
                (high + _GAP - low for (_, high), (low, _) in zip(joined, outline, strict=False)), default=0
            )
            moved = [(low + shift, high + shift) for low, high in outline]
            common = [(low, high) for (low, _), (_, high) in zip(joined, moved, strict=False)]
            joined, offsets[child] = [*common, *joined[len(common) :], *moved[len(common) :]], shift
        middle = offsets[box.children[-1]] // 2 if box.children else 0
        for child in box.children:
            offsets[child] -= middle
        if sideways:
            half = max(box.height / 2, len(box.branch) * _LINE + 3)
        else:
            half = max(box.width, _label_width(box)) / 2
        outlines[box] = [(-half, half), *((low - middle, high - middle) for low, high in joined)]
    (root,) = levels[0]
    centres = {root: _MARGIN - min(low for low, _ in outlines[root])}
    for box in (box for level in levels for box in level):
        centres |= {child: centres[box] + offsets[child] for child in box.children}
    return centres, centres[root] + max(high for _, high in outlines[root]) + _MARGIN


def _label_width(box: Box) -> int:
    return math.ceil(max((text_width(line, TEXT_SIZE) for line in box.branch), default=0))


def _key(
    model: TreeModel, language: Language, y: float, room: float
) -> tuple[list[PlacedText], list[Patch], float]:
    """The classes, in the order of a box's counts, and the width that they take."""
    words, patches = [PlacedText(key_of(model, language), _MARGIN, y, "start")], []
    x = widest = _MARGIN + text_width(words[0].text, TEXT_SIZE) + _PADDING
    for label, name in enumerate(model.classes[: 5 * MOST_COUNTED]):
        (text,) = wrapped(str(name), TEXT_SIZE, 1)
        width = _SWATCH + 4 + text_width(text, TEXT_SIZE) + _GAP
        if x + width > room:
            x, y = _MARGIN, y + _TITLE_LINE
        patches.append(Patch(label, x, y - _SWATCH + 1, _SWATCH, _SWATCH))
        words.append(PlacedText(text, x + _SWATCH + 4, y, "start"))
        x, widest = x + width, max(widest, x + width)
    return words, patches, widest
