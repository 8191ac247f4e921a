import base64
import gzip
import logging
import threading
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import pytest

from tests.readers.samples import RSS, brief, items, rss
from verifier.errors import VerifierError
from verifier.readers import Record, Refusal, fetching, polling
from verifier.readers.polling import fetch_once, follow, is_url


class Publisher(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.feed = RSS
        self.requests: list[Handler] = []
        self.not_modified = threading.Event()
        self.closing = threading.Event()


class Handler(BaseHTTPRequestHandler):
    server: Publisher

    def do_GET(self) -> None:
        self.server.requests.append(self)
        etag = f'"{hash(self.server.feed)}"'
        match self.path.split("/")[1]:
            case "feed" if self.headers["If-None-Match"] == etag:
                self.answer(304, {})
                self.server.not_modified.set()
            case "feed":
                self.answer(200, {"ETag": etag}, self.server.feed.encode())
            case "unconditional":
                self.answer(200, {}, self.server.feed.encode())
            case "moved":
                self.answer(301, {"Location": "/feed/secret"})
            case "loop":
                self.answer(302, {"Location": "/loop"})
            case "busy":
                self.answer(429, {"Retry-After": "900"})
            case "huge":
                self.answer(200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 2_000_000))
            case "trickle":
                with suppress(OSError):
                    self.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
                    while not self.server.closing.wait(0.05):
                        self.wfile.write(b".")
            case _:
                self.answer(500, {})

    def answer(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the test's output quiet."""


@pytest.fixture
def publisher(monkeypatch: pytest.MonkeyPatch) -> Iterator[Publisher]:
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_a_fetched_feed_equals_a_saved_one_and_its_links_are_left_alone(
    publisher: Publisher,
) -> None:
    publisher.feed = RSS.replace("https://img.gazette.test", publisher.url)
    outcomes = fetch_once([f"{publisher.url}/feed"])
    assert [o.item for o in outcomes if isinstance(o, Record)] == items(publisher.feed)
    assert [request.path for request in publisher.requests] == ["/feed"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("broken", "answered 500"),
        ("loop", "redirects more than 5 times"),
        ("huge", "larger than the limit"),
        ("trickle", "no complete answer"),
    ],
)
def test_a_failure_names_its_cause(
    publisher: Publisher, monkeypatch: pytest.MonkeyPatch, path: str, cause: str
) -> None:
    monkeypatch.setattr(fetching, "MAX_BYTES", 100_000)
    if path == "trickle":
        monkeypatch.setattr(fetching, "TIMEOUT", 0.3)
    [refusal] = fetch_once([f"{publisher.url}/{path}"])
    assert isinstance(refusal, Refusal)
    assert cause in refusal.cause


def test_secrets_reach_the_server_and_nothing_else(
    publisher: Publisher, caplog: pytest.LogCaptureFixture
) -> None:
    caplog.set_level(logging.DEBUG)
    url = publisher.url.replace("//", "//ann:secret@")
    outcomes = list(fetch_once([f"{url}/broken/secret", f"{url}/moved/secret?key=secret"]))
    assert [type(outcome) for outcome in outcomes] == [Refusal, Record, Record, Record]
    assert "secret" not in f"{outcomes}{caplog.text}"
    basic = f"Basic {base64.b64encode(b'ann:secret').decode()}"
    assert {request.headers["Authorization"] for request in publisher.requests} == {basic}


def test_following_brings_changes_only_and_waits_for_no_other_feed(publisher: Publisher) -> None:
    stop = threading.Event()
    batches = follow(
        [f"{publisher.url}/trickle", f"{publisher.url}/feed"], interval=0.02, stop=stop
    )
    changes = filter(None, islice(batches, 20))
    assert brief(next(changes)) == [item.id for item in items(RSS)]
    assert publisher.not_modified.wait(20)
    assert next(batches) == []
    publisher.feed = rss("<title>Ferry sails again</title><guid>8</guid>")
    assert brief(next(changes)) == ["gazette.test:8"]
    stop.set()
    assert list(batches) == []


def test_an_unchanged_body_is_no_news(publisher: Publisher) -> None:
    [feed] = polling._feeds([f"{publisher.url}/unconditional"], dict, repr)
    assert [len(feed.fetch()) for _ in range(4)] == [3, 0, 0, 0]


def test_failures_back_off(publisher: Publisher) -> None:
    broken, busy = polling._feeds([f"{publisher.url}/broken", f"{publisher.url}/busy"], dict, repr)
    pauses = []
    for _ in range(4):
        broken.fetch()
        pauses.append(broken.pause(300))
    assert all(
        1 <= p / least <= 1.2 for p, least in zip(pauses, [600, 1200, 2400, 3600], strict=True)
    )
    busy.fetch()
    assert 900 <= busy.pause(60) <= 1080


def test_addresses() -> None:
    assert is_url("HTTPS://gazette.test/feed")
    assert not is_url("http-log.jsonl")
    with pytest.raises(VerifierError, match="feed 1 is not a valid") as raised:
        fetch_once(["http://ann:secret@/feed"])
    assert "secret" not in str(raised.value)
