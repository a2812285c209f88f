"""A player's commands, for the profile and their account. Each imports what it needs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer
from attrs import asdict

from eram_tiles.game import Eram
from turnloom import TurnloomError, UsageError
from turnloom.agents import agent_factory
from turnloom.errors import printable
from turnloom.kit.extras import needing
from turnloom_sim.commands.options import Json
from turnloom_sim.commands.printing import guarding_stdout

if TYPE_CHECKING:
    from eram_tiles.online.client import Client
    from eram_tiles.progress import Account, Profile

ProfileFile = Annotated[Path | None, typer.Option("--profile", metavar="FILE", help="Default: in your data folder.")]
Server = Annotated[str | None, typer.Option(metavar="URL", help="Default: where this profile has its account.")]
Name = Annotated[str | None, typer.Option("--name", metavar="NAME", help="For a new account. Other players see it.")]
Ids = Annotated[list[str] | None, typer.Option(metavar="ID", help="A player, as `sim eram top` or a race gives it.")]


def profile(file: ProfileFile = None, json: Json = False) -> None:
    """Show the saved progress: level, tools, the board in play and the outbox."""
    from eram_tiles.progress import Profile

    if file and not file.exists():
        raise UsageError(f"there is no profile at {file}")
    with Profile(file) as saved:
        level, tools, state, intents = saved.level, saved.tools, saved.board, saved.xp_intents
        accounts = [_standing(account, saved) for account in saved.outbox.accounts.values()]
        packs = {each.pack: each.cleared for each in saved.pack_outbox.standings()}
    board = state and state.turn and {"level": state.game.options.level, "left": state.view.left}
    data = {
        "level": level,
        "tools": asdict(tools),
        "xp_intents": intents,
        "board": board,
        "packs": packs,
        "accounts": accounts,
    }
    lines = [
        f"Profile: {saved.path}",
        f"Level {level} is open.",
        f"Tools: {tools.undos} undo, {tools.hints} hint, {tools.shuffles} shuffle. XP intents: {len(intents)}.",
        *([f"In play: level {board['level']}, with {board['left']} tiles left."] if board else []),
        *[f"Levels cleared in {name}: {cleared}." for name, cleared in packs.items()],
        *map(_tell_standing, accounts),
        *([f"Completions waiting for `sim eram sync`: {level - 1}."] if level > 1 and not accounts else []),
    ]
    _show({"path": str(saved.path), **data}, lines, json)


def sync(server: Server = None, name: Name = None, file: ProfileFile = None, json: Json = False) -> None:
    """Send the waiting completions to the server, in order."""
    with _signed_in(file, server, name) as (saved, client):
        from eram_tiles.online import syncing

        standing = _standing(syncing.sync(saved, client), saved)
    _show(standing, [_tell_standing(standing)], json)
    raise typer.Exit(1 if standing["refusal"] or any(pack["refusals"] for pack in standing["packs"]) else 0)


def top(server: Server = None, name: Name = None, file: ProfileFile = None, json: Json = False) -> None:
    """Show the top 20."""
    with _signed_in(file, server, name) as (_, client):
        ranked = client.top()
    lines = [f"{each.rank:2}.  level {each.level:<6} id {each.id}  {each.name}" for each in ranked]
    _show({"top": list(map(dict, ranked))}, lines or ["Nobody is ranked yet."], json)


def account(
    hide: Annotated[bool | None, typer.Option("--hide/--show", help="Stay out of the top 20, or come back.")] = None,
    block: Ids = None,
    unblock: Ids = None,
    delete: Annotated[bool, typer.Option("--delete", help="Erase the account. The profile keeps its levels.")] = False,
    move_to: Annotated[str | None, typer.Option(metavar="URL", help="The server's new address.")] = None,
    server: Server = None,
    name: Name = None,
    file: ProfileFile = None,
    json: Json = False,
) -> None:
    """Show the account on the server, change its privacy, or delete it."""
    if move_to:
        with _signed_in(file, server, name) as (saved, client):
            from eram_tiles.online.syncing import move_account

            move_account(saved, client.server, move_to)
        server = move_to
    with _signed_in(file, server, name) as (saved, client):
        from eram_tiles.online import syncing

        if delete:
            syncing.delete_account(saved, client)
            return _show({"deleted": True}, [f"The account at {client.server} is deleted."], json)
        if hide is not None:
            client.hide(hide)
        for players, blocked in ((block, True), (unblock, False)):
            for player in players or ():
                client.block(player.strip(), blocked)
        me = client.me()
    lines = [
        f"{me.name} (id {me.id}) at {client.server}",
        f"Confirmed level: {me.confirmed_level}. {'Hidden from' if me.hidden else 'May appear in'} the top 20.",
        *[f"Blocked: {each.name} (id {each.id})" for each in me.blocked],
    ]
    return _show(me.model_dump(), lines, json)


def race(
    bot: Annotated[str, typer.Option(metavar="NAME", help="Who plays, as for `sim run`.")] = "best",
    host: Annotated[bool, typer.Option("--host", help="Open a private room, and print its code.")] = False,
    join: Annotated[str | None, typer.Option(metavar="CODE", help="Join a private room.")] = None,
    level: Annotated[int | None, typer.Option(metavar="N", help="With --host: the kind of board.")] = None,
    timer: Annotated[
        int | None, typer.Option(metavar="SECONDS", help="With --host. 0 is none. Default: an hour.")
    ] = None,
    server: Server = None,
    name: Name = None,
    file: ProfileFile = None,
    json: Json = False,
) -> None:
    """Let a bot play a race or a private room. To play yourself, use `sim play eram --web --server URL`."""
    if (host and join is not None) or (not host and (level, timer) != (None, None)):
        raise UsageError("--level and --timer need --host, and --host does not go with --join")
    with guarding_stdout():
        agent_factory(Eram.name, bot)
    with _signed_in(file, server, name) as (saved, client):
        from eram_tiles.online.client import Unreachable
        from eram_tiles.online.messages import xp_source
        from eram_tiles.online.racing import play_match, verdict

        match = (
            client.host_room(level, timer) if host else client.seek_race() if join is None else client.join_room(join)
        )
        if match.phase == "waiting":
            typer.echo(printable(f"Room code: {match.code}") if match.code else "Looking for a rival...", err=json)
        try:
            with guarding_stdout():
                match = play_match(client, match, bot)
        except Unreachable as error:
            raise Unreachable(f"{error}; the same command goes on with this {match.kind}") from None
        except BaseException:
            with suppress(TurnloomError):
                client.withdraw(match)
            raise
        if match.winner == "you":
            saved.earn_xp(xp_source(match.kind, match.id))
    rival = [f"Against {match.rival.name} (id {match.rival.id})."] if match.rival and match.rival.id else []
    _show(match.model_dump(exclude={"board"}), [*rival, verdict(match)], json)


COMMANDS = (profile, sync, top, account, race)


@contextmanager
def _signed_in(file: Path | None, server: str | None, name: str | None) -> Iterator[tuple[Profile, Client]]:
    with needing("server"):
        from eram_tiles.online.messages import Refusal
        from eram_tiles.online.syncing import sign_in
    from eram_tiles.progress import Profile

    try:
        with Profile(file) as saved, sign_in(saved, server, name) as client:
            yield saved, client
    except Refusal as refusal:
        if refusal.reason == "bad-request":
            raise UsageError(refusal.detail) from None
        if refusal.status == 401:
            raise TurnloomError(
                f"{refusal}: `sim eram account --delete` forgets it, to make room for a new one"
            ) from None
        raise


def _standing(account: Account, saved: Profile) -> dict[str, Any]:
    packs = [
        each._asdict() | {"waiting": max(0, each.cleared - each.confirmed)}
        for each in saved.pack_outbox.standings(account.id)
    ]
    known = {key: value for key, value in asdict(account).items() if key != "token"}
    return known | {"waiting": max(0, saved.level - 1 - account.confirmed_level), "packs": packs}


def _tell_standing(standing: dict[str, Any]) -> str:
    said = "{name} at {server}: level {confirmed_level} is confirmed, and {waiting} wait.".format(**standing)
    if standing["refusal"]:
        said += f" Level {standing['confirmed_level'] + 1} was refused: {standing['refusal']}. Clear it again."
    for pack in standing["packs"]:
        said += " In {pack}, {confirmed} are confirmed, and {waiting} wait.".format(**pack)
        said += "".join(f" {id} was refused: {reason}. Clear it again." for id, reason in pack["refusals"].items())
    return said


def _show(data: dict[str, Any], lines: list[str], json: bool) -> None:
    typer.echo(orjson.dumps(data) if json else "\n".join(map(printable, lines)))
