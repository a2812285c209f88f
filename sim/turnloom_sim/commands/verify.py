"""`sim verify`: check every record of some logs."""

from pathlib import Path
from typing import Annotated

import typer

from turnloom.errors import printable
from turnloom.kit.options import Jobs, Json
from turnloom_sim.commands.shared import Scheduler
from turnloom_sim.output import JsonList, count, show


def verify(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="JSON Lines, or .gz.")],
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Replay every record, and check all that it claims."""
    from turnloom.kit.parallel import jobs_for_logs
    from turnloom_sim.cluster import workers_for
    from turnloom_sim.verifying import Failure, check_logs

    games = moves = failed = 0
    failures = JsonList()
    with workers_for(jobs or (None if scheduler else jobs_for_logs(logs, 30)), scheduler) as workers:
        for result in check_logs(logs, workers):
            games += 1
            if isinstance(result, Failure):
                failed += 1
                failures.append(result._asdict()) if json else print(printable(str(result)))
            else:
                moves += result
    if json:
        failures.print_within({"games": games, "moves": moves, "failed": failed}, "failures")
    elif failed:
        show(f"{failed:,} of {count(games, 'record')} failed.", style="red")
    else:
        show(f"{count(games, 'record')} verified, {count(moves, 'move')}.", style="green")
    raise typer.Exit(1 if failed else 0)
