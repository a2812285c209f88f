"""A front end's line to the server. Syncing and long polling go on in threads, so that no tap waits for them."""

import time
from contextlib import suppress
from threading import Event, Lock, Thread

from eram_tiles.online.client import Client, Unreachable, server_address
from eram_tiles.online.messages import Match, Refusal, xp_source
from eram_tiles.online.syncing import recognise, sign_in, sync
from eram_tiles.progress import Account, Profile
from turnloom import TurnloomError

_RETRY_SECONDS = 3.0
_SYNC_SECONDS = 30


class Link:
    def __init__(self, profile: Profile, server: str) -> None:
        self._profile, self.server = profile, server_address(server)
        self.client = Client(self.server, patience=_RETRY_SECONDS, pause=None)
        with suppress(Unreachable, Refusal):  # the campaign needs no server
            if account := self.account or recognise(profile, self.client):
                self.client.token = account.token
        self.trouble = ""
        """Why the server was last not heard from."""
        self.disowned = False
        """Whether the server no longer knows the account."""
        self.match: Match | None = None
        self._ends, self._lock = 0.0, Lock()
        self._due, self._closed = Event(), False
        Thread(target=self._keep_in_sync, daemon=True).start()

    @property
    def account(self) -> Account | None:
        return self._profile.outbox.accounts.get(self.server)

    @property
    def seconds_left(self) -> int:
        return max(0, round(self._ends - time.monotonic()))

    def register(self, name: str) -> None:
        if self.disowned:
            self._profile.outbox.forget(self.server)
        with sign_in(self._profile, self.server, name, patience=_RETRY_SECONDS, pause=None) as client:
            self.client.token, self.disowned = client.token, False
        self.sync_soon()

    def sync_soon(self) -> None:
        self._due.set()

    def enter(self, match: Match) -> None:
        with self._lock:
            self.match = match
        self.update(match)
        Thread(target=self._follow, args=(match,), daemon=True).start()

    def update(self, match: Match) -> None:
        """Replies may cross, so only a later version counts."""
        with self._lock:
            if self.match and self.match.id == match.id and self.match.version <= match.version:
                self.trouble = ""
                self.match, self._ends = match, time.monotonic() + match.seconds_left
        if match.winner == "you":
            self._profile.earn_xp(xp_source(match.kind, match.id))

    def leave(self) -> None:
        """At once, whether or not the server hears of it. If it does not, the match runs out there."""
        with self._lock:
            match, self.match = self.match, None
        if match and match.phase != "over":
            with suppress(TurnloomError):
                self.client.withdraw(match)

    def close(self) -> None:
        self._closed, self.match = True, None
        self.sync_soon()

    def _follow(self, first: Match) -> None:
        while (match := self.match) and match.id == first.id and match.phase != "over":
            try:
                self.update(self.client.wait(match))
            except TurnloomError as error:
                self.trouble = str(error)
                if isinstance(error, Refusal) and error.status in (401, 404):
                    self.leave()
                    self.sync_soon()
                time.sleep(getattr(error, "wait", None) or 1)

    def _keep_in_sync(self) -> None:
        with suppress(TurnloomError):
            if self.account and (under_way := self.client.me().match):
                self.enter(self.client.match(under_way))
        while not self._closed:
            self._due.clear()
            pause: float = _SYNC_SECONDS
            try:
                if account := self.account:
                    self.client.token = account.token
                    sync(self._profile, self.client)
                self.trouble = ""
            except TurnloomError as error:
                self.trouble, self.disowned = str(error), isinstance(error, Refusal) and error.status == 401
                pause = getattr(error, "wait", None) or pause
            self._due.wait(pause)
