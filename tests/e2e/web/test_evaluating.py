"""From a workbook to a report."""

import re

import docx
import openpyxl
import pytest
from playwright.sync_api import expect

import edcem
from tests.e2e.web.workbooks import HEADERS, NAMES, ROWS, SCHEME, messy_workbook, ranking_of, write_csv


def test_a_newcomer_gets_from_a_messy_workbook_to_a_word_report(arrive, hospital, tmp_path):
    visitor = arrive("zh-CN").sign_in(hospital)
    page = visitor.page
    visitor.audit()
    visitor.upload("选择文件", messy_workbook(tmp_path / "止咳药.xlsx"))
    expect(page.locator("td[aria-invalid]")).to_have_text(["3～4次", "#DIV/0!"])
    visitor.sees("第 10 行“平均”")
    visitor.audit()

    visitor.press("修改 F6")
    page.keyboard.type("3\n")
    visitor.sees("有 1 个问题需要处理")
    page.get_by_role("gridcell", name="#DIV/0!").click()
    page.keyboard.type("16.4\n")
    visitor.sees("所有单元格均可识别")

    visitor.follow("下一步：评价方案")
    visitor.press("开始评价")
    visitor.sees("还有 6 项指标的方向待确认")
    expect(visitor.button("越高越好").first).to_be_focused()
    visitor.audit()
    directions = {
        "不良反应发生率": "越低",
        "总有效率": "越高",
        "日均费用": "越低",
        "每日次数": "越低",
        "医保目录": "是",
    }
    for indicator, better in directions.items():
        page.get_by_role("group", name=f"{indicator}的方向").get_by_role("button", name=better).click()
    visitor.press("确认")
    visitor.field("安全性的权重").fill("2")
    expect(page.locator(".outline .group .meter")).to_have_text(["50.0%", "25.0%", "25.0%"])

    visitor.saved()
    page.reload()
    visitor.sees("方案已就绪，共 6 项指标")
    visitor.press("开始评价")

    def indicator(name, kind, better):
        return {"name": name, "kind": kind, "better": better}

    groups = {
        "安全性": [indicator("不良反应发生率", "continuous", "lower")],
        "有效性": [indicator("总有效率", "continuous", "higher"), {"name": "证据等级", "order": list("ABC")}],
        "经济与便利": [
            indicator("日均费用", "continuous", "lower"),
            indicator("每日次数", "discrete", "lower"),
            indicator("医保目录", "discrete", "higher"),
        ],
    }
    criteria = [
        {"name": name, "weight": 1 + (name == "安全性"), "criteria": own} for name, own in groups.items()
    ]
    expected = ranking_of(
        edcem.evaluate(write_csv(tmp_path / "clean.csv"), {"id": "药品名称", "criteria": criteria})
    )
    assert [row[:3] for row in visitor.rows("排名")] == expected
    expect(page.locator(".conclusion")).to_contain_text(expected[0][1])
    visitor.audit()

    visitor.press("下载报告")
    visitor.field("标题（选填）").fill("止咳药遴选报告")
    visitor.audit()
    report = docx.Document(visitor.download("下载", tmp_path))
    assert "止咳药遴选报告" in [paragraph.text for paragraph in report.paragraphs]
    assert set(NAMES) <= {cell.text for table in report.tables for row in table.rows for cell in row.cells}

    visitor.follow("止咳药")
    assert [row[:3] for row in visitor.rows("运行记录")] == [["第 1 次运行 ", "综合评价", "止咳药.xlsx"]]
    visitor.audit()


def test_pasted_cells_are_mended_by_keyboard_alone_and_the_change_can_be_undone(visitor):
    page, keys = visitor.page, visitor.page.keyboard
    rows = [HEADERS, ROWS[0], [*ROWS[1][:4], "<9", *ROWS[1][5:]], *ROWS[2:]]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate(
        "text => navigator.clipboard.writeText(text)", "\r\n".join("\t".join(map(str, row)) for row in rows)
    )
    visitor.sees("Drop your table of medicines here")
    keys.press("Control+V")
    visitor.sees("1 problem to put right")
    grid = page.get_by_role("grid")
    for _ in range(12):
        if not grid.evaluate("grid => grid === document.activeElement"):
            keys.press("Tab")
    for key in ("ArrowDown", *["ArrowRight"] * 4):
        keys.press(key)
    expect(page.locator(".cell-note")).to_contain_text("E3")
    keys.type("8.2\n")
    visitor.sees("Every cell can be read")
    expect(grid).to_be_focused()
    keys.type("99")
    keys.press("Escape")
    expect(page.locator("td.mended")).to_have_text(["8.2"])
    visitor.press("1 change")
    visitor.press("Undo E3")
    expect(page.locator("td[aria-invalid]")).to_have_text(["<9"])


def test_a_cell_is_mended_at_its_own_address_where_medicines_run_across(visitor, hospital, tmp_path):
    hospital.client.run("evaluation", data=write_csv(tmp_path / "a.csv"), scheme=SCHEME)
    book = openpyxl.Workbook()
    for line in zip(HEADERS, *ROWS, strict=True):
        book.active.append(line)
    book.active["D5"] = "<21"
    book.save(tmp_path / "across.xlsx")
    visitor.follow("Models")
    visitor.press("Score new medicines")
    visitor.sees("stays as it is")
    visitor.upload("Choose a file", tmp_path / "across.xlsx")
    visitor.page.get_by_role("gridcell", name="<21").click()
    visitor.page.keyboard.type("21\n")
    visitor.sees("Every cell can be read")
    visitor.press("Run the evaluation")
    assert [row[:3] for row in visitor.rows("Ranking")] == ranking_of(
        edcem.evaluate(tmp_path / "a.csv", SCHEME)
    )
    expect(visitor.page.locator(".notice")).to_contain_text("D5")


def test_a_file_that_is_no_table_is_explained_and_can_be_replaced(visitor, tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 not a workbook")
    visitor.upload("Choose a file", tmp_path / "broken.xlsx")
    visitor.sees("The table could not be read")
    expect(visitor.page.get_by_role("alert")).to_contain_text("1 problem to put right")
    visitor.upload("Another file", write_csv(tmp_path / "good.csv"))
    visitor.sees("6 rows × 7 columns")


@pytest.mark.parametrize("path", ["jobs/0123456789abcdef01234567", "nowhere"])
def test_an_address_that_leads_nowhere_says_so(visitor, path):
    visitor.open(path)
    visitor.sees("There is nothing here")


def test_of_two_sheets_that_would_do_the_user_chooses_and_can_choose_again(visitor, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, ROWS), (book.create_sheet("Last year"), ROWS[:3])):
        for row in (HEADERS, *rows):
            sheet.append(row)
    book.save(tmp_path / "years.xlsx")
    visitor.upload("Choose a file", tmp_path / "years.xlsx")
    visitor.sees('Choose one with the option "Layout › Sheet"')
    visitor.press("Sheet")
    visitor.sees("6 rows × 7 columns")
    visitor.press("Layout")
    visitor.field("Sheet").select_option("Last year")
    visitor.press("Read it again")
    visitor.sees("3 rows × 7 columns")


def test_two_files_that_are_dropped_where_one_is_taken_are_refused(visitor, tmp_path):
    paths = [tmp_path / "A.csv", tmp_path / "B.csv"]
    for path in paths:
        path.write_text("id,x\na,1\nb,2\n")
    visitor.drop(*paths, onto=".drop")
    visitor.sees("Drop one file here")


def test_a_dropped_workbook_that_holds_its_scheme_needs_no_editing(visitor, tmp_path):
    path = tmp_path / "both.xlsx"
    edcem.save_scheme(SCHEME, path)
    book = openpyxl.load_workbook(path)
    sheet = book.create_sheet("Data")
    for row in (HEADERS, *ROWS[:2]):
        sheet.append(row)
    book.save(path)
    visitor.drop(path, onto=".drop")
    visitor.sees("2 rows × 7 columns")
    visitor.follow("Next: the scheme")
    visitor.press("Run the evaluation")
    assert [row[:3] for row in visitor.rows("Ranking")] == ranking_of(edcem.evaluate(path))
    assert all("undefined" not in text and "NaN" not in text for text in visitor.read_every_tab())


def test_the_ranking_is_shown_before_the_analysis_has_ended(visitor, tmp_path):
    def still_running(route):
        answer = route.fetch()
        job = answer.json()
        route.fulfill(response=answer, json=job | {"status": "running"} if job["type"] == "analysis" else job)

    visitor.start_project(write_csv(tmp_path / "a.csv"), SCHEME)
    following = re.compile(r"/v1/jobs/\w+(\?wait=.*)?$")
    visitor.page.route(
        following, lambda route: still_running(route) if route.request.method == "GET" else route.fallback()
    )
    visitor.press("Run the evaluation")
    visitor.sees("Testing how firm it is")
    assert [row[:3] for row in visitor.rows("Ranking")] == ranking_of(
        edcem.evaluate(tmp_path / "a.csv", SCHEME)
    )
    visitor.page.unroute_all(behavior="wait")
    visitor.sees("Conclusion")
    visitor.follow("History")
    assert len(visitor.rows("Jobs")) == 1
