"""Finds the headings of a scheme sheet, and what each column under them holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from edcem.language import NOTHING, Text, quoted
from edcem.problems import Place, Problem
from edcem.schemes.sheets.notation import amount
from edcem.schemes.sheets.vocabulary import (
    CHOICES,
    COLUMN_KEYS,
    HEADINGS,
    NUMERALS,
    PLACEHOLDERS,
    misspelt_heading,
)
from edcem.tables.grid import Grid
from edcem.tables.names import fold
from edcem.tables.table import cell_name

SEARCHED_ROWS = 50

_NUMBERED = re.compile(
    rf"第?([{NUMERALS}]|\d\d?)[级級层層](?:评价)?(?:指[标標]|条目|维度)?(?:名称)?|(?:level|tier|l)(\d\d?)(?:indicators?|criteri(?:a|on)|name)?"
    r"|(first|second|third|fourth)-?level(?:indicators?)?|(primary|secondary|tertiary)indicators?"
)
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "primary": 1, "secondary": 2, "tertiary": 3}
_TOP = re.compile(r"(?:评价)?[维維]度(?:名称)?|准则层?|领域|dimensions?|groups?|domains?")
_BOTTOM = re.compile(
    r"(?:评价|具体)?指[标標](?:名称|层)?|条目|indicators?(?:name)?|criteri(?:a|on)|name|名称"
)
_WEIGHT = re.compile(r"(.*?)(?:[权權][重数]|weight)(?:s|系数|值)?|wi?")
_GLOBAL = re.compile("组合|組合|综合|綜合|全局|总|最终|绝对|合成|global|overall|combined|final|effective")
_OF_THE_TREE = ("Weight", "权重", "一级指标", "二级指标", "三级指标", "Indicator")
_VETO = re.compile("否决|veto")
_VETO_IN_A_ROW = Text(
    'A veto is not read from a column. Give it a row above the headings: "Veto", the column, the condition.',
    "否决条件不能写成一列。请在表头上方另起一行，依次填写“一票否决”、列名和条件。",
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|/?%|[*:]")
_ASIDE = re.compile(
    r"序号|[编代][号码]|备注|说明|注释|定义|释义|解释|内涵|来源|依据|排[序名]|[均准]值?[值差数]|变异|满分[比率]|一致性|λ"
    r"|公式|计算方[式法]|^formulae?s?$"
    r"|^(?:no\.?|#|c[irv]|sd|code|rank|mean|notes?|remarks?|comments?|description|definition|source|references?)$"
)


@dataclass(frozen=True, slots=True)
class Level:
    name: int  # the column of names
    weight: int | None = None
    share: int | None = None  # the column of global weights, each a part of the total


@dataclass(frozen=True, slots=True)
class SheetHeading:
    rows: range
    levels: Sequence[Level]  # from the top
    keys: Mapping[str, int]
    problems: Sequence[Problem]


def find_heading(grid: Grid) -> SheetHeading | None:
    """The rows that head the table of criteria, and what each column holds; None if there are none."""
    for row, line in enumerate(grid.rows[:SEARCHED_ROWS]):
        titles, stop = [_title(cell) for cell in line], row + 1
        if not any(_depth(title) is not None for title in titles):
            continue
        if stop < len(grid.rows) and _is_subheading(below := [_title(cell) for cell in grid.rows[stop]]):
            titles = [
                low if _WEIGHT.fullmatch(low) else high or low
                for high, low in zip(titles, below, strict=True)
            ]
            stop += 1
        known = sum(
            bool(_depth(one) is not None or HEADINGS.meaning(one) or _WEIGHT.fullmatch(one)) for one in titles
        )
        if known > 1 or (any(map(_NUMBERED.fullmatch, titles)) and sum(map(bool, titles)) == 1):
            return _heading(grid, range(row, stop), titles)
    return None


def is_scheme(grid: Grid) -> bool:
    """Whether it says how to score. A table of data may list its indicators under the same headings."""
    heading = find_heading(grid)
    if heading is None:
        return False
    columns = [heading.keys[key] for key in ("kind", "better") if key in heading.keys]
    words = (line[column] for line in grid.rows[heading.rows.stop :] for column in columns)
    return "better" in heading.keys or "order" in heading.keys or any(map(CHOICES["better"].meaning, words))


def _title(cell: str) -> str:
    return _BRACKETED.sub("", fold(cell[:200]))


def _is_subheading(titles: Sequence[str]) -> bool:
    """Whether it is the second row of a heading, with 名称 and 权重 under each level."""
    return any(map(_WEIGHT.fullmatch, titles)) and all(
        not title or _WEIGHT.fullmatch(title) or _BOTTOM.fullmatch(title) or HEADINGS.meaning(title)
        for title in titles
    )


def _depth(title: str) -> int | None:
    if found := _NUMBERED.fullmatch(title):
        word = next(filter(None, found.groups()))
        return int(word) if word.isdigit() else _ORDINALS.get(word) or NUMERALS.index(word) + 1
    return 0 if _TOP.fullmatch(title) else 100 if _BOTTOM.fullmatch(title) else None


def _heading(grid: Grid, rows: range, titles: Sequence[str]) -> SheetHeading:
    depths = {column: depth for column, title in enumerate(titles) if (depth := _depth(title)) is not None}
    roles: dict[object, int] = {}
    problems = []
    for column, title in enumerate(titles):
        cells = [line[column] for line in grid.rows[rows.stop :] if fold(line[column]) not in PLACEHOLDERS]
        if column in depths or not title:
            continue
        numeric = 2 * sum(amount(cell) is not None for cell in cells[:200]) > len(cells[:200])
        role: object = HEADINGS.meaning(title)
        owner = max((at for at in depths if at < column), default=min(depths))
        if weight := _WEIGHT.fullmatch(title):
            named = [at for at, depth in depths.items() if depth == _depth((weight[1] or "").rstrip("-"))]
            role = (named[0] if named else owner, bool(_GLOBAL.search(title)))
        elif role == "points" and numeric and "order" not in roles and (owner, False) not in roles:
            role = (owner, False)
        written = grid.rows[rows.start][column] or grid.rows[rows.stop - 1][column]
        place, shown = Place(grid.name, cell_name(rows.start, column), rows.start + 1), quoted(written)
        if role in roles:
            other = cell_name(rows.start, roles[role])
            text = Text(
                f"{shown.en} says the same as the heading in {other}. Keep one.",
                f"{shown.zh}与 {other} 的表头含义相同，请只保留一列。",
            )
            problems.append(Problem("repeated-heading", text, place))
        elif role is not None:
            roles[role] = column
        elif _VETO.search(title):
            problems.append(Problem("unknown-key", _VETO_IN_A_ROW, place))
        elif cells and not _ASIDE.search(title) and (text := _unknown(written, cells, numeric)).en:
            problems.append(Problem("unknown-key", text, place))
    levels = [
        Level(at, roles.get((at, False)), roles.get((at, True)))
        for at in sorted(depths, key=depths.__getitem__)
    ]
    return SheetHeading(
        rows, levels, {key: at for key, at in roles.items() if isinstance(key, str)}, problems
    )


def _unknown(written: str, cells: Sequence[str], numeric: bool) -> Text:
    """Why an unknown heading is refused; empty for prose. Numbers, or a near miss, were meant to count."""
    near = misspelt_heading(written, cells[:200], COLUMN_KEYS, _OF_THE_TREE)
    if not near and not numeric:
        return NOTHING
    shown = quoted(written)
    text = Text(f"{shown.en} is not a known heading.", f"无法识别表头{shown.zh}。")
    if near:
        text += Text(f"Did you mean {quoted(near).en}?", f"是否应为{quoted(near).zh}？")
    return text + Text('To leave the column out, head it "Notes".', "若该列仅供参考，请将表头改为“备注”。")
