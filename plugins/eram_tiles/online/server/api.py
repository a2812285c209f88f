"""The routes. They run on the event loop, and hand all work, with the database or the rules, to its threads."""

from asyncio import to_thread
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Depends, Header, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import Connection, select

from eram_tiles.online import messages
from eram_tiles.online.messages import MAX_WAIT, Match, Me
from eram_tiles.online.server import completions, lobby, matches, players
from eram_tiles.online.server.players import Player
from eram_tiles.online.server.service import Service
from eram_tiles.options import TOOLS, Options
from turnloom.records import FORMAT, FORMAT_WITH_NEW_VERDICTS
from turnloom.rng import MAX_SEED
from turnloom_sim.serving.limits import address
from turnloom_sim.serving.refusals import REFUSALS

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
Id = Annotated[str, Path(pattern=f"^{messages.ID}$")]
Name = Annotated[str, Query(max_length=100)]
Key = Annotated[str | None, Header(min_length=32, max_length=200)]
_RECORD = {
    "type": "object",
    "description": "A won record, as a log holds it.",
    "required": ["format", "game", "moves"],
    "properties": {
        "format": {"type": "integer", "minimum": FORMAT, "maximum": FORMAT_WITH_NEW_VERDICTS},
        "game": {"const": "eram"},
        "rules": {"type": "integer"},
        "options": {
            "type": "object",
            "properties": {
                "level": {"type": "integer", "minimum": 1},
                "deal": {"const": "level"},
                **{name: {"enum": list(get_args(Options.__annotations__[name]))} for name in ("blocking", "tray")},
                **{tool: {"type": "integer", "minimum": 0, "description": "In hand at the start."} for tool in TOOLS},
            },
        },
        "seed": {"type": "integer", "minimum": 0, "maximum": MAX_SEED, "description": "It decides each shuffle."},
        "moves": {"type": "array", "items": {"type": "string"}, "maxItems": completions.MAX_MOVES},
    },
}


def routes(service: Service) -> APIRouter:
    router = APIRouter(responses=REFUSALS)

    async def player(request: Request, bearer: Bearer) -> Player:
        return service.admit(request, *await service.read(players.find, [_token(bearer)]))

    for add in (_accounts, _ranking, _matches):
        add(router, service, Depends(player))
    return router


def _token(bearer: Bearer) -> str:
    return bearer.credentials if bearer else ""


def _accounts(router: APIRouter, service: Service, signed_in: Any) -> None:
    async def by_address(request: Request) -> None:
        service.requests.spend(address(request))

    counted = [Depends(by_address)]

    @router.get("/healthz", dependencies=counted)
    async def health() -> dict[str, bool]:
        return {"ok": await service.read(lambda connection: connection.scalar(select(1)) == 1)}

    @router.get("/v1/service", dependencies=counted)
    async def modes() -> messages.Service:
        return messages.Service(open=list(service.settings.open))

    @router.post("/v1/players", dependencies=counted)
    async def register(request: Request, new: messages.NewPlayer, idempotency_key: Key = None) -> messages.Registration:
        """The token is shown only here. Send a secret, random `Idempotency-Key`, and sending twice is harmless."""
        service.registrations.spend(address(request))
        return await service.write(players.register, new.name, idempotency_key)

    @router.post("/v1/proofs", dependencies=counted)
    async def prove(challenge: messages.Challenge) -> messages.Proof:
        """HMAC-SHA-256 of the nonce, keyed by the SHA-256 of the player's token in hex."""
        return await service.read(players.prove, challenge)

    @router.get("/v1/me")
    async def me(player: Player = signed_in) -> Me:
        return await service.read(
            lambda connection: Me(
                id=player.id,
                name=player.name,
                confirmed_level=player.level,
                hidden=player.hidden,
                blocked=players.blocked_by(connection, player.id),
                wins=players.wins(connection, player.id),
                match=lobby.current_match(connection, player.id),
                pack=service.pack.progress(connection, player.id) if service.pack else None,
            )
        )

    @router.patch("/v1/me", status_code=204)
    async def set_privacy(privacy: messages.Privacy, player: Player = signed_in) -> None:
        await service.write(players.hide, player.id, privacy.hidden)

    @router.delete("/v1/me", status_code=204)
    async def delete_account(player: Player = signed_in) -> None:
        await service.write(lobby.delete_account, player.id)


def _ranking(router: APIRouter, service: Service, signed_in: Any) -> None:
    body = {"required": True, "content": {"application/json": {"schema": _RECORD}}}

    @router.post("/v1/completions", openapi_extra={"requestBody": body})
    async def complete(request: Request, bearer: Bearer) -> messages.Confirmation:
        """Levels are confirmed in order. Sending one twice is harmless."""
        level = await service.confirm((request, _token(bearer), await request.body()))
        return messages.Confirmation(confirmed_level=level)

    @router.post("/v1/pack/completions", openapi_extra={"requestBody": body})
    async def complete_in_pack(
        request: Request, id: Name, board: Name, player: Player = signed_in
    ) -> messages.Confirmation:
        """`board` is the digest of the board that was cleared, so the record has no `setup`. It gives your count."""
        if not service.pack:
            raise messages.Refusal(404, "no-pack", "this server has no pack")
        level = await to_thread(service.pack.confirm, service.database, player.id, id, board, await request.body())
        return messages.Confirmation(confirmed_level=level)

    @router.get("/v1/top")
    async def top(player: Player = signed_in) -> list[messages.Ranked]:
        service.require("top")
        return await service.read(service.ranking.top, player.id)

    @router.put("/v1/blocks/{other}", status_code=204)
    async def block(other: Id, player: Player = signed_in) -> None:
        def work(connection: Connection) -> None:
            lobby.enter(connection, player.id)
            players.block(connection, player.id, other)

        await service.write(work)

    @router.delete("/v1/blocks/{other}", status_code=204)
    async def unblock(other: Id, player: Player = signed_in) -> None:
        await service.write(players.unblock, player.id, other)


def _matches(router: APIRouter, service: Service, signed_in: Any) -> None:
    @router.post("/v1/races")
    async def seek_race(player: Player = signed_in) -> Match:
        service.require("race")
        return await service.play(lobby.seek_race, service.settings, player.id)

    @router.post("/v1/rooms")
    async def host_room(room: messages.NewRoom | None = None, player: Player = signed_in) -> Match:
        service.require("rooms")
        return await service.play(lobby.host_room, service.settings, player.id, room or messages.NewRoom())

    @router.post("/v1/rooms/join")
    async def join_room(request: Request, room: messages.RoomCode, player: Player = signed_in) -> Match:
        service.require("rooms")
        with service.guesses.trying(player.id), service.guesses_by_address.trying(address(request)):
            return await service.play(lobby.join_room, player.id, room.code)

    @router.get("/v1/matches/{match}")
    async def look(
        request: Request,
        match: Id,
        after: Annotated[int | None, Query(description="Wait while the match has this version.")] = None,
        wait: Annotated[float, Query(ge=0, le=MAX_WAIT, description="Seconds, at most.")] = MAX_WAIT,
        player: Player = signed_in,
    ) -> Match:
        seated = await service.read(matches.read, match, player.id)
        if seated.own.version == after and seated.own.phase != "over":
            clients = player.id, address(request)
            until_over = seated.seconds_left + 0.01  # the loop's timers may fire a millisecond early
            await service.watch.change(match, seated.own.version, min(wait, until_over), clients)
            seated = await service.read(matches.read, match, player.id)
        if seated.is_overdue:
            return await service.play(matches.hold, match, player.id)
        return await to_thread(matches.tell, seated)

    @router.post("/v1/matches/{match}/moves")
    async def move(match: Id, new: messages.NewMove, player: Player = signed_in) -> Match:
        return await service.play(matches.move, match, player.id, new)

    @router.post("/v1/matches/{match}/withdrawal")
    async def withdraw(match: Id, player: Player = signed_in) -> Match:
        return await service.play(matches.withdraw, match, player.id)
