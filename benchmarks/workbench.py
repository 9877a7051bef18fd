"""What someone at a real browser waits for after pressing Run."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks.inputs import save_evaluation
from benchmarks.measuring import Row
from tests.e2e.web.visitor import LAPTOP, PATIENCE, Visitor
from tests.running import running_site

RUNS = 4
# What each stage puts on the page.
STAGES = {
    "the ranking": '[aria-label="Ranking"] tbody tr',
    "the intervals": '[aria-label="Ranking"] .range',
    "everything": "main nav.tabs:not([inert])",
}
# Presses the button, and gives the seconds until the first frame that holds each selector.
_TIMING = """(button, selectors) => {
    const start = performance.now();
    const shown = async (selector) => {
        do await new Promise(requestAnimationFrame); while (!document.querySelector(selector));
        return (performance.now() - start) / 1000;
    };
    button.click();
    return Promise.all(selectors.map(shown));
}"""


def rows() -> Iterator[Row]:
    expect.set_options(timeout=PATIENCE)
    with (
        tempfile.TemporaryDirectory() as name,
        running_site(Path(name)) as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        visitor = Visitor(browser.new_context(viewport=LAPTOP, locale="en-GB"), site).sign_in(site.north)
        for items in (50, 500):
            data, scheme = save_evaluation(Path(name), "5% gaps", items, 60, errors=True)
            visitor.open("")
            visitor.start_project(data, json.loads(scheme.read_bytes()))
            draft, runs = visitor.page.url, []
            for _ in range(RUNS):
                visitor.page.goto(draft)
                visitor.sees("Ready:")
                runs.append(visitor.button("Run the evaluation").evaluate(_TIMING, list(STAGES.values())))
            *early, whole = map(min, zip(*runs, strict=True))
            for stage, seconds in zip(STAGES, early, strict=False):
                yield Row(
                    f"In a browser, Run to {stage}", f"{items}×60", seconds, "everything", whole, via="HTTP"
                )
            yield Row("In a browser, Run to everything", f"{items}×60", whole, via="HTTP")
