import runpy

import numpy as np
import pytest
from attrs import evolve
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import turnloom
from paths import ROOT
from turnloom.kit.features import ENCODING
from turnloom.kit.learning import encoding_of
from turnloom_sim.rl import AECEnv, Env, VectorEnv, _move

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # the checkers' advice on style

ALONE = [
    ("master", {}),
    ("master", {"pegs": 2, "colours": 3, "repeats": 2, "rows": 4}),
    ("eram", {"level": 12}),
    ("eram", {"level": 3, "tray": "pairs", "blocking": "classic"}),
    ("eram", {"deal": "level"}),
]
TOGETHER = [("duel", {"max_rounds": 3}), *[("btc", {"players": players}) for players in (2, 3, 4)]]


@pytest.mark.parametrize(("game", "options"), ALONE, ids=str)
def test_gymnasiums_own_check(game, options):
    check_env(Env(game, **options))


@pytest.mark.parametrize(("game", "options"), TOGETHER, ids=str)
def test_pettingzoos_own_checks(game, options):
    api_test(AECEnv(game, **options), num_cycles=200)
    seed_test(lambda: AECEnv(game, **options), num_cycles=50)


@pytest.mark.parametrize(("name", "options"), ALONE + TOGETHER, ids=str)
def test_masks_are_the_legal_moves(name, options):
    game, rng = turnloom.load(name, **options), np.random.default_rng(0)
    state, encoding = game.start(1), ENCODING.require(name)(game)
    for _ in range(6):
        if state.turn:
            view = state.observe(state.turn.player)
            mask, legal = encoding.mask(view), set(view.actions)
            for number in {*range(min(600, len(mask))), *rng.integers(len(mask), size=200)}:
                assert mask[number] == (encoding.decode(view, int(number)) in legal)
            state = state.apply(encoding.decode(view, int(rng.choice(np.flatnonzero(mask)[:5]))))


@pytest.mark.parametrize(("name", "options"), [*ALONE, *TOGETHER[:3], ("leduc", {"players": 3})], ids=str)
def test_the_vector_env_agrees_with_state_step_for_step(name, options):
    many, rng = VectorEnv(name, 3, **options), np.random.default_rng(0)
    game, encoding, states, deals = many.game, encoding_of(many.game), [None] * 3, []
    (boards, info), rewards, ended = many.reset(seed=np.int64(1)), np.zeros(3), np.zeros(3, bool)
    fresh, actions = np.ones(3, bool), None
    for _ in range(300):
        assert boards in many.observation_space
        for index, state in enumerate(states):
            if fresh[index]:
                state, outcome, seat = first_state(game, many.batch.position(index)), None, 0
                deals.append(game.position_type.changed(state.words, rng=[0] * 4))
            else:
                seat = state.turn.player
                state, outcome = _move(state, encoding, actions[index])
            states[index], view = state, state.observe(seat if outcome else state.turn.player)
            assert (rewards[index], ended[index]) == (outcome.payoffs[seat] if outcome else 0, bool(outcome))
            assert np.array_equal(boards[index], encoding.encode(view))
            assert outcome or np.array_equal(info["action_mask"][index], encoding.mask(view))
            if game.players > 1:
                assert info["player"][index] == view.player
                assert tuple(info["payoffs"][index]) == (outcome.payoffs if outcome else (0,) * game.players)
        masks = info["action_mask"] + 0.0001  # now and then an illegal move
        masks[:, 26:] *= 0.0002 if name == "btc" else 1  # or every move would be a guess
        actions, fresh = [rng.choice(len(mask), p=mask / mask.sum()) for mask in masks], ended
        boards, rewards, ended, _, info = many.step(actions)
    assert len(deals) > 20
    assert (len(set(deals)) == 1) == (options.get("deal") == "level")


def first_state(game, position):
    """The state that has a batch's new position, which may be of a subclass."""
    state = game.start(0)
    fields = {name: position.get(name) for name in ("mover", "rng", *game.position_type.schema.own)}
    return evolve(state, words=game.position_type.changed(state.words, **fields))


def test_a_vector_env_refuses_actions_out_of_range():
    with pytest.raises(turnloom.UsageError, match="each from 0 to 1295"):
        VectorEnv("master", 2).step([0, 1296])


def test_the_example_agent_learns():
    means = runpy.run_path(ROOT / "examples/learn_master.py")["learn"]()
    assert means[0] < 0.15
    assert means[-1] > 0.55


def test_a_forfeit_ends_the_episode():
    env = Env("eram", level=20)
    blocked = env.reset(seed=1)[1]["action_mask"].argmin()
    assert env.step(blocked)[1:3] == (0, True)
    with pytest.raises(turnloom.UsageError, match="reset first"):
        env.step(env.action_masks().argmax())
