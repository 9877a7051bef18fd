"""Whatever is wrong with a table, the page offers a way on."""

import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.e2e.web.workbooks import HEADERS, NAMES, ROWS, messy_workbook, write_csv

ENTER_THAT_CONFIRMS_PINYIN = """input => input.dispatchEvent(
    new KeyboardEvent("keydown", {key: "Enter", keyCode: 229, bubbles: true})
)"""


@pytest.fixture
def mended(visitor, tmp_path):
    """Someone who has mended one of the two bad cells of the messy workbook."""
    visitor.upload("Choose a file", messy_workbook(tmp_path / "messy.xlsx"))
    visitor.mend("#DIV/0!", "16.4")
    visitor.sees("1 problem to put right")
    return visitor


def test_equal_bad_cells_are_mended_at_once(visitor, tmp_path):
    rows = [[f"M{number}", "<0.5" if number % 4 == 0 else number] for number in range(1, 41)]
    visitor.upload("Choose a file", write_csv(tmp_path / "limits.csv", rows, ["medicine", "level"]))
    expect(visitor.page.locator(".problems li")).to_have_count(1)
    visitor.press('Mend 10 cells of "<0.5"')
    visitor.field("New content").fill("0.25")
    visitor.press("Mend")
    visitor.sees("Every cell can be read")
    visitor.press("10 changes")
    assert visitor.rows("Changes") == [["B5, B9, B13, B17, B21, B25… (10 cells)", "0.25", "Undo"]]
    visitor.audit()


def test_a_row_is_left_out_and_put_back(mended):
    mended.press("Leave out row 6")
    mended.sees("5 rows × 7 columns")
    mended.sees("Every cell can be read")
    mended.press("2 changes")
    mended.press("Undo row 6")
    mended.press("Done")
    expect(mended.page.locator("td[aria-invalid]")).to_have_text(["3～4次"])


def test_a_dropped_file_asks_before_it_takes_the_place_of_a_mended_one(mended, tmp_path):
    other = write_csv(tmp_path / "other.csv", ROWS[:4])
    mended.drop(other)
    mended.sees("The 1 change that you made to this one will be lost")
    mended.press("Cancel")
    expect(mended.page.locator("td.mended")).to_have_text(["16.4"])
    mended.drop(other)
    mended.sees("Use another table?")
    mended.press("Go on")
    mended.sees("4 rows × 7 columns")


def test_the_enter_that_confirms_pinyin_leaves_the_cell_open(mended):
    mended.page.get_by_role("gridcell", name=NAMES[0]).click()
    mended.field("A4").evaluate(ENTER_THAT_CONFIRMS_PINYIN)
    expect(mended.field("A4")).to_be_focused()


def test_a_table_that_is_turned_after_the_scheme_was_edited_can_be_drafted_again(visitor, tmp_path):
    rows = [[name, *row[1:3], row[4]] for name, row in zip(NAMES, ROWS, strict=True)]
    visitor.upload("Choose a file", write_csv(tmp_path / "a.csv", rows, [*HEADERS[:3], HEADERS[4]]))
    visitor.follow("Next: the scheme")
    visitor.button("Higher", exact=False).first.click()
    visitor.follow("Back")
    visitor.press("Layout")
    visitor.field("Turn the table").select_option("Yes: one column each")
    visitor.press("Read it again")
    visitor.press("Draft from the table")
    visitor.sees("Draft the scheme again?")
    visitor.press("Draft from the table")
    visitor.sees("Every cell can be read")
    visitor.follow("Next: the scheme")
    expect(visitor.field(f"Weight of {NAMES[0]}")).to_be_visible()


ASSESSED = {"id": "medicine", "assessor": "assessor", "criteria": [{"name": "efficacy", "out_of": 10}]}
BY_ASSESSOR, FIRST_ASSESSOR = ["medicine", "assessor", "efficacy"], [["M1", "A", 8], ["M2", "A", 4]]


def test_each_assessor_may_bring_a_file(visitor, tmp_path):
    bad = write_csv(tmp_path / "bad.csv", [["M1", "B", "#DIV/0!"], ["M2", "B", 5]], BY_ASSESSOR)
    second = write_csv(tmp_path / "second.csv", [["M1", "B", 6], ["M2", "B", 5]], BY_ASSESSOR)
    visitor.start_project(write_csv(tmp_path / "first.csv", FIRST_ASSESSOR, BY_ASSESSOR), ASSESSED)
    visitor.follow("Back")
    visitor.upload("Add another assessor's file", bad)
    expect(visitor.page.locator(".problems")).to_contain_text("bad · C2")
    expect(visitor.page.locator("td[aria-invalid]")).to_have_count(0)
    visitor.press("Remove bad.csv")
    visitor.sees("Every cell can be read")
    visitor.upload("Add another assessor's file", second)
    visitor.sees("first.csv, second.csv")
    visitor.follow("Next: the scheme")
    visitor.press("Run the evaluation")
    assert [(row[1], float(row[2])) for row in visitor.rows("Ranking")] == [("M1", 70), ("M2", 45)]


def test_with_a_sheet_for_each_assessor_no_change_is_offered(visitor, tmp_path):
    book = openpyxl.Workbook()
    for sheet, points in ((book.active, "#DIV/0!"), (book.create_sheet(), 6)):
        for row in (["medicine", "efficacy"], ["M1", points], ["M2", 4]):
            sheet.append(row)
    book.save(tmp_path / "sheets.xlsx")
    visitor.start_project(write_csv(tmp_path / "first.csv", FIRST_ASSESSOR, BY_ASSESSOR), ASSESSED)
    visitor.follow("Back")
    visitor.upload("Another file", tmp_path / "sheets.xlsx")
    visitor.sees("Make any change in the file itself")
    visitor.page.locator("td[aria-invalid]").click()
    visitor.page.keyboard.type("7\n")
    expect(visitor.page.locator("td[aria-invalid]")).to_have_text("#DIV/0!")
    expect(visitor.button(re.compile("Mend|Leave out|change"))).to_have_count(0)
    visitor.audit()


def test_a_second_assessors_file_takes_the_place_of_changes_only_with_consent(visitor, tmp_path):
    visitor.start_project(write_csv(tmp_path / "first.csv", FIRST_ASSESSOR, BY_ASSESSOR), ASSESSED)
    visitor.follow("Back")
    visitor.mend("8", "9")
    visitor.sees("1 change")
    second = write_csv(tmp_path / "second.csv", [["M1", "B", 6], ["M2", "B", 5]], BY_ASSESSOR)
    visitor.upload("Add another assessor's file", second)
    visitor.sees("The 1 change that you made to this one will be lost.")
    visitor.press("Go on")
    visitor.sees("first.csv, second.csv")
    visitor.sees("Every cell can be read")
