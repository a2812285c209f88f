"""The JSON routes. Each game has its own, so that its observation has a type."""

from asyncio import to_thread
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from attrs import evolve
from fastapi import APIRouter, Query, Request, Response

import turnloom
from turnloom import HostedGame, IllegalAction, NotationError
from turnloom.front.hints import HINT
from turnloom.kit.json_types import observation_type
from turnloom.registry import registry
from turnloom_sim.host.links import page_url
from turnloom_sim.host.messages import (
    MAX_WAIT,
    MOVES_IN_A_PAGE,
    CreatedGame,
    GameInfo,
    Invitation,
    Moves,
    NewGame,
    NewMove,
    View,
    moves_of,
)
from turnloom_sim.host.service import Service
from turnloom_sim.host.store import Place
from turnloom_sim.serving.limits import address
from turnloom_sim.serving.refusals import REFUSALS, Refusal

SECURITY: dict[str, Any] = {"link": {"type": "http", "scheme": "bearer", "description": "The token of a link."}}
"""The routes read the header themselves: solving a FastAPI dependency for it would slow every move."""
_BY_LINK: dict[str, Any] = {"openapi_extra": {"security": [{"link": []}]}}
_CONFLICTS = ("not-your-turn", "wrong-number", "game-over", "left-game", "already-out")
_Since = Annotated[int, Query(ge=0, description="Leave out so many steps of the history. Give the last `settled`.")]


def routes(service: Service) -> APIRouter:
    router = APIRouter(responses=REFUSALS)
    for name in registry().games():
        _add_game(router, service, name)

    @router.get("/v1/games")
    async def games(request: Request) -> list[GameInfo]:
        service.requests.spend(address(request))
        found = registry().games().items()
        return [GameInfo(name=name, title=game.title, bots=sorted(registry().bots(name))) for name, game in found]

    @router.get("/healthz")
    def health(request: Request) -> dict[str, bool]:
        """Succeeds only while the server can store a move."""
        service.requests.spend(address(request))
        if (uptime := service.store.uptime).is_down:
            uptime.beat()
        if uptime.is_down:
            raise Refusal(503, "unavailable", "the server cannot write to its database", wait=1)
        return {"ok": True}

    return router


def token_of(request: Request) -> str:
    return request.headers.get("Authorization", "").partition(" ")[2].strip()


def check_game(hosted: HostedGame, name: str) -> HostedGame:
    if hosted.game.name != name:
        raise Refusal(404, "wrong-game", f"this link is for a game of {hosted.game.name}")
    return hosted


def seat_of(place: Place) -> int:
    if place.seat is None:
        raise Refusal(403, "spectator", "a spectator's link cannot play")
    return place.seat


def _add_game(router: APIRouter, service: Service, name: str) -> None:
    path, has_hints = f"/v1/games/{name}", HINT.name in registry().features(name)
    told = {"response_model": View[observation_type(turnloom.load(name))], **_BY_LINK}  # type: ignore[misc]

    async def admit(request: Request) -> Place:
        return await service.admit(token_of(request), address(request))

    async def tell(hosted: HostedGame, place: Place, since: int) -> Response:
        advice = await to_thread(hosted.advice, place.seat) if has_hints else None
        return Response(
            service.views.write(place.game, hosted, place.seat, advice, since), media_type="application/json"
        )

    async def act(request: Request, since: int, change: Callable[[HostedGame, int], HostedGame]) -> Response:
        seat = seat_of(place := await admit(request))
        try:
            hosted = await service.change(place.game, lambda hosted: change(check_game(hosted, name), seat))
        except (NotationError, IllegalAction) as error:
            reason = getattr(error, "reason", "bad-notation")
            raise Refusal(409 if reason in _CONFLICTS else 422, reason, str(error)) from None
        return await tell(hosted, place, since)

    @router.post(f"{path}/moves", **told)
    async def move(request: Request, new: NewMove, since: _Since = 0) -> Response:
        """Once it is answered, the move is on the disk. Sending it twice is harmless."""
        return await act(request, since, lambda hosted, seat: hosted.play(seat, new.number, new.move))

    @router.get(f"{path}/view", **told)
    async def look(
        request: Request,
        after: Annotated[int | None, Query(description="Wait while the game has this version.")] = None,
        wait: Annotated[float, Query(ge=0, le=MAX_WAIT, description="Seconds, at most.")] = MAX_WAIT,
        since: _Since = 0,
    ) -> Response:
        """The history has every move, so a client that was away needs nothing else to catch up."""
        place = await admit(request)
        hosted = check_game(await service.visit(place), name)
        if hosted.version == after and hosted.turn:
            await service.watch.change(place.game, hosted.version, wait, (token_of(request), address(request)))
            hosted = await service.read(place.game)
        return await tell(hosted, place, since)

    @router.get(f"{path}/moves", **_BY_LINK)
    async def legal_moves(request: Request, start: Annotated[int, Query(ge=0)] = 0) -> Moves:
        """A page of this seat's legal moves."""
        place = await admit(request)
        view = check_game(await service.visit(place), name).observe(place.seat)
        return Moves(**await to_thread(moves_of, view, start, MOVES_IN_A_PAGE))

    @router.post(f"{path}/resignation", **told)
    async def resign(request: Request, since: _Since = 0) -> Response:
        """At any time, unless the seat is out. A rival wins; or among three or more, a bot takes the seat."""
        return await act(request, since, HostedGame.resign)

    @router.get(f"{path}/record", **_BY_LINK)
    async def record(request: Request) -> dict[str, Any]:
        """A log's line, with all the secrets. It is refused until the game is over."""
        hosted = check_game(await service.read((await admit(request)).game), name)
        if hosted.turn:
            raise Refusal(409, "not-over", "the record holds the secrets, so it is given only after the end")
        return dict(evolve(hosted, clock=None, marks={}).record().to_data())

    @router.post(path)
    async def create(request: Request, new: NewGame) -> CreatedGame:
        clock = {"seconds": new.seconds, "increment": new.increment}
        _, tokens = await service.create(address(request), name, new.options, new.seats, **clock)
        link = partial(page_url, str(request.base_url), service.settings, name)
        *seats, spectators = [Invitation(seat=seat, token=token, url=link(token)) for seat, token in tokens.items()]
        return CreatedGame(seats=seats, spectators=spectators)
