"""The environments' speed, and how well stock MaskablePPO learns in them."""

import runpy
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from timing import Rows
from turnloom_sim import api
from turnloom_sim.rl import Env, VectorEnv

TRAINING_SECONDS = {"eram": 500, "master": 120, "connect_four": 100}
_TESTS = {"eram": {"levels": "61-100"}, "master": {}, "connect_four": {"opponents": "random"}}
_AT_ONCE, _EACH = 500, 12


def environment_speeds(folder: Path, peers: Namespace) -> Rows:
    """In ERAM the first line's tile is a greedy player's choice."""
    env, spent = Env("eram", level=500), 0.0
    for steps in (1, 50_000):
        env.reset()
        began = time.process_time()
        for _ in range(steps):
            if env.step(0)[2]:
                env.reset()
        spent = time.process_time() - began
    yield "`Env`, ERAM level 500", f"{steps / spent:,.0f} steps/s"
    many, actions = VectorEnv("eram", 256, level=500), np.zeros(256, np.int64)
    many.reset()
    began = time.process_time()
    for _ in range(2000):
        many.step(actions)
    yield "`VectorEnv`, the same, 256 games", f"{256 * 2000 / (time.process_time() - began):,.0f} steps/s"


def win_rate(game: str, policy: Callable[[Any, Any], Any]) -> str:
    """Over 6,000 games. Each place in the batch counts as many, or short games would count too often."""
    envs, wins, games = VectorEnv(game, _AT_ONCE, **_TESTS[game]), 0, np.zeros(_AT_ONCE)
    cells, info = envs.reset()
    while games.min() < _EACH:
        cells, rewards, ended, _, info = envs.step(policy(cells, info["action_mask"]))
        counted = ended & (games < _EACH)
        payoffs = info["payoffs"][np.arange(_AT_ONCE), info["player"]] if "payoffs" in info else rewards
        wins, games = wins + (counted & (payoffs > 0.5 * (game == "connect_four"))).sum(), games + counted
    return f"{wins / games.sum():.1%}"


def learning_curve(game: str, seconds: float) -> Rows:
    """The policy plays its likeliest actions. The time for testing is not counted."""
    example = runpy.run_path(str(Path(__file__).parent.parent / "examples/train.py"))
    spent, began = 0.0, time.process_time()
    for steps in islice(example["train"](game, float("inf")), 1, None, 2):
        spent += time.process_time() - began
        predict = partial(example["MaskablePPO"].load(game).predict, deterministic=True)
        yield f"{game}, {steps:,} steps, {spent:.0f} s", win_rate(game, partial(_predicted, predict))
        if spent > seconds:
            return
        began = time.process_time()


def _predicted(predict: Any, cells: Any, masks: Any) -> Any:
    return predict(cells, action_masks=masks | ~masks.any(1, keepdims=True))[0]  # a finished game allows nothing


def training(folder: Path, peers: Namespace) -> Rows:
    if not find_spec("sb3_contrib"):
        yield "training", "not measured: it needs PyTorch and sb3-contrib"
        return
    greedy = api.run("eram", ["greedy"], 1000, levels="61-100", options={"deal": "seed"})
    yield "eram, `greedy`", f"{greedy['seats'][0]['payoff']:.1%}"
    yield "eram, always action 0", win_rate("eram", lambda cells, _: np.zeros(len(cells), np.int64))
    with chdir(folder):
        for game in _TESTS:
            yield from learning_curve(game, TRAINING_SECONDS[game])


DRILLS = (environment_speeds, training)
