"""A whole run: the workers, the log, and the result."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from attrs import frozen

from turnloom import to_data
from turnloom.events import log
from turnloom.kit.parallel import WorkerDied, all_cores, parallel_map
from turnloom.kit.progress import track
from turnloom_sim import log_writer, screens
from turnloom_sim.output import JsonList, print_json
from turnloom_sim.playing import Seat, Table, Tally
from turnloom_sim.schedule import Schedule
from turnloom_sim.statistics import mean_and_error
from turnloom_sim.validating import TOLERANCE, Summary, Validator, flagged

Writer = log_writer.LogWriter | log_writer.Retracer

_WORTH_WORKERS = 300_000
"""Playouts, with a level's other work counted as 30. Fewer end before a second process has loaded Numba."""


@frozen
class Output:
    log: Path | None
    force: bool
    resume: bool
    json: bool

    def open_log(self, stack: ExitStack, resumer: Callable[[Path], Writer]) -> Writer | None:
        if not self.log:
            return None
        writer = resumer(self.log) if self.resume else log_writer.create(self.log, self.force)
        stack.enter_context(writer)
        return writer


def play_all(schedule: Schedule, bots: tuple[str, ...], jobs: int | None, output: Output) -> int:
    """Returns the number of forfeits."""
    began = time.perf_counter()
    table, tally = Table(schedule, bots, output.log is not None), Tally([Seat(bot) for bot in bots])
    if output.log and output.resume:
        for played in track(table.already_played(output.log), "reading the log"):
            tally.add(played)
        log().info("resuming", log=str(output.log), done=tally.games, total=schedule.total)
    with _stoppable(schedule, output) as stack:
        writer = output.open_log(stack, log_writer.reopen)
        games = parallel_map(table, schedule.slots(tally.games), jobs or all_cores())
        for played in track(stack.enter_context(closing(games)), "playing", schedule.total - tally.games):
            tally.add(played)
            if writer and played.line:
                writer.write(played.line)
    if output.json:
        seats = [_seat_data(seat, tally.games) for seat in tally.seats]
        forfeits = [{"game": index, **to_data(forfeit)} for index, forfeit in tally.forfeits.items()]
        print_json(
            {**_totals(schedule, tally), "seats": seats, "reasons": tally.reasons, "forfeits": forfeits}
        )
    else:
        screens.show_play(schedule, tally, time.perf_counter() - began)
    return tally.failed


def validate_all(
    schedule: Schedule, playouts: int, html: Path | None, jobs: int | None, output: Output
) -> int:
    """Returns the number of invalid boards."""
    began = time.perf_counter()
    assert schedule.campaign
    validator = Validator(
        schedule, schedule.campaign, playouts, certificates=output.log is not None, detail=html is not None
    )
    worth_workers = html or schedule.sources.pack or schedule.total * (playouts + 30) > _WORTH_WORKERS
    summary, levels, reports = Summary(schedule.total), JsonList(), []
    with _stoppable(schedule, output) as stack:
        # The summary needs every level, so a resumed run checks them all again, and the log against them.
        writer = output.open_log(stack, log_writer.Retracer)
        checked = parallel_map(validator, schedule.slots(), jobs or (all_cores() if worth_workers else 1))
        for report in track(flagged(stack.enter_context(closing(checked))), "validating", schedule.total):
            summary.add(report)
            if output.json:
                levels.append(report.to_data())
            if html:
                reports.append(report)
            if writer and report.certificate:
                writer.write(report.certificate)
    if html:
        html.write_text(schedule.campaign.html(str(schedule), reports, playouts, TOLERANCE), encoding="utf-8")
    if output.json:
        levels.print_within({**_totals(schedule, summary), "playouts": playouts}, "levels")
    else:
        screens.show_validation(schedule, summary, playouts, time.perf_counter() - began)
    return summary.failed


def _seat_data(seat: Seat, games: int) -> dict[str, Any]:
    score, error = mean_and_error(seat.scores)
    counts = {f"{value:g}": seat.scores[value] for value in sorted(seat.scores)}
    means = {"payoff": seat.payoff / games, "score": score, "score_error": error}
    return {"bot": seat.bot, "wins": seat.wins, **means, "scores": counts}


def _totals(schedule: Schedule, sums: Tally | Summary) -> dict[str, Any]:
    counts = {name: getattr(sums, name) for name in ("games", "moves", "longest", "failed")}
    return {"game": schedule.game, "seed": schedule.seed, **counts}


@contextmanager
def _stoppable(schedule: Schedule, output: Output) -> Iterator[ExitStack]:
    """Closes the workers and the log whatever happens, and says how to go on."""
    try:
        with ExitStack() as stack:
            yield stack
    except (KeyboardInterrupt, WorkerDied):
        advice = "; the same command with --resume continues the log" if output.log else ""
        log().warning(f"stopped early{advice}", seed=schedule.seed)
        raise
