"""Firefox and WebKit, as Debian packages them, behind the few calls that their tests make."""

import glob
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest
import tenacity
from playwright.sync_api import sync_playwright

_patiently = tenacity.retry(stop=tenacity.stop_after_delay(60), wait=tenacity.wait_fixed(0.1), reraise=True)


class _Browser:
    @_patiently
    def until(self, expression):
        assert self.evaluate(expression), expression

    def shows(self, text):
        self.until(f"document.body.innerText.includes({text!r})")

    def tap(self, selector):
        self.until(f"document.querySelector({selector!r}) && !document.querySelector('#shield:not([hidden])')")
        self.click(selector)
        self.until("!document.querySelector('[aria-busy=true]')")


class _Firefox(_Browser):
    def __init__(self, page):
        self.open, self.click, self._page = page.goto, page.click, page

    def evaluate(self, expression):
        return self._page.evaluate(f"Boolean({expression})")


class _WebKit(_Browser):
    def __init__(self, http):
        binary = glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")[-1]  # noqa: PTH207
        wanted = {"alwaysMatch": {"webkitgtk:browserOptions": {"binary": binary, "args": ["--automation"]}}}
        self._http, self._session = http, "/session"
        self._session += "/" + _patiently(self._call)("", capabilities=wanted)["sessionId"]

    def open(self, url):
        self._call("/url", url=url)

    def click(self, selector):
        found = self._call("/element", using="css selector", value=selector)
        self._call("/execute/sync", script="arguments[0].scrollIntoView({block: 'center'})", args=[found])
        steps = [{"type": "pointerMove", "origin": found, "x": 0, "y": 0}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._call("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def evaluate(self, expression):
        return self._call("/execute/sync", script=f"return Boolean({expression})", args=[])

    def _call(self, path, **body):
        reply = self._http.post(self._session + path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]


@contextmanager
def firefox():
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is untested: it is not on PATH")
    with sync_playwright() as playwright:
        yield _Firefox(playwright.firefox.launch(channel="moz-firefox", executable_path=program).new_page())


@contextmanager
def webkit():
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("WebKit is untested: it needs WebKitWebDriver and xvfb-run")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24", "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as driver:
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as http:
                yield _WebKit(http)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)
