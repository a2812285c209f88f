"""An exact solver, for any position under any options. It sees every face, and uses no tools."""

from array import array
from collections import Counter
from typing import Literal

from attrs import frozen

from eram_tiles import rules
from eram_tiles.boards.dealing import write_moves
from eram_tiles.boards.shape import Shape
from eram_tiles.notation import Move, unpacked
from eram_tiles.options import Options
from eram_tiles.solver.lanes import WIDTH
from eram_tiles.solver.pairs import search_pairings
from eram_tiles.solver.tray import search_takes
from eram_tiles.solver.verdicts import LOSS, UNKNOWN, WIN
from eram_tiles.state import State
from turnloom.data import whole_number
from turnloom.portable import Ints, runner
from turnloom.rng import stream

BUDGET = 100_000_000
"""In nodes: one is a tile lifted or a face examined. Compiled, this many take some seconds."""

_FIRST_ROUND = 20_000
_VERDICTS: dict[int, Literal["win", "loss", "unknown"]] = {WIN: "win", LOSS: "loss", UNKNOWN: "unknown"}


@frozen
class Solution:
    verdict: Literal["win", "loss", "unknown"]
    moves: tuple[Move, ...] = ()
    """After a `win`, the moves that clear the board."""
    nodes: int = 0


def solve(state: State, budget: int = BUDGET, *, compiled: bool = True) -> Solution:
    """Whether the position can be won. The answer depends on the budget, and never on `compiled`."""
    view, budget = state.view, whole_number(budget, "budget", range(10**15 + 1))
    if view.outcome:
        return Solution("win" if view.outcome.winners else "loss")
    verdict, spent, order = search(view.shape, view.options, view.tableau, state.faces, budget, compiled)
    return Solution(_VERDICTS[verdict], _as_moves(state, order, compiled) if verdict == WIN else (), spent)


def search(
    shape: Shape, options: Options, position: Ints, faces: bytes, budget: int, compiled: bool
) -> tuple[int, int, array[int]]:
    """For the tableau of a game that goes on: one of `verdicts`, the nodes spent, and a win's order of tiles."""
    links, tableau = shape.wiring(options.blocking).links, array("q", position)
    order = array("q", bytes(8 * tableau[rules.LEFT]))
    counts = Counter([face for face, mark in zip(faces, tableau, strict=False) if not mark & rules.GONE])
    if options.pairs_only and max(counts.values()) <= WIDTH:
        return *runner(search_pairings, compiled)(links, tableau, faces, budget, order), order
    takes, rng, verdict, spent = runner(search_takes, compiled), stream("eram", "solver"), UNKNOWN, 0
    # Rounds grow, so that an easy position never pays for a hard one's memory.
    while verdict == UNKNOWN and spent < budget:
        allowed = min(budget - spent, _FIRST_ROUND + len(faces) ** 2 + 3 * spent)
        verdict, nodes = takes(links, tableau, faces, shape.tiles_under, options.pairs_only, allowed, rng, order)
        spent += nodes
    return verdict, spent, order


def _as_moves(state: State, order: array[int], compiled: bool) -> tuple[Move, ...]:
    view, moves, write = state.view, order * 2, runner(write_moves, compiled)
    length = write(view.wiring.links, array("q", view.tableau), state.faces, view.options.pairs_only, order, moves)
    return tuple(map(unpacked, moves[:length]))
