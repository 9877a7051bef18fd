"""Eight fictional medicines whose every number is known, and short ways to write other cases."""

import pandas as pd

import edcem

COLUMNS = ["medicine", "response", "grade", "mild", "severe", "daily cost", "essential"]
DATA = pd.DataFrame(
    [
        ("M1", 0.91, "A", 2, 0, 18.5, "是"),
        ("M2", 0.84, "B", 5, 1, 7.2, "是"),
        ("M3", 0.86, "B", 3, None, 42.0, "否"),
        ("M4", 0.72, "C", 9, 2, 6.1, "是"),
        ("M5", 0.78, None, 4, 0, None, "否"),
        ("M6", 0.95, "A", 1, 0, 55.0, "否"),
        ("M7", 0.69, "D", 12, 3, 9.8, "是"),
        ("M8", 0.81, "C", 6, 1, 21.3, "否"),
    ],
    columns=COLUMNS,
)
NEW = pd.DataFrame(
    [("N1", 0.88, "B", 6, 0, 12.0, "是"), ("N2", None, "A", 0, 0, 80.0, "否")], columns=COLUMNS
)


def indicator(name, better="higher", kind="continuous", **keys):
    return {"name": name, "kind": kind, "better": better, **keys}


def group(name, weight, *criteria):
    return {"name": name, "weight": weight, "criteria": list(criteria)}


SCHEME = {
    "id": "medicine",
    "criteria": [
        group(
            "Clinical value",
            70,
            group(
                "Effectiveness", 3, indicator("response", weight=2), {"name": "grade", "order": list("ABCD")}
            ),
            group(
                "Safety", 2, indicator("reactions", "lower", "discrete", merge="sum", of=["mild", "severe"])
            ),
        ),
        group(
            "Access",
            30,
            indicator("cost", "lower", column="daily cost", weight=2),
            indicator("essential", kind="discrete"),
        ),
    ],
}


def table(**columns):
    """The columns, with the ids I0, I1, ..."""
    frame = pd.DataFrame(columns)
    return frame.assign(id=[f"I{row}" for row in range(len(frame))])


def evaluated(columns, *criteria, **top):
    return edcem.evaluate(table(**columns), {"id": "id", "criteria": list(criteria), **top})


def notes(result):
    return [note.code for note in result.notes]
