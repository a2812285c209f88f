"""Break the Code's benchmarks."""

import json
import time
from argparse import Namespace
from pathlib import Path
from statistics import fmean, stdev

import turnloom
from break_the_code.deduction import Knowledge
from break_the_code.notation import ASKS
from timing import Rows, sim


def btc_opening(folder: Path, peers: Namespace) -> Rows:
    for players in (2, 3, 4):
        game, times = turnloom.load("btc", players=players), []
        for _ in range(101):
            hand, began = game.start().observe(0).hand, time.process_time()
            Knowledge(players, 0, hand, (), None).entropies(ASKS)
            times.append(time.process_time() - began)
        yield f"ranking all 25 opening questions, {players} players", f"{1000 * fmean(times[1:]):.1f} ms"


def btc_games(folder: Path, peers: Namespace) -> Rows:
    sim("run btc --games 1 --jobs 1")
    for bot, games in (("entropy", 50_000), ("best", 500)):
        cost = sim(f"run btc --bot {bot} --games {games} --jobs 1")
        yield f"`{bot}` against itself, two players", f"{games / cost.cpu:,.0f} games/s"


def btc_logs(folder: Path, peers: Namespace) -> Rows:
    for players, games in ((2, 100_000), (3, 10_000), (4, 10_000)):
        command = f"run btc -o players={players} --bot entropy --games {games} --jobs 1 --json --force --log"
        seats = json.loads(sim(command, folder / "log").output)["seats"]
        cost = sim("verify --jobs 1 --json", folder / "log")
        yield (
            f"`sim verify`, {games:,} games of {players}",
            f"{json.loads(cost.output)['moves'] / cost.cpu:,.0f} moves/s",
        )
        yield (
            f"each seat's share among {players} `entropy` bots",
            ", ".join(f"{seat['payoff']:.3f}" for seat in seats),
        )


def btc_strength(folder: Path, peers: Namespace) -> Rows:
    for bot in ("casual", "best"):
        for players, deals in ((2, 1500), (3, 600), (4, 500)):
            game, scores = turnloom.load("btc", players=players), []
            for _ in range(deals):
                state, total = game.start(), 0.0
                for seat in range(players):
                    bots = [turnloom.make_agent(game, bot if each == seat else "entropy") for each in range(players)]
                    total += turnloom.play(state, bots).outcome.payoffs[seat]
                scores.append(total / players)
            mean, margin = fmean(scores), 1.96 * stdev(scores) / deals**0.5
            figure = f"{mean:.3f} ± {margin:.3f}, {mean * players:.2f}x an even share"
            yield f"`{bot}` against `entropy`, {players} players, {deals:,} deals", figure


BENCHMARKS = (btc_opening, btc_games, btc_logs, btc_strength)
