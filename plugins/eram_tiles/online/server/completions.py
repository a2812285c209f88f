"""Confirming a campaign level. Nothing in the record is trusted, and the cheap checks come before the replay."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import evolve
from sqlalchemy import bindparam, insert, select, update

import turnloom
from eram_tiles.game import Eram
from eram_tiles.levels.locks import Rules
from eram_tiles.levels.recipes import recipe
from eram_tiles.notation import notations, parse
from eram_tiles.online.messages import Refusal
from eram_tiles.online.server.database import Database
from eram_tiles.online.server.players import Player
from eram_tiles.online.server.tables import completions, players
from eram_tiles.options import Options
from eram_tiles.progress.grants import earned
from turnloom import Record, RecordError, UsageError, from_data
from turnloom.records import FORMAT, Claim

MAX_MOVES = 2000
_TOOLS = ("undos", "hints", "shuffles")
_LOCK = (
    select(players.c.id, players.c.level)
    .where(players.c.id.in_(bindparam("ids", expanding=True)))
    .order_by(players.c.id)  # so that two workers cannot deadlock
    .with_for_update(key_share=True)
)
_ADVANCE = update(players).where(players.c.id == bindparam("player"))
_KEEP = insert(completions)


class Completion(NamedTuple):
    player: Player
    level: int
    totals: dict[str, int]
    record: str


def check(player: Player, body: bytes) -> Completion | int:
    """Raises a Refusal. A true record of a level already confirmed gives just the player's level."""
    try:
        record, options = read(body, Rules())
        if (level := options.level) > player.level + 1:
            raise Refusal(409, "skipped-level", f"level {player.level + 1} comes before level {level}")
        check_tools_held(options, earned(player.level))
        record = replayed(record)
    except RecordError as error:
        raise Refusal(422, error.reason, str(error)) from None
    if level <= player.level:
        return int(player.level)
    totals = {"tiles": player.tiles + len(recipe(level).shape), **tools_spent(record, player, earned(player.level))}
    return Completion(player, level, totals, record.to_json())


def keep(database: Database, checked: Sequence[Completion]) -> dict[str, int]:
    """Confirm them in one transaction. Returns each player's level, unless the account has been deleted."""
    wanted, changes, records = {"ids": [each.player.id for each in checked]}, [], []
    with database.transaction() as connection:
        levels = {row.id: row.level for row in connection.execute(_LOCK, wanted)}
        for player, level, totals, record in checked:
            if levels.get(player.id) == player.level:  # or else the same level has just come by another request
                levels[player.id] = level
                changes.append({"player": player.id, "level": level, "reached_at": time.time(), **totals})
                records.append({"player": player.id, "level": level, "record": record})
        if changes:
            connection.execute(_ADVANCE, changes)
            connection.execute(_KEEP, records)
    return levels


def warm_up() -> None:
    """Load the compiled rules before the first request."""
    replayed(Record(format=FORMAT, game=Eram.name, moves=tuple(notations(recipe(1).certified().certificate))))


def read(body: bytes, *allowed: Rules) -> tuple[Record, Options]:
    """A record that is played by one of these rules. Raises RecordError."""
    record = Record.from_json(body.decode("utf-8-sig", errors="surrogateescape"))
    if record.game.strip().lower() != Eram.name:
        raise RecordError("unknown-game", "a completion is a game of eram")
    if len(record.moves) > MAX_MOVES:
        raise RecordError("too-many-moves", f"a completion holds at most {MAX_MOVES:,} moves")
    if record.setup is not None:
        raise RecordError("pinned-setup", "a completion is played on the level's own board, with no setup")
    try:
        options = from_data(dict(record.options), Options, key="option")
    except UsageError as error:
        raise RecordError("bad-options", str(error)) from None
    if options.deal != "level" or Rules.of(options) not in allowed:
        rules = f"deal=level, blocking={allowed[0].blocking} and tray={allowed[0].tray}"
        raise RecordError("wrong-options", f"the campaign is played with {rules}")
    return record, options


def check_tools_held(options: Options, most: int) -> None:
    for tool in _TOOLS:
        if getattr(options, tool) > most:
            raise _too_many(tool, f"it begins with {getattr(options, tool)}", most)


def replayed(record: Record) -> Record:
    """The record in its plainest form, if it is true and clears the board."""
    if record.outcome:
        turnloom.verify(record, compiled=True)
    if not (record.outcome and record.outcome.reason == "cleared"):
        try:
            turnloom.verify(evolve(record, outcome=Claim(reason="cleared")), compiled=True)
        except RecordError as error:
            if error.reason != "wrong-outcome":
                raise
            raise RecordError("not-cleared", "the moves do not clear the board") from None
    moves = tuple(map(str, map(parse, record.moves)))
    return Record(
        format=FORMAT, game=Eram.name, rules=Eram.rules, options=record.options, seed=record.seed, moves=moves
    )


def tools_spent(record: Record, player: Any, most: int) -> dict[str, int]:
    """Over all of the player's completions, with this one."""
    used = Counter(record.moves)
    totals = {tool: getattr(player, tool, 0) + used[tool.removesuffix("s")] for tool in _TOOLS}
    for tool, total in totals.items():
        if total > most:
            raise _too_many(tool, f"with it, {total} are spent", most)
    return totals


def _too_many(tool: str, claim: str, most: int) -> Refusal:
    return Refusal(422, "too-many-tools", f"{tool}: {claim}, but only {most} can have been earned")
