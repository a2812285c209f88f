import json

import numpy as np
import pytest
from attrs import frozen

import turnloom
from turnloom.rng import draw


@pytest.mark.parametrize("whole", [np.int64, np.uint8])
def test_numpy_integers_serve_as_whole_numbers(whole):
    def game_with(whole):
        game = turnloom.load("btc", players=whole(3))
        state = game.start(seed=whole(3))
        bot = turnloom.make_agent(game, "ismcts", whole(1), whole(0), iterations=whole(1))
        duel = turnloom.load("duel").start(whole(1), {"first_maker": whole(1)})
        records = [turnloom.record(each).to_json() for each in (turnloom.play(state, [bot] * 3, whole(1)).state, duel)]
        return json.dumps([records, turnloom.to_data(state.observe(whole(1))), draw(whole(2), whole(9), whole(4))])

    assert game_with(whole) == game_with(int)


@pytest.mark.parametrize("seed", [np.float64(3), np.True_, True, 3.0, np.array([3])])
def test_what_is_no_whole_number_is_still_refused(seed):
    with pytest.raises(turnloom.UsageError, match="whole number"):
        turnloom.load("master").start(seed)


def test_only_an_observation_loses_its_actions():
    @frozen
    class Plan:
        actions: tuple

    @frozen
    class View(Plan):
        def sample(self, rng): ...

    assert turnloom.to_data([Plan((1, 2)), View((1, 2))]) == [{"actions": [1, 2]}, {}]


def test_a_move_that_is_falsy_is_still_written_as_notation():
    assert turnloom.Advice("win", 0).to_data()["move"] == "0"


def test_a_draw_from_a_whole_deck_of_cards():
    hands = [draw(5, 52, "x", deal) for deal in range(200)]
    assert ({len(set(hand)) for hand in hands}, {card for hand in hands for card in hand}) == ({5}, set(range(52)))
    with pytest.raises(turnloom.UsageError, match="count must be a whole number from 0 to 4"):
        draw(5, 4, "x")


def test_a_match_that_was_stopped_has_no_outcome():
    game = turnloom.load("eram")
    assert turnloom.play(game.start(), [turnloom.make_agent(game, "greedy")], 1).outcome is None
