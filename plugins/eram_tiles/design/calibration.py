"""Choosing a deal whose measured win rate is on target. It draws on fixed streams, so it always agrees."""

from functools import lru_cache

from attrs import evolve

from eram_tiles.boards.dealing import HARDEST, STRICT_PAIRS, Peeling, deal
from eram_tiles.boards.shape import Shape
from eram_tiles.design.catalogue import Variant
from eram_tiles.design.playouts import tiles_left
from eram_tiles.levels import curve
from eram_tiles.levels.recipes import Recipe, template_shape
from eram_tiles.options import Options
from turnloom.rng import stream

_DEALS = 1000
_STAGES = ((30, 200), (200, 70), (2000, 20))
"""Playouts, and the miss per mille that a deal may show after them and still go on."""


def calibrate(
    level: int, name: str, shape: Shape, face_down: int, target: int, rules: Options, peeling: Peeling = STRICT_PAIRS
) -> Recipe:
    """The hardness whose deals are nearest the target on average, and the first of its deals that is on it.

    If none is, the nearest: validation then flags the level.
    """
    hardness, tried = nearest_hardness(shape, target, rules, peeling), []
    for number in range(_DEALS):
        recipe = Recipe(level, name, shape, face_down, hardness, number, target, peeling)
        board, rng = recipe.certified(compiled=True).board, stream("eram", "calibration", level, number)
        for games, allowed in _STAGES:
            miss = abs(1000 * tiles_left(board, games, rng, rules).count(0) // games - target)
            if miss > allowed:
                tried.append((-games, miss, number))
                break
        else:
            return recipe
    return evolve(recipe, deal=min(tried)[2])


def nearest_hardness(shape: Shape, target: int, rules: Options, peeling: Peeling) -> int:
    means = _mean_win_rates(shape, rules, peeling)
    return min(range(HARDEST + 1), key=lambda each: (abs(means[each] - target), -each))


@lru_cache(maxsize=4096)
def _mean_win_rates(shape: Shape, rules: Options, peeling: Peeling) -> list[int]:
    """Per mille, by hardness, over 250 deals of 4 playouts. Face-down tiles cost `greedy` nothing."""
    rng = stream("eram", "hardness")
    return [
        sum(
            tiles_left(deal(shape, 0, hardness, rng, peeling, compiled=True).board, 4, rng, rules).count(0)
            for _ in range(250)
        )
        for hardness in range(HARDEST + 1)
    ]


def table_row(numbered: tuple[int, Variant]) -> str:
    """A level's line in `table.csv`."""
    level, variant = numbered
    shape = template_shape(*variant)
    chosen = calibrate(level, variant.template, shape, curve.face_down(len(shape)), curve.target(level), Options())
    return ",".join(map(str, (*variant, chosen.hardness, chosen.deal)))
