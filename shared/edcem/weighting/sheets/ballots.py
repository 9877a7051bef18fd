"""Every expert's ratings in each Delphi round, gathered from all the sheets and checked against the scale."""

from collections.abc import Iterator, Sequence

from edcem.problems import InputError, Problem
from edcem.tables.names import fold
from edcem.weighting.criteria import Criteria
from edcem.weighting.sheets.expert_sheets import ExpertSheet, answered_twice
from edcem.weighting.sheets.rating_scale import RatingScale, implied_scale
from edcem.weighting.sheets.ratings import Ballot, read_ratings


def read_ballots(sheets: Sequence[ExpertSheet], criteria: Criteria) -> list[Ballot]:
    """A ballot for each expert and round. Raises InputError with every faulty cell."""
    ballots: list[Ballot] = []
    latest: dict[tuple[str, int], Ballot] = {}
    problems: list[Problem] = []
    for sheet in sheets:
        for ballot in read_ratings(sheet, criteria, problems):
            # A workbook may give each level, or the experts' authority, a sheet of its own.
            known = latest.get(key := (fold(ballot.expert), ballot.round))
            again = [one for one in ballot.ratings if known and one in known.ratings]
            if known and again and ballot.named:
                text = answered_twice(ballot.expert, known.cells[again[0]][0])
                where, row, column = ballot.cells[again[0]]
                problems.append(where.problem("repeated-expert", text, row, column))
                continue
            if known is None or again:
                ballots.append(known := Ballot(ballot.expert, ballot.round))
                latest[key] = known
            known.ratings |= ballot.ratings
            known.cells |= ballot.cells
            known.authority |= ballot.authority
            known.sheets |= {sheet.name} if ballot.ratings or ballot.authority else set()
            known.scale = known.scale or ballot.scale
    for number in sorted({ballot.round for ballot in ballots if ballot.ratings}):
        problems += _off_the_scale([ballot for ballot in ballots if ballot.round == number])
    if problems:
        raise InputError(problems)
    return ballots


def scale_of(ballots: Sequence[Ballot]) -> RatingScale:
    """The scale of one round: the shortest that a form states, or else the one that its ratings imply."""
    stated = [ballot.scale for ballot in ballots if ballot.scale]
    if stated:
        return min(stated, key=lambda scale: scale.top)
    return implied_scale([ballot.ratings.values() for ballot in ballots if ballot.ratings])


def _off_the_scale(ballots: Sequence[Ballot]) -> Iterator[Problem]:
    scale = scale_of(ballots)
    for ballot in ballots:
        for criterion, (sheet, row, column) in ballot.cells.items():
            if fault := scale.fault(ballot.ratings[criterion]):
                yield sheet.problem("bad-rating", fault, row, column)
