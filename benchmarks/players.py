"""The models of ERAM's players: their speed, and how well a fit predicts."""

import json
from argparse import Namespace
from pathlib import Path
from statistics import fmean

from eram_tiles.design.players.api import playtest
from timing import Rows, sim
from turnloom_sim import api

STRANGERS = Path(__file__).with_name("strangers.py")


def win_rates(bot, levels, games, **settings):
    return {row["level"]: row["win_rate"] for row in api.run("eram", [bot], games, levels=levels, **settings)["levels"]}


def held_out_errors(bots, played, held_out, folder, games=20, seed=None):
    """The mean error of the fit, and of `greedy`'s figure, on levels that the fit has not seen."""
    logs = [folder / f"playtest-{number}.jsonl" for number in range(len(bots))]
    for bot, log in zip(bots, logs, strict=True):
        api.run("eram", [bot], games, levels=played, log=log, force=True, seed=seed, engine="compiled")
    rows = playtest(logs, levels=f"{played},{held_out}", seed=seed)["levels"]
    truths = [win_rates(bot, held_out, 400, seed=seed) for bot in bots]
    truth = {level: fmean(each[level] for each in truths) for level in truths[0]}
    guesses = {row["level"]: row["predicted"] for row in rows}, win_rates("greedy", held_out, 400, seed=seed)
    return [fmean(abs(guess[level] - rate) for level, rate in truth.items()) for guess in guesses]


def player_models(folder: Path, peers: Namespace) -> Rows:
    sim("run eram --levels 1 --spread")
    cost = sim("run eram --levels 1-500 --spread")
    yield "`sim run eram --levels 1-500 --spread`", f"{cost.cpu:.1f} s"
    for players in (10_000, 100_000):
        cost = sim(f"eram forecast --players {players}")
        yield f"`sim eram forecast`, {players:,} players", f"{cost.cpu:.1f} s; {cost.megabytes:.0f} MB"
    rates = {
        bot: fmean(win_rates(bot, "451-500", 100).values()) for bot in ("novice", "greedy", "casual", "expert", "best")
    }
    yield "levels 451-500", ", ".join(f"`{bot}` {rate:.1%}" for bot, rate in rates.items())
    best = json.loads(sim("run eram --levels 1-1000 --games 200 --bot best --json").output)["levels"]
    worst = min(best, key=lambda row: row["win_rate"])
    yield "`best`'s worst of levels 1-1,000", f"{worst['win_rate']:.1%}, on level {worst['level']}"


def player_fits(folder: Path, peers: Namespace) -> Rows:
    played, held_out = (",".join(map(str, range(first, 501, 7))) for first in (1, 4))
    fumbler, climber = f"{STRANGERS}:fumbler", f"{STRANGERS}:climber"
    for name, bots in (
        ("`greedy`", ["greedy"]),
        ("one who fumbles 30% of moves", [fumbler]),
        ("one who likes high tiles", [climber]),
        ("one who nearly always takes the highest", [f"{climber},noise=10"]),
        ("the fumbler, the climber and `best` together", [fumbler, climber, "best"]),
    ):
        fit, greedy = held_out_errors(bots, played, held_out, folder)
        yield f"mean error on held-out levels, for {name}", f"{fit:.3f}; `greedy`'s figure {greedy:.3f}"


DRILLS = (player_models, player_fits)
