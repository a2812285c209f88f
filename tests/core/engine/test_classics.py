"""The examples, against published counts."""

from collections import Counter
from itertools import chain
from random import Random

import pytest

import turnloom
from paths import DATA
from released import connect_four, goofspiel, leduc, pig, tricks
from turnloom import engine
from turnloom.engine.cards import Card, Suit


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


def test_othello_has_its_published_counts_of_lines_of_play():
    """OEIS A124004."""
    layer, counts = [turnloom.load("othello").start()], []
    for _ in range(6 - 1):
        counts.append(len(layer := [child for state in layer for child in children(state)]))
    counts.append(sum(len(state.observe(state.turn.player).actions) for state in layer))
    assert counts == [4, 12, 56, 244, 1396, 8200]


def test_othellos_shortest_game_ends_when_neither_can_move():
    """Maruo's wipe-out in nine moves (1957)."""
    state = after(turnloom.load("othello").start(), *["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"])
    assert state.outcome.scores == (13, 0)


@pytest.mark.parametrize("line", ["a1 b1 c1 d1 e1", "o11 o12 o13 o15 o14", "k5 l4 m3 n2 o1", "a3 b4 c5 e7 f8 d6"])
def test_gomoku_is_won_by_five_or_more_in_each_direction(line):
    *first, last = line.split()
    state = turnloom.load("gomoku").start()
    for own, other in zip(first, ("a15", "c15", "e15", "g15", "i15"), strict=False):
        state = after(state, own, other)
    assert after(state, last).outcome.winners == (0,)


def test_a_line_of_gomoku_does_not_run_round_the_edge():
    assert after(turnloom.load("gomoku").start(), *["m1", "a9", "n1", "c9", "o1", "e9", "a2", "g9", "b2"]).turn


def test_leduc_has_288_information_sets_and_its_chips_add_up():
    """Southey et al. (2005), with suits set aside."""
    views, pots = set(), set()
    deals = engine.outcomes_of_deal(turnloom.load("leduc"))
    for first in {(*state.position.get("hand"), state.position.deck[-1]): state for _, state in deals}.values():
        waiting = [first]
        for state in waiting:
            waiting += children(state)
            if state.turn:
                view = state.observe(state.turn.player)
                views.add((view.hand, view.shared, *[step.move for step in view.history]))
            else:
                assert sum(state.outcome.scores) == 0
                assert state.outcome.payoffs == tuple((score + 13) / 26 for score in state.outcome.scores)
                pots.add(max(state.outcome.scores))
    assert (len(views), pots) == (288, {0, 1, 3, 5, 7, 9, 11, 13})


def random_states(name, seed, **options):
    state, rng = turnloom.load(name, **options).start(seed), Random(seed)
    while state.turn:
        yield (state := state.apply(rng.choice(state.observe(state.turn.player).actions)))


@pytest.mark.parametrize("seed", range(3))
def test_samples_of_hearts_fit_the_passes_and_all_that_the_plays_have_shown(seed):
    rng = Random(seed)
    for state in list(random_states("hearts", seed))[12:-1:3]:
        view = state.observe(seat := state.turn.player)
        plays = [(step.player, *step.move.arguments) for step in view.history if step.move.name == "play"]
        passed = {step.move.arguments[0] for step in view.history if (step.player, step.move.name) == (seat, "pass")}
        hands = [list(hand) for hand in view.sample(rng).position.hand]
        for player, card in plays:
            hands[player].append(card)
        assert sorted(card for hand in hands for card in hand) == list(Card)
        assert passed <= set(hands[(seat + view.direction) % 4])
        leader = next(player for player in range(4) if Card["2C"] in hands[player])
        setup = {"phase": "playing", "mover": leader, "hand": [[card.name for card in hand] for hand in hands]}
        assert after(state.game.start(setup=setup), *[f"play {card}" for _, card in plays]).turn == (
            turnloom.Turn(seat, len(plays))
        )


def test_in_hearts_whoever_takes_every_point_loses_none():
    hands = [[card.name for card in Card if card.suit == suit] for suit in Suit]
    state = turnloom.load("hearts").start(setup={"phase": "playing", "hand": hands})
    while state.turn:
        state = state.apply(state.observe(state.turn.player).actions[0])
    assert state.outcome.scores == (26, 0, 0, 0)


@pytest.mark.parametrize("players", [2, 5])
def test_samples_of_hanabi_fit_the_hints_and_a_spectator_sees_no_hand(players):
    state, rng = turnloom.load("hanabi", players=players).start(1), Random(1)
    for _ in range(8):
        state = state.apply(rng.choice([move for move in state.observe(state.turn.player).actions if move >= 10]))
    assert {card for hand in state.observe(None).hand for card in hand} == {None}
    for seat in (0, None):
        view = state.observe(seat)
        for sample in [view.sample(rng) for _ in range(10)]:
            assert set(view.hand[0]) == {None}
            for step in view.history:
                (told, trait), pointed = step.move.arguments, [each["slot"] for each in step.result["events"]]
                hand = sample.position.hand[told]
                assert [index + 1 for index in range(len(hand)) if hand.matches(index, trait)] == pointed


def test_hanabi_has_fifty_cards_and_perfect_play_scores_25():
    game = turnloom.load("hanabi")
    assert Counter(card.rank for card in (*game.start(1).position.deck, *chain(*game.start(1).position.hand))) == {
        1: 15, 2: 10, 3: 10, 4: 10, 5: 5
    }  # fmt: skip
    order = [f"{colour}{rank}" for rank in range(1, 6) for colour in "RYGWB"]
    state = game.start(setup={"hand": [order[0:10:2], order[1:10:2]], "deck": ["R1"] * 20 + order[:9:-1], "tokens": 8})
    assert after(state, *["play 1"] * 25).outcome.payoffs == (1, 1)


@pytest.mark.parametrize("old", [connect_four.ConnectFour, goofspiel.Goofspiel, leduc.Leduc, pig.Pig])
def test_the_first_four_examples_keep_their_notation_and_move_numbers(old):
    assert list(old(old.options_type()).moves) == turnloom.load(old.name).moves


@pytest.mark.parametrize("old", [connect_four.ConnectFour, goofspiel.Goofspiel, leduc.Leduc, pig.Pig, tricks.Tricks])
def test_a_game_that_was_written_for_release_0_2_keeps_its_deals_and_logs(old):
    """Release 0.2.0 wrote the records."""
    game, installed = old(old.options_type()), old.name in ("connect_four", "pig") and turnloom.load(old.name)
    records = [turnloom.Record.from_json(line) for line in (DATA / "classics-0.2.jsonl").read_text().splitlines()]
    (record,) = [each for each in records if each.game == old.name]
    for rules in filter(None, (game, installed)):
        again = turnloom.record(after(rules.start(record.seed), *record.moves))
        assert (again.digest, again.outcome) == (record.digest, record.outcome)


def test_a_player_who_folds_is_passed_over_and_shows_no_card():
    state = after(turnloom.load("leduc", players=3).start(1), "raise", "fold", "call", "call")
    assert state.turn.player == 2
    view = after(state, "call").observe(0)
    assert (view.outcome.scores[1], view.hand[1], view.hand[2][0] > 0) == (-1, (None,), True)


def test_holding_at_20_earns_814_a_turn_in_pig():
    """Neller and Presser (2004) give 8.14."""
    game, total, turns = turnloom.load("pig"), 0, 8000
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
    assert view.hands[0] == tuple(range(1, 13))
