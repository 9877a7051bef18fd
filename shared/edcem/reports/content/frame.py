"""What every report has: its sections, the user's purpose, its notes and what reproduces it."""

from collections.abc import Iterator, Sequence

from edcem import __version__
from edcem.language import Text
from edcem.problems import Note
from edcem.reports.content.notes import note_sentences
from edcem.reports.options import ReportOptions
from edcem.reports.outline import Block, Heading, Paragraph
from edcem.reports.wording import Words, joined

SUMMARY = Heading(Text("Summary", "摘要"), kind="summary")
PROCESS = Heading(Text("Process", "评价过程"))
RESULTS = Heading(Text("Results", "评价结果"))
CONCLUSION = Heading(Text("Conclusion", "结论"))
METHODS = Heading(Text("Methods, for citing", "方法学描述（可引用）"), 2)
SOFTWARE = f"edcem {__version__}"
SOFTWARE_FACT = (Text("Software", "软件版本"), SOFTWARE)
_MOST_NOTES = 30


def purpose(options: ReportOptions, otherwise: Text) -> Iterator[Block]:
    """The section with the user's purpose, or else with `otherwise`."""
    yield Heading(Text("Purpose", "评价目的"))
    given = [line.strip() for line in (options.purpose or "").splitlines() if line.strip()]
    yield from map(Paragraph, given) if given else [Paragraph(otherwise)]


def subtitle(kind: Words, options: ReportOptions) -> Words:
    """What stands under the title: the kind of report, and a final run's number and date."""
    if options.run is None:
        return kind
    run = Text(f"run {options.run}, final", f"第 {options.run} 次评价（定稿）")
    return joined([kind, options.project, run, options.date], Text(" · ", " · "))


def provenance(model: str | None, data: str) -> list[tuple[Text, Words]]:
    """The facts with which a result can be reproduced."""
    facts: list[tuple[Text, Words]] = [(Text("Model fingerprint", "模型指纹"), model)] if model else []
    return [*facts, (Text("Data hash (SHA-256)", "数据哈希（SHA-256）"), data), SOFTWARE_FACT]


def points(texts: Sequence[Words], most: int = _MOST_NOTES) -> Iterator[Paragraph]:
    """A bullet for each of the first texts, and one that counts the rest."""
    yield from (Paragraph(text, "point") for text in texts[:most])
    if (rest := len(texts) - most) > 0:
        yield Paragraph(Text(f"{rest:,} more are not shown.", f"另有 {rest:,} 条未列出。"), "point")


def cautions(general: Sequence[Text], notes: Sequence[Note]) -> Iterator[Block]:
    """What to bear in mind: the `general` cautions, which hold for every result, and then the notes."""
    yield Paragraph(Text("Bear these in mind when using the result:", "使用本结果时应注意："))
    yield from points([*general, *note_sentences(notes)])
