"""Break the Code's benchmarks."""

import json
import time
from argparse import Namespace
from pathlib import Path
from statistics import fmean

import turnloom
from break_the_code.deduction import Knowledge
from break_the_code.notation import ASKS
from timing import Rows, all_cores, first_sim, sim


def btc_opening(folder: Path, peers: Namespace) -> Rows:
    for players in (2, 3, 4):
        game, times = turnloom.load("btc", players=players), []
        for _ in range(101):
            hand, began = game.start().observe(0).hand, time.process_time()
            Knowledge(players, 0, hand, (), None).entropies(ASKS)
            times.append(time.process_time() - began)
        yield f"ranking all 25 opening questions, {players} players", f"{1000 * fmean(times[1:]):.1f} ms"


def btc_games(folder: Path, peers: Namespace) -> Rows:
    command = "run btc -o players=3 --bot entropy --jobs 1 --games"
    sim(command, 300)
    yield "10,000 three-player games of `entropy`", f"{sim(command, 10_000).cpu:.1f} s"
    yield "the first game of `best`, compiling", f"{first_sim(folder, 'run btc --games 1 --jobs 1').cpu:.1f} s"


def btc_seats(folder: Path, peers: Namespace) -> Rows:
    for players in (2, 3, 4):
        seats = json.loads(sim(f"run btc -o players={players} --bot entropy --games 10000 --json").output)["seats"]
        yield f"each seat's share among {players} `entropy` bots", ", ".join(f"{seat['payoff']:.3f}" for seat in seats)


def _scores(players: int, rival: str, deals: int) -> tuple[str, str]:
    """A lone `best` in each seat in turn among the rivals, and a lone rival among `best`s."""
    with all_cores():
        command = f"tournament btc -o players={players} --games {deals} --json --bot best --bot"
        bots = {each["bot"]: each["score"] for each in json.loads(sim(command, rival).output)["bots"]}
    best, other = ("{value:.3f} ({low:.3f} to {high:.3f})".format(**bots[bot]) for bot in ("best", rival))
    return f"`best` and `{rival}`, {players} players, {deals:,} deals", f"{best}; {other}"


def btc_strength(folder: Path, peers: Namespace) -> Rows:
    yield _scores(2, "entropy", 1500)
    yield _scores(4, "casual", 400)


def btc_other_tables(folder: Path, peers: Namespace) -> Rows:
    for table in ((2, "best,reading=false", 1500), (3, "entropy", 500), (4, "entropy", 400)):
        yield _scores(*table)


HEADLINE = (btc_games, btc_strength)
DRILLS = (btc_opening, btc_seats, btc_other_tables)
