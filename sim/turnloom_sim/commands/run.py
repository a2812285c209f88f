"""`sim run`."""

import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from turnloom import UsageError
from turnloom.registry import registry
from turnloom_sim.commands import options, summaries
from turnloom_sim.commands.printing import JsonList, guarding_stdout
from turnloom_sim.features import LEVELS

Bots = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME", help="One per seat, or one for all: a name, module:Name, file.py:Name or cmd:COMMAND."
    ),
]
Games = Annotated[
    int | None,
    typer.Option(min=1, max=10**9, metavar="N", help="Games per level. Default: 1, or 100 without --levels."),
]
Only = Annotated[int | None, typer.Option(min=0, max=10**15, metavar="INDEX", help="Play just this game of the run.")]
Playouts = Annotated[
    int | None,
    typer.Option(min=0, max=10**6, metavar="N", help="Games per level for its win rate; 0 skips that. Default: 200."),
]


def run(
    game: options.Game,
    bot: Bots = None,
    games: Games = None,
    every_deal: Annotated[bool, typer.Option("--all", help="Play each possible secret once.")] = False,
    option: options.Options = None,
    levels: options.LevelRanges = None,
    seed: options.Seed = None,
    only: Only = None,
    scheduler: options.Scheduler = None,
    move_time: options.MoveTime = None,
    isolate: options.Isolate = False,
    retries: options.Retries = 0,
    openings: options.Openings = None,
    think_times: options.ThinkTimes = False,
    jobs: options.Jobs = None,
    engine: options.Engine = "auto",
    json: options.Json = False,
    playouts: Playouts = None,
    tolerance: Annotated[
        float | None, typer.Option(metavar="T", help="How far from its target a level may be. Default: 0.15.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 on any flag, and play more where it is close.")
    ] = False,
    spread: Annotated[
        bool, typer.Option("--spread", help="Also play each level as a novice, a casual player and an expert.")
    ] = False,
    layout: options.Layout = None,
    setup: options.Setup = None,
    pack: options.Pack = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a visual report.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each level.")] = None,
    log: options.LogFile = None,
    force: options.Force = False,
    resume: options.Resume = False,
) -> None:
    """Play many games with bots; or without --bot, validate a game's levels."""
    from turnloom_sim import api

    began = time.perf_counter()
    settings = api.Settings(
        options=options.read_options(option), levels=levels, layout=layout, setup=setup, pack=pack, seed=seed,
        only=only, move_time=move_time, isolate=isolate, crash_safe=True, log=log, force=force, resume=resume,
        jobs=jobs or "auto", scheduler=scheduler, engine=engine,
        retries=retries, openings=openings, think_times=think_times,
    )  # fmt: skip
    if bot or LEVELS.name not in registry().features(game):
        if playouts is not None or tolerance is not None or strict or spread or html:
            raise UsageError("--playouts, --tolerance, --strict, --spread and --html validate levels, without --bot")
        listed = JsonList()
        with redirect_stdout(sys.stderr) if only is None else guarding_stdout():
            played = api.run(
                game,
                bot,
                games,
                every_deal=every_deal,
                csv=csv,
                each_level=lambda row: listed.append(row) if json else None,
                **settings,
            )
        listed.print_within(played, "levels") if json else summaries.show_run(played, time.perf_counter() - began)
        raise typer.Exit(1 if played["failed"] else 0)
    if games is not None or every_deal:
        raise UsageError(f"{'--all' if every_deal else '--games'} needs --bot; to validate levels, use --playouts")
    listed, playouts = JsonList(), api.PLAYOUTS if playouts is None else playouts
    checked = api.validate(
        game,
        playouts=playouts,
        tolerance=api.TOLERANCE if tolerance is None else tolerance,
        strict=strict,
        spread=spread,
        html=html,
        csv=csv,
        each_level=lambda level: listed.append(level.to_data()) if json else None,
        **settings,
    )
    listed.print_within(checked, "levels") if json else summaries.show_validation(checked, time.perf_counter() - began)
    raise typer.Exit(1 if checked["failed"] or (strict and checked["summary"]["flags"]) else 0)
