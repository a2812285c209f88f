"""The campaign as one player has it: the open level, the tools, the rewards and the board in play."""

import os
from pathlib import Path
from typing import Self

import platformdirs
from attrs import asdict, astuple, frozen

import turnloom
from eram_tiles.game import Eram
from eram_tiles.notation import Move
from eram_tiles.observation import Tools
from eram_tiles.options import Options
from eram_tiles.progress.database import Database
from eram_tiles.progress.grants import earned
from eram_tiles.progress.outbox import Outbox
from eram_tiles.state import State
from turnloom import RecordError, TurnloomError, UsageError
from turnloom.data import native


class BoardChanged(TurnloomError):
    """Another program has moved since this one last looked. Nothing was played: `open` the board again."""


@frozen
class Reward:
    """What a level's first completion gives, beside its XP intent."""

    opened: int
    tools: int
    """How many more of each."""


@frozen
class Saved:
    state: State
    reward: Reward | None = None


def data_folder() -> Path:
    return Path(os.environ.get("TURNLOOM_DATA") or platformdirs.user_data_dir("turnloom", appauthor=False))


class Profile:
    """Each change is one transaction, so any number of programs and threads may share a profile."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = data_folder() / "eram-profile.db" if path is None else Path(path)
        self._database = Database(self.path)
        self._seen: tuple[str, State] | None = None
        self.outbox = Outbox(self._database)
        try:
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
        with self._database.transaction(writing=False) as connection:
            return Tools(*connection.execute("SELECT undos, hints, shuffles FROM player").fetchone())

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

    def open(self, level: int | None = None) -> State:
        """Resume the board in play. If there is none, or `level` is another, start `level` or the highest open."""
        with self._database.transaction():
            stored = self._stored()
            if not (stored and stored[1].turn and level in (None, stored[1].game.options.level)):
                stored = self._start(self.level if level is None else level)
            elif self.outbox.is_refused((options := stored[1].game.options).level) and options != Options(
                options.level
            ):
                stored = self._start(options.level)  # begun with tools, before the refusal was known
        self._seen = stored
        return stored[1]

    def retry(self) -> State:
        """Start the last board again. It is free, and refills no tools."""
        with self._database.transaction():
            board = self.board
            stored = self._start(board.game.options.level if board else self.level)
        self._seen = stored
        return stored[1]

    def play(self, move: Move) -> Saved:
        """Make a move on the board last returned. The move, its tool and any reward are saved before it returns."""
        with self._database.transaction() as connection:
            if not self._seen:
                raise UsageError("open a board before playing on it")
            if self._stored() != self._seen:
                raise BoardChanged("another program has played on this profile")
            stored = line, state = self._save(self._seen[1].apply(move))
            if not move.tiles:
                connection.execute(f"UPDATE player SET {move.verb}s = {move.verb}s - 1")
            reward = self._complete(state.game.options.level, line) if state.view.left == 0 else None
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
        tools = Tools(0, 0, 0) if self.outbox.is_refused(level) else self.tools
        return self._save(Eram(Options(level=level, **asdict(tools))).start())

    def _complete(self, level: int, line: str) -> Reward | None:
        first = level == self.level
        if first or self.outbox.is_refused(level):
            self.outbox.put(level, line)
        if not first:
            return None
        self.earn_xp(f"level {level}")
        granted = earned(level) - earned(level - 1)
        with self._database.transaction() as connection:
            tools = [count + granted for count in astuple(self.tools)]
            connection.execute("UPDATE player SET undos = ?, hints = ?, shuffles = ?", tools)
        return Reward(level + 1, granted)

    def _save(self, state: State) -> tuple[str, State]:
        line = turnloom.record(state).to_json()
        with self._database.transaction() as connection:
            connection.execute("UPDATE player SET board = ?", (line,))
        return line, state

    def _stored(self) -> tuple[str, State] | None:
        with self._database.transaction(writing=False) as connection:
            row = connection.execute("SELECT board FROM player").fetchone()
        if not row:
            raise self._database.damaged("it has no player")
        if row[0] is None:
            return None
        if self._seen and self._seen[0] == row[0]:
            return self._seen
        try:
            state = turnloom.resume(row[0], max_work=0)
        except RecordError as error:
            raise self._database.damaged(f"its board: {error}") from None
        if not isinstance(state, State):
            raise self._database.damaged(f"its board is a game of {state.game.name}")
        return row[0], state
