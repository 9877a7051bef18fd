"""The options of checks and drafts. Light, so that the gateway and `--help` can load them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edcem.files import FilePath
from edcem.language import LANGUAGES, Language, Text, listed, quoted
from edcem.problems import InputError, Place

TEMPLATES = ("edcem-cpm", "national-2021", "six-plus-one")
SCHEME_FORMATS = ("json", "yaml", "xlsx")
CHECK_FORMATS = ("json", "xlsx")


@dataclass(frozen=True, slots=True)
class CheckOptions:
    format: str = "json"  # xlsx is a copy of the table with its bad cells marked
    lang: Language = "en"

    def __post_init__(self) -> None:
        require_choice("format", self.format, CHECK_FORMATS)
        require_choice("lang", self.lang, LANGUAGES)


@dataclass(frozen=True, slots=True)
class DraftOptions:
    template: str | None = None
    format: str = "json"
    lang: Language = "en"

    def __post_init__(self) -> None:
        if self.template is not None:
            require_choice("template", self.template, TEMPLATES)
        require_choice("format", self.format, SCHEME_FORMATS)
        require_choice("lang", self.lang, LANGUAGES)


def require_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        shown, known = quoted(value), listed(choices, len(choices))
        text = Text(f"{shown.en} is not one of {known.en}.", f"应为{known.zh}之一，而不是{shown.zh}。")
        raise InputError.of("bad-option", text, Place(path=name))


def scheme_format(path: FilePath) -> str:
    """The format that a scheme of this file name is written in."""
    form = Path(path).suffix.lower()[1:].replace("yml", "yaml")
    if form not in SCHEME_FORMATS:
        name = quoted(path)
        text = Text(
            f"The name {name.en} must end in .xlsx, .yaml or .json.",
            f"文件名{name.zh}的后缀应为 .xlsx、.yaml 或 .json。",
        )
        raise InputError.of("unknown-format", text)
    return form


def refuse_to_replace(path: Path) -> None:
    """Schemes and questionnaires hold what people typed, so a command replaces one only when told to."""
    if path.is_file():
        name = quoted(path, 200)
        text = Text(
            f"{name.en} exists. Choose another name, or replace it with --force.",
            f"{name.zh}已存在。请另取文件名，或用 --force 覆盖。",
        )
        raise InputError.of("would-overwrite", text)
