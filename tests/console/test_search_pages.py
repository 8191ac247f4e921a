from tests.news import ITEMS, record

QUERY = ITEMS["fire-leeds-1"].title


def test_the_api_ranks_and_groups_results(client):
    found = client.get("/api/search", params={"q": QUERY, "kind": "article"}).json()
    first = found["hits"][0]
    assert (first["id"], first["rank"], first["original_rank"]) == ("fire-leeds-1", 1, 1)
    assert first["generalization"] > 0 and first["shared"]
    assert {hit["kind"] for hit in found["hits"]} == {"article"}
    assert found["groups"]["items"] == [hit["id"] for hit in found["hits"]]
    assert client.get("/api/search", params={"q": "the"}).json()["hits"] == []


def test_the_page_shows_text_as_text_and_nothing_withdrawn(client, services):
    marked = {"id": "x", "title": "Leeds fire &lt;script&gt;alert(1)&lt;/script&gt; spreads"}
    with services.ingest() as ingest:
        ingest.process([record(marked), record({"id": "fire-leeds-1", "status": "canceled"})])
    page = client.get("/search", params={"q": 'Leeds fire "><b>', "order": "taxonomy"}).text
    assert "alert(1)" in page and "What the results share" in page
    assert "<script>" not in page and "<b>" not in page
    assert "id=fire-leeds-1" not in page


def test_a_storys_page_and_the_api_show_its_lattice(client, services):
    with services.store.reading() as session:
        story = session.items.get(["fire-leeds-1"])["fire-leeds-1"].story
    top = client.get("/api/lattice", params={"story": story}).json()
    assert "Leeds" in " ".join(top["phrases"])
    assert top["phrases"][0] in client.get(f"/stories/{story}").text
    assert client.get("/api/lattice", params={"story": "s0"}).status_code == 404
