"""The campaign as one player has it: the open level, the tools, the rewards and the board in play."""

import os
import time
from pathlib import Path
from typing import Any, Self

from attrs import asdict, astuple, frozen

import turnloom
from eram_tiles.game import Eram
from eram_tiles.notation import Move
from eram_tiles.observation import Tools
from eram_tiles.options import Options
from eram_tiles.progress.attempts import Attempts
from eram_tiles.progress.database import Database
from eram_tiles.progress.grants import earned
from eram_tiles.progress.outbox import Outbox
from eram_tiles.progress.pack_outbox import PackOutbox
from eram_tiles.state import State
from turnloom import RecordError, TurnloomError, UsageError
from turnloom.data import native
from turnloom.kit.storage import data_folder


class BoardChanged(TurnloomError):
    """Another program has moved since this one last looked. Nothing was played: `open` the board again."""


@frozen
class Reward:
    """What a level's first completion gives, beside its XP intent."""

    opened: int | None
    """None at the end of a pack."""
    tools: int
    """How many more of each."""


@frozen
class Saved:
    state: State
    reward: Reward | None = None


class Profile:
    """Each change is one transaction, so any number of programs and threads may share a profile."""

    title = "ERAM"
    length: int | None = None
    """How many levels there are, if they end."""
    _owner: tuple[str, str, object] = "player", "id", 1
    """The table, column and key of the row that has the tools and the board."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = data_folder() / "eram-profile.db" if path is None else Path(path)
        self._database = Database(self.path)
        self._seen: tuple[str, State] | None = None
        """The board that the caller last got."""
        self._parsed: tuple[str, State] | None = None
        self.outbox, self.pack_outbox = Outbox(self._database), PackOutbox(self._database)
        self.attempts, self._looked_at = Attempts(self._database), time.monotonic()
        try:
            self._join()
            self._stored()
        except TurnloomError:
            self.close()
            raise

    @property
    def level(self) -> int:
        """The highest open level. All below it are cleared."""
        with self._database.transaction(writing=False) as connection:
            return int(connection.execute("SELECT coalesce(max(level), 0) + 1 FROM completions").fetchone()[0])

    @property
    def tools(self) -> Tools:
        return Tools(*self._read("undos, hints, shuffles"))

    @property
    def xp_intents(self) -> list[str]:
        """What each was earned for, oldest first, such as `level 12`."""
        with self._database.transaction(writing=False) as connection:
            return [source for (source,) in connection.execute("SELECT source FROM xp_intents ORDER BY rowid")]

    @property
    def board(self) -> State | None:
        """The board last played, finished or not."""
        stored = self._stored()
        return stored[1] if stored else None

    @property
    def playing(self) -> int | None:
        """The level of the board last played."""
        return board.game.options.level if (board := self.board) else None

    @property
    def following(self) -> int | None:
        """The level to go on to, once that board is cleared."""
        return (self.playing or 0) + 1

    def open(self, level: int | None = None) -> State:
        """Resume the board in play. If there is none, or `level` is another, start `level` or the highest open."""
        with self._database.transaction():
            stored, playing = self._stored(), self.playing
            if not (stored and playing and stored[1].turn and level in (None, playing)):
                stored = self._start(self.level if level is None else level)
            elif self._is_refused(playing) and stored[1].game.options.has_tools:
                stored = self._start(playing)  # begun with tools, before the refusal was known
        self._seen = stored
        return stored[1]

    def retry(self) -> State:
        """Start the last board again. It is free, and refills no tools."""
        with self._database.transaction():
            stored = self._start(self.playing or self.level)
        self._seen = stored
        return stored[1]

    def play(self, move: Move) -> Saved:
        """Make a move on the board last returned. The move, its tool and any reward are saved before it returns."""
        with self._database.transaction():
            if not self._seen:
                raise UsageError("open a board before playing on it")
            if self._stored() != self._seen:
                raise BoardChanged("another program has played on this profile")
            stored = line, state = self._save(self._seen[1].apply(move))
            if not move.tiles:
                self._write(f"{move.verb}s = {move.verb}s - 1")
            self.attempts.note(state, self._lap(), None if state.turn else line)
            reward = self._complete(line) if state.view.left == 0 else None
        self._seen = stored
        return Saved(state, reward)

    def earn_xp(self, source: str) -> None:
        """Record the XP intent for something won. Recording it twice changes nothing."""
        with self._database.transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO xp_intents (source) VALUES (?)", (source,))

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, level: int) -> tuple[str, State]:
        if type(level := native(level)) is not int or not 1 <= level <= self.level:
            raise UsageError(f"level {level!r} is not open: this profile has reached level {self.level}")
        # A replacement for a refused completion must not be refused for tools that later levels gave.
        tools = Tools(0, 0, 0) if self._is_refused(level) else self.tools
        return self._replace(Eram(Options(level=level, **asdict(tools))).start())

    def _replace(self, state: State) -> tuple[str, State]:
        """Begin a board. One that was left part of the way through is an attempt that was given up."""
        if (stored := self._stored()) and stored[1].turn and stored[1].past:
            self.attempts.note(stored[1], 0, stored[0])
        self._lap()
        return self._save(state)

    def _lap(self) -> float:
        """The seconds since the last call."""
        before, self._looked_at = self._looked_at, time.monotonic()
        return self._looked_at - before

    def _join(self) -> None:
        """Make whatever rows the campaign needs."""

    def _is_refused(self, level: int) -> bool:
        return self.outbox.is_refused(level)

    def _complete(self, line: str) -> Reward | None:
        level = self.playing or 0
        first = level == self.level
        if first or self.outbox.is_refused(level):
            self.outbox.put(level, line)
        if not first:
            return None
        self.earn_xp(f"level {level}")
        return Reward(level + 1, self._grant(earned(level) - earned(level - 1)))

    def _grant(self, count: int) -> int:
        self._write("undos = ?, hints = ?, shuffles = ?", *[held + count for held in astuple(self.tools)])
        return count

    def _save(self, state: State) -> tuple[str, State]:
        line = turnloom.record(state).to_json()
        self._write("board = ?", line)
        self._parsed = line, state
        return line, state

    def _write(self, assignments: str, *values: object) -> None:
        table, column, key = self._owner
        with self._database.transaction() as connection:
            connection.execute(f"UPDATE {table} SET {assignments} WHERE {column} = ?", (*values, key))

    def _read(self, columns: str) -> Any:
        table, column, key = self._owner
        with self._database.transaction(writing=False) as connection:
            row = connection.execute(f"SELECT {columns} FROM {table} WHERE {column} = ?", (key,)).fetchone()
        if not row:
            raise self._database.damaged("it has no player")
        return row

    def _stored(self) -> tuple[str, State] | None:
        row, parsed = self._read("board"), self._parsed
        if row[0] is None:
            return None
        if parsed and parsed[0] == row[0]:
            return parsed
        try:
            state = turnloom.resume(row[0], max_work=0)
        except RecordError as error:
            raise self._database.damaged(f"its board: {error}") from None
        if not isinstance(state, State):
            raise self._database.damaged(f"its board is a game of {state.game.name}")
        self._parsed = row[0], state
        return row[0], state
