"""What seats know of piles, and the samples that follow, against exact enumeration on a deck of four."""

from collections import Counter
from math import sqrt
from random import Random

import numpy as np
import pytest
from attrs import frozen
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from card_table import (
    BY_FACE,
    DECK,
    FACE_UP,
    FIRST,
    HELD_OUT,
    OPERATIONS,
    PILES,
    SECOND,
    Cards,
    Options,
    Table,
    arrangement,
    by_what_was_seen,
    every_history,
    is_possible,
    move_of,
)
from turnloom import engine
from turnloom.engine.cards import Card, Rank, dealing
from turnloom.engine.views import view_of
from turnloom.errors import RulesError
from turnloom.kit.contracts.breaches import image

DISTINCT, COPIES = (0, 1, 2, 3), (0, 0, 2, 2)
DEALT = [("draw", DECK, FIRST, 0), ("draw", DECK, FIRST, 0), ("draw", DECK, FIRST, 0)]
steps = st.tuples(st.sampled_from(OPERATIONS), st.sampled_from(PILES), st.sampled_from(PILES), st.integers(0, 3))
decks = st.sampled_from([DISTINCT, COPIES, (1, 1, 1, 3)])


def samples(state, seat, count):
    view, rng = state.observe(seat), Random(1)
    return Counter(arrangement(view.sample(rng)) for _ in range(count))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(decks, st.lists(steps, min_size=2, max_size=5), st.sampled_from([None, 0, 1]))
def test_a_seat_is_told_no_more_than_it_saw_and_rules_out_no_deal_that_is_possible(cards, played, seat):
    played = [step for step in played if step[0] != "add"]
    for states, chances in list(by_what_was_seen(every_history(cards, DEALT + played), seat))[:6]:
        views = [state.observe(seat) for state in states]
        assert len({(view.words, image(view._knowledge[1])) for view in views}) == 1
        view, rng, waiting = views[0], Random(0), set(chances)
        for _ in range(2000):
            waiting.discard(arrangement(view.sample(rng)))
            if not waiting:
                break
        assert not waiting


def play(state, played, rng):
    for operation, source, target, number in played:
        cards = arrangement(state)
        if is_possible(state, operation, source, target, number) and (operation != "add" or sum(map(len, cards)) < 8):
            number = rng.choice(cards[source]) if operation in BY_FACE else number
            yield (state := state.apply(move_of(operation, source, target, number)))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(decks, st.lists(steps, min_size=15, max_size=40), st.integers(0, 99))
def test_a_sample_looks_like_the_truth_and_can_be_played_on(cards, played, seed):
    rng = Random(seed)
    for state in play(Cards(Options(cards)).start(seed), DEALT + played, rng):
        view = state.observe(seat := rng.choice([None, 0, 1]))
        sample = view.sample(rng)
        assert image(sample.observe(seat)) == image(view)
        assert Counter(sum(arrangement(sample), ())) == Counter(sum(arrangement(state), ()))
        for later in play(sample, played[:4], rng):
            later.observe(rng.choice([0, 1])).sample(rng)
        if seat is not None:
            policys = view_of(state.position, seat, [], [])
            assert [list(policys.pile(pile)) for pile in PILES] == [list(view.position.pile(pile)) for pile in PILES]


@pytest.mark.slow
@settings(max_examples=200, deadline=None, derandomize=True)
@given(decks, st.lists(steps, min_size=15, max_size=40), st.integers(0, 99))
def test_piles_are_the_same_compiled(cards, played, seed):
    first = Cards(Options(cards)).start(seed)
    *_, last = play(first, DEALT + played, Random(seed))
    position = first.position.copy()
    assert engine.follow(position, [step.move for step in last.history], True) == len(last.history)
    assert bytes(position.words) == last.words


def read_piles(position, seat, moves):
    view = view_of(position, seat, moves, moves)
    numbers = [[card for card in view.pile(pile)] for pile in PILES]  # noqa: C416
    return numbers, view.deck.count([0, seat + 1]), sum(view.face_up), not (seat and list(view.hand[1]))


@pytest.mark.slow
@settings(max_examples=30, deadline=None, derandomize=True)
@given(decks, st.lists(steps, min_size=15, max_size=40), st.integers(0, 1))
def test_a_compiled_policy_sees_of_the_piles_what_its_observation_does(cards, played, seat):
    for state in play(Cards(Options(cards)).start(1), DEALT + played, Random(1)):
        plain, compiled = (engine.runner(read_piles, Table, each) for each in (False, True))
        assert compiled(state.words, seat, np.zeros(1, int)) == plain(state.observe(seat).words, seat, [0])


STORIES = {
    "a card that was seen stays known as it moves": [
        *DEALT[:2], ("show", FIRST, 0, 3), ("draw", DECK, FACE_UP, 0), ("swap", FIRST, DECK, 1),
    ],
    "a passed card is still in the hand after another is played": [
        ("draw", DECK, SECOND, 0), *DEALT[:2], ("give", SECOND, FIRST, 0), ("give", FIRST, FACE_UP, 0),
    ],
    "a card that was seen may be the one that is picked in secret": [
        *DEALT[:2], ("show", FIRST, 0, 2), ("give", FIRST, DECK, 0), ("shuffle", DECK, 0, 0),
    ],
    "a hand that is laid face up can be played from": [
        *DEALT, ("give", FIRST, DECK, 0), ("give all", FIRST, FACE_UP, 0), ("give", FACE_UP, SECOND, 0),
        ("draw", FACE_UP, SECOND, 0),
    ],
    "a hint says which cards are low": [
        ("draw", DECK, HELD_OUT, 0), ("draw", DECK, HELD_OUT, 0), ("whether each is low", HELD_OUT, 0, 0),
    ],
    "discards that are shuffled into the deck are in no hand": [
        *DEALT[:2], ("draw", DECK, FACE_UP, 0), ("give all", FACE_UP, DECK, 0), ("shuffle", DECK, 0, 0),
        ("draw", DECK, SECOND, 0),
    ],
    "what a hand was shown to lack, it may draw": [
        *DEALT[:2], ("whether each is low", FIRST, 0, 0), DEALT[0], ("give", FIRST, FACE_UP, 0),
    ],
}  # fmt: skip


@pytest.mark.parametrize("showing", ["show all", "reveal all"])
def test_a_hand_that_is_shown_does_not_tell_which_card_was_drawn_last(showing):
    for states, _ in by_what_was_seen(every_history(DISTINCT, [*DEALT, (showing, FIRST, 0, 2)]), 1):
        assert len({arrangement(state)[FIRST] for state in states}) == 6
        assert len({(view.words, image(view._knowledge)) for view in [state.observe(1) for state in states]}) == 1


def test_knowledge_does_not_grow_with_cards_that_have_left_the_game():
    rounds = [("add", DECK, 0, 1), ("shuffle", DECK, 0, 0), ("remove", DECK, 0, 0)] * 200
    *_, last = play(Cards(Options()).start(1), DEALT[:2] + rounds, Random(1))
    assert len(last.observe(1)._knowledge[1].cards) <= 32
    assert Counter(sum(arrangement(last.observe(1).sample(Random(1))), ())) == Counter(sum(arrangement(last), ()))


def test_a_setup_shows_no_card_that_the_seeds_own_deal_would_have():
    game = turnloom.load("hearts")
    setup = game.start(2).deal.setup
    assert len({image(game.start(seed, setup).observe(None).hand) for seed in range(12)}) == 1
    assert {card for hand in game.start(0, setup).observe(None).hand for card in hand} == {None}


def test_samples_are_whole_with_a_games_own_observe_and_for_search():
    @frozen(slots=False)
    class Observation(engine.Observation):
        knowledge: int

    class State(engine.State):
        def observe(self, player):
            return Observation(*self.seen_by(player), 1)

    class Deduced(Table):
        more = engine.hidden(3)

        def redeal(self, seat):
            assert sorted(card for pile in PILES for card in self.pile(pile)) == list(DISTINCT)
            raise StopIteration

    class Game(Cards):
        state_type, observation_type = State, Observation

        def for_search(self, observation, rng):
            (position := Deduced.blank(2)).copy_from(observation.position)
            return position

    view = Game(Options()).start(1).apply(move_of("draw", DECK, FIRST)).observe(0)
    assert sorted(sum(arrangement(view.sample(Random(1))), ())) == list(DISTINCT)
    with pytest.raises(RulesError, match="StopIteration"):
        engine.playouts(view, 1, Random(1), engine="python")


def test_a_pile_tells_cards_from_traits_and_refuses_what_is_neither():
    hand = turnloom.load("hearts").start(setup={"hand": [["2C", "AS", "KS"], [], [], []]}).position.copy().hand[0]
    assert (hand.count((Rank.ACE, Rank.KING)), hand.count([Card.AS, Card.QS]), 0 in hand) == (2, 1, False)
    with pytest.raises(TypeError, match="a card or a trait"):
        hand.count(14)
    with pytest.raises(ValueError, match="not one of this pile's cards"):
        turnloom.load("goofspiel").start().position.copy().bids[0].add(0)


def hands_in_any_order(cards):
    return tuple(tuple(sorted(pile)) if number == FIRST else pile for number, pile in enumerate(cards))


@pytest.mark.parametrize("cards", [DISTINCT, COPIES])
@pytest.mark.parametrize("story", STORIES)
def test_samples_are_exactly_the_deals_that_fit(story, cards):
    for states, chances in by_what_was_seen(every_history(cards, STORIES[story]), 0 if "hint" in story else 1):
        drawn = samples(states[0], 0 if "hint" in story else 1, 12 * len(chances))
        assert set(map(hands_in_any_order, drawn)) == set(map(hands_in_any_order, chances))


@pytest.mark.parametrize("most_states", [4096, 1], ids=["counted", "merged"])
@pytest.mark.parametrize("cards", [(0, 1, 2, 3), (0, 1, 1, 3)])
def test_each_deal_that_fits_is_equally_likely(cards, most_states, monkeypatch):
    """The three sets overlap, so filling one slot after another would be biased."""

    class Overlapping(Table):
        def apply(self, move):
            for index, shown in enumerate(((0, 1), (1, 2), (1, 3))):
                self.deck.show_whether(shown, index)

    class Game(Cards):
        position_type = Overlapping

    monkeypatch.setattr(dealing, "_MOST_STATES", most_states)
    groups = {}
    for chance, state in engine.outcomes_of_deal(Game(Options(cards))):
        groups.setdefault(state.apply(0).observe(0), {})[arrangement(state)] = chance, state.apply(0)
    fitting = max(groups.values(), key=len)
    assert len(fitting) > 2
    drawn = samples(next(iter(fitting.values()))[1], 0, count := 3000)
    assert drawn.keys() == fitting.keys()
    for deal, (chance, _) in fitting.items():
        expected = count * chance / sum(each for each, _ in fitting.values())
        assert abs(drawn[deal] - expected) < 4 * sqrt(expected)
