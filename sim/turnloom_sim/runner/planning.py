"""From settings to a job that is ready to start. All that can be refused is refused here, before any work."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

import turnloom
from turnloom import Game, Outage, Record, RecordError, SetupError, UsageError
from turnloom.data import whole_number
from turnloom.errors import unknown
from turnloom.events import log
from turnloom.kit.features import CONTEST_LEVEL, DEALS, fair_options
from turnloom.match import check_payoffs
from turnloom.portable import wants_compiled
from turnloom.rng import choose_seed
from turnloom_sim.bots.names import files_of, is_built_in
from turnloom_sim.bots.seating import Isolation
from turnloom_sim.features import LEVELS, Sources
from turnloom_sim.files import check_output
from turnloom_sim.logs.writing import LogFile, LogWriter
from turnloom_sim.runner.levels import Levels, read_levels
from turnloom_sim.runner.openings import MAX_OPENING, usual_opening
from turnloom_sim.runner.schedule import Lineup, Schedule
from turnloom_sim.runner.settings import Settings, WorkSettings
from turnloom_sim.runner.thresholds import COMPILE_FROM_GAMES
from turnloom_sim.workers.cluster import ClusterLost, cluster
from turnloom_sim.workers.mapping import MAX_JOBS, Workers, all_cores
from turnloom_sim.workers.worker import WorkerDied

DEFAULT_DEALS = 100
MAX_DEALS = 10**9
MAX_INDEX = 10**15
MAX_RETRIES = 100

Reports = Sequence[tuple[Path | str | None, tuple[str, ...]]]
"""Files that the job may write beside its log, each with the suffixes of its kind."""


@frozen
class Job:
    schedule: Schedule
    log: LogWriter | None
    settings: Settings
    objects: Mapping[str, Any]
    """By name, the bots that were given as functions, classes or objects."""


@contextmanager
def planned(
    name: str,
    lineups: tuple[Lineup, ...],
    deals: int | None,
    settings: Settings,
    reports: Reports = (),
    *,
    every_deal: bool = False,
    objects: Mapping[str, Any] | None = None,
) -> Iterator[Job]:
    """The job, as the only writer of its log. No bots means validation, and several line-ups a contest."""
    check_names(settings, Settings)
    schedule = _schedule(name, lineups, deals, settings, every_deal)
    file = LogFile.of(settings.get("log"), settings.get("force", False), settings.get("resume", False))
    check_outputs([(file.path if file else None, ()), *reports], schedule.sources, schedule.campaign, schedule.bots)
    with ExitStack() as stack:
        writer = stack.enter_context(LogWriter(file)) if file else None
        seed = settings.get("seed")
        seed = choose_seed(writer.run_seed() if writer and seed is None else seed)
        try:
            yield Job(evolve(schedule, seed=seed), writer, settings, objects or {})
        except KeyboardInterrupt, WorkerDied, ClusterLost, Outage:
            log().warning("stopped early", seed=seed, **({"to_go_on": "add --resume"} if file else {}))
            raise


@contextmanager
def workers_for(settings: WorkSettings, worthwhile: bool = True) -> Iterator[Workers]:
    given, executor, scheduler = settings.get("jobs"), settings.get("executor"), settings.get("scheduler")
    jobs = None if given in (None, "auto") else whole_number(given, "jobs", range(1, MAX_JOBS + 1))
    if scheduler:
        with cluster(scheduler, jobs) as workers:
            yield workers
    else:
        # The standard executors do not publish their size. Any other is taken to have a worker for each core.
        width = min(MAX_JOBS, max(all_cores(), getattr(executor, "_max_workers", 1)))
        yield Workers(jobs or (width if executor or (given and worthwhile) else 1), executor)


def resumed_records(settings: Settings, most: int) -> list[Record]:
    """The first of a log that is to be resumed, from which a run takes the defaults that it began with."""
    file, records = LogFile.of(settings.get("log"), settings.get("force", False), settings.get("resume", False)), []
    with suppress(RecordError):  # resuming reports it
        for line in islice(file.lines_to_resume(), most) if file and file.path.is_file() else ():
            records.append(Record.from_json(line.text))
    return records


def check_names(settings: Mapping[str, Any], kind: Any) -> None:
    if wrong := settings.keys() - kind.__annotations__:
        raise UsageError(unknown("setting", min(wrong), kind.__annotations__))


def check_outputs(outputs: Reports, sources: Sources, campaign: object, bots: Sequence[str]) -> None:
    """No output may replace an input, a bot, a profile or another output."""
    taken: list[Path] = [*map(Path, sources.given), *getattr(campaign, "files", ())]
    taken += [file for bot in bots for file in files_of(bot)]
    for path, suffixes in outputs:
        if path:
            check_output(Path(path), taken, suffixes)
            taken.append(Path(path))


def _schedule(name: str, lineups: tuple[Lineup, ...], deals: int | None, given: Settings, every_deal: bool) -> Schedule:
    """Without its seed, which may have to come from the log."""
    validating, contest = lineups == ((),), len(lineups) > 1
    options = (fair_options(name) if contest else {}) | turnloom.to_data(given.get("options", {}))
    game = turnloom.load(name, **options)
    sources = Sources.of(given.get("layout"), given.get("setup"), given.get("pack"))
    levels, campaign = _chosen_levels(game, options, given.get("levels")), None
    if validating or sources.given:
        campaign = LEVELS.require(game.name)(sources)
        options = {**getattr(campaign, "options", {}), **options}
        if not levels and (validating or sources.pack or (sources.layout and not contest)):
            levels = read_levels(f"1-{campaign.length}")
        if levels:
            with suppress(*[SetupError] * validating):  # a bad board is for validation to report
                campaign.setup(
                    turnloom.load(name, **options, level=levels.last), 0
                )  # it raises if there is no such level
    elif contest and not levels and (level := CONTEST_LEVEL.find(game.name)):
        levels = read_levels(str(level))
    if every_deal:
        if deals or given.get("levels"):
            raise UsageError("--all plays each secret once, so it takes no --games or --levels")
        deals, _ = DEALS.require(game.name)(game)
    elif deals is None:
        by_level = validating or given.get("levels") or sources.pack or (sources.layout and not contest)
        deals = 1 if by_level else DEFAULT_DEALS
    only = given.get("only")
    schedule = Schedule(
        game=game.name,
        options=options,
        seed=0,
        deals_each=whole_number(deals, "the number of games", range(1, MAX_DEALS + 1)),
        levels=levels,
        lineups=lineups,
        isolation=Isolation(given.get("move_time"), given.get("isolate", False), debugging=only is not None),
        openings=_openings(game, given, contest),
        retries=whole_number(given.get("retries", 0), "retries", range(MAX_RETRIES + 1)),
        think_times=given.get("think_times", False),
        sources=sources,
        campaign=campaign,
        every_deal=every_deal,
        only=None if only is None else whole_number(only, "only", range(MAX_INDEX + 1)),
    )
    if next(schedule.slots(), None) is None:
        raise UsageError(f"this run has no game {only}")
    if not validating:
        check_payoffs(schedule.game_at(next(schedule.slots()))[0])
    for bot in schedule.bots:
        is_built_in(game.name, bot)  # it raises for an unknown name
    compiled = wants_compiled(given.get("engine", "auto"), validating or schedule.total >= COMPILE_FROM_GAMES)
    return evolve(schedule, compiled=compiled)


def _openings(game: Game, settings: Settings, contest: bool) -> int:
    moves = settings.get("openings")
    if moves is None and contest:
        begun = resumed_records(settings, 1)
        moves = (begun[0].meta or {}).get("opening") if begun else usual_opening(game)
    return whole_number(moves or 0, "openings", range(MAX_OPENING + 1))


def _chosen_levels(game: Game, options: dict[str, Any], text: str | int | None) -> Levels | None:
    """The levels of --levels, or of a numbered `-o level`, which is taken out of the options."""
    if text is None:
        return read_levels(str(options.pop("level"))) if type(options.get("level")) is int else None
    if "level" in options:
        raise UsageError("give --levels or -o level, not both")
    if type(getattr(game.options, "level", None)) is not int:
        raise UsageError(f"{game.name} has no numbered levels")
    levels = read_levels(str(text))
    turnloom.load(game.name, **options, level=levels.last)
    return levels
