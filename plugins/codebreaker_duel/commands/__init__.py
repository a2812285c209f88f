"""The commands under `sim duel`."""

import typer

from codebreaker_duel.bots.books import MOST_POINTS, TEN_POINTS, TWELVE_POINTS
from codebreaker_master.commands import Folder, write_books
from turnloom_sim.commands.options import Jobs

app = typer.Typer(help="Tools for the CodeBreaker duel.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def books(folder: Folder, jobs: Jobs = None) -> None:
    """Search again for the strategy books of `best`."""
    write_books((MOST_POINTS, TEN_POINTS, TWELVE_POINTS), folder, jobs)
