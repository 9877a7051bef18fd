"""A tree model as JSON. A file may come from anyone, so reading checks all that a kernel indexes by."""

import math
import sys
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np
import orjson

from edcem.language import Text, quoted
from edcem.problems import InputError, Place
from edcem.tables.json_text import load_json
from edcem.tables.limits import MOST_JSON_VALUES
from edcem.trees.cases import DATE, Feature, Label
from edcem.trees.labelling import label_rule
from edcem.trees.nodes import (
    EPSILON,
    FEATURE,
    MOST_CLASSES,
    MOST_COUNTS,
    MOST_NODES,
    MOST_SIDES,
    NONE,
    TOO_LARGE,
    Nodes,
)
from edcem.trees.options import TreeOptions
from edcem.trees.tree import FIRST_OPTIONS, Tree

FORMAT = "edcem-tree"
_VERSIONS = (1, 2)  # a tree that needs nothing of version 2 is written as version 1
_HEAVIEST = 1e100
_MOST_WITH_ZEROS = 1_000_000  # nodes × classes; a larger tree leaves out the counts that are 0


def write(model: Tree) -> dict[str, Any]:
    """The content of the model's file."""
    used = set(model.used)
    options = model.written_options
    is_first = options.keys() == FIRST_OPTIONS and all(feature.unit != DATE for feature in model.features)
    return {
        "format": FORMAT,
        "version": 1 if is_first else 2,
        "id": model.id,
        "target": model.target,
        "classes": list(model.classes),
        "features": [_write_feature(feature, place in used) for place, feature in enumerate(model.features)],
        "options": options,
        "tree": _write_nodes(model),
    }


def as_json(model: Tree) -> bytes:
    """The bytes of the model's file. Refuses a tree that could not be opened again."""
    content = orjson.dumps(write(model), option=orjson.OPT_APPEND_NEWLINE)
    if len(content) > MOST_JSON_VALUES:
        try:
            load_json(content)
        except InputError:
            raise InputError.of("tree-too-large", TOO_LARGE) from None
    return content


def _write_feature(feature: Feature, used: bool) -> dict[str, Any]:
    optional = {"values": list(feature.values), "unit": feature.unit}
    given = {key: value for key, value in optional.items() if value}
    return {"name": feature.name, "kind": "nominal" if feature.values else "numeric", **given, "used": used}


def _write_nodes(model: Tree) -> list[dict[str, Any]]:
    nodes, names = model.nodes, list(map(str, model.classes))
    if nodes.counts.size <= _MOST_WITH_ZEROS:
        counts = [dict(zip(names, row, strict=True)) for row in nodes.counts.tolist()]
    else:
        counts, (rows, labels) = [{} for _ in range(len(nodes))], nodes.counts.nonzero()
        for row, label, weight in zip(
            rows.tolist(), labels.tolist(), nodes.counts[rows, labels].tolist(), strict=True
        ):
            counts[row][names[label]] = weight
    entries: list[dict[str, Any]] = [
        {"samples": samples, "counts": tally, "label": model.classes[label]}
        for samples, tally, label in zip(nodes.samples.tolist(), counts, nodes.labels.tolist(), strict=True)
    ]
    for node, (place, first, ways, subset) in enumerate(nodes.links.tolist()):
        entry = entries[node]
        if place != NONE:
            feature = model.features[place]
            entry["feature"] = feature.name
            if not feature.values:
                entry["threshold"] = nodes.thresholds.item(node)
            elif subset == NONE:
                entry["values"] = list(feature.values)
            else:
                entry["subset"] = model.subset(node)
            entry["children"] = list(range(first, first + ways))
    return entries


def read(content: Any) -> tuple[str, tuple[Label, ...], tuple[Feature, ...], TreeOptions, Nodes]:
    """The fields of the `Tree` in a file's content. Raises InputError if it is damaged."""
    _need(isinstance(content, Mapping) and content.get("format") == FORMAT, "format")
    if content.get("version") not in _VERSIONS:
        version = quoted(content.get("version"))
        text = Text(
            f"This tree has format version {version.en}, which needs a newer edcem.",
            f"该决策树的格式版本为{version.zh}，需要更新版本的 edcem。",
        )
        raise InputError.of("newer-model", text, Place(path="version"))
    target, classes, entries, options = map(content.get, ("target", "classes", "features", "options"))
    _need(isinstance(target, str), "target")
    _need(isinstance(classes, list) and 0 < len(classes) <= MOST_CLASSES, "classes")
    _need(
        all(isinstance(label, str) or (isinstance(label, int) and abs(label) < 2**63) for label in classes),
        "classes",
    )
    _need(len(set(map(str, classes))) == len(classes), "classes")
    _need(isinstance(entries, list), "features")
    features = tuple(_read_feature(entry, f"features[{place}]") for place, entry in enumerate(entries))
    _need(len({feature.name for feature in features}) == len(features), "features")
    _need(
        isinstance(options, Mapping) and set(options) <= {field.name for field in fields(TreeOptions)},
        "options",
    )
    nodes = _read_nodes(content.get("tree"), list(map(str, classes)), features)
    chosen = TreeOptions(**options)
    rule = label_rule(chosen, classes, nodes.counts[0])
    return target, tuple(classes), features, chosen, replace(nodes, rule=rule)


def _read_feature(entry: Any, path: str) -> Feature:
    _need(isinstance(entry, Mapping) and isinstance(entry.get("name"), str), path)
    values, unit = entry.get("values", []), entry.get("unit")
    _need(_is_texts(values) and len(set(values)) == len(values), f"{path}.values")
    _need(entry.get("kind") == ("nominal" if values else "numeric"), f"{path}.kind")
    _need(unit is None or isinstance(unit, str), f"{path}.unit")
    return Feature(entry["name"], tuple(values), unit)


def _read_nodes(entries: Any, classes: list[str], features: tuple[Feature, ...]) -> Nodes:
    """Walks from the root, breadth first, so that a cycle or a shared child shows as a node seen twice."""
    _need(
        isinstance(entries, list) and 0 < len(entries) <= min(MOST_NODES, MOST_COUNTS // len(classes)), "tree"
    )
    places = {feature.name: place for place, feature in enumerate(features)}
    codes = [{value: code for code, value in enumerate(feature.values)} for feature in features]
    labels = {name: label for label, name in enumerate(classes)}
    counts, sides = np.zeros((len(entries), len(classes))), bytearray()
    links: list[tuple[int, int, int, int]] = []
    order, seen, thresholds = [0], {0}, []
    for position in order:
        entry, path = entries[position], f"tree[{position}]"
        _need(isinstance(entry, Mapping) and isinstance(entry.get("counts"), Mapping), path)
        for name, weight in entry["counts"].items():
            if name not in labels or type(weight) not in (int, float) or not 0 <= weight < _HEAVIEST:
                raise _damaged(f"{path}.counts")
            counts[len(links), labels[name]] = weight
        if "children" not in entry:
            links.append((NONE, 0, 0, NONE))
            thresholds.append(math.nan)
            continue
        _need(isinstance(entry.get("feature"), str) and entry["feature"] in places, f"{path}.feature")
        place, children = places[entry["feature"]], entry["children"]
        values, ways, subset, threshold = features[place].values, 2, NONE, math.nan
        if not values:
            threshold = entry.get("threshold")
            _need(
                type(threshold) in (int, float) and abs(threshold) <= sys.float_info.max, f"{path}.threshold"
            )
        elif "subset" in entry:
            chosen, subset = entry["subset"], len(sides)
            sound = _is_texts(chosen) and chosen and all(value in codes[place] for value in chosen)
            _need(sound and subset + len(values) <= MOST_SIDES, f"{path}.subset")
            sides += b"\x01" * len(values)
            for value in chosen:
                sides[subset + codes[place][value]] = 0
        else:
            _need(entry.get("values") == list(values), f"{path}.values")
            ways = len(values)
        _need(isinstance(children, list) and len(children) == ways, f"{path}.children")
        links.append((place, len(order), ways, subset))
        thresholds.append(threshold)
        for child in children:
            _need(type(child) is int and 0 <= child < len(entries) and child not in seen, f"{path}.children")
            seen.add(child)
            order.append(child)
    _need(len(order) == len(entries), "tree")
    nodes = Nodes(np.array(links, np.int32), np.array(thresholds, float), counts, np.array(sides, np.int8))
    _need(nodes.samples[0] >= EPSILON, "tree[0].counts")
    # Gaps are shared out by these weights, so probabilities would not sum to 1 if they did not add up.
    below = np.bincount(nodes.parents[1:], nodes.samples[1:], len(nodes))
    wrong = (nodes.links[:, FEATURE] != NONE) & (np.abs(below - nodes.samples) > 0.01 + 1e-3 * nodes.samples)
    _need(not wrong.any(), f"tree[{order[wrong.argmax()]}].counts")
    return nodes


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(member, str) for member in value)


def _need(sound: object, path: str) -> None:
    if not sound:
        raise _damaged(path)


def _damaged(path: str) -> InputError:
    text = Text(
        "This part of the tree model is missing or damaged. Use the file as edcem saved it.",
        "决策树模型的这一部分缺失或已损坏。请使用 edcem 保存的原始文件。",
    )
    return InputError.of("bad-model", text, Place(path=path))
