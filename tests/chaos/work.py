"""Seeded jobs of every route through the stages, each with what the library makes of it."""

import random
from dataclasses import dataclass
from typing import Any

import edcem
from edcem.files import File
from edcem.problems import InputError
from edcem.trees.api import fit_tree

COLUMNS = [f"x{number}" for number in range(12)]
SCHEME = {
    "id": "id",
    "criteria": [{"name": name, "kind": "continuous", "better": "higher"} for name in COLUMNS],
}


@dataclass(frozen=True)
class Work:
    name: str
    type: str
    fields: dict[str, Any]
    expected: Any  # a result as JSON, or the problems of a bad table


def plan(count, seed):
    """In every ten jobs: six that train, one with a saved model, two trees and one bad table."""
    chance = random.Random(seed)
    model = edcem.evaluate(_records(chance, 30), SCHEME).model
    saved = File("model.json", model.to_json())
    for number in range(count):
        name, data = f"job-{number}", _records(chance, 600 if number % 5 == 0 else chance.randint(5, 60))
        if number % 10 in (5, 6):
            fields = {"data": data, "target": "class", "ignore": ["id"]}
            yield Work(name, "tree", fields, fit_tree(data, "class", ignore=["id"]).document().to_dict())
        elif number % 10 == 7:
            yield Work(
                name, "evaluation", {"data": data, "model": saved}, model.score(data).document().to_dict()
            )
        else:
            if number % 10 == 9:
                data[2]["x3"] = "many"
            yield Work(name, "evaluation", {"data": data, "scheme": SCHEME}, _evaluated(data))


def _records(chance, rows):
    return [
        {
            "id": f"M{row}",
            "class": chance.choice("ab"),
            **{name: round(chance.gauss(50, 9), 2) for name in COLUMNS},
        }
        for row in range(rows)
    ]


def _evaluated(data):
    try:
        return edcem.evaluate(data, SCHEME).document().to_dict()
    except InputError as error:
        return error.problems
