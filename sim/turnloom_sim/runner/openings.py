"""Random first moves, which vary a game whose deals are all alike."""

from math import prod
from statistics import median

import turnloom
from turnloom import Game, Match, State
from turnloom.endings import teams_of
from turnloom.engine.policies import RandomAgent
from turnloom.rng import derive_seed

MAX_OPENING = 1000
_TRIALS = 6
_ENOUGH = 2000
"""Different openings."""
_MOST_OF_A_GAME = 3
"""An opening takes at most one part in so many of a random game."""


def opening_seed(game_seed: int) -> int:
    return derive_seed(game_seed, "opening")


def opened(state: State, moves: int) -> Match:
    return turnloom.play(state, [RandomAgent(opening_seed(state.deal.seed))] * state.game.players, moves)


def usual_opening(game: Game) -> int:
    """0 unless the same moves make the same game from every seed. A game of one side is never opened."""
    if teams_of(game) == 1:
        return 0

    def random_game(deal: int, moves: int) -> State:
        return turnloom.play(game.start(deal), [RandomAgent(moves)] * game.players).state

    if len({game.start(deal).deal.digest for deal in range(4 * _TRIALS)}) > 1:
        return 0
    ends = [random_game(0, trial) for trial in range(_TRIALS)]
    for trial, end in enumerate(ends):
        if (end.history, end.outcome) != ((other := random_game(1 + trial, trial)).history, other.outcome):
            return 0
    state, choices = game.start(0), list[int]()
    for step in ends[0].history[: max(1, int(median(len(end.history) for end in ends)) // _MOST_OF_A_GAME)]:
        if prod(choices) < _ENOUGH:
            choices.append(len(state.observe(step.player).actions))
            state = state.apply(step.move)
    return len(choices)
