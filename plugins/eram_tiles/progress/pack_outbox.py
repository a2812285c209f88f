"""A pack's completions that wait for a server. Each is sent until it is confirmed, as the server may catch up."""

from typing import NamedTuple

from eram_tiles.progress.database import Database


class PackStanding(NamedTuple):
    pack: str
    cleared: int
    confirmed: int
    refusals: dict[str, str]
    """By the level's id."""


class PackOutbox:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def completions(self, pack: str) -> dict[str, str]:
        """The won records by id, in the order that they were first cleared."""
        query = "SELECT id, record FROM pack_levels WHERE pack = ? AND record IS NOT NULL ORDER BY cleared"
        with self._transaction(writing=False) as connection:
            return dict(connection.execute(query, (pack,)))

    def standings(self, account: str = "") -> list[PackStanding]:
        """Of each pack that has been played, with this account's server."""
        with self._transaction(writing=False) as connection:
            counts = "SELECT name, (SELECT count(record) FROM pack_levels WHERE pack = name) FROM packs ORDER BY rowid"
            found = []
            for pack, cleared in connection.execute(counts).fetchall():
                query = "SELECT id, refusal FROM pack_verdicts WHERE account = ? AND pack = ?"
                verdicts = dict(connection.execute(query, (account, pack)))
                refusals = {id: refusal for id, refusal in verdicts.items() if refusal}
                found.append(PackStanding(pack, cleared, len(verdicts) - len(refusals), refusals))
            return found

    def confirm(self, account: str, pack: str, ids: list[str]) -> None:
        """These are all that the server has confirmed."""
        with self._transaction() as connection:
            connection.execute(
                "DELETE FROM pack_verdicts WHERE account = ? AND pack = ? AND refusal IS NULL", (account, pack)
            )
            connection.executemany(
                "INSERT OR REPLACE INTO pack_verdicts VALUES (?, ?, ?, NULL)", [(account, pack, id) for id in ids]
            )

    def refuse(self, account: str, pack: str, id: str, record: str, reason: str) -> None:
        """Note a refusal, unless the level was cleared again while its record was on the way."""
        with self._transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO pack_verdicts SELECT ?, pack, id, ? FROM pack_levels "
                "WHERE pack = ? AND id = ? AND record = ?",
                (account, reason, pack, id, record),
            )

    def is_refused(self, pack: str, id: str) -> bool:
        query = """SELECT 1 FROM pack_verdicts
            WHERE pack = ? AND id = ? AND refusal IS NOT NULL AND account IN (SELECT id FROM accounts)"""
        with self._transaction(writing=False) as connection:
            return bool(connection.execute(query, (pack, id)).fetchone())
