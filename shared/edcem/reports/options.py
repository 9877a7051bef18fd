"""What a user may choose about a report. Nothing here loads a numeric library."""

from dataclasses import dataclass

from edcem.language import LANGUAGES, Language, Text, current_language, listed, quoted
from edcem.problems import InputError, Place, Problem

FORMATS = ("docx", "xlsx", "html")
MOST_TITLE, MOST_PURPOSE = 200, 5000


@dataclass(frozen=True, slots=True)
class ReportOptions:
    format: str = "docx"
    lang: Language | None = None  # None follows EDCEM_LANG, or else the system
    title: str | None = None
    purpose: str | None = None  # opens the section of that name; each line is a paragraph

    def __post_init__(self) -> None:
        faults = {
            "format": _not_among(self.format, FORMATS),
            "lang": _not_among(self.language, LANGUAGES),
            "title": _too_long(self.title, MOST_TITLE),
            "purpose": _too_long(self.purpose, MOST_PURPOSE),
        }
        if any(faults.values()):
            raise InputError(
                Problem("bad-option", text, Place(path=name)) for name, text in faults.items() if text
            )

    @property
    def language(self) -> Language:
        return self.lang or current_language()


def _not_among(value: str, choices: tuple[str, ...]) -> Text | None:
    if value in choices:
        return None
    given, known = quoted(value), listed(choices)
    return Text(f"Must be one of {known.en}, not {given.en}.", f"应为{known.zh}之一，而不是{given.zh}。")


def _too_long(value: str | None, most: int) -> Text | None:
    if len(value or "") <= most:
        return None
    return Text(f"Must be at most {most:,} characters.", f"不能超过 {most:,} 个字符。")
