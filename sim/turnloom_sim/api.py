"""The one way to start work. Each function returns what its command prints with `--json`: see `results`.

A bot is a name, a class, a function or a factory. `Settings` describes what they all take.
Wrong settings raise UsageError before any work is done or any file changed.
"""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from typing import Literal, Unpack

from attrs import evolve

from turnloom import UsageError, load
from turnloom.agents import Bot
from turnloom.data import whole_number
from turnloom.endings import teams_of
from turnloom.kit.contracts.teams import check_sides
from turnloom.portable import Engine, wants_compiled
from turnloom.registry import registry
from turnloom.replays import MAX_WORK
from turnloom_sim.bots.names import name_bots
from turnloom_sim.features import LevelReport
from turnloom_sim.files import CSV, HTML, check_output, csv_rows
from turnloom_sim.logs.verifying import check_logs, megabytes
from turnloom_sim.results import (
    Comparison,
    Dataset,
    Failure,
    LevelResult,
    RunResult,
    Tournament,
    Validation,
    Verification,
)
from turnloom_sim.runner.planning import check_names, planned, resumed_records, workers_for
from turnloom_sim.runner.playing import results_of
from turnloom_sim.runner.settings import Settings, WorkSettings
from turnloom_sim.runner.tally import Tally, by_level
from turnloom_sim.runner.thresholds import COMPILE_FROM_MEGABYTES, WORKERS_FROM_MEGABYTES
from turnloom_sim.tournaments.contests import play_comparison, play_tournament
from turnloom_sim.tournaments.highlights import Highlights
from turnloom_sim.tournaments.pairing import Pairing
from turnloom_sim.tournaments.sequential import LeadTest
from turnloom_sim.validation.validating import TOLERANCE, validate_levels

__all__ = ["PLAYOUTS", "TOLERANCE", "Settings", "compare", "dataset", "run", "tournament", "validate", "verify"]

PLAYOUTS = 200
MAX_PLAYOUTS = 10**6


def run(
    game: str,
    bots: Sequence[Bot] | None = None,
    games: int | None = None,
    *,
    every_deal: bool = False,
    csv: str | Path | None = None,
    each_level: Callable[[LevelResult], object] | None = None,
    **settings: Unpack[Settings],
) -> RunResult:
    """Play games with a bot for each seat, or one for all. `every_deal` is `--all`; `each_level` is as in `validate`.

    >>> run("master", ["best"], every_deal=True)["moves"]
    1435
    """
    players = load(game, **settings.get("options", {})).players
    names, objects = name_bots(bots or [_default_bot(game)])
    if len(names) not in (1, players):
        raise UsageError(f"{registry().game(game).name} has {players} seat(s), but {len(names)} bots are named")
    lineup = tuple(names * players if len(names) == 1 else names)
    tally, levels = Tally(), list[LevelResult]()
    with (
        planned(game, (lineup,), games, settings, [(csv, CSV)], every_deal=every_deal, objects=objects) as job,
        closing(results_of(job, tally)) as results,
        csv_rows(Path(csv) if csv else None) as write,
    ):
        if csv and not job.schedule.levels:
            raise UsageError("--csv has a row for each level, so it needs --levels or --pack")
        for row in by_level(job.schedule, results):
            write(row)
            (each_level or levels.append)(row)
    seats = [tally.seat(*each) for each in enumerate(lineup)]
    return {**tally.play_totals(job.schedule), "seats": seats, "levels": levels}


def validate(
    game: str,
    *,
    playouts: int = PLAYOUTS,
    tolerance: float = TOLERANCE,
    strict: bool = False,
    spread: bool = False,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    each_level: Callable[[LevelReport], object] | None = None,
    **settings: Unpack[Settings],
) -> Validation:
    """Check a game's levels, and measure each over `playouts` games.

    With `strict`, a level that is near the line of its `tolerance` is played more, so that no flag is by chance.
    With `spread`, players of several skills play each level too.
    Given `each_level`, the levels go to it as they come, and not into the result, so memory stays flat.

    >>> [level["tiles"] for level in validate("eram", levels="1-2")["levels"]]
    [16, 24]
    """
    playouts, levels = whole_number(playouts, "playouts", range(MAX_PLAYOUTS + 1)), list[LevelResult]()
    if not (isinstance(tolerance, int | float) and 0 < tolerance <= 1):
        raise UsageError(f"the tolerance is a difference of win rates, above 0 and up to 1, not {tolerance}")
    with (
        planned(game, ((),), None, settings, [(html, HTML), (csv, CSV)]) as job,
        csv_rows(Path(csv) if csv else None) as write,
    ):

        def keep(report: LevelReport) -> None:
            if csv:
                write(report.to_data())
            each_level(report) if each_level else levels.append(report.to_data())

        return {
            **validate_levels(job, playouts, tolerance, strict, spread, Path(html) if html else None, keep),
            "levels": levels,
        }


def verify(
    logs: Path | str | Iterable[Path | str],
    jobs: int | Literal["auto"] | None = None,
    executor: Executor | None = None,
    *,
    scheduler: str | None = None,
    engine: Engine = "auto",
    max_work: int = MAX_WORK,
    each_failure: Callable[[Failure], object] | None = None,
) -> Verification:
    """Replay every record, and check all that it claims.

    Given `each_failure`, the failures go to it as they come, and not into the result.
    """
    paths = [Path(logs)] if isinstance(logs, str | Path) else list(map(Path, logs))
    size, result = megabytes(paths), Verification(games=0, moves=0, failed=0, failures=[])
    compiled, keep = wants_compiled(engine, size >= COMPILE_FROM_MEGABYTES), each_failure or result["failures"].append
    with workers_for(
        {"jobs": jobs, "executor": executor, "scheduler": scheduler}, size >= WORKERS_FROM_MEGABYTES
    ) as workers:
        for checked in check_logs(paths, workers, compiled, max_work):
            result["games"] += 1
            if isinstance(checked, int):
                result["moves"] += checked
            else:
                result["failed"] += 1
                keep(checked)
    return result


def dataset(
    log: Path | str,
    out: Path | str,
    bots: Sequence[str] = (),
    *,
    max_work: int = MAX_WORK,
    **work: Unpack[WorkSettings],
) -> Dataset:
    """Write a log's decisions to an `.npz` file, in the game's encoding. With `bots`, only those seats' are kept."""
    from turnloom_sim.logs.datasets import write_dataset  # NumPy is slow to import

    check_names(work, WorkSettings)
    check_output(Path(out), [Path(log)], (".npz",))
    with workers_for(work, megabytes([Path(log)]) >= COMPILE_FROM_MEGABYTES) as workers:
        return write_dataset(Path(log), Path(out), [bots] if isinstance(bots, str) else bots, workers, max_work)


def tournament(
    game: str,
    bots: Sequence[Bot] | None = None,
    deals: int | None = None,
    *,
    against: Bot | None = None,
    csv: str | Path | None = None,
    html: str | Path | None = None,
    **settings: Unpack[Settings],
) -> Tournament:
    """Rank bots: every pairing plays every deal. With no bots, all the game's take part but `ismcts`, which is slow.

    With `against`, each of the others meets only that bot.
    """
    if isinstance(bots, str):
        raise UsageError("give a list of bots")
    field = list(bots or sorted(set(registry().bots(game)) - {"ismcts"}))
    names, objects = name_bots([*field, *[against] * (against is not None and against not in field)])
    anchor = None if against is None else names[[*field, against].index(against)]
    pairing = _pairing(game, names, settings, anchor)
    # A log that went on to its second deal with no mixed table goes on without.
    after = resumed_records(settings, len(pairing.lineups) + 1)[len(pairing.lineups) :]
    pairing = evolve(pairing, mixed=not any(record.run and record.run.index for record in after))
    highlights = Highlights(pairing) if html else None
    with planned(game, pairing.lineups, deals, settings, [(csv, CSV), (html, HTML)], objects=objects) as job:
        result = play_tournament(job, pairing, highlights)
    if csv or html:
        from turnloom_sim.tournaments import reports

        if csv:
            reports.write_csv(result, Path(csv))
        if html and highlights:
            reports.write_html(result, highlights, Path(html))
    return result


def compare(
    game: str,
    a: Bot,
    b: Bot,
    most_deals: int = 100_000,
    elo0: float | None = None,
    elo1: float | None = None,
    error: float = 0.05,
    *,
    nelo0: float | None = None,
    nelo1: float | None = None,
    **settings: Unpack[Settings],
) -> Comparison:
    """Test whether `a` leads `b` by `nelo0` (0) or by `nelo1` (20) normalised Elo, and stop once the games decide it.

    Give `elo0` or `elo1` for bounds in logistic Elo, with the same defaults.
    """
    logistic = (elo0, elo1) != (None, None)
    if logistic and (nelo0, nelo1) != (None, None):
        raise UsageError("give the bounds as --elo0 and --elo1, or as --nelo0 and --nelo1, not both")
    low, high = (elo0, elo1) if logistic else (nelo0, nelo1)
    test = LeadTest(float(low or 0), 20.0 if high is None else float(high), float(error), normalised=not logistic)
    names, objects = name_bots([a, b])
    pairing = _pairing(game, names, settings)
    with planned(game, pairing.lineups, most_deals, settings, objects=objects) as job:
        return play_comparison(job, pairing, test)


def _pairing(name: str, bots: list[str], settings: Settings, against: str | None = None) -> Pairing:
    """Pair the bots for a contest. Raises RulesError if the game's seats co-operate, but it does not say so."""
    game = load(name, **settings.get("options", {}))
    pairing = Pairing(bots, game.players, teams_of(game), against)
    check_sides(game)
    return pairing


def _default_bot(game: str) -> str:
    """A game's own `best`; or else `random`, as a general search would make a first run slow."""
    bots = registry().bots(game)
    return "random" if bots["best"] == bots["ismcts"] else "best"
