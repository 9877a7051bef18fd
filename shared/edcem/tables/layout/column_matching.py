"""Matches the names that a request asks for to a table's columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from edcem.language import Text, listed, quoted
from edcem.problems import Place, Problem
from edcem.tables.cells.units import split_unit
from edcem.tables.names import fold, nearest
from edcem.tables.request import Header, Request
from edcem.tables.sheet import Sheet

_MOST_SUGGESTIONS = 100
_MOST_COMPARISONS = 50_000


class Wanted:
    """The names in a request, as they are looked for in a sheet: folded, and without units."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self.headers, self.others = request.headers, request.others
        self.has_fields, self.has_assessors = bool(request.fields), request.assessor is not None

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset([split_unit(header[-1])[0] for header in self.headers])

    def among(self, cells: Iterable[str]) -> set[str]:
        return {split_unit(cell)[0] for cell in cells if cell} & self.keys

    def lacks_id(self, paths: Sequence[Header]) -> bool:
        return len(self._request.ids) == 1 and not Columns(paths).find(self._request.ids[0])

    def id_column(self, cells: Sequence[str]) -> int | None:
        ids = [split_unit(header[-1])[0] for header in self._request.ids[:1]]
        return next((column for column, cell in enumerate(cells) if ids and split_unit(cell)[0] in ids), None)


class Columns:
    """A table's columns, by name."""

    def __init__(self, paths: Sequence[Header]) -> None:
        self.paths = paths

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        """Each column under each name in its path, and under the ends of its path joined into one name."""
        found: defaultdict[str, dict[int, None]] = defaultdict(dict)
        for column, path in enumerate(self.paths):
            for level, name in enumerate(path):
                found[split_unit(name)[0]][column] = None
                found[split_unit("/".join(path[level:]))[0]][column] = None
        return {key: list(columns) for key, columns in found.items()}

    def find(self, header: Header) -> list[int]:
        """The columns that match it best: one, or several if it is ambiguous, or none."""
        keys = (split_unit(header[-1])[0], split_unit("/".join(header))[0])
        candidates = dict.fromkeys(column for key in keys for column in self._by_key.get(key, ()))
        fits = {column: fit for column in candidates if (fit := _fit(header, self.paths[column]))}
        best = max(fits.values(), default=0)
        return [column for column, fit in fits.items() if fit == best]


@lru_cache(maxsize=8)  # a batch of jobs asks the same of many tables
def find_columns(paths: tuple[Header, ...], headers: tuple[Header, ...]) -> tuple[tuple[int, ...], ...]:
    """For each header, the columns that match it best."""
    return tuple(map(tuple, map(Columns(paths).find, headers)))


def _fit(header: Header, path: Header) -> int:
    """How well a column answers to a name; 0 is not at all."""
    whole = fold("/".join(header))
    if header == path[-len(header) :]:
        return 6
    if any(whole == fold("/".join(path[level:])) for level in range(len(path))):
        return 5
    names = iter(path)
    if all(any(_alike(wanted, name) for name in names) for wanted in header):
        return 4 if _alike(header[-1], path[-1]) else 2
    return 1 if len(path) == 1 and _alike(header[-1], path[0]) else 0


def _alike(one: str, other: str) -> bool:
    """The same name, where only one of the two need give the unit."""
    (name, unit), (other_name, other_unit) = split_unit(one), split_unit(other)
    return name == other_name and (unit == other_unit or not unit or not other_unit)


def unknown_columns(sheet: Sheet, missing: Sequence[Header], free: Sequence[Header]) -> list[Problem]:
    """`free` are the columns that nothing else asked for, among which a near miss must be."""
    names = [path[-1] for path in free]
    problems, most = [], min(_MOST_SUGGESTIONS, _MOST_COMPARISONS // (len(names) + 1))
    for count, header in enumerate(missing):
        name = quoted(" / ".join(header))
        text = Text(f"The table has no column {name.en}.", f"表中没有{name.zh}列。")
        if count < most and (close := nearest(header[-1], names)) is not None:
            meant = quoted(" / ".join(free[names.index(close)]) if len(header) > 1 else close)
            text += Text(f"Did you mean {meant.en}?", f"是否应为{meant.zh}？")
        elif count == 0 and names:
            rest = listed(names)
            text += Text(f"Its unused columns are {rest.en}.", f"表中未用到的列有{rest.zh}。")
        problems.append(Problem("unknown-column", text, Place(sheet.name, column=" / ".join(header))))
    return problems


def ambiguous_column(sheet: Sheet, row: int, header: Header, paths: dict[int, Header]) -> Problem:
    name = quoted(" / ".join(header))
    places = [sheet.place(row, column, header) for column in paths]
    cells = ", ".join(str(place.cell) for place in places[:8])
    text = Text(
        f"More than one column is headed {name.en}: {cells}.", f"有多个列的表头都是{name.zh}：{cells}。"
    )
    if len(set(paths.values())) == len(paths) and all(len(path) > 1 for path in paths.values()):
        example = f"[{', '.join(next(iter(paths.values())))}]"
        text += Text(f"Name it with its group, as in {example}.", f"请连同上级表头一起指明，如 {example}。")
    else:
        text += Text("Rename or delete all but one.", "请重命名或删除多余的列。")
    return Problem("ambiguous-column", text, places[-1])
