"""`sim dataset`."""

from pathlib import Path
from typing import Annotated

import typer

from turnloom.front.words import count
from turnloom.replays import MAX_WORK
from turnloom_sim.commands import options
from turnloom_sim.commands.printing import print_json, show

_MOST_SHOWN = 20


def dataset(
    log: options.Log,
    out: Annotated[Path, typer.Argument(metavar="OUT.npz")],
    bot: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Keep only this bot's moves.")] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    max_work: options.MaxWork = MAX_WORK,
    json: options.Json = False,
) -> None:
    """Turn a log into arrays for imitation learning, with a row for each decision."""
    from turnloom_sim import api

    result = api.dataset(log, out, bot or (), max_work=max_work, jobs=jobs or "auto", scheduler=scheduler)
    if json:
        print_json(result)
    else:
        show(f"{out} has {count(result['rows'], 'row')}, from {count(result['games'], 'game')}.")
        for number, what in ((result["unfinished"], "unfinished game"), (result["failed"], "bad line")):
            show(*[f"Left out: {count(number, what)}."] * bool(number), style="yellow")
        show(*[f"  {each['file']}:{each['line']}: {each['detail']}" for each in result["failures"][:_MOST_SHOWN]])
    raise typer.Exit(1 if result["failed"] else 0)
