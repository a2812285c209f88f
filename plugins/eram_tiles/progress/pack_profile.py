"""A designer's campaign in a profile. Progress is kept by each level's id, so it outlasts any change to the pack."""

import os

from attrs import asdict

from eram_tiles.game import Eram
from eram_tiles.levels.locks import Lock
from eram_tiles.observation import Tools
from eram_tiles.progress.profile import Profile, Reward
from eram_tiles.state import State
from turnloom import UsageError, choose_seed
from turnloom.data import native


class PackProfile(Profile):
    """It shares its file, accounts and XP intents with the built-in campaign, and has its own tools and board."""

    def __init__(self, lock: Lock, path: str | os.PathLike[str] | None = None) -> None:
        self.lock, self.title, self.length = lock, lock.name, len(lock.levels)
        self._owner = "packs", "name", lock.name
        super().__init__(path)

    @property
    def level(self) -> int:
        """The first that is not cleared, or else the last."""
        return self._first_uncleared(0) or len(self.lock.levels)

    @property
    def playing(self) -> int | None:
        """None too if that level has left the pack."""
        return self.lock.numbers.get(self._read("board_id")[0])

    @property
    def following(self) -> int | None:
        """None once every level is cleared, and the board last played is the last."""
        after = (self.playing or 0) + 1
        return after if self._is_open(after) else self._first_uncleared(0)

    def _join(self) -> None:
        with self._database.transaction() as connection:
            row = self.lock.name, self.lock.tools[0].first
            connection.execute("INSERT OR IGNORE INTO packs VALUES (?1, ?2, ?2, ?2, NULL, NULL, ?2)", row)

    def _start(self, level: int) -> tuple[str, State]:
        if type(level := native(level)) is not int or not self._is_open(level):
            raise UsageError(f"level {level!r} is not open: this profile has reached level {self.level}")
        chosen, tools = self.lock.levels[level - 1], Tools(0, 0, 0) if self._is_refused(level) else self.tools
        game = Eram(chosen.rules.options(level=level, **asdict(tools)))
        self._keep_open(level)
        self._write("board_id = ?", chosen.id)
        return self._replace(game.first_state(game.deal_of(chosen.board, choose_seed(None))))

    def _is_refused(self, level: int) -> bool:
        return self.pack_outbox.is_refused(self.lock.name, self.lock.levels[level - 1].id)

    def _complete(self, line: str) -> Reward | None:
        name, id, cleared = self.lock.name, self._read("board_id")[0], sum(self._opened().values())
        first = not self._opened()[id]
        with self._database.transaction() as connection:
            if first or self.pack_outbox.is_refused(name, id):
                keep = "UPDATE pack_levels SET record = ?, cleared = coalesce(cleared, ?) WHERE pack = ? AND id = ?"
                connection.execute(keep, (line, cleared + 1, name, id))
                connection.execute("DELETE FROM pack_verdicts WHERE pack = ? AND id = ?", (name, id))
        if not first:
            return None
        self.earn_xp(f"{name}: level {id}")
        if opened := self._first_uncleared(self.playing or 0) or self._first_uncleared(0):
            self._keep_open(opened)
        # Only what is still owed, as an earlier version may have been more generous.
        owed = max(0, self.lock.tools[0].earned(cleared + 1) - self._read("granted")[0])
        self._write("granted = granted + ?", owed)
        return Reward(opened, self._grant(owed))

    def _opened(self) -> dict[str, bool]:
        """By id, whether it is cleared. Levels that have left the pack still count."""
        with self._database.transaction(writing=False) as connection:
            return dict(
                connection.execute("SELECT id, record IS NOT NULL FROM pack_levels WHERE pack = ?", (self.lock.name,))
            )

    def _first_uncleared(self, after: int) -> int | None:
        opened = self._opened()
        return next((number for id, number in self.lock.numbers.items() if number > after and not opened.get(id)), None)

    def _is_open(self, level: int) -> bool:
        """A level that was once open stays so, wherever it moves. A new one is open if the one before it is cleared."""
        if not 1 <= level <= len(self.lock.levels):
            return False
        opened, levels = self._opened(), self.lock.levels
        return level == 1 or levels[level - 1].id in opened or bool(opened.get(levels[level - 2].id))

    def _keep_open(self, level: int) -> None:
        with self._database.transaction() as connection:
            row = self.lock.name, self.lock.levels[level - 1].id
            connection.execute("INSERT OR IGNORE INTO pack_levels (pack, id) VALUES (?, ?)", row)
