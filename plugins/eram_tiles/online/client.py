"""The server's API from Python. A lost reply or a restart is simply tried again: repeating any call is harmless."""

import math
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Self

import httpx
import tenacity
from attrs import evolve
from pydantic import TypeAdapter, ValidationError

from eram_tiles.boards.board import read_setup
from eram_tiles.notation import Move
from eram_tiles.online import messages
from eram_tiles.online.messages import MAX_WAIT, Match, Problem, Refusal
from eram_tiles.online.settings import Mode
from turnloom import Record, TurnloomError, UsageError
from turnloom.data import native
from turnloom.errors import quote
from turnloom.events import log

RETRY_SECONDS = 15.0
_MAX_PAUSE_SECONDS = 3600
_DEFAULT_PAUSE_SECONDS = 5


class Unreachable(TurnloomError):
    """No ERAM server answered in time. `wait` is the seconds after which it asked to be tried again, if it did."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


def server_address(text: str) -> str:
    """A server's URL in the one form that a profile keeps it in."""
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL, ValueError:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query or url.fragment:
        raise UsageError(f"write the server as a URL such as http://127.0.0.1:8000, not {quote(text)}")
    return str(url).rstrip("/")


class Client:
    """It tries for `patience` seconds before it raises Unreachable. Any other failure is a Refusal.

    Told to slow down, it waits as long as the server asks, by calling `pause`. Without one, that too is a Refusal.
    """

    def __init__(
        self,
        server: str,
        token: str | None = None,
        *,
        patience: float = RETRY_SECONDS,
        pause: Callable[[float], object] | None = time.sleep,
    ) -> None:
        self.server, self.token, self._pause = server_address(server), token, pause
        self._http = httpx.Client(base_url=self.server, timeout=patience)
        backing_off = tenacity.wait_random_exponential(multiplier=0.1, max=2)
        self._retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Unreachable),
            wait=lambda tried: getattr(tried.outcome and tried.outcome.exception(), "wait", None) or backing_off(tried),
            stop=tenacity.stop_before_delay(patience),
            reraise=True,
        )

    def modes(self) -> list[Mode]:
        return self._call(messages.Service, "GET", "service").open

    def register(self, name: str, key: str | None = None) -> messages.Registration:
        """Make an account, and use its token from now on. The same secret `key` gives the same account again."""
        headers = {"Idempotency-Key": key or secrets.token_urlsafe(32)}
        made = self._call(messages.Registration, "POST", "players", json={"name": name}, headers=headers)
        self.token = made.token
        return made

    def holds(self, player: str, token: str) -> bool:
        """Whether this server can prove that it has the account. The token is not sent."""
        nonce = secrets.token_hex(16)
        try:
            answer = self._call(messages.Proof, "POST", "proofs", json={"player": player, "nonce": nonce})
        except Refusal as refusal:
            if refusal.status != 404:
                raise
            return False
        return answer.proof == messages.proof_of(messages.token_hash(token), nonce)

    def me(self) -> messages.Me:
        return self._call(messages.Me, "GET", "me")

    def hide(self, hidden: bool = True) -> None:
        self._send("PATCH", "me", json={"hidden": hidden})

    def block(self, player: str, blocked: bool = True) -> None:
        if not re.fullmatch(messages.ID, player.lower()):
            raise UsageError(f"{quote(player)} is not a player's id")
        self._send("PUT" if blocked else "DELETE", f"blocks/{player.lower()}")

    def delete_account(self) -> None:
        self._send("DELETE", "me")

    def complete(self, record: str) -> int:
        """Send a won record's line. Returns the confirmed level."""
        return self._call(messages.Confirmation, "POST", "completions", content=record).confirmed_level

    def complete_in_pack(self, id: str, record: str) -> int:
        """Send a won record of the server's pack. Returns how many of its levels are confirmed."""
        won = Record.from_json(record)
        parts = {
            "params": {"id": id, "board": read_setup(won.setup).digest},
            "content": evolve(won, setup=None).to_json(),
        }
        return self._call(messages.Confirmation, "POST", "pack/completions", **parts).confirmed_level

    def top(self) -> list[messages.Ranked]:
        return self._call(list[messages.Ranked], "GET", "top")

    def seek_race(self) -> Match:
        return self._call(Match, "POST", "races")

    def host_room(self, level: int | None = None, timer: int | None = None) -> Match:
        room = {key: native(value) for key, value in (("level", level), ("timer", timer)) if value is not None}
        return self._call(Match, "POST", "rooms", json=room)

    def join_room(self, code: str) -> Match:
        return self._call(Match, "POST", "rooms/join", json={"code": code})

    def match(self, id: str) -> Match:
        return self._call(Match, "GET", f"matches/{id}")

    def wait(self, match: Match, seconds: float = MAX_WAIT) -> Match:
        """The match once it has changed, or after these seconds."""
        asked, timeout = {"after": match.version, "wait": seconds}, seconds + (self._http.timeout.read or 0)
        return self._call(Match, "GET", f"matches/{match.id}", params=asked, timeout=timeout)

    def move(self, match: Match, move: Move | str) -> Match:
        """The next move after those that `match` shows."""
        number = len(match.board.observation["history"]) if match.board else 0
        return self._call(Match, "POST", f"matches/{match.id}/moves", json={"number": number, "move": str(move)})

    def withdraw(self, match: Match | str) -> Match:
        return self._call(Match, "POST", f"matches/{getattr(match, 'id', match)}/withdrawal")

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call[T](self, kind: type[T], method: str, path: str, **parts: Any) -> T:
        return self._read(kind, self._send(method, path, **parts))

    def _send(self, method: str, path: str, **parts: Any) -> httpx.Response:
        while (response := self._retrying(self._once, method, path, parts)).status_code >= 300:
            if response.status_code == 413:
                raise Refusal(413, "too-large", "the request is larger than the server allows")
            problem, wait = self._problem(response), _retry_after(response)
            if response.status_code == 429:
                wait = wait or _DEFAULT_PAUSE_SECONDS
            if response.status_code != 429 or not (wait and self._pause):
                raise Refusal(response.status_code, problem.reason, problem.detail, wait)
            log().info("waiting", seconds=wait, because=repr(problem.detail))
            self._pause(wait)
        return response

    def _once(self, method: str, path: str, parts: dict[str, Any]) -> httpx.Response:
        parts = parts.copy()
        headers = {"Content-Type": "application/json", **parts.pop("headers", {})}
        headers |= {"Authorization": f"Bearer {self.token}"} if self.token else {}
        try:
            response = self._http.request(method, f"/v1/{path}", headers=headers, **parts)
        except httpx.RequestError as error:
            cause = re.sub(r"^\[.*?] ", "", str(error)) or type(error).__name__  # without the system's error code
            raise Unreachable(f"cannot reach {self.server}: {cause}") from None
        except UnicodeError:
            raise UsageError("the text to send is not valid Unicode") from None
        if response.is_server_error:
            wait = _retry_after(response)
            advice = f", and asks to be tried again in {wait} s" if wait else ""
            raise Unreachable(f"{self.server} is in trouble: it answers {response.status_code}{advice}", wait)
        return response

    def _problem(self, response: httpx.Response) -> Problem:
        try:
            return self._read(Problem, response)
        except Unreachable:
            if response.status_code != 429:
                raise
            return Problem(reason="too-many-requests", detail="a proxy before the server limits the rate")

    def _read[T](self, kind: type[T], response: httpx.Response) -> T:
        try:
            return TypeAdapter(kind).validate_json(response.content)
        except ValidationError:
            raise Unreachable(f"{self.server} does not answer as an ERAM server ({response.status_code})") from None


def _retry_after(response: httpx.Response) -> int | None:
    """The header is a number of seconds, or a date."""
    text = response.headers.get("Retry-After", "").strip()
    with suppress(ValueError, OverflowError):
        seconds = int(text) if text.isdecimal() else parsedate_to_datetime(text).timestamp() - time.time()
        return min(max(1, math.ceil(seconds)), _MAX_PAUSE_SECONDS)
    return None
