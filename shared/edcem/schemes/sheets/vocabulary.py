"""The words of a scheme sheet. They come from the table of keys, so a new key needs nothing here."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from edcem.language import Text
from edcem.schemes import keys
from edcem.schemes.draft import CONFIRMED_KEYS, UNCONFIRMED
from edcem.schemes.key_types import Key, Keys
from edcem.schemes.synonyms import Synonyms
from edcem.tables.names import fold, nearest

AS_LISTED = "as listed"
PLACEHOLDERS = frozenset(["", "-", "--", "---", "/", "\\"])
NUMERALS = "一二三四五六七八九十"
REMARKS = Text("Notes", "备注")
WEIGHT = keys.GROUP["weight"].label
WITH_SOURCES = frozenset(["merge", "formula"])  # the rows under one of these are its sources
USUAL_COLUMNS = ("kind", "better", "order", "column")  # every written sheet has these

# Published sheets use these for figures and notes of their own, so they head no key.
_NOT_HEADINGS = frozenset(["sd", "se", "n", "low", "high", "formula", "assessor"])
_FLAG = {"true": "yes|是|y|√", "false": "no|否|n|×"}
_CLOSE_ENOUGH = 0.8


class KeySynonyms(Synonyms):
    """The headings of keys. A key's own name serves as one too."""

    @cached_property
    def meanings(self) -> Mapping[str, str]:
        return {word: key for word, key in super().meanings.items() if word not in _NOT_HEADINGS}


def _choices(key: Key) -> Synonyms:
    words = dict(key.choices.spellings if key.choices else _FLAG)
    if key.name == "better":
        words[AS_LISTED] = "as listed|按等级顺序|按等级|按顺序|由好到差|best first"
    if key.name in CONFIRMED_KEYS:
        words[UNCONFIRMED] = "to confirm|待确认|待確認|请选择"
    return Synonyms(words)


# The keys that have a column of the table, and those that have a row above or below it.
COLUMN_KEYS: Keys = {name: keys.INDICATOR[name] for name in USUAL_COLUMNS} | {
    name: key for name, key in keys.INDICATOR.items() if key.spellings and name not in keys.GROUP
}
SETTING_KEYS: Keys = {name: key for name, key in keys.SCHEME.items() if key.spellings}

HEADINGS = KeySynonyms({name: key.spellings for name, key in COLUMN_KEYS.items()})
SETTINGS = KeySynonyms({name: key.spellings for name, key in SETTING_KEYS.items()})
CHOICES = {
    key.name: _choices(key)
    for key in (*SETTING_KEYS.values(), *COLUMN_KEYS.values())
    if key.value in ("choice", "flag")
}


def level_heading(level: int) -> Text:
    """The heading over the names at this level, counted from 1."""
    return Text(f"Level {level}", f"{NUMERALS[level - 1] if level <= len(NUMERALS) else level}级指标")


def misspelt_heading(
    written: str, cells: Sequence[str], known: Keys, others: Sequence[str] = ()
) -> str | None:
    """The heading that `written` is a slip for, if the cells under it could be that key's."""
    fitting = [
        word
        for key in known.values()
        for word in (key.label.en, key.label.zh)
        if _fits(key, word, written, cells)
    ]
    return nearest(written, [*others, *fitting])


def _fits(key: Key, heading: str, written: str, cells: Sequence[str]) -> bool:
    if key.name in CHOICES:
        return any(map(CHOICES[key.name].meaning, cells))
    if key.value in ("number", "whole"):
        return any(cell[:1].isdigit() for cell in cells)
    if key.name in USUAL_COLUMNS or key.value in ("entries", "sources", "label-numbers"):
        return True
    # Any prose could be a name, so the heading itself must be close.
    return SequenceMatcher(None, fold(written[:200]), fold(heading)).ratio() >= _CLOSE_ENOUGH
