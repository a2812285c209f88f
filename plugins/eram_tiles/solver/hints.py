"""Advice that never misleads: the next move of a win that the solver has found."""

from bisect import bisect_left
from collections import deque
from contextlib import suppress

from eram_tiles.notation import HINT, Move
from eram_tiles.solver import Solution, solve
from eram_tiles.state import State
from turnloom import Advice

_PLAIN_BUDGET = 100_000  # about as long as Numba takes to load
_COMPILED_BUDGET = 40_000_000
_BUDGET_WITHOUT_NUMBA = 1_000_000

_wins: deque[tuple[object, int, tuple[Move, ...]]] = deque(maxlen=64)
"""Recent wins: the game, the moves made before the win was found, and all the moves. A player who follows one
never waits, or hears `unknown`."""


def advise(state: State) -> Advice:
    if state.outcome:
        return Advice("win" if state.outcome.winners else "loss")
    game = (state.game, state.deal, state.dealt)
    played = tuple(entry.action for entry in state.past if entry.action != HINT)
    for known, found_at, moves in tuple(_wins):
        if found_at <= len(played) and moves[: len(played)] == played and known == game:
            return Advice("win", moves[len(played)])
    solution = _solve(state)
    if solution.verdict == "win":
        _wins.appendleft((game, len(played), played + solution.moves))
        return Advice("win", solution.moves[0])
    return Advice("loss", undos=_undos_to_a_win(state)) if solution.verdict == "loss" else Advice("unknown")


def _solve(state: State) -> Solution:
    """Nearly every position is decided in plain Python. Only the rest are worth loading Numba for."""
    solution = solve(state, _PLAIN_BUDGET, compiled=False)
    if solution.verdict != "unknown":
        return solution
    with suppress(ImportError):
        return solve(state, _COMPILED_BUDGET)
    return solve(state, _BUDGET_WITHOUT_NUMBA, compiled=False)


def _undos_to_a_win(state: State) -> int | None:
    """Back to the last shuffle, which left a win, every position before a winnable one is winnable too."""
    earlier = []
    while state.frames and state.frames[-1].known is None:
        state = state.rewound()
        earlier.append(state)
    first = bisect_left(earlier, True, key=lambda position: _solve(position).verdict == "win")
    return first + 1 if first < len(earlier) else None
