"""Every game through every interface: small and large, cold and warm, with peak memory."""

import json
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path
from statistics import median

import httpx
import numpy as np

import turnloom
from kit import random_play
from timing import Cost, Rows, first_sim, sim
from turnloom_sim import rl

_GAMES = {
    "eram": ("-o level=300 -o deal=seed", "greedy", None),
    "master": ("-o level=intermediate", "entropy", "11234 1 1"),
    "duel": ("", "entropy", "11234 1 1"),
    "btc": ("-o players=3", "entropy", "hand 0b 3w 7b 8b 9w"),
}


def _said(cost: Cost) -> str:
    return f"{cost.cpu:.1f} s, {cost.megabytes:.0f} MB"


def interface_commands(folder: Path, peers: Namespace) -> Rows:
    """A column for each game."""
    rows: dict[str, list[str]] = {}
    log = folder / "log"
    for game, (options, bot, entry) in _GAMES.items():
        command = f"run {game} {options} --jobs 1 --force --log {log} --games"
        costs = {"`run`, one game of `best`, the first time": first_sim(folder, f"{command} 1 --bot=best")}
        sim(command, 400, "--bot", bot), sim(command, 1, "--bot=best")
        costs["The same, warm"] = sim(command, 1, "--bot=best")
        costs["`verify`, that game"] = sim("verify", log)
        costs["`run`, 10,000 games of `greedy` or `entropy`"] = sim(command, 10_000, "--bot", bot)
        costs["`verify`, those"] = sim("verify --jobs 1", log)
        costs["`replay`, those"] = sim("replay", log)
        costs["`replay --html`, those, showing 100"] = sim("replay --html", folder / "a.html", log)
        costs["`tournament`, that bot and `random`, 500 deals"] = sim(
            f"tournament {game} {options} --jobs 1 --games 500 --bot random --bot {bot}"
        )
        costs["`assist`, one entry"] = entry and sim(f"assist {game} {options}", entry, repeat=3)
        for work, cost in costs.items():
            rows.setdefault(work, []).append(_said(cost) if cost else "")
    yield from ((work, " | ".join(cells)) for work, cells in rows.items())


def interface_python(folder: Path, peers: Namespace) -> Rows:
    games = [turnloom.load(name, **({"level": 300} if name == "eram" else {})) for name in _GAMES]
    rates = [random_play(game, games) for game, games in zip(games, (5000, 20_000, 100, 500), strict=True)]
    yield "Random steps/s through `State`", " | ".join(f"{rate:,.0f}" for rate in rates)
    yield "Steps/s through Gymnasium or PettingZoo", " | ".join(f"{_adapted(name):,.0f}" for name in _GAMES)


def _adapted(name: str) -> float:
    alone, rng, steps, spent = turnloom.load(name).players == 1, np.random.default_rng(), 0, 0.0
    env, over = rl.Env(name, level=300) if name == "eram" else rl.Env(name) if alone else rl.AECEnv(name), True
    action = None
    while steps < 20_000:
        began = time.process_time()
        if alone:
            _, _, over, _, info = (None, 0, False, False, env.reset()[1]) if over else env.step(action)
        else:
            env.reset() if over else env.step(action)
            info, _, over, _, _ = env.last()
        steps, spent = steps + 1, spent + time.process_time() - began
        action = None if over else rng.choice(np.flatnonzero(info["action_mask"]))
    return steps / spent


def interface_web(folder: Path, peers: Namespace) -> Rows:
    figures = []
    for (game, (options, *_)), tap in zip(_GAMES.items(), ("tile 140", "colour 1", "colour 1", "tile 1"), strict=True):
        command = [sys.executable, "-m", "turnloom_sim", "play", game, "--web", *options.replace("300", "500").split()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, httpx.Client() as http:
            url = server.stdout.readline().split()[2]
            replies = [
                http.post(url, json={"tap": tap}, headers={"Origin": url.rpartition("/")[0]}) for _ in range(200)
            ]
            server.terminate()
        figures.append(f"{1000 * median(reply.raise_for_status().elapsed.total_seconds() for reply in replies):.1f} ms")
    yield "`play --web`, from a tap to its reply", " | ".join(figures)


def interface_millions(folder: Path, peers: Namespace) -> Rows:
    for count in (10_000, 1_000_000):
        cost = sim(f"run eram --levels 1-{count} --playouts 0 --jobs 1")
        yield f"{count:,} levels validated", _said(cost)
        run = sim(f"run eram -o level=20 --bot greedy --games {count} --jobs 1 --force --log", folder / "log.gz")
        check = sim("verify --jobs 1 --json", folder / "log.gz")
        assert json.loads(check.output)["games"] == count
        yield f"{count:,} games logged; verified", f"{_said(run)}; {_said(check)}"


DRILLS = (interface_commands, interface_python, interface_web, interface_millions)
