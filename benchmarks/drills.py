"""Drills for the profile and the server. The tests run them small, and `online.py` at full size."""

import asyncio
import json
import os
import random
import secrets
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import Barrier

import httpx
import sqlalchemy

import turnloom
from eram_tiles import solve
from eram_tiles.levels.recipes import recipe
from eram_tiles.notation import notations
from eram_tiles.online.client import Client
from eram_tiles.progress import Profile
from eram_tiles.progress.grants import earned

POSTGRES = os.environ.get("TURNLOOM_POSTGRES")
"""A server on which databases may be made and dropped."""
UNLIMITED = ("--pace", "0", "--rate", "1000000000")


@contextmanager
def new_database(kind: str, folder: Path, settings: str = "") -> Iterator[str]:
    name = f"eram_{secrets.token_hex(6)}"
    if kind == "sqlite":
        yield f"sqlite:///{folder / name}.db"
        return
    query(POSTGRES, f"CREATE DATABASE {name} {settings}")
    try:
        yield sqlalchemy.make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    finally:
        query(POSTGRES, f"DROP DATABASE {name} WITH (FORCE)")


def query(database: str, statement: str, **values: object) -> list:
    engine = sqlalchemy.create_engine(database, isolation_level="AUTOCOMMIT", poolclass=sqlalchemy.NullPool)
    with engine.connect() as connection:
        result = connection.execute(sqlalchemy.text(statement), values)
        return list(result) if result.returns_rows else []


class Server:
    """`sim eram serve` on a free port of this machine."""

    command = ("eram", "serve")

    def __init__(self, database: str, log: Path, *options: str) -> None:
        self.database, self.log, self._options, self.port = database, log, options, 0
        self.start()

    def start(self) -> None:
        command = [sys.executable, "-m", "turnloom_sim", *self.command, "--database", self.database]
        with self.log.open("a") as log:
            command += [f"--port={self.port}", *self._options]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, start_new_session=True)
        said = self.process.stdout.readline().decode()
        assert said, self.log.read_text()
        self.url = said.split()[3]
        self.port = int(self.url.rpartition(":")[2])
        httpx.get(f"{self.url}/healthz", timeout=90).raise_for_status()

    def kill(self) -> None:
        """Its workers too. They have all gone once the pipe closes."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def player(self, name: str = "Ada") -> Client:
        client = Client(self.url, pause=None)
        client.register(name)
        return client

    def winning_moves(self, match: str) -> list[str]:
        """From the seed in the database, which no client is given."""
        ((options, seed),) = query(self.database, "SELECT options, seed FROM matches WHERE id = :id", id=match)
        return list(map(str, solve(turnloom.load("eram", **json.loads(options)).start(seed), compiled=False).moves))

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


@cache
def certificate(level: int) -> tuple[str, ...]:
    return tuple(notations(recipe(level).certified().certificate))


def completion(level: int, first: tuple[str, ...] = (), **options: object) -> str:
    moves = first + certificate(level)
    return json.dumps({"format": 1, "game": "eram", "options": {"level": level, **options}, "moves": moves})


def play_and_acknowledge(path: str, last: int = 10**9) -> None:
    """Clear level after level, each after a hint if there is one, and say when each move is saved."""
    with Profile(path) as profile:
        while profile.level <= last:
            state = profile.open()
            level, made = state.game.options.level, len(state.history)
            for move in (("hint",) * (state.game.options.hints > 0) + certificate(level))[made:]:
                made += 1
                profile.play(state.game.parse(move))
                os.write(1, f"{level} {made}\n".encode())


def kill_local_play(path: Path, kills: int, rng: random.Random) -> int:
    """Returns the level reached."""
    command = [sys.executable, "-c", "import sys, drills; drills.play_and_acknowledge(sys.argv[1])", path]
    for _ in range(kills):
        player = subprocess.Popen(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, bufsize=0)
        first = player.stdout.readline()
        time.sleep(rng.uniform(0, 0.1))
        player.kill()
        level, made = map(int, (first + player.communicate()[0]).splitlines()[-1].split())
        with Profile(path) as profile:
            board, cleared = profile.board, profile.level - 1
            assert (board.game.options.level, len(board.history)) >= (level, made), "an acknowledged move was lost"
            assert profile.xp_intents == [f"level {each + 1}" for each in range(cleared)]
            games = [turnloom.resume(profile.outbox.completion(each + 1)) for each in range(cleared)]
            spent = sum(
                str(game.history[0].move) == "hint" for game in games + [board] * bool(board.turn) if game.history
            )
            assert (profile.tools.undos, profile.tools.hints) == (earned(cleared), earned(cleared) - spent)
    return cleared + 1


def finish_at_once(server: Server, races: int) -> Counter:
    """Returns how many races each side won."""
    players, together, wins = [server.player(), server.player()], Barrier(2, timeout=60), Counter()

    def run(player: Client) -> str:
        client = Client(server.url, player.token)  # a new connection, which may fall to another worker
        together.wait()
        match = client.seek_race()
        while match.phase == "waiting":
            match = client.wait(match)
        *moves, last = server.winning_moves(match.id)
        for move in moves:
            match = client.move(match, move)
        together.wait()
        with suppress(turnloom.TurnloomError):
            client.move(match, last)
        together.wait()
        return client.match(match.id).winner

    with ThreadPoolExecutor(2) as pool:
        for _ in range(races):
            told = list(pool.map(run, players))
            assert sorted(told) == ["rival", "you"], told
            wins[told.index("you")] += 1
    assert [len(client.me().wins) for client in players] == [wins[0], wins[1]]
    return wins


async def load(
    server: Server, tokens: list[str], records: list[str], connections: int, rate: float | None = None
) -> tuple[dict[str, int], list[float], float]:
    """Each player sends the records in order, until all are sent or the server dies.

    Returns the levels acknowledged, the latencies, and the time taken. At a set rate a latency counts from when its
    request was due, so a stall cannot hide. It speaks bare HTTP, as a full client would cost more than the server.
    """
    acknowledged, latencies, began = {}, [], time.perf_counter()

    async def send(lane: int) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        work = [
            (token, level, record) for level, record in enumerate(records, 1) for token in tokens[lane::connections]
        ]
        for number, (token, level, record) in enumerate(work):
            due = began + (number * connections + lane) / rate if rate else time.perf_counter()
            await asyncio.sleep(due - time.perf_counter())
            head = f"Host: x\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(record)}"
            writer.write(f"POST /v1/completions HTTP/1.1\r\n{head}\r\n\r\n{record}".encode())
            reply = await reader.readuntil(b"}")
            assert reply.endswith(b'{"confirmed_level":%d}' % level), reply
            acknowledged[token] = level
            latencies.append(time.perf_counter() - due)
        writer.close()

    for ending in await asyncio.gather(*map(send, range(connections)), return_exceptions=True):
        if ending and not isinstance(ending, OSError | EOFError):
            raise ending
    return acknowledged, latencies, time.perf_counter() - began


def tokens_of(server: Server, players: int) -> list[str]:
    with Client(server.url) as client:
        return [client.register(f"Player {number}").token for number in range(players)]


def kill_under_load(server: Server, players: int, seconds: float) -> int:
    """Returns how many completions were acknowledged."""
    tokens, records = tokens_of(server, players), [completion(level) for level in range(1, 301)]

    async def run() -> dict[str, int]:
        asyncio.get_running_loop().call_later(seconds, server.kill)
        return (await load(server, tokens, records, 16))[0]

    acknowledged = asyncio.run(run())
    assert 0 < sum(acknowledged.values()) < players * len(records), "the kill missed the load"
    server.start()
    with Client(server.url) as client:
        for client.token, level in acknowledged.items():
            assert client.me().confirmed_level >= level, "an acknowledged completion was lost"
    ((levels, kept),) = query(server.database, "SELECT sum(level), (SELECT count(*) FROM completions) FROM players")
    assert levels == kept
    return sum(acknowledged.values())


def schemathesis(server: Server, examples: int, folder: Path) -> str:
    """Returns its count of cases. Deleting the account comes last, so that the rest is tried signed in."""
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--seed=1"]
    command += [f"--max-examples={examples}", "--checks=not_a_server_error,response_schema_conformance"]
    command += ["--header", f"Authorization: Bearer {server.player().token}", "--no-color", "--request-timeout=30"]
    said = []
    for only in ("--exclude-name", "--include-name"):
        done = subprocess.run([*command, only, "DELETE /v1/me"], capture_output=True, text=True, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr
        said += [line.strip() for line in done.stdout.splitlines() if " generated, " in line]
    assert '"status": 5' not in server.log.read_text()
    return said[0]
