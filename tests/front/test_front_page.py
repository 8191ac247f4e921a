"""Cards, top stories and threads, on a fictional flood."""

from datetime import UTC, datetime

import pytest

from tests.console.serving import client_of, services_of
from tests.laws.doors import Portal
from tests.news import act, related, sample, send, verifier
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.front.top import FrontPage
from verifier.linguistics.genre import is_straight_news
from verifier.model.decision import Outcome

SOUGHT = "Police are searching for Edwin Marl, 54, who was swept into the River Eden in Carlisle"
FOUND = "The body of Edwin Marl, 54, who was swept into the River Eden in Carlisle, has been found"


def report(key, hour, title, text, source, **fields):
    published = f"2026-03-04T{hour:02}:00Z"
    return {
        "id": key,
        "title": title,
        "text": text,
        "source": source,
        "published": published,
    } | fields


DROWNING = [
    report(
        "sought",
        1,
        "Edwin Marl sought after being swept into River Eden in Carlisle",
        f"{SOUGHT} on Tuesday night.",
        "Gazette",
        thumbnail="https://example.org/bank.jpg",
    ),
    report(
        "found",
        13,
        "Body of Edwin Marl found in River Eden in Carlisle",
        f"{FOUND} by police divers. He was a keen angler.",
        "Herald",
        category="UK",
    ),
    report(
        "divers",
        14,
        "Carlisle divers recover Edwin Marl's body from the River Eden",
        "Police divers recovered the body of Edwin Marl from the River Eden in Carlisle at noon.",
        "Courier",
    ),
    report(
        "column",
        15,
        "Why was Edwin Marl swept into the River Eden in Carlisle?",
        f"{FOUND}, and the council has questions to answer.",
        "Tribune",
    ),
]
PHOTO = {
    "id": "photo",
    "kind": "image",
    "credit": "Ida Voss",
    "thumbnail": "https://example.org/divers.jpg",
    "text": "Police divers search the River Eden in Carlisle for the body of Edwin Marl.",
    "published": "2026-03-04T12:00Z",
}
CUP = report(
    "cup",
    16,
    "Rovers win the cup in extra time",
    "A late header from Kit Obafemi settled the final against Albion at Wembley.",
    "Gazette",
    category="Sport",
)


@pytest.fixture
def page(ingest, store):
    send(ingest, *DROWNING, CUP)
    front_page = FrontPage()

    def top(**options):
        with store.reading() as session:
            return front_page.top(session, **options)

    assert [story.articles for story in top()] == [4, 1]
    return top


def test_the_story_with_most_sources_leads_under_its_latest_straight_headline(page):
    drowning, cup = page()
    assert (drowning.sources, cup.sources, cup.rank) == (4, 1, 2)
    assert drowning.headline_from in ("found", "divers")
    assert drowning.updated == datetime(2026, 3, 4, 15, tzinfo=UTC)
    assert "4 reports from 4 independent sources, the latest 60 minutes" in drowning.reason
    texts = {item["id"]: item for item in DROWNING}
    assert drowning.summary[0].item == drowning.headline_from
    for said in drowning.summary:
        assert said.text in texts[said.item]["text"] and said.source == texts[said.item]["source"]
        assert "angler" not in said.text and "council" not in said.text


def test_it_can_be_asked_as_of_a_time_and_for_a_section_or_a_language(page):
    (early,) = page(at="2026-03-04T02:00Z")
    assert (early.headline_from, early.articles) == ("sought", 1)
    assert [story.headline_from for story in page(at="2026-03-04T16:00Z", hours=0.5)] == ["cup"]
    assert [story.headline_from for story in page(category="sport")] == ["cup"]
    (british,) = page(category="UK", language="en-GB")
    assert (british.articles, british.headline_from) == (4, "found")
    assert page(language="de") == []


def test_copies_count_once(page, ingest):
    send(ingest, *(CUP | {"id": f"cup-{n}", "source": f"Outlet {n}"} for n in range(6)))
    assert [(story.articles, story.sources) for story in page()] == [(4, 4), (1, 1)]


def test_a_card_follows_corrections_and_takedowns_at_once(page, ingest):
    assert page()[0].hero.item == "sought"
    send(ingest, PHOTO)
    assert (page()[0].hero.item, page()[0].hero.credit) == ("photo", "Ida Voss")
    send(ingest, PHOTO | {"credit": "Ida Vossberg"})
    assert page()[0].hero.credit == "Ida Vossberg"
    send(ingest, *({"id": key, "status": "canceled"} for key in ("photo", "found")))
    send(
        ingest, DROWNING[2] | {"title": "Carlisle divers find Edwin Marl's body in the River Eden"}
    )
    card = page()[0]
    assert (card.headline, card.hero.item) == (
        "Carlisle divers find Edwin Marl's body in the River Eden",
        "sought",
    )
    assert "found" not in {said.item for said in card.summary}


def test_a_killed_photo_does_not_stay_on_as_its_articles_thumbnail(page, ingest):
    inside = {"id": "bank", "kind": "image", "parent": "sought", "text": "A view of some reeds."}
    send(ingest, inside)
    assert page()[0].hero.item == "sought"
    send(ingest, inside | {"status": "canceled"})
    assert page()[0].hero is None


def test_editors_set_the_headline_and_the_hero_until_they_undo_it(page, ingest, store):
    send(ingest, PHOTO)
    before = page()[0]
    made = [
        act(store, actions.headline, before.story, item="column"),
        act(store, actions.hero, before.story, "sought"),
    ]
    assert (page()[0].headline_from, page()[0].hero.item) == ("column", "sought")
    made.append(act(store, actions.headline, before.story, text=" A city\nmourns "))
    assert (page()[0].headline, page()[0].headline_from) == ("A city mourns", None)
    assert act(store, actions.headline, before.story, text="A city mourns") == []
    for events in made:
        act(store, actions.undo, events[0].seq)
    assert page()[0] == before


def test_a_timeline_says_what_each_wave_added(page, store, engine):
    story = client_of(services_of(store, engine)).get(f"/api/stories/{page()[0].story}").json()
    assert [wave["articles"] for wave in story["timeline"]] == [1, 3]
    assert "searching" in story["timeline"][0]["added"]["text"]
    assert "body" in story["timeline"][1]["added"]["text"]


def test_editors_move_a_story_into_a_thread_and_out_and_the_second_is_lowered(
    page, store, engine, db
):
    drowning, cup = page()
    client = client_of(services_of(store, engine))
    moved = act(store, actions.thread, cup.story, drowning.thread)
    assert [e.thread for e in moved] == [drowning.thread] * 2 and "lowered" in page()[1].reason
    for name in (drowning.thread, cup.thread):
        thread = client.get(f"/api/threads/{name}").json()
        assert [story["story"] for story in thread["stories"]] == [drowning.story, cup.story]
    assert thread["stories"][1]["reason"] == "Put here by ana"
    assert (
        f"cup\t{cup.story}\t{drowning.thread}"
        in verifier("stories", "--db", db, "--format", "tsv").stdout
    )
    *_, more = client.get("/api/related", params={"id": "found", "more": 3}).json()["related"]
    assert (more["id"], more["more_on_this"]) == ("cup", True)

    taken_out = act(store, actions.thread, drowning.story)
    assert page()[0].thread != page()[1].thread == drowning.thread
    for events in (taken_out, moved):
        act(store, actions.undo, events[0].seq)
    assert page() == [drowning, cup]
    assert (
        client.get("/api/threads/t999").status_code
        == client.get("/api/threads/x").status_code
        == 404
    )


def test_the_stories_of_one_crisis_come_together_in_the_oldest_ones_thread(page, ingest, store):
    drowning, cup = page()
    inquest = report(
        "inquest",
        0,
        "Coroner opens Edwin Marl inquest",
        "Carlisle's coroner will ask if railings by the River Eden could have saved Edwin Marl.",
        "Herald",
        published="2026-03-15T10:00Z",
    )
    with store.reading() as session:
        (story,) = {s.story for s in session.items.get(["found"]).values()}
    events = send(ingest, inquest).events
    if (latest := page(at=inquest["published"])[0]).story == story:
        act(store, actions.split, story, ["inquest"])
        latest = page(at=inquest["published"])[0]
    else:
        assert [(e.story, e.thread) for e in events if hasattr(e, "thread")] == [
            (latest.story, drowning.thread)
        ]
    assert latest.story != story and latest.thread == drowning.thread != cup.thread


def test_a_box_has_its_own_pictures_first_and_neither_twins_nor_what_failed(
    page, ingest, store, engine
):
    own = {
        "id": "own",
        "kind": "image",
        "parent": "found",
        "text": "A portrait from a family album.",
    }
    stray = sample("stray-fire-photo")
    twin = DROWNING[1] | {"id": "twin", "source": "Post", "text": f"{FOUND}, Cumbria police said."}
    send(ingest, own, stray, twin)
    act(store, give_verdict, "divers", stray.id, Outcome.PASSED)
    client = client_of(services_of(store, engine))
    box = client.get("/api/related", params={"id": "found"}).json()["related"]
    ids = [card["id"] for card in box]
    assert ids == related(store, "found")
    assert ids[0] == "own" and not {"twin", stray.id} & {*ids}
    assert "came with" in box[0]["why"] and all(card["why"] for card in box)
    assert len({"found", "twin"} & {*related(store, "divers")}) == 1
    assert stray.id not in dict(Portal().follow(store).served(["found"])["found"][1])


def test_what_is_attached_to_a_story_is_linked_to_all_its_articles(page, ingest, store):
    drowning, cup = page()
    send(ingest, "strike-dublin-comment")
    act(store, actions.attach, "strike-dublin-comment", drowning.story)
    joined = act(store, actions.attach, "cup", drowning.story)
    assert {*related(store, "strike-dublin-comment")} == {"cup", *(item["id"] for item in DROWNING)}
    act(store, actions.undo, joined[0].seq)
    assert page() == [drowning, cup] and related(store, "cup") == []


@pytest.mark.parametrize(
    ("headline", "labels", "is_straight"),
    [
        ("WHO declares an emergency", [], True),
        ("'I ran for my life', says survivor of Leeds fire", ["news", "UK"], True),
        ("Live music venue closes after 40 years", [], True),
        ("Who started the Leeds fire", [], False),
        ("Leeds fire live: crews search the depot", [], False),
        ("Leeds fire – as it happened", [], False),
        ("Photos: crews fight the Leeds fire", [], False),
        ("IDA VOSS: the council has failed Leeds", [], False),
        ("The Post view on the Leeds fire: never again", [], False),
        ("Crews fight Leeds fire – video report", [], False),
        ("The council has failed Leeds | Ida Voss", [], False),
        ("Analysis: the council has failed Leeds", [], False),
        ("The council has failed Leeds", ["opinion"], False),
        ("I walked to work today", [], False),
    ],
)
def test_straight_news_is_told_from_other_genres(headline, labels, is_straight):
    assert is_straight_news(headline, labels) == is_straight


def test_a_summary_has_no_half_quotes_and_no_outlying_report(store, ingest):
    quoted = "The coach said: 'We were the better side. Nobody can say that we did not deserve it.'"
    whole = (
        "Carlisle's players lifted the cup on Sunday after what their coach called 'a long year'."
    )
    send(ingest, report("cup", 1, "Carlisle win the cup", f"{quoted} {whole}", "Post"), DROWNING[0])
    act(store, actions.merge, "s1", "s2")
    act(store, actions.headline, "s1", "cup")
    with store.reading() as session:
        (card,) = FrontPage().top(session)
    assert [sentence.text for sentence in card.summary] == [quoted, whole]
