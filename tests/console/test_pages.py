import pytest

from tests.news import sample

FIRST, PHOTO = "fire-leeds-1", "fire-leeds-photo"


@pytest.mark.parametrize(
    "pasted",
    [
        f" {FIRST} ",
        f"https://example.org/{FIRST}",
        f"http://WWW.example.org/{FIRST}/?utm_source=mail#top",
        f"example.org/{FIRST}",
    ],
)
def test_an_id_or_an_address_leads_to_its_item(client, pasted):
    assert str(client.get("/find", params={"q": pasted}).url).endswith(f"/item?id={FIRST}")


def test_an_address_must_match_whole_and_words_go_to_search(client):
    assert client.get("/find", params={"q": "https://example.org/fire-leeds"}).status_code == 404
    answer = client.get("/find", params={"q": "leeds fire"}, follow_redirects=False)
    assert answer.headers["location"] == "/search?q=leeds+fire"


def test_any_two_items_can_be_explained_without_leaving_a_trace(client):
    head = client.get("/api/events").json()["head"]
    page = client.get("/decision", params={"seed": "fossil-winton-video", "candidate": FIRST}).text
    assert "Not attached" in page and "never put side by side" in page
    assert client.get("/api/events").json()["head"] == head


def test_a_link_that_a_correction_retracted_is_still_explained(client):
    other = sample("ferry-bergen-photo", id=PHOTO, version="2")
    client.post("/api/items", json=other.model_dump(mode="json"))
    page = client.get("/decision", params={"seed": FIRST, "candidate": PHOTO}).text
    assert "Not attached" in page and "how they score now" in page and "Solvei" in page


def test_a_confirmed_pair_leads_the_queue_once_it_is_corrected(client):
    client.post("/verdict", data={"seed": FIRST, "candidate": PHOTO, "verdict": "PASSED"})
    corrected = sample(PHOTO, text=f"{sample(PHOTO).text} Corrects the day.", version="2")
    client.post("/api/items", json=corrected.model_dump(mode="json"))
    page = client.get("/review").text
    assert "was corrected after" in page and "Corrects the" in page
    assert "was corrected after" not in client.get("/review?kind=video").text
