"""What seats know of piles, and the samples that follow, against exact enumeration on a deck of four."""

from collections import Counter
from math import sqrt
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
from turnloom.engine.cards import dealing
from turnloom.engine.views import view_of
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
