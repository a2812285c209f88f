"""`sim vectors`: test cases for a port of a game's rules."""

import sys
from contextlib import suppress
from random import Random
from typing import Annotated

import typer

import turnloom
from turnloom import Action, Game, Run, UsageError, jsons
from turnloom.data import read_value
from turnloom.endings import MAX_MOVES
from turnloom.rng import MAX_SEED
from turnloom_sim.commands.options import Options, read_options

_RANDOM_MOVES = 100
"""Random play can go on for thousands, which show nothing new."""


def vectors(
    game: Annotated[str, typer.Argument(metavar="GAME")],
    option: Options = None,
    games: Annotated[int, typer.Option(min=1, max=100_000, metavar="N")] = 20,
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED, metavar="N")] = 0,
) -> None:
    """Print test vectors for a port of the rules, a game to a line: positions, legal and refused moves, and results.

    The games are played by `random` and by the default bot in turn, so that both losses and wins are among them.
    """
    from turnloom.kit.vectors import vector

    loaded = turnloom.load(game, **read_options(option))
    others = _moves_of_other_sizes(loaded)
    for run in (Run(seed, index) for index in range(games)):
        bot, most = (turnloom.default_bot(loaded), MAX_MOVES) if run.index % 2 else ("random", _RANDOM_MOVES)
        agents = [turnloom.make_agent(loaded, bot, run.agent_seed(seat), seat) for seat in range(loaded.players)]
        sys.stdout.buffer.write(jsons.dumps(vector(loaded, run.game_seed, agents, others, most)) + b"\n")


def _moves_of_other_sizes(game: Game) -> list[Action]:
    """They are in the notation, and so reach refusals that no move of this game does."""
    from turnloom.kit.vectors import some_moves
    from turnloom_sim.frontends.seats import option_fields

    moves = [game.parse(text) for text in getattr(game, "moves", ())[:200]]
    for field in option_fields(game):
        for value in field.choices:
            with suppress(UsageError, turnloom.NotationError):
                other = turnloom.load(game.name, **{field.name: read_value(value)})
                moves += [game.parse(str(move)) for move in some_moves(other.start(0), Random(0))]
    return moves
