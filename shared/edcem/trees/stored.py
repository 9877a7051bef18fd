"""The JSON form of a tree model. A file may come from anyone, so reading checks all that a kernel indexes by."""

import math
import sys
from collections.abc import Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np

from edcem.language import Text, quoted
from edcem.problems import InputError, Place
from edcem.trees.cases import Feature, Label
from edcem.trees.nodes import EPSILON, FEATURE, MOST_CLASSES, MOST_COUNTS, MOST_NODES, MOST_SIDES, NONE, Nodes
from edcem.trees.options import TreeOptions

if TYPE_CHECKING:
    from edcem.trees.model import TreeModel

FORMAT, VERSION = "edcem-tree", 1
_HEAVIEST = 1e100


def write(model: "TreeModel") -> dict[str, Any]:
    used = set(model.used)
    options = {field.name: getattr(model.options, field.name) for field in fields(TreeOptions)}
    return {
        "format": FORMAT,
        "version": VERSION,
        "target": model.target,
        "classes": list(model.classes),
        "features": [_write_feature(feature, place in used) for place, feature in enumerate(model.features)],
        "options": options,
        "tree": _write_nodes(model),
    }


def _write_feature(feature: Feature, used: bool) -> dict[str, Any]:
    optional = {"values": list(feature.values), "unit": feature.unit, "groups": list(feature.groups)}
    given = {key: value for key, value in optional.items() if value}
    return {"name": feature.name, "kind": "nominal" if feature.values else "numeric", **given, "used": used}


def _write_nodes(model: "TreeModel") -> list[dict[str, Any]]:
    nodes, names, entries = model.nodes, list(map(str, model.classes)), []
    arrays = (nodes.links, nodes.thresholds, nodes.samples, nodes.counts, nodes.labels)
    for node, (link, threshold, samples, counts, label) in enumerate(
        zip(*(a.tolist() for a in arrays), strict=True)
    ):
        entry = {
            "samples": samples,
            "counts": dict(zip(names, counts, strict=True)),
            "label": model.classes[label],
        }
        place, first, ways, subset = link
        if place != NONE:
            feature = model.features[place]
            entry["feature"] = feature.name
            if not feature.values:
                entry["threshold"] = threshold
            elif subset == NONE:
                entry["values"] = list(feature.values)
            else:
                entry["subset"] = model.subset(node)
            entry["children"] = list(range(first, first + ways))
        entries.append(entry)
    return entries


def read(content: Any) -> tuple[str, tuple[Label, ...], tuple[Feature, ...], TreeOptions, Nodes]:
    _need(isinstance(content, Mapping) and content.get("format") == FORMAT, "format")
    if content.get("version") != VERSION:
        version = quoted(content.get("version"))
        text = Text(
            f"This tree model has version {version.en}, and this edcem reads version {VERSION}. Upgrade edcem.",
            f"该决策树模型的版本为{version.zh}，而当前 edcem 只能读取版本 {VERSION}。请升级 edcem。",
        )
        raise InputError.of("model-version", text, Place(path="version"))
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
    return target, tuple(classes), features, TreeOptions(**options), nodes


def _read_feature(entry: Any, path: str) -> Feature:
    _need(isinstance(entry, Mapping) and isinstance(entry.get("name"), str), path)
    values, unit, groups = entry.get("values", []), entry.get("unit"), entry.get("groups", [])
    _need(_is_texts(values) and len(set(values)) == len(values), f"{path}.values")
    _need(entry.get("kind") == ("nominal" if values else "numeric"), f"{path}.kind")
    _need((unit is None or isinstance(unit, str)) and _is_texts(groups), path)
    return Feature(entry["name"], tuple(values), unit, tuple(groups))


def _read_nodes(entries: Any, classes: list[str], features: tuple[Feature, ...]) -> Nodes:
    """Walks from the root, breadth first, so that a cycle or a shared child shows as a node seen twice."""
    _need(
        isinstance(entries, list) and 0 < len(entries) <= min(MOST_NODES, MOST_COUNTS // len(classes)), "tree"
    )
    places = {feature.name: place for place, feature in enumerate(features)}
    codes = [{value: code for code, value in enumerate(feature.values)} for feature in features]
    order, seen, links, thresholds, counts, sides = [0], {0}, [], [], [], bytearray()
    for position in order:
        entry, path = entries[position], f"tree[{position}]"
        _need(isinstance(entry, Mapping) and isinstance(entry.get("counts"), Mapping), path)
        weights = [entry["counts"].get(name) for name in classes]
        _need(
            all(type(weight) in (int, float) and 0 <= weight < _HEAVIEST for weight in weights),
            f"{path}.counts",
        )
        counts.append(weights)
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
    arrays = (np.array(links, np.int32), np.array(thresholds, float), np.array(counts, float))
    nodes = Nodes(*arrays, np.frombuffer(sides, np.int8).copy())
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
        text = Text(
            "This part of the tree model is missing or damaged. Use a file as `edcem tree fit` saved it.",
            "决策树模型的这一部分缺失或已损坏。请使用 `edcem tree fit` 保存的原始文件。",
        )
        raise InputError.of("bad-model", text, Place(path=path))
