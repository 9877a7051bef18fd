"""An evaluation's document as a ranking in the terminal."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from edcem.language import Text
from edcem_cli.terminal import MOST_ROWS, show, show_table

if TYPE_CHECKING:
    from edcem.documents.document import Document

_MOST_DIMENSIONS = 8


def show_ranking(
    document: "Document",
    most: int = MOST_ROWS,
    extra: Mapping[Text, Callable[[dict[str, Any]], object]] | None = None,
) -> None:
    """Best first, with the scores of the first level, or else the `extra` columns."""
    import numpy as np

    from edcem.documents.document import json_values

    ranks = np.array(document.columns["rank"], float)
    shown = document.take(np.argsort(ranks, kind="stable")[:most])
    if "within" in shown.columns:
        shown = shown.take(np.argsort(json_values(shown.columns["within"]), kind="stable"))
    items = shown.records()
    dimensions = document.head.get("dimensions", [])
    dimensions = dimensions if len(dimensions) <= _MOST_DIMENSIONS and not extra else []
    extra = extra or {}
    lead = {
        "within": Text("Within", "类别"),
        "rank": Text("Rank", "排名"),
        "institution": Text("Institution", "机构"),
    }
    lead |= {"id": Text("Item", "药品"), "total": Text("Total", "总分"), "tier": Text("Tier", "推荐分级")}
    keys = [key for key in lead if key in shown.columns]
    remarks = [_remark(item) for item in items]
    if name := document.head.get("model", {}).get("name"):
        show(f"{name}\n")
    show_table(
        [*(lead[key] for key in keys), *dimensions, *extra, *[Text("Remark", "备注")] * any(remarks)],
        (
            [
                *(item[key] for key in keys),
                *(_score(item, name) for name in dimensions),
                *(cell(item) for cell in extra.values()),
                *[remark] * any(remarks),
            ]
            for item, remark in zip(items, remarks, strict=True)
        ),
        len(document),
    )


def _score(item: dict[str, Any], name: str) -> Any:
    return item["groups"][name] if name in item["groups"] else item["indicators"][name]


def _remark(item: dict[str, Any]) -> str:
    if item.get("veto"):
        return f"{Text('vetoed: ', '否决：')}{item['veto']}"
    return str(Text("insufficient evidence", "证据不足")) if item.get("insufficient_evidence") else ""
