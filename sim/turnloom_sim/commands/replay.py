"""`sim replay`: show games move by move, as the referee sees them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import turnloom
from turnloom import Replay, UsageError, read_log, to_data
from turnloom.errors import printable
from turnloom.front.words import format_pairs
from turnloom.replays import MAX_WORK
from turnloom_sim.commands import options
from turnloom_sim.commands.printing import print_json
from turnloom_sim.files import HTML, check_output
from turnloom_sim.workers.progress import track


def replay(
    log: options.Log,
    line: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the record on this line.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page that steps through them.")] = None,
    engine: options.Engine = "auto",
    max_work: options.MaxWork = MAX_WORK,
    json: options.Json = False,
) -> None:
    """Show each game of a log, move by move."""
    from turnloom.portable import wants_compiled
    from turnloom_sim.frontends.viewer import Viewer
    from turnloom_sim.logs.verifying import check_line, megabytes
    from turnloom_sim.runner.thresholds import COMPILE_FROM_MEGABYTES

    if html:
        check_output(html, [log], HTML)
    failed, first_failure, forfeits, found, viewer = 0, "", 0, 0, Viewer()
    compiled = wants_compiled(engine, not line and megabytes([log]) >= COMPILE_FROM_MEGABYTES)
    for each in track(read_log(log), "replaying") if html else read_log(log):
        if line not in (None, each.number):
            continue
        found += 1
        # Once the page is full, only a failure needs more than a quick check.
        may_pass = html and not json and viewer.is_full and '"forfeit"' not in each.text
        if may_pass and isinstance(check_line(compiled, max_work, ("", each)), int):
            continue
        result = turnloom.replay(each.text, compiled=compiled, max_work=max_work)
        failed, forfeits = failed + bool(result.error), forfeits + bool(result.record and result.record.forfeit)
        if result.error and not first_failure:
            first_failure = f"line {each.number}: {result.error}"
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
        trouble = ", ".join([f"{n:,} {what}" for n, what in ((failed, "failed"), (forfeits, "forfeited")) if n])
        viewer.write(html, log.name, shown, trouble)
        rest = "; --line N picks another" if len(viewer.games) < found else ""
        said = [
            f"{html} shows {shown}{rest}",
            *[f"{trouble}. It opens at {first_failure or 'the first'}"] * bool(trouble),
        ]
        print("\n".join(map(printable, said)), file=sys.stderr if json else None)
    raise typer.Exit(1 if failed else 0)


def _tell(place: str, result: Replay) -> list[str]:
    from turnloom_sim.frontends.viewer.views import notes_of

    record, lines = result.record, [place]
    if record:
        agents = f", played by {', '.join(record.agents)}" if record.agents else ""
        lines[0] += f"  {' '.join([record.game, format_pairs(record.options)]).strip()}, seed {record.seed}{agents}"
    if result.state:
        steps, notes = result.state.history, notes_of(record) if record else {}
        width = max((len(str(step.move)) for step in steps), default=0)
        for number, step in enumerate(steps, 1):
            seat = f"seat {step.player}  " if result.state.game.players > 1 else ""
            lines.append(f"{number:5}  {seat}{step.move!s:{width}}  {format_pairs(to_data(step.result))}".rstrip())
            lines += [f"{'':7}# {text}" for text in notes.get(number, "").splitlines()]
    if record and record.forfeit:
        lines.append(f"Seat {record.forfeit.player} forfeits: {record.forfeit.cause}")
    if result.outcome:
        lines.append(f"Outcome: {format_pairs(to_data(result.outcome))}")
    if result.error:
        lines.append(f"FAILED: {result.error} [{result.error.reason}]")
    elif not result.outcome:
        lines.append("The game is not over.")
    return lines
