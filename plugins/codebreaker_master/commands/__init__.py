"""The commands under `sim master`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

import turnloom
from codebreaker_master.bots.books import BOOKS, OPENINGS, Book
from codebreaker_master.game import Master
from turnloom_sim.commands.options import Jobs, Json, Options, read_options
from turnloom_sim.commands.printing import print_json

app = typer.Typer(help="Tools for Codebreaker Master.", no_args_is_help=True, rich_markup_mode=None)

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write them, replacing any there.")]


@app.command()
def books(folder: Folder, jobs: Jobs = None) -> None:
    """Search again for the strategy books of `best`, and the other bots' openings."""
    from codebreaker_master.commands.books import search_openings

    write_books(BOOKS.values(), folder, jobs)
    (folder / OPENINGS.name).write_bytes(search_openings())
    print(folder / OPENINGS.name)


@app.command()
def prove(
    option: Options = None,
    holes: Annotated[bool, typer.Option(help="Whether a guess may have holes, as the rules allow.")] = True,
    json: Json = False,
) -> None:
    """Find the fewest rows that any strategy takes over all secrets, by an exact search."""
    from codebreaker_master.search.exact import optimum

    size = turnloom.load(Master, **read_options(option)).size
    total, tree = optimum(size, holes)
    if json:
        print_json({"secrets": size.secrets, "total": total, "strategy": tree})
    else:
        mean = f"{total / size.secrets:.4f} on average"
        print(f"The best strategy takes {total:,} rows over {size.secrets:,} secrets, {mean}. It opens with {tree[0]}.")


def write_books(wanted: Iterable[Book], folder: Path, jobs: int | None) -> None:
    from codebreaker_master.commands.books import search_book
    from turnloom_sim.workers.mapping import all_cores

    folder.mkdir(parents=True, exist_ok=True)
    for book in wanted:
        (folder / book.path.name).write_bytes(search_book(book, jobs or all_cores()))
        print(folder / book.path.name, flush=True)
