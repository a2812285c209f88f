"""HTTP for this machine's own browser, and for no other site that it has open."""

import os
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

import orjson

from turnloom import TurnloomError, UsageError, from_data
from turnloom.blame import trace_of
from turnloom.events import log
from turnloom.front.drawing import asset
from turnloom.registry import registry
from turnloom_sim.frontends.web.session import FAILED, Request
from turnloom_sim.frontends.web.site import HEADERS, Site, game_page, start_page

MAX_BODY = 4096


class Server(ThreadingTCPServer):
    """Not `HTTPServer`, which asks DNS for this machine's name."""

    daemon_threads = True
    allow_reuse_address = os.name == "posix"  # on Windows it would share a port that is in use

    def __init__(self, site: Site, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise UsageError(f"cannot listen on port {port}: {error.strerror}") from None
        self.site, self.port = site, self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 30  # seconds, after which a silent connection is closed

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def do_GET(self) -> None:
        game = self._game()
        if not self._is_for_us():
            self._refuse(403, "this page answers only to 127.0.0.1")
        elif self.path == "/page.js":
            self._send("text/javascript", asset(__package__, "page.js"))
        elif game or self.path == "/":
            self._send("text/html", game_page(game) if game else start_page())
        else:
            self._refuse(404, "there is no such page")

    def do_POST(self) -> None:
        length, game = self.headers.get("Content-Length", ""), self._game()
        fits = length.isdecimal() and len(length) < 9 and int(length) <= MAX_BODY
        body = self.rfile.read(int(length)) if fits else b""
        if not self._is_for_us() or self.headers.get("Origin") != f"http://{self.headers['Host']}":
            self._refuse(403, "only this game's own page may play it")
        elif not game:
            self._refuse(404, "there is no such game")
        elif not fits:
            self._refuse(413, f"a request states its length, which is at most {MAX_BODY:,} bytes")
        else:
            try:
                request = from_data(orjson.loads(body), Request | None)  # type: ignore[arg-type]
                self._send("application/json", orjson.dumps(self.server.site.session(game).answer(request)).decode())
            except (TurnloomError, orjson.JSONDecodeError) as error:
                self._refuse(400, str(error))
            except Exception as error:
                log().error(f"the game failed\n{trace_of(error)}")
                self._refuse(500, f"{FAILED} The terminal that runs sim play has the details.")

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _game(self) -> str | None:
        name = self.path.partition("?")[0].strip("/")
        return name if name in registry().games() else None

    def _is_for_us(self) -> bool:
        """Another site's name, made to resolve to this machine, would show here."""
        return self.headers.get("Host", "").removesuffix(f":{self.server.port}") in ("127.0.0.1", "localhost")

    def _refuse(self, status: int, why: str) -> None:
        self._send("text/plain", why, status)

    def _send(self, kind: str, text: str, status: int = 200) -> None:
        body = text.encode(errors="replace")
        self.send_response(status)
        for name, value in {**HEADERS, "Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        if status != 200:
            self.send_header("Connection", "close")  # the request's body may be unread
        self.end_headers()
        self.wfile.write(body)
