"""One mapping in a scheme, read key by key. Faults are collected, so that all are reported together."""

import math
import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeVar

from edcem.language import Text, listed, quoted
from edcem.problems import Place, Problem
from edcem.schemes.key_types import Key, Keys
from edcem.schemes.keys import MEMBERS
from edcem.schemes.weight_evidence import read_evidence
from edcem.tables.names import nearest
from edcem.tables.request import Header

Built = TypeVar("Built")

FLAGS = {"false": False, "true": True, "no": False, "yes": True}


def nearest_path(path: str, known: Container[str]) -> str:
    """The path if it is known, or else the nearest known one that holds it; "" if there is none."""
    while path and path not in known:
        path = re.sub(r"(^|[.\[])[^.\[]*$", "", path)
    return path


def is_percent(value: Any) -> bool:
    """Whether a value was typed with a percent sign."""
    return isinstance(value, str) and value.rstrip().endswith(("%", "％"))


@dataclass(slots=True)
class Entry:
    fields: Mapping[Any, Any]
    keys: Keys  # those that it may have
    path: str
    problems: list[Problem]
    owner: str = ""  # the criterion that messages name

    def build(self, holder: type[Built], **given: Any) -> Built:
        """The dataclass `holder`. Each field that is not `given` is read from the key of its name."""
        names: tuple[str, ...] = vars(holder)["__match_args__"]  # a dataclass's fields
        for name in names:
            if name not in given:
                given[name] = self.value(name)
        return holder(**given)

    def value(self, name: str, implied: Any = None, *, required: bool = False) -> Any:
        """The key's value, by its type. Where it is absent: `implied`, or else the key's default."""
        key, value = self.keys[name], self.fields.get(name)
        if implied is not None and value is None:
            return implied
        if not (required or key.required) and (value is None or value == key.default):
            return key.default
        return self._typed(key, value)

    def _typed(self, key: Key, value: Any) -> Any:
        name = key.name
        match key.value:
            case "text":
                return self.as_text(name, value)
            case "number" | "whole" | "share":
                return self._number_in_range(key, value)
            case "flag":
                return FLAGS[self._choice(name, list(FLAGS))]
            case "choice" if key.choices:
                return self._choice(name, list(key.choices.spellings))
            case "header":
                return self.as_header(name, value)
            case "headers":
                return tuple(self.as_header(name, member) for member in self._one_or_more(name))
            case "labels":
                return tuple(self.as_text(name, member) for member in self._one_or_more(name))
            case "numbers":
                return tuple(self.as_number(name, member) for member in self._one_or_more(name))
            case "evidence":
                if not (evidence := read_evidence(value)):
                    wanted = Text(
                        "as it was derived, or else deleted", "求权重时自动写入的内容（也可将其删除）"
                    )
                    self.refuse(name, value, wanted)
                return evidence
        raise TypeError(f"{name} has a parser of its own")

    def _one_or_more(self, key: str) -> Sequence[Any]:
        value = self.fields.get(key)
        return self.members(key) if isinstance(value, list | tuple) else [value]

    def _number_in_range(self, key: Key, value: Any) -> Any:
        percent = key.value == "share" and is_percent(value)
        number = (
            self.as_number(key.name, value.rstrip()[:-1]) / 100
            if percent
            else self.as_number(key.name, value)
        )
        if key.range and not math.isnan(number) and not key.range.holds(number):
            self.refuse(key.name, value, key.range.wanted)
        return int(number) if key.value == "whole" and number.is_integer() else number

    def _choice(self, key: str, choices: Sequence[str]) -> str:
        value = self.fields.get(key)
        if (typed := str(value).strip().lower()) in choices and value is not None:
            return typed
        self.refuse(key, value, Text(" or ".join(choices), " 或 ".join(choices)))
        return choices[0]

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def has_any(self, keys: Sequence[str]) -> bool:
        return not self.fields.keys().isdisjoint(keys) and any(map(self.has, keys))

    def path_to(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path and key else self.path or key

    def report(self, key: str, code: str, text: Text) -> None:
        if self.owner:
            name = quoted(self.owner)
            text = Text(f"In {name.en}: {text.en}", f"{name.zh}：{text.zh}")
        self.problems.append(Problem(code, text, Place(path=self.path_to(key) or None)))

    def refuse(self, key: str, value: Any, wanted: Text, code: str = "bad-value") -> None:
        if value is None:
            text = Text(f"`{key}` is missing. Give {wanted.en}.", f"缺少 `{key}`，应为{wanted.zh}。")
            self.report(key, "missing-key", text)
            return
        shown = quoted(value if isinstance(value, str | Real) else "…")
        text = Text(
            f"`{key}` must be {wanted.en}, not {shown.en}.", f"`{key}` 应为{wanted.zh}，而不是{shown.zh}。"
        )
        self.report(key, code, text)

    def refuse_unknown_keys(self) -> None:
        keys = self.keys
        for key in self.fields:
            if key not in keys:
                shown, known = quoted(key), listed(sorted(keys), most=len(keys))
                hint = Text(f"The keys here are {known.en}.", f"此处可用的键为{known.zh}。")
                if near := nearest(str(key), sorted(keys)):
                    hint = Text(f"Did you mean `{near}`?", f"是否应为 `{near}`？")
                unknown = Text(f"{shown.en} is not a known key.", f"无法识别键{shown.zh}。")
                self.report(str(key), "unknown-key", unknown + hint)

    def at_most_one(self, *keys: str) -> None:
        given = [key for key in keys if self.fields.get(key) is not None]
        if len(given) > 1:
            first, second = given[:2]
            text = Text(f"Give `{first}` or `{second}`, not both.", f"`{first}` 与 `{second}` 只能二选一。")
            self.report(second, "conflicting-keys", text)

    def as_text(self, key: str, value: Any) -> str:
        if isinstance(value, str) and (stripped := value.strip()):
            return stripped
        if isinstance(value, Real):
            return str(value).lower().removesuffix(".0")
        self.refuse(key, value, Text("a name or label", "名称或标签"))
        return ""

    def as_number(self, key: str, value: Any) -> float:
        """The number, or NaN after reporting that it is none."""
        number = math.nan
        try:
            if isinstance(value, str):
                number = float(unicodedata.normalize("NFKC", value).replace("−", "-").replace("_", " "))
            elif isinstance(value, int | float | Real) and not isinstance(value, bool):
                number = float(value)
        except (ValueError, OverflowError):
            pass
        if math.isfinite(number):
            return number + 0.0
        self.refuse(key, value, Text("a finite number", "有限的数值"))
        return math.nan

    def as_header(self, key: str, value: Any) -> Header:
        if isinstance(value, list | tuple) and value:
            return tuple(self.as_text(key, part) for part in value)
        return (self.as_text(key, value),)

    def members(self, key: str) -> Sequence[Any]:
        value = self.fields.get(key)
        if isinstance(value, list | tuple) and value:
            return value
        self.refuse(key, value, Text("a list of at least one member", "至少含一项的列表"))
        return ()

    def entries(self, key: str) -> list["Entry"]:
        found = []
        prefix = self.path_to(key)
        for position, member in enumerate(self.members(key)):
            if isinstance(member, dict | Mapping):
                found.append(Entry(member, MEMBERS[key], f"{prefix}[{position}]", self.problems, self.owner))
            else:
                self.refuse(f"{key}[{position}]", member, Text("a set of keys and values", "一组键和值"))
        return found
