"""ERAM's benchmarks. Each yields rows of (work, figure), and checks the results that it times."""

import json
import random
import shlex
import sys
import time
from argparse import Namespace
from collections import Counter
from pathlib import Path
from statistics import fmean

import turnloom
from eram_tiles import State, solve
from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.dealing import NEUTRAL, deal
from eram_tiles.boards.shape import Shape
from eram_tiles.design.checks import faults
from timing import Rows, measure, python, sim
from turnloom.rng import stream

_HERE = Path(__file__).parent
_PLACES = json.loads((_HERE.parent / "tests/data/turtle-deals.json").read_text())["positions"]
_TURTLE = Shape(tuple(map(tuple, _PLACES)))


def main_job(folder: Path, peers: Namespace) -> Rows:
    command = "run eram --levels 1-500"
    sim(command)
    numba, job = python("import numba"), sim(command, repeat=5)
    yield (
        f"`sim {command}`",
        f"{job.cpu:.2f} s, {job.cpu / numba.cpu:.1f}x `import numba`; {job.megabytes:.0f} MB",
    )
    cold = measure("env", f"NUMBA_CACHE_DIR={folder}", sys.executable, "-m", "turnloom_sim", *command.split())
    yield "the same, the first time", f"{cold.cpu:.1f} s"
    for last in (5000, 50_000):
        cost = sim(f"run eram --levels 1001-{1000 + last} --playouts 20 --jobs 1")
        yield f"{last:,} levels, 20 playouts each", f"{cost.cpu:.1f} s; {cost.megabytes:.0f} MB"
    sim("run eram --levels 1 --html", folder / "a.html")
    cost = sim(f"{command} --html", folder / "a.html")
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
    def rate(count: int, compiled: bool) -> float:
        seed, began = turnloom.choose_seed(None), time.process_time()
        for number in range(count):
            assert not faults(deal(_TURTLE, 0, NEUTRAL, stream(seed, number), compiled=compiled), compiled=compiled)
        return count / (time.process_time() - began)

    rate(1, True)
    yield (
        "Turtle boards dealt and verified",
        f"{rate(100_000, True):,.0f}/s ({rate(500, False):,.0f}/s uncompiled)",
    )
    (folder / "turtle.json").write_text(json.dumps(_PLACES))
    cost = sim("run eram --levels 1-200000 --playouts 0 --jobs 1 --layout", folder / "turtle.json")
    yield "the same through `sim run --layout`, with digests and duplicates", f"{200_000 / cost.cpu:,.0f}/s"


def logs(folder: Path, peers: Namespace) -> Rows:
    peer = float(measure(peers.other_python, _HERE / "peers.py", "open_spiel").output) if peers.other_python else None
    if peer:
        yield "OpenSpiel's fastest Python game, replayed", f"{peer:,.0f} moves/s"
    runs = {
        "10,000 certificates": "--levels 1-10000 --playouts 0",
        "100,000 certificates": "--levels 1-100000 --playouts 0",
        "20,000 `greedy` games, `deal=seed`": "--levels 1-500 --games 40 --bot greedy -o deal=seed",
        "100,000 `random` games": "--levels 1-500 --games 200 --bot random",
        "2,000 `best` games": "--levels 451-500 --games 40 --bot best",
    }
    for name, arguments in runs.items():
        run = sim(f"run eram {arguments} --jobs 1 --force --log", folder / "log")
        cost = sim("verify --jobs 1 --json", folder / "log")
        moves = json.loads(cost.output)["moves"]
        if "--bot" in arguments:
            yield f"`sim run --log`, {name}", f"{moves / run.cpu:,.0f} moves/s"
        ratio = f", {moves / cost.cpu / peer:.1f}x OpenSpiel" if peer else ""
        yield (
            f"`sim verify`, {name}",
            f"{moves / cost.cpu:,.0f} moves/s{ratio}; {cost.cpu:.1f} s; {cost.megabytes:.0f} MB",
        )


def turtle_solver(folder: Path, peers: Namespace) -> Rows:
    game = turnloom.load("eram", tray="pairs", blocking="classic")
    deals = [random.sample([1 + tile // 4 for tile in range(144)], 144) for _ in range(5000)]
    states = [game.start(0, DealtBoard(_TURTLE, bytes(faces), bytes(144)).setup) for faces in deals]
    verdicts, times = _solve_all(states, compiled=True)
    rate = len(deals) / sum(times)
    yield (
        "5,000 fresh Turtle deals solved",
        f"{rate:,.0f}/s; worst {times[-1]:.2f} s; {dict(Counter(verdicts))}",
    )
    (folder / "log").write_text("".join(turnloom.record(state).to_json() + "\n" for state in states))
    yield (
        "the same through `sim eram solve`",
        f"{len(deals) / sim('eram solve --jobs 1', folder / 'log').cpu:,.0f}/s",
    )
    if peers.de_bondt:
        lines = [" ".join(f"{y} {x} {z} {f - 1}" for (x, y, z), f in zip(_PLACES, each, strict=True)) for each in deals]
        (folder / "deals").write_text("\n".join([*lines, ""]))
        peer = measure(*shlex.split(peers.de_bondt), given=folder / "deals")
        assert peer.output.split() == verdicts
        theirs = len(deals) / peer.cpu
        yield (
            "de Bondt's solver, the same deals and verdicts",
            f"{theirs:,.0f}/s; ours is {rate / theirs:.1f}x",
        )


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


BENCHMARKS = (main_job, start_up, turtle_boards, logs, turtle_solver, tray_solver, strength)
