"""The examples, against published counts."""

from collections import Counter
from random import Random

import pytest

import turnloom


def after(state, *moves):
    for move in moves:
        state = state.apply(state.game.parse(move))
    return state


def children(state):
    return [state.apply(move) for move in state.observe(state.turn.player).actions] if state.turn else []


def test_connect_four_has_tromps_counts_of_positions():
    """OEIS A212693, and of those at seven discs the 728 that are won."""
    layer, counts = [turnloom.load("connect_four").compiled().start(0)], []
    for _ in range(7):
        layer = list({child.words: child for state in layer for child in children(state)}.values())
        counts.append(len(layer))
    assert counts == [7, 49, 238, 1120, 4263, 16422, 54859]
    assert sum(not state.turn for state in layer) == 728


@pytest.mark.parametrize("moves", ["0101010", "0011223", "01122323353", "65544343313"])
def test_connect_four_is_won_in_each_direction(moves):
    assert after(turnloom.load("connect_four").start(), *moves).outcome.winners == (0,)


@pytest.mark.slow
def test_leduc_has_288_information_sets_and_its_chips_add_up():
    """Southey et al. (2005), with suits set aside."""
    game, views, pots = turnloom.load("leduc").compiled(), set(), set()
    for seed in range(200):
        waiting = [game.start(seed)]
        for state in waiting:
            waiting += children(state)
            if state.turn:
                view = state.observe(state.turn.player)
                views.add((view.card, view.shared, *[step.move for step in view.history]))
            else:
                assert sum(state.outcome.scores) == 0
                assert state.outcome.payoffs == tuple((score + 13) / 26 for score in state.outcome.scores)
                pots.add(max(state.outcome.scores))
    assert (len(views), pots) == (288, {0, 1, 3, 5, 7, 9, 11, 13})


def test_a_player_who_folds_is_passed_over_and_shows_no_card():
    state = after(turnloom.load("leduc", players=3).start(1), "raise", "fold", "call", "call")
    assert state.turn.player == 2
    view = after(state, "call").observe(0)
    assert (view.outcome.scores[1], view.shown[1], view.shown[2] > 0) == (-1, 0, True)


def test_holding_at_20_earns_814_a_turn_in_pig():
    """Neller and Presser (2004) give 8.14."""
    game, total, turns = turnloom.load("pig").compiled(), 0, 8000
    for seed in range(turns):
        state = game.start(seed)
        while state.turn.player == 0:
            state = after(state, "hold" if state.position.pot >= 20 else "roll")
        total += state.position.banked[0]
    assert total / turns == pytest.approx(8.14, abs=0.35)  # three standard errors


def test_a_samples_dice_are_not_the_true_ones():
    view, rng = turnloom.load("pig").start(1).observe(0), Random(0)
    rolls = Counter(after(view.sample(rng), "roll").history[0].result["die"] for _ in range(1200))
    assert sorted(rolls) == [1, 2, 3, 4, 5, 6]
    assert min(rolls.values()) > 150


def test_a_bid_is_sealed_until_both_are_made():
    start = turnloom.load("goofspiel").start(1)
    low, high = after(start, "bid 1"), after(start, "bid 13")
    assert low.observe(1) == high.observe(1) != low.observe(0)
    assert [str(view.history[0].move) for view in (low.observe(0), low.observe(1))] == ["bid 1", "?"]
    view = after(high, "bid 2").observe(1)
    assert (str(view.history[0].move), view.points) == ("bid 13", (start.position.prize, 0))
