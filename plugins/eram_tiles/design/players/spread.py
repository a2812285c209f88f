"""One level for a novice, a casual player and an expert, with tools and without."""

from math import sqrt
from typing import NamedTuple

from eram_tiles.bots.player import casual, expert, novice
from eram_tiles.design.playouts import Playouts

SKILLS = {bot.__name__: bot.defaults["skill"] for bot in (novice, casual, expert)}
_SURE = 3
"""Standard errors."""
_TRAP = 0.1
_LEAST_GAIN = 0.2
"""Skill makes no difference if even this much is ruled out."""
_TRIVIAL = 0.8
"""Where a novice wins this often, skill has no room to show."""


class Spread(NamedTuple):
    rates: dict[str, tuple[float, float]]
    """By player: without tools, and with them."""
    flags: tuple[str, ...]
    ends: dict[str, list[int]]
    """By player: the tiles left in each game without tools."""


def spread_of(playouts: Playouts, games: int, tools: tuple[int, ...]) -> Spread:
    ends = {name: playouts.tiles_left(skill, games) for name, skill in SKILLS.items()}
    bare = {name: left.count(0) / games for name, left in ends.items()}
    # Tools are for a player who is stuck, so one who never lost has no use for them.
    helped = {
        name: playouts.tiles_left(skill, games, tools).count(0) / games if bare[name] < 1 else 1.0
        for name, skill in SKILLS.items()
    }
    return Spread({name: (bare[name], helped[name]) for name in SKILLS}, _flags(games, *bare.values()), ends)


def _flags(games: int, least: float, middle: float, most: float) -> tuple[str, ...]:
    def error(one: float, other: float) -> float:
        return sqrt((one * (1 - one) + other * (1 - other) + 2 / games) / games)

    if any(
        weaker - stronger > max(_TRAP, _SURE * error(weaker, stronger))
        for weaker, stronger in ((least, middle), (middle, most), (least, most))
    ):
        return ("trap",)
    gain = max(middle, most) - least
    return ("no-skill",) if least < _TRIVIAL and gain + _SURE * error(least, most) < _LEAST_GAIN else ()
