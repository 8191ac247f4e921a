import pytest

from tests.audit.newsroom import Newsroom
from verifier.audit import audits
from verifier.store import Store


@pytest.fixture(autouse=True)
def seeded_draws():
    audits._chance.seed(0)


@pytest.fixture
def newsroom(store):
    """On each database."""
    return Newsroom(store)


@pytest.fixture
def desk(tmp_path):
    """On SQLite alone."""
    with Store(tmp_path / "desk.db") as store:
        yield Newsroom(store)
