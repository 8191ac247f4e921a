import json

import pytest

from tests.console.serving import client_of, services_of
from tests.news import ITEMS, sample
from verifier.console.api.sending import MOST_RECORDS
from verifier.store.versions import Asset

FIRST, SECOND, THIRD, COPY, PHOTO = (f"fire-leeds-{end}" for end in (1, 2, 3, "copy", "photo"))
BRISTOL, STRANGER = "fire-bristol-1", "ferry-bergen-photo"


def fields(key, **changes):
    return sample(key, **changes).model_dump(mode="json")


def box(client, key, **query):
    return [
        c["id"] for c in client.get("/api/related", params={"id": key, **query}).json()["related"]
    ]


def story_of(client, key):
    return client.get("/api/related", params={"id": key}).json()["story"]


def post(client, path, **body):
    answer = client.post(path, json=body)
    assert answer.status_code == 200, answer.text
    return answer.json()


def test_a_portal_sends_items_and_fills_a_box_on_either_database(store, engine):
    client = client_of(services_of(store, engine))
    photo = fields(PHOTO, thumbnail="https://example.org/t.jpg", extra={"cms": [7]})
    receipt = client.post("/api/items", json=[fields(FIRST), photo, fields(BRISTOL)]).json()
    assert (receipt["changed"], receipt["refused"]) == ([FIRST, PHOTO, BRISTOL], [])

    (card,) = client.get("/api/related", params={"url": f"http://www.example.org/{FIRST}/"}).json()[
        "related"
    ]
    assert card.pop("why")
    assert card | {"score": 0} == {
        "more_on_this": False,
        "language": "en",
        **{name: photo[name] for name in ("id", "kind", "url", "thumbnail", "credit", "source")},
        "title": photo["text"],
        "published": "2026-03-09T07:15:00Z",
        "extra": {"cms": [7]},
        "score": 0,
        "pinned": False,
    }
    first = client.get("/api/stories", params={"limit": 1}).json()
    second = client.get("/api/stories", params={"limit": 1, "before": first["next"]}).json()
    assert [page["stories"][0]["lead"]["id"] for page in (first, second)] == [BRISTOL, FIRST]
    assert second["next"] is None
    post(client, "/api/verdicts", seed=FIRST, candidate=PHOTO, verdict="FAILED")
    for page in ("/stories?several=true", "/review?recent=true", "/activity", "/arrivals?after=1"):
        assert client.get(page).status_code == 200


def test_a_box_filters_limits_and_collapses_copies(client):
    assert box(client, FIRST, kind="image") == [PHOTO]
    assert len(box(client, FIRST, limit=2)) == 2
    assert COPY not in box(client, FIRST)
    assert len({FIRST, COPY} & set(box(client, SECOND, limit=100))) == 1


def test_an_unknown_item_is_told_from_one_without_matches(client):
    client.post(
        "/api/items", json={"id": "a/b?c", "title": "Quince jelly sets best in shallow pans"}
    )
    assert box(client, "a/b?c") == []
    assert client.get("/api/related", params={"id": "a/b"}).status_code == 404


def test_a_pin_leads_every_box_of_its_story_until_overruled_or_undone(client):
    done = post(client, "/api/rulings", action="pin", item=STRANGER, story=story_of(client, FIRST))
    assert [box(client, key)[0] for key in (FIRST, SECOND, COPY)] == [STRANGER] * 3
    post(client, "/api/verdicts", seed=SECOND, candidate=STRANGER, verdict="FAILED")
    assert STRANGER not in box(client, SECOND)
    post(client, "/api/undo", seq=done["events"][0]["seq"])
    assert STRANGER not in box(client, FIRST)


def test_an_exclusion_outranks_a_pin(client):
    story = story_of(client, FIRST)
    post(client, "/api/rulings", action="pin", item=PHOTO, story=story)
    post(client, "/api/rulings", action="exclude", item=PHOTO, story=None)
    assert PHOTO not in box(client, FIRST)
    assert PHOTO not in client.get(f"/api/stories/{story}").text


def test_merged_stories_share_their_boxes_and_both_ids_resolve(client):
    leeds, bristol = story_of(client, FIRST), story_of(client, BRISTOL)
    post(client, "/api/rulings", action="merge", story=bristol, other=leeds)
    assert BRISTOL in box(client, FIRST, limit=100)
    merged = client.get(f"/api/stories/{bristol}").json()
    assert (merged["id"], merged["copies"][FIRST]) == (leeds, [COPY])


def test_actions_outlive_a_replay_and_new_weights(client, services, engine):
    post(client, "/api/verdicts", seed=FIRST, candidate=SECOND, verdict="FAILED")
    post(client, "/api/rulings", action="exclude", item=PHOTO, story=story_of(client, FIRST))
    with services.store.writing() as session:
        weights = engine.chain.weights.as_toml().encode()
        session.versions.activate(
            Asset.WEIGHTS, session.versions.add(Asset.WEIGHTS, weights, "", ""), ""
        )
    assert client.post("/api/items", json=[fields(key) for key in ITEMS]).json()["changed"] == []
    client.post(
        "/api/items", json=fields(FIRST, title="Two die in Leeds warehouse fire", version="2")
    )
    for other in (SECOND, PHOTO):
        found = client.get("/api/decision", params={"seed": other, "candidate": FIRST}).json()
        assert found["decision"]["chain"].startswith("v1-")
        assert (found["decision"]["decision"], found["decision"]["gate"]) == ("FAILED", "editor")


def test_undoing_a_verdict_restores_the_one_before_but_never_a_colleagues_later_one(client):
    def give(verdict):
        events = post(client, "/api/verdicts", seed=FIRST, candidate=PHOTO, verdict=verdict)[
            "events"
        ]
        return next(event["seq"] for event in events if event["type"] == "verdict")

    no, yes = give("FAILED"), give("PASSED")
    assert client.post("/api/undo", json={"seq": no}).status_code == 400
    post(client, "/api/undo", seq=yes)
    assert PHOTO not in box(client, FIRST)


def test_bad_records_cost_only_themselves(client):
    good = json.dumps({"id": "new", "title": "Quince jelly sets best in shallow pans"})
    answer = client.post("/api/items", content=f'{good}\n{{"id": "bare"}}\n')
    assert (answer.status_code, answer.json()["changed"]) == (207, ["new"])
    assert answer.json()["refused"][0]["record"] == "body:2"
    for body in ("", "not news", '{"id": "bare"}'):
        assert client.post("/api/items", content=body).status_code == 422
    assert client.post("/api/items", content=f"{good}\n" * (MOST_RECORDS + 1)).status_code == 413


def test_an_item_can_be_withdrawn_again_after_it_came_back(client):
    client.post("/api/items", json=fields(PHOTO, version="1"))
    for version in ("2", "3"):
        client.post("/api/items", json={"id": PHOTO, "status": "withheld"})
        assert PHOTO not in box(client, FIRST)
        client.post("/api/items", json=fields(PHOTO, version=version))
        assert PHOTO in box(client, FIRST)


@pytest.mark.parametrize(("other", "outcome"), [(PHOTO, "PASSED"), (STRANGER, "FAILED")])
def test_judging_keeps_nothing(client, other, outcome):
    head = client.get("/api/events").json()["head"]
    decision = post(client, "/api/judge", seed=fields(other, id="unsent"), candidate=FIRST)
    assert (decision["seed"], decision["decision"]) == (FIRST, outcome)
    assert client.get("/api/events").json()["head"] == head


def test_paging_gives_the_whole_log_in_order(client):
    events, page = [], {"next": 0, "head": 1}
    while page["next"] < page["head"]:
        page = client.get("/api/events", params={"after": page["next"], "limit": 40}).json()
        events += page["events"]
    assert [event["seq"] for event in events] == list(range(1, page["head"] + 1))
    assert {event["type"] for event in events} >= {"item", "move", "decision"}
