"""Webhooks, to a receiver on loopback, and retention."""

import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import pytest
from standardwebhooks import Webhook

from tests.news import ITEMS, logged, sample, send, stories
from tests.stream import until
from verifier.chores import doing_chores
from verifier.errors import VerifierError
from verifier.lifecycle.retention import apply_retention
from verifier.model.decision import Decision
from verifier.settings import Settings
from verifier.webhooks import WebhookSender

SECRET = "whsec_" + "c2VjcmV0" * 4


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            message = Webhook(SECRET).verify(body, dict(self.headers))
            server.sizes.append(len(body))
            status = server.statuses.pop(0) if server.statuses else 204
            server.calls.append((status, self.headers["webhook-id"], message["data"]))
            self.send_response(status)
            self.send_header("location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.statuses, server.sizes = [], [], []
        server.url = url = f"http://127.0.0.1:{server.server_port}/hook?token=hush"
        server.settings = Settings.load(webhooks={"portal": {"url": url, "secret": SECRET}})
        server.seqs = lambda: [
            e["seq"] for status, _, data in server.calls if status == 204 for e in data
        ]
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_the_log_arrives_signed_and_in_order_through_failures_and_a_restart(
    ingest, store, receiver, caplog
):
    send(ingest, *ITEMS)
    receiver.statuses.append(500)
    with doing_chores(store, receiver.settings):
        until(lambda: len(receiver.seqs()) == len(logged(store)))
    send(ingest, {"id": "fire-leeds-photo", "status": "canceled"})
    with doing_chores(store, receiver.settings), doing_chores(store, receiver.settings):
        until(lambda: len(receiver.seqs()) >= len(logged(store)))
    assert receiver.seqs() == [event.seq for event in logged(store)]
    assert receiver.calls[0][1] == receiver.calls[1][1] != receiver.calls[2][1]
    assert "status 500" in caplog.text and "hush" not in caplog.text


def test_a_repeat_keeps_its_id_calls_stay_small_and_410_ends_them(ingest, store, receiver):
    hook = {"url": receiver.url, "secret": "whsec_" + "bmV3bmV3" * 4, "previous_secret": SECRET}
    sender = WebhookSender("portal", Settings(webhooks={"portal": hook}).webhooks["portal"], store)
    send(ingest, "fire-leeds-1")
    receiver.statuses += [500, 204, 204, 204, 410]
    with httpx2.Client() as client, pytest.raises(httpx2.HTTPStatusError):
        sender.step(client)
    send(ingest, *ITEMS)
    sender.run(threading.Event())
    assert len(receiver.calls) == 5 and receiver.calls[0][1:] == receiver.calls[1][1:]
    assert max(receiver.sizes) < 20_000 < sum(receiver.sizes)


def test_a_redirect_is_a_failure_and_a_call_that_is_too_large_is_halved(ingest, store, receiver):
    send(ingest, *ITEMS, sample("fire-leeds-1", id="secret", embargoed_until="2999-01-01"))
    sender = WebhookSender("portal", receiver.settings.webhooks["portal"], store)
    receiver.statuses += [307, 413]
    with httpx2.Client() as client:
        for _ in range(2):
            with pytest.raises(httpx2.HTTPStatusError):
                sender.step(client)
        assert sender.step(client)
    first, again, halved = (len(data) for *_, data in receiver.calls)
    assert first == again and halved == first // 2


def test_a_weak_secret_is_refused_without_being_shown():
    with pytest.raises(VerifierError, match=r"webhooks\.portal\.secret") as error:
        Settings.load(webhooks={"portal": {"url": "https://example.org", "secret": "hunter2"}})
    assert "hunter2" not in str(error.value)


def test_nothing_goes_by_itself_unless_a_setting_says_so(ingest, store, monkeypatch):
    def failed():
        return [e for e in logged(store) if isinstance(e, Decision) and not (e.passed or e.gate)]

    now = time.time()
    send(ingest, "fire-leeds-1", "fire-bristol-1", sample("ferry-bergen-1", published=now))
    monkeypatch.setattr(time, "time", lambda: now + 2 * 86_400)
    apply_retention(store, Settings())
    apply_retention(store, Settings(keep_failed_days=3))
    assert failed() and len(stories(store)) == 3
    apply_retention(store, Settings(keep_failed_days=1))
    assert not failed()
    apply_retention(store, Settings(keep_text_days=3))
    assert stories(store) == [{"ferry-bergen-1"}]
