"""`sim bundle`: a game as a static site."""

from pathlib import Path
from typing import Annotated

import typer

from turnloom.registry import registry


def bundle(
    game: Annotated[str, typer.Argument(metavar="GAME")],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new one, or an earlier bundle's.")],
    pyodide: Annotated[
        Path, typer.Option(metavar="FOLDER", envvar="TURNLOOM_PYODIDE", help="From `npm install pyodide`.")
    ] = Path("node_modules/pyodide"),
    pack: Annotated[Path | None, typer.Option(metavar="FILE", help="A locked pack, to be the campaign.")] = None,
    id: Annotated[
        str, typer.Option(metavar="TEXT", help="Keeps its saves apart from those of a namesake on the same host.")
    ] = "",
) -> None:
    """Write a static site that plays the game in the browser, offline and with no server."""
    from tempfile import TemporaryDirectory

    from turnloom.front.scenes import VENUE
    from turnloom_sim.bundles.writing import write_bundle

    name = registry().game(game).name
    if pack:
        with TemporaryDirectory() as scratch:  # whatever would stop a player is refused now
            VENUE.require(name)(Path(scratch, "profile"), None, None, pack=pack).close()
    size, own = write_bundle(name, folder, pyodide, pack and pack.with_suffix(".lock"), id)
    if own:
        typer.echo(f"Packed these of yours: {', '.join(own)}")
    typer.echo(f"Wrote {size / 1e6:.1f} MB to {folder}. To try it: python -m http.server --bind 127.0.0.1 -d {folder}")
