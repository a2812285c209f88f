"""The profile's SQLite file: its tables, its transactions, and the refusal to touch what it cannot read."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from eram_tiles.progress.grants import FIRST_TOOLS
from turnloom import UsageError
from turnloom.kit.storage import DURABLE

FORMAT = 3
_APPLICATION = int.from_bytes(b"ERAM")
_BUSY_TIMEOUT_SECONDS = 30  # for another program's transaction

_FORMAT_1 = (
    """CREATE TABLE player (
        id INTEGER PRIMARY KEY CHECK (id = 1),
        undos INTEGER NOT NULL CHECK (undos >= 0),
        hints INTEGER NOT NULL CHECK (hints >= 0),
        shuffles INTEGER NOT NULL CHECK (shuffles >= 0),
        board TEXT)""",
    "CREATE TABLE completions (level INTEGER PRIMARY KEY, record TEXT NOT NULL)",
    "CREATE TABLE xp_intents (source TEXT PRIMARY KEY, earned_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP)",
    """CREATE TABLE accounts (
        server TEXT PRIMARY KEY,
        id TEXT NOT NULL,
        name TEXT NOT NULL,
        token TEXT NOT NULL,
        confirmed_level INTEGER NOT NULL DEFAULT 0,
        refusal TEXT)""",
    f"INSERT INTO player VALUES (1, {FIRST_TOOLS}, {FIRST_TOOLS}, {FIRST_TOOLS}, NULL)",
    f"PRAGMA application_id = {_APPLICATION}",
)
_FORMAT_2 = (
    """CREATE TABLE packs (
        name TEXT PRIMARY KEY,
        undos INTEGER NOT NULL CHECK (undos >= 0),
        hints INTEGER NOT NULL CHECK (hints >= 0),
        shuffles INTEGER NOT NULL CHECK (shuffles >= 0),
        board TEXT,
        board_id TEXT,
        granted INTEGER NOT NULL)""",
    # A level that is open has a row. One that is cleared has a record too, and its place in the order of clearing.
    """CREATE TABLE pack_levels (
        pack TEXT NOT NULL, id TEXT NOT NULL, record TEXT, cleared INTEGER, PRIMARY KEY (pack, id))""",
    # A verdict is a confirmation, unless it has a refusal.
    """CREATE TABLE pack_verdicts (
        account TEXT NOT NULL, pack TEXT NOT NULL, id TEXT NOT NULL, refusal TEXT, PRIMARY KEY (account, pack, id))""",
)
_FORMAT_3 = (
    # An attempt has a row from its first move on. `record` is set when it is finished or given up.
    """CREATE TABLE attempts (
        seed INTEGER NOT NULL, board TEXT NOT NULL, seconds REAL NOT NULL, record TEXT, PRIMARY KEY (seed, board))""",
    "CREATE TABLE pseudonym (id TEXT NOT NULL)",
    "INSERT INTO pseudonym VALUES (lower(hex(randomblob(8))))",
    # The race or room whose end the player has yet to see; or whose server has yet to hear that they left.
    "CREATE TABLE matches (server TEXT PRIMARY KEY, id TEXT NOT NULL, leaving INTEGER NOT NULL)",
)
_MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)


class ProfileError(UsageError):
    """The profile is damaged, from a newer release, or out of reach. It has been left as it was."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._reporting():
            path.parent.mkdir(parents=True, exist_ok=True)
            # The default journal leaves one file at rest, which can be copied, and is not rewritten on closing.
            self._connection = sqlite3.connect(
                path, timeout=_BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            with self._reporting():
                for setting in DURABLE:
                    self._connection.execute(setting)
            with self.transaction(writing=False):
                found = self._check()
            if found < FORMAT:
                with self.transaction() as connection:
                    if not found:
                        path.chmod(0o600)  # it will hold tokens
                    for statement in chain(*_MIGRATIONS[self._check() :], [f"PRAGMA user_version = {FORMAT}"]):
                        connection.execute(statement)
        except ProfileError:
            self.close()
            raise

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on the disk when it ends. Within another transaction, it is part of that one."""
        with self._lock, self._reporting():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            with self._connection:
                yield self._connection

    def damaged(self, how: object) -> ProfileError:
        return ProfileError(f"the profile {self.path} is damaged ({how}); it was left as it is: restore or move it")

    def close(self) -> None:
        self._connection.close()

    def _check(self) -> int:
        """Returns the file's format, which is 0 while it is empty."""
        application, version, tables = (
            self._connection.execute(query).fetchone()[0]
            for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
        )
        if (application, version, tables) == (0, 0, 0):
            return 0
        if application != _APPLICATION:
            raise ProfileError(f"{self.path} is not an ERAM profile; it was left as it is")
        if version > FORMAT:
            raise ProfileError(f"the profile {self.path} has format {version}, from a newer Turnloom: upgrade")
        (verdict,) = self._connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise self.damaged(verdict.splitlines()[-1])
        return max(1, int(version))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            circumstances = ("BUSY", "CANTOPEN", "FULL", "IOERR", "READONLY")
            name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
            if isinstance(error, OSError | sqlite3.ProgrammingError) or name.startswith(circumstances):
                cause = getattr(error, "strerror", None) or error
                raise ProfileError(
                    f"cannot use the profile {self.path}: {cause} (--profile FILE chooses another)"
                ) from None
            raise self.damaged(error) from None
