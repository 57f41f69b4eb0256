"""Transactions, on SQLite or PostgreSQL."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import URL, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from copytrail.errors import InputError
from copytrail.server.config import Config

_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
_WRITER_LOCK = 0x636F7079
_VALUES_AT_ONCE = 5000


def in_parts(values: Iterable[str]) -> Iterator[list[str]]:
    """A database takes only so many in one statement."""
    every = sorted(values)
    return (every[at : at + _VALUES_AT_ONCE] for at in range(0, len(every), _VALUES_AT_ONCE))


class Database:
    def __init__(self, config: Config) -> None:
        own = URL.create("sqlite", database=str(config.folder / "copytrail.db"))
        try:
            url = make_url(config.database) if config.database else own
        except ArgumentError:
            raise InputError("give the database as postgresql://USER:PASSWORD@HOST/NAME") from None
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+pg8000")
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._writing = threading.Lock()
        # Parameters hold names, which must not get into a log.
        self.engine = create_engine(
            url,
            pool_size=20,
            max_overflow=30,
            hide_parameters=True,
            pool_pre_ping=not self.is_sqlite,
            connect_args={"timeout": 60},
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _set_up)

    def reading(self) -> Session:
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One at a time in all processes, so what a transaction has read stays true."""
        begin = (
            "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
        )
        with self._writing, self.reading() as session, session.begin():
            session.execute(text(begin))
            yield session

    def value(self, query: str, key: str) -> str | None:
        """One value by `:key`. Every call of the API needs one, and SQLAlchemy would take
        several times as long as SQLite does."""
        if self.is_sqlite:
            rows = self._plain.execute(query, {"key": key}).fetchall()
        else:
            with self.engine.connect() as connection:
                rows = connection.execute(text(query), {"key": key}).all()
        return rows[0][0] if rows else None

    @cached_property
    def _plain(self) -> Any:
        return self.engine.raw_connection()

    def forget_deleted(self) -> bool:
        """Empties SQLite's log, which still has deleted rows. A reader can be in the way."""
        if not self.is_sqlite:
            return True
        with self._writing, self.engine.connect() as connection:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def migrate(self) -> None:
        from alembic import command, config, util

        settings = config.Config()
        folder = str(Path(__file__).with_name("migrations"))
        settings.set_main_option("script_location", folder.replace("%", "%%"))
        try:
            with self.writing() as session:
                settings.attributes["connection"] = session.connection()
                command.upgrade(settings, "head")
        except util.CommandError as error:
            raise InputError("the database is from a later copytrail; upgrade copytrail") from error
        except DBAPIError as error:
            raise InputError(f"the database cannot be used: {error.orig}") from error


def _set_up(connection: Any, _: object) -> None:
    connection.isolation_level = None  # `writing` begins its own transactions
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
