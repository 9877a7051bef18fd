"""Small fictional tables."""

import csv
import io
import random

SCHEME = {
    "name": "虚构方案",
    "id": "药品",
    "criteria": [
        {"name": "response", "weight": 2, "kind": "continuous", "better": "higher"},
        {
            "name": "burden",
            "criteria": [
                {"name": "price", "kind": "continuous", "better": "lower"},
                {"name": "grade", "order": ["A", "B", "C"]},
            ],
        },
    ],
}


def medicines(count=12, seed=0, prefix="M"):
    draw = random.Random(seed)
    return [
        {
            "药品": f"{prefix}{number}",
            "response": round(draw.uniform(40, 95), 4),
            "price": None if number == 1 else round(draw.uniform(5, 500), 4),
            "grade": draw.choice("ABC"),
        }
        for number in range(count)
    ]


def evaluation(seed=0, count=12, **more):
    return {"data": medicines(count, seed), "scheme": SCHEME, **more}


def patients(count=60):
    draw = random.Random(0)
    doses = [round(draw.uniform(1, 9), 4) for _ in range(count)]
    return [
        {"dose": dose, "sex": draw.choice("FM"), "outcome": "well" if dose > 5 else "ill"} for dose in doses
    ]


def as_csv(records, encoding="utf-8"):
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0])
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode(encoding)
