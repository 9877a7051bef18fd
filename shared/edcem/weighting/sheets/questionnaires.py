"""Blank questionnaires for a scheme's criteria: one copy for each expert to fill in."""

from itertools import combinations
from math import comb

from edcem.documents.workbook import Workbook, Worksheet, workbook_bytes
from edcem.files import File
from edcem.language import Language, Text
from edcem.schemes.sheets.styles import Styles, fit_to_page, fits_a_list, offer, put, put_merged, width_for
from edcem.tables.limits import too_large
from edcem.weighting.criteria import Criteria, WeighedCriterion
from edcem.weighting.sheets.authority import GROUNDS, QUESTIONS, answers_to
from edcem.weighting.sheets.expert_sheets import EXPERT
from edcem.weighting.sheets.pair_lists import EQUAL, PAIR_HEADINGS
from edcem.weighting.sheets.ratings import IMPORTANCE

MOST_PAIRS = 10_000
_TITLES = {
    "ahp": Text("Pairwise comparison of criteria (AHP)", "指标两两比较问卷（层次分析法）"),
    "delphi": Text("Importance of criteria (Delphi)", "指标重要性咨询问卷（德尔菲法）"),
}
_HOW = {
    "ahp": Text(
        "For each pair, choose the criterion that matters more, then by how much: 3 moderately, 5 strongly, "
        "7 very strongly, 9 extremely; even numbers lie between. If they are equal, leave the number blank.",
        "请为每一对指标选出更重要的一个，再选择重要程度：3 稍微重要，5 明显重要，7 强烈重要，9 极端重要，"
        "偶数介于其间。若同等重要，重要程度可留空。",
    ),
    "delphi": Text(
        "Rate how much each criterion matters, from 5 (very important) to 1. Then, below, say how well you "
        "know the subject and how much each ground influenced your ratings.",
        "请为每项指标的重要性评分，5 为很重要，1 为不重要；再在表格下方填写您对本问题的熟悉程度，"
        "以及各项判断依据的影响大小。",
    ),
}
_GROUP = Text("Group", "所属维度")
_OVERALL = Text("(overall)", "（总目标）")
_TOP = 5
_STEPS = {
    3: Text("moderately", "稍微重要"),
    5: Text("strongly", "明显重要"),
    7: Text("very strongly", "强烈重要"),
    9: Text("extremely", "极端重要"),
}


def questionnaire(criteria: Criteria, method: str, language: Language) -> File:
    """The blank questionnaire for ahp or delphi, as a workbook."""
    if method == "ahp" and sum(comb(len(one.children), 2) for one in criteria.families) > MOST_PAIRS:
        raise too_large(Text("The questionnaire", "问卷"), MOST_PAIRS, Text("pairs", "对比较"))

    def fill(book: Workbook) -> None:
        sheet, styles = book.add_worksheet(Text("Questionnaire", "问卷").to(language)), Styles(book)
        fit_to_page(sheet)
        sheet.set_column(0, 3, width_for([one.name for one in criteria.all], 24))
        sheet.set_column(4, 4, 18)
        last = range(5 if method == "ahp" else 4)
        put(sheet, 0, 0, _TITLES[method].to(language), styles.title)
        put_merged(sheet, range(1, 2), last, _HOW[method].to(language), styles.prose)
        sheet.set_row(1, 36)
        put(sheet, 2, 0, EXPERT.to(language), styles.key)
        put(sheet, 2, 1, None, styles.text)
        (_pairs if method == "ahp" else _ratings)(sheet, styles, criteria, language)
        sheet.freeze_panes(_TOP, 0)
        sheet.repeat_rows(_TOP - 1)

    return File(f"{method}.xlsx", workbook_bytes(fill, _TITLES[method].to(language)))


def _headings(sheet: Worksheet, styles: Styles, language: Language, *headings: Text) -> None:
    for column, heading in enumerate(headings):
        put(sheet, _TOP - 1, column, heading.to(language), styles.heading)


def _group(
    sheet: Worksheet, styles: Styles, rows: range, parent: WeighedCriterion, language: Language
) -> None:
    put_merged(sheet, rows, range(1), parent.name if parent.parent else _OVERALL.to(language), styles.text)


def _pairs(sheet: Worksheet, styles: Styles, criteria: Criteria, language: Language) -> None:
    a, b = Text("Criterion A", "指标 A"), Text("Criterion B", "指标 B")
    _headings(sheet, styles, language, _GROUP, a, b, PAIR_HEADINGS["which"], PAIR_HEADINGS["how much"])
    rows = range(_TOP, _TOP)
    for parent in criteria.families:
        pairs = list(combinations(parent.children, 2))
        rows = range(rows.stop, rows.stop + len(pairs))
        _group(sheet, styles, rows, parent, language)
        for row, (first, second) in zip(rows, pairs, strict=True):
            for column, value in enumerate((first.name, second.name, None, None), 1):
                put(sheet, row, column, value, styles.text if value else styles.choice)
            names, equal = [first.name, second.name], EQUAL["equal"].to(language)
            sides = names if fits_a_list([*names, equal]) else ["A", "B"]
            offer(sheet, range(row, row + 1), 3, [*sides, equal])
    steps = [f"{step} {_STEPS[step].to(language)}" if step in _STEPS else str(step) for step in range(2, 10)]
    offer(sheet, range(_TOP, rows.stop), 4, steps)
    _colour_blanks(sheet, styles, range(_TOP, rows.stop), 3)


def _ratings(sheet: Worksheet, styles: Styles, criteria: Criteria, language: Language) -> None:
    headings = Text("Criterion", "指标"), Text("Importance", "重要性评分"), Text("Comments", "修改意见")
    _headings(sheet, styles, language, _GROUP, *headings)
    rows = range(_TOP, _TOP)
    for parent in (one for one in (criteria.root, *criteria.all) if one.children):
        rows = range(rows.stop, rows.stop + len(parent.children))
        _group(sheet, styles, rows, parent, language)
        for row, child in zip(rows, parent.children, strict=True):
            for column, value in enumerate((child.name, None, None), 1):
                put(sheet, row, column, value, styles.choice if column == 2 else styles.text)
    steps = [f"{step} {IMPORTANCE[step].to(language)}" for step in IMPORTANCE.spellings]
    offer(sheet, range(_TOP, rows.stop), 2, steps)
    _colour_blanks(sheet, styles, range(_TOP, rows.stop), 2)
    about = range(rows.stop + 1, rows.stop + 2 + len(GROUNDS))
    put(sheet, about[0], 0, Text("About you", "专家自评").to(language), styles.key)
    influence = Text("Influence of each ground", "各判断依据的影响")
    put_merged(sheet, about[1:], range(1), influence.to(language), styles.key)
    for row, key in zip(about, ("cs", *GROUNDS), strict=True):
        put(sheet, row, 1, QUESTIONS[key].to(language), styles.text)
        put(sheet, row, 2, None, styles.choice)
        offer(sheet, range(row, row + 1), 2, answers_to(key).written(language))
    _colour_blanks(sheet, styles, about, 2)


def _colour_blanks(sheet: Worksheet, styles: Styles, rows: range, column: int) -> None:
    if rows:
        sheet.conditional_format(rows[0], column, rows[-1], column, {"type": "blanks", "format": styles.open})
