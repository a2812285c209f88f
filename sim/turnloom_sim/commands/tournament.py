"""`sim tournament` and `sim compare`."""

from pathlib import Path
from typing import Annotated

import typer

from turnloom.kit.options import Jobs, Json, Layout, LevelRanges, Options, read_options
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
from turnloom_sim.output import count, print_json, show


def tournament(
    game: Game,
    bot: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Two or more. Default: the game's own.")] = None,
    games: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, metavar="N", help="Deals, per level. Default: 100, or 1 with --levels."),
    ] = None,
    option: Options = None,
    levels: LevelRanges = None,
    layout: Layout = None,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    move_time: MoveTime = None,
    isolate: Isolate = False,
    json: Json = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the standings for a spreadsheet.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page with plots.")] = None,
    log: LogFile = None,
    force: Force = False,
    resume: Resume = False,
) -> None:
    """Rank bots: every pairing plays the same deals, with seats rotated."""
    from turnloom_sim import api, screens
    from turnloom_sim.cluster import workers_for
    from turnloom_sim.tournaments import reports

    check_report(csv, (".csv",), log)
    check_report(html, (".html", ".htm"), log)
    samples: list[str] = []
    with workers_for(jobs, scheduler) as workers:
        data = api.tournament(
            game, bot, games or (1 if levels else 100), samples, options=read_options(option), levels=levels,
            layout=layout, seed=seed, move_time=move_time, isolate=isolate, log=log, force=force, resume=resume,
            **workers._asdict(),
        )  # fmt: skip
    if json:
        print_json(data)
    else:
        reports.show_standings(data)
        screens.show_faults(data)
    if csv:
        reports.write_csv(data, csv)
    if html:
        reports.write_html(data, samples, html)
    raise typer.Exit(1 if data["failed"] else 0)


def compare(
    game: Game,
    a: Annotated[str, typer.Argument(metavar="A", help="The challenger.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The bot to beat.")],
    elo0: Annotated[float, typer.Option(metavar="ELO", help="A lead that counts as no gain.")] = 0,
    elo1: Annotated[float, typer.Option(metavar="ELO", help="A lead that counts as a gain.")] = 20,
    error: Annotated[float, typer.Option(metavar="RATE", help="Of each kind of wrong verdict.")] = 0.05,
    games: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="Give up after N deals.")] = 100_000,
    option: Options = None,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    move_time: MoveTime = None,
    isolate: Isolate = False,
    json: Json = False,
    log: LogFile = None,
    force: Force = False,
) -> None:
    """Test whether bot A beats bot B, and stop as soon as the games decide it."""
    from turnloom_sim import api, screens
    from turnloom_sim.cluster import workers_for

    with workers_for(jobs, scheduler) as workers:
        data = api.compare(
            game, a, b, games, elo0, elo1, error, options=read_options(option), seed=seed,
            move_time=move_time, isolate=isolate, log=log, force=force, **workers._asdict(),
        )  # fmt: skip
    if json:
        print_json(data)
    else:
        verdicts = {
            "better": f"{a} beats {b}: a lead of {elo1:g} Elo fits the games better than one of {elo0:g}.",
            "not-better": f"{a} is no gain on {b}: a lead of {elo0:g} Elo fits the games better than one of {elo1:g}.",
            "undecided": "Undecided: allow more --games, or set --elo0 and --elo1 further apart.",
        }
        show(data["title"], verdicts[data["verdict"]], style="bold")
        show(
            f"{count(data['games'], 'game')} on {count(data['deals'], 'deal')}; its share is {data['share']:.1%}.",
            f"The log-likelihood ratio is {data['ratio']:+.2f}; it decides at ±{data['bound']:.2f}.",
        )
        screens.show_faults(data)
    raise typer.Exit(1 if data["failed"] else 0)
