import pytest

from tests.console.serving import client_of, services_of
from tests.news import ITEMS, send
from verifier.ingest import Ingest
from verifier.store import Store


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
