"""`sim run`: its options, and whether they make sense together."""

from pathlib import Path
from typing import Annotated, Any

import typer

import turnloom
from turnloom import Game, UsageError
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
    read_levels,
    read_options,
)
from turnloom.registry import registry
from turnloom.rng import choose_seed

_PLAYOUTS = 200
_GAMES = 100
_MAX_REPORTED = 5000


def run(
    game: Annotated[str, typer.Argument(metavar="GAME", help="See `sim games`.")],
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="One per seat, or one for all: a name, module:Class or file.py:Class."
        ),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            min=1, max=10**9, metavar="N", help=f"Games per level. Default: 1, or {_GAMES} without --levels."
        ),
    ] = None,
    every_deal: Annotated[bool, typer.Option("--all", help="Play each possible secret once.")] = False,
    option: Options = None,
    levels: LevelRanges = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeats a run. Default: drawn and printed.")
    ] = None,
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
    log: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the games or certificates; .gz compresses."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing log.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the log.")] = False,
) -> None:
    """Play many games with bots; or without --bot, validate a game's levels."""
    from turnloom_sim import log_writer, runs
    from turnloom_sim.schedule import Schedule

    options, sources = read_options(option), Sources(layout, setup, pack)
    loaded = turnloom.load(game, **options)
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
    _refuse(resume and not log, "--resume needs --log")
    _refuse(
        resume and bool(log and log.exists() and not log.is_file()), f"cannot resume {log}: not a plain file"
    )
    _refuse(resume and force, "give --resume or --force, not both")

    chosen, campaign = _choose_levels(loaded, options, levels), None
    if validating or sources.given:
        campaign = require(loaded.name, "levels")(sources)
        if not chosen and (validating or pack or layout):
            chosen = Levels((range(1, campaign.length + 1),))
        if chosen:
            campaign.setup(turnloom.load(game, **{**options, "level": chosen.last}), 0)
    if html and chosen:
        _check_report(html, log, force, len(chosen))
    if seed is None and log and resume:
        seed = log_writer.run_seed(log)
    games_each = games or (1 if validating or levels or pack or layout else _GAMES)
    if every_deal:
        games_each, _ = require(loaded.name, "deals")(loaded)
    schedule = Schedule(
        loaded.name, options, choose_seed(seed), chosen, games_each, sources, campaign, every_deal
    )
    output = runs.Output(log, force, resume, json)
    if validating:
        failed = runs.validate_all(schedule, _PLAYOUTS if playouts is None else playouts, html, jobs, output)
    else:
        failed = runs.play_all(schedule, _seat(loaded, bot), jobs, output)
    raise typer.Exit(1 if failed else 0)


def _refuse(wrong: bool, message: str) -> None:
    if wrong:
        raise UsageError(message)


def _choose_levels(game: Game, options: dict[str, Any], text: str | None) -> Levels | None:
    """The levels of --levels, or of a numbered `-o level`, which leaves the options."""
    if text is None:
        return read_levels(str(options.pop("level"))) if type(options.get("level")) is int else None
    _refuse("level" in options, "give --levels or -o level, not both")
    _refuse(type(getattr(game.options, "level", None)) is not int, f"{game.name} has no numbered levels")
    levels = read_levels(text)
    turnloom.load(game.name, **options, level=levels.last)
    return levels


def _seat(game: Game, bots: list[str] | None) -> tuple[str, ...]:
    bots = bots or ["best" if "best" in registry().bots(game.name) else "random"]
    _refuse(
        len(bots) not in (1, game.players),
        f"{game.name} has {game.players} seat(s), but {len(bots)} bots are named",
    )
    return tuple(bots * game.players if len(bots) == 1 else bots)


def _check_report(html: Path, log: Path | None, force: bool, levels: int) -> None:
    """Refuse now, and not after the work."""
    _refuse(levels > _MAX_REPORTED, f"a report holds at most {_MAX_REPORTED:,} levels, not {levels:,}")
    _refuse(
        html.is_dir() or not html.parent.is_dir(),
        f"cannot write {html}: it is a folder, or its folder is missing",
    )
    _refuse(log is not None and html.resolve() == log.resolve(), "--html and --log name the same file")
    foreign = html.exists() and html.suffix.lower() not in (".html", ".htm")
    _refuse(foreign and not force, f"{html} exists and is not named as a web page: replace it with --force")
