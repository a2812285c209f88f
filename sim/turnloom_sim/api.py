"""The simulator from Python. Each function returns what its command prints with `--json`.

`executor` is any `concurrent.futures.Executor`, and `jobs` how many of its workers to keep busy. Without an executor,
`jobs` local processes do the work; 1 is this one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from typing import Any, TypedDict, Unpack

import turnloom
from turnloom import UsageError
from turnloom.features import Sources, fair_options, require
from turnloom.kit.parallel import Workers, all_cores
from turnloom.registry import registry
from turnloom_sim.bots.seating import Seating
from turnloom_sim.playing import SAMPLED_DEALS, Result
from turnloom_sim.runs import Output, play_all, results_of
from turnloom_sim.schedule import Schedule, choose_levels, lineup
from turnloom_sim.tally import FAULTS_KEPT, Tally
from turnloom_sim.tournaments.pairing import by_deal, lineups
from turnloom_sim.tournaments.sequential import Sprt
from turnloom_sim.verifying import Failure, check_logs


class Settings(TypedDict, total=False):
    """As the options of the same names."""

    options: dict[str, Any]
    levels: str | None
    layout: str | None
    seed: int | None
    move_time: float | None
    isolate: bool
    log: Path | str | None
    force: bool
    resume: bool
    jobs: int | None
    executor: Executor | None


def run(game: str, bots: Sequence[str], games: int, **settings: Unpack[Settings]) -> dict[str, Any]:
    schedule, workers, output = _plan(game, bots, games, settings, rotated=False)
    return {"game": schedule.game, "seed": schedule.seed, **play_all(schedule, workers, output).data()}


def verify(
    logs: Path | Iterable[Path | str], jobs: int | None = None, executor: Executor | None = None
) -> dict[str, Any]:
    games, moves, failures = 0, 0, []
    for result in check_logs(
        [Path(logs)] if isinstance(logs, str | Path) else list(map(Path, logs)), _workers(jobs, executor)
    ):
        games += 1
        if isinstance(result, Failure):
            failures.append(result._asdict())
        else:
            moves += result
    return {"games": games, "moves": moves, "failed": len(failures), "failures": failures}


def tournament(
    game: str, bots: Sequence[str] | None, deals: int, samples: list[str] | None = None, **settings: Unpack[Settings]
) -> dict[str, Any]:
    """With no bots, all the game's but `ismcts`, which is slow. `samples` gains the first games and forfeits."""
    from turnloom_sim.tournaments.ratings import rate

    bots = bots or sorted(set(registry().bots(turnloom.load(game).name)) - {"ismcts"})
    schedule, workers, output = _plan(game, bots, deals, settings, rotated=True)
    tally, games, faults = Tally(), Counter[str](), Counter[str]()
    clocks, shown = dict.fromkeys(bots, (0, 0.0, 0.0)), SAMPLED_DEALS * len(schedule.lineups)

    def noted(results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            if (
                samples is not None
                and result.line
                and (tally.failed <= FAULTS_KEPT if result.fault else tally.games <= shown)
            ):
                samples.append(result.line)
            games.update(set(result.bots))
            faults.update([result.fault.bot] if result.fault else [])
            for bot, (moves, seconds, longest) in zip(result.bots, result.clocks, strict=False):
                clocks[bot] = clocks[bot][0] + moves, clocks[bot][1] + seconds, max(clocks[bot][2], longest)
            yield result

    with closing(results_of(schedule, workers, output, tally, timed=True)) as results:
        ratings = rate(by_deal(noted(results), bots, len(schedule.lineups[0])), len(bots), schedule.seed)
    rows = [
        {
            "bot": bot,
            "score": ratings.score.at(index),
            "elo": ratings.elo.at(index),
            "against": {rival: ratings.cross.at(index, other) for other, rival in enumerate(bots) if rival != bot},
            "games": games[bot],
            "seconds_per_move": clocks[bot][1] / clocks[bot][0] if clocks[bot][0] else None,
            "longest_move": clocks[bot][2] if clocks[bot][0] else None,
            "faults": faults[bot],
        }
        for index, bot in sorted(enumerate(bots), key=lambda each: -ratings.elo.value[each[0]])
    ]
    return {**_heading(schedule), "deals": ratings.deals, **tally.data(), "bots": rows}


def compare(
    game: str, a: str, b: str, most_deals: int = 100_000, elo0: float = 0, elo1: float = 20, error: float = 0.05,
    **settings: Unpack[Settings],
) -> dict[str, Any]:  # fmt: skip
    test, tally = Sprt(elo0, elo1, error), Tally()
    schedule, workers, output = _plan(game, (a, b), most_deals, settings, rotated=True)
    if schedule.levels and len(schedule.levels) > 1:
        raise UsageError("a sequential test needs deals that are alike, so it takes one level")
    with closing(results_of(schedule, workers, output, tally)) as results:
        for payoffs in by_deal(results, (a, b), len(schedule.lineups[0])):
            test.add(0.5 + (payoffs[0][1] - payoffs[1][0]) / 2)
            if test.verdict != "undecided":
                break
    return {**_heading(schedule), "a": a, "b": b, **test.data(), **tally.data()}


def _plan(
    name: str, bots: Sequence[str], deals: int, given: Settings, *, rotated: bool
) -> tuple[Schedule, Workers, Output]:
    if unknown := given.keys() - Settings.__annotations__:
        raise UsageError(f"unknown setting {min(unknown)} (choose from {', '.join(Settings.__annotations__)})")
    if deals < 1 or isinstance(bots, str):
        raise UsageError("give a list of bots, and at least one game")
    options = (fair_options(name) if rotated else {}) | given.get("options", {})
    game, log = turnloom.load(name, **options), given.get("log")
    output = Output(Path(log) if log else None, given.get("force", False), given.get("resume", False))
    sources = Sources(given.get("layout"))
    levels = choose_levels(game, options, given.get("levels"))
    if rotated and not (levels or sources.given) and (level := registry().feature(game.name, "contest_level")):
        levels = choose_levels(game, options, str(level))
    schedule = Schedule(
        game=game.name,
        levels=levels,
        sources=sources,
        campaign=require(game.name, "levels")(sources) if sources.given else None,
        options=options,
        seed=output.choose_seed(given.get("seed")),
        deals_each=deals,
        lineups=lineups(bots, game.players) if rotated else (lineup(game, bots),),
        seating=Seating(given.get("move_time"), given.get("isolate", False)),
    )
    return schedule, _workers(given.get("jobs"), given.get("executor")), output


def _workers(jobs: int | None, executor: Executor | None) -> Workers:
    if jobs is not None and jobs < 1:
        raise UsageError(f"jobs must be at least 1, not {jobs}")
    return Workers(jobs or (all_cores() if executor else 1), executor)


def _heading(schedule: Schedule) -> dict[str, Any]:
    return {"title": str(schedule), "game": schedule.game, "seed": schedule.seed}
