from collections import Counter
from itertools import combinations
from math import log2
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from break_the_code import Guess
from break_the_code.deduction import Knowledge
from break_the_code.notation import ASKS, hand_text
from tables import TILES, start, written_answer


def brute_force(view):
    """Every way to deal the unseen tiles that fits the history: the other hands, and then the target."""
    players, size, steps = view.game.players, len(view.tiles), view.history

    def fits(seat, tiles):
        heard = [(step.move.name, step.result["answers"].get(str(seat))) for step in steps if "answers" in step.result]
        return all(said is None or written_answer(name, tiles) == said for name, said in heard)

    unseen = list((Counter(TILES) - Counter(view.tiles)).elements())
    deals = [((), frozenset(range(len(unseen))))]
    for seat in set(range(players)) - {view.player}:
        every = [(set(at), [unseen[each] for each in at]) for at in combinations(range(len(unseen)), size)]
        fitting = [(at, tiles) for at, tiles in every if fits(seat, tiles)]
        deals = [((*hands, tiles), rest - at) for hands, rest in deals for at, tiles in fitting if at <= rest]
    deals = [(*hands, hands[0] if players == 2 else [unseen[each] for each in sorted(rest)]) for hands, rest in deals]
    mine = [step for step in steps if step.player == view.player and isinstance(step.move, Guess)]
    return [
        deal
        for deal in deals
        if all((" ".join(deal[-1]) == step.move.tiles) == step.result["correct"] for step in mine)
    ]


def unlisted(known):
    """The same knowledge, made to count its deals as if they were too many to list."""
    counted = Knowledge(known.players, known.seat, known.hand, known.facts, None)
    counted.listed = None
    return counted


@settings(max_examples=25)
@given(st.randoms(use_true_random=True), st.integers(2, 4))
@pytest.mark.slow
def test_odds_and_entropies_agree_with_brute_force(rng, players):
    game, seat = turnloom.load("btc", players=players), rng.randrange(players)
    state = game.start(rng.randrange(10**6))
    while state.turn and (state.observe(seat).knowledge().deals > 1500 or rng.random() < 0.3):
        view = state.observe(state.turn.player)
        guess = Guess(hand_text(view.knowledge().likeliest()[0]))
        state = state.apply(guess if view.final_round or rng.random() < 0.1 else rng.choice(view.asks))
    known = state.observe(seat).knowledge()
    deals = brute_force(state.observe(seat))
    odds = {target: count / len(deals) for target, count in Counter(" ".join(deal[-1]) for deal in deals).items()}
    joint = [Counter(str([written_answer(ask.name, hand) for hand in deal[:-1]]) for deal in deals) for ask in ASKS]
    bits = [-sum(n / len(deals) * log2(n / len(deals)) for n in counts.values()) for counts in joint]
    for each in [known] if players == 2 else [known, unlisted(known)]:
        assert each.deals == len(deals)
        assert {hand_text(hand): chance for hand, chance in each.odds().items()} == pytest.approx(odds)
        assert each.entropies(ASKS) == pytest.approx(bits, abs=1e-6)
        assert each.likeliest() == (*next(iter(each.odds().items())), len(odds))


@pytest.mark.parametrize(("players", "deals"), [(2, 3003), (3, 756_756), (4, 63_063_000)])
def test_the_opening(players, deals):
    known = start(players).observe(0).knowledge()
    assert known.deals == deals
    odds = {hand_text(hand): chance for hand, chance in known.odds().items()}
    rest = " 6b" * (players < 4)
    assert odds[f"1b 1w 2b 5g{rest}"] == pytest.approx(2 * odds[f"1b 1w 2b 2w{rest}"])  # either 5 will do
    # One black 0 is mine. The white one is with one of the others, in place a, or else nowhere to be heard.
    share = len(known.hand) / (20 - len(known.hand))
    chances = [share] * (players - 1) + [1 - share * (players - 1)]
    assert known.entropies([ASKS[0]]) == pytest.approx([-sum(each * log2(each) for each in chances)])


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize(
    ("players", "asks"), [(3, ["sum-all", "sum-left", "range"]), (4, ["sum-all", "sum-left", "range"])]
)
def test_draws_follow_the_true_odds(players, asks, counted):
    view, rng = start(players, *[f"ask {ask}" for ask in asks]).observe(1), Random(1)
    known = unlisted(view.knowledge()) if counted else view.knowledge()
    true = Counter(tuple(map(" ".join, deal)) for deal in brute_force(view))
    drawn = Counter(
        tuple(hand_text(hand) for seat, hand in enumerate(known.draw(rng)) if seat != 1) for _ in range(4000)
    )
    assert set(drawn) <= set(true)
    expected = {deal: 4000 * count / true.total() for deal, count in true.items()}
    misfit = sum((drawn[deal] - count) ** 2 / count for deal, count in expected.items())
    assert misfit < len(true) + 4 * (2 * len(true)) ** 0.5
