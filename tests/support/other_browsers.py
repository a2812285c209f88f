"""Firefox and WebKit, as Debian packages them. Both take WebDriver's commands, each over a transport of its own."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import tenacity

_patiently = tenacity.retry(stop=tenacity.stop_after_delay(60), wait=tenacity.wait_fixed(0.1), reraise=True)
_CENTRE = """const part = document.querySelector(arguments[0]);
part.scrollIntoView({block: "center"});
const box = part.getBoundingClientRect();
return {x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2)};"""


class Browser:
    def __init__(self, call):
        self._call = call

    def open(self, url):
        self._call("Navigate", url=url)

    def evaluate(self, expression):
        return self._call("ExecuteScript", script=f"return Boolean({expression})", args=[], sandbox=None)

    @_patiently
    def until(self, expression):
        assert self.evaluate(expression), expression

    def tap(self, selector):
        self.until(f"document.querySelector({selector!r}) && !document.querySelector('#shield:not([hidden])')")
        steps = [{"type": "pointerMove", **self._call("ExecuteScript", script=_CENTRE, args=[selector])}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])
        self.until("!document.querySelector('[aria-busy=true]')")


@contextmanager
def firefox(folder):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is untested: it is not on PATH")
    (folder / "firefox").mkdir()
    port, offline = _free_port(), 'user_pref("network.dns.disabled", true);'  # or it would call its maker
    (folder / "firefox/user.js").write_text(f'user_pref("marionette.port", {port});{offline}')

    def receive():
        length = b"".join(iter(lambda: stream.read(1), b":"))
        return json.loads(stream.read(int(length)))

    def call(command, **body):
        text = json.dumps([0, 1, f"WebDriver:{command}", body]).encode()
        line.sendall(b"%d:%b" % (len(text), text))
        _, _, error, result = receive()
        assert not error, error
        return (result or {}).get("value")

    with (
        _running(program, "--headless", "--marionette", "--profile", folder / "firefox"),
        _patiently(socket.create_connection)(("127.0.0.1", port), 60) as line,
        line.makefile("rb") as stream,
    ):
        receive()
        call("NewSession")
        yield Browser(call)


@contextmanager
def webkit(folder):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("WebKit is untested: it needs WebKitWebDriver and xvfb-run")
    paths, port = {"Navigate": "/url", "ExecuteScript": "/execute/sync", "PerformActions": "/actions"}, _free_port()
    options = {"binary": str(max(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))), "args": ["--automation"]}

    def post(path, **body):
        reply = httpx.post(f"http://127.0.0.1:{port}/session{path}", json=body, timeout=60)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    with _running("xvfb-run", "-a", "-s", "-screen 0 1280x1024x24", "WebKitWebDriver", f"--port={port}"):
        session = _patiently(post)("", capabilities={"alwaysMatch": {"webkitgtk:browserOptions": options}})["sessionId"]
        yield Browser(lambda command, **body: post(f"/{session}{paths[command]}", **body))


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


@contextmanager
def _running(*command):
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)
