"""With no training worker, jobs stay unfinished for as long as a test looks at them."""

import pytest
from playwright.sync_api import expect

from tests.e2e.web.workbooks import SCHEME, messy_workbook, write_csv
from tests.running import running_site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("halted"), stages=("preprocessing",)) as running:
        yield running


def test_a_running_job_shows_its_stage_after_a_reload_and_can_be_cancelled(visitor):
    visitor.press("See a finished evaluation", exact=False)
    visitor.job()
    visitor.page.reload()
    expect(visitor.page.locator(".stages .done")).to_have_text(["Reading the table and filling gaps"])
    expect(visitor.page.locator(".stages [aria-current]")).to_contain_text("Learning")
    visitor.audit()
    visitor.press("Cancel")
    visitor.sees("The job was cancelled.")


def test_a_running_batch_shows_how_many_tables_have_ended(visitor, hospital, tmp_path):
    tables = [write_csv(tmp_path / "good.csv"), messy_workbook(tmp_path / "bad.xlsx")]
    batch = hospital.client.submit_files(tables, scheme=SCHEME)
    visitor.open(f"batches/{batch.id}")
    bar = visitor.page.get_by_role("progressbar")
    expect(bar).to_have_js_property("position", 0.5)
    visitor.press("Cancel")
    assert [row[2] for row in visitor.rows("Jobs")] == ["Cancelled", "Failed"]
