"""No client can take all of any resource."""

import asyncio
import resource
import socket
from contextlib import ExitStack

import pytest

from hosting import said
from turnloom_sim.serving.shares import FairSlots


@pytest.mark.slow
def test_one_link_cannot_hold_all_the_waits(fresh, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        f"import resource; resource.setrlimit({resource.RLIMIT_NOFILE}, (100, 200))"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with fresh() as host, ExitStack() as held:
        (*_, greedy), (first, *_) = host.create("master"), host.create("master")
        asking = f"GET /v1/games/master/view?after=0 HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {greedy}\r\n\r\n"
        for count in range(300):
            connection = held.enter_context(socket.create_connection(("127.0.0.1", host.port), timeout=20))
            connection.sendall(asking.encode())
            if count < 50:  # the server takes these up before the next request, which has more to wait for
                host.call("GET", "master/view?after=0&wait=0", first, sender="10.0.0.2")
            else:
                assert connection.recv(12) == b"HTTP/1.1 429"
        assert host.call("GET", "master/view?after=0&wait=0.1", first, sender="10.0.0.2").status_code == 200
        assert host.call("POST", "master/moves", first, {"number": 0, "move": "guess 1123"}).json()["version"] == 1


def test_an_address_that_fills_the_server_blocks_only_itself(fresh):
    with fresh("--max-games=4") as host:

        def create(sender):
            return said(host.call("POST", "master", body={}, sender=sender))[1]

        assert [create(f"2001:db8::{each}") for each in range(5)] == [None] * 4 + ["too-many-games"]
        assert [create("10.0.0.2") for _ in range(3)] == [None, None, "too-many-games"]


@pytest.mark.parametrize(("slots", "begun"), [(1, "aaba"), (4, "aaab")])
def test_a_newcomer_does_not_wait_behind_anothers_queue(slots, begun):
    fair, order, running = FairSlots(slots), [], []

    async def job(party):
        async with fair.held_by(party):
            order.append(party)
            running.append(party)
            assert len(running) <= slots
            await asyncio.sleep(0.001)
            running.pop()

    async def run():
        await asyncio.gather(*map(job, "a" * 60 + "b"))

    asyncio.run(run())
    assert ("".join(order[:4]), len(order)) == (begun, 61)
