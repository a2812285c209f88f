"""`sim eram export` and `sim eram calibrate`."""

import sys
from itertools import islice
from typing import Annotated

import typer

from eram_tiles.levels.recipes import CALIBRATED, COLUMNS
from turnloom import UsageError
from turnloom_sim.commands import options
from turnloom_sim.features import Sources
from turnloom_sim.runner.levels import read_levels
from turnloom_sim.workers.progress import track


def export(
    levels: options.LevelRanges = None,
    layout: options.Layout = None,
    setup: options.Setup = None,
    pack: options.Pack = None,
    option: options.Options = None,
) -> None:
    """Print levels as JSON for a game client: tiles, certificate and digest."""
    from eram_tiles.design.export import export_levels
    from eram_tiles.design.packs.reading import read_pack
    from eram_tiles.design.sources import open_source

    if pack and (read := read_pack(pack)).lock:
        read.shipped()
    source, chosen = open_source(Sources(layout, setup, pack)), options.read_options(option)
    if "level" in chosen or str(chosen.get("deal")).lower() == "seed":
        raise UsageError("export writes each level's own board: choose them with --levels, not -o level or -o deal")
    numbers = read_levels(f"1-{source.length}" if levels is None else levels)
    sys.stdout.buffer.writelines(export_levels(source, track(numbers, "exporting", len(numbers)), numbers.last, chosen))


def calibrate(
    levels: Annotated[int, typer.Option(min=1, max=CALIBRATED, metavar="N", help="The first N.")] = CALIBRATED,
    jobs: options.Jobs = None,
) -> None:
    """Choose each built-in level's shape and deal again, and print the table that ships with the game."""
    from eram_tiles.design.calibration import table_row
    from eram_tiles.design.catalogue import variants_by_level
    from turnloom_sim.workers.mapping import Workers, all_cores, parallel_map

    rows = parallel_map(table_row, enumerate(islice(variants_by_level(), levels), 1), Workers(jobs or all_cores()))
    print(COLUMNS)
    for row in track(rows, "calibrating", levels):
        print(row)
