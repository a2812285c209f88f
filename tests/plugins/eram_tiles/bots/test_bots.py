from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from boards import stacks, start
from eram_tiles.design.playouts import tiles_left
from eram_tiles.options import Options
from turnloom.agents import bot_class
from turnloom.engine.bulk import play_many
from turnloom.rng import stream


def choices(state, bot="greedy", tries=600):
    agent = turnloom.make_agent(state.game, bot, seed=1)
    return Counter(str(agent.act(state.observe(0))) for _ in range(tries))


@pytest.mark.parametrize(
    ("state", "moves"),
    [
        (start(stacks("A", "A", "B", "B", down=[3]), "take 0"), ["flip 3"]),
        (start(stacks("A", "A", "B", "B"), "take 0"), ["take 1"]),
        (start(stacks("AA", "A", "A", "B", "B")), ["match 1 2", "match 1 3", "match 2 3", "match 4 5"]),
        (start(stacks("AA", "BB", "CC")), ["take 1", "take 3", "take 5"]),
        (
            start(stacks("AD", "BD", "CEE", "A", "B", "C"), "take 7", "take 8", "take 9"),
            ["take 1", "take 3", "take 6"],
        ),
    ],
)
def test_greedy_chooses_evenly_within_its_first_rule_that_applies(state, moves):
    made = choices(state)
    assert sorted(made) == moves
    assert all(count > 0.8 * 600 / len(moves) for count in made.values())


@settings(max_examples=30)
@given(st.integers(1, 600), st.sampled_from(["singles", "pairs"]), st.sampled_from(["strict", "classic"]))
@pytest.mark.parametrize("bot", ["greedy", "best"])
def test_bulk_playouts_are_the_bots_own_games(bot, level, tray, blocking):
    game = turnloom.load("eram", level=level, tray=tray, blocking=blocking, deal="seed", undos=1)
    match = turnloom.play(game.start(level), [turnloom.make_agent(game, bot, seed=level)])
    moves = [str(step.move) for step in match.state.history]
    played = play_many(game.compiled(), [level], [None], [(bot_class("eram", bot), {})], [[level]], written=True)
    assert played == ([match.outcome], [len(moves)], [match.state.deal], [moves])


def test_best_wins_twice_as_often_as_greedy_on_pinned_boards():
    game, wins, greedy = turnloom.load("eram"), 0, 0
    for level in range(451, 501):
        deal = turnloom.load("eram", level=level).start().deal
        match = turnloom.play(game.start(setup=deal.setup), [turnloom.make_agent(game, "best", seed=level)])
        wins += match.outcome.payoffs[0]
        greedy += tiles_left(deal.board, 100, stream(level), Options()).count(0) / 100
    assert wins >= 2 * greedy


def test_best_does_not_strand_a_stack():
    assert set(choices(start(stacks("AA", "A", "A"), tray="pairs"), "best", 50)) <= {"match 1 2", "match 1 3"}
