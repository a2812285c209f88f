"""ERAM's benchmarks. Each yields rows of (work, figure), and checks the results that it times."""

import json
import random
import shlex
import time
from argparse import Namespace
from collections import Counter
from operator import itemgetter
from pathlib import Path
from statistics import fmean, median

import turnloom
from eram_tiles import State, solve
from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.shape import Shape
from timing import Rows, first_sim, measure, python, sim

_HERE = Path(__file__).parent
_PLACES = json.loads((_HERE.parent / "tests/data/turtle-deals.json").read_text())["positions"]
_TURTLE = Shape(tuple(map(tuple, _PLACES)))


def main_job(folder: Path, peers: Namespace) -> Rows:
    command = "run eram --levels 1-500"
    sim(command)
    turns = [(python("import numba", 1).cpu, sim(command)) for _ in range(7)]
    numba, job = median(each for each, _ in turns), sorted(each for _, each in turns)[3]
    yield f"`sim {command}`", f"{job.cpu:.2f} s, {job.cpu / numba:.1f}x `import numba`; {job.megabytes:.0f} MB"
    yield "the same, the first time", f"{first_sim(folder, command).cpu:.1f} s"


def large_jobs(folder: Path, peers: Namespace) -> Rows:
    for last in (5000, 50_000):
        cost = sim(f"run eram --levels 1001-{1000 + last} --playouts 20 --jobs 1")
        yield f"{last:,} levels, 20 playouts each", f"{cost.cpu:.1f} s; {cost.megabytes:.0f} MB"
    sim("run eram --levels 1 --html", folder / "a.html")
    cost = sim("run eram --levels 1-500 --html", folder / "a.html")
    yield (
        "the 500-level report",
        f"{cost.cpu:.1f} s; a page of {(folder / 'a.html').stat().st_size / 1e6:.1f} MB",
    )


def start_up(folder: Path, peers: Namespace) -> Rows:
    code = "import turnloom; s = turnloom.load('eram', level=9999).start(); s.apply(s.observe(0).actions[0])"
    yield "a new process loads, opens a level and moves", f"{python(code).wall:.2f} s"
    cost = sim("--help", repeat=5)
    yield "`sim --help`", f"{cost.wall:.2f} s, {cost.wall / python('pass').wall:.0f}x `python -c pass`"


def turtle_boards(folder: Path, peers: Namespace) -> Rows:
    (folder / "turtle.json").write_text(json.dumps(_PLACES))
    cost = sim("run eram --levels 1-200000 --playouts 0 --jobs 1 --layout", folder / "turtle.json")
    yield "200,000 Turtle boards dealt and verified by `sim run --layout`", f"{200_000 / cost.cpu:,.0f}/s"


def logs(folder: Path, peers: Namespace) -> Rows:
    runs = {
        "30,000 ERAM certificates": "eram --levels 1-30000 --playouts 0",
        "20,000 ERAM games of `greedy`, `deal=seed`": "eram --levels 1-500 --games 40 --bot greedy -o deal=seed",
        "200,000 ERAM games of `random`": "eram --levels 1-500 --games 400 --bot random",
        "200,000 games of Master": "master --games 200000",
        "50,000 games of Break the Code": "btc --games 50000 --bot entropy",
        "100,000 games of Connect Four": "connect_four --games 100000",
    }
    for name, arguments in runs.items():
        sim(f"run {arguments} --jobs 1 --force --log", folder / "log")
        cost = sim("verify --jobs 1 --json", folder / "log", repeat=3)
        moves, games = itemgetter("moves", "games")(json.loads(cost.output))
        yield f"`sim verify`, {name}", f"{moves / games:.0f} moves each; {moves / cost.cpu:,.0f} moves/s"


def turtle_solver(folder: Path, peers: Namespace) -> Rows:
    game = turnloom.load("eram", tray="pairs", blocking="classic")
    deals = [random.sample([1 + tile // 4 for tile in range(144)], 144) for _ in range(5000)]
    states = [game.start(0, DealtBoard(_TURTLE, bytes(faces), bytes(144)).setup) for faces in deals]
    (folder / "log").write_text("".join(turnloom.record(state).to_json() + "\n" for state in states))
    solve(states[0])
    cost = sim("eram solve --jobs 1 --json", folder / "log")
    verdicts = [json.loads(line)["verdict"] for line in cost.output.splitlines()]
    figure = f"{len(deals) / cost.cpu:,.0f}/s; {dict(Counter(verdicts))}"
    if peers.de_bondt:
        lines = [" ".join(f"{y} {x} {z} {f - 1}" for (x, y, z), f in zip(_PLACES, each, strict=True)) for each in deals]
        (folder / "deals").write_text("\n".join([*lines, ""]))
        peer = measure(*shlex.split(peers.de_bondt), given=folder / "deals")
        assert peer.output.split() == verdicts
        figure += f"; de Bondt {len(deals) / peer.cpu:,.0f}/s, so {peer.cpu / cost.cpu:.1f}x"
    yield "5,000 fresh Turtle deals through `sim eram solve`", figure


def tray_solver(folder: Path, peers: Namespace) -> Rows:
    states = []
    for level in range(1, 501):
        game = turnloom.load("eram", level=level)
        state, bot = game.start(), turnloom.make_agent(game, "greedy")
        while not state.outcome:
            states.append(state)
            state = state.apply(bot.act(state.observe(0)))
    for name, compiled in (("compiled", True), ("uncompiled, as hints run", False)):
        verdicts, times = _solve_all(states, compiled)
        decided = 1 - verdicts.count("unknown") / len(states)
        speed = f"99% within {1000 * times[len(times) * 99 // 100]:.1f} ms, worst {1000 * times[-1]:.0f} ms"
        yield f"{len(states):,} positions of `greedy` solved, {name}", f"{decided:.2%} decided; {speed}"


def _solve_all(states: list[State], compiled: bool) -> tuple[list[str], list[float]]:
    solve(states[0], compiled=compiled)
    verdicts, times = [], []
    for state in states:
        began = time.process_time()
        verdicts.append(solve(state, compiled=compiled).verdict)
        times.append(time.process_time() - began)
    return verdicts, sorted(times)


def strength(folder: Path, peers: Namespace) -> Rows:
    levels = json.loads(sim("run eram --levels 1-10000 --json").output)["levels"]
    rates = [level["win_rate"] for level in levels]
    yield "`greedy`, levels 1-10", f"{fmean(rates[:10]):.1%}"
    yield (
        "`greedy`, blocks of 50 to 500",
        ", ".join(f"{fmean(rates[at : at + 50]):.1%}" for at in range(0, 500, 50)),
    )
    yield "`greedy`, levels 501-10,000", f"{fmean(rates[500:]):.1%}"
    off = [level["level"] for level in levels if level["flags"]]
    yield "flagged, of levels 1-500 and of 1-10,000", f"{sum(level <= 500 for level in off)} and {len(off)}"
    far = json.loads(sim("run eram --levels 10001-20000 --playouts 20 --json").output)["levels"]
    yield "`greedy`, levels 10,001-20,000", f"{fmean(level['win_rate'] for level in far):.1%}"
    for deal_from in ("level", "seed"):
        command = f"run eram --levels 451-500 --games 40 --jobs 1 --json -o deal={deal_from} --bot"
        wins = [json.loads(sim(command, bot).output)["seats"][0]["payoff"] for bot in ("best", "greedy")]
        yield f"`best` and `greedy`, levels 451-500, `deal={deal_from}`", f"{wins[0]:.1%} and {wins[1]:.1%}"
    game = turnloom.load("eram")
    setups = [turnloom.load("eram", level=n).start().deal.setup for n in range(451, 501)]
    matches = [turnloom.play(game.start(setup=each), [turnloom.make_agent(game, "best")]) for each in setups * 40]
    yield (
        "`best`, those levels as pinned setups",
        f"{fmean(match.outcome.payoffs[0] for match in matches):.1%}",
    )


HEADLINE = (main_job, turtle_boards, logs, turtle_solver)
DRILLS = (large_jobs, start_up, tray_solver, strength)
