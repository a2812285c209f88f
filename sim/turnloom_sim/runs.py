"""A whole run: the workers, the log, and the result."""

import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from pathlib import Path

from attrs import evolve, frozen

from turnloom import UsageError
from turnloom.events import log
from turnloom.kit.parallel import WorkerDied, Workers, all_cores, parallel_map
from turnloom.kit.progress import track
from turnloom.rng import choose_seed
from turnloom_sim import log_writer, screens
from turnloom_sim.output import JsonList, write_report
from turnloom_sim.playing import Result, Table
from turnloom_sim.schedule import Schedule
from turnloom_sim.tally import Seat, Tally
from turnloom_sim.validating import TOLERANCE, Summary, Validator, flagged

Writer = log_writer.LogWriter | log_writer.Retracer

_WORTH_WORKERS = 300_000
"""Playouts, with a level's other work counted as 30. Fewer end before a second process has loaded Numba."""


@frozen
class Output:
    log: Path | None
    force: bool
    resume: bool

    def __attrs_post_init__(self) -> None:
        if self.resume and (self.force or not self.log):
            raise UsageError("give --resume or --force, not both" if self.log else "--resume needs --log")
        if self.resume and self.log and self.log.exists() and not self.log.is_file():
            raise UsageError(f"cannot resume {self.log}: not a plain file")

    def choose_seed(self, seed: int | None) -> int:
        return choose_seed(log_writer.run_seed(self.log) if seed is None and self.log and self.resume else seed)

    def open_log(self, stack: ExitStack, resumer: Callable[[Path], Writer]) -> Writer | None:
        if not self.log:
            return None
        writer = resumer(self.log) if self.resume else log_writer.create(self.log, self.force)
        stack.enter_context(writer)
        return writer


def results_of(
    schedule: Schedule, workers: Workers, output: Output, tally: Tally, *, timed: bool = False
) -> Generator[Result, None, None]:
    """Every game's result in order, those of a resumed log first. Each is tallied, and each new one logged."""
    with redirect_stdout(sys.stderr):
        schedule.seating.check(schedule.game_at(next(schedule.slots()))[0], schedule.bots)
    if workers.executor:
        schedule = evolve(schedule, seating=schedule.seating.shipping(schedule.bots))
    table = Table(schedule, output.log is not None, timed)
    if output.log and output.resume:
        for result in track(table.already_played(output.log), "reading the log"):
            tally.add(result)
            yield result
        log().info("resuming", log=str(output.log), done=tally.games, total=schedule.total)
    with _stoppable(schedule, output) as stack:
        writer = output.open_log(stack, log_writer.reopen)
        games = stack.enter_context(closing(parallel_map(table, schedule.slots(tally.games), workers)))
        for result in track(games, "playing", schedule.total - tally.games):
            tally.add(result)
            if writer and result.line:
                writer.write(result.line)
            yield result


def play_all(schedule: Schedule, workers: Workers, output: Output) -> Tally:
    tally = Tally([Seat(bot) for bot in schedule.lineups[0]])
    with closing(results_of(schedule, workers, output, tally)) as results:
        deque(results, maxlen=0)
    return tally


def validate_all(
    schedule: Schedule, playouts: int, html: Path | None, workers: Workers | None, output: Output, json: bool
) -> int:
    """Returns the number of invalid boards. With no `workers`, it uses as many as are worth starting."""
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
        checked = parallel_map(validator, schedule.slots(), workers or (all_cores() if worth_workers else 1))
        for report in track(flagged(stack.enter_context(closing(checked))), "validating", schedule.total):
            summary.add(report)
            if json:
                levels.append(report.to_data())
            if html:
                reports.append(report)
            if writer and report.certificate:
                writer.write(report.certificate)
    if html:
        write_report(html, schedule.campaign.html(str(schedule), reports, playouts, TOLERANCE))
    if json:
        counts = {name: getattr(summary, name) for name in ("games", "moves", "longest", "failed")}
        levels.print_within({"game": schedule.game, "seed": schedule.seed, **counts, "playouts": playouts}, "levels")
    else:
        screens.show_validation(schedule, summary, playouts, time.perf_counter() - began)
    return summary.failed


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
