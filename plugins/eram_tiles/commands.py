"""The commands under `sim eram`. Each imports what it needs, so that `sim --help` stays quick."""

import sys
from functools import partial
from typing import Annotated, Any

import orjson
import typer

import turnloom
from eram_tiles.levels.recipes import CALIBRATED, COLUMNS
from eram_tiles.online.commands import COMMANDS
from eram_tiles.online.server.command import serve
from eram_tiles.solver import BUDGET
from eram_tiles.solver import solve as solve_state
from eram_tiles.state import State
from turnloom import RecordError, UsageError
from turnloom.errors import printable
from turnloom.features import Sources
from turnloom.kit import options
from turnloom.kit.options import Jobs, Json, LevelRanges
from turnloom.kit.progress import track
from turnloom.logs import Line

app = typer.Typer(help="Tools for ERAM Tiles.", no_args_is_help=True, rich_markup_mode=None)
for command in (*COMMANDS, serve):
    app.command()(command)


@app.command()
def solve(
    log: options.Log,
    budget: Annotated[int, typer.Option(min=1, max=10**15, metavar="NODES", help="Per record.")] = BUDGET,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Say of each record whether the position after its moves can be won, and how."""
    from turnloom.kit.parallel import jobs_for_logs, parallel_map

    failed = False
    answers = parallel_map(partial(_solve_line, budget), turnloom.read_log(log), jobs or jobs_for_logs([log], 1))
    for answer in track(answers, "solving"):
        failed |= "error" in answer
        if json:
            sys.stdout.buffer.write(orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE))
        else:
            said = answer["error"]["detail"] if "error" in answer else ", ".join(answer.get("moves", ()))
            print(printable(f"{log}:{answer['line']}: {answer['verdict'] or 'FAILED'}{said and ': '}{said}"))
    raise typer.Exit(1 if failed else 0)


def _solve_line(budget: int, line: Line) -> dict[str, Any]:
    try:
        state = turnloom.resume(line.text)
        if not isinstance(state, State):
            raise RecordError("unknown-game", f"this is a game of {state.game.name}, not eram")
    except RecordError as error:
        fault = {"move": error.move, "reason": error.reason, "detail": str(error)}
        return {"line": line.number, "verdict": None, "error": fault}
    solution = solve_state(state, budget)
    moves = {"moves": list(map(str, solution.moves))} if solution.verdict == "win" else {}
    return {"line": line.number, "verdict": solution.verdict, **moves, "nodes": solution.nodes}


@app.command()
def export(
    levels: LevelRanges = None,
    layout: options.Layout = None,
    setup: options.Setup = None,
    pack: options.Pack = None,
    option: options.Options = None,
) -> None:
    """Print levels as JSON for a game client: tiles, certificate and digest."""
    from eram_tiles.levels.export import export_levels
    from eram_tiles.levels.sources import open_source

    source, chosen = open_source(Sources(layout, setup, pack)), options.read_options(option)
    if "level" in chosen or str(chosen.get("deal")).lower() == "seed":
        raise UsageError("export writes each level's own board: choose them with --levels, not -o level or -o deal")
    numbers = options.read_levels(f"1-{source.length}" if levels is None else levels)
    sys.stdout.buffer.writelines(export_levels(source, numbers, chosen))


@app.command()
def calibrate(
    levels: Annotated[int, typer.Option(min=1, max=CALIBRATED, metavar="N", help="The first N.")] = CALIBRATED,
    jobs: Jobs = None,
) -> None:
    """Choose each built-in level's shape and deal again, and print the table that ships with the game."""
    from eram_tiles.levels.calibration import table_rows
    from turnloom.kit.parallel import all_cores

    print(COLUMNS)
    for row in track(table_rows(levels, jobs or all_cores()), "calibrating", levels):
        print(row)
