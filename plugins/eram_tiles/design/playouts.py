"""A bot's own choices on one board, played many times. This is how difficulty is measured."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import turnloom
from eram_tiles.boards.board import DealtBoard
from eram_tiles.bots.player import player
from eram_tiles.game import Eram
from eram_tiles.options import TOOLS, Options
from eram_tiles.position import first_position
from eram_tiles.rules import CLEARED, LEFT
from eram_tiles.tools import tool_board
from turnloom import UsageError, engine
from turnloom.agents import agent_factory
from turnloom.engine.policies import is_policy
from turnloom.portable import Buffer
from turnloom.rng import next_word

GREEDY = "greedy"


def tiles_left(
    board: DealtBoard, games: int, rng: Buffer, rules: Options, bot: str = GREEDY, *, compiled: bool = True
) -> list[int]:
    """At the end of each game without tools, so 0 for a win. All draw on this one stream. Raises UsageError."""
    if not (policy := policy_named(bot)):
        game = Eram(Options(blocking=rules.blocking, tray=rules.tray), compiled)
        return [_play_plainly(game, board, bot, next_word(rng)) for _ in range(games)]
    position = first_position(board, rules.blocking, rules.pairs_only, compiled)
    return engine.final_values(position, policy, games, rng, [position.place_of("tableau", LEFT)], compiled)[0]


class Playouts:
    """The `player` bot on one board, with a skill and tools for each game."""

    def __init__(self, board: DealtBoard, rules: Options, rng: Buffer, compiled: bool) -> None:
        self._position, self._rng, self._compiled = tool_board(board, rules, compiled), rng, compiled
        self._tools = [self._position.place_of(tool) for tool in TOOLS]

    def play(self, skills: Sequence[float], tools: Sequence[Sequence[int]]) -> list[list[int]]:
        """`tools` has a row for each kind. So has the result, of those left, after a first row of the tiles left."""
        return self._final([self._position.place_of("tableau", LEFT), *self._tools], skills, tools)

    def tiles_left(self, skill: float, games: int, tools: Sequence[int] = (0, 0, 0)) -> list[int]:
        return self.play([skill] * games, [[count] * games for count in tools])[0]

    def lost_games(self, skill: float, games: int) -> list[Sequence[int]]:
        """Of so many without tools, the `trail` of each that was lost."""
        position, first = self._position, self._position.place_of("trail")
        watched = [position.place_of(name) for name in ("ending", "undoable")]
        ends = self._final([*watched, *range(first, first + len(position.trail))], [skill] * games, [[0] * games] * 3)
        return [trail[:length] for ending, length, *trail in zip(*ends, strict=True) if ending != CLEARED]

    def _final(self, watched: list[int], skills: Sequence[float], tools: Sequence[Sequence[int]]) -> list[list[int]]:
        varied: Mapping[Any, Sequence[float]] = {"skill": skills, **dict(zip(self._tools, tools, strict=True))}
        return engine.final_values(self._position, player, len(skills), self._rng, watched, self._compiled, varied)


@lru_cache(maxsize=64)
def policy_named(bot: str) -> type[engine.Policy] | None:
    """None for a bot that cannot run compiled. Raises UsageError."""
    make: Any = agent_factory(Eram.name, bot)
    if not is_policy(make.cls):
        return None
    policy: type[engine.Policy] = make.cls.preset(bot, "", **make.options) if make.options else make.cls
    return policy


def _play_plainly(game: Eram, board: DealtBoard, bot: str, seed: int) -> int:
    match = turnloom.play(game.first_state(game.deal_of(board)), [turnloom.make_agent(game, bot, seed)])
    if match.forfeit:
        raise UsageError(f"the bot {bot} cannot measure a level, as it forfeits: {match.forfeit.cause}")
    left: int = match.state.view.left  # type: ignore[attr-defined]
    return left
