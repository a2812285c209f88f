import runpy

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import turnloom
from paths import ROOT
from turnloom.kit.features import ENCODING
from turnloom_sim.rl import AECEnv, Env, VectorEnv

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


@pytest.mark.parametrize(("game", "options"), ALONE, ids=str)
def test_the_vector_env_agrees_with_state_step_for_step(game, options):
    many, rng = VectorEnv(game, 5, **options), np.random.default_rng(0)
    singles = [Env(game, **options) for _ in range(5)]
    (boards, info), rewards, ended = many.reset(seed=1), np.zeros(5), np.zeros(5, bool)
    fresh, actions, deals, games = np.ones(5, bool), None, set(), 0
    for _ in range(200):
        assert boards in many.observation_space
        for index, single in enumerate(singles):
            if fresh[index]:
                single.state = single.game.start(0, many.batch.setup(index))
                expected = single._encoding.encode(single.state.observe(0)), 0, False
                deals, games = deals | {single.state.deal.digest}, games + 1
            else:
                expected = single.step(actions[index])[:3]
            assert (boards[index].tolist(), rewards[index], ended[index]) == (
                expected[0].tolist(),
                *expected[1:],
            )
            assert ended[index] or info["action_mask"][index].tolist() == single.action_masks().tolist()
        masks = info["action_mask"] + 0.0001  # now and then an illegal move
        actions, fresh = [rng.choice(len(mask), p=mask / mask.sum()) for mask in masks], ended
        boards, rewards, ended, _, info = many.step(actions)
    assert games > 20
    assert (len(deals) == 1) == (options.get("deal") == "level")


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
