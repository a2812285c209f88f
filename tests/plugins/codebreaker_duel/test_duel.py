import pickle
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from codebreaker_duel import Code
from codebreaker_duel.bots.books import MOST_POINTS, TEN_POINTS, TWELVE_POINTS, book_for
from codebreaker_duel.notation import codes
from codebreaker_duel.rules import points_for
from codebreaker_master import score
from turnloom import IllegalAction, SetupError, to_data

GAME = turnloom.load("duel")


def start(*moves):
    state = GAME.start(0, {"first_maker": 0})
    for move in moves:
        state = state.apply(GAME.parse(move))
    return state


def test_the_points_table():
    assert [points_for(row) for row in range(1, 13)] == [12, 12, 12, 12, 10, 10, 8, 8, 6, 6, 4, 4]


def test_the_coin_is_fair():
    assert 930 < sum(GAME.start(seed).turn.player for seed in range(2000)) < 1070


@pytest.mark.parametrize("maker", [2, True, "0", None])
def test_impossible_setups(maker):
    with pytest.raises(SetupError, match="first_maker must be 0 or 1"):
        GAME.start(0, {"first_maker": maker})


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (["guess 1"], "wrong-phase"),
        (["code 1199"], "wrong-length"),
        (["code 11239"], "unknown-colour"),
        (["code 1234."], "unknown-colour"),
        (["code 12345", "code 1"], "wrong-phase"),
        (["code 12345", "guess 1234"], "wrong-length"),
        (["code 12345", "guess 1234."], "unknown-colour"),
    ],
)
def test_the_first_refusal_that_applies(moves, reason):
    with pytest.raises(IllegalAction) as refused:
        start(*moves)
    assert refused.value.reason == reason
    assert GAME.parse(moves[-1]) not in start(*moves[:-1]).observe(len(moves) - 1).actions


def test_the_breaker_sees_the_code_only_when_its_round_ends():
    one, other = (start(f"code {code}", "guess 11111") for code in ("12345", "87651"))
    assert pickle.dumps(one.observe(1)) == pickle.dumps(other.observe(1))
    assert one.observe(0) != other.observe(0)
    assert to_data(one.observe(1))["history"][0]["move"] == "code ....."
    assert str(one.apply(GAME.parse("guess 12345")).observe(1).history[0].move) == "code 12345"


@settings(max_examples=20)
@given(st.randoms(use_true_random=True))
@pytest.mark.slow
def test_states_samples_and_records_agree(rng):
    game = turnloom.load("duel", max_rounds=5)
    state = game.start(rng.randrange(99))
    bot = turnloom.make_agent(game, rng.choice(["random", "consistent"]), 1)
    while state.turn:
        assert state.observe(1 - state.turn.player).actions == ()
        state = state.apply(bot.act(state.observe(state.turn.player)))
        assert {pickle.loads(pickle.dumps(state)), turnloom.resume(turnloom.record(state))} == {state}
        for seat in (0, 1):
            sample = state.observe(seat).sample(rng)
            assert turnloom.resume(turnloom.record(sample)).observe(seat) == state.observe(seat)


def rows_taken(book):
    taken = Counter()
    for code in codes():
        rows = ()
        while not rows or rows[-1][1].black < 5:
            rows += ((guess := book.guess(rows), score(guess, code)),)
        taken[len(rows)] += 1
    return taken


def test_each_book_is_best_at_its_own_goal():
    points, ten, twelve = map(rows_taken, (MOST_POINTS, TEN_POINTS, TWELVE_POINTS))
    assert sum(points_for(row) * count for row, count in points.items()) / 6720 >= 10.39
    assert max(ten) == 7
    assert ten[7] < points[7] / 2
    assert sum(twelve[row] for row in range(5)) > sum(points[row] for row in range(5))


@pytest.mark.parametrize(
    ("hole", "book"),
    [
        (0, MOST_POINTS),
        (8, MOST_POINTS),
        (10, TEN_POINTS),
        (12, TEN_POINTS),
        (18, TWELVE_POINTS),
        (20, TEN_POINTS),
    ],
)
def test_best_plays_for_the_points_still_needed(hole, book):
    assert book_for(hole) is book


def first_round(code, seed):
    state, bot = start().apply(code), turnloom.make_agent(GAME, "best", seed, player=1)
    while not state.rounds:
        state = state.apply(bot.act(state.observe(1)))
    return state.rounds[0].points


@pytest.mark.slow
def test_one_permutation_plays_the_whole_book_and_no_code_is_hard():
    assert sum(first_round(code, 3) for code in codes()) / 6720 >= 10.39
    worst = Code(min(codes()[::20], key=lambda code: first_round(code, 3)).pegs)
    assert 10.3 < sum(first_round(worst, seed) for seed in range(1500)) / 1500 < 10.5


@pytest.mark.parametrize("bot", ["best", "consistent", "knuth", "most-parts", "entropy"])
def test_every_bot_takes_over_any_position_and_beats_random(bot):
    rival = turnloom.make_agent(GAME, "random", 1)
    match = turnloom.play(start("code 12345", "guess 11288"), [rival, turnloom.make_agent(GAME, bot, 1, player=1)])
    assert (match.outcome.winners, match.outcome.reason) == ((1,), "track-end")
