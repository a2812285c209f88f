"""The profile's and the server's benchmarks. PostgreSQL is measured if TURNLOOM_POSTGRES names a server."""

import asyncio
import random
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import drills
from drills import UNLIMITED, Server, completion
from eram_tiles.progress import Profile
from timing import Rows, all_cores, latencies


def _servers(folder: Path, *options: str) -> Iterator[tuple[str, Server]]:
    for kind in ("sqlite", "postgresql") if drills.POSTGRES else ("sqlite",):
        with (
            all_cores(),
            drills.new_database(kind, folder) as database,
            Server(database, folder / "server.log", "--open=race,rooms,top", *UNLIMITED, *options) as server,
        ):
            yield kind, server


def profile_saves(folder: Path, peers: Namespace) -> Rows:
    times = []
    with Profile(folder / "saves.db") as profile:
        for level in range(1, 201):
            for move in map(profile.open().game.parse, drills.certificate(level)):
                began = time.perf_counter()
                profile.play(move)
                times.append(time.perf_counter() - began)
    yield f"saving each of {len(times):,} moves", latencies(times)


def profile_kills(folder: Path, peers: Namespace) -> Rows:
    level = drills.kill_local_play(folder / "kills.db", 200, random.Random())
    yield "200 SIGKILLs of local play", f"no move lost and no reward doubled, up to level {level}"


def server_load(folder: Path, peers: Namespace) -> Rows:
    # A hint keeps a record from the compiled replay. A fifth of the levels is all that the grants allow.
    records = [completion(level, ("hint",) * (level % 5 == 0), hints=1) for level in range(1, 301)]
    for workers in (1, 2):
        for kind, server in _servers(folder, f"--workers={workers}"):
            work = f"{kind}, {workers} worker(s), levels 1-300 from"
            _, times, seconds = asyncio.run(drills.load(server, drills.tokens_of(server, 32), records, 16))
            yield f"{work} 32 players", f"{len(times) / seconds:,.0f} completions/s"
            _, times, _ = asyncio.run(drills.load(server, drills.tokens_of(server, 16), records, 16, rate=250))
            yield f"{work} 16 players, at 250/s", latencies(times)


def server_races(folder: Path, peers: Namespace) -> Rows:
    for kind, server in _servers(folder, "--workers=2", "--race-level=1"):
        wins = drills.finish_at_once(server, 500)
        yield f"{kind}, 500 races finished at once", f"one winner each: {wins[0]} to {wins[1]}"


def server_kills(folder: Path, peers: Namespace) -> Rows:
    for kind, server in _servers(folder, "--workers=2"):
        kept = sum(drills.kill_under_load(server, 64, random.uniform(1, 3)) for _ in range(5))
        yield f"{kind}, killed under load 5 times", f"all {kept:,} acknowledged completions kept"


def server_schemathesis(folder: Path, peers: Namespace) -> Rows:
    for kind, server in _servers(folder):
        yield f"{kind}, Schemathesis", drills.schemathesis(server, 50, folder)


DRILLS = (profile_saves, profile_kills, server_load, server_races, server_kills, server_schemathesis)
