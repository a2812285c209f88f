from collections import Counter
from itertools import product
from math import log2

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from codebreaker_master import Row, Size, score
from codebreaker_master.bots.books import BOOKS
from codebreaker_master.commands.books import search_book
from codebreaker_master.search import nodes
from codebreaker_master.search.choosing import NOTHING, rate, split
from codebreaker_master.search.kernels import code_of

EASY, CLASSIC, INTERMEDIATE = "", "-o repeats=4", "-o level=intermediate"
FIVE_BY_EIGHT = "-o pegs=5 -o colours=8 -o repeats=5"
randoms = st.randoms(use_true_random=True)


def numbers(rows):
    return np.array([row.number for row in rows], np.uint32)


@settings(max_examples=60)
@given(
    randoms,
    st.integers(1, 8),
    st.integers(1, 10),
    st.sampled_from([(3, 1100), (3, 253), (1100, 5), (9, 252)]),
)
def test_the_kernels_score_as_the_rule_does(rng, pegs, colours, counts):
    guesses, secrets = ([Row(rng.randint(1, colours) for _ in range(pegs)) for _ in range(n)] for n in counts)
    parts = [Counter(score(guess, secret) for secret in secrets) for guess in guesses]
    missed = [(pegs, 0) not in each for each in parts]
    squares = [sum(7 * size if clue.black == pegs else size**2 for clue, size in each.items()) for each in parts]
    given = numbers(guesses), numbers(secrets), pegs
    assert rate(*given, np.arange(1101) ** 2, 7, NOTHING).tolist() == (2 * np.array(squares) + missed).tolist()
    largest = [2 * max(each.values()) for each in parts]
    assert rate(*given, np.arange(0), 0, NOTHING).tolist() == (np.array(largest) + missed).tolist()

    holed = Row(rng.choice([0, peg]) for peg in guesses[0].pegs)
    ordered, starts = split(numbers(secrets), pegs, holed.number)
    codes = sorted((code_of(score(holed, secret)), place) for place, secret in enumerate(secrets))
    assert ordered.tolist() == [secrets[place].number for _, place in codes]
    assert np.diff(starts)[:81].tolist() == np.bincount([code for code, _ in codes], minlength=81).tolist()


COSTS = {
    "knuth": max,
    "most-parts": lambda sizes: -len(sizes),
    "entropy": lambda sizes: sum(n * log2(n) for n in sizes),
}


@settings(max_examples=60)
@given(randoms, st.sampled_from(sorted(COSTS)), st.sampled_from([(3, 6, 1), (3, 5, 3), (4, 4, 2), (2, 9, 2)]))
@pytest.mark.slow
def test_from_any_position_the_classic_bots_choose_as_defined(rng, bot, size):
    game = turnloom.load("master", **Size(*size)._asdict())
    state, agent = game.start(rng.randrange(999)), turnloom.make_agent(game, bot)
    rows = [Row(pegs) for pegs in product(range(1, size[1] + 1), repeat=size[0])]
    for _ in range(3):
        if not (view := state.observe(0)).outcome:
            left = [row for row in map(Row, game.size.every_secret()) if all(score(a, row) == b for a, b in view.rows)]
            costs = {row: round(COSTS[bot](Counter(score(row, each) for each in left).values()), 6) for row in rows}
            assert agent.act(view).text == min(rows, key=lambda row: (costs[row], row not in left)).text
            state = state.apply(rng.choice(view.actions))


@pytest.mark.parametrize(
    ("size", "bot", "total", "longest"),
    [
        (CLASSIC, "knuth", 5801, 5),
        (CLASSIC, "most-parts", 5668, 6),
        (CLASSIC, "entropy", 5722, 6),
        (CLASSIC, "best", 5625, 6),
        (EASY, "knuth", 1469, 5),
        (EASY, "knuth,opening=1234", 1485, 5),
        (EASY, "most-parts", 1439, 5),
        (EASY, "entropy", 1440, 5),
        (EASY, "best", 1435, 5),
        (INTERMEDIATE, "knuth", 35_244, 7),
        (INTERMEDIATE, "most-parts", 34_883, 8),
        (INTERMEDIATE, "entropy", 34_569, 7),
        (FIVE_BY_EIGHT, "knuth", 183_775, 7),
        (FIVE_BY_EIGHT, "most-parts", 181_834, 8),
    ],
)
def test_known_totals_over_all_secrets(size, bot, total, longest, sim):
    run = sim(f"run master {size} --all --bot {bot} --jobs 1 --json").json
    assert (run["moves"], run["longest"], run["reasons"]) == (total, longest, {"solved": run["games"]})
    assert sum(int(rows) * count for rows, count in run["seats"][0]["scores"].items()) == total


def test_best_beats_the_best_known_intermediate_total(sim):
    assert sim(f"run master {INTERMEDIATE} --all --jobs 1 --json").json["moves"] == 34_281


@pytest.mark.slow
def test_the_search_rebuilds_the_small_books():
    for size in (size for size in BOOKS if size.secrets <= 1296):
        assert search_book(BOOKS[size], 1) == BOOKS[size].path.read_bytes()


@pytest.mark.parametrize("bot", ["best", "consistent", "knuth", "most-parts", "entropy"])
@pytest.mark.parametrize(
    "options",
    [
        {"level": "easy"},
        {"level": "hard"},
        {"level": "extreme"},
        {"pegs": 1, "colours": 1},
        {"pegs": 8, "colours": 2, "repeats": 8},
    ],
    ids=str,
)
def test_every_bot_finishes_a_game_that_another_began(bot, options):
    game = turnloom.load("master", **options)
    state = game.start(1)
    if game.size.secrets > 1:
        state = state.apply(game.parse("guess 2" + "." * (game.size.pegs - 1)))
    assert turnloom.play(state, [turnloom.make_agent(game, bot, seed=1)]).outcome.reason == "solved"


@pytest.mark.parametrize("options", [{"level": "intermediate"}, {"level": "hard"}, {"rows": 3}], ids=str)
def test_a_bots_game_is_the_same_whatever_is_remembered(options, monkeypatch):
    game = turnloom.load("master", **options)

    def games():
        return [turnloom.play(game.start(seed), [turnloom.make_agent(game, "best")]) for seed in range(10)]

    remembering = games()
    monkeypatch.setattr(nodes, "_MOST_BYTES", 0)
    assert games() == remembering


def test_the_last_row_is_always_a_possible_secret():
    game = turnloom.load("master", rows=2)
    for seed in range(30):
        state = turnloom.play(game.start(seed), [turnloom.make_agent(game, "knuth")]).state
        (first, clue), (last, _) = (state.observe(0).rows * 2)[:2]
        assert score(first, last) == clue or state.outcome.scores == (1,)


def test_a_bot_says_when_it_samples(sim):
    assert "samples" not in sim(f"run master {FIVE_BY_EIGHT} --bot entropy --games 20 --jobs 1").err
    game = turnloom.load("master", level="extreme")
    assert turnloom.make_agent(game, "entropy").strategy.choose(())[1] is False


def test_all_shows_the_distribution_and_resumes(sim, tmp_path):
    command = "run master --all --seed 1 --log a"
    assert "Score   Games" in sim(f"{command} --jobs 2").out
    whole = (tmp_path / "a").read_bytes()
    assert len({turnloom.verify(line).setup["secret"] for line in whole.splitlines()}) == 360
    (tmp_path / "a").write_bytes(whole[:30_000])
    assert sim(f"{command} --jobs 1 --resume").status == 0
    assert (tmp_path / "a").read_bytes() == whole
    assert "does not offer --all" in sim("run duel --all").refusal
