"""Two deals that differ only in what a seat cannot know look the same to it, at every move, in every game."""

import pickle
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from turnloom import engine, to_data
from turnloom.engine.bulk import play_many
from turnloom.engine.loops import RANDOM
from turnloom.errors import NotPortable
from turnloom.portable import on_engine
from turnloom.rng import below
from turnloom_sim import api
from turnloom_sim.rl import VectorEnv

GAMES = [
    ("eram", {"level": 30, "deal": "seed", "undos": 3, "hints": 1}, "greedy"),
    ("master", {"level": "intermediate"}, "consistent"),
    ("duel", {"max_rounds": 3}, "consistent"),
    *[("btc", {"players": players}, "casual") for players in (2, 3, 4)],
]


def views(record, seat):
    game = turnloom.load(record.game, **record.options)
    states = [game.start(record.seed, record.setup)]
    for move in record.moves:
        states.append(states[-1].apply(game.parse(move)))
    return [state.observe(seat) for state in states]


def reachable(value):
    """All that a bot could find, by pickling."""
    found = []

    class Collector(pickle.Pickler):
        def persistent_id(self, each):
            found.append(each)

    Collector(type("Sink", (), {"write": lambda self, data: None})()).dump(value)
    return found


@pytest.mark.parametrize(("name", "options", "bot"), GAMES, ids=str)
@settings(max_examples=25)
@given(rng=st.randoms(use_true_random=True))
def test_a_seat_cannot_tell_the_true_deal_from_another_that_fits(name, options, bot, rng):
    game = turnloom.load(name, **options)
    state, seat = game.start(rng.randrange(2**40, 2**53)), rng.randrange(game.players)
    agents = [turnloom.make_agent(game, each, rng.randrange(99)) for each in (bot, bot, bot, "random")]
    for _ in range(rng.randrange(20)):
        if state.turn:
            state = state.apply(rng.choice(agents).act(state.observe(state.turn.player)))
    other = state.observe(seat).sample(rng)
    true_views, other_views = (views(turnloom.record(each), seat) for each in (state, other))
    assert true_views == other_views
    assert to_data(true_views) == to_data(other_views)
    assert other.observe(seat) == state.observe(seat)
    assert pickle.loads(pickle.dumps(state)) in {state}
    secrets = (type(state), type(state.deal))
    assert not any(isinstance(each, secrets) or each is state.deal.seed for each in reachable(state.observe(seat)))


@pytest.mark.parametrize(("name", "options", "bot"), GAMES, ids=str)
def test_the_deals_compared_above_do_differ(name, options, bot):
    """Were a secret in the observation, every sample would share it, and that test would prove nothing."""
    game = turnloom.load(name, **options)
    state = game.start(1)
    state = state.apply(turnloom.make_agent(game, "random", 1).act(state.observe(state.turn.player)))
    seat = 1 % game.players if name != "duel" else state.turn.player
    records = [turnloom.record(state.observe(seat).sample(Random(seed))) for seed in range(20)]
    assert len({record.moves if name == "duel" else str(record.setup) for record in records}) > 10
    if name == "btc":
        assert len({str(record.setup["deck"]) for record in records}) > 10
        assert len({record.setup["hands"][0] for record in records}) > 10
        assert (len({record.moves for record in records}) > 10) == (game.players > 2)


@engine.policy(memory=4)
def prying(view, rng):
    """Moves illegally if its scratch or its memory holds anything that it did not put there."""
    for place in range(len(view.scratch)):
        if view.scratch[place] and not view.memory[0]:
            return -1
    view.memory[0] = 1
    moves = view.legal_moves()
    view.scratch[len(view.scratch) - 1] = 99
    return moves[below(rng, len(moves))]


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("rival", [RANDOM, (prying, {})], ids=["random", "policy"])
def test_a_view_holds_nothing_that_another_seat_or_an_earlier_game_computed(rival, compiled):
    game, seeds = on_engine(turnloom.load("leduc"), compiled), range(5)
    games = play_many(game, seeds, [None] * 5, [rival, (prying, {})], [seeds, seeds], written=False)
    assert None not in games.outcomes


@pytest.mark.slow
def test_no_view_of_an_imagined_game_or_a_batch_holds_another_seats_moves():
    @engine.policy
    def listing(view, rng):
        if view.scratch[63] not in (0, 1 + view.player):
            return -1
        view.scratch[63] = 1 + view.player
        return view.random_move(rng)

    view = turnloom.load("leduc", players=3).start(1).observe(0)
    assert len(engine.playouts(view, 50, Random(1), listing, engine="compiled")) == 2
    envs = VectorEnv("leduc", 8, players=3, opponents=listing)
    info, finished = envs.reset(seed=1)[1], 0
    for _ in range(20):
        _, _, ended, _, info = envs.step(info["action_mask"].argmax(1))
        finished += ended.sum()
    assert finished > 8


def test_a_compiled_view_does_not_lead_to_the_position():
    @engine.policy
    def reaching(view, rng):
        return view._position.hand[1 - view.player][0]

    with pytest.raises(NotPortable, match="`_position` is the engine's own"):
        api.run("leduc", [reaching, "random"], 1, engine="compiled")
