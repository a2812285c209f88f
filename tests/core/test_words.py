from random import Random

import pytest

import turnloom
from turnloom.registry import registry


@pytest.mark.parametrize("name", registry().games())
def test_every_position_has_words_that_no_secret_changes(name):
    game, rng = turnloom.load(name), Random(1)
    words, state = turnloom.words(game), game.start(1)
    assert len(words.rules()) > 60
    while state.turn and state.turn.number < 12:
        view = state.observe(state.turn.player)
        assert turnloom.describe(game, view) == turnloom.describe(game, view.sample(rng).observe(view.player))
        assert "your turn" in turnloom.describe(game, view)
        move = rng.choice(view.actions)
        assert words.move(view, move)
        state = state.apply(move)
        assert all(words.last_move(state.observe(seat)).endswith(".") for seat in (*range(game.players), None))
    end = turnloom.play(state, [turnloom.make_agent(game, "random", 1)] * game.players).state
    assert all("The game is over" in turnloom.describe(game, end.observe(seat)) for seat in (0, None))


@pytest.mark.parametrize(("name", "options"), [("eram", {}), ("master", {}), ("duel", {}), ("btc", {"players": 4})])
def test_the_moves_in_the_rules_are_notation(name, options):
    game = turnloom.load(name, **options)
    examples = [each for each in turnloom.words(game).rules().split("`")[1::2] if " " in each]
    assert examples == [str(game.parse(each)) for each in examples] != []
