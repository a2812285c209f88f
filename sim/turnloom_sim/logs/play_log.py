"""The log of games played by hand. Its last line is the game in play, written anew after each move."""

from turnloom import Record, Replay, UsageError, replay
from turnloom_sim.logs.verifying import megabytes
from turnloom_sim.logs.writing import LogFile, rewrite

_MOST_MEGABYTES = 5


class PlayLog:
    """The caller holds the log's claim."""

    def __init__(self, log: LogFile) -> None:
        path = self._path = log.path
        if path.exists() and not path.is_file():
            raise UsageError(f"cannot keep a game in {path}: not a plain file")
        if log.resume and megabytes([path]) > _MOST_MEGABYTES:
            raise UsageError(f"{path} is too long to play on: the limit is {_MOST_MEGABYTES} MB")
        lines = list(log.lines_to_resume())
        self._earlier = [line.text for line in lines]
        self._latest: list[str] = []
        self._stamp = self._look()
        self.last: Replay | None = replay(lines[-1].text, max_work=0) if lines else None
        """The last game that the log held."""
        if self.last and self.last.error:
            raise log.cannot_resume(lines[-1], self.last.error)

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
