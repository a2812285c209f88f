from array import array
from random import Random

import pytest
from attrs import evolve

import turnloom
from break_the_code import Guess
from break_the_code.bots import best
from break_the_code.bots.best import _believed
from break_the_code.deduction.listing import TARGET
from break_the_code.position import Table
from break_the_code.rules import alike
from tables import start
from turnloom import UsageError
from turnloom.rng import below


def score(players, bot, rival, deals):
    game, total = turnloom.load("btc", players=players), 0
    for deal in range(deals):
        for seat in range(players):
            agents = [turnloom.make_agent(game, bot if each == seat else rival, deal) for each in range(players)]
            match = turnloom.play(game.start(deal), agents)
            assert match.forfeit is None
            total += match.outcome.payoffs[seat]
    return total / deals


@pytest.mark.parametrize(("players", "deals"), [(2, 200), (3, 80), (4, 50)])
@pytest.mark.slow
def test_best_beats_entropy(players, deals):
    assert score(players, "best,effort=0.2", "entropy", deals) > 1.12


def test_the_other_bots_rank_as_expected():
    assert score(2, "entropy", "casual", 100) > 1.3
    assert score(3, "casual", "random", 20) > 2.5


@pytest.mark.parametrize(("players", "few"), [(2, 3), (3, 1), (4, 1)])
def test_entropy_plays_as_defined(players, few):
    game, bot = turnloom.load("btc", players=players), turnloom.make_agent(turnloom.load("btc"), "entropy")
    for seed in range(10):
        state = game.start(seed)
        while state.turn:
            view = state.observe(state.turn.player)
            move, known = bot.act(view), view.knowledge()
            if view.final_round or len(known.odds()) <= few:
                assert known.odds()[move.hand] == max(known.odds().values())
            else:
                assert known.entropies([move]) == [max(known.entropies(view.asks))]
            state = state.apply(move)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_rollout_is_the_game_that_entropy_would_play(players):
    """With the deck used up and one deal imagined, a rollout must end as a real game on that deal does."""
    game = turnloom.load("btc", players=players)
    entropy = turnloom.make_agent(turnloom.load("btc"), "entropy")
    checked = 0
    for seed in range(40):
        state, rng = game.start(seed), Random(seed)
        for _ in range(4):
            state = state.apply(rng.choice(state.observe(state.turn.player).asks))
        state = evolve(state, words=Table.changed(state.words, drawn=range(21), drawn_count=21))
        view = state.observe(state.turn.player)
        known = view.knowledge()
        if known.listed is None or max(state.observe(seat).knowledge().deals for seat in range(players)) > 3000:
            continue
        bot = best.Best(rng, effort=1e-6)  # enough for one world, which its first draw picks
        world = known.listed[:players, below(array("q", bot._stream), known.deals)]
        hands = tuple(alike(known.tables.hands[hand]) for hand in world)
        rest = set(range(20)).difference(*[known.tables.hands[hand] for hand in world])
        centre = alike(tuple(sorted(rest))) if players > 2 else ()
        (position := Table(bytearray(state.words))).hide(state.layout._replace(hands=hands, centre=centre).dealt)
        state = evolve(state, words=bytes(position.words))
        imagined = bot._roll_out(view, known, known.listed, [ask.question for ask in view.asks])
        real = [turnloom.play(state.apply(ask), [entropy] * players).outcome.payoffs[view.player] for ask in view.asks]
        assert imagined == real
        checked += 1
    assert checked > 10


def test_a_bluffing_rival_cannot_hide_the_truth():
    state = start(2, "ask sum-all", "guess 2b 4b 5g 6w 7w")  # seat 1 guesses at its own tiles
    bot = turnloom.make_agent(state.game, "best", 1, effort=0.05)
    while state.turn:
        view = state.observe(state.turn.player)
        state = state.apply(bot.act(view) if view.player == 0 else Guess("0b 0w 1b 1w 2w"))
    assert state.outcome.winners == (0,)


def test_effort_is_checked():
    with pytest.raises(UsageError, match="effort must be"):
        turnloom.make_agent(turnloom.load("btc"), "best", effort="high")


def test_reading_the_rival_never_rules_out_the_true_hand_and_raises_its_odds_against_entropy():
    gains = []
    for seed in range(12):
        game = turnloom.load("btc")
        state, bot = game.start(seed), turnloom.make_agent(game, "entropy")
        for _ in range(6):
            state = state.apply(bot.act(state.observe(state.turn.player))) if state.turn else state
        known = (view := state.observe(0)).knowledge()
        truth = known.tables.id_of(state.layout.hands[1])
        read, unread = ((_believed(view, known, reading)[TARGET] == truth).mean() for reading in (True, False))
        assert read >= unread > 0
        # `entropy` always plays in character, so its true hand has the full weight.
        in_character = best._surprises(view, known, _believed(view, known, False)[TARGET]) == 0
        assert read / unread == pytest.approx(best._IN_CHARACTER / (1 + (best._IN_CHARACTER - 1) * in_character.mean()))
        gains.append(read / unread)
    assert max(gains) > 1  # or no hand was ever out of character, and the equation above would say nothing
