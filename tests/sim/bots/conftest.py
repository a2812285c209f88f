import pytest

import turnloom
from turnloom_sim.bots.seating import Isolation, Seating


@pytest.fixture
def hurried_move():
    """Return a function that gets an isolated bot's first move in Master, with 0.3 s in place of the usual 60."""

    def move(bot, move_time=None):
        game = turnloom.load("master")
        with Seating(Isolation(move_time, isolate=True)) as seating:
            [process] = seating.agents(game, [bot], [1])
            process._limits = process._limits._replace(reply=0.3)  # only now, as starting takes longer
            return process.act(game.start(1).observe(0))

    return move
