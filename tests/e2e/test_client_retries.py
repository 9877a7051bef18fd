"""The client against a scripted server on loopback."""

import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import orjson
import pytest

from edcem.client import Client, ServerError
from edcem.files import File
from edcem.problems import InputError

PROBLEM = {"Content-Type": "application/problem+json"}
ACCEPTED = (202, {}, {"id": "j", "status": "queued"})
SUCCEEDED = (200, {}, {"id": "j", "status": "succeeded"})
HANG_UP = None


def refusal(status, code, **headers):
    return status, PROBLEM | headers, {"code": code, "detail": code}


class Scripted(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append((self.path, self.headers))
        if step := self.server.script.pop(0):
            status, headers, body = step
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(orjson.dumps(body))

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    with ExitStack() as held:

        def start(*script):
            server = held.enter_context(HTTPServer(("127.0.0.1", 0), Scripted))
            server.script, server.calls, server.url = (
                list(script),
                [],
                f"http://127.0.0.1:{server.server_port}",
            )
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            held.callback(server.shutdown)
            return server

        yield start


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(time, "sleep", (asked := []).append)
    return asked


def test_it_waits_as_long_as_it_is_told_and_keeps_its_idempotency_key(serve, pauses):
    server = serve(
        refusal(429, "too-many-jobs", **{"Retry-After": "7"}),
        refusal(503, "server-full", **{"Retry-After": "soon"}),
        (502, {}, "from a proxy"),
        HANG_UP,
        ACCEPTED,
    )
    reasons = []
    with Client(server.url, "key", on_retry=reasons.append) as client:
        assert client.submit("evaluation", data=[]).id == "j"
    assert 7 < pauses[0] < 8
    assert max(pauses[1:]) < 1
    assert [reason.en for reason in reasons[:2]] == ["too-many-jobs", "server-full"]
    assert len({headers["Idempotency-Key"] for _, headers in server.calls}) == 1


def test_it_gives_up_when_told_to_wait_past_its_patience(serve, pauses):
    server = serve(refusal(503, "server-full", **{"Retry-After": "60"}))
    with Client(server.url, "key", patience=10) as client, pytest.raises(ServerError) as error:
        client.job("j")
    assert (error.value.code, pauses) == ("server-full", [])


def test_a_job_that_the_server_lost_is_sent_again_under_the_same_key(serve):
    file = (200, {"Content-Disposition": "attachment; filename*=UTF-8''..%2F%E6%8A%A5%E5%91%8A.html"}, 1)
    server = serve(ACCEPTED, refusal(404, "not-found"), ACCEPTED, SUCCEEDED, file)
    with Client(server.url, "key") as client:
        assert client.run("report", data=[]) == File("报告.html", b"1")
    assert server.calls[0][1]["Idempotency-Key"] == server.calls[2][1]["Idempotency-Key"]


def test_it_does_not_spin_when_the_server_will_not_hold_the_call(serve, pauses):
    server = serve((200, {}, {"id": "j", "status": "running"}), SUCCEEDED)
    with Client(server.url, "key") as client:
        assert client.wait("j").status == "succeeded"
    assert len(pauses) == 1


def test_the_key_follows_no_redirect_location_or_proxy(serve, monkeypatch):
    other = serve(SUCCEEDED)
    monkeypatch.setenv("http_proxy", other.url)
    server = serve((202, {"Location": other.url}, ACCEPTED[2]), (307, {"Location": other.url}, ""))
    with Client(server.url, "key") as client, pytest.raises(ServerError, match="points to"):
        client.run("evaluation", data=[])
    assert other.calls == []


def test_an_id_stays_within_its_route_under_the_servers_prefix(serve):
    server = serve(SUCCEEDED)
    with Client(f"{server.url}/edcem/", "key") as client:
        client.job("../models?x")
    assert server.calls[0][0] == "/edcem/v1/jobs/..%2Fmodels%3Fx"


def test_another_kind_of_server_is_named_as_such(serve):
    with (
        Client(serve((200, {}, "a page")).url, "key") as client,
        pytest.raises(ServerError, match="not as edcem"),
    ):
        client.job("j")


@pytest.mark.parametrize(
    ("server", "key", "hint"),
    [
        ("", "key", "EDCEM_SERVER"),
        ("127.0.0.1:8000", "key", "not an http"),
        ("http://127.0.0.1", "", "EDCEM_KEY"),
        ("http://127.0.0.1", "a\nb", "EDCEM_KEY"),
    ],
)
def test_a_missing_or_mistyped_setting_is_named(server, key, hint, monkeypatch):
    monkeypatch.delenv("EDCEM_SERVER", raising=False)
    monkeypatch.delenv("EDCEM_KEY", raising=False)
    with pytest.raises(InputError, match=hint):
        Client(server, key)
