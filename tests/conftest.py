import os

import pytest

from tests.servers import Postgres
from verifier.engine import Engine
from verifier.ingest import Ingest
from verifier.settings import Settings
from verifier.store import Store

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def engine():
    return Engine.load(Settings())


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    # Tests crash the server, never the machine, and flushing their many databases takes minutes.
    with Postgres(tmp_path_factory.mktemp("postgres"), flushes=False) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """Where an empty store can be made, once on each database."""
    if request.param == "sqlite":
        return str(tmp_path / "news.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def store(db):
    with Store(db) as opened:
        yield opened


@pytest.fixture
def quick(engine, tmp_path):
    """For what cannot differ between the databases."""
    with Store(tmp_path / "news.db") as store:
        yield Ingest(store, engine, 1000)


@pytest.fixture
def ingest(store, engine):
    return Ingest(store, engine, index_size=1000)
