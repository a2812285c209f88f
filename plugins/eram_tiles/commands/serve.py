"""`sim eram serve`. It imports no server library until it runs."""

from pathlib import Path
from typing import Annotated, get_args

import typer

from eram_tiles.online.settings import Mode, Settings
from eram_tiles.options import MAX_LEVEL
from turnloom import UsageError, from_data
from turnloom.errors import unknown
from turnloom.kit.extras import needing
from turnloom_sim.serving.options import DATABASE_HELP, Host, Origins, Port, Workers, read_origins

Tool = Annotated[int, typer.Option(min=0, max=20, metavar="N", help="In races and rooms.")]
_DEFAULT = Settings()


def serve(
    port: Port = 8000,
    host: Host = "127.0.0.1",
    database: Annotated[
        str, typer.Option(metavar="URL", envvar="ERAM_DATABASE", show_default=False, help=DATABASE_HELP)
    ] = "",
    origins: Origins = None,
    pack: Annotated[Path | None, typer.Option(metavar="FILE", help="Confirm and rank this locked pack too.")] = None,
    workers: Workers = 1,
    modes: Annotated[str, typer.Option("--open", metavar="race,rooms,top", help="Default: all are closed.")] = "",
    race_level: Annotated[
        int, typer.Option(min=1, max=MAX_LEVEL, metavar="N", help="The kind of board in races.")
    ] = _DEFAULT.race_level,
    undos: Tool = _DEFAULT.undos,
    hints: Tool = _DEFAULT.hints,
    shuffles: Tool = _DEFAULT.shuffles,
    pace: Annotated[
        float, typer.Option(min=0, max=60, metavar="SECONDS", help="Per tile: the top 20 counts no faster play.")
    ] = _DEFAULT.pace,
    allowance: Annotated[
        float, typer.Option(min=0, max=10**6, metavar="MINUTES", help="Of offline play before registering.")
    ] = _DEFAULT.allowance,
    rate: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="Requests a minute from one account.")
    ] = _DEFAULT.rate,
) -> None:
    """Run the server that confirms levels, and holds races, rooms and the top 20."""
    opened = modes.lower().replace(",", " ").split()
    if wrong := set(opened).difference(get_args(Mode)):
        raise UsageError(f"--open: {unknown('mode', min(wrong), get_args(Mode))}")
    lock = ""
    if pack:
        from eram_tiles.design.packs.reading import LOCK, read_pack

        shipped = read_pack(pack).shipped()
        for level in (*shipped.levels, *shipped.retired):
            _ = level.board  # so that a damaged one is refused now
        lock = str((pack if pack.suffix.lower() == LOCK else pack.with_suffix(LOCK)).resolve())
    with needing("server"):
        from eram_tiles.online.server.running import serve as run

        tools = {"undos": undos, "hints": hints, "shuffles": shuffles}
        chosen = {"database": database, "race_level": race_level, "pace": pace, "allowance": allowance, "rate": rate}
        settings = from_data(
            {"open": opened, "lock": lock, "origins": read_origins(origins), **chosen, **tools}, Settings
        )
        run(settings, host, port, workers)
