"""Tabular Q-learning on a small Mastermind. It starts by guessing blindly, and ends by deducing."""

from collections import defaultdict

import numpy as np

from turnloom_sim.rl import VectorEnv


def learn(rounds: int = 6, steps: int = 400) -> list[float]:
    """The mean payoff in each round. It explores less each round, and not at all in the last."""
    env, rng = VectorEnv("master", 64, pegs=3, colours=3, repeats=3, rows=5), np.random.default_rng(0)
    actions = int(env.single_action_space.n)
    values = defaultdict(lambda: np.zeros(actions))
    boards, _ = env.reset(seed=0)
    ended, means = np.zeros(env.num_envs, bool), []
    for exploring in np.linspace(1, 0, rounds):
        payoffs = []
        for _ in range(steps):
            known = [values[board.tobytes()] for board in boards]
            chosen = [rng.integers(actions) if rng.random() < exploring else each.argmax() for each in known]
            playing = np.flatnonzero(~ended)  # the other games are only dealt again by this step
            boards, rewards, ended, _, _ = env.step(chosen)
            for game in playing:
                target = rewards[game] if ended[game] else values[boards[game].tobytes()].max()
                known[game][chosen[game]] += 0.1 * (target - known[game][chosen[game]])
            payoffs += list(rewards[ended])
        means.append(float(np.mean(payoffs)))
    return means


if __name__ == "__main__":
    print("Mean payoff by round:", ", ".join(f"{mean:.2f}" for mean in learn()))
