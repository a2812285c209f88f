"""Master's and the duel's benchmarks."""

import json
import shlex
import time
from argparse import Namespace
from functools import partial
from pathlib import Path

import turnloom
from kit import beside, random_play
from timing import Rows, all_cores, measure, python, sim

_HERE = Path(__file__).parent
_FIVE_BY_EIGHT = "-o pegs=5 -o colours=8 -o repeats=5"


def master_all_secrets(folder: Path, peers: Namespace) -> Rows:
    for bot in ("knuth", "entropy"):
        ours = sim(f"run master {_FIVE_BY_EIGHT} --bot {bot} --all --jobs 1", repeat=3).cpu
        yield f"all of classic 5x8, `{bot}`", _against(ours, "mikemag", peers.mikemag, bot)


def master_proofs(folder: Path, peers: Namespace) -> Rows:
    sim("master prove")
    for pegs, colours in ((4, 6), (3, 10), (4, 7)):
        cost = sim(f"master prove -o pegs={pegs} -o colours={colours} -o repeats={pegs} --no-holes --json")
        figure = _against(cost.cpu, "widmaN", peers.widman, "-r", f"p{pegs}c{colours}r", "-s", "optimal", "-S")
        yield f"`sim master prove`, classic {pegs}x{colours}: {json.loads(cost.output)['total']:,} rows", figure


def _against(ours: float, name: str, command: str | None, *arguments: str) -> str:
    theirs = command and measure(*shlex.split(command), *arguments, repeat=3).cpu
    return f"{ours:.2f} s" + (f"; {name} {theirs:.2f} s, so {theirs / ours:.2f}x" if theirs else "")


def master_two_processes(folder: Path, peers: Namespace) -> Rows:
    with all_cores():
        for name, run in (("classic 5x8", f"{_FIVE_BY_EIGHT} --bot knuth"), ("Hard", "-o level=hard")):
            one, two = (sim(f"run master {run} --all --jobs {jobs}").wall for jobs in (1, 2))
            yield f"all of {name} in two processes, by the wall clock", f"{two:.1f} s, {one / two:.2f}x one"


def master_large_levels(folder: Path, peers: Namespace) -> Rows:
    for level in ("hard", "extreme"):
        cost = sim(f"run master -o level={level} --games 10000 --jobs 1 --json")
        run, rate = json.loads(cost.output), 10_000 / cost.cpu
        seat = run["seats"][0]
        rows = f"{seat['score']:.3f} ± {seat['score_error']:.3f} rows, at most {run['longest']}"
        yield (
            f"`best`, {level}, 10,000 secrets",
            f"{rows}; {rate:.0f} games/s; {cost.megabytes:.0f} MB",
        )


def master_single_games(folder: Path, peers: Namespace) -> Rows:
    """Ten games in a process that has loaded its code, as the peer plays them."""

    def ours() -> float:
        code = """
import time, turnloom
game = turnloom.load("master", pegs=6, colours=9, repeats=6, rows=20)
bot, began = turnloom.make_agent(game, "best"), time.process_time()
assert all(turnloom.play(game.start(), [bot]).outcome.winners for _ in range(10))
print(10 / (time.process_time() - began))"""
        return float(python(code, 1).output)

    yield "games of classic 6x9", beside(ours, peers, "mastermind-ai")


def master_longest_wait(folder: Path, peers: Namespace) -> Rows:
    game, longest = turnloom.load("master", level="extreme"), 0.0
    for _ in range(200):
        state, bot = game.start(), turnloom.make_agent(game, "best")
        while state.turn:
            began = time.process_time()
            state = state.apply(bot.act(state.observe(0)))
            longest = max(longest, time.process_time() - began)
    yield "`best`'s slowest move in 200 Extreme games", f"{longest:.2f} s"


def master_random_play(folder: Path, peers: Namespace) -> Rows:
    ours = partial(random_play, turnloom.load("master", repeats=4), 50_000)
    yield "random 4x6 play through `State`", beside(ours, peers, "textarena")


def master_strength(folder: Path, peers: Namespace) -> Rows:
    sizes = {
        "Easy": "",
        "Classic 4x6": "-o repeats=4",
        "Intermediate": "-o level=intermediate",
        "Classic 5x8": _FIVE_BY_EIGHT,
    }
    for name, size in sizes.items():
        bots = ("consistent", "knuth", "most-parts", "entropy", "best")
        runs = [json.loads(sim(f"run master {size} --all --jobs 1 --json --bot", bot).output) for bot in bots]
        yield name, " | ".join(f"{run['moves']:,} ({run['longest']})" for run in runs)


def duel_first_breaker(folder: Path, peers: Namespace) -> Rows:
    for bot in ("consistent", "entropy", "best"):
        sim(f"run duel --bot {bot} --games 10000 --jobs 1 --force --log", folder / "log")
        assert json.loads(sim("verify --json", folder / "log").output)["games"] == 10_000
        ends = [turnloom.resume(line.text) for line in turnloom.read_log(folder / "log")]
        wins = sum(state.outcome.winners == (1 - state.deal.setup["first_maker"],) for state in ends)
        points = sum(state.rounds[0].points for state in ends)
        yield (
            f"`{bot}` against itself",
            f"the first breaker wins {wins / 100:.1f}%; {points / 10_000:.2f} points in round 1",
        )


HEADLINE = (master_all_secrets, master_proofs, master_strength)
DRILLS = (
    master_two_processes,
    master_random_play,
    master_single_games,
    master_longest_wait,
    master_large_levels,
    duel_first_breaker,
)
