from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.console.serving import STAFF, client_of, listening, services_of, sign_in
from tests.news import ITEMS, send
from tests.servers import require
from verifier.ingest import Ingest
from verifier.store import Store

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory, engine):
    path = tmp_path_factory.mktemp("demo") / "demo.db"
    with Store(path) as store:
        send(Ingest(store, engine, 1000), *ITEMS)
    return path


@pytest.fixture
def services(demo_file, tmp_path, engine):
    """On a copy of the demo's store."""
    copy = tmp_path / "demo.db"
    copy.write_bytes(demo_file.read_bytes())
    with Store(copy) as store:
        yield services_of(store, engine)


@pytest.fixture
def client(services):
    return client_of(services)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"))


@pytest.fixture
def visit(browser):
    """Opens the console of some services. A script error or an outside request fails the test."""
    faults, urls = [], {}

    def note(line):
        if line.type == "error" and "status of 400" not in line.text:
            faults.append(line.text)

    with ExitStack() as stack:

        def open_console(services, account=None):
            if services not in urls:
                urls[services] = stack.enter_context(listening(services))
            url = urls[services]
            page = stack.enter_context(browser.new_context(base_url=url)).new_page()
            page.route(
                lambda asked: not asked.startswith(url), lambda r: (faults.append(r), r.abort())
            )
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", note)
            page.goto("/")
            if account:
                sign_in(page, account)
            return page

        yield open_console
    assert not faults


@pytest.fixture
def staffed(services, engine):
    """The same store, with accounts."""
    return services_of(services.store, engine, accounts=STAFF)
