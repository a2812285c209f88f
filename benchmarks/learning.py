"""The environments' speed, and how well stock MaskablePPO learns in them."""

import runpy
import time
from argparse import Namespace
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from timing import Rows
from turnloom_sim import api
from turnloom_sim.rl import EncodedBot, Env, VectorEnv

TRAINING_SECONDS = {"eram": 540, "master": 180, "connect_four": 180}
_TESTS = {
    "eram": lambda bot: api.run("eram", [bot], 10, levels="61-100", options={"deal": "seed"}, seed=1),
    "master": lambda bot: api.run("master", [bot], every_deal=True),
    "connect_four": lambda bot: api.run("connect_four", [bot, "random"], 250, seed=1),
}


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


def learning_curve(game: str, seconds: float) -> Rows:
    """The share of games won by the policy's likeliest actions. The time for testing is not counted."""
    example = runpy.run_path(str(Path(__file__).parent.parent / "examples/train.py"))
    spent, began = 0.0, time.process_time()
    for steps in example["train"](game, float("inf")):
        spent += time.process_time() - began
        example["_load"].cache_clear()
        result = _TESTS[game](example["trained"])
        yield f"{game}, {steps:,} steps, {spent:.0f} s", f"{result['seats'][0]['wins'] / result['games']:.1%}"
        if spent > seconds:
            return
        began = time.process_time()


def training(folder: Path, peers: Namespace) -> Rows:
    if not find_spec("sb3_contrib"):
        yield "training", "not measured: it needs PyTorch and sb3-contrib"
        return
    for name, bot in (("`greedy`", "greedy"), ("always action 0", lambda game: EncodedBot(game, lambda *_: 0))):
        yield f"eram, {name}", f"{_TESTS['eram'](bot)['seats'][0]['wins'] / 400:.1%}"
    with chdir(folder):
        for game in _TESTS:
            yield from learning_curve(game, TRAINING_SECONDS[game])


DRILLS = (environment_speeds, training)
