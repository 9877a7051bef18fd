"""The system's own Firefox, driven by Marionette. Playwright drives only the builds that it downloads."""

import json
import socket
from contextlib import contextmanager

from tests.e2e.web.visitor import LAPTOP, PATIENCE
from tests.running import start_logged, until

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for a reference to one
_PREFERENCES = {
    "marionette.port": 0,
    "intl.accept_languages": "zh-CN",
    "browser.download.folderList": 2,
    # With no names looked up, it can reach nothing but the test's own server.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}
_WATCH = """
    document.body.dataset.faults = "";
    for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
        addEventListener(type, (event) => {
            document.body.dataset.faults += event.message ?? event.reason ?? event.violatedDirective;
        });
"""


class Firefox:
    def __init__(self, stream, downloads):
        self.stream, self.downloads = stream, downloads
        self._receive()
        self._call("NewSession", timeouts={"implicit": PATIENCE})
        self._call("SetWindowRect", **LAPTOP)

    def _receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def _call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self._receive()
        assert error is None, f"{error['message']}: {parameters}"
        return result.get("value") if isinstance(result, dict) else result

    def finds(self, path):
        """The last match, since dialogs come last."""
        return self._call("FindElement", using="xpath", value=f"({path})[last()]")[_ELEMENT]

    def run(self, script):
        return self._call("ExecuteScript", script=script, args=[])

    def open(self, address):
        for url in ("about:blank", address):
            self._call("Navigate", url=url)
        self.finds("//main//h1")
        self.run(_WATCH)

    def sees(self, text):
        self.finds(f"//body[contains(., '{text}')]")

    def press(self, name):
        named = f"normalize-space() = '{name}' or @aria-label = '{name}' or span/strong = '{name}'"
        self._call(
            "ElementClick",
            id=self.finds(f"(//button | //a | //td[not(*)])[{named}][not(ancestor::*[@inert])]"),
        )

    def type(self, text):
        self._call("ElementSendKeys", id=self._call("GetActiveElement")[_ELEMENT], text=text)

    def choose_file(self, label, path):
        chooser = self.finds(f"//button[normalize-space() = '{label}']/following-sibling::input")
        self._call("ElementSendKeys", id=chooser, text=str(path))

    def rows(self, table):
        self.finds(f"//*[@aria-label = '{table}']//tbody/tr")
        lines = f"document.querySelectorAll('[role=group][aria-label={table}] tbody tr')"
        return self.run(f"return [...{lines}].map(line => [...line.cells].map(cell => cell.textContent))")

    def downloaded(self, pattern):
        def whole():
            files = [path for path in self.downloads.glob(pattern) if path.stat().st_size]
            return not any(self.downloads.glob("*.part")) and files

        return until(whole)[0]

    @property
    def faults(self):
        return self.run("return document.body.dataset.faults")


@contextmanager
def running_firefox(program, folder):
    profile, downloads = folder / "profile", folder / "downloads"
    profile.mkdir()
    downloads.mkdir()
    preferences = _PREFERENCES | {"browser.download.dir": str(downloads)}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines), "utf-8")
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    with start_logged(command, folder / "firefox.log"):
        noted = profile / "MarionetteActivePort"
        port = int(until(lambda: noted.exists() and noted.read_text("utf-8")))
        with (
            socket.create_connection(("127.0.0.1", port)) as connection,
            connection.makefile("rwb") as stream,
        ):
            yield Firefox(stream, downloads)
