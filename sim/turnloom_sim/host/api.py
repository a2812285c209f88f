"""The JSON routes. Each game has its own, so that its observation has a type."""

from asyncio import to_thread
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import select

import turnloom
from turnloom import HostedGame, IllegalAction, NotationError, jsons
from turnloom.front.hints import HINT
from turnloom.kit.json_types import observation_type
from turnloom.registry import registry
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
    view_of,
)
from turnloom_sim.host.service import Service
from turnloom_sim.host.store import Place
from turnloom_sim.serving.limits import address
from turnloom_sim.serving.refusals import Problem, Refusal

SECURITY: dict[str, Any] = {"link": {"type": "http", "scheme": "bearer", "description": "The token of a link."}}
"""The routes read the header themselves: solving a FastAPI dependency for it would slow every move."""
_BY_LINK: dict[str, Any] = {"openapi_extra": {"security": [{"link": []}]}}
_CONFLICTS = ("not-your-turn", "wrong-number", "game-over")


def routes(service: Service) -> APIRouter:
    router = APIRouter(responses={"4XX": {"model": Problem, "description": "A refusal"}})
    for name in registry().games():
        _add_game(router, service, name)

    @router.get("/v1/games")
    async def games(request: Request) -> list[GameInfo]:
        service.requests.spend(address(request))
        found = registry().games().items()
        return [GameInfo(name=name, title=game.title, bots=sorted(registry().bots(name))) for name, game in found]

    @router.get("/healthz")
    def health(request: Request) -> dict[str, bool]:
        service.requests.spend(address(request))
        with service.store.database.reading() as connection:
            return {"ok": connection.scalar(select(1)) == 1}

    return router


def token_of(request: Request) -> str:
    return request.headers.get("Authorization", "").partition(" ")[2].strip()


def page_url(request: Request, game: str, token: str) -> str:
    """A browser sends the part after the # to no server and no other site, so it reaches no log."""
    return f"{request.base_url}play/{game}#{token}"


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

    async def tell(hosted: HostedGame, seat: int | None) -> Response:
        advice = await to_thread(hosted.advice, seat) if has_hints else None
        return Response(jsons.dumps(view_of(hosted, seat, advice)), media_type="application/json")

    @router.post(f"{path}/moves", **told)
    async def move(request: Request, new: NewMove) -> Response:
        """Once it is answered, the move is on the disk. Sending it twice is harmless."""
        seat = seat_of(place := await admit(request))
        try:
            hosted = await service.change(place.game, lambda it: check_game(it, name).play(seat, new.number, new.move))
        except (NotationError, IllegalAction) as error:
            reason = getattr(error, "reason", "bad-notation")
            raise Refusal(409 if reason in _CONFLICTS else 422, reason, str(error)) from None
        return await tell(hosted, seat)

    @router.get(f"{path}/view", **told)
    async def look(
        request: Request,
        after: Annotated[int | None, Query(description="Wait while the game has this version.")] = None,
        wait: Annotated[float, Query(ge=0, le=MAX_WAIT, description="Seconds, at most.")] = MAX_WAIT,
    ) -> Response:
        """The history has every move, so a client that was away needs nothing else to catch up."""
        place = await admit(request)
        hosted = check_game(await service.read(place.game), name)
        if hosted.version == after and hosted.turn:
            await service.watch.change(place.game, hosted.version, wait)
            hosted = await service.read(place.game)
        return await tell(hosted, place.seat)

    @router.get(f"{path}/moves", **_BY_LINK)
    async def legal_moves(request: Request, start: Annotated[int, Query(ge=0)] = 0) -> Moves:
        """A page of this seat's legal moves."""
        place = await admit(request)
        view = check_game(await service.read(place.game), name).observe(place.seat)
        return Moves(**await to_thread(moves_of, view, start, MOVES_IN_A_PAGE))

    @router.post(f"{path}/resignation", **told)
    async def resign(request: Request) -> Response:
        """At any time. It ends the game, and the other seats share the win."""
        seat = seat_of(place := await admit(request))
        return await tell(await service.change(place.game, lambda it: check_game(it, name).resign(seat)), seat)

    @router.get(f"{path}/record", **_BY_LINK)
    async def record(request: Request) -> dict[str, Any]:
        """A log's line, with all the secrets. It is refused until the game is over."""
        hosted = check_game(await service.read((await admit(request)).game), name)
        if hosted.turn:
            raise Refusal(409, "not-over", "the record holds the secrets, so it is given only after the end")
        return dict(turnloom.record(hosted.state, agents=hosted.seats, forfeit=hosted.forfeit).to_data())

    @router.post(path)
    async def create(request: Request, new: NewGame) -> CreatedGame:
        clock = {"seconds": new.seconds, "increment": new.increment}
        _, tokens = await service.create(address(request), name, new.options, new.seats, **clock)
        *seats, spectators = [
            Invitation(seat=seat, token=token, url=page_url(request, name, token)) for seat, token in tokens.items()
        ]
        return CreatedGame(seats=seats, spectators=spectators)
