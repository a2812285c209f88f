"""`sim tournament` and `sim compare`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from turnloom_sim.commands import options, summaries
from turnloom_sim.commands.printing import print_json

Deals = Annotated[
    int | None, typer.Option(min=1, max=10**9, metavar="N", help="Deals, per level. Default: 100, or 1 with --levels.")
]


def tournament(
    game: options.Game,
    bot: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Two or more. Default: the game's own.")] = None,
    against: Annotated[str | None, typer.Option(metavar="BOT", help="Each other bot meets only this one.")] = None,
    games: Deals = None,
    option: options.Options = None,
    levels: options.LevelRanges = None,
    layout: options.Layout = None,
    pack: options.Pack = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    engine: options.Engine = "auto",
    scheduler: options.Scheduler = None,
    move_time: options.MoveTime = None,
    isolate: options.Isolate = False,
    retries: options.Retries = 0,
    openings: options.Openings = None,
    think_times: options.ThinkTimes = False,
    json: options.Json = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the standings for a spreadsheet.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page with plots.")] = None,
    log: options.LogFile = None,
    force: options.Force = False,
    resume: options.Resume = False,
) -> None:
    """Rank bots: every pairing plays the same deals, with seats rotated."""
    from turnloom_sim import api

    with redirect_stdout(sys.stderr):
        result = api.tournament(
            game, bot, games, against=against, csv=csv, html=html,
            options=options.read_options(option), levels=levels, layout=layout,
            pack=pack, seed=seed, move_time=move_time, isolate=isolate, crash_safe=True, log=log, force=force,
            resume=resume, jobs=jobs or "auto", scheduler=scheduler, engine=engine,
            retries=retries, openings=openings, think_times=think_times,
        )  # fmt: skip
    print_json(result) if json else summaries.show_tournament(result)
    raise typer.Exit(1 if result["failed"] else 0)


def compare(
    game: options.Game,
    a: Annotated[str, typer.Argument(metavar="A", help="The challenger.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The bot to beat.")],
    nelo0: Annotated[float | None, typer.Option(metavar="ELO", help="No gain, in normalised Elo. Default: 0.")] = None,
    nelo1: Annotated[float | None, typer.Option(metavar="ELO", help="A gain, in normalised Elo. Default: 20.")] = None,
    elo0: Annotated[float | None, typer.Option(metavar="ELO", help="As --nelo0, but in logistic Elo.")] = None,
    elo1: Annotated[float | None, typer.Option(metavar="ELO", help="As --nelo1, but in logistic Elo.")] = None,
    error: Annotated[float, typer.Option(metavar="RATE", help="Of each kind of wrong verdict.")] = 0.05,
    games: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="Give up after N deals.")] = 100_000,
    option: options.Options = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    engine: options.Engine = "auto",
    scheduler: options.Scheduler = None,
    move_time: options.MoveTime = None,
    isolate: options.Isolate = False,
    retries: options.Retries = 0,
    openings: options.Openings = None,
    think_times: options.ThinkTimes = False,
    json: options.Json = False,
    log: options.LogFile = None,
    force: options.Force = False,
    resume: options.Resume = False,
) -> None:
    """Test whether bot A beats bot B, and stop as soon as the games decide it."""
    from turnloom_sim import api

    with redirect_stdout(sys.stderr):
        result = api.compare(
            game, a, b, games, elo0, elo1, error, nelo0=nelo0, nelo1=nelo1, options=options.read_options(option),
            seed=seed, move_time=move_time, isolate=isolate, crash_safe=True, log=log, force=force, resume=resume,
            jobs=jobs or "auto", scheduler=scheduler, engine=engine,
            retries=retries, openings=openings, think_times=think_times,
        )  # fmt: skip
    print_json(result) if json else summaries.show_comparison(result)
    raise typer.Exit(1 if result["failed"] else 0)
