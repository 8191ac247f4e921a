"""What could spoil a front page that nobody reads before it goes out."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.front.test_front_page import CUP, DROWNING, FOUND, PHOTO, report
from tests.news import act, send
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.errors import VerifierError
from verifier.front.top import FrontPage
from verifier.linguistics.genre import is_a_notice, is_straight_news, without_dateline
from verifier.linguistics.sentences import split_sentences
from verifier.model.addresses import may_be_a_photo
from verifier.model.decision import Outcome
from verifier.model.outlets import outlet_key
from verifier.readers import Record, Skip, read_message
from verifier.readers.dates import parse_date

TWO_NEWSROOMS = DROWNING[1:3]
GERMAN = report(
    "de",
    14,
    "Leiche von Edwin Marl im Fluss Eden in Carlisle gefunden",
    "Polizeitaucher haben die Leiche von Edwin Marl aus dem Fluss Eden in Carlisle geborgen.",
    "Bote",
    language="de",
)
ODDMENTS = [
    "Allotment rents stay as they are",
    "Choir seeks two more tenors",
    "Museum buys a Roman helmet",
    "Otters return to the canal",
]


@pytest.fixture
def top(store):
    def read(**options):
        with store.reading() as session:
            return FrontPage().top(session, **options)

    return read


def feed(*entries, site="https://gazette.example", head=""):
    items = "".join(f"<item>{entry}</item>" for entry in entries)
    return f"{head}<rss><channel><link>{site}</link>{items}</channel></rss>"


def entry(item, more=""):
    day = item.get("published", "")
    return (
        f"<title>{item['title']}</title><description>{item['text']}</description>"
        f"<guid isPermaLink='false'>{item['id']}</guid><pubDate>{day}</pubDate>{more}"
    )


def deliver(ingest, document):
    outcomes = read_message(document.encode(), "feed")
    return ingest.process([outcome for outcome in outcomes if isinstance(outcome, Record)])


def test_one_outlet_has_one_key_however_it_is_written():
    ours = (
        "The Gazette",
        "gazette.co.uk",
        "WWW.Gazette.com",
        "sport.gazette.de",
        "Gazette News | UK",
    )
    assert len(set(map(outlet_key, ours))) == 1
    others = "gazette.co.uk", "herald.co.uk", "ana.blogspot.com", "ben.blogspot.com", "朝日新聞"
    assert len(set(map(outlet_key, others))) == len(others)


def test_reprints_spellings_and_blogs_are_folded_and_the_reason_says_so(ingest, top):
    wire = f"{FOUND} by police divers, who had searched the weir below the castle since dawn."
    send(
        ingest,
        DROWNING[1] | {"text": f"CARLISLE (NWA) - {wire}"},
        DROWNING[1]
        | {"id": "reprint", "source": "Post", "text": f"By our agency. {wire} It rained."},
        DROWNING[2] | {"source": "news.herald.example"},
        DROWNING[3] | {"kind": "blog", "text": "Divers found Edwin Marl in the Eden in Carlisle."},
    )
    (card,) = top()
    assert (card.articles, card.sources) == (4, 1)
    for part in ("1 reprint", "1 further report", "from a blog"):
        assert part in card.reason


def test_an_aggregators_entries_count_for_the_publishers_that_it_names(ingest, top):
    def named(*hosts):
        tags = (f"<source url='https://{host}/rss'>Paper</source>" for host in hosts)
        return feed(*map(entry, DROWNING[1:], tags), site="https://roundup.example")

    assert not deliver(ingest, feed(entry(DROWNING[1]), site="https://roundup.example")).refusals
    assert not deliver(ingest, named("a.example", "b.example", "m.b.example")).refusals
    assert top()[0].sources == 2


@pytest.mark.parametrize("seed", range(6))
def test_no_one_source_and_no_one_date_takes_the_page(ingest, top, seed):
    chance = random.Random(seed)
    send(ingest, *TWO_NEWSROOMS)
    later = datetime(2026, 3, 4, 15, tzinfo=UTC) + timedelta(hours=chance.randrange(1, 4000))
    dates = [None, "1970-01-01T00:00Z", "2062-01-01T00:00Z", later.isoformat()]
    spellings = chance.choice([["spam.example", "Spam", "www.spam.example"], [None]])
    for number in range(10):
        title = chance.choice([*ODDMENTS, CUP["title"], CUP["title"]])
        text = f"{title}, we learn from correspondent number {number}."
        item = report(f"x{number}", 0, title, text, chance.choice(spellings))
        send(ingest, item | {"published": chance.choice(dates)})
        assert top()[0].headline_from in ("found", "divers")


def test_one_source_does_not_fill_the_rest_of_the_page(ingest, top):
    send(ingest, *(report(t, 17, t, "", "Spam") for t in ODDMENTS), CUP | {"source": "Post"})
    assert top()[1].headline_from == "cup" and "its only source" in top()[2].reason


@pytest.mark.parametrize("new_id", ["cup", "cup-again"])
def test_an_old_article_under_todays_date_is_not_news(ingest, top, new_id):
    send(ingest, CUP | {"published": "2021-05-15T17:00Z"}, *TWO_NEWSROOMS)
    send(ingest, CUP | {"id": new_id})
    assert [card.articles for card in top()] == [2]


@pytest.mark.parametrize(
    ("spelling", "language", "meant"),
    [
        ("mer., 4 mars 2026 09:30:00 +0100", None, "2026-03-04T08:30Z"),
        ("Mittwoch, 4. März 2026 09:30 MEZ", None, "2026-03-04T08:30Z"),
        ("mar, 3 de marzo de 2026 09:30 GMT", None, "2026-03-03T09:30Z"),
        ("4 марта 2026, 09:30", None, "2026-03-04T09:30Z"),
        ("2026年3月4日 09:30", None, "2026-03-04T09:30Z"),
        ("4 listopada 2026", "pl", "2026-11-04T00:00Z"),
        ("4 listopada 2026", "hr", "2026-10-04T00:00Z"),
    ],
)
def test_dates_are_read_in_other_languages(spelling, language, meant):
    assert parse_date(spelling, language) == datetime.fromisoformat(meant)


@pytest.mark.parametrize(
    ("spelling", "year"), [("Mon, 04 Mar 2019 09:30:00 IST", 2019), ("one spring day", None)]
)
def test_a_date_that_cannot_be_read_is_reported_and_is_not_just_in(ingest, top, spelling, year):
    document = feed(entry(CUP | {"published": spelling}))
    record, notice = read_message(document.encode(), "feed")
    assert isinstance(notice, Skip) and spelling in notice.reason
    assert (record.item.published and record.item.published.year) == year
    send(ingest, *TWO_NEWSROOMS)
    deliver(ingest, document)
    assert ["undated" in card.reason for card in top()[1:]] == [True] * (not year)


@pytest.mark.parametrize(
    ("label", "codec", "title"),
    [
        ("gb2312", "gbk", "林喆画展"),
        ("Shift_JIS", "cp932", "髙橋さん①"),
        ("euc-kr", "cp949", "똠양꿍"),
    ],
)
def test_a_vendors_character_in_a_legacy_encoding_is_read(label, codec, title):
    document = feed(entry(CUP | {"title": title}), head=f"<?xml version='1.0' encoding='{label}'?>")
    assert [record.item.title for record in read_message(document.encode(codec), "")] == [title]


@pytest.mark.parametrize(
    ("pattern", "source"),
    [
        ("{} - The Gazette", "gazette.example"),
        ("{} | Sport | Coast Courier", "cc.example"),
        ("Gazette: {}", "gazette.example"),
        ("{} – Stimme der Küste", "sdk-online.example"),
    ],
)
def test_a_headline_loses_its_publishers_name(ingest, top, pattern, source):
    titles = [*ODDMENTS[:2], "Bridge reopens – ferry stops running"]
    send(ingest, *(report(title, 9, pattern.format(title), "", source) for title in titles))
    assert sorted(card.headline for card in top()) == sorted(titles)


@pytest.mark.parametrize(
    ("sentence", "is_one"),
    [
        ("Este contenido es exclusivo para suscriptores.", True),
        ("Ten artykuł przeczytasz z prenumeratą cyfrową.", True),
        ("この記事は有料会員限定です。", True),
        ("Subscribers get the whole of this article and many more.", True),
        ("Rovers will give subscribers of their channel the cup final in extra detail.", False),
    ],
)
def test_a_paywall_notice_is_told_from_news(sentence, is_one):
    assert is_a_notice(sentence, CUP["title"]) == is_one


@pytest.mark.parametrize(
    "headline",
    ["Kommentar: Die Stadt hat versagt", "【社説】市の責任は重い", "Readers' letters: the fire"],
)
def test_opinion_is_known_in_other_languages(headline):
    assert not is_straight_news(headline, [])


def test_a_title_does_not_end_a_sentence():
    for language, first in (("de", "Das sagte Prof. Ida Voss."), ("en", "So said Supt. Ida Voss.")):
        assert split_sentences(f"{first} Ida Voss ging.", language)[0] == first


def test_a_summary_says_nothing_that_its_headline_has_overtaken(ingest, top):
    send(ingest, *DROWNING[:3])
    (card,) = top()
    assert card.summary and "sought" not in {said.item for said in card.summary}


@pytest.mark.parametrize(
    ("path", "is_a_photo"),
    [
        ("img/site-logo.png", False),
        ("favicon.ico", False),
        ("avatars/17.jpg", False),
        ("og-default.jpg", False),
        ("b.gif?post=7", False),
        ("u/17.jpg?s=48", False),
        ("sites/default/files/silicon-plant.jpg", True),
        ("vi/x/hqdefault.jpg", True),
    ],
)
def test_an_address_may_give_away_what_is_no_photo(path, is_a_photo):
    assert may_be_a_photo(f"https://example.org/{path}") == is_a_photo


def test_a_picture_on_all_of_a_sites_stories_is_no_hero(ingest, top):
    same = {"thumbnail": "https://example.org/g7.jpg"}
    send(ingest, *(report(title, 9, title, "", "Gazette", **same) for title in ODDMENTS))
    assert [card.hero for card in top()] == [None] * 4


def test_a_hero_passed_with_the_headlines_report_and_keeps_its_credit_apart(ingest, top, store):
    credited = PHOTO | {"credit": None, "text": f"{PHOTO['text']} (AP Photo/Ida Voss)"}
    send(ingest, *TWO_NEWSROOMS, credited)
    (card,) = top()
    assert (card.hero.caption, card.hero.credit) == (PHOTO["text"], "AP Photo/Ida Voss")
    act(store, give_verdict, card.headline_from, "photo", Outcome.FAILED)
    assert top()[0].hero is None


def test_a_story_that_a_higher_card_tells_has_none_of_its_own(ingest, top, store):
    send(ingest, *TWO_NEWSROOMS, CUP)
    assert len(top()) == 2
    act(store, give_verdict, "cup", "found", Outcome.PASSED)
    assert len(top()) == 1


def test_an_editors_headline_is_for_one_language_and_a_chosen_report_brings_its_own(
    ingest, top, store
):
    send(ingest, *TWO_NEWSROOMS, GERMAN)
    (card,) = top()
    act(store, actions.headline, card.story, text="Eine Stadt trauert", language="de")
    (german,) = top(language="de")
    assert (german.headline, german.headline_by_editor) == ("Eine Stadt trauert", True)
    assert top() == top(language="en") == [card]
    act(store, actions.headline, card.story, item="de")
    (chosen,) = top()
    assert (chosen.language, [said.item for said in chosen.summary]) == ("de", ["de"])
    assert top(language="en") == [card]
    with pytest.raises(VerifierError, match="can be seen"):
        act(store, actions.headline, card.story, text="\u200b\u3164")


@pytest.mark.parametrize(
    "dateline", ["LEEDS (NWA) - ", "New Leeds, May 4: ", "Köln (dpa) – ", "LEEDS, England — ", ""]
)
def test_a_sentence_loses_its_dateline_and_nothing_else(dateline):
    sentence = "Rovers (the holders) won on May 4: Albion - the hosts - lost."
    assert without_dateline(dateline + sentence) == sentence


def test_a_summary_borrows_no_sentence_on_a_side_issue(ingest, top):
    aside = "Canoe clubs upstream have postponed their annual regatta and refunded all tickets."
    second = DROWNING[2] | {"text": f"{DROWNING[2]['text']} {aside}"}
    send(ingest, DROWNING[1] | {"published": second["published"]}, second)
    act(ingest.store, actions.headline, top()[0].story, item="found")
    (card,) = top()
    assert card.headline_from == "found" and aside not in [said.text for said in card.summary]
