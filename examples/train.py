"""Train a policy with stock MaskablePPO, and enter it in a tournament. It needs PyTorch and sb3-contrib.

python examples/train.py eram
sim tournament eram --levels 61-100 --games 50 --bot examples/train.py:trained --bot greedy
"""

import argparse
import time
from collections.abc import Iterator
from functools import cache

from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from turnloom_sim.rl import EncodedBot, Env

TASKS = {"eram": {"levels": "10-60"}, "master": {}, "connect_four": {"opponents": "random"}}
DISCOUNT = 0.99  # MaskablePPO's own


def train(game: str, seconds: float) -> Iterator[int]:
    """Saves GAME.zip now and then, and yields the steps so far each time."""
    envs = make_vec_env(lambda: Env(game, shaping=DISCOUNT, **TASKS.get(game, {})), n_envs=8)
    model, end = MaskablePPO("MlpPolicy", envs), time.monotonic() + seconds
    while time.monotonic() < end:
        model.learn(50_000, reset_num_timesteps=False)
        model.save(game)
        yield model.num_timesteps


def trained(game):
    """A factory, so `--bot examples/train.py:trained` plays what was saved for that game."""
    model = _load(game.name)
    return EncodedBot(game, lambda cells, mask: model.predict(cells, action_masks=mask, deterministic=True)[0])


_load = cache(MaskablePPO.load)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game", choices=TASKS)
    parser.add_argument("--seconds", type=float, default=540)
    for steps in train(**vars(parser.parse_args())):
        print(f"{steps:,} steps", flush=True)
