"""The client behind a proxy, which has answers of its own."""

import time
from email.utils import formatdate

import httpx
import pytest

from eram_tiles.online.client import Client, Unreachable
from eram_tiles.online.messages import Refusal

OPEN = httpx.Response(200, json={"open": []})


def answered(*responses, **manner):
    client, waiting = Client("http://127.0.0.1:1", **manner), iter(responses)
    client._http = httpx.Client(base_url=client.server, transport=httpx.MockTransport(lambda request: next(waiting)))
    return client


@pytest.mark.parametrize(("after", "seconds"), [("7", 7), (None, 5), ("soon", 5), (60, 60)])
def test_a_429_in_html_is_waited_out(after, seconds):
    after = formatdate(time.time() + after, usegmt=True) if isinstance(after, int) else after
    busy, pauses = httpx.Response(429, html="<h1>Slow down</h1>", headers={"Retry-After": after} if after else {}), []
    assert answered(busy, OPEN, pause=pauses.append).modes() == []
    assert pauses == [pytest.approx(seconds, abs=1)]
    with pytest.raises(Refusal, match="too-many-requests"):
        answered(busy, pause=None).modes()


def test_a_503_is_not_tried_again_before_its_retry_after(monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    assert answered(httpx.Response(503, headers={"Retry-After": "4"}), OPEN).modes() == []
    with pytest.raises(Unreachable, match="again in 120 s"):
        answered(httpx.Response(503, headers={"Retry-After": "120"})).modes()
    assert pauses == [4]
