"""Tabular Q-learning on a small Mastermind. It starts by guessing blindly, and ends by deducing."""

from collections import defaultdict

import numpy as np

from turnloom_sim.rl import VectorEnv


def learn(rounds: int = 6, steps: int = 400) -> list[float]:
    """The mean payoff in each round. It explores less each round, and not at all in the last."""
    env, rng = VectorEnv("master", 64, pegs=3, colours=3, repeats=3, rows=5), np.random.default_rng(0)
    boards, info = env.reset(seed=0)
    actions = info["action_mask"].shape[1]
    # An observation's first line says which colours could come next in the secret, and that is enough.
    values: dict[bytes, np.ndarray] = defaultdict(lambda: np.zeros(actions))
    ended, means = np.zeros(env.num_envs, bool), []
    for exploring in np.linspace(1, 0, rounds):
        payoffs = []
        for _ in range(steps):
            known = [values[board[0].tobytes()] for board in boards]
            tastes = [rng.random(actions) if rng.random() < exploring else each for each in known]
            chosen = np.where(info["action_mask"], tastes, -1).argmax(axis=1)
            playing = np.flatnonzero(~ended)  # the other games are only dealt again by this step
            boards, rewards, ended, _, info = env.step(chosen)
            for game in playing:
                target = rewards[game] if ended[game] else values[boards[game, 0].tobytes()].max() * 0.7
                known[game][chosen[game]] += 0.1 * (target - known[game][chosen[game]])
            payoffs += list(rewards[ended])
        means.append(float(np.mean(payoffs)))
    return means


if __name__ == "__main__":
    print("Mean payoff by round:", ", ".join(f"{mean:.2f}" for mean in learn()))
