"""Every attempt at a level, lost ones too, for a player who chooses to share them with a designer."""

from collections import Counter
from collections.abc import Iterator

from eram_tiles.progress.database import Database
from eram_tiles.state import State
from turnloom import Record, RecordError

LONGEST_PAUSE_SECONDS = 60
"""A longer wait between two moves counts as this long."""


class Attempts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def note(self, state: State, seconds: float, line: str | None) -> None:
        """Add to an attempt's time. `line` is its record, once it is over."""
        row = state.deal.seed, state.deal.digest, min(seconds, LONGEST_PAUSE_SECONDS), line
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO attempts VALUES (?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET seconds = seconds + excluded.seconds, record = excluded.record",
                row,
            )

    def records(self) -> Iterator[Record]:
        """Oldest first, of all campaigns. In `meta`, `player` is a random id that is tied to no account."""
        with self._database.transaction(writing=False) as connection:
            (player,) = connection.execute("SELECT id FROM pseudonym").fetchone()
            rows = connection.execute(
                "SELECT board, seconds, record FROM attempts WHERE record IS NOT NULL ORDER BY rowid"
            ).fetchall()
        tries = Counter[str]()
        for board, seconds, line in rows:
            tries[board] += 1
            try:
                record = Record.from_json(line)
            except RecordError as error:
                raise self._database.damaged(f"an attempt: {error}") from None
            yield record.with_meta({"player": player, "attempt": tries[board], "seconds": round(seconds, 1)})
