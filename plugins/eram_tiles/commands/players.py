"""`sim eram forecast`, `sim eram playtest` and `sim eram attempts`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from eram_tiles.commands.account import ProfileFile
from turnloom import UsageError, from_data
from turnloom.front.words import count
from turnloom.replays import MAX_WORK
from turnloom_sim.commands import options
from turnloom_sim.commands.printing import print_json, show, table

_MOST_SHOWN = 20

Population = Annotated[Path | None, typer.Option(metavar="FILE", help="Who plays: see --save-population.")]
SavePopulation = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the population, as TOML.")]
Playouts = Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="Games played of each level.")]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page of charts.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each level.")]


def forecast(
    players: Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="How many begin.")] = 10_000,
    levels: options.LevelRanges = None,
    pack: options.Pack = None,
    layout: options.Layout = None,
    option: options.Options = None,
    population: Population = None,
    tools: Annotated[
        list[str] | None, typer.Option(metavar="KEY=N", help="The first undos, hints or shuffles; or `every`.")
    ] = None,
    against_tools: Annotated[list[str] | None, typer.Option(metavar="KEY=N", help="Compare with these.")] = None,
    against_pack: Annotated[Path | None, typer.Option(metavar="FILE", help="Compare with this pack.")] = None,
    playouts: Playouts = 400,
    html: Html = None,
    csv: Csv = None,
    save_population: SavePopulation = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    engine: options.Engine = "auto",
    json: options.Json = False,
) -> None:
    """Send simulated players through the campaign: who reaches each level, and where they quit."""
    from eram_tiles.design.players import api

    result = api.forecast(
        players, tools=options.read_options(tools), against_tools=options.read_options(against_tools),
        against_pack=against_pack, levels=levels, pack=pack, layout=layout, options=options.read_options(option),
        population=population, playouts=playouts, html=html, csv=csv, save_population=save_population, seed=seed,
        jobs=jobs or "auto", scheduler=scheduler, engine=engine,
    )  # fmt: skip
    print_json(result) if json else _show_forecast(result)


def playtest(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="As `sim eram attempts` writes them.")],
    levels: options.LevelRanges = None,
    pack: options.Pack = None,
    layout: options.Layout = None,
    option: options.Options = None,
    population: Population = None,
    playouts: Playouts = 400,
    html: Html = None,
    csv: Csv = None,
    save_population: SavePopulation = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    engine: options.Engine = "auto",
    max_work: options.MaxWork = MAX_WORK,
    json: options.Json = False,
) -> None:
    """Fit the simulated players to real ones' logs, and set each level's pass rate beside the prediction."""
    from eram_tiles.design.players import api

    result = api.playtest(
        logs, max_work=max_work, levels=levels, pack=pack, layout=layout, options=options.read_options(option),
        population=population, playouts=playouts, html=html, csv=csv, save_population=save_population, seed=seed,
        jobs=jobs or "auto", scheduler=scheduler, engine=engine,
    )  # fmt: skip
    print_json(result) if json else _show_playtest(result, save_population)
    raise typer.Exit(1 if result["failed"] else 0)


def attempts(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="The file to write; .gz compresses.")],
    file: ProfileFile = None,
    force: options.Force = False,
) -> None:
    """Write your attempts, lost ones too, to a log that you can give to a designer. Nothing is sent."""
    from eram_tiles.progress import Profile
    from turnloom_sim.files import check_output
    from turnloom_sim.logs.writing import LogFile, LogWriter

    if file and not file.exists():
        raise UsageError(f"there is no profile at {file}")
    with Profile(file) as profile:
        lines = [each.to_json() for each in profile.attempts.records()]
    if not lines:
        raise UsageError(f"{profile.path} has no finished attempt yet")
    check_output(log, [profile.path])
    if log.exists() and not force:
        raise UsageError(f"{log} exists: add --force to replace it")
    with LogWriter(LogFile(log, force, resume=False)) as writer:
        for line in lines:
            writer.write(line)
    show(f"{log} has {count(len(lines), 'attempt')}: the moves, the time taken, and a random id in place of a name.")


def _show_forecast(result: Mapping[str, Any]) -> None:
    from eram_tiles.design.players import population, tables

    cases = [case for case in (result, result["against"]) if case]
    for name, case in zip("AB", cases, strict=False):
        heading = f"{case['title']}, {count(result['players'], 'player')}, seed {result['seed']}"
        show(f"{name}: {heading}" if cases[1:] else heading, style="bold")
        show(f"Tools: {from_data(case['tools'], population.Economy)}.", "")
        _show_rows(tables.blocks_of(case["levels"]))
        show(*tables.tell_churn(case), "")
    if result["difference"]:
        show(tables.tell_difference(result["difference"]), style="bold")
    show(tables.basis(from_data(result["population"], population.Population)), style="yellow")


def _show_playtest(result: Mapping[str, Any], saved: Path | None) -> None:
    from eram_tiles.design.players.tables import flagged, tell_fit

    rows = result["levels"]
    played, odd = [row for row in rows if row["attempts"]], flagged(rows)
    shown = {
        row["level"] for row in [*odd, *sorted(played, key=lambda row: -row["attempts"])][: len(odd) + _MOST_SHOWN]
    }
    show(f"{result['title']}, seed {result['seed']}", "", style="bold")
    _show_rows([_compared(row) for row in rows if row["level"] in shown or len(rows) <= _MOST_SHOWN])
    named = f" by {count(result['players'], 'player')}" * bool(result["players"])
    show(
        f"{count(result['attempts'], 'attempt')}{named}, at {count(len(played), 'level')}. Intervals are 95%.",
        *tell_fit(result),
        f"{saved} is for `sim eram forecast --population`." if saved else "--save-population FILE keeps the fit.",
    )
    if len(rows) > _MOST_SHOWN and len(shown) < len(rows):
        hardest = sorted([row for row in rows if not row["attempts"]], key=lambda row: row["predicted"])[:5]
        said = ", ".join(f"{row['level']} ({row['predicted']:.0%})" for row in hardest)
        show(*[f"Of the levels that nobody has played, the hardest should be {said}."] * bool(said))
        show("--html, --csv and --json have every level.")
    verdict = f"{count(len(odd), 'level')} differ{'s' * (len(odd) == 1)}" if odd else "No level differs"
    show(f"{verdict} from the prediction by more than chance.", style="yellow" if odd else None)
    for number, why in (
        (result["repeated"], "given twice"),
        (result["elsewhere"], "on other boards, or under other rules"),
    ):
        show(*[f"Left out: {count(number, 'attempt')} {why}."] * bool(number), style="yellow")
    lines = [f"  {each['file']}:{each['line']}: {each['detail']}" for each in result["failures"]]
    show(*[f"Left out: {count(len(lines), 'bad line')}.", *lines[:_MOST_SHOWN]] if lines else [], style="red")


def _compared(row: Mapping[str, Any]) -> dict[str, str]:
    return {
        "Level": str(row["level"]),
        "Won": f"{row['won']:,} of {row['attempts']:,}" if row["attempts"] else "-",
        "Observed": "{observed:.0%} ({low:.0%} to {high:.0%})".format(**row) if row["attempts"] else "-",
        "Predicted": "{predicted:.0%} ({predicted_low:.0%} to {predicted_high:.0%})".format(**row),
        "Flags": ", ".join(row["flags"]),
    }


def _show_rows(rows: Sequence[Mapping[str, str]]) -> None:
    shown = table(*rows[0], right=list(rows[0])[1])
    for row in rows:
        shown.add_row(*row.values())
    show(shown, "")
