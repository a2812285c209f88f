"""A game on the engine compiles, and is then the same game."""

from random import Random

import turnloom
from turnloom import engine
from turnloom.engine.bulk import play_many
from turnloom.engine.loops import RANDOM
from turnloom.kit.contracts.breaches import contract, require

_GAMES = 20
_SIMULATIONS = 12
_CAUSES = "look at any function that is marked @portable or uses NumPy"


def check_compiled(game: engine.Game, endings: list[turnloom.State]) -> None:
    """`endings` are the last states of games that were played plainly."""
    fast, seed = game.compiled(), endings[0].deal.seed
    for last in endings:
        with contract("compiled", last.deal.seed):
            state = fast.start(last.deal.seed)
            for step in last.history:
                state = state.apply(step.move)
            require(state == last, f"the same moves end otherwise: {_CAUSES}")
    with contract("compiled", seed):
        seeds = range(seed, seed + _GAMES)
        plain, compiled = (
            play_many(each, seeds, [None] * _GAMES, [RANDOM] * game.players, [seeds] * game.players, written=True)
            for each in (game, fast)
        )
        require(plain == compiled, f"random games go otherwise: {_CAUSES}")
        if (first := game.start(seed)).turn:
            view = first.observe(first.turn.player)
            moves = {
                turnloom.make_agent(game, "ismcts", seed, iterations=_SIMULATIONS, engine=each).act(view)
                for each in ("python", "compiled")
            }
            require(len(moves) == 1, f"a search goes otherwise: {_CAUSES}")
            require(
                all(move in view.actions for move in engine.candidates(view, Random(seed))), "a candidate is not legal"
            )
