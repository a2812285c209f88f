"""What one worker's requests share: the games, the limits, and the bots and clocks that move unasked."""

import asyncio
import multiprocessing
from collections.abc import Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import structlog
from sqlalchemy.exc import SQLAlchemyError

import turnloom
from turnloom import HostedGame, UsageError
from turnloom.errors import unknown
from turnloom.front.hosting import HUMAN
from turnloom.registry import registry
from turnloom_sim.host import thinking
from turnloom_sim.host.histories import ViewWriter
from turnloom_sim.host.settings import Settings
from turnloom_sim.host.store import Change, Place, Store
from turnloom_sim.host.tables import Database, games
from turnloom_sim.host.uptime import HEARTBEAT_SECONDS
from turnloom_sim.serving.batches import Batches
from turnloom_sim.serving.limits import Limit
from turnloom_sim.serving.refusals import Refusal
from turnloom_sim.serving.shares import FairSlots
from turnloom_sim.serving.watch import Watch

_SWEEP_SECONDS = 0.25
_AFTER_A_FAULT_SECONDS = 10


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.store = settings, Store(Database(settings.database), settings.max_games)
        self.watch, self.read = Watch(self.store.database, games), Batches(self.store.read_all)
        self.views = ViewWriter()
        self._change = Batches(self.store.change_all)
        self.requests, self._creations = Limit(settings.rate, 60, "requests"), Limit(settings.rate, 3600, "new games")
        self._thinkers, self._thinking = self._new_thinkers(), FairSlots(settings.thinkers)
        self._tending: dict[str, asyncio.Task[None]] = {}

    async def create(
        self, address: str, name: str, options: Mapping[str, Any], seats: Sequence[str], **clock: Any
    ) -> tuple[HostedGame, dict[int | None, str]]:
        """The deal is always random: whoever chose its seed would know the secrets."""
        self._creations.spend(address)
        offered, named = [HUMAN, *sorted(registry().bots(name))], [seat.strip().lower() for seat in seats]
        try:
            if wrong := set(named).difference(offered):  # a client must not choose code to run, or its effort
                raise UsageError(unknown("seat", min(wrong), offered))
            game = turnloom.load(name, **options)
            hosted = await asyncio.to_thread(HostedGame.start, game, named or [HUMAN] * game.players, **clock)
        except UsageError as error:
            raise Refusal(422, "bad-game", str(error)) from None
        id, tokens = await asyncio.to_thread(self.store.create, hosted, address)
        self._follow(id, hosted)
        return hosted, tokens

    async def admit(self, token: str, address: str) -> Place:
        if not (place := self.store.places.get(token)):
            try:
                place = await asyncio.to_thread(self.store.place, token)
            except Refusal:
                self.requests.spend(address)
                raise
        self.requests.spend(token)
        return place

    async def visit(self, place: Place) -> HostedGame:
        """Read a link's game. Its player has now come, so their clock may run."""
        hosted = await self.read(place.game)
        if hosted.turn and hosted.joined(place.seat) is not hosted:
            return await self.change(place.game, lambda hosted: hosted.joined(place.seat))
        return hosted

    async def change(self, id: str, change: Change) -> HostedGame:
        """It is on the disk when this returns."""
        hosted = await self._change((id, change))
        self._follow(id, hosted)
        return hosted

    async def keep_heartbeat(self) -> None:
        while True:
            with suppress(SQLAlchemyError):  # the gap counts as an outage, and /healthz reports it
                await asyncio.to_thread(self.store.uptime.beat)
            await asyncio.sleep(HEARTBEAT_SECONDS)

    async def sweep(self) -> None:
        try:
            while True:
                with suppress(SQLAlchemyError):  # requests will meet the fault too, and log it
                    for id in await asyncio.to_thread(self.store.due):
                        self._tend_soon(id)
                await asyncio.sleep(_SWEEP_SECONDS)
        finally:
            for thinker in multiprocessing.active_children():
                thinker.kill()

    def _follow(self, id: str, hosted: HostedGame) -> None:
        if hosted.bot_to_move:
            self._tend_soon(id)

    def _tend_soon(self, id: str) -> None:
        if id not in self._tending:
            self._tending[id] = asyncio.create_task(self._tend(id))

    async def _tend(self, id: str) -> None:
        """End the game if its clock has run out, and let bots move until a person is to."""
        thinkers = self._thinkers
        try:
            hosted = await self._change((id, HostedGame.timed))
            creator = await asyncio.to_thread(self.store.creator, id)
            while (turn := hosted.turn) and (bot := hosted.bot_to_move):
                async with self._thinking.held_by((creator, HUMAN in hosted.seats)):
                    view, thinkers = hosted.observe(turn.player), self._thinkers
                    job = thinkers.submit(thinking.think, hosted.game, view, bot, hosted.bot_seed())
                    answer = await asyncio.wrap_future(job)
                hosted = await self._change((id, partial(thinking.with_answer, turn.player, turn.number, answer)))
        except Exception as error:
            structlog.get_logger().exception("a bot could not move, and will be tried again", game=id)
            if isinstance(error, BrokenExecutor) and thinkers is self._thinkers:
                self._thinkers = self._new_thinkers()
            await asyncio.sleep(_AFTER_A_FAULT_SECONDS)
        finally:
            del self._tending[id]

    def _new_thinkers(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self.settings.thinkers, multiprocessing.get_context("spawn"), thinking.begin)
