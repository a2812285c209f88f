"""`sim play`: a game for people, in the terminal or the browser."""

import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from turnloom import UsageError
from turnloom.front.scenes import VENUE, Venue
from turnloom.registry import registry
from turnloom_sim.commands.options import Force, Layout, LogFile, Options, Pack, Resume, Setup, read_options
from turnloom_sim.features import LEVELS, Sources

if TYPE_CHECKING:
    from turnloom_sim.frontends.web.site import Site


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
    from turnloom_sim.bots.seating import Seating
    from turnloom_sim.frontends.local_venue import LocalVenue
    from turnloom_sim.logs import play_log, writing
    from turnloom_sim.runner.planning import check_outputs

    chosen, sources = game and registry().game(game).name, Sources(layout, setup, pack)
    single = bool(bot or option or log or layout or setup or seed is not None)
    # A pack is a saved campaign once it is locked.
    single |= bool(pack and not (profile or server or name or pack.with_suffix(".lock").exists()))
    if not chosen and (single or pack or not web):
        raise UsageError(f"name a game ({', '.join(registry().games())}), or give --web alone for a start page")
    file = writing.LogFile.of(log, force, resume)
    if chosen and (profile or server or name or (pack and not single)):
        VENUE.require(chosen)
        if single:
            raise UsageError(
                "--profile, --server and --name are for the campaign, which takes no board, option, seed, bot or log"
            )
    boards = LEVELS.require(chosen)(sources) if chosen and sources.given and single else None
    check_outputs([(log, ())], sources, boards, bot or ())

    def open_venue(wanted: str) -> Venue:
        if single and wanted == chosen:
            kept = play_log.PlayLog(file) if file else None
            return LocalVenue(wanted, read_options(option), bot or (), seed, kept, boards, seating.agents)
        if own := VENUE.find(wanted):
            return own(profile, server, name, **({"pack": pack} if pack and wanted == chosen else {}))
        venue = LocalVenue(wanted, {}, (), None, make_bots=seating.agents)
        if web:
            venue.press("new", {})
        return venue

    with file.claim() if file else ExitStack(), Seating() as seating:
        if web:
            from turnloom_sim.frontends.web.site import Site

            with closing(Site(open_venue)) as site:
                _serve(site, chosen or "", port, browser and sys.stdout.isatty())
        elif chosen:
            from turnloom_sim.frontends.terminal import Terminal

            with closing(open_venue(chosen)) as venue:
                Terminal(venue).run()


def _serve(site: Site, game: str, port: int, opening: bool) -> None:
    import webbrowser

    from turnloom_sim.frontends.web.server import Server

    with Server(site, port) as server, suppress(KeyboardInterrupt):
        if game:
            site.session(game)  # so that a fault shows here, and at once
        print(f"Playing at {server.url}/{game} (Ctrl-C stops it)", flush=True)
        if opening:
            Thread(target=webbrowser.open, args=(f"{server.url}/{game}",), daemon=True).start()
        server.serve_forever()
