"""A job's levels from first to last: checked, flagged, logged and reported."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from math import sqrt
from pathlib import Path

from attrs import evolve

from turnloom import UsageError
from turnloom_sim.features import LevelReport
from turnloom_sim.files import write_report
from turnloom_sim.results import Validation
from turnloom_sim.runner.planning import Job, workers_for
from turnloom_sim.runner.schedule import Schedule, Slot
from turnloom_sim.runner.thresholds import PLAYOUTS_PER_CHECK, PLAYOUTS_PER_SPREAD, WORKERS_FROM_PLAYOUTS
from turnloom_sim.validation.flags import flagged
from turnloom_sim.validation.summary import LevelTally
from turnloom_sim.workers.mapping import parallel_map
from turnloom_sim.workers.progress import track

TOLERANCE = 0.15
"""How far a win rate may be from its target without a flag."""
MAX_REPORTED = 5000
_SURE = 5
"""Standard errors. A strict run plays a level more until it is this far from the line, or has `_MOST_PLAYOUTS`."""
_MOST_PLAYOUTS = 200_000
_CLOSER_PLAYOUTS = 4000
"""A strict run confirms each flag that comes from the spread over this many games by each player."""


def validate_levels(
    job: Job,
    playouts: int,
    tolerance: float,
    strict: bool,
    spread: bool,
    html: Path | None,
    each: Callable[[LevelReport], object],
) -> Validation:
    """The levels go to `each`, and not into the result."""
    schedule, tally, reports = job.schedule, LevelTally(total=job.schedule.total), []
    if html and schedule.total > MAX_REPORTED:
        raise UsageError(f"a report holds at most {MAX_REPORTED:,} levels")
    if spread and not (playouts and getattr(schedule.campaign, "has_spread", False)):
        raise UsageError(f"--spread needs {'a game with models of its players' if playouts else '--playouts'}")
    is_long = (
        html
        or getattr(schedule.campaign, "is_slow", False)
        or schedule.total * (playouts * (PLAYOUTS_PER_SPREAD if spread else 1) + PLAYOUTS_PER_CHECK)
        > WORKERS_FROM_PLAYOUTS
    )
    parts = {"certificate": job.log is not None, "detail": html is not None} | ({"spread": True} if spread else {})
    steady = {"steady": True} if strict and getattr(schedule.campaign, "can_be_steady", False) else {}
    closer = partial(_closer_look, schedule, steady) if strict else None
    check = partial(_check, schedule, playouts, tolerance if strict else None, parts, steady)
    # The summary needs every level, so a resumed run checks them all again, and the log against them.
    with (
        workers_for(job.settings, bool(is_long)) as workers,
        closing(parallel_map(check, schedule.slots(), workers)) as checked,
    ):
        for report in track(flagged(checked, tolerance, closer), "validating", schedule.total):
            tally.add(report)
            each(report)
            if html:
                reports.append(report)
            if job.log and report.certificate:
                job.log.write(report.certificate)
    if html and schedule.campaign:
        write_report(html, schedule.campaign.html(str(schedule), reports, playouts, tolerance))
    summary = tally.summary()
    if getattr(schedule.campaign, "staleness", None) and "not-locked" not in summary["flags"]:
        summary["flags"]["stale-lock"] = 1
    return {
        **tally.totals(schedule),
        "playouts": playouts,
        "tolerance": tolerance,
        "summary": summary,
        "levels": [],
    }


def _check(
    schedule: Schedule, playouts: int, line: float | None, parts: dict[str, bool], steady: dict[str, bool], slot: Slot
) -> LevelReport:
    """Validate one level. With the `line` of a strict run, play it more wherever a flag is in doubt."""
    assert schedule.campaign
    game, run = schedule.game_at(slot)
    report = schedule.campaign.validate(game, run, playouts, **parts, **steady)
    if line is not None and report.spread and report.flags:
        closer = _closer_look(schedule, steady, report)
        report = evolve(report, spread=closer.spread, flags=closer.flags)
    while line is not None and playouts < _MOST_PLAYOUTS and _could_be_either_side(report, playouts, line):
        playouts = min(4 * playouts, _MOST_PLAYOUTS)
        again = schedule.campaign.validate(game, run, playouts, certificate=False, detail=False, **steady)
        report = evolve(report, win_rate=again.win_rate, playouts=again.playouts)
    return report


def _closer_look(schedule: Schedule, steady: dict[str, bool], report: LevelReport) -> LevelReport:
    assert schedule.campaign and schedule.levels
    game, run = schedule.game_at(
        next(schedule.slots(schedule.levels.index(report.level) if schedule.only is None else 0))
    )
    more = {"spread": True, **steady}
    return schedule.campaign.validate(game, run, _CLOSER_PLAYOUTS, certificate=False, detail=False, **more)


def _could_be_either_side(report: LevelReport, playouts: int, tolerance: float) -> bool:
    if report.win_rate is None or report.target is None:
        return False
    lines = [line for line in (report.target - tolerance, report.target + tolerance) if 0 < line < 1]
    return any(
        abs(report.win_rate - line) < _SURE * sqrt(line * (1 - line) / playouts) + 4 / playouts for line in lines
    )
