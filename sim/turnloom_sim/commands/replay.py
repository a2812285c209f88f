"""`sim replay`: show games move by move, as the referee sees them."""

from typing import Annotated, Any

import typer

import turnloom
from turnloom import Replay, UsageError, read_log, to_data
from turnloom.errors import printable
from turnloom.kit.options import Json, Log
from turnloom_sim.output import print_json


def replay(
    log: Log,
    line: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the record on this line.")] = None,
    json: Json = False,
) -> None:
    """Show each game of a log, move by move."""
    failed = found = False
    for each in read_log(log):
        if line in (None, each.number):
            result = turnloom.replay(each.text)
            found, failed = True, failed or result.error is not None
            if json:
                print_json({"line": each.number, **to_data(result)})
            else:
                print("\n".join(map(printable, _tell(f"{log}:{each.number}", result))), end="\n\n")
            if line:
                break
    if not found:
        raise UsageError(f"{log} has no record on line {line}")
    raise typer.Exit(1 if failed else 0)


def _tell(place: str, result: Replay) -> list[str]:
    record, lines = result.record, [place]
    if record:
        agents = f", played by {', '.join(record.agents)}" if record.agents else ""
        lines[0] += f"  {' '.join([record.game, _pairs(record.options)]).strip()}, seed {record.seed}{agents}"
    if result.state:
        steps = result.state.history
        width = max((len(str(step.move)) for step in steps), default=0)
        for number, step in enumerate(steps, 1):
            seat = f"seat {step.player}  " * (result.state.game.players > 1)
            lines.append(f"{number:5}  {seat}{step.move!s:{width}}  {_pairs(to_data(step.result))}".rstrip())
    if record and record.forfeit:
        lines.append(f"Seat {record.forfeit.player} forfeits: {record.forfeit.cause}")
    if result.outcome:
        lines.append(f"Outcome: {_pairs(to_data(result.outcome))}")
    if result.error:
        lines.append(f"FAILED: {result.error} [{result.error.reason}]")
    elif not result.outcome:
        lines.append("The game is not over.")
    return lines


def _pairs(data: Any) -> str:
    return " ".join(f"{key}={_plain(value)}" for key, value in data.items())


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return f"({_pairs(value)})"
    if isinstance(value, list):
        return f"[{', '.join(map(_plain, value))}]"
    return "-" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
