"""Reading real players' logs: each record is verified, and becomes one attempt at a level."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import turnloom
from eram_tiles.game import Eram
from eram_tiles.levels.locks import Rules
from eram_tiles.options import TOOLS
from turnloom import RecordError, checksum
from turnloom.errors import quote
from turnloom.logs import Line
from turnloom.replays import replay_briefly
from turnloom_sim.logs.verifying import failure_of, lines_of
from turnloom_sim.results import Failure
from turnloom_sim.workers.mapping import Workers, parallel_map
from turnloom_sim.workers.progress import track


class Attempt(NamedTuple):
    level: int
    board: str
    """Its digest."""
    rules: Rules
    is_built_in: bool
    """Whether the board is that level's own, in the built-in campaign."""
    won: bool
    """A game that was given up counts as lost."""
    is_finished: bool
    quit: bool | None
    """Whether the player left the game for good after it, if the record says."""
    tools: tuple[int, ...]
    """In hand at the start."""
    player: str | None
    number: int | None
    """Which of that player's attempts at the level it is, from 1."""
    seconds: float | None
    identity: object
    """Equal for one attempt in two exports, and for one line of a file that is named twice."""


def read_attempts(logs: Sequence[Path], workers: Workers, compiled: bool, max_work: int) -> Iterator[Attempt | Failure]:
    """Verify each record. A file that is given under several names goes by the first."""
    names: dict[object, Path] = {}
    files = [names.setdefault(log.stat()[1:3] if log.is_file() else log, log) for log in logs]  # its inode and device
    return track(parallel_map(partial(_attempt, compiled, max_work), lines_of(files), workers), "verifying")


def _attempt(compiled: bool, max_work: int, item: tuple[str, Line]) -> Attempt | Failure:
    try:
        record = turnloom.Record.from_json(item[1].text)
        if record.game.strip().lower() != Eram.name:
            raise RecordError("unknown-game", f"this is a game of {quote(record.game)}, not eram")
        game, deal, outcome = replay_briefly(record, compiled, max_work)
    except RecordError as error:
        return failure_of(error, *item)
    options, meta = game.options, record.meta or {}
    player, number, seconds = meta.get("player"), meta.get("attempt"), meta.get("seconds")
    player = str(player).strip() if type(player) in (str, int) else None
    number = number if type(number) is int and number > 0 else None
    return Attempt(
        level=options.level,
        board=deal,
        rules=Rules.of(options),
        is_built_in=record.setup is None and options.deal == "level",
        won=bool(outcome and outcome.winners),
        is_finished=outcome is not None,
        quit=meta["quit"] if type(meta.get("quit")) is bool else None,
        tools=tuple([getattr(options, tool) for tool in TOOLS]),
        player=player or None,
        number=number,
        seconds=float(seconds) if isinstance(seconds, int | float) and seconds >= 0 else None,
        identity=(player, number, deal, record.seed, checksum([record.moves, record.options, record.agents]))
        if (player and number) or record.run
        else (item[0], item[1].number),
    )
