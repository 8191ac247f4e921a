"""The smaller ways in which a page could mislead an editor."""

from html import unescape

from playwright.sync_api import expect

from tests.console.serving import click, open_story, row
from tests.news import ITEMS, act, related
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.model.decision import Outcome

FIRST, SECOND, PHOTO = "fire-leeds-1", "fire-leeds-2", "fire-leeds-photo"
PHONE = {"width": 390, "height": 500}


def story_of(services, item):
    with services.store.reading() as session:
        return session.items.get([item])[item].story


def test_overruling_a_photo_that_others_hold_offers_the_whole_story_first(visit, services):
    act(services.store, give_verdict, SECOND, PHOTO, Outcome.PASSED)
    page = visit(services)
    page.goto(f"/decision?seed={FIRST}&candidate={PHOTO}")
    expect(page.locator(".banner button").first).to_have_text("Keep it out of the whole story")
    click(page, "Overrule")
    expect(page.get_by_role("status")).to_contain_text("still attached to")
    expect(page.locator(".banner")).to_contain_text("This photo is still attached to")
    click(page, "Keep it out of the whole story")
    assert PHOTO not in related(services.store, SECOND)

    page.goto(f"/pick?item={FIRST}&to=attach&q={PHOTO}")
    expect(row(page, PHOTO)).to_contain_text("keeps it out of this story")
    expect(row(page, PHOTO).get_by_role("button")).to_have_text(["Let it back in"])
    click(page, "Let it back in")
    assert PHOTO in related(services.store, SECOND)

    page.goto("/activity")
    undone = page.locator(".deed").first
    expect(undone).to_contain_text("undid this")
    expect(undone).to_contain_text(f"out of the story “{services.card_of('s2').headline}")


def test_a_refusal_names_an_item_by_its_words(client, services):
    act(services.store, actions.exclude, SECOND)
    page = client.post("/verdict", data={"seed": SECOND, "candidate": PHOTO, "verdict": "PASSED"})
    assert f"ana keeps “{ITEMS[SECOND].title[:20]}" in unescape(page.text)
    assert SECOND not in page.text


def test_the_merge_picker_finds_a_story_by_its_id_or_its_page(client, services):
    other = story_of(services, "ferry-bergen-1")
    for pasted in (other, f"http://127.0.0.1/stories/{other}"):
        page = client.get("/pick", params={"item": FIRST, "to": "merge", "q": pasted}).text
        assert page.count('name="other"') == page.count(f'name="other" value="{other}"') == 1


def test_search_takes_an_address_and_owns_up_to_its_filter(visit, services):
    page = visit(services)

    def search(words, kind="All kinds"):
        page.goto("/search")
        page.get_by_label("Query").fill(words)
        page.get_by_label("Kind").select_option(label=kind)
        click(page, "Search")

    search(f"{ITEMS[SECOND].url}?ocid=a&mc_cid=b&msclkid=c&igshid=d")
    expect(page.locator(".results td .headline")).to_have_text([ITEMS[SECOND].title])
    search("https://example.org/fire-leeds")
    expect(page.locator(".empty")).to_contain_text("has this address")
    search("Winton", "Blog post")
    expect(page.locator(".empty")).to_contain_text("No blog post found")
    click(page, "Search all kinds", "link")
    expect(page.locator(".results td .headline").first).to_be_visible()


def test_on_a_phone_an_action_keeps_the_place_and_audit_keeps_its_buttons(visit, services):
    page = visit(services)
    page.set_viewport_size(PHONE)
    open_story(page, FIRST)
    row(page, PHOTO).get_by_text("Edit").click()
    page.get_by_role("button", name="Pin to the top").click(trial=True)
    top = page.evaluate("scrollY")
    click(page, "Pin to the top")
    assert page.evaluate("scrollY") == top > 0

    page.goto("/audit")
    page.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
    for button in page.locator(".answers button").all():
        expect(button).to_be_in_viewport(ratio=0.99)


def test_a_notice_says_what_is_served_and_not_what_was_asked(client, services):
    def notice(path, **form):
        return unescape(client.post(path, data=form).text)

    story, stray = story_of(services, FIRST), "stray-fire-photo"
    assert "still in one story" in notice(
        "/verdict", seed=FIRST, candidate=SECOND, verdict="FAILED"
    )
    act(services.store, give_verdict, FIRST, stray, Outcome.FAILED)
    for path in ("/attach", "/pin", "/pin"):
        said = notice(path, item=stray, story=story)
        assert "2 of the story's 3 articles" in said and "every article" not in said
    assert "comes first beside every article" in notice("/pin", item=PHOTO, story=story)
    assert related(services.store, SECOND)[:2] == [PHOTO, stray]

    act(services.store, give_verdict, FIRST, "fossil-winton-video", Outcome.PASSED)
    page = client.get("/decision", params={"seed": FIRST, "candidate": "fossil-winton-video"}).text
    assert "never asked" in page and "corrected or hidden" not in page
