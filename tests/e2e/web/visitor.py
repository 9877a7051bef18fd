"""Someone at a real browser, who finds things by the words on the page."""

import json
import re
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 375, "height": 740}
PATIENCE = 60_000
_STORED = """async () => [
    ...(await indexedDB.databases()).map(({name}) => name),
    ...Object.keys({...localStorage, ...sessionStorage}).filter((name) => name !== "edcem-language"),
]"""
_CARRY = """(files) => {
    const carried = new DataTransfer();
    for (const [name, bytes] of files) carried.items.add(new File([Uint8Array.from(bytes)], name));
    return carried;
}"""


class Visitor:
    def __init__(self, context, site):
        self.site, self.page, self.faults = site, context.new_page(), []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._hear)
        self.page.on("request", self._see)

    def _hear(self, message):
        # A refusal that the page goes on to explain is logged too.
        if message.type == "error" and "/v1/" not in message.location["url"]:
            self.faults.append(message.text)

    def _see(self, request):
        if not request.url.removeprefix("blob:").startswith(self.site.url):
            self.faults.append(f"asked for {request.url}")

    def sign_in(self, institution, key=None):
        self.page.goto(self.site.stack.sign_in_link(key or institution.key))
        expect(self.page.locator(".account")).to_contain_text(institution.name)
        return self

    def open(self, path):
        self.page.goto(f"{self.site.url}/#/{path}")

    @property
    def top(self):
        """The dialog in front, or else the page."""
        dialogs = self.page.locator("dialog[open]")
        return dialogs.last if dialogs.count() else self.page

    def button(self, name, exact=True):
        return self.top.get_by_role("button", name=name, exact=exact)

    def press(self, name, exact=True):
        self.button(name, exact).click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()

    def field(self, label):
        return self.top.get_by_label(label, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def upload(self, name, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.press(name)
        chooser.value.set_files(paths)

    def download(self, name, folder):
        with self.page.expect_download() as download:
            self.press(name)
        path = Path(folder, download.value.suggested_filename)
        download.value.save_as(path)
        return path

    def rows(self, table):
        """The text of each cell that a table with this label shows."""
        lines = self.page.get_by_role("group", name=table, exact=True).locator("tbody tr")
        expect(lines.first).to_be_visible()
        return lines.evaluate_all("lines => lines.map(line => [...line.cells].map(cell => cell.textContent))")

    def drop(self, *paths, onto="main"):
        carried = self.page.evaluate_handle(_CARRY, [[path.name, list(path.read_bytes())] for path in paths])
        self.page.locator(onto).dispatch_event("drop", {"dataTransfer": carried})

    def saved(self):
        """Waits until the draft on the page is on the server."""
        expect(self.page.locator(".saved")).to_have_text(re.compile("Draft saved|草稿已保存"))

    def mend(self, content, text):
        self.top.get_by_role("gridcell", name=content, exact=True).first.click()
        self.page.keyboard.type(f"{text}\n")

    def confirm(self, name):
        """Presses a button, and then its namesake in the dialog that asks."""
        self.press(name)
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def use_scheme(self, scheme, folder):
        """Puts a scheme into the editor, from a file."""
        path = folder / "scheme.json"
        path.write_text(json.dumps(scheme), "utf-8")
        self.press("Use another scheme")
        self.upload("Open a scheme file", path)
        self.sees("Ready:")

    def start_project(self, table, scheme):
        """From the home page to the Scheme step, ready to run."""
        self.upload("Choose a file", table)
        self.follow("Next: the scheme")
        self.use_scheme(scheme, table.parent)
        self.saved()

    def stored(self):
        """The names of all that this browser has stored for the site, but for its language."""
        return self.page.evaluate(_STORED)

    def job(self):
        """The id of the job whose page is open."""
        self.page.wait_for_url("**/#/jobs/**")
        return self.page.url.split("#/jobs/")[1].split("/")[0]

    def read_every_tab(self):
        """The text of each tab of an evaluation's result, after the ranking."""
        texts = []
        for tab in ("Medicines", "Side by side", "Indicators", "What if", "How firm"):
            self.follow(tab)
            expect(self.page.locator("main [aria-current]")).to_have_text(tab)
            texts.append(self.page.locator("main").text_content())
        return texts

    def audit(self):
        """The page has no serious axe finding, and needs no sideways scrolling on a laptop or a phone."""
        expect(self.page.locator(".loading, [aria-busy], .chart:empty")).to_have_count(0)
        found = Axe().run(self.page).response["violations"]
        serious = [
            (rule["id"], rule["nodes"][0]["html"])
            for rule in found
            if rule["impact"] in ("serious", "critical")
        ]
        assert serious == []
        for screen in (PHONE, LAPTOP):
            self.page.set_viewport_size(screen)
            assert self.page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
