import html
import os
import re
import signal
import subprocess
import tomllib
from datetime import UTC, datetime, timedelta

import httpx2
import pytest

from tests.console.serving import ACCOUNTS, client_of, listening, services_of
from tests.news import COMMAND, sample, verifier
from tests.stream import until
from verifier.console.filters import web_address
from verifier.console.settings import ConsoleSettings
from verifier.errors import VerifierError
from verifier.store import StoreUnavailableError

FIRST, PHOTO = "fire-leeds-1", "fire-leeds-photo"
VERDICT = {"seed": FIRST, "candidate": PHOTO, "verdict": "FAILED"}


@pytest.fixture
def guarded(services, engine):
    return client_of(
        services_of(services.store, engine, accounts=ACCOUNTS, allowed_hosts=["desk.test"])
    )


def key(right):
    return {"Authorization": f"Bearer {right}-key"}


def everything_shown(client, word):
    """Every page and answer that could hold an item of the Leeds story."""
    story = client.get("/api/related", params={"id": FIRST}).json()["story"]
    views = (f"/stories/{story}?view={view}" for view in ("near-misses", "actions", "split"))
    pages = ["/stories", f"/stories/{story}", *views, "/review", "/activity", f"/item?id={FIRST}"]
    pages += [f"/pick?item={FIRST}", f"/pick?item={FIRST}&q={word}", f"/search?q={word}"]
    calls = ["/api/stories", f"/api/stories/{story}", f"/api/related?id={FIRST}"]
    calls += ["/api/events?limit=1000", f"/api/search?q={word}"]
    return {path: client.get(path) for path in (*pages, *calls)}


@pytest.mark.parametrize("exposed", [{"host": "0.0.0.0"}, {"allowed_hosts": ["desk.test"]}])
def test_only_loopback_is_served_without_accounts(exposed):
    with pytest.raises(VerifierError, match="without credentials"):
        ConsoleSettings(**exposed).check_exposure()
    ConsoleSettings(**exposed, accounts=ACCOUNTS).check_exposure()


def test_a_made_key_opens_the_server_which_then_stops_cleanly(tmp_path):
    made = verifier("key", "Ana Ruiz", "--right", "reader", cwd=tmp_path)
    secret = made.stderr.split()[-1]
    assert secret not in made.stdout and "restart" in made.stderr
    assert tomllib.loads(made.stdout)["accounts"]["Ana Ruiz"]["rights"] == ["reader"]
    (tmp_path / "verifier.toml").write_text(made.stdout)

    command = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
                assert client.get("/api/stories").status_code == 401
                signed = {"Authorization": f"Bearer {secret}"}
                assert "No stories yet" in client.get("/stories", headers=signed).text
        finally:
            os.kill(server.pid, signal.SIGTERM)
        assert server.wait(60) == 0


def test_each_right_opens_only_its_own_doors(guarded):
    item = sample(PHOTO).model_dump(mode="json")
    for method, path, body, allowed in [
        ("GET", "/api/stories", None, {"reader", "editor", "ops"}),
        ("GET", "/stories", None, {"reader", "editor", "ops"}),
        ("GET", "/metrics", None, {"reader", "editor", "ops"}),
        ("GET", "/review", None, {"editor"}),
        ("POST", "/api/verdicts", VERDICT, {"editor"}),
        ("POST", "/api/items", item, {"sender"}),
        ("POST", "/api/judge", {"seed": FIRST, "candidate": item}, {"reader", "editor", "ops"}),
        ("POST", "/api/judge", {"seed": item | {"id": "x"}, "candidate": item}, set(ACCOUNTS)),
    ]:
        for right in ACCOUNTS:
            status = guarded.request(method, path, json=body, headers=key(right)).status_code
            assert status == (200 if right in allowed else 403), (path, right)
    assert guarded.post("/verdict", data=VERDICT, headers=key("reader")).status_code == 403
    log = guarded.get("/api/events?limit=1000", headers=key("reader")).json()["events"]
    assert [event["editor"] for event in log if event["type"] == "verdict"] == ["editor"]


def test_no_call_of_the_api_works_without_a_key(guarded):
    for path, methods in guarded.get("/api/openapi.json").json()["paths"].items():
        for method in methods:
            assert guarded.request(method, path, headers=key("wrong")).status_code == 401, path


def test_signing_in_leads_back_but_never_away(guarded):
    assert guarded.get("/activity").url.path == "/sign-in"
    assert guarded.post("/sign-in", data={"key": "sender-key"}).status_code == 403
    for back, reached in [("/activity", "/activity"), ("//elsewhere.test", "/"), ("/\\x", "/")]:
        form = {"key": "reader-key", "back": back}
        answer = guarded.post("/sign-in", data=form, follow_redirects=False)
        assert answer.headers["location"] == reached
    assert "HttpOnly" in answer.headers["set-cookie"]
    page = guarded.get("/decision", params={"seed": FIRST, "candidate": PHOTO}).text
    assert "Attached" in page and "Overrule" not in page
    guarded.post("/sign-out")
    assert guarded.get("/stories").url.path == "/sign-in"


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
    ],
)
def test_requests_from_other_sites_change_nothing(client, headers):
    assert client.post("/verdict", data=VERDICT, headers=headers).status_code == 403
    assert client.post("/api/items", content="{}", headers=headers).status_code == 403
    assert PHOTO in client.get("/api/related", params={"id": FIRST}).text


def test_only_our_host_names_are_answered(client, guarded):
    for host, statuses in {
        "localhost:8000": (200, 200),
        "[::1]:8000": (200, 200),
        "desk.test": (400, 200),
        "192.0.2.7:8000": (400, 200),
        "localhost.elsewhere.test": (400, 400),
        "[": (400, 400),
    }.items():
        answers = (each.get("/healthz", headers={"Host": host}) for each in (client, guarded))
        assert tuple(answer.status_code for answer in answers) == statuses, host


def test_the_console_is_alive_while_its_store_is_away(client, services, monkeypatch):
    def away():
        raise StoreUnavailableError("away")

    monkeypatch.setattr(services.store, "reading", away)
    assert [client.get(path).status_code for path in ("/livez", "/healthz")] == [200, 503]


def test_bodies_are_limited_whether_or_not_they_say_their_size(services, engine):
    client = client_of(services_of(services.store, engine, max_body_bytes=2000))
    for path in ("/api/items", "/api/verdicts"):
        assert client.post(path, content=b" " * 2001).status_code == 413
        assert client.post(path, content=iter([b" " * 1500] * 2)).status_code == 413


@pytest.mark.parametrize(
    "hiding", [{"status": "canceled"}, {"embargoed_until": "2999-01-01T00:00:00Z", "version": "2"}]
)
def test_nothing_shows_an_item_once_it_is_hidden(client, hiding):
    story = client.get("/api/related", params={"id": FIRST}).json()["story"]
    secret = sample(PHOTO, id="p2", text=f"Zanzibar Quillfeather looks on. {sample(PHOTO).text}")
    client.post("/api/items", json=secret.model_dump(mode="json"))
    client.post("/api/verdicts", json={"seed": FIRST, "candidate": "p2", "verdict": "PASSED"})
    client.post("/api/rulings", json={"action": "pin", "item": "p2", "story": story})
    assert sum("Quillfeather" in a.text for a in everything_shown(client, "zanzibar").values()) > 6

    client.post("/api/items", json=secret.model_dump(mode="json") | hiding)
    for path, answer in everything_shown(client, "zanzibar").items():
        assert "Quillfeather" not in answer.text and answer.status_code < 500, path
    for path in (
        "/item?id=",
        "/api/items?id=",
        "/api/related?id=",
        f"/decision?seed={FIRST}&candidate=",
    ):
        hidden, unknown = client.get(f"{path}p2"), client.get(f"{path}p3")
        assert (hidden.status_code, hidden.text) == (404, unknown.text.replace("p3", "p2"))


def test_an_embargoed_item_is_not_even_named_until_the_server_releases_it(client, services):
    soon = (datetime.now(UTC) + timedelta(seconds=1)).isoformat()
    for key, until_then in (("secret-slug", "2999-01-01T00:00:00Z"), ("soon", soon)):
        item = sample("fire-leeds-3", id=key, embargoed_until=until_then)
        client.post("/api/items", json=item.model_dump(mode="json"))
    with listening(services):
        until(lambda: client.get("/api/items?id=soon").status_code == 200)
    assert not any("secret-slug" in a.text for a in everything_shown(client, "leeds").values())


def test_item_text_stays_text(client):
    markup = '"><i id=live>'
    labels = dict.fromkeys(("title", "source", "credit", "location", "category"), f"Leeds {markup}")
    links = dict.fromkeys(("url", "thumbnail"), "javascript:void(0)")
    item = sample("fire-leeds-2").model_copy(update={"id": markup, **labels, **links})
    client.post("/api/items", json=item.model_dump(mode="json"))
    client.post("/verdict", data={"seed": FIRST, "candidate": markup, "verdict": "PASSED"})
    answers = [
        *everything_shown(client, "leeds").values(),
        client.get("/item", params={"id": markup}),
    ]
    answers.append(client.get("/decision", params={"seed": FIRST, "candidate": markup}))
    pages = [answer.text for answer in answers if "html" in answer.headers["content-type"]]
    assert not any("<i id" in page or "javascript:" in page for page in pages)
    assert sum(markup in html.unescape(page) for page in pages) > 4


@pytest.mark.parametrize(
    "url", ["javascript:void(0)", "data:text/html,x", "//x.test", " http://x", "http:x"]
)
def test_only_web_addresses_become_links(url):
    assert web_address(url) is None
