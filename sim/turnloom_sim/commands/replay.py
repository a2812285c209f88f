"""`sim replay`: show games move by move, as the referee sees them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import turnloom
from turnloom import Replay, UsageError, portable, read_log, to_data
from turnloom.errors import printable
from turnloom.front.drawing import pairs
from turnloom.kit.options import Json, Log
from turnloom.kit.progress import track
from turnloom_sim.commands.shared import check_report
from turnloom_sim.output import print_json


def replay(
    log: Log,
    line: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the record on this line.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page that steps through them.")] = None,
    json: Json = False,
) -> None:
    """Show each game of a log, move by move."""
    from turnloom_sim.verifying import Failure, check_line, is_long
    from turnloom_sim.viewer import Viewer

    check_report(html, (".html", ".htm"), log)
    failed, found, viewer = False, 0, Viewer()
    portable.in_bulk = long = not line and is_long([log])
    for each in track(read_log(log), "replaying") if html else read_log(log):
        if line not in (None, each.number):
            continue
        found += 1
        # Once the page is full, only a failure needs more than a quick check.
        may_pass = html and not json and viewer.is_full and '"forfeit"' not in each.text
        if may_pass and not isinstance(check_line(long, ("", each)), Failure):
            continue
        result = turnloom.replay(each.text)
        failed |= result.error is not None
        if html:
            viewer.add(f"Line {each.number}", result)
        if json:
            print_json({"line": each.number, **to_data(result)})
        elif not html:
            print("\n".join(map(printable, _tell(f"{log}:{each.number}", result))), end="\n\n")
        if line:
            break
    if not found:
        raise UsageError(f"{log} has no record on line {line}")
    if html:
        shown = f"{len(viewer.games):,} of {found:,} games"
        viewer.write(html, log.name, shown)
        rest = "; --line N picks another" * (len(viewer.games) < found)
        print(printable(f"{html} shows {shown}{rest}"), file=sys.stderr if json else None)
    raise typer.Exit(1 if failed else 0)


def _tell(place: str, result: Replay) -> list[str]:
    record, lines = result.record, [place]
    if record:
        agents = f", played by {', '.join(record.agents)}" if record.agents else ""
        lines[0] += f"  {' '.join([record.game, pairs(record.options)]).strip()}, seed {record.seed}{agents}"
    if result.state:
        steps = result.state.history
        width = max((len(str(step.move)) for step in steps), default=0)
        for number, step in enumerate(steps, 1):
            seat = f"seat {step.player}  " * (result.state.game.players > 1)
            lines.append(f"{number:5}  {seat}{step.move!s:{width}}  {pairs(to_data(step.result))}".rstrip())
    if record and record.forfeit:
        lines.append(f"Seat {record.forfeit.player} forfeits: {record.forfeit.cause}")
    if result.outcome:
        lines.append(f"Outcome: {pairs(to_data(result.outcome))}")
    if result.error:
        lines.append(f"FAILED: {result.error} [{result.error.reason}]")
    elif not result.outcome:
        lines.append("The game is not over.")
    return lines
