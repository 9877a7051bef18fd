"""Typing a hospital's selection table in the page, with no file."""

import zipfile

from playwright.sync_api import expect

# Full marks in the template's order, without the two items of economy.
FULL_MARKS = [5, 5, 2, 2, 2, 2, 2, 2, 4, 2, 5, 12, 10, 3, 5, 2, 1, 1, 1, 3, 3, 3, 1, 1, 1, 3, 3, 1, 1, 1, 1]
SMALL = {
    "id": "medicine",
    "criteria": [
        {"name": "effect", "out_of": 10},
        {"name": "listed", "points": {"A": 3, "B": 1}},
        {"name": "storage", "points": {"room": 3, "light": 1}, "several": "sum", "out_of": 4},
        {"name": "doses", "bands": [{"up_to": 1, "points": 3}, {"points": 1}]},
    ],
}


def paste(field, lines):
    field.evaluate(
        """(field, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        "".join("\t".join(map(str, line)) + "\r\n" for line in lines),
    )


def totals(visitor):
    return visitor.page.locator(".points thead .total")


def start_small(visitor, folder):
    visitor.press("6+1", exact=False)
    visitor.sees("directions to confirm")
    visitor.use_scheme(SMALL, folder)
    visitor.follow("Next: add the data")
    visitor.follow("Type the points here")
    visitor.field("Medicines, one on each line").fill("X\nY")
    visitor.field("Assessors, one on each line").fill("first")
    visitor.press("Start scoring")


def test_two_assessors_go_from_the_template_to_the_brief_report_with_no_file(arrive, hospital, tmp_path):
    visitor = arrive("zh-CN").sign_in(hospital)
    page = visitor.page
    visitor.press("快速指南", exact=False)
    visitor.field("药品名称（每行一个）").fill("甲片\n乙片")
    visitor.field("评价人（每行一位）").fill("评价人一\n评价人二")
    visitor.press("开始评分")

    # Both give full marks, except that 乙片 has half of them on the first 13 items: 90 and 62.5.
    points = [(marks, marks / 2 if at < 13 else marks) for at, marks in enumerate(FULL_MARKS)]
    paste(visitor.field("甲片的药理作用"), [*points[:25], (4, 2), (2, 2), *points[25:]])
    expect(totals(visitor)).to_have_text(["95/100", "72.5/100"])
    visitor.field("填写依据").check()
    visitor.field("甲片的指南推荐的依据").fill("虚构指南，I 级推荐")
    visitor.audit()

    visitor.press("评价人二")
    expect(visitor.field("甲片的药理作用")).to_have_value("")
    paste(visitor.field("甲片的药理作用"), [*points[:25], (4, 2), (2, 2), *points[25:]])
    visitor.field("甲片的药理作用").fill("3")
    visitor.field("甲片的药理作用").press("Enter")
    page.keyboard.type("4")
    expect(totals(visitor)).to_have_text(["92/100", "72.5/100"])
    visitor.press("分歧（2）")
    assert [row[0] for row in visitor.rows("分歧")] == ["药理作用", "体内过程"]
    visitor.field("甲片的药理作用的裁定").fill("4.5")
    visitor.sees("评分已填写完整")
    visitor.audit()

    visitor.press("开始评价")
    table = {row[0]: row[1:] for row in visitor.rows("评分明细")}
    assert table["药学特性"] == ["28", "27", "14"]
    assert table["经济性"] == ["10", "5", "10"]
    assert table["总分"] == ["100", "94", "72.5"]
    assert "27/28" in visitor.rows("排名")[0]
    visitor.audit()
    visitor.follow("评价人一致性")
    assert [row[1:] for row in visitor.rows("分歧所在")] == [
        ["药理作用", "5", "3", "4.5"],
        ["体内过程", "5", "4", "—"],
    ]
    visitor.audit()

    visitor.press("下载报告")
    expect(visitor.field("详略").locator(":checked")).to_contain_text("简要报告")
    with zipfile.ZipFile(visitor.download("下载", tmp_path)) as report:
        words = report.read("word/document.xml").decode()
    assert "甲片" in words
    assert "虚构指南，I 级推荐" in words


def test_labels_and_bands_earn_their_points_and_all_is_there_after_a_reload(visitor, tmp_path):
    start_small(visitor, tmp_path)
    visitor.field("effect of X").fill("７")
    visitor.field("listed of X").select_option(label="A (3)")
    visitor.press("storage of X")
    visitor.field("room").check()
    visitor.field("light").check()
    visitor.press("Done")
    visitor.field("doses of X").fill("2")
    expect(totals(visitor)).to_have_text(["15/20", "0/20"])
    visitor.saved()
    visitor.page.reload()
    expect(totals(visitor)).to_have_text(["15/20", "0/20"])


def test_points_above_the_full_marks_are_marked_and_not_added(visitor, tmp_path):
    start_small(visitor, tmp_path)
    visitor.field("effect of Y").fill("11")
    expect(visitor.field("effect of Y")).to_have_attribute("aria-invalid", "true")
    expect(totals(visitor)).to_have_text(["0/20", "0/20"])
    visitor.field("effect of X").focus()
    visitor.press("Put right")
    expect(visitor.field("effect of Y")).to_be_focused()


def test_a_medicine_keeps_its_points_when_it_is_renamed(visitor, tmp_path):
    start_small(visitor, tmp_path)
    visitor.field("effect of Y").fill("6")
    visitor.press("Medicines and assessors")
    visitor.field("Name").nth(1).fill("x")
    visitor.press("Save")
    visitor.sees("is named twice")
    visitor.field("Name").nth(1).fill("Z")
    visitor.press("Save")
    expect(visitor.field("effect of Z")).to_have_value("6")


def test_running_with_empty_cells_asks_first(visitor, tmp_path):
    start_small(visitor, tmp_path)
    for name, text in (("effect of X", "7"), ("doses of X", "1")):
        visitor.field(name).fill(text)
    visitor.field("listed of X").select_option(label="B (1)")
    visitor.press("storage of X")
    visitor.field("room").check()
    visitor.press("Done")
    visitor.press("Run the evaluation")
    visitor.sees("Run with 4 empty cells?")
    visitor.press("Run")
    assert visitor.rows("Points by item")[-2] == ["Total, out of 100", "100", "70", "Gap 15"]
    visitor.press("Edit and run again")
    visitor.follow("Back")
    expect(totals(visitor)).to_have_text(["14/20", "0/20"])
