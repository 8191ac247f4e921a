from datetime import UTC, datetime

import pytest

from verifier.model.item import MAX_TAGS, MAX_TEXT, Kind, Status
from verifier.readers import ItemError, parse_item


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        ("<p>One &amp; two</p><script>x()</script><p>Three<br>four", "One & two\n\nThree\nfour"),
        ("One <em>and</em>\ntwo\n\nThree", "One and two\n\nThree"),
        ("<table><tr><td>1</td><td>2</td></tr></table><style>p {}</style>", "1 2"),
        ("<p>3 < 4</p>", "3 < 4"),
        ("AT&amp;T", "AT&T"),
        ("a\0b\ud800c \x1b[32mgreen\x1b[0m\r\nnext", "abc green\nnext"),
    ],
)
def test_text_becomes_plain(sent: str, stored: str) -> None:
    assert parse_item({"id": "a", "text": sent}).text == stored


@pytest.mark.parametrize(
    "text",
    ["a<b and c>d", "Write to <ann@gazette.test>", "Use the <p> tag", "/?a=1&copy=2", "I <3 it"],
)
def test_plain_text_stays_whole(text: str) -> None:
    assert parse_item({"id": "a", "text": text}).text == text


def test_long_html_is_not_damaged_where_it_is_split() -> None:
    text = parse_item({"id": "a", "text": "<p>Café &amp; bar</p>" * 5000}).text
    assert text.split("\n\n") == ["Café & bar"] * 5000


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-15T09:30:00Z",
        "2024-03-15 09:30",
        "2024-03-15T10:30:00+01:00",
        "Fri, 15 Mar 2024 05:30:00 EDT",
        "ven, 15 mar 2024 10:30:00 +0100",
        "Fri Mar 15 2024 10:30:00 GMT+0100 (Central European Time)",
        "March 15, 2024 9:30 AM",
        "15/03/2024 09:30",
        "3/15/24 9:30",
        "15.03.2024 09:30",
        1710495000,
        "1710495000000",
    ],
)
def test_date_spellings(spelling: object) -> None:
    published = parse_item({"id": "a", "title": "t", "published": spelling}).published
    assert published
    assert published.isoformat() == "2024-03-15T09:30:00+00:00"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"id": None}, "id is missing"),
        ({"id": "1.23457E+11"}, "rounded by a spreadsheet"),
        ({"title": "<p></p>"}, "needs a title, a text or tags"),
        ({"title": ["a"]}, "title must be text"),
        ({"kind": "poem"}, "kind 'poem' is not one of article"),
        ({"published": "01/02/2024"}, "'01/02/2024' is ambiguous"),
        ({"published": "March 15"}, "lacks a day, a month or a year"),
        ({"published": "45366"}, "is a number"),
        ({"published": "15 March 2024 09:30 IST"}, "time zone, IST"),
        ({"embargoed_until": "soon"}, "embargoed_until 'soon' is not a date"),
        ({"text": "x" * (MAX_TEXT + 1)}, "text is longer than the limit of 1,000,000"),
        ({"text": "<div>" * 600 + "x"}, "text has HTML nested deeper"),
        ({"tags": ["t"] * (MAX_TAGS + 1)}, "over the limit of 1,000"),
        ({"extra": '{"a":' * 40 + "1" + "}" * 40}, "extra is nested deeper"),
        ({"extra": {"desk": 1}, "desk": 2}, "both a field and a key of extra"),
    ],
)
def test_refusal_names_the_cause(fields: dict[str, object], cause: str) -> None:
    with pytest.raises(ItemError, match=cause):
        parse_item({"id": "a", "title": "t"} | fields)


def test_an_export_with_its_own_habits() -> None:
    item = parse_item(
        {
            "ID": 12.0,
            "Kind": "Photo",
            "Headline": "Ferry",
            "version": 2,
            "text": None,
            "updated": "0001-01-01T00:00:00Z",
            "location": float("nan"),
            "keywords": "Reed, Jo; ferry; ferry",
            "desk": "city\0",
            "extra": {"rank": [1, None]},
        }
    )
    assert item.model_dump(exclude_defaults=True) == {
        "id": "12",
        "kind": Kind.IMAGE,
        "title": "Ferry",
        "version": "2",
        "tags": ("Reed, Jo", "ferry"),
        "extra": {"rank": [1, None], "desk": "city"},
    }


def test_a_fields_own_name_wins_over_another_name_for_it() -> None:
    item = parse_item({"id": "a", "summary": "Short", "text": "Long"})
    assert (item.text, item.extra) == ("Long", {"summary": "Short"})


def test_a_bare_withdrawal_is_complete() -> None:
    assert parse_item({"id": "a", "status": "Cancelled"}).status is Status.CANCELED


@pytest.mark.parametrize("embargo", ["9999-12-31T23:59:59-12:00", "until further notice", True])
def test_until_further_notice(embargo: object) -> None:
    item = parse_item({"id": "a", "title": "t", "embargoedUntil": embargo})
    assert item.embargoed_until == datetime(9999, 1, 1, tzinfo=UTC)
