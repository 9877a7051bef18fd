"""Text that users see, in English and Chinese."""

import locale
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")


def current_language() -> Language:
    """The language that EDCEM_LANG names, or else the system's."""
    settings = (os.environ.get(name) for name in ("EDCEM_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, settings), None) or locale.getlocale()[0] or ""
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


@dataclass(frozen=True, slots=True)
class Text:
    """One message in both languages, so that it can be made in a worker and shown in either."""

    en: str
    zh: str

    def __str__(self) -> str:
        return self.to(current_language())

    def __add__(self, other: "Text") -> "Text":
        """This sentence, then the other."""
        return Text(f"{self.en} {other.en}".strip(), self.zh + other.zh)

    def to(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en

    def fields(self, key: str) -> dict[str, str]:
        """The form that JSON documents carry: English under `key`, Chinese under `key_zh`."""
        return {key: self.en, f"{key}_zh": self.zh}

    @classmethod
    def from_fields(cls, entry: Mapping[str, Any], key: str) -> Self:
        """The text that a JSON document carries under `key`, as `fields` wrote it."""
        return cls(entry[key], entry[f"{key}_zh"])


NOTHING = Text("", "")


def quoted(value: object, most: int = 60) -> Text:
    """A user's name or cell inside a message: on one line, cut to a length that can be read."""
    shown = " ".join(str(value)[: 4 * most].split())
    if len(shown) > most:
        shown = shown[: most - 1] + "…"
    return Text(f'"{shown}"', f"“{shown}”")


def listed(values: Iterable[object], most: int = 8, total: int = 0) -> Text:
    """The first few values, quoted, and a count of the rest. Give `total` if `values` are only the first."""
    given = list(values)
    first, total = [quoted(value) for value in given[:most]], max(total, len(given))
    en, zh = ", ".join(text.en for text in first), "、".join(text.zh for text in first)
    if total > len(first):
        return Text(f"{en} and {total - len(first):,} more", f"{zh}等 {total:,} 项")
    return Text(en, zh)
