"""Playing any of the three kinds of environment, in a test or in a process that it starts."""

import hashlib

import numpy as np

from turnloom_sim.rl import AECEnv, VectorEnv


def rollout(env, steps):
    """Take legal actions from a fixed seed, through the ends of games. Return a digest of all that was seen."""
    rng, digest = np.random.default_rng(0), hashlib.sha256()

    def any_of(mask):
        return rng.choice(np.flatnonzero(mask)) if mask.any() else 0

    for _ in range(steps):
        if isinstance(env, AECEnv):
            observation, reward, ended, _, _ = env.last()
            cells = observation["observation"]
            env.reset() if ended else env.step(any_of(observation["action_mask"]))
        elif isinstance(env, VectorEnv):
            cells, reward, ended, _, _ = env.step(list(map(any_of, env.action_masks())))
        else:
            cells, reward, ended, _, _ = env.step(any_of(env.unwrapped.action_masks()))
            if ended:
                env.reset()
        digest.update(b"".join([np.asarray(each, float).tobytes() for each in (cells, reward, ended)]))
    return digest.hexdigest()
