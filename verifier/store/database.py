"""Connections, migrations, and the one write lock that makes the log's order commit order."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    UpdateBase,
    create_engine,
    event,
    exc,
    inspect,
    make_url,
    text,
)

from verifier.errors import VerifierError
from verifier.store.cursors import Cursors
from verifier.store.decisions import Decisions
from verifier.store.documents import Documents
from verifier.store.gists import Gists
from verifier.store.items import Items
from verifier.store.log import Log
from verifier.store.rulings import Rulings
from verifier.store.stories import Stories
from verifier.store.table import Gateway, forget_what_changes
from verifier.store.threads import Threads
from verifier.store.versions import Versions

VERSION_TABLE = "verifier_version"
MIGRATIONS = Path(__file__).parent / "migrations"

_LOCK_WAIT_SECONDS = 60
# Shorter than the wait, so that a frozen holder of the lock is thrown out before others give up.
_IDLE_WITH_LOCK_SECONDS = 30
_MIGRATION_LOCK = 0x76657269
_READ_ONLY_OR_DENIED = ("25006", "42501")
_PAST_A_LIMIT = "54000"  # such as a value too long for an index
_ONLY_READS = "verifier_only_reads"

AnyGateway = TypeVar("AnyGateway", bound=Gateway)


class StoreUnavailableError(VerifierError):
    """The database is down, locked, full or of another release. The same work may succeed later."""


class Session:
    """The tables, seen through one connection."""

    def __init__(self, connection: Connection) -> None:
        self.log = Log(connection)
        self.items = Items(connection)
        self.documents = Documents(connection)
        self.gists = Gists(connection)
        self.decisions = Decisions(connection)
        self.stories = Stories(connection)
        self.rulings = Rulings(connection)
        self.threads = Threads(connection)
        self.cursors = Cursors(connection)
        self.versions = Versions(connection)
        self._connection = connection

    def of(self, gateway: type[AnyGateway]) -> AnyGateway:
        """The tables of a feature that ingest does not need."""
        return gateway(self._connection)


class Store:
    def __init__(
        self,
        location: str | Path,
        *,
        create: bool = True,
        after_upgrade: Callable[[Session], None] | None = None,
    ) -> None:
        """Open a SQLite file or a database URL. An older release's needs `serving.open_store`."""
        url = _url(str(location))
        self._is_sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database if self._is_sqlite else url.set(query={}))
        if self._is_sqlite and not create and not Path(self.name).exists():
            raise VerifierError(f"There is no store at {self.name}. `verifier run` makes one.")
        self._engine = _sqlite_engine(url) if self._is_sqlite else _postgresql_engine(url)
        event.listen(self._engine, "before_execute", _note_a_write)
        try:
            self._migrate(after_upgrade)
        except StoreUnavailableError as error:
            # A file that is no database will not become one by waiting.
            if type(cause := error.__cause__) is exc.DatabaseError:
                raise VerifierError(f"Cannot open the store {self.name}: {cause.orig}") from cause
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Holds no transaction open; each query sees what has been committed."""
        with self._connect() as connection:
            options = {"isolation_level": "AUTOCOMMIT", _ONLY_READS: True}
            yield Session(connection.execution_options(**options))

    @contextmanager
    def bookkeeping(self) -> Iterator[Session]:
        """For leases and offsets, which are outside the log: each statement commits by itself."""
        with self._connect() as connection:
            yield Session(connection.execution_options(isolation_level="AUTOCOMMIT"))

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction under the write lock: nobody else commits to the log until it ends."""
        with self._connect() as connection, connection.begin():
            session = Session(connection)
            session.log.lock()
            yield session

    @contextmanager
    def rehearsing(self) -> Iterator[Session]:
        """Like `writing`, but nothing is kept."""
        with self._connect() as connection, connection.begin() as transaction:
            session = Session(connection)
            session.log.lock()
            yield session
            transaction.rollback()

    def erase_remnants(self) -> bool:
        """Old pages linger in SQLite's write-ahead log; PostgreSQL leaves them to its vacuum.

        False if another process is still reading them.
        """
        with self._connect() as connection:
            checkpoint = text("PRAGMA wal_checkpoint(TRUNCATE)")
            return not (self._is_sqlite and connection.scalar(checkpoint))

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except exc.DataError:
            raise  # A message is to blame, and to send it again would not help.
        except exc.DBAPIError as error:
            state = getattr(error.orig, "sqlstate", None)
            if state == _PAST_A_LIMIT:
                raise
            if state in _READ_ONLY_OR_DENIED:
                # After a failover, only a new connection reaches the new primary.
                self._engine.dispose()
            raise StoreUnavailableError(f"The store {self.name} failed: {error.orig}") from error

    def _migrate(self, after_upgrade: Callable[[Session], None] | None) -> None:
        revisions = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        with self._connect() as connection:
            current = None
            if inspect(connection).has_table(VERSION_TABLE):
                current = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
            if current == revisions[-1]:
                return
            if current and current not in revisions:
                raise VerifierError(
                    f"{self.name} was written by a later release; upgrade this one."
                )
            if current and not after_upgrade:
                raise RuntimeError("A store of an older release is opened by serving.open_store.")
            from alembic import command
            from alembic.config import Config

            lock = f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self._is_sqlite else lock)
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")
            if after_upgrade:
                after_upgrade(Session(connection))
            connection.commit()


def _note_a_write(connection: Connection, statement: object, *_: object) -> None:
    if isinstance(statement, UpdateBase):
        if connection.get_execution_options().get(_ONLY_READS):
            raise RuntimeError("Store.reading() is for reading; use Store.writing().")
        forget_what_changes(connection, statement.table)


def _url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser().absolute()))
    try:
        url = make_url(location)
    except (exc.ArgumentError, ValueError):
        raise VerifierError("The database URL cannot be read.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database:
        return url
    raise VerifierError("The store must be a file or a postgresql:// URL.")


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": _LOCK_WAIT_SECONDS}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: object) -> None:
        for pragma in (
            "page_size=16384",
            "cache_size=-32768",  # in KiB
            "journal_mode=WAL",
            "synchronous=FULL",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    options = [
        f"-c lock_timeout={_LOCK_WAIT_SECONDS}s",
        f"-c idle_in_transaction_session_timeout={_IDLE_WITH_LOCK_SECONDS}s",
        *url.normalized_query.get("options", ()),
    ]
    return create_engine(
        url,
        isolation_level="READ COMMITTED",
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={"options": " ".join(options), "connect_timeout": 10},
    )
