"""Connections and transactions, on SQLite or PostgreSQL."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache, partial
from typing import Any

import sqlalchemy
from sqlalchemy import (
    URL,
    Column,
    ColumnElement,
    Engine,
    Executable,
    Table,
    Update,
    create_engine,
    event,
    exc,
    make_url,
    select,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from newswinnow import deadline
from newswinnow.errors import InvalidInput, Unavailable, require_extra
from newswinnow.settings import Settings

DATABASE_FILE = "newswinnow.db"
WAIT_SECONDS = 60  # for a connection, or for SQLite's one write lock, unless a deadline comes first
MAX_WAL_BYTES = 64_000_000  # to which SQLite cuts its log back after a large write or a long read
_FORBIDDEN_OR_READ_ONLY = ("42501", "25006")  # PostgreSQL's error codes

Connection = sqlalchemy.Connection  # rules name it from here, and so need no import of SQLAlchemy
Upsert = sqlite.Insert | postgresql.Insert


class _Pool:
    """An engine's connections. SQLAlchemy's own wait for one is of a fixed length, and knows no deadline."""

    def __init__(self, create: Callable[[int], Engine], connections: int) -> None:
        self.engine, self._free = create(connections), threading.Semaphore(connections)
        event.listen(self.engine, "before_cursor_execute", lambda *_: deadline.check())

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        if not self._free.acquire(timeout=deadline.seconds_to_wait(WAIT_SECONDS)):
            raise Unavailable("The database is too busy to answer.")
        try:
            with self.engine.begin() as connection:
                yield connection
        finally:
            self._free.release()


class Database:
    """Hands out transactions, and reports a driver's trouble as `Unavailable`."""

    def __init__(self, url: str | URL) -> None:
        try:
            self.url = make_url(url)
        except (exc.ArgumentError, ValueError):
            raise InvalidInput("NEWSWINNOW_DATABASE_URL is not a database URL.") from None
        if self.url.password and "@" in f"{self.url.host}{self.url.database}":
            raise InvalidInput("The password in NEWSWINNOW_DATABASE_URL must be percent-encoded.")
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self._readers = _Pool(partial(_sqlite_engine, self.url, _begin_reading), connections=16)
            # One writing connection: threads queue for it in turn, in place of polling the file's lock.
            self._writers = _Pool(partial(_sqlite_engine, self.url, _begin_writing), connections=1)
        elif self.url.get_backend_name() in ("postgresql", "postgres"):
            self._readers = self._writers = _Pool(partial(_postgresql_engine, self.url), connections=8)
        else:
            raise InvalidInput("NEWSWINNOW_DATABASE_URL must start with sqlite:// or postgresql://.")

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction(self._readers)

    def write(self) -> AbstractContextManager[Connection]:
        """Return a transaction that commits at the end of its block. Never open one inside another."""
        return self._transaction(self._writers)

    def close(self) -> None:
        self._readers.engine.dispose()
        self._writers.engine.dispose()

    @contextmanager
    def _transaction(self, pool: _Pool) -> Iterator[Connection]:
        try:
            with pool.begin() as connection, deadline.interruptible(partial(self._cancel, connection)):
                yield connection
        except exc.DatabaseError as error:
            outage = type(error) in (exc.OperationalError, exc.DatabaseError) or error.connection_invalidated
            if not outage and getattr(error.orig, "sqlstate", None) not in _FORBIDDEN_OR_READ_ONLY:
                raise
            reason = str(error.orig).partition("\n")[0]
            raise Unavailable(f"The database {self.url.database} cannot be used: {reason}.") from error

    def _cancel(self, connection: Connection) -> None:
        """End the statement that another thread is running on the connection."""
        with suppress(Exception):  # the connection may be lost, and then the statement ends by itself
            driver = connection.connection
            driver.interrupt() if self.is_sqlite else driver.cancel_safe(timeout=2)


def database_url(settings: Settings) -> str | URL:
    """Return the configured database, or else the one in the data folder, which only its owner can enter."""
    if settings.database_url:
        return settings.database_url
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"The data folder {settings.home} cannot be used: {error.strerror}.") from error
    return URL.create("sqlite", database=str(settings.home / DATABASE_FILE))


def upsert(
    connection: Connection, table: Table, on_conflict: Callable[[Upsert], Executable] | None = None
) -> Executable:
    """Return an INSERT that skips conflicting rows, or does with them what `on_conflict` adds."""
    return _upsert(connection.dialect.name, table, on_conflict)


def replacing(insert: Upsert) -> Upsert:
    """Make an `upsert` put each row in the place of the one with its primary key."""
    others = [column.name for column in insert.table.c if not column.primary_key]
    return insert.on_conflict_do_update(
        index_elements=list(insert.table.primary_key), set_={name: insert.excluded[name] for name in others}
    )


@cache  # building a statement costs more than running it
def _upsert(dialect: str, table: Table, on_conflict: Callable[[Upsert], Executable] | None) -> Executable:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    return on_conflict(insert) if on_conflict else insert.on_conflict_do_nothing()


def update_in_order(order: Column[Any], *conditions: ColumnElement[bool], wait: bool = True) -> Update:
    """Return an UPDATE that locks its rows in one order, so that two on PostgreSQL cannot deadlock.

    Unless it is to `wait`, it passes over the rows that another transaction holds.
    """
    table = order.table
    rows = select(table.c.id).where(*conditions).order_by(order).correlate(None)
    return update(table).where(table.c.id.in_(rows.with_for_update(skip_locked=not wait, key_share=True)))


def _begin_reading(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")


def _begin_writing(connection: Connection) -> None:
    # SQLite's wait for another process cannot be interrupted.
    connection.connection.execute(f"PRAGMA busy_timeout = {1000 * deadline.seconds_to_wait(WAIT_SECONDS)}")
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _sqlite_engine(url: URL, begin: Callable[[Connection], None], connections: int) -> Engine:
    if url.database in (None, "", ":memory:"):
        raise InvalidInput("NEWSWINNOW_DATABASE_URL must name a file, as in sqlite:////data/newswinnow.db.")
    engine = create_engine(
        url,
        pool_size=connections,
        max_overflow=0,
        hide_parameters=True,
        connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "do_connect")
    def create_private(*_: Any) -> None:
        with suppress(OSError):  # SQLite would let every user of the machine read a file that it creates
            os.close(os.open(url.database or "", os.O_CREAT | os.O_EXCL, 0o600))

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON")
        connection.executescript(f"PRAGMA journal_size_limit={MAX_WAL_BYTES}")

    event.listen(engine, "begin", begin)
    return engine


def _postgresql_engine(url: URL, connections: int) -> Engine:
    require_extra("cluster", "psycopg", "PostgreSQL")
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        pool_size=connections,
        max_overflow=0,
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={
            "prepare_threshold": None,  # behind PgBouncer, the next transaction may get another connection
            "connect_timeout": 10,
            "keepalives_idle": 20,
            "keepalives_interval": 5,
            "tcp_user_timeout": 60_000,
        },
    )

    @event.listens_for(engine, "connect")
    def notice_lost_clients(connection: Any, _: Any) -> None:
        # Or the locks of a machine that vanished in mid-transaction would be held for two hours.
        connection.execute("SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5")
        connection.commit()

    return engine
