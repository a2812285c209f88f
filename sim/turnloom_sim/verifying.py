"""Checking the lines of logs."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import turnloom
from turnloom import Record, RecordError, UsageError
from turnloom.features import QuickReplay
from turnloom.logs import Line, is_gzipped
from turnloom.registry import registry

_LONG = 2**20  # bytes; a shorter log is checked before Numba or a second process could start


class Failure(NamedTuple):
    file: str
    line: int
    move: int | None
    reason: str
    detail: str

    def __str__(self) -> str:
        move = "" if self.move is None else f" move {self.move}:"
        return f"{self.file}:{self.line}:{move} {self.detail} [{self.reason}]"


def is_long(logs: Iterable[Path], times: int = 1) -> bool:
    """Whether there is enough to check, by the size on disk. A pipe may hold any amount."""
    sizes = (
        log.stat().st_size * (5 if is_gzipped(log) else 1) if log.is_file() else _LONG
        for log in logs
        if log.exists()
    )
    return sum(sizes) >= _LONG * times


@cache
def quick_replay(game: str) -> QuickReplay | None:
    feature: QuickReplay | None = registry().feature(game, "quick")
    return feature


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
