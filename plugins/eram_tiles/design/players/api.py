"""`sim eram forecast` and `sim eram playtest`, from Python. Each returns what its command prints with `--json`."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from attrs import evolve

from eram_tiles.design.players.attempts import Attempt, read_attempts
from eram_tiles.design.players.churn import churn_of, difference
from eram_tiles.design.players.courses import Course, open_course
from eram_tiles.design.players.forecasting import forecast_levels
from eram_tiles.design.players.pages import forecast_page, playtest_page
from eram_tiles.design.players.playtesting import compare_levels, sort_attempts
from eram_tiles.design.players.population import Economy, Population, read_population
from turnloom import UsageError, choose_seed, from_data, to_data
from turnloom.data import whole_number
from turnloom.portable import wants_compiled
from turnloom.replays import MAX_WORK
from turnloom_sim.features import Sources
from turnloom_sim.files import CSV, HTML, check_output, csv_rows, replace_file, write_report
from turnloom_sim.runner.levels import read_levels
from turnloom_sim.runner.planning import check_names, workers_for
from turnloom_sim.runner.settings import WorkSettings
from turnloom_sim.workers.mapping import parallel_map
from turnloom_sim.workers.progress import track

PLAYERS, MAX_PLAYERS = 10_000, 1_000_000
PLAYOUTS, MAX_PLAYOUTS = 400, 100_000
_WORKERS_FROM_LEVELS = 100

File = str | Path | None


class Settings(WorkSettings, total=False):
    """Each is as the option of its name."""

    levels: str | int | None
    pack: File
    layout: File
    options: Mapping[str, Any]
    population: File
    playouts: int
    seed: int | None
    html: File
    csv: File
    save_population: File


def forecast(
    players: int = PLAYERS,
    *,
    tools: Mapping[str, int] | None = None,
    against_pack: File = None,
    against_tools: Mapping[str, int] | None = None,
    **settings: Unpack[Settings],
) -> dict[str, Any]:
    """Send a population through a campaign; and to compare, the same one through another pack or economy."""
    players = whole_number(players, "players", range(1, MAX_PLAYERS + 1))
    course, population, games, seed = _read(settings)
    economy = from_data(dict(tools or {}), Economy, key="tool").over(population.tools)
    cases = [(course, economy.over(Economy.of(course.source.grants)))]
    if against_pack or against_tools:
        other = _open({**settings, "pack": against_pack, "layout": None}) if against_pack else course
        changed = from_data(dict(against_tools or {}), Economy, key="tool").over(economy)
        cases.append((other, changed.over(Economy.of(other.source.grants))))
    _check_outputs(settings, [each for each, _ in cases], [against_pack])
    with workers_for(settings, len(cases) > 1 and len(course.levels) >= _WORKERS_FROM_LEVELS) as workers:
        run = partial(_forecast, population, players, games, seed)
        first, *others = parallel_map(run, cases, workers) if len(cases) > 1 else map(run, cases)
    result = {"seed": seed, "players": players, "population": to_data(population), **first}
    result |= {"against": others[0] if others else None, "difference": difference(first, others[0]) if others else None}
    rows = [
        {"case": number, **row} if others else row
        for number, case in enumerate([first, *others], 1)
        for row in case["levels"]
    ]
    _write(settings, evolve(population, tools=economy), rows, partial(forecast_page, result))
    return result


def playtest(
    logs: File | Iterable[str | Path], *, max_work: int = MAX_WORK, **settings: Unpack[Settings]
) -> dict[str, Any]:
    """Fit the population to real players' logs, and set each level's pass rate beside its prediction."""
    paths = [Path(logs)] if isinstance(logs, str | Path) else list(map(Path, logs or ()))
    course, assumed, games, seed = _read(settings)
    _check_outputs(settings, [course], paths)
    with workers_for(settings, len(course.levels) >= _WORKERS_FROM_LEVELS) as workers:
        found = list(read_attempts(paths, workers, course.compiled, max_work))
        attempts = [each for each in found if isinstance(each, Attempt)]
        failures = list(
            {(each["file"], each["line"]): each for each in found if not isinstance(each, Attempt)}.values()
        )
        course = course if settings.get("levels") is not None else _with_levels_played(course, attempts, settings)
        digests = parallel_map(partial(_digest, course), course.levels, workers)
        # Where two levels have one board, the first gets its attempts.
        kept = sort_attempts(attempts, course, dict(reversed(list(zip(digests, course.levels, strict=True)))))
        if not kept.attempts:
            raise UsageError(_nothing_left(course, kept.elsewhere, failures))
        fit, rows = compare_levels(course, kept.attempts, assumed, games, seed, workers)
    result = {
        "title": course.title,
        "seed": seed,
        "attempts": len(kept.attempts),
        "players": len({each.player for each in kept.attempts} - {None}),
        "repeated": kept.repeated,
        "elsewhere": kept.elsewhere,
        "failed": len(failures),
        "failures": failures,
        "population": to_data(fit.population),
        "assumed": to_data(assumed),
        "fitted": list(fit.fitted),
        "levels": rows,
    }
    _write(settings, fit.population, rows, partial(playtest_page, result))
    return result


def _read(settings: Settings) -> tuple[Course, Population, int, int]:
    check_names(settings, Settings)
    games = whole_number(settings.get("playouts", PLAYOUTS), "playouts", range(1, MAX_PLAYOUTS + 1))
    file = settings.get("population")
    return _open(settings), read_population(Path(file) if file else None), games, choose_seed(settings.get("seed"))


def _open(settings: Settings) -> Course:
    sources, compiled = (
        Sources.of(settings.get("layout"), None, settings.get("pack")),
        wants_compiled(settings.get("engine", "auto")),
    )
    return open_course(sources, settings.get("levels"), to_data(settings.get("options", {})), compiled)


def _forecast(
    population: Population, players: int, games: int, seed: int, case: tuple[Course, Economy]
) -> dict[str, Any]:
    course, economy = case
    rows = forecast_levels(course, population, economy, players, games, seed)
    levels = list(track(rows, "forecasting", len(course.levels)))
    return {"title": course.title, "tools": to_data(economy), **churn_of(levels, players), "levels": levels}


def _digest(course: Course, level: int) -> str:
    return course.board(level).digest


def _with_levels_played(course: Course, attempts: Sequence[Attempt], settings: Settings) -> Course:
    """The built-in campaign goes on past its usual length."""
    later = {each.level for each in attempts if each.is_built_in and each.level > course.levels.last}
    if not later or settings.get("pack") or settings.get("layout"):
        return course
    return _open({**settings, "levels": str(read_levels(",".join(map(str, [course.levels, *later]))))})


def _nothing_left(course: Course, elsewhere: int, failures: Sequence[Any]) -> str:
    causes = [f"{elsewhere:,} are on other boards, or under other rules (see --pack, --levels and -o)"] * bool(
        elsewhere
    )
    causes += [
        f"{len(failures):,} failed, first {each['file']}:{each['line']}: {each['detail']}" for each in failures[:1]
    ]
    return f"no record is an attempt at {course.title}: {'; '.join(causes)}"


def _check_outputs(settings: Settings, courses: Sequence[Course], inputs: Sequence[File]) -> None:
    given = [*inputs, settings.get("pack"), settings.get("layout"), settings.get("population")]
    taken = [*[Path(each) for each in given if each], *[file for course in courses for file in course.source.files]]
    outputs = (settings.get("html"), HTML), (settings.get("csv"), CSV), (settings.get("save_population"), (".toml",))
    for path, suffixes in outputs:
        if path:
            check_output(Path(path), taken, suffixes)
            taken.append(Path(path))
    if (path := settings.get("save_population")) and Path(path).is_file():
        try:
            read_population(Path(path))
        except UsageError:  # a pack, say
            raise UsageError(f"{path} exists and is not a population: choose another name") from None


def _write(settings: Settings, population: Population, rows: Iterable[Mapping[str, Any]], page: Any) -> None:
    if path := settings.get("save_population"):
        replace_file(Path(path), "".join(population.lines()).encode())
    if path := settings.get("html"):
        write_report(Path(path), page())
    if path := settings.get("csv"):
        with csv_rows(Path(path)) as write:
            for row in rows:
                write(row)
