"""`sim serve`. It imports no server library until it runs."""

from typing import Annotated

import typer
from attrs import evolve

from turnloom import UsageError
from turnloom.kit.extras import needing
from turnloom_sim.host.settings import Settings
from turnloom_sim.serving.options import DATABASE_HELP, Host, Origins, Port, Workers, read_origins

_DEFAULT = Settings()


def serve(
    port: Port = 8000,
    host: Host = "127.0.0.1",
    database: Annotated[
        str, typer.Option(metavar="URL", envvar="TURNLOOM_DATABASE", show_default=False, help=DATABASE_HELP)
    ] = "",
    workers: Workers = 1,
    origins: Origins = None,
    public_url: Annotated[
        str, typer.Option(metavar="URL", show_default=False, help="How invitations begin. Default: as the request did.")
    ] = "",
    max_games: Annotated[
        int,
        typer.Option(min=1, metavar="N", help="Unfinished games with a move in the last day, or under an hour old."),
    ] = _DEFAULT.max_games,
    rate: Annotated[
        int,
        typer.Option(
            min=1, max=10**9, metavar="N", help="Requests a minute on a link; new games an hour from an address."
        ),
    ] = _DEFAULT.rate,
    thinkers: Annotated[
        int, typer.Option(min=1, max=61, metavar="N", help="How many bots may think at once, in each worker.")
    ] = _DEFAULT.thinkers,
) -> None:
    """Host games for people and bots on other devices, with a secret link for each seat."""
    allowed = tuple(read_origins(origins))
    public_url = read_origins([public_url], "--public-url")[0] if public_url else ""
    if public_url and not public_url.startswith(("http://", "https://")):
        raise UsageError("write --public-url as https://HOST or https://HOST:PORT")
    with needing("server"):
        from turnloom_sim.host.running import serve as run

        limits = Settings(max_games=max_games, rate=rate, thinkers=thinkers)
        run(evolve(limits, database=database, origins=allowed, public_url=public_url), host, port, workers)
