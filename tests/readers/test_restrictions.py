import pytest

from tests.readers.samples import NINJS_1, items
from verifier.model.item import Status
from verifier.readers import ItemError, parse_item


def item_with(fields):
    return parse_item({"id": "a", "title": "Ferry"} | fields)


@pytest.mark.parametrize(
    ("fields", "end"),
    [
        ({"Embargo Date": "2099-02-01"}, "2099-02-01 00:00"),
        ({"Embargo date/time (UTC)": "2099-02-01 09:30"}, "2099-02-01 09:30"),
        ({"Embargo Date": "2099-02-01", "Embargo Time": "9:30 pm"}, "2099-02-01 21:30"),
        ({"is_embargoed": True, "embargoEnds": "2099-02-01"}, "2099-02-01 00:00"),
        ({"embargo": False, "hold_until": "2099-02-01"}, "2099-02-01 00:00"),
        ({"embargo": "2001-01-01", "not before": "2099-02-01"}, "2099-02-01 00:00"),
        ({"embargo": "2099-02-01", "embargo_note": "Ask the desk"}, "2099-02-01 00:00"),
        ({"Embargoed?": "Yes"}, "9999-01-01 00:00"),
        *(({"embargo": no}, None) for no in (False, 0, 0.0, "FALSE", "No", "n/a", "-", "none")),
    ],
)
def test_an_embargo_under_any_name(fields, end):
    until = item_with(fields).embargoed_until
    assert (until and f"{until:%Y-%m-%d %H:%M}") == end


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"Publication Status": "Killed"}, Status.CANCELED),
        ({"post_status": "draft"}, Status.WITHHELD),
        ({"status": "usable", "is_deleted": 1}, Status.CANCELED),
        ({"deleted_at": "2024-03-15"}, Status.CANCELED),
        ({"isPublished": False}, Status.WITHHELD),
        ({"state": "withdrawn"}, Status.CANCELED),
        ({"status": "published"}, Status.USABLE),
        ({"state": "Texas", "killed": 1, "flight_status": "cancelled", "deleted": False}, None),
    ],
)
def test_a_status_is_set_exactly_when_the_source_marks_one(fields, status):
    assert item_with(fields).model_dump(exclude_unset=True).get("status") == status


@pytest.mark.parametrize(
    "fields",
    [
        {"Embargo Note": "Not before Friday"},
        {"Embargo (Sydney time)": "2099-02-01"},
        {"Embargo Time": "09:30"},
        {"Editorial Status": "with legal"},
        {"Expiry Date": "soon"},
    ],
)
def test_a_restriction_that_cannot_be_read_refuses_the_item_and_is_named(fields):
    with pytest.raises(ItemError) as refusal:
        item_with(fields)
    assert next(iter(fields)) in str(refusal.value)


def test_a_table_of_deletions_and_a_wire_items_own_field():
    assert items("id,Deleted\na,TRUE\n")[0].status is Status.CANCELED
    assert items(NINJS_1 | {"embargo": "2099-02-01"})[0].embargoed_until.year == 2099
    assert "status" not in items(NINJS_1)[0].model_fields_set
