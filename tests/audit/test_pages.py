import re

import pytest

from tests.console.serving import ACCOUNTS, client_of, services_of
from verifier.lifecycle.purge import purge


@pytest.fixture
def client(desk):
    return client_of(services_of(desk.store, None))


def test_the_audit_page_is_the_same_whatever_was_decided(desk, client):
    pages = []
    for likeness in (7, -7):
        desk.decide(1, likeness=likeness)
        pages.append(re.sub(r"\d+", "", client.get("/audit").text))
        purge(desk.store, [desk.decisions[-1].candidate])
    assert "Photo" in pages[0] and pages[0] == pages[1]
    assert "Nothing to audit" in client.get("/audit").text


def test_an_answer_can_be_changed_and_changes_no_decision(desk, client):
    (decision,) = desk.decide(1, likeness=3)
    assert client.post("/api/audits").json().keys() == {"id", "seed", "candidate"}
    client.post("/audit", data={"audit": decision.seq, "answer": "related"})
    assert "Photo 0" in client.get("/audit/last").text
    assert (
        client.put(f"/api/audits/{decision.seq}", json={"answer": "unrelated"}).status_code == 204
    )
    assert client.put("/api/audits/99", json={"answer": "related"}).status_code == 400
    assert client.get("/api/quality").json()["kinds"][0]["false_positives"]["estimate"] == 1
    with desk.store.reading() as session:
        assert session.log.head() == decision.seq


def test_the_ops_page_says_unknown_then_shows_live_mistakes(desk, client):
    assert "No recent decisions" in client.get("/quality").text
    desk.decide(10, likeness=3, related=False, source="<b>stock</b>")
    assert "Unknown" in client.get("/quality").text
    desk.audit()
    purge(desk.store, ["p9"])
    page = client.get("/quality", params={"kind": "image", "all_weights": True}).text
    assert "Above target" in page and "Photo 8" in page and "&lt;b&gt;stock" in page
    assert "Photo 9" not in page and "Article 9" not in page


def test_readers_see_the_rates_but_cannot_audit(desk):
    client = client_of(services_of(desk.store, None, accounts=ACCOUNTS))
    client.headers["Authorization"] = "Bearer reader-key"
    assert client.get("/quality").status_code == 200
    assert client.get("/audit").status_code == client.post("/api/audits").status_code == 403


def test_rates_tell_languages_apart(desk, client):
    desk.decide(6, likeness=3, related=True)
    assert client.get("/api/quality").json()["kinds"][0]["languages"] == {}
    desk.decide(4, likeness=3, related=False, language="fr")
    desk.audit()
    rates = client.get("/api/quality").json()["kinds"][0]["languages"]
    found = {k: (v["audited_passes"], v["false_positives"]["estimate"]) for k, v in rates.items()}
    assert found == {"en": (6, 0), "across": (4, 1)}
    assert "Across languages" in client.get("/quality").text
