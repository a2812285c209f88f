"""A front end's line to the server. Syncing and long polling go on in threads, so that no tap waits for them."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, RLock, Thread

from eram_tiles.online.client import Client, Unreachable, server_address
from eram_tiles.online.messages import Match, Me, Ranked, Refusal, xp_source
from eram_tiles.online.settings import Mode
from eram_tiles.online.syncing import recognise, sign_in, sync
from eram_tiles.progress import Account, Profile
from turnloom import TurnloomError
from turnloom.front.words import tell_error

_RETRY_SECONDS = 3.0
_SYNC_SECONDS = 30
_GONE = (401, 404)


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
        self.watching = False
        """While it is set, syncs are frequent, and fetch `modes` and `top` too."""
        self.modes: list[Mode] | None = None
        self.top: tuple[Me, list[Ranked]] | None = None
        self.match: Match | None = None
        self._ends, self._lock, self._entering = 0.0, Lock(), RLock()
        self._due, self._closed, self._has_asked = Event(), False, False
        self._waiting: list[Event] = []
        Thread(target=self._keep_in_sync, daemon=True).start()

    @property
    def account(self) -> Account | None:
        return self._profile.outbox.accounts.get(self.server)

    @property
    def seconds_left(self) -> int:
        return max(0, round(self._ends - time.monotonic()))

    @property
    def is_leaving(self) -> bool:
        """Whether a withdrawal has yet to reach the server."""
        kept = self._profile.outbox.match(self.server)
        return bool(kept and kept[1])

    def register(self, name: str) -> None:
        if self.disowned:
            self._profile.outbox.forget(self.server)
        with sign_in(self._profile, self.server, name, patience=_RETRY_SECONDS, pause=None) as client:
            self.client.token, self.disowned = client.token, False
        self.sync_soon()

    def sync_soon(self) -> None:
        self._due.set()

    def sync_now(self) -> None:
        """It waits only briefly. A longer sync goes on behind."""
        self._waiting.append(done := Event())
        self.sync_soon()
        done.wait(_RETRY_SECONDS)

    def enter(self, ask: Callable[[], Match]) -> None:
        """If the server says that the player is in another match, that one is shown, so that it can be left."""
        with self._entering:
            self._catch_up()
            try:
                self._show(self.match or ask())
            except Refusal as refusal:
                self._has_asked &= refusal.reason != "already-playing"
                self._catch_up()
                raise

    def update(self, match: Match) -> None:
        """Replies may cross, so only a later version counts."""
        if match.winner == "you":
            self._profile.earn_xp(xp_source(match.kind, match.id))
        with self._lock:
            if self.match and self.match.id == match.id and self.match.version <= match.version:
                self.trouble = ""
                self.match, self._ends = match, time.monotonic() + match.seconds_left

    def leave(self) -> None:
        """At once. The server is told now, or as soon as it can be."""
        with self._entering:
            with self._lock:
                match, self.match = self.match, None
            if match and match.phase == "over":
                self._profile.outbox.forget_match(match.id)
            elif match:
                self._profile.outbox.note_match(self.server, match.id, leaving=True)
                with suppress(TurnloomError):
                    self._catch_up()
        self.sync_soon()

    def close(self) -> None:
        self._closed, self.match = True, None
        self.sync_soon()

    def _show(self, match: Match) -> None:
        if not (self.match or self._closed):
            self._profile.outbox.note_match(self.server, match.id, leaving=False)
            self.match = match
            self.update(match)
            Thread(target=self._follow, args=(match,), daemon=True).start()

    def _catch_up(self) -> None:
        """Send a withdrawal that is owed, or go back to a match that is under way or whose result was never seen."""
        with self._entering:
            id, leaving = self._profile.outbox.match(self.server) or ("", False)
            if self.match or (self._has_asked and not id):
                return
            try:
                if leaving:
                    self.client.withdraw(id)
                    self._profile.outbox.forget_match(id)
                elif id := id or self.client.me().match or "":
                    self._show(self.client.match(id))
            except Refusal as refusal:
                if refusal.status not in _GONE:
                    raise
                self._profile.outbox.forget_match(id)
            self._has_asked = True

    def _follow(self, first: Match) -> None:
        while (match := self.match) and match.id == first.id and match.phase != "over":
            try:
                self.update(self.client.match(match.id) if self.trouble else self.client.wait(match))
            except TurnloomError as error:
                self.trouble = tell_error(None, error)
                if isinstance(error, Refusal) and error.status in _GONE:
                    self.leave()
                time.sleep(getattr(error, "wait", None) or 1)

    def _keep_in_sync(self) -> None:
        while not self._closed:
            self._due.clear()
            waiting, self._waiting = self._waiting, []
            pause = _RETRY_SECONDS if self.watching else _SYNC_SECONDS
            try:
                self._sync()
                self.trouble = ""
            except TurnloomError as error:
                self.trouble, self.disowned = (
                    tell_error(None, error),
                    isinstance(error, Refusal) and error.status == 401,
                )
                pause = getattr(error, "wait", None) or (_RETRY_SECONDS if isinstance(error, Unreachable) else pause)
            for done in waiting:
                done.set()
            self._due.wait(pause)

    def _sync(self) -> None:
        if account := self.account:
            self.client.token = account.token
            self._catch_up()
            sync(self._profile, self.client)
            if self.watching:
                modes = self.client.modes()
                self.modes, self.top = modes, (self.client.me(), self.client.top()) if "top" in modes else None
