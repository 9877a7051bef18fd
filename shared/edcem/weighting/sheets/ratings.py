"""Delphi ratings as people keep them: experts across or down one table, or a questionnaire from each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from edcem.language import Text, quoted
from edcem.problems import Problem
from edcem.schemes.sheets.notation import NotationError, amount
from edcem.schemes.sheets.vocabulary import HEADINGS
from edcem.schemes.synonyms import Synonyms
from edcem.tables.cells.words import GAPS_AMONG_NUMBERS
from edcem.tables.names import fold, nearest
from edcem.weighting.criteria import Criteria, WeighedCriterion
from edcem.weighting.sheets.authority import authority_key, is_authority_word, read_authority
from edcem.weighting.sheets.expert_sheets import EXPERT_WORD, ROUND, ExpertSheet, round_in
from edcem.weighting.sheets.rating_scale import RatingScale, stated_scale

IMPORTANCE = Synonyms(
    {
        "5": "very important|很重要|非常重要|极重要|极其重要",
        "4": "important|重要|比较重要|较重要",
        "3": "moderately important|一般重要|一般|neutral",
        "2": "slightly important|不太重要|较不重要",
        "1": "not important|不重要|很不重要|非常不重要|unimportant",
    }
)
_RATING = re.compile(r"重要(?:性|程度)?(?:评分|得分)?|[评打得]分|分值|importance|rating|score")
_NOT_AN_EXPERT = re.compile(
    r"均[值数分]|平均|中位|标准差|变异|满分|[合总][计分]|[权權]重|排[序名]|[序编代][号码]|最[大小高低]|频[率数]|[±%]|备注|意见|建议|说明|定义|释义"
    r"|可行|可操作|敏感|^(?:mean|average|median|sd|std|cv|total|sum|weight|rank|no|#|code|m|s|x|n|min|max|level|group)s?(?![a-z0-9])"
    r"|deviation|variation|fullmarks|note|comment|remark|feasib"
)
_TALLY = Text(
    "These are the steps of the scale, not experts. Give each expert's own rating of each criterion.",
    "此处按重要程度分列，而非按专家分列。请提供每位专家对各指标的评分。",
)
_ABOUT_AN_EXPERT = re.compile(r"年龄|年限|工龄|[序编]号|时间|总分|合计|^(?:age|years|no\.?|id|total|#)")


@dataclass
class Ballot:
    """What one expert said in one round."""

    expert: str
    round: int
    named: bool = False  # by a signature or a heading, and not just by its place
    sheets: set[str] = field(default_factory=set)  # those that gave some answer
    ratings: dict[WeighedCriterion, float] = field(default_factory=dict)
    # Where each rating stands.
    cells: dict[WeighedCriterion, tuple[ExpertSheet, int, int]] = field(default_factory=dict)
    authority: dict[str, list[float]] = field(default_factory=dict)  # by the keys of `authority_key`
    scale: RatingScale | None = None  # where its form states one


def read_ratings(sheet: ExpertSheet, criteria: Criteria, problems: list[Problem]) -> Iterator[Ballot]:
    """What each expert said on this sheet. Faulty cells are added to `problems`."""
    return _RatingsTable(_with_criteria_down(sheet, criteria), criteria, problems).ballots()


def _with_criteria_down(sheet: ExpertSheet, criteria: Criteria) -> ExpertSheet:
    """The sheet, turned if need be so that the criteria run down it."""

    def most(lines: Sequence[Sequence[str]]) -> int:
        return max(
            len({cell for cell in line if criteria.named(cell) or authority_key(cell)}) for line in lines
        )

    columns = [list(column) for column in zip(*sheet.grid.rows, strict=True)]
    if most(sheet.grid.rows) <= most(columns):
        return sheet
    return replace(sheet, grid=replace(sheet.grid, rows=columns), turned=True)


class _RatingsTable:
    def __init__(self, sheet: ExpertSheet, criteria: Criteria, problems: list[Problem]) -> None:
        self.sheet, self.criteria, self.problems, self.rows = sheet, criteria, problems, sheet.grid.rows
        subjects = (
            [at for at, cell in enumerate(line) if criteria.named(cell) or authority_key(cell)]
            for line in self.rows
        )
        # By row: the columns that name a criterion, or a question about the expert.
        self.named = {row: columns for row, columns in enumerate(subjects) if columns}

    def ballots(self) -> Iterator[Ballot]:
        rated = {row: self._subject(row) for row in self.named}
        rated = {
            row: (at, what)
            for row, (at, what) in rated.items()
            if any(map(_is_answer, self.rows[row][at + 1 :])) or not isinstance(what, str)
        }
        if not rated:
            return
        names = {at for at, _ in rated.values()}
        first = min(
            (row for row, (_, what) in rated.items() if not isinstance(what, str)), default=min(rated)
        )
        titles = self._titles(first, max(names))
        columns = self._columns(titles, max(names), list(rated))
        # An expert may be called 1 or 2, but not 很重要.
        steps = [at for at in columns if IMPORTANCE.meaning(titles[at]) and not titles[at].strip().isdigit()]
        if len(steps) > 1:
            self.problems.append(self.sheet.problem("bad-rating", _TALLY, first, steps[0]))
            return
        signed = None if self.sheet.turned else next(iter(self.sheet.signatures().values()), None)
        prose = (
            cell for line in self.rows for cell in line if len(cell) > 2 and not self.criteria.named(cell)
        )
        scale = stated_scale(cell for cell in prose if not _is_answer(cell) and not authority_key(cell))
        for column in columns:
            unnamed = not titles[column] or bool(_RATING.search(fold(titles[column])))
            alone = unnamed and len(columns) == 1
            expert = (signed or self.sheet.name) if alone else titles[column] or str(column + 1)
            named = bool(signed) if alone else not _is_generic(titles[column])
            ballot = Ballot(expert, round_in(titles[column]) or self.sheet.round, named, scale=scale)
            for row, (at, what) in rated.items():
                self._read(ballot, row, at + 1 if alone and isinstance(what, str) else column, what)
            for at, title in enumerate(titles):
                if alone and (key := authority_key(title)):  # asked anew for each criterion
                    for row in rated:
                        self._read(ballot, row, at, key)
            yield ballot
        self._refuse_misspelt_names(names, columns)

    def _subject(self, row: int) -> tuple[int, WeighedCriterion | str]:
        """What the row rates: its last name before any answer, since groups come first."""
        line, columns = self.rows[row], self.named[row]
        answer = next(
            (at for at in range(columns[0] + 1, len(line)) if _rating(line[at]) is not None), len(line)
        )
        at = max(column for column in columns if column < answer)
        found = self.criteria.named(line[at])
        if not found:
            return at, authority_key(line[at]) or ""
        # A group and its one indicator may share a name: the first row to give it means the group.
        before = (
            sum(fold(self.rows[other][at]) == fold(line[at]) for other in self.named if other < row)
            if found[1:]
            else 0
        )
        repeated = sum(fold(cell) == fold(line[at]) for cell in line[:at])
        return at, found[min(before + repeated, len(found) - 1)]

    def _titles(self, first: int, names: int) -> list[str]:
        """The line above the criteria that names the experts, or says what each column holds."""
        above = [line for line in self.rows[:first] if any(line[names + 1 :])]
        naming = [
            line for line in above if any(EXPERT_WORD.fullmatch(fold(cell)) for cell in line[: names + 1])
        ]
        if self.sheet.turned:
            return (naming or above or [[""] * len(self.rows[0])])[0]
        headings = [line for line in above if line[names] and not authority_key(line[0])] or above
        return headings[-1] if headings else [""] * len(self.rows[0])

    def _columns(self, titles: Sequence[str], names: int, rows: Sequence[int]) -> list[int]:
        columns = []
        for column in range(names + 1, len(titles)):
            title, cells = fold(titles[column]), [self.rows[row][column] for row in rows]
            if (
                _NOT_AN_EXPERT.search(title)
                or authority_key(titles[column])
                or HEADINGS.meaning(title) not in (None, "points")
            ):
                continue
            if (
                any(map(_is_answer, cells))
                or _RATING.search(title)
                or (EXPERT_WORD.match(title) and not any(cells))
            ):
                columns.append(column)
        return columns

    def _read(self, ballot: Ballot, row: int, column: int, what: WeighedCriterion | str) -> None:
        text = self.rows[row][column] if column < len(self.rows[row]) else ""
        if fold(text) in GAPS_AMONG_NUMBERS:
            return
        try:
            if isinstance(what, str):
                ballot.authority.setdefault(what, []).append(
                    read_authority(what, text, self.sheet.grid.decimal_comma)
                )
            elif what in ballot.ratings:
                name = quoted(what.name)
                raise NotationError(
                    Text(
                        f"{name.en} is rated twice. Give each round or expert its own sheet.",
                        f"{name.zh}重复评分。请将各轮次或各专家分放在不同的工作表中。",
                    )
                )
            elif (rating := _rating(text, self.sheet.grid.decimal_comma)) is None or rating < 0:
                shown = quoted(text)
                raise NotationError(
                    Text(
                        f"{shown.en} is not a rating. Give one number.",
                        f"{shown.zh}不是有效的评分，请填写单个数值。",
                    )
                )
            else:
                ballot.ratings[what] = rating
                ballot.cells[what] = self.sheet, row, column
        except NotationError as error:
            self.problems.append(self.sheet.problem("bad-rating", error.text, row, column))

    def _refuse_misspelt_names(self, names: set[int], columns: Sequence[int]) -> None:
        """A rated line that the scheme lacks is passed over, unless it looks like a slip for a name in it."""
        seen = {self._subject(row)[1] for row in self.named}
        unrated = [one.name for one in self.criteria.all if one not in seen]
        for row, line in enumerate(self.rows) if unrated else ():
            at = max((column for column in names if line[column]), default=None)
            if at is None or self.criteria.named(line[at]) or authority_key(line[at]):
                continue
            if (
                any(_is_answer(line[column]) for column in columns)
                and not _ABOUT_AN_EXPERT.search(fold(line[at]))
                and (near := nearest(line[at], unrated))
            ):
                shown, meant = quoted(line[at]), quoted(near)
                text = Text(
                    f"The scheme has no {shown.en}. Did you mean {meant.en}?",
                    f"评价方案中没有{shown.zh}，是否应为{meant.zh}？",
                )
                self.problems.append(self.sheet.problem("unknown-criterion", text, row, at))


def _is_generic(title: str) -> bool:
    """Whether a heading such as 评分 or 第二轮 could stand over any expert's column."""
    return not ROUND.sub("", EXPERT_WORD.sub("", _RATING.sub("", fold(title).partition("(")[0])))


def _rating(text: str, decimal_comma: bool = False) -> float | None:
    """5, 5分, 很重要, or "5 很重要" from a drop-down list."""
    number, _, words = text.partition(" ")
    found = amount(number if IMPORTANCE.meaning(words) else text, decimal_comma) if "/" not in text else None
    if found and found[1] in ("", "分"):
        return found[0]
    return float(step) if (step := IMPORTANCE.meaning(text)) else None


def _is_answer(text: str) -> bool:
    return bool(text) and (_rating(text) is not None or is_authority_word(text))
