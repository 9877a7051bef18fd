"""A scheme as YAML or JSON that is easy to edit."""

from collections.abc import Sequence
from typing import Any

import orjson
import yaml

from edcem.files import File
from edcem.language import Language, Text
from edcem.problems import Note
from edcem.schemes.draft import UNCONFIRMED, Fields, leaves

_TO_CONFIRM = Text(
    "# A draft. Settle each `better: '?'`, since a wrong direction reverses a ranking:\n"
    "#   for numbers and yes/no, write higher or lower;\n"
    "#   with `order`, list the labels best first and delete the `better` line.\n",
    "# 草稿。请逐一确认 `better: '?'`，方向选错会使排名颠倒：\n"
    "#   数值和“是/否”指标，填 higher（越高越好）或 lower（越低越好）；\n"
    "#   带 `order` 的指标，将等级从最好排到最差，再删除 `better` 一行。\n",
)
_PLUS_MINUS = Text(
    "# For each `error: '?'`, say what ± is: sd (with `n`, the column of sample sizes) or se (without it).\n",
    "# 请逐一确认 `error: '?'`：± 之后是标准差填 sd（用 `n` 指明样本量列），是标准误填 se（不带 `n`）。\n",
)


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> yaml.MappingNode:
        """A criterion has a line for each key; labels, bands and the like take one line."""
        is_record = "level" in mapping  # of the evidence for the weights
        return super().represent_mapping(tag, mapping, False if "name" in mapping and not is_record else None)


def scheme_yaml(fields: Fields, language: Language, notes: Sequence[Note] = ()) -> File:
    """The scheme as YAML, after comments that give the notes and say what is left to confirm."""
    comments = [f"# {note.text.to(language)}\n" for note in notes]
    for key, advice in (("better", _TO_CONFIRM), ("error", _PLUS_MINUS)):
        if any(indicator.get(key) == UNCONFIRMED for indicator in leaves(fields)):
            comments.append(advice.to(language))
    text = yaml.dump(
        fields, Dumper=_Dumper, allow_unicode=True, sort_keys=False, default_flow_style=None, width=110
    )
    return File("scheme.yaml", "".join([*comments, text]).encode())


def scheme_json(fields: Fields) -> File:
    """The scheme as indented JSON."""
    return File("scheme.json", orjson.dumps(fields, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
