import pickle
from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import turnloom
from codebreaker_master import Guess, Row, Size, score
from codebreaker_master.notation import LABELS, Guesses
from codebreaker_master.search.nodes import node_at
from turnloom import IllegalAction, NotationError, SetupError, UsageError


def start(secret, *rows, **options):
    game = turnloom.load("master", **options)
    state = game.start(0, {"secret": secret})
    for row in rows:
        state = state.apply(game.parse(f"guess {row}"))
    return state


def written_score(guess, secret):
    rest = [(ours, theirs) for ours, theirs in zip(guess, secret, strict=True) if ours != theirs]
    return len(secret) - len(rest), (Counter(a for a, _ in rest) & Counter(b for _, b in rest)).total()


@st.composite
def guess_and_secret(draw):
    pegs, colours = draw(st.integers(1, 8)), draw(st.integers(1, 10))
    return [draw(st.lists(st.integers(least, colours), min_size=pegs, max_size=pegs)) for least in (0, 1)]


@given(guess_and_secret())
def test_clues_follow_the_written_rule(rows):
    assert score(*map(Row, rows)) == written_score(*rows)


@pytest.mark.parametrize(
    ("level", "secrets"), [("easy", 360), ("intermediate", 6720), ("hard", 430_920), ("extreme", 9_727_200)]
)
def test_the_levels_have_their_published_counts(level, secrets):
    size = turnloom.load("master", level=level).size
    listed = node_at(size).secrets
    assert size.secrets == len(listed) == secrets
    assert np.all(listed[1:] > listed[:-1])


@given(st.integers(1, 4), st.integers(1, 10), st.integers(1, 4))
def test_the_compiled_list_of_secrets_agrees(pegs, colours, repeats):
    size = Size(pegs, colours, repeats)
    assert node_at(size).secrets.tolist() == [Row(pegs).number for pegs in size.every_secret()]


def test_secrets_are_uniform():
    """With repeats allowed, dealing from a bag of pegs would favour the secrets without any."""
    game = turnloom.load("master", pegs=4, colours=4, repeats=2)
    counts = Counter(game.start(seed).deal.secret for seed in range(204 * 200))
    assert len(counts) == game.size.secrets == 204
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 271  # chi-squared, 203 degrees, p = 0.001


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (["12377"], "wrong-length"),
        (["..."], "wrong-length"),
        (["7..."], "unknown-colour"),
        (["1111", "A..."], "unknown-colour"),
        (["1111", "...."], "empty-row"),
        (["1111", "123."], "last-row-incomplete"),
        (["1234", "1"], "game-over"),
    ],
)
def test_the_first_refusal_that_applies(rows, reason):
    with pytest.raises(IllegalAction) as refused:
        start("1234", *rows, rows=2)
    assert refused.value.reason == reason


@pytest.mark.parametrize("text", ["guess 1.8A", " GUESS\tred, hole black PINK ", "guess re . Bk pi", "guess RE.BKa"])
def test_rows_as_people_type_them(text):
    assert str(turnloom.load("master").parse(text)) == "guess 1.8A"


def test_no_two_labels_collide():
    assert len(set(LABELS)) == 11


@pytest.mark.parametrize("text", ["", "guess", "1234", "code 1234", "guess 12x4", "guess 0123", "guess " + "1" * 999])
def test_bad_notation(text):
    with pytest.raises(NotationError):
        turnloom.load("master").parse(text)


@pytest.mark.parametrize("secret", ["123", "1237", "123.", "1123", "12z4", 1234])
def test_impossible_secrets(secret):
    with pytest.raises(SetupError, match="impossible secret"):
        start(secret)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"pegs": 7}, "7 pegs cannot be filled from 6 colours with at most 1 of each"),
        ({"pegs": 9}, "pegs must be from 1 to 8"),
        ({"rows": 0}, "rows must be from 1 to 100"),
        ({"pegs": 8, "colours": 10, "repeats": 8}, "100,000,000 secrets, and the limit is 20,000,000"),
        ({"level": 3}, "easy or intermediate or hard or extreme"),
    ],
)
def test_impossible_sizes(options, words):
    with pytest.raises(UsageError, match=words):
        turnloom.load("master", **options)


@pytest.mark.parametrize("rows", [1, 2])
def test_actions_are_exactly_the_moves_that_apply(rows):
    state, legal = start("12", pegs=2, colours=3, rows=rows), []
    actions, lazy = state.observe(0).actions, Guesses(state.game.size, rows > 1)
    for guess in [Guess(pegs) for length in (1, 2, 3) for pegs in product(range(5), repeat=length)]:
        try:
            state.apply(guess)
            legal.append(guess)
        except IllegalAction:
            assert guess not in actions
    assert list(actions) == list(lazy) == legal
    assert [lazy.index(guess) for guess in legal if guess in actions] == list(range(len(legal)))


def test_extremes_actions_are_never_listed():
    view = turnloom.load("master", level="extreme").start().observe(0)
    assert (len(view.actions), str(view.actions[-1])) == (11**7 - 1, "guess AAAAAAA")
    assert view.actions.index(view.actions[12_345_678]) == 12_345_678
    assert pickle.dumps(view) == pickle.dumps(view.game.start().observe(0))  # asking for them has added nothing
    assert len(pickle.dumps(view)) - len(view.words) < 500
    assert "actions" not in turnloom.to_data(view)


def test_secrets_with_the_same_clues_look_the_same():
    one, other = (start(secret, "11.2") for secret in ("1345", "3452"))
    assert pickle.dumps(one.observe(0)) == pickle.dumps(other.observe(0))
    assert {pickle.loads(pickle.dumps(one)), turnloom.resume(turnloom.record(one).to_json())} == {one}


def test_samples_are_even_over_the_secrets_that_fit():
    view, rng = start("1234", "1243", "56..").observe(0), Random(1)
    samples = [view.sample(rng) for _ in range(3000)]
    counts = Counter(sample.deal.secret.text for sample in samples)
    assert sorted(counts) == ["1234", "1342", "1423", "2143", "3241", "4213"]
    assert all(430 < count < 570 for count in counts.values())
    assert all(turnloom.resume(turnloom.record(sample)).observe(0) == view for sample in samples[:50])


def test_an_extreme_sample_fits():
    view = start("A19A345", "1122334", "55667.8", level="extreme").observe(0)
    assert turnloom.resume(turnloom.record(view.sample(Random(1)))).observe(0) == view
