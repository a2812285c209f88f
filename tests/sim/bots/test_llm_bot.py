"""examples/llm_bot.py, against a mock endpoint on loopback."""

import json
import sys
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import turnloom
from paths import ROOT
from turnloom.agents import agent_factory

pytestmark = pytest.mark.slow

KEY = "sk-not-a-real-key"
BOT = f"{ROOT}/examples/llm_bot.py:Model,model=m,timeout=2,attempts=3"
RUN = f"run master -o rows=1 --seed 1 --jobs 1 --log log --bot {BOT}"


def said(content, ending="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": ending}]}, {}


def failed(status, headers=None, **error):
    return status, {"error": {"message": KEY, **error}}, headers or {"Retry-After-Ms": "1"}


class Endpoint(BaseHTTPRequestHandler):
    """Answers from its server's `script`, whose steps are a text, a status, or what `said` or `failed` returns."""

    def do_POST(self):
        self.server.heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        step = self.server.script.pop(0) if self.server.script else "MOVE: guess 1234"
        if step == "slow":
            time.sleep(3)
        status, body, headers = {str: said, int: failed, tuple: tuple}[type(step)](step)
        with suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.heard, server.script = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def test_a_slow_limited_and_wrong_model_is_told_why_and_plays(endpoint, sim, tmp_path):
    endpoint.script = ["slow", 429, "Not guess 1111, surely.", "MOVE: guess 12", f"{KEY}\n**Move:** `guess 4321`"]
    result = sim(f"{RUN} --games 1 --retries 2 --json").json
    assert (result["failed"], result["seats"][0]["retries"]) == (0, 2)
    unreadable, illegal = (message["content"] for message in endpoint.heard[-1]["messages"][3::2])
    assert ("is unreadable" in unreadable, "illegal. That row has the wrong number" in illegal) == (True, True)
    assert json.loads(log := (tmp_path / "log").read_text())["moves"] == ["guess 4321"]
    assert KEY not in log


def test_an_outage_is_no_forfeit_and_shows_no_key(endpoint, sim):
    endpoint.script = ["MOVE: guess 1111", 503, 500, 401]
    stopped = sim(f"{RUN} --games 3")
    assert (stopped.status, "AuthenticationError 401" in stopped.err, KEY in stopped.err) == (1, True, False)
    assert (sim(f"{RUN} --games 3 --resume --json").json["failed"], sim("verify log --json").json["games"]) == (0, 3)
    assert sim("replay log --json").lines[0]["steps"][0]["move"] == "guess 1111"


@pytest.fixture
def first_move(endpoint):
    """Return a function that gets the model's first move in this process, given the bot's further options."""
    module = sys.modules[agent_factory("master", BOT).cls.__module__]
    module.client.cache_clear()  # it has the last endpoint's address

    def move(**options):
        game = turnloom.load("master")
        return turnloom.make_agent(game, BOT, **options).act(game.start(1).observe(0)).move

    return move


@pytest.mark.parametrize("texts", [["So.", "MOVE: guess 4321"], ["So.\nMOVE: guess 43", "21"]], ids=str)
def test_a_reply_may_be_a_list_of_parts(texts, endpoint, first_move):
    parts = [{"type": "text", "text": text} for text in texts]
    endpoint.script = [said([*parts, {"type": "reasoning", "text": "\nMOVE: guess 1111"}])]
    assert first_move() == "guess 4321"


@pytest.mark.parametrize("limit", ["max_tokens", "max_completion_tokens"])
def test_a_reply_that_is_cut_off_is_neither_played_nor_counted(limit, endpoint, first_move):
    endpoint.script = [said(None, "length"), said("MOVE: guess 1111", "length"), "MOVE: guess 4321"]
    assert first_move(**{limit: 50}) == "guess 4321"
    assert (endpoint.heard[-1].keys(), endpoint.heard[-1][limit]) == ({"model", "messages", limit}, 50)
    assert all(message["content"] for message in endpoint.heard[-1]["messages"])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ([said("Hm", "length")] * 3, "raise max_tokens"),
        ([said("", "content_filter")], "content_filter"),
        ([failed(429, code="insufficient_quota")] * 3, "RateLimitError 429 insufficient_quota"),
        ([failed(400, code="unsupported_parameter", param="max_tokens")], "400 unsupported_parameter max_tokens"),
        ([failed(401, code=KEY, type="bad_key")], "401 bad_key"),
        ([failed(200, code=502)], "no reply 502"),
        ([failed(429, {"Retry-After": "3600"})], "429"),
        ([failed(503, {"Retry-After": formatdate(time.time() + 86_400, usegmt=True)})], "503"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_the_endpoints_fault_stops_the_run_and_is_named(script, words, endpoint, first_move):
    endpoint.script = list(script)
    with pytest.raises(turnloom.Outage, match=words) as outage:
        first_move()
    assert (len(endpoint.heard), KEY in str(outage.value)) == (len(script), False)


def test_an_isolated_model_may_wait_for_longer_than_the_usual_limit(endpoint, hurried_move):
    endpoint.script = [failed(429, {"Retry-After": "1"})]
    assert (hurried_move(BOT).move, len(endpoint.heard)) == ("guess 1234", 2)


def test_a_wait_that_would_outlast_the_move_time_is_an_outage(endpoint, sim):
    endpoint.script = [failed(429, {"Retry-After": "61"})]
    stopped = sim(f"{RUN} --games 1 --move-time 10")
    assert (stopped.status, "RateLimitError 429" in stopped.err) == (1, True)


@pytest.mark.parametrize("option", [{"max_tokens": 0}, {"max_tokens": "many"}, {"attempts": 0}, {"timeout": "soon"}])
def test_a_bad_option_is_refused(option, first_move):
    with pytest.raises(turnloom.UsageError, match=f"{min(option)} (must be|is in seconds)"):
        first_move(**option)
