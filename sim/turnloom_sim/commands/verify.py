"""`sim verify`."""

from pathlib import Path
from typing import Annotated

import typer

from turnloom.errors import printable
from turnloom.front.words import count
from turnloom.replays import MAX_WORK
from turnloom_sim.commands import options
from turnloom_sim.commands.printing import JsonList, show
from turnloom_sim.results import Failure


def verify(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="JSON Lines, or .gz.")],
    jobs: options.Jobs = None,
    engine: options.Engine = "auto",
    scheduler: options.Scheduler = None,
    max_work: options.MaxWork = MAX_WORK,
    json: options.Json = False,
) -> None:
    """Replay every record, and check all that it claims."""
    from turnloom_sim import api

    listed = JsonList()
    report = listed.append if json else _print_failure
    result = api.verify(
        logs, jobs or "auto", scheduler=scheduler, engine=engine, max_work=max_work, each_failure=report
    )
    if json:
        listed.print_within(result, "failures")
    elif result["failed"]:
        show(f"{result['failed']:,} of {count(result['games'], 'record')} failed.", style="red")
    else:
        show(f"{count(result['games'], 'record')} verified, {count(result['moves'], 'move')}.", style="green")
    raise typer.Exit(1 if result["failed"] else 0)


def _print_failure(failure: Failure) -> None:
    move = "" if failure["move"] is None else f" move {failure['move']}:"
    print(printable(f"{failure['file']}:{failure['line']}:{move} {failure['detail']} [{failure['reason']}]"))
