"""The commands under `sim eram`. Each imports what it needs, so that `sim --help` stays quick."""

from typing import Annotated

import typer

from eram_tiles.levels.recipes import CALIBRATED, COLUMNS
from turnloom.kit.options import Jobs

app = typer.Typer(help="Tools for ERAM Tiles.", no_args_is_help=True)


@app.command()
def calibrate(
    levels: Annotated[
        int, typer.Option(min=1, max=CALIBRATED, metavar="N", help="The first N.")
    ] = CALIBRATED,
    jobs: Jobs = None,
) -> None:
    """Choose each built-in level's shape and deal again, and print the table that ships with the game."""
    from eram_tiles.levels.calibration import table_rows
    from turnloom.kit.parallel import all_cores
    from turnloom.kit.progress import track

    print(COLUMNS)
    for row in track(table_rows(levels, jobs or all_cores()), "calibrating", levels):
        print(row)
