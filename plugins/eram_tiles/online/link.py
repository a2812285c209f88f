"""A front end's line to the server. Syncing and long polling go on in threads, so that no tap waits for them."""

import time
from threading import Event, Lock, Thread

from eram_tiles.online.client import Client, server_address
from eram_tiles.online.messages import Match, Refusal
from eram_tiles.online.syncing import sign_in, sync
from eram_tiles.progress import Account, Profile
from turnloom import TurnloomError

_PATIENCE = 3.0
_SYNC_EVERY = 30


class Link:
    def __init__(self, profile: Profile, server: str) -> None:
        self._profile, self.server = profile, server_address(server)
        self.client = Client(self.server, self.account.token if self.account else None, patience=_PATIENCE, pause=None)
        self.trouble = ""
        """Why the last sync did not finish."""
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
        with sign_in(self._profile, self.server, name, patience=_PATIENCE, pause=None) as client:
            self.client.token = client.token
        self.sync_soon()

    def sync_soon(self) -> None:
        self._due.set()

    def enter(self, match: Match) -> None:
        self.leave()
        self.match = match
        self.update(match)
        Thread(target=self._follow, args=(match,), daemon=True).start()

    def update(self, match: Match) -> None:
        """Replies may cross, so only a later version counts."""
        with self._lock:
            if self.match and self.match.id == match.id and self.match.version <= match.version:
                self.match, self._ends = match, time.monotonic() + match.seconds_left
        if match.winner == "you":
            self._profile.earn_xp(f"{match.kind} {match.id}")

    def leave(self) -> None:
        with self._lock:
            self.match = None

    def close(self) -> None:
        self._closed = True
        self.leave()
        self.sync_soon()

    def _follow(self, first: Match) -> None:
        while (match := self.match) and match.id == first.id and match.phase != "over":
            try:
                self.update(self.client.wait(match))
            except TurnloomError:
                time.sleep(1)

    def _keep_in_sync(self) -> None:
        while not self._closed:
            self._due.clear()
            pause: float = _SYNC_EVERY
            try:
                if account := self.account:
                    self.client.token = account.token
                    sync(self._profile, self.client)
                self.trouble = ""
            except TurnloomError as error:
                self.trouble = str(error)
                pause = (isinstance(error, Refusal) and error.wait) or pause
            self._due.wait(pause)
