"""The words that people type for one meaning, in English and Chinese."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property

from edcem.language import Language, Text, listed
from edcem.tables.names import fold


@dataclass(frozen=True)
class Synonyms:
    """By meaning: the English and Chinese words that are written, then any others, all joined by "|"."""

    spellings: Mapping[str, str]

    def __getitem__(self, meaning: str) -> Text:
        return Text(*self.spellings[meaning].split("|")[:2])

    def __contains__(self, meaning: object) -> bool:
        return meaning in self.spellings

    def meaning(self, word: str) -> str | None:
        """The meaning of a typed word, or None if it is not one of these."""
        return self.meanings.get(fold(word).rstrip(".。"))

    def written(self, language: Language, without: Container[str] = ()) -> list[str]:
        """The word that is written for each meaning."""
        return [self[meaning].to(language) for meaning in self.spellings if meaning not in without]

    def listed(self, without: Container[str] = ()) -> Text:
        """Those words, for a message."""
        return Text(listed(self.written("en", without)).en, listed(self.written("zh", without)).zh)

    @cached_property
    def meanings(self) -> Mapping[str, str]:
        return {
            fold(word): meaning
            for meaning, words in self.spellings.items()
            for word in (meaning, *words.split("|"))
        }
