"""`sim play`: a game for people, in the terminal or the browser."""

import sys
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from turnloom import UsageError
from turnloom.features import Sources, require
from turnloom.kit.options import Layout, Options, Pack, Setup, read_options
from turnloom.registry import registry
from turnloom_sim.commands.shared import Force, LogFile, Resume

if TYPE_CHECKING:
    from turnloom.front.scenes import Venue
    from turnloom_sim.play.web.site import Site


def play(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="With --web and none, a start page.")] = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Your opponents; or one for each seat. `human` is a person. Default: best."),
    ] = None,
    option: Options = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Deals the first game.")] = None,
    layout: Layout = None,
    setup: Setup = None,
    pack: Pack = None,
    log: LogFile = None,
    force: Force = False,
    resume: Resume = False,
    web: Annotated[bool, typer.Option("--web", help="Play in the browser.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65_535, metavar="P", help="For --web. 0 takes a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="For --web, from a terminal: open the page.")] = True,
    profile: Annotated[Path | None, typer.Option(metavar="FILE", help="Where a campaign is saved.")] = None,
    server: Annotated[str | None, typer.Option(metavar="URL", help="Sync a campaign, and play online.")] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="For a new account there.")] = None,
) -> None:
    """Play a game. One that has a campaign plays your saved profile, unless you choose a board, bot or log."""
    from turnloom_sim.play.saving import PlayLog
    from turnloom_sim.play.table import Table

    chosen = game and registry().game(game).name
    sources = Sources(layout, setup, pack)
    single = bool(bot or option or log or sources.given or seed is not None)
    if not chosen and (single or not web):
        raise UsageError(f"name a game ({', '.join(registry().games())}), or give --web alone for a start page")
    if resume and (force or not log):
        raise UsageError("give --resume or --force, not both" if log else "--resume needs --log")
    if chosen and (profile or server or name):
        require(chosen, "venue")
        if single:
            raise UsageError(
                "--profile, --server and --name are for the campaign, which takes no board, option, seed, bot or log"
            )

    def open_venue(wanted: str) -> "Venue":
        if single and wanted == chosen:
            boards = require(wanted, "levels")(sources) if sources.given else None
            saved = PlayLog(log, force, resume) if log else None
            return Table(wanted, read_options(option), bot or (), seed, saved, boards)
        if own := registry().feature(wanted, "venue"):
            venue: Venue = own(profile, server, name)
            return venue
        table = Table(wanted, {}, (), None)
        if web:
            table.press("new", {})
        return table

    if web:
        from turnloom_sim.play.web.site import Site

        with closing(Site(open_venue)) as site:
            _serve(site, chosen or "", port, browser and sys.stdout.isatty())
    elif chosen:
        from turnloom_sim.play.terminal import Terminal

        with closing(open_venue(chosen)) as venue:
            Terminal(venue).run()


def _serve(site: "Site", game: str, port: int, opening: bool) -> None:
    import webbrowser

    from turnloom_sim.play.web.server import Server

    with Server(site, port) as server, suppress(KeyboardInterrupt):
        if game:
            site.session(game)  # so that a fault shows here, and at once
        print(f"Playing at {server.url}/{game} (Ctrl-C stops it)", flush=True)
        if opening:
            Thread(target=webbrowser.open, args=(f"{server.url}/{game}",), daemon=True).start()
        server.serve_forever()
