"""The benchmarks of the engine: the example games beside their peers, and users' bots."""

import random
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import classics
import orjson

import turnloom
from kit import beside, random_play, vector_steps
from timing import Rows, first_sim, measure, sim
from turnloom import engine
from turnloom_sim import api

_BOTS = Path(__file__).with_name("fast_bots.py")
_SIMULATIONS = 10_000


def _first_view(name: str, **options: Any) -> Any:
    """Return the first view with a real choice. In Hearts, that is of a deal in which cards are passed."""
    state, rng = turnloom.load(name, **options).start(), random.Random()
    while name == "hearts" and not state.position.direction:
        state = state.game.start()
    while len(moves := engine.candidates(view := state.observe(state.turn.player), rng)) == 1:
        state = state.apply(moves[0])
    return view


def _rate(count: int, work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return count / (time.process_time() - began)


def _search_rate(name: str, iterations: int, **options: Any) -> float:
    views = [_first_view(name, **options) for _ in range(5)]
    bot = turnloom.make_agent(views[0].game, "ismcts", iterations=iterations)
    return _rate(5 * iterations, lambda: list(map(bot.act, views)))


def engine_search(folder: Path, peers: Namespace) -> Rows:
    playouts = partial(engine.playouts, _first_view("connect_four"), 10**6, random.Random())
    yield "`playouts`, Connect Four", beside(partial(_rate, 10**6, playouts), peers)
    for name in ("connect_four", "pig", "leduc"):
        yield f"`ismcts`, {name}", beside(partial(_search_rate, name, _SIMULATIONS), peers, f"mcts-{name}")
    for name in ("othello", "gomoku", "hearts"):
        yield f"`ismcts`, {name}", beside(partial(_search_rate, name, 3000), peers, f"mcts-{name}")


def engine_search_of_our_games(folder: Path, peers: Namespace) -> Rows:
    for name, options in (
        ("eram", {"level": 480, "deal": "seed"}),
        ("master", {}),
        ("duel", {}),
        ("btc", {"players": 3}),
    ):
        rates = [beside(partial(_search_rate, name, count, **options), peers) for count in (200, _SIMULATIONS)]
        yield f"`ismcts`, {name}, 200 and 10,000 a move", " and ".join(rates)


def _moves_a_second(command: str, *more: object) -> float:
    cost = sim(command, *more, "--jobs=1", "--json")
    return float(orjson.loads(cost.output)["moves"] / cost.cpu)


def engine_runs(folder: Path, peers: Namespace) -> Rows:
    def random_games() -> float:
        began = time.process_time()
        return api.run("connect_four", ["random"], 100_000)["moves"] / (time.process_time() - began)

    yield "moves of 100,000 random games of Connect Four, `api.run`", beside(random_games, peers, "open_spiel-c++")
    hanabi = partial(_rate, 100_000, partial(api.run, "hanabi", ["random"], 100_000, jobs=1))
    yield "100,000 random games of Hanabi, `api.run`", beside(hanabi, peers, "open_spiel-hanabi")
    yield "`VectorEnv`, Connect Four", beside(partial(vector_steps, "connect_four", 1000), peers, "pgx")


def engine_costs(folder: Path, peers: Namespace) -> Rows:
    memory = [sim(f"run connect_four --jobs 1 --games {games}").megabytes for games in (10_000, 1_000_000)]
    yield "its memory, at 10,000 games and at a million", " and ".join(f"{each:.0f} MB" for each in memory)
    for compiled in (False, True):
        game = turnloom.load("connect_four")
        ours = partial(random_play, game.compiled() if compiled else game, 3000)
        yield f"random Connect Four through `State`, {compiled=}", beside(ours, peers, "pettingzoo")
    for name in ("connect_four", "leduc"):
        yield f"the first `sim run {name}`", f"{first_sim(folder, f'run {name} --jobs 1 --games 300').cpu:.1f} s"


def engine_edits(folder: Path, peers: Namespace) -> Rows:
    """Time commands on a copy of Hearts that has just been edited. All else that they need is in the cache."""
    (folder / "classics").mkdir()
    (folder / "classics/__init__.py").write_text(f"__path__.append({classics.__path__[0]!r})")
    source = Path(classics.__path__[0], "hearts.py").read_text()
    for command in ("check hearts --engine python", "run hearts --jobs 1 --games 3000", "check hearts"):
        costs = []
        for _ in range(3):
            (folder / "classics/hearts.py").write_text(source.replace("== 4:", f"in (4, {random.randint(9, 10**9)}):"))
            costs.append(measure("env", f"PYTHONPATH={folder}", sys.executable, "-m", "turnloom_sim", *command.split()))
        yield f"`sim {command}` after an edit", f"{min(cost.cpu for cost in costs):.1f} s"


def engine_users_bots(folder: Path, peers: Namespace) -> Rows:
    for name, bot, games in (
        ("ordinary", f"{_BOTS}:Ordinary", 100),
        ("portable", f"{_BOTS}:portable", 5000),
        ("`greedy`", "greedy", 5000),
    ):
        ours = partial(_moves_a_second, f"run eram --levels 451-500 --games {games} --bot", bot)
        yield f"ERAM levels 451-500, {name}", beside(ours, peers)


def engine_tournaments(folder: Path, peers: Namespace) -> Rows:
    for name, bots in (("eram -o level=480 -o deal=seed", ("greedy", "random")), ("master", ("best", "knuth"))):
        run = sum(sim(f"run {name} --bot {bot} --games 100000 --jobs 1", repeat=3).cpu for bot in bots)
        tournament = sim(f"tournament {name} --bot {bots[0]} --bot {bots[1]} --games 100000 --jobs 1", repeat=3).cpu
        yield f"a tournament of 100,000 deals over its two runs, {name}", f"{tournament / run:.2f}x"


HEADLINE = (engine_search, engine_runs)
DRILLS = (engine_edits, engine_search_of_our_games, engine_costs, engine_users_bots, engine_tournaments)
