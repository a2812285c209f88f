"""The log of games played by hand. Its last line is the game in play, written anew after each move."""

from pathlib import Path

from turnloom import Record, RecordError, UsageError, replay
from turnloom.logs import megabytes, read_lines
from turnloom.replays import Replay
from turnloom_sim.log_writer import cannot_resume, refuse_to_replace, rewrite

_MOST_MEGABYTES = 5


class PlayLog:
    def __init__(self, path: Path, force: bool, resume: bool) -> None:
        if path.exists() and not (force or resume):
            raise refuse_to_replace(path)
        if path.exists() and not path.is_file():
            raise UsageError(f"cannot keep a game in {path}: not a plain file")
        if resume and megabytes([path]) > _MOST_MEGABYTES:
            raise UsageError(f"{path} is too long to play on: the limit is {_MOST_MEGABYTES} MB")
        lines = list(read_lines(path)) if resume and path.exists() else []
        self._path, self._earlier = path, [line.text for line in lines]
        self._latest: list[str] = []
        self._stamp = self._look()
        self.last: Replay | None = replay(lines[-1].text) if lines else None
        """The last game that the log held."""
        if self.last and isinstance(self.last.error, RecordError):
            raise cannot_resume(path, lines[-1], str(self.last.error))

    def take_up_last(self) -> None:
        self._latest = [self._earlier.pop()]

    def next_game(self) -> None:
        self._earlier += self._latest
        self._latest = []

    def save(self, record: Record) -> None:
        if self._look() != self._stamp:
            raise UsageError(f"another program has changed {self._path}, so this game cannot go on in it")
        try:
            rewrite(self._path, [*self._earlier, record.to_json()])
        except OSError as error:
            raise UsageError(f"cannot write {self._path}: {error.strerror}") from None
        self._latest, self._stamp = [record.to_json()], self._look()

    def _look(self) -> tuple[int, ...] | None:
        found = self._path.stat() if self._path.exists() else None
        return (found.st_ino, found.st_mtime_ns, found.st_size) if found else None
