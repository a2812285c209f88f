"""examples/llm_bot.py, against a mock endpoint on loopback."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from paths import ROOT

pytestmark = pytest.mark.slow

KEY = "sk-not-a-real-key"
BOT = f"{ROOT}/examples/llm_bot.py:Model,model=m,timeout=2,attempts=3"
RUN = f"run master -o rows=1 --seed 1 --jobs 1 --log log --bot {BOT}"


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"])
        step = self.server.script.pop(0) if self.server.script else "MOVE: guess 1234"
        if step == "slow":
            time.sleep(3)
        body = {"choices": [{"message": {"content": step}}]} if isinstance(step, str) else {"error": {"message": KEY}}
        with suppress(OSError):
            self.send_response(200 if isinstance(step, str) else step)
            for name, value in (("Content-Type", "application/json"), ("Retry-After-Ms", "1")):
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.heard, server.script = [], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def test_a_slow_limited_and_wrong_model_is_told_why_and_plays(endpoint, sim, tmp_path):
    endpoint.script = ["slow", 429, "Not guess 1111, surely.", "MOVE: guess 12", f"{KEY}\n**Move:** `guess 4321`"]
    result = sim(f"{RUN} --games 1 --retries 2 --json").json
    assert (result["failed"], result["seats"][0]["retries"]) == (0, 2)
    unreadable, illegal = (message["content"] for message in endpoint.heard[-1][3::2])
    assert ("is unreadable" in unreadable, "illegal. That row has the wrong number" in illegal) == (True, True)
    assert json.loads(log := (tmp_path / "log").read_text())["moves"] == ["guess 4321"]
    assert KEY not in log


def test_an_outage_is_no_forfeit_and_shows_no_key(endpoint, sim):
    endpoint.script = ["MOVE: guess 1111", 503, 500, 401]
    stopped = sim(f"{RUN} --games 3")
    assert (stopped.status, "AuthenticationError 401" in stopped.err, KEY in stopped.err) == (1, True, False)
    assert (sim(f"{RUN} --games 3 --resume --json").json["failed"], sim("verify log --json").json["games"]) == (0, 3)
    assert sim("replay log --json").lines[0]["steps"][0]["move"] == "guess 1111"
