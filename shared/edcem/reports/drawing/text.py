"""What each box of a tree's drawing says, in lines short enough to fit."""

import colorsys
import re
from dataclasses import dataclass, field

import numpy as np

from edcem.formatting import fixed, percent
from edcem.language import Language, Text
from edcem.reports.text_width import text_width
from edcem.trees.model import TreeModel
from edcem.trees.nodes import CHILDREN, EPSILON, FEATURE, FIRST, NONE
from edcem.trees.rules import Condition, condition_of

TITLE_SIZE, TEXT_SIZE = 13, 11
MOST_COUNTED = 6  # with more classes than this, a box names only its largest few
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")  # safe for the colour-blind
_WIDEST = 190
_PIECES = re.compile(r"[!-~]+ *|.")  # a Latin word, or any other one character
_UNPRINTABLE = re.compile("[\x00-\x20\x7f-\x9f\ud800-\udfff\ufffe\uffff\u2028-\u202e]+")


@dataclass(eq=False)
class Box:
    """A node, or several leaves in one. The layout fills in the sizes and places, in pixels."""

    node: int | None  # None if it stands for empty branches, or for those that the drawing leaves out
    parent: "Box | None" = field(repr=False)
    branch: list[str]  # the test that leads here
    title: list[str]
    details: list[str]
    label: int | None = None  # a leaf's class
    shares: list[tuple[int, float]] = field(default_factory=list)  # of the classes that are present
    children: list["Box"] = field(default_factory=list, repr=False)
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0


def colour_of(label: int) -> str:
    """The colour of the class at this position."""
    if label < len(_COLOURS):
        return _COLOURS[label]
    channels = colorsys.hls_to_rgb(label * 0.382 % 1, (0.3, 0.62, 0.45)[label % 3], 0.55)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def boxes_of(model: TreeModel, language: Language, most_nodes: int) -> list[Box]:
    """The boxes, parents first. Of a larger tree, those of the `most_nodes` nodes with the most rows."""
    nodes = model.nodes
    shown = np.zeros(len(nodes), bool)
    shown[np.argsort(-nodes.samples, kind="stable")[:most_nodes]] = True
    boxes = [_box(model, 0, None, language)]
    for box in boxes:
        if box.node is None or not nodes.links[box.node, CHILDREN]:
            continue
        first = nodes.links[box.node, FIRST]
        children = np.arange(first, first + nodes.links[box.node, CHILDREN])
        filled = nodes.samples[children] >= EPSILON
        box.children = [
            _box(model, child, box, language) for child in children[filled & shown[children]].tolist()
        ]
        if len(hidden := children[filled & ~shown[children]]):
            title, rows = [Text("not drawn", "未画出").to(language)], _samples(nodes.samples[hidden].sum())
            branch = _branch(model, hidden.tolist()) if box.children else []
            box.children.append(Box(None, box, branch, title, [rows.to(language)]))
        if len(empty := children[~filled]):
            title = wrapped(str(model.classes[nodes.labels[box.node]]), TITLE_SIZE)
            details = [Text("no training rows", "无训练样本").to(language)]
            box.children.append(Box(None, box, _branch(model, empty.tolist()), title, details))
        boxes += box.children
    return boxes


def key_of(model: TreeModel, language: Language) -> str:
    """The words before the list of classes."""
    target = wrapped(model.target, TEXT_SIZE, 1)[0]
    return Text(f"{target}:", f"{target}：").to(language)


def wrapped(text: str, size: float, most_lines: int = 3) -> list[str]:
    """The text in lines that fit a box, cut short after `most_lines`."""
    text = _UNPRINTABLE.sub(" ", text[:500]).strip()
    lines = [""]
    for word in _PIECES.findall(text):
        for piece in [word] if text_width(word, size) <= _WIDEST else word:
            if text_width(lines[-1] + piece.rstrip(), size) > _WIDEST:
                if len(lines) == most_lines:
                    return [*map(str.rstrip, lines[:-1]), lines[-1].rstrip()[:-1] + "…"]
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def _box(model: TreeModel, node: int, parent: Box | None, language: Language) -> Box:
    nodes, tested = model.nodes, model.nodes.links[node, FEATURE]
    counts, shares, label = nodes.counts[node], nodes.probabilities[node], int(nodes.labels[node])
    present = np.flatnonzero(counts).tolist()
    if model.options.algorithm == "cart":
        gini = abs(1 - shares @ shares)
        impurity = Text(f"Gini {fixed(gini, 3)}", f"基尼指数 {fixed(gini, 3)}")
    else:
        entropy = fixed(nodes.entropies[node], 3)
        impurity = Text(f"entropy {entropy}", f"熵 {entropy}")
    if len(counts) <= MOST_COUNTED:
        tally = wrapped(f"[{', '.join(map(_weight, counts.tolist()))}]", TEXT_SIZE)
    else:
        largest = sorted(present, key=lambda position: -counts[position])
        tally = [
            f"{wrapped(str(model.classes[c]), TEXT_SIZE, 1)[0]}: {_weight(counts[c])}" for c in largest[:2]
        ]
        if largest[2:]:
            rest = _weight(counts[largest[2:]].sum())
            tally.append(Text(f"others: {rest}", f"其他: {rest}").to(language))
    if tested == NONE and (positive := nodes.rule.positive) is not None:
        risk = percent(shares[positive])
        label_text = wrapped(str(model.classes[positive]), TEXT_SIZE, 1)[0][:12]
        tally.append(Text(f"{label_text}: {risk}", f"{label_text}：{risk}").to(language))
    return Box(
        node,
        parent,
        _branch(model, [node]) if parent else [],
        wrapped(str(model.classes[label]) if tested == NONE else model.features[tested].name, TITLE_SIZE),
        [impurity.to(language), _samples(nodes.samples[node]).to(language), *tally],
        label if tested == NONE else None,
        [(position, float(shares[position])) for position in present],
    )


def _branch(model: TreeModel, siblings: list[int]) -> list[str]:
    conditions = [condition_of(model, node) for node in siblings[:50]]
    if len(conditions) > 1:
        conditions = [Condition("", values=tuple(value for one in conditions for value in one.values))]
    return wrapped(conditions[0].test, TEXT_SIZE)


def _samples(weight: float) -> Text:
    return Text(f"samples {_weight(weight)}", f"样本数 {_weight(weight)}")


def _weight(weight: float) -> str:
    return fixed(weight, 1).removesuffix(".0")
