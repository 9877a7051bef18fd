"""What is wrong with an input (problems), and what to know about a result (notes)."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from edcem.language import Text

MOST_PROBLEMS = 1000


@dataclass(frozen=True, slots=True)
class Place:
    """Where a problem is. Rows count from 1, as a spreadsheet shows them."""

    sheet: str | None = None
    cell: str | None = None  # "D14"
    row: int | None = None
    column: str | None = None  # the header
    path: str | None = None  # within a scheme or a request: "criteria[0].weight"

    def describe(self) -> Text:
        parts = [
            (self.sheet, 'sheet "{}"', "工作表“{}”"),
            (self.cell, "cell {}", "单元格 {}"),
            (self.row, "row {}", "第 {} 行"),
            (self.column, 'column "{}"', "“{}”列"),
            (self.path, "{}", "{}"),
        ]
        known = [(en.format(value), zh.format(value)) for value, en, zh in parts if value is not None]
        return Text(", ".join(en for en, _ in known), "，".join(zh for _, zh in known))


NOWHERE = Place()


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault in an input. The text says what is there and what to do; the place says where."""

    code: str
    text: Text
    place: Place = NOWHERE

    def describe(self) -> Text:
        where = self.place.describe()
        return Text(f"{where.en}: {self.text.en}", f"{where.zh}：{self.text.zh}") if where.en else self.text

    def to_dict(self) -> dict[str, Any]:
        where = {key: value for key, value in asdict(self.place).items() if value is not None}
        return {"code": self.code, **self.text.fields("message"), **where}

    @classmethod
    def from_dict(cls, entry: Mapping[str, Any]) -> Self:
        place = Place(**{field.name: entry.get(field.name) for field in fields(Place)})
        return cls(entry["code"], Text.from_fields(entry, "message"), place)


class InputError(ValueError):
    """Bad input, with every problem found in it.

    `total` counts them all; at most MOST_PROBLEMS are kept.
    """

    def __init__(self, problems: Iterable[Problem], total: int = 0) -> None:
        found = tuple(problems)
        self.problems = found[:MOST_PROBLEMS]
        self.total = max(total, len(found))
        super().__init__(self.problems, self.total)

    @classmethod
    def of(cls, code: str, text: Text, place: Place = NOWHERE) -> Self:
        return cls([Problem(code, text, place)])

    def describe(self) -> Text:
        lines = [problem.describe() for problem in self.problems]
        if self.total == 1:
            return lines[0]
        if unlisted := self.total - len(lines):
            lines.append(Text(f"and {unlisted:,} more", f"另有 {unlisted:,} 个"))
        return Text(
            "\n  - ".join([f"{self.total:,} problems:", *(line.en for line in lines)]),
            "\n  - ".join([f"共 {self.total:,} 个问题：", *(line.zh for line in lines)]),
        )

    def __str__(self) -> str:
        return str(self.describe())


@dataclass(frozen=True, slots=True)
class Note:
    """Something to know when reading a result."""

    code: str
    text: Text
    subject: str | None = None  # the indicator or column that it is about

    def __str__(self) -> str:
        return str(self.text)

    def to_dict(self) -> dict[str, Any]:
        subject = {} if self.subject is None else {"subject": self.subject}
        return {"code": self.code, **self.text.fields("message"), **subject}

    @classmethod
    def from_dict(cls, entry: Mapping[str, Any]) -> Self:
        return cls(entry["code"], Text.from_fields(entry, "message"), entry.get("subject"))
