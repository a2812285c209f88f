"""The benchmarks of the bot author's and game author's kit."""

import math
import random
import time
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import turnloom
from timing import Rows, all_cores, measure, sim
from turnloom_sim import api
from turnloom_sim.rl import VectorEnv
from turnloom_sim.tournaments.sequential import LeadTest

PEERS = Path(__file__).with_name("peers.py")


def random_play(game: turnloom.Game, games: int) -> float:
    """Steps a second through `State`."""
    rng, steps, began = random.Random(), 0, time.process_time()
    for seed in range(first := rng.randrange(2**40), first + games):
        state = game.start(seed)
        while state.outcome is None:
            state = state.apply(rng.choice(state.observe(state.turn.player).actions))
            steps += 1
    return steps / (time.process_time() - began)


def beside(ours: Callable[[], float], peers: Namespace, *names: str) -> str:
    """Ours and the peers take turns, and each one's best of three counts, as a machine's speed drifts."""
    rate, theirs = 0.0, dict.fromkeys(names if peers.other_python else (), 0.0)
    for _ in range(3):
        rate = max(rate, ours())
        for name, best in theirs.items():
            theirs[name] = max(best, float(measure(peers.other_python, PEERS, name).output.split()[-1]))
    ratios = [f"{name} {each:,.1f}, so {rate / each:.2f}x" for name, each in theirs.items()]
    return "; ".join([f"{rate:,.1f}/s", *ratios])


def vector_steps(game: str, steps: int, **options: int) -> float:
    env, rng, spent = VectorEnv(game, 1024, **options), np.random.default_rng(), 0.0
    _, info = env.reset()
    for _ in range(steps):
        masks = info["action_mask"]
        actions = (masks * rng.random(masks.shape)).argmax(1)
        began = time.process_time()
        *_, info = env.step(actions)
        spent += time.process_time() - began
    return 1024 * steps / spent


def kit_two_processes(folder: Path, peers: Namespace) -> Rows:
    with all_cores():
        one, two = (
            sim(f"run btc --bot entropy --games 60000 --jobs {jobs} --force --log", folder / "log") for jobs in (1, 2)
        )
    yield "two processes, 60,000 logged games of btc", f"{one.wall / two.wall:.2f}x one"


def kit_waiting_bots(folder: Path, peers: Namespace) -> Rows:
    def slow(observation):
        time.sleep(0.25)
        return observation.actions[0]

    with ThreadPoolExecutor(16) as threads:
        began = time.perf_counter()
        api.run("master", [slow], 32, options={"rows": 1}, executor=threads)
    yield "32 games of a bot that waits 0.25 s, on 16 threads", f"{time.perf_counter() - began:.2f} s"


def kit_error_rates(folder: Path, peers: Namespace) -> Rows:
    """The usual deal is a tie or a small lead, and is set so that the true lead lies at each bound in turn."""

    def even(ratio: float) -> float:
        win = 0.25 + ratio / math.sqrt(8 * (1 + ratio**2))
        return random.choices([1, 0.5, 0], [win, 0.5, 0.5 - win])[0]

    def skewed(ratio: float) -> float:
        slope = -ratio * math.sqrt(0.02 * 0.98)
        return 0.25 if random.random() < 0.02 else 0.5 - 0.25 * (slope - 0.02) / (0.98 + slope)

    for kind, draw in (("half the deals tied", even), ("small leads and a rare great loss", skewed)):
        rates = []
        for elo, wrong in ((0, "better"), (20, "not-better")):
            errors = deals = 0
            for _ in range(1000):
                test = LeadTest(0, 20, 0.05, normalised=True)
                while not test.deals or test.verdict == "undecided":
                    test.add(draw(elo * math.sqrt(2) * math.log(10) / 800))
                errors, deals = errors + (test.verdict == wrong), deals + test.deals
            rates.append(f"{errors / 1000:.1%} at {elo} Elo, after {deals / 1000:,.0f} deals")
        yield f"`sim compare`'s wrong verdicts, of 1,000 simulated, with {kind}", "; ".join(rates)


DRILLS = (kit_two_processes, kit_waiting_bots, kit_error_rates)
