"""Drills and figures for `sim serve`. The tests run the drills small."""

import asyncio
import json
import random
import statistics
import time
from argparse import Namespace
from pathlib import Path

import httpx

import turnloom
from codebreaker_duel.rules import ROWS
from drills import POSTGRES, Server, new_database, query
from timing import Rows, all_cores, latencies

MOVES = ("code 12345", "guess 11223")


class Host(Server):
    """`sim serve` on a free port of this machine."""

    command = ("serve",)

    def call(self, method: str, path: str, token: str = "", body: object = None, sender: str = "") -> httpx.Response:
        """Make a request, as if through a proxy from the address `sender` if one is given."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        headers |= {"X-Forwarded-For": sender} if sender else {}
        return httpx.request(method, f"{self.url}/v1/games/{path}", headers=headers, json=body, timeout=90)

    def create(self, game: str, **new: object) -> list[str]:
        """The people's tokens, and then the spectators'."""
        made = self.call("POST", game, body=new).raise_for_status().json()
        return [each["token"] for each in (*made["seats"], made["spectators"])]


def said(reply: httpx.Response) -> tuple[int, str | None]:
    """Return a reply's status, and its reason if it is a refusal."""
    return reply.status_code, reply.json().get("reason")


class Duel:
    """Two people who never break a code, so that the moves are known beforehand."""

    def __init__(self, tokens: list[str], maker: int) -> None:
        self.tokens, self.maker, self.acknowledged = tokens, maker, 0

    def next_move(self) -> tuple[str, str]:
        round, step = divmod(self.acknowledged, ROWS + 1)
        seat = (self.maker + round + bool(step)) % 2
        return self.tokens[seat], json.dumps({"number": self.acknowledged, "move": MOVES[bool(step)]})


def duels(host: Host, count: int) -> list[Duel]:
    made = []
    with httpx.Client(base_url=f"{host.url}/v1/games", timeout=60) as http:
        for _ in range(count):
            tokens = [
                each["token"] for each in http.post("/duel", json={"options": {"max_rounds": 100}}).json()["seats"]
            ]
            view = http.get("/duel/view", headers={"Authorization": f"Bearer {tokens[0]}"}).json()
            made.append(Duel(tokens, view["observation"]["maker"]))
    return made


async def load(host: Host, games: list[Duel], moves: int, connections: int, rate: float | None = None) -> list[float]:
    """So many more moves in each game, or until the server dies. Returns the latencies, as `drills.load` does."""
    waits, began = [], time.perf_counter()

    async def send(lane: int) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", host.port)
        for number, game in enumerate(games[lane::connections] * moves):
            due = began + (number * connections + lane) / rate if rate else time.perf_counter()
            await asyncio.sleep(due - time.perf_counter())
            token, body = game.next_move()
            head = f"Authorization: Bearer {token}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
            writer.write(f"POST /v1/games/duel/moves HTTP/1.1\r\nHost: x\r\n{head}\r\n\r\n{body}".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            reply = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
            assert reply.startswith(b'{"version":%d,' % (game.acknowledged + 1)), reply
            game.acknowledged += 1
            waits.append(time.perf_counter() - due)
        writer.close()

    for ending in await asyncio.gather(*map(send, range(connections)), return_exceptions=True):
        if ending and not isinstance(ending, OSError | EOFError):
            raise ending
    return waits


def kill_under_load(host: Host, kills: int, count: int) -> int:
    """Clients send again whatever was not answered. Returns how many moves were acknowledged."""
    games, rng = duels(host, count), random.Random(1)

    async def run() -> None:
        asyncio.get_running_loop().call_later(rng.uniform(0.2, 0.5), host.kill)
        await load(host, games, 1000, 16)

    for _ in range(kills):
        asyncio.run(run())
        host.start()
    asyncio.run(load(host, games, 1, 16))
    saved = [turnloom.verify(line) for (line,) in query(host.database, "SELECT saved FROM hosted_games")]
    assert sorted(len(each.moves) for each in saved) == sorted(game.acknowledged for game in games), "lost or doubled"
    return sum(game.acknowledged for game in games)


def _hosts(folder: Path, *kinds: tuple[str, int]):
    for kind, workers in kinds:
        if kind == "sqlite" or POSTGRES:
            with (
                all_cores(),
                new_database(kind, folder) as database,
                Host(database, folder / "host.log", "--rate=1000000000", f"--workers={workers}") as host,
            ):
                yield f"`sim serve` on {kind}, {workers} worker(s)", host


def _host_load(folder: Path, *kinds: tuple[str, int]) -> Rows:
    for name, host in _hosts(folder, *kinds):
        games, began = duels(host, 1000), time.perf_counter()
        moves = len(asyncio.run(load(host, games, 10, 50)))
        yield f"{name}, 1,000 open duels", f"{moves / (time.perf_counter() - began):,.0f} moves/s"
        yield "the same at 1,000 moves/s", latencies(asyncio.run(load(host, games, 10, 50, rate=1000)))
        host.create("master", seats=["ismcts"], options={"level": "extreme"})
        for _ in range(3):
            host.create("btc", seats=["best"] * 2)
        yield "the same while four bots start and think", latencies(asyncio.run(load(host, games, 5, 50, rate=1000)))


def host_load(folder: Path, peers: Namespace) -> Rows:
    yield from _host_load(folder, ("sqlite", 1))


def host_load_on_postgresql(folder: Path, peers: Namespace) -> Rows:
    yield from _host_load(folder, ("postgresql", 1), ("postgresql", 2))


def host_kills(folder: Path, peers: Namespace) -> Rows:
    for name, host in _hosts(folder, ("sqlite", 1)):
        yield (
            f"{name}, killed 100 times",
            f"none of {kill_under_load(host, 100, 200):,} acknowledged moves lost or doubled",
        )


def host_fairness(folder: Path, peers: Namespace) -> Rows:
    for name, host in _hosts(folder, ("sqlite", 1)):

        def replies(host: Host = host) -> str:
            waits = []
            for _ in range(20):
                token, _ = host.create("connect_four", seats=["human", "random"])
                began = time.perf_counter()
                host.call("POST", "connect_four/moves", token, {"number": 0, "move": "4"})
                host.call("GET", "connect_four/view?after=1", token)
                waits.append(time.perf_counter() - began)
            return f"median {statistics.median(waits):.2f} s"

        yield f"{name}: a bot's reply to a person", replies()
        for _ in range(60):
            host.create("master", seats=["best"], options={"pegs": 8, "colours": 8})
        yield "the same beside 60 bots' games of Master 8x8", replies()


HEADLINE = (host_load,)
DRILLS = (host_load_on_postgresql, host_kills, host_fairness)
