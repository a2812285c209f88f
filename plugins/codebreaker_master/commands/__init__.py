"""The commands under `sim master`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from codebreaker_master.bots.books import BOOKS, OPENINGS, Book
from turnloom_sim.commands.options import Jobs

app = typer.Typer(help="Tools for Codebreaker Master.", no_args_is_help=True, rich_markup_mode=None)

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write them, replacing any there.")]


@app.command()
def books(folder: Folder, jobs: Jobs = None) -> None:
    """Search again for the strategy books of `best`, and the other bots' openings."""
    from codebreaker_master.commands.books import search_openings

    write_books(BOOKS.values(), folder, jobs)
    (folder / OPENINGS.name).write_bytes(search_openings())
    print(folder / OPENINGS.name)


def write_books(wanted: Iterable[Book], folder: Path, jobs: int | None) -> None:
    from codebreaker_master.commands.books import search_book
    from turnloom_sim.workers.mapping import all_cores

    folder.mkdir(parents=True, exist_ok=True)
    for book in wanted:
        (folder / book.path.name).write_bytes(search_book(book, jobs or all_cores()))
        print(folder / book.path.name, flush=True)
