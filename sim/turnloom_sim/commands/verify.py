"""`sim verify`: check every record of some logs."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from turnloom import read_log
from turnloom.errors import printable
from turnloom.kit.options import Jobs, Json
from turnloom_sim.output import JsonList, count, show
from turnloom_sim.verifying import Failure, check_line, is_long


def verify(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="JSON Lines, or .gz.")],
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Replay every record, and check all that it claims."""
    from turnloom.kit.parallel import jobs_for_logs, parallel_map
    from turnloom.kit.progress import track

    for log in logs:
        if log.is_file() or not log.exists():  # a pipe can be read only once
            next(read_log(log))
    lines = ((printable(str(log)), line) for log in logs for line in read_log(log))
    jobs = jobs or jobs_for_logs(logs, 30)
    games = moves = failed = 0
    failures = JsonList()
    for result in track(parallel_map(partial(check_line, is_long(logs)), lines, jobs), "verifying"):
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
