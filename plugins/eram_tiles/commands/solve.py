"""`sim eram solve`."""

from functools import partial
from typing import Annotated, Any

import typer

import turnloom
from eram_tiles import solver
from eram_tiles.state import State
from turnloom import RecordError
from turnloom.errors import printable
from turnloom.logs import Line
from turnloom.replays import MAX_WORK
from turnloom_sim.commands import options
from turnloom_sim.commands.printing import print_json
from turnloom_sim.workers.progress import track


def solve(
    log: options.Log,
    budget: Annotated[int, typer.Option(min=1, max=10**15, metavar="NODES", help="Per record.")] = solver.BUDGET,
    jobs: options.Jobs = None,
    engine: options.Engine = "auto",
    max_work: options.MaxWork = MAX_WORK,
    json: options.Json = False,
) -> None:
    """Say of each record whether the position after its moves can be won, and how."""
    from turnloom.portable import wants_compiled
    from turnloom_sim.logs.verifying import megabytes
    from turnloom_sim.workers.mapping import Workers, all_cores, parallel_map

    failed, workers = False, Workers(jobs or (all_cores() if megabytes([log]) >= 1 else 1))
    solve_line = partial(_solve_line, budget, wants_compiled(engine, True), max_work)
    for answer in track(parallel_map(solve_line, turnloom.read_log(log), workers), "solving"):
        failed |= "error" in answer
        if json:
            print_json(answer)
        else:
            said = answer["error"]["detail"] if "error" in answer else ", ".join(answer.get("moves", ()))
            print(printable(f"{log}:{answer['line']}: {answer['verdict'] or 'FAILED'}{said and ': '}{said}"))
    raise typer.Exit(1 if failed else 0)


def _solve_line(budget: int, compiled: bool, max_work: int, line: Line) -> dict[str, Any]:
    replay = turnloom.replay(line.text, compiled=compiled, max_work=max_work)
    state, error = replay.state, replay.error
    if error or not isinstance(state, State):
        error = error or RecordError("unknown-game", f"this is a game of {state and state.game.name}, not eram")
        fault = {"move": error.move, "reason": error.reason, "detail": str(error)}
        return {"line": line.number, "verdict": None, "error": fault}
    solution = solver.solve(state, budget, compiled=compiled)
    moves = {"moves": list(map(str, solution.moves))} if solution.verdict == "win" else {}
    return {"line": line.number, "verdict": solution.verdict, **moves, "nodes": solution.nodes}
