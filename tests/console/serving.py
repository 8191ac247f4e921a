"""The console in this process: called directly, or listening on loopback for a browser."""

import threading
from contextlib import contextmanager

from fastapi.testclient import TestClient

from verifier.console.app import create_app
from verifier.console.server import Server
from verifier.console.services import Services
from verifier.console.settings import ConsoleSettings, Right, digest

# Each account is named after its one right, and so is its key.
ACCOUNTS = {r.value: {"rights": [r], "key_sha256": digest(f"{r}-key")} for r in Right}


def services_of(store, engine, **settings):
    return Services(ConsoleSettings(port=0, **settings), store, engine)


def client_of(services):
    return TestClient(create_app(services), base_url="http://127.0.0.1")


@contextmanager
def listening(services):
    """Yields the server's URL."""
    server = Server(services)
    thread = threading.Thread(target=server.serve_until_stopped)
    thread.start()
    try:
        yield server.url
    finally:
        server.should_exit = True
        thread.join()
