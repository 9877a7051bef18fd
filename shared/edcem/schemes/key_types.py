"""What a key of a scheme is. `keys.py` lists them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from edcem.language import Text
from edcem.schemes.synonyms import Synonyms

# header: a column's name, or a list of its groups and its name. labels: a list, best first.
# share: a part of 1, or a percentage. label-numbers: {label: number}.
# entries: a list of mappings. sources: a list of headers or mappings.
ValueType = Literal[
    "text", "number", "whole", "share", "flag", "choice", "header", "headers", "labels", "label-numbers",
    "numbers", "entries", "sources", "evidence",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Range:
    """The numbers that a key allows, and how a message describes them."""

    holds: Callable[[float], bool]
    wanted: Text


POSITIVE = Range(lambda number: number > 0, Text("a number above 0", "大于 0 的数"))


@dataclass(frozen=True, slots=True)
class Key:
    name: str
    value: ValueType
    spellings: str = ""  # its English and Chinese heading, then others that a sheet may use, joined by "|"
    help: Text | None = None
    default: Any = None  # a value that equals it is not written
    required: bool = False
    choices: Synonyms | None = None
    range: Range | None = None
    amount: bool = False  # a number in the unit of the indicator's column
    scales: tuple[str, ...] = ()  # the scales that it goes with, if not all
    only_with: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # other keys' values that it needs

    @property
    def label(self) -> Text:
        """The heading on a sheet, and the label in the editor."""
        return Text(*self.spellings.split("|")[:2]) if self.spellings else Text(self.name, self.name)

    def to_dict(self) -> dict[str, Any]:
        """What the editor needs to draw this key's field."""
        choices = self.choices or Synonyms({})
        return {
            "name": self.name,
            "value": self.value,
            **self.label.fields("label"),
            **(self.help.fields("help") if self.help else {}),
            "default": self.default,
            "choices": [{"value": one, **choices[one].fields("label")} for one in choices.spellings],
            "amount": self.amount,
            "scales": list(self.scales),
            "only_with": {key: list(values) for key, values in self.only_with.items()},
        }


Keys = Mapping[str, Key]


def table(*keys: Key) -> Keys:
    """The keys by name, in the order in which they are written."""
    return {key.name: key for key in keys}
