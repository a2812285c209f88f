"""Writing a strategy book, on all cores."""

from functools import partial

import orjson

from codebreaker_master.bots.books import BOOKS, Book, opening_key
from codebreaker_master.notation import Guess
from codebreaker_master.rules import Row, Size, every_clue, pegs_of
from codebreaker_master.search.beam import Beam, with_colours
from codebreaker_master.search.criteria import FEWEST_ROWS, Criterion
from codebreaker_master.search.exact import improved, optimum
from codebreaker_master.search.kernels import Numbers
from codebreaker_master.search.nodes import Node, node_at
from codebreaker_master.search.trees import Tree
from turnloom_sim.workers.mapping import Workers, parallel_map
from turnloom_sim.workers.progress import track


def search_book(book: Book, jobs: int) -> bytes:
    """The book's file, the same for any number of jobs."""
    if not book.widths:  # holes only where they help, as not every set allows them
        _, tree = min(optimum(book.size, holes=False), optimum(book.size), key=lambda found: found.total)
        return orjson.dumps(tree, option=orjson.OPT_APPEND_NEWLINE)
    beam, secrets = _beam(book), node_at(book.size).secrets
    opening = int(book.opening, 16)
    parts = beam.parts(secrets, opening)
    search = partial(_search_part, book, with_colours(0, opening))
    trees = track(parallel_map(search, parts.values(), Workers(jobs)), book.path.stem, len(parts))
    _, tree = beam.joined(secrets, opening, 0, dict(zip(parts, trees, strict=True)))
    if book.exact_up_to:
        tree = improved(book.size, secrets, tree, book.exact_up_to)
    return orjson.dumps(tree, option=orjson.OPT_APPEND_NEWLINE)


def _beam(book: Book) -> Beam:
    return Beam(book.size, Criterion("best", book.prices), (1, *book.widths))


def _search_part(book: Book, played: int, secrets: Numbers) -> tuple[int, Tree]:
    beam = _beam(book)
    return beam.sketch(secrets, played, 1, book.smallest) if book.smallest else beam.tree(secrets, played, 1)


def search_openings() -> bytes:
    """For each bot without a book, whichever of the three most promising openings takes it fewest rows in all.

    Classic 4x6 is left out, so that the bots play it just as their papers do.
    """
    openings = {}
    for size in (Size(4, 6, 1), Size(5, 8, 1), Size(5, 8, 5)):
        start = node_at(size)
        guesses = [Guess(pegs_of(guess)) for guess in Beam(size, FEWEST_ROWS, (3,)).promising(start.secrets, 0, 0)]
        for criterion in (
            *map(Criterion, ("knuth", "most-parts", "entropy")),
            *([FEWEST_ROWS] if size not in BOOKS else []),
        ):
            totals = {guess.text: _total_rows(start, guess, criterion) for guess in guesses}
            openings[opening_key(size, criterion.name)] = min(totals, key=totals.__getitem__)
    return orjson.dumps(openings, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _total_rows(here: Node, guess: Row, criterion: Criterion) -> int:
    parts = [here.after(guess, clue) for clue in every_clue(here.size.pegs)[:-1]]
    return len(here.secrets) + sum(
        _total_rows(part, part.choice(criterion)[0], criterion) for part in parts if len(part.secrets)
    )
