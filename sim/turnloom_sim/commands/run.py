"""`sim run`: its options, and whether they make sense together."""

import time
from pathlib import Path
from typing import Annotated

import typer

import turnloom
from turnloom import UsageError
from turnloom.features import Sources, require
from turnloom.kit.options import (
    Jobs,
    Json,
    Layout,
    LevelRanges,
    Levels,
    Options,
    Pack,
    Setup,
    read_options,
)
from turnloom.registry import registry
from turnloom_sim.commands.shared import (
    Force,
    Game,
    Isolate,
    LogFile,
    MoveTime,
    Resume,
    Scheduler,
    Seed,
    check_report,
)
from turnloom_sim.output import print_json

_PLAYOUTS = 200
_GAMES = 100
_MAX_REPORTED = 5000


def run(
    game: Game,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="One per seat, or one for all: a name, module:Class, file.py:Class or cmd:COMMAND.",
        ),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, metavar="N", help=f"Games per level. Default: 1, or {_GAMES} without --levels."),
    ] = None,
    every_deal: Annotated[bool, typer.Option("--all", help="Play each possible secret once.")] = False,
    option: Options = None,
    levels: LevelRanges = None,
    seed: Seed = None,
    only: Annotated[
        int | None, typer.Option(min=0, max=10**15, metavar="INDEX", help="Play just this game of the run.")
    ] = None,
    scheduler: Scheduler = None,
    move_time: MoveTime = None,
    isolate: Isolate = False,
    jobs: Jobs = None,
    json: Json = False,
    playouts: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=10**6,
            metavar="N",
            help=f"Games per level for its win rate; 0 skips that. Default: {_PLAYOUTS}.",
        ),
    ] = None,
    layout: Layout = None,
    setup: Setup = None,
    pack: Pack = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a visual report.")] = None,
    log: LogFile = None,
    force: Force = False,
    resume: Resume = False,
) -> None:
    """Play many games with bots; or without --bot, validate a game's levels."""
    from turnloom_sim import runs, screens
    from turnloom_sim.bots.seating import Seating
    from turnloom_sim.cluster import workers_for
    from turnloom_sim.schedule import Schedule, choose_levels, lineup

    began, options, sources = time.perf_counter(), read_options(option), Sources(layout, setup, pack)
    loaded, output = turnloom.load(game, **options), runs.Output(log, force, resume)
    validating = not bot and "levels" in registry().features(loaded.name)
    _refuse(validating and games is not None, "--games needs --bot; to validate levels, use --playouts")
    _refuse(
        not validating and (playouts is not None or bool(html)),
        "--playouts and --html validate levels, without --bot",
    )
    _refuse(
        every_deal and bool(games or levels),
        "--all plays each secret once, so it takes no --games or --levels",
    )
    check_report(html, (".html", ".htm"), log)

    chosen, campaign = choose_levels(loaded, options, levels), None
    if validating or sources.given:
        campaign = require(loaded.name, "levels")(sources)
        if not chosen and (validating or pack or layout):
            chosen = Levels((range(1, campaign.length + 1),))
        if chosen:
            campaign.setup(turnloom.load(game, **{**options, "level": chosen.last}), 0)
    _refuse(
        bool(html and chosen and len(chosen) > _MAX_REPORTED),
        f"a report holds at most {_MAX_REPORTED:,} levels",
    )
    deals_each = games or (1 if validating or levels or pack or layout else _GAMES)
    if every_deal:
        deals_each, _ = require(loaded.name, "deals")(loaded)
    schedule = Schedule(
        game=loaded.name, options=options, seed=output.choose_seed(seed), deals_each=deals_each, levels=chosen,
        lineups=((),) if validating else (lineup(loaded, bot),), seating=Seating(move_time, isolate),
        sources=sources, campaign=campaign, every_deal=every_deal, only=only,
    )  # fmt: skip
    _refuse(next(schedule.slots(), None) is None, f"this run has no game {only}")
    with workers_for(1 if only is not None else jobs, scheduler) as workers:
        if validating:
            count = _PLAYOUTS if playouts is None else playouts
            failed = runs.validate_all(schedule, count, html, workers if jobs or scheduler else None, output, json)
            raise typer.Exit(1 if failed else 0)
        tally = runs.play_all(schedule, workers, output)
    if json:
        print_json({"game": schedule.game, "seed": schedule.seed, **tally.data()})
    else:
        screens.show_play(schedule, tally, time.perf_counter() - began)
    raise typer.Exit(1 if tally.failed else 0)


def _refuse(wrong: bool, message: str) -> None:
    if wrong:
        raise UsageError(message)
