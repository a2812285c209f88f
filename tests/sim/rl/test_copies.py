"""An environment goes on in the same way as a copy, in another process, and with NUMBA_DISABLE_JIT."""

import copy
import os
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

from rollouts import rollout
from turnloom_sim.rl import AECEnv, Env, VectorEnv

pytestmark = pytest.mark.slow

POLICIES = """
from turnloom import engine
from turnloom.rng import below

@engine.policy
def drifting(view, rng):
    view.scratch[63] += below(rng, 3)
    return view.legal_moves()[view.scratch[63] % view.count_moves()]

@engine.policy(memory=1)
def counting(view, rng):
    view.memory[0] += below(rng, 3)
    return view.legal_moves()[view.memory[0] % view.count_moves()]
"""
MAKERS = {
    "by its id": lambda _: gymnasium.make("turnloom/connect_four-v1"),
    "moves of several actions": lambda _: Env("master", shaping=0.9),
    "levels of several sizes": lambda _: VectorEnv("eram", 3, levels="1,30"),
    "self-play": lambda _: VectorEnv("duel", 2, max_rounds=2),
    "through states": lambda _: Env("eram", level=12, undos=1),
    "rendered": lambda _: Env("connect_four", opponents="random", render_mode="ansi"),
    "a bot that deduces": lambda _: Env("duel", opponents="consistent"),
    "a compiled opponent": lambda file: VectorEnv("connect_four", 2, opponents=f"{file}:drifting"),
    "an opponent with memory": lambda file: VectorEnv("connect_four", 2, opponents=f"{file}:counting"),
    "PettingZoo": lambda _: AECEnv("btc", players=3),
}


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    """Return a function that makes one of the environments, and plays some of its first game."""
    (file := tmp_path_factory.mktemp("bots") / "policies.py").write_text(POLICIES)

    def begin(name):
        (env := MAKERS[name](file)).reset(seed=1)
        rollout(env, 3)
        return env

    return begin


@pytest.mark.parametrize("name", MAKERS)
def test_a_copy_goes_on_as_the_original_would_and_apart_from_it(name, begun):
    env = begun(name)
    envs = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    assert [rollout(each, 60) for each in envs] == [rollout(begun(name), 60)] * 3


@pytest.mark.parametrize("disabled", ["0", "1"], ids=["compiled", "NUMBA_DISABLE_JIT"])
def test_another_process_goes_on_in_the_same_way(disabled, begun):
    envs = list(map(begun, MAKERS))
    script = "import pickle, sys, rollouts\nfor env in pickle.load(sys.stdin.buffer): print(rollouts.rollout(env, 60))"
    environment = os.environ | {"NUMBA_DISABLE_JIT": disabled, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", script]
    done = subprocess.run(command, input=pickle.dumps(envs), env=environment, stdout=subprocess.PIPE, check=True)
    assert dict(zip(MAKERS, done.stdout.decode().split()[-len(envs) :], strict=True)) == {
        name: rollout(env, 60) for name, env in zip(MAKERS, envs, strict=True)
    }


def test_an_unpickled_environment_deals_compiled_games():
    turns, many = pickle.loads(pickle.dumps([AECEnv("eram"), VectorEnv("eram", 1, undos=1)]))
    turns.reset(seed=1)
    many.reset(seed=1)
    assert (turns.game_state.game.is_compiled, many.batch.episodes[0].state.game.is_compiled) == (True, True)


WITHOUT_JIT = """
from pathlib import Path
from rollouts import rollout
from turnloom_sim import api
from turnloom_sim.rl import Env
for name, bot in (("eram", "greedy"), ("master", "knuth"), ("btc", "casual"), ("connect_four", "random")):
    options = {"pegs": 3, "colours": 4} if name == "master" else {}
    api.run(name, [bot], 2, options=options, seed=1, log=f"{name}.jsonl", jobs=1)
    api.dataset(f"{name}.jsonl", f"{name}.npz", jobs=1)
(env := Env("connect_four", opponents="random")).reset(seed=1)
Path("rollout").write_text(rollout(env, 30))
"""


def test_runs_datasets_and_new_environments_are_the_same_without_the_jit(tmp_path, monkeypatch):
    for folder in ("plain", "compiled"):
        (tmp_path / folder).mkdir()
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", WITHOUT_JIT], cwd=tmp_path / "plain", env=environment, check=True)
    monkeypatch.chdir(tmp_path / "compiled")
    exec(WITHOUT_JIT, {})
    files = list((tmp_path / "compiled").iterdir())
    assert len(files) == 9
    for compiled in files:
        plain = tmp_path / "plain" / compiled.name
        if compiled.suffix == ".npz":
            np.testing.assert_equal(dict(np.load(plain)), dict(np.load(compiled)))
        else:
            assert plain.read_bytes() == compiled.read_bytes(), compiled.name
