import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pkgutil import iter_modules

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, event, text

import verifier.store
from tests.news import sample, send
from tests.servers import free_port
from verifier.editorial.verdicts import give_verdict
from verifier.errors import VerifierError
from verifier.model.decision import Outcome
from verifier.store import Store, StoreUnavailableError
from verifier.store.database import VERSION_TABLE
from verifier.store.schema import metadata
from verifier.store.writers.measured import Measured


@pytest.fixture
def connection(store, db):
    engine = create_engine(db if "://" in db else f"sqlite:///{db}")
    with engine.connect() as opened:
        yield opened
    engine.dispose()


def test_the_migrations_make_the_schema(connection):
    for module in iter_modules(verifier.store.__path__):
        import_module(f"verifier.store.{module.name}")
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    assert compare_metadata(context, metadata) == []


def test_a_store_of_a_later_release_is_left_alone(connection, db):
    connection.execute(text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'"))
    connection.commit()
    with pytest.raises(VerifierError, match="later release"):
        Store(db)


def test_processes_that_start_together_share_one_new_store(db):
    script = "import sys; from verifier.store import Store; Store(sys.argv[1])"
    with ThreadPoolExecutor(3) as pool:
        runs = pool.map(lambda _: subprocess.run([sys.executable, "-c", script, db]), range(3))
    assert [run.returncode for run in runs] == [0, 0, 0]


def test_a_file_that_is_no_store_is_refused_and_kept(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes\n" * 50)
    with pytest.raises(VerifierError, match="not a database"):
        Store(path)
    assert path.read_text() == "my notes\n" * 50


def test_an_unreachable_server_is_named_without_its_password():
    with pytest.raises(StoreUnavailableError) as error:
        Store(f"postgresql://ada:hunter2@127.0.0.1:{free_port()}/news?password=hunter2")
    assert "127.0.0.1" in str(error.value)
    assert "hunter2" not in str(error.value)


def test_reading_cannot_write(store):
    with store.reading() as session, pytest.raises(RuntimeError, match="for reading"):
        session.items.mark_judged(["a"])


def test_a_schema_of_another_release_is_an_outage_and_nobodys_bad_record(ingest, connection):
    connection.execute(text("ALTER TABLE items RENAME COLUMN url TO link"))
    connection.commit()
    with pytest.raises(StoreUnavailableError):
        send(ingest, "fire-leeds-1")


def test_under_the_lock_a_question_is_asked_again_only_after_a_write(ingest, store):
    send(ingest, sample("fire-leeds-1"), sample("fire-leeds-2"))
    asked, ids = [], ["fire-leeds-1", "fire-leeds-2"]
    event.listen(store._engine, "before_cursor_execute", lambda *call: asked.append(call[2]))
    with store.writing() as session:

        def read(keys):
            originals = [item.copy_of for item in session.items.get(keys).values()]
            return originals, len(session.decisions.verdicts_on_texts(keys))

        assert read(ids) == ([None, None], 0)
        asked.clear()
        assert read(ids[1:]) == ([None], 0) and not asked
        give_verdict(session, "ana", *ids, Outcome.FAILED)
        session.of(Measured).mark_copies({ids[1]: "another"})
        assert read(ids) == ([None, "another"], 1)
        assert session.decisions.verdicts_on_texts(["another"])
        session.of(Measured).mark_copies({ids[1]: None})
        assert not session.decisions.verdicts_on_texts(["another"])
