"""A bot's own choices on one board, played in bulk. This is how difficulty is measured."""

from eram_tiles.boards.board import DealtBoard
from eram_tiles.bots.greedy import greedy
from eram_tiles.options import Options
from eram_tiles.position import first_position
from eram_tiles.rules import LEFT
from turnloom import engine
from turnloom.portable import Buffer


def tiles_left(
    board: DealtBoard,
    games: int,
    rng: Buffer,
    rules: Options,
    bot: type[engine.Policy] = greedy,
    *,
    compiled: bool = True,
) -> list[int]:
    """At the end of each game, so 0 for a win. All draw on this one stream."""
    position = first_position(board, rules.blocking, rules.pairs_only, compiled)
    return engine.final_values(position, bot, games, rng, position.place_of("tableau", LEFT), compiled)
