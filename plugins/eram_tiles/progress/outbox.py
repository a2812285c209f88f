"""Completions that wait for a server. All are kept, so any server can be brought up to date."""

import secrets

from attrs import field, frozen

from eram_tiles.progress.database import Database


@frozen
class Account:
    server: str
    id: str
    name: str
    token: str = field(repr=False)
    confirmed_level: int = 0
    refusal: str | None = None
    """Why the server refused the level after the confirmed one."""


class Outbox:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    @property
    def accounts(self) -> dict[str, Account]:
        """By server."""
        with self._transaction(writing=False) as connection:
            rows = connection.execute("SELECT * FROM accounts WHERE id != '' ORDER BY rowid")
            return {row[0]: Account(*row) for row in rows}

    def registration_key(self, server: str) -> str:
        """A secret that stays until the server has answered, so that asking again gives the same account.

        It is kept as the token of an account with no id.
        """
        with self._transaction() as connection:
            row = (server, secrets.token_urlsafe(32))
            connection.execute("INSERT OR IGNORE INTO accounts (server, id, name, token) VALUES (?, '', '', ?)", row)
            return str(connection.execute("SELECT token FROM accounts WHERE server = ?", (server,)).fetchone()[0])

    def move(self, old: str, new: str) -> None:
        """Keep an account under its server's other address."""
        with self._transaction() as connection:
            self._drop_registration_key(new)
            connection.execute("UPDATE OR IGNORE accounts SET server = ? WHERE server = ?", (new, old))

    def remember(self, account: Account) -> Account:
        """The account for that server: this one, unless another program was quicker."""
        with self._transaction() as connection:
            self._drop_registration_key(account.server)
            connection.execute(
                "INSERT OR IGNORE INTO accounts (server, id, name, token) VALUES (?, ?, ?, ?)",
                (account.server, account.id, account.name, account.token),
            )
            return self.accounts[account.server]

    def forget(self, server: str) -> None:
        with self._transaction() as connection:
            connection.execute("DELETE FROM accounts WHERE server = ?", (server,))

    def match(self, server: str) -> tuple[str, bool] | None:
        """The id of the race or room that is not done with, and whether the player has left it."""
        with self._transaction(writing=False) as connection:
            row = connection.execute("SELECT id, leaving FROM matches WHERE server = ?", (server,)).fetchone()
            return (row[0], bool(row[1])) if row else None

    def note_match(self, server: str, id: str, leaving: bool) -> None:
        with self._transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO matches VALUES (?, ?, ?)", (server, id, leaving))

    def forget_match(self, id: str) -> None:
        with self._transaction() as connection:
            connection.execute("DELETE FROM matches WHERE id = ?", (id,))

    def completion(self, level: int) -> str | None:
        """The won record of a cleared level, as its line in a log."""
        with self._transaction(writing=False) as connection:
            row = connection.execute("SELECT record FROM completions WHERE level = ?", (level,)).fetchone()
            return str(row[0]) if row else None

    def is_refused(self, level: int) -> bool:
        return any(each.refusal and each.confirmed_level + 1 == level for each in self.accounts.values())

    def put(self, level: int, record: str) -> None:
        """Add a level's completion, or replace one that was refused."""
        with self._transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO completions VALUES (?, ?)", (level, record))
            connection.execute("UPDATE accounts SET refusal = NULL WHERE confirmed_level + 1 = ?", (level,))

    def confirm(self, server: str, level: int) -> None:
        with self._transaction() as connection:
            connection.execute(
                "UPDATE accounts SET confirmed_level = ?1, refusal = NULL WHERE server = ?2 AND confirmed_level != ?1",
                (level, server),
            )

    def refuse(self, server: str, level: int, record: str, reason: str) -> None:
        """Note a refusal, unless the level was cleared again while its record was on the way."""
        with self._transaction() as connection:
            if self.completion(level) == record:
                connection.execute(
                    "UPDATE accounts SET confirmed_level = ?, refusal = ? WHERE server = ?", (level - 1, reason, server)
                )

    def _drop_registration_key(self, server: str) -> None:
        with self._transaction() as connection:
            connection.execute("DELETE FROM accounts WHERE server = ? AND id = ''", (server,))
