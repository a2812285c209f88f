"""Checking the lines of logs."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import turnloom
from turnloom import Record, RecordError, UsageError
from turnloom.features import QuickReplay
from turnloom.logs import Line, megabytes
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
    feature: QuickReplay | None = registry().feature(game, "quick_replay")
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
