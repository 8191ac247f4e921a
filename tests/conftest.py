import gc
import os
import shutil

import pytest

from tests.servers import Postgres
from verifier.engine import Engine
from verifier.ingest import Ingest
from verifier.settings import Settings
from verifier.store import Store

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(200_000, 20, 20)


@pytest.fixture(scope="session")
def engine():
    return Engine.load(Settings())


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    # Tests crash the server, never the machine, and flushing their many databases takes minutes.
    with Postgres(tmp_path_factory.mktemp("postgres"), flushes=False) as server:
        yield server


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    """Copying a store is far quicker than migrating a new one."""
    Store(path := tmp_path_factory.mktemp("empty") / "news.db").close()
    return path


@pytest.fixture(scope="session")
def empty_database(postgres):
    Store(url := postgres.new_database()).close()
    return url.rpartition("/")[2]


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """Where an empty store can be made, once on each database. With `empty_file`, it is there."""
    fixture, is_made = request.getfixturevalue, "empty_file" in request.fixturenames
    if request.param == "postgresql":
        return fixture("postgres").new_database(*[fixture("empty_database")] if is_made else [])
    path = tmp_path / "news.db"
    return str(shutil.copy(fixture("empty_file"), path) if is_made else path)


@pytest.fixture
def store(db, empty_file):
    with Store(db) as opened:
        yield opened


@pytest.fixture
def quick(engine, tmp_path, empty_file):
    """For what cannot differ between the databases."""
    with Store(shutil.copy(empty_file, tmp_path / "news.db")) as store:
        yield Ingest(store, engine, 1000)


@pytest.fixture
def ingest(store, engine):
    return Ingest(store, engine, index_size=1000)
