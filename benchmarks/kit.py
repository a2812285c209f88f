"""The benchmarks of the bot author's and game author's kit."""

import random
import time
import timeit
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import numpy as np
import orjson

import turnloom
from timing import Rows, all_cores, measure, sim
from turnloom_sim import api
from turnloom_sim.rl import VectorEnv
from turnloom_sim.tournaments.sequential import Sprt, expected_share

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
    return "; ".join(
        [f"{rate:,.0f}/s", *[f"{name} {each:,.0f}, so {rate / each:.2f}x" for name, each in theirs.items()]]
    )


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


def kit_overhead(folder: Path, peers: Namespace) -> Rows:
    runs = (("eram", "random", 10_000), ("btc", "entropy", 5000), ("duel", "best", 2000), ("master", "random", 20_000))
    for name, bot, games in (*runs, ("connect_four", "random", 5000)):
        game, bare, whole = turnloom.load(name), [], []
        for _ in range(3):
            began = time.process_time()
            for seed in range(games):
                state = game.start(seed)
                bots = [turnloom.make_agent(game, bot, seed, seat) for seat in range(game.players)]
                while state.outcome is None:
                    state = state.apply(bots[state.turn.player].act(state.observe(state.turn.player)))
            bare.append(time.process_time() - began)
            began = time.process_time()
            api.run(name, [bot], games, log=folder / "log", force=True)
            whole.append(time.process_time() - began)
        extra = f"{min(whole) / min(bare) - 1:+.0%}, on {1e6 * min(bare) / games:.0f} µs a game"
        yield f"a logged run over a bare loop, {name}, `{bot}`", extra


def kit_record_floor(folder: Path, peers: Namespace) -> Rows:
    """What the log format itself asks for each game, with no game played and no record checked."""
    games = turnloom.load("connect_four"), turnloom.load("btc", players=4)
    ends = [turnloom.play(game.start(), [turnloom.make_agent(game, "random")] * game.players).state for game in games]
    written, line = (turnloom.record(end, run=turnloom.Run(1, 1)).to_json() for end in ends)
    data = orjson.loads(written)

    def write() -> None:
        run = turnloom.Run(1, 1)
        run.agent_seed(0), run.agent_seed(1)
        turnloom.checksum([run.game_seed, ends[0].deal.digest, data["moves"]]), orjson.dumps(data)

    def read() -> None:
        seed, moves = turnloom.Run(1, 1).game_seed, orjson.loads(line)["moves"]
        turnloom.checksum([seed, games[1].deal(seed, None).digest, moves])

    for what, work in (("writing Connect Four", write), ("dealing and reading `btc` for four", read)):
        seconds = min(timeit.repeat(work, number=20_000, repeat=3, timer=time.process_time)) / 20_000
        yield f"only the seeds, checksums and JSON of a record, {what}", f"{1e6 * seconds:.0f} µs"


def kit_two_processes(folder: Path, peers: Namespace) -> Rows:
    with all_cores():
        one, two = (
            sim(f"run btc --bot entropy --games 60000 --jobs {jobs} --force --log", folder / "log") for jobs in (1, 2)
        )
    yield "two processes, 60,000 logged games of btc", f"{one.wall / two.wall:.2f}x one"


def kit_error_rates(folder: Path, peers: Namespace) -> Rows:
    rates = []
    for elo, wrong in ((0, "better"), (20, "not-better")):
        win, errors = expected_share(elo) - 0.25, 0
        for _ in range(4000):
            test = Sprt(0, 20, 0.05)
            while not test.deals or test.verdict == "undecided":
                luck = random.random()
                test.add(1 if luck < win else 0.5 if luck < win + 0.5 else 0)
            errors += test.verdict == wrong
        rates.append(f"{errors / 4000:.1%} at {elo} Elo")
    yield "`sim compare`'s wrong verdicts, of 4,000 simulated, with half the deals tied", "; ".join(rates)


BENCHMARKS = (kit_overhead, kit_record_floor, kit_two_processes, kit_error_rates)
