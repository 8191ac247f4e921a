"""The console in this process: called directly, or listening on loopback for a browser."""

import threading
from contextlib import contextmanager

from fastapi.testclient import TestClient
from msgspec.structs import replace
from playwright.sync_api import expect

from verifier.console.app import create_app
from verifier.console.server import Server
from verifier.console.services import Services
from verifier.console.settings import ConsoleSettings, Right, digest
from verifier.store.review import ReviewQueue

# Each account is named after its one right, and so is its key.
ACCOUNTS = {r.value: {"rights": [r], "key_sha256": digest(f"{r}-key")} for r in Right}
STAFF = ACCOUNTS | {
    n: {"rights": ["editor"], "key_sha256": digest(f"{n}-key")} for n in ("ana", "ben")
}


def services_of(store, engine, **settings):
    return Services(ConsoleSettings(port=0, **settings), store, engine)


def client_of(services):
    return TestClient(create_app(services), base_url="http://127.0.0.1")


@contextmanager
def listening(services, feeds=(), interval=300):
    """Yields the server's URL."""
    server = Server(services, feeds, interval)
    thread = threading.Thread(target=server.serve_until_stopped)
    thread.start()
    try:
        yield server.url
    finally:
        server.should_exit = True
        thread.join()


def sign_in(page, account):
    page.get_by_label("Your key").fill(f"{account}-key")
    with page.expect_navigation():
        page.keyboard.press("Enter")


def press(page, key):
    """Once the page takes input, and until the next has loaded."""
    page.wait_for_load_state()
    expect(page.locator("[aria-disabled]")).to_have_count(0)
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def row(page, key):
    return page.locator(f'[data-item="{key}"]')


def open_story(page, lead):
    page.goto(f"/item?id={lead}")
    click(page, "Open its story", "link")


def queue_up(services, *margins):
    """Make the same few pairs the only close calls, whatever the weights, and return them."""
    with services.store.writing() as session:
        made = list(session.decisions.stored(range(session.log.head() + 1)).values())
        close = [d for d in made if not d.gate and "fire-leeds-copy" not in (d.seed, d.candidate)]
        near = [replace(d, score=d.threshold + by) for d, by in zip(close, margins, strict=False)]
        session.of(ReviewQueue).note([*(replace(d, score=d.threshold + 9) for d in made), *near])
    return near
