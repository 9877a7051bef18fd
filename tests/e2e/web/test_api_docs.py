from playwright.sync_api import expect

from edcem.examples import example_files


def test_the_docs_page_sends_a_job_offline_under_the_strict_policy(arrive, site):
    page, example = arrive().page, example_files()
    page.goto(f"{site.url}/docs")
    page.click("button.authorize")
    page.fill("#auth-bearer-value", site.north.key)
    for button in (".modal-btn.authorize", ".btn-done", ".opblock-summary", ".try-out__btn"):
        page.click(button)
    for role in ("data", "scheme"):
        file = {"name": example[role].name, "mimeType": "text/plain", "buffer": example[role].content}
        page.set_input_files(f"[data-property-name={role}] input[type=file]", file)
    page.click("button.execute")
    expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("202")
