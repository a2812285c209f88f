"""SQLite or PostgreSQL: connecting, migrating, and transactions that lock alike on both."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from turnloom import UsageError
from turnloom.kit.storage import DURABLE, data_folder

CONNECTIONS = 10
"""Per worker. It runs as many threads, so none waits for a connection."""
_DRIVERS = {"sqlite": "sqlite", "postgresql": "postgresql+psycopg", "postgres": "postgresql+psycopg"}
_TIMEOUT_SECONDS = 10
_MIGRATING = 0x4552414D  # an advisory lock's key


class Database:
    """Each server has a subclass."""

    default_file: ClassVar[str]
    migrations: ClassVar[Path]
    """Alembic's folder."""

    def __init__(self, address: str) -> None:
        url = _read_url(address, self.default_file)
        self.sqlite = url.drivername == "sqlite"
        self.name = url.set(query={}).render_as_string(hide_password=True)
        arguments = (
            {"timeout": _TIMEOUT_SECONDS}
            if self.sqlite
            else {"connect_timeout": _TIMEOUT_SECONDS, "client_encoding": "utf8"}
        )
        # With AUTOCOMMIT a read is one round trip. `transaction` says BEGIN itself.
        self._engine = create_engine(
            url, pool_size=CONNECTIONS, hide_parameters=True, isolation_level="AUTOCOMMIT", connect_args=arguments
        )
        self._one_writer = threading.Lock()  # or SQLite would queue this process's writers by sleeping
        if self.sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)

    def reading(self) -> Connection:
        """A connection on which each statement stands alone."""
        return self._engine.connect()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """SQLite has no row locks, so there a transaction holds the one write lock from its start.

        On PostgreSQL, what is read after waiting for a row lock must be fresh, whatever the server's default.
        """
        with self._engine.connect() as connection, self._one_writer if self.sqlite else threading.Lock():
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.sqlite else "BEGIN ISOLATION LEVEL READ COMMITTED")
            try:
                yield connection
                connection.commit()
            except BaseException:
                connection.rollback()
                raise

    def migrate(self) -> None:
        """Bring the schema up to date, whole or not at all. Raises UsageError."""
        from alembic import command, config, util

        steps = config.Config()
        steps.set_main_option("script_location", str(self.migrations).replace("%", "%%"))
        try:
            with self.transaction() as connection:
                if not self.sqlite:
                    if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
                        raise UsageError(f"the database {self.name} is in {encoding}: make one with -E UTF8")
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATING})")
                steps.attributes["connection"] = connection
                command.upgrade(steps, "head")
            if self.sqlite:
                with self.reading() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        except util.CommandError:
            raise UsageError(f"the database {self.name} is from a newer Turnloom, or another program's") from None
        except DBAPIError as error:
            raise UsageError(f"cannot use the database {self.name}: {str(error.orig).splitlines()[0]}") from None

    def close(self) -> None:
        self._engine.dispose()


def _read_url(address: str, default_file: str) -> URL:
    if not address:
        data_folder().mkdir(parents=True, exist_ok=True)
    try:
        url = make_url(address.strip() or URL.create("sqlite", database=str(data_folder() / default_file)))
        url = url.set(drivername=_DRIVERS[url.get_backend_name().lower()])
    except ArgumentError, KeyError, ValueError:
        raise UsageError("write --database as sqlite:///FILE or postgresql://USER@HOST/NAME") from None
    if url.drivername == "sqlite":
        if not url.database or url.database == ":memory:" or url.query:
            raise UsageError("a SQLite database needs a file, and nothing after it: write sqlite:///FILE")
        if not Path(url.database).exists():
            Path(url.database).touch(mode=0o600)  # it will hold the seeds of games in play
    return url


def _configure_sqlite(connection: Any, _: object) -> None:
    for setting in ("PRAGMA foreign_keys = ON", *DURABLE):
        connection.execute(setting)
