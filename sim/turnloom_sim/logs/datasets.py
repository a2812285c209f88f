"""Logged games as arrays for imitation, in flat memory."""

import shutil
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np

import turnloom
from turnloom import RecordError, UsageError
from turnloom.kit.learning import decisions, encoding_of
from turnloom.logs import Line
from turnloom_sim.files import naming, replacing
from turnloom_sim.logs.verifying import failure_of, lines_of
from turnloom_sim.results import Dataset
from turnloom_sim.workers.mapping import Workers, parallel_map
from turnloom_sim.workers.progress import track

Rows = dict[str, Any]
"""One game's arrays, by name."""

_encoding_of: Any = lru_cache(maxsize=64)(encoding_of)


def write_dataset(log: Path, out: Path, bots: Sequence[str], workers: Workers, max_work: int) -> Dataset:
    """Raises UsageError, and leaves `out` alone, if there is not one row to write."""
    result, first = Dataset(games=0, rows=0, unfinished=0, failed=0, failures=[]), Rows()
    with ExitStack() as stack:
        spools: dict[str, Any] = {}
        for item, made in track(parallel_map(partial(_rows, bots, max_work), lines_of([log]), workers), "encoding"):
            if isinstance(made, RecordError) or (made and first and _form(made) != _form(first)):
                error = (
                    made
                    if isinstance(made, RecordError)
                    else RecordError("other-game", "its arrays have another shape than the first game's")
                )
                result["failed"] += 1
                result["failures"].append(failure_of(error, *item))
            elif made is None:
                result["unfinished"] += 1
            elif made:
                first = first or made
                for name, rows in made.items():
                    with naming(out):
                        spools[name] = spools.get(name) or stack.enter_context(TemporaryFile(dir=out.resolve().parent))
                        spools[name].write(rows.tobytes())
                result["games"], result["rows"] = result["games"] + 1, result["rows"] + len(made["action"])
        if not first:
            why = (
                f": {result['failures'][0]['detail']}"
                if result["failures"]
                else f" with a move by {' or '.join(bots)}" * bool(bots)
            )
            raise UsageError(f"{log} has no finished game that can be encoded{why}")
        # An .npz is a zip of .npy files, each a header and then the array's bytes.
        with replacing(out) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, spool in spools.items():
                header = np.lib.format.header_data_from_array_1_0(first[name]) | {
                    "shape": (result["rows"], *first[name].shape[1:])
                }
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array_header_1_0(member, header)
                    spool.seek(0)
                    shutil.copyfileobj(spool, member)
    return result


def _form(rows: Rows) -> list[object]:
    return [(each.shape[1:], each.dtype) for each in rows.values()]


def _rows(
    bots: Sequence[str], max_work: int, item: tuple[str, Line]
) -> tuple[tuple[str, Line], Rows | RecordError | None]:
    """None for a game that is not over, and so has no payoffs."""
    place, replay = (
        (item[0], item[1]._replace(text="")),
        turnloom.replay(item[1].text, compiled=True, max_work=max_work),
    )
    if replay.error or not (replay.state and replay.record and replay.outcome):
        return place, replay.error
    agents, opening = replay.record.agents, (replay.record.meta or {}).get("opening")
    rows = []
    try:
        encoding = _encoding_of(replay.state.game)
        for number, (state, step) in enumerate(zip(replay.states(), replay.state.history, strict=False)):
            is_chosen = number >= (opening if type(opening) is int else 0)
            if is_chosen and (not bots or (agents and agents[step.player] in bots)):
                ending = replay.outcome.payoffs[step.player], step.player, item[1].number
                rows += [
                    (choice.cells, choice.mask, action, *ending)
                    for choice, action in decisions(encoding, state, step.move)
                ]
    except UsageError as error:
        return place, RecordError("no-action", str(error))
    kinds = {
        "observation": None,
        "mask": np.bool_,
        "action": np.int64,
        "payoff": np.float32,
        "player": np.int64,
        "line": np.int64,
    }
    return place, {
        name: np.array(column, kinds[name]) for name, column in zip(kinds, zip(*rows, strict=True), strict=False)
    }
