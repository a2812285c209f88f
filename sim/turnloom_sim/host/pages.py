"""The page of `sim play --web`, served for each link."""

import asyncio
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from turnloom import State, UsageError, from_data, jsons
from turnloom.front.drawing import asset
from turnloom.registry import registry
from turnloom_sim.frontends.web import session, site
from turnloom_sim.host.api import check_game, token_of
from turnloom_sim.host.drafts import SeatSession, draft_of
from turnloom_sim.host.links import page_url
from turnloom_sim.host.recent import Recent
from turnloom_sim.host.service import Service
from turnloom_sim.host.venues import Lobby, SeatVenue
from turnloom_sim.serving.limits import address
from turnloom_sim.serving.refusals import Refusal

_THREADS = 8
_WAIT_SECONDS = 10
"""For a change. The page takes a much longer silence to mean that it is out of touch."""


def pages(service: Service) -> APIRouter:
    router, earliest_states = APIRouter(include_in_schema=False), Recent[State | None](5000)
    # Not the loop's own threads: a page waits for the database, which needs one of those.
    threads = ThreadPoolExecutor(_THREADS)
    start_page, game_page = cache(site.start_page), cache(site.game_page)

    @router.get("/")
    def start() -> Response:
        return HTMLResponse(start_page("/play/"), headers=site.HEADERS)

    @router.get("/page.js")
    def script() -> Response:
        return Response(asset(str(site.__package__), "page.js"), media_type="text/javascript", headers=site.HEADERS)

    @router.get("/play/{name}")
    def page(name: str) -> Response:
        return HTMLResponse(game_page(_known(name)), headers=site.HEADERS)

    @router.post("/play/{name}")
    async def scene(name: str, request: Request) -> Response:
        asked, token, loop = await _read(request), token_of(request), asyncio.get_running_loop()

        def wait_for[T](work: Coroutine[Any, Any, T]) -> T:
            return asyncio.run_coroutine_threadsafe(work, loop).result()

        def create(options: Mapping[str, Any], seats: Sequence[str], seconds: float | None) -> dict[int | None, str]:
            _, tokens = wait_for(service.create(address(request), name, options, seats, seconds=seconds))
            site_seen = request.headers.get("Origin", "null")  # a proxy may hide the host, but leaves this
            site_seen = str(request.base_url) if site_seen == "null" else site_seen
            return {seat: page_url(site_seen, service.settings, name, each) for seat, each in tokens.items()}

        if not token:
            service.requests.spend(address(request))
            reply = await loop.run_in_executor(threads, session.Session(Lobby(_known(name), create)).answer, asked)
            return _as_json(reply | {"stamp": ""})
        place = await service.admit(token, address(request))
        hosted, draft = check_game(await service.visit(place), name), draft_of(asked)
        if asked and asked.wait and draft and draft.version == hosted.version and hosted.turn:
            await service.watch.change(place.game, hosted.version, _WAIT_SECONDS, (token, address(request)))
            hosted = await service.read(place.game)
        venue = SeatVenue(hosted, place.seat, lambda change: wait_for(service.change(place.game, change)))
        own = SeatSession(venue, draft, earliest_states.get(token))
        reply = await loop.run_in_executor(threads, own.answer, asked)
        earliest_states.put(token, own.earliest)
        return _as_json(reply)

    return router


async def _read(request: Request) -> session.Request | None:
    if request.headers.get("Content-Type") != "application/json":  # which another site's page cannot send unasked
        raise Refusal(415, "bad-request", "the body must be application/json")
    try:
        return from_data(jsons.loads(await request.body()), session.Request | None)  # type: ignore[arg-type]
    except (UsageError, jsons.JSONDecodeError) as error:
        raise Refusal(422, "bad-request", str(error)) from None


def _known(name: str) -> str:
    if name not in registry().games():
        raise Refusal(404, "no-such-game", "this server has no such game")
    return name


def _as_json(reply: dict[str, Any]) -> Response:
    return Response(jsons.dumps(reply), media_type="application/json", headers=site.HEADERS)
