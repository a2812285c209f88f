"""Checking the lines of logs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import turnloom
from turnloom import Record, RecordError, UsageError, portable
from turnloom.errors import printable
from turnloom.features import QuickReplay
from turnloom.kit.parallel import Workers, parallel_map
from turnloom.kit.progress import track
from turnloom.logs import Line, megabytes, read_log
from turnloom.registry import registry


class Failure(NamedTuple):
    file: str
    line: int
    move: int | None
    reason: str
    detail: str

    def __str__(self) -> str:
        move = "" if self.move is None else f" move {self.move}:"
        return f"{self.file}:{self.line}:{move} {self.detail} [{self.reason}]"


def is_long(logs: Iterable[Path]) -> bool:
    return megabytes(logs) >= 1  # a shorter log is checked before Numba could load


@cache
def quick_replay(game: str) -> QuickReplay | None:
    portable.in_bulk = True
    feature: QuickReplay | None = registry().feature(game, "quick_replay")
    return feature


def check_logs(logs: Sequence[Path], workers: Workers) -> Iterator[int | Failure]:
    """For each record in order: its number of moves, or its fault."""
    for log in logs:
        if log.is_file() or not log.exists():  # a pipe can be read only once
            next(read_log(log))
    lines = ((printable(str(log)), line) for log in logs for line in read_log(log))
    return track(parallel_map(partial(check_line, is_long(logs)), lines, workers), "verifying")


def check_line(quick: bool, item: tuple[str, Line]) -> int | Failure:
    """The number of moves on a true line."""
    file, line = item
    try:
        record = Record.from_json(line.text)
        try:
            replayer = quick_replay(record.game) if quick else None
        except UsageError:
            replayer = None  # the ordinary replay names an unknown game
        return len(turnloom.verify(record, replayer).moves)
    except RecordError as error:
        cut = error.reason == "bad-json" and not line.whole
        return Failure(file, line.number, error.move, error.reason, f"{'cut off, or ' * cut}{error.detail}")
