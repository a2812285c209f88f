"""The strictest rules under which a designer's shape can be cleared."""

from functools import lru_cache

from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.dealing import Peeling, peel, proving_stream
from eram_tiles.boards.shape import Shape
from eram_tiles.game import Eram
from eram_tiles.options import Options
from eram_tiles.solver import solve
from turnloom import SetupError
from turnloom.portable import zeros

_BUDGET = 10_000_000  # nodes


def peeling_for(shape: Shape, options: Options) -> Peeling:
    """Raises SetupError, which names the options needed, if the shape cannot be won under these."""
    strict = _in_pairs(shape, "strict")
    found = strict or (_in_pairs(shape, "classic") if options.blocking == "classic" else None)
    if found or not options.pairs_only:
        return found or Peeling(tray=True)  # some tile is always free, and can wait in the tray for its twin
    needs = "-o blocking=classic or -o tray=singles" if _in_pairs(shape, "classic") else "-o tray=singles"
    raise SetupError(f"this shape could not be cleared in pairs under {options.blocking} blocking: it needs {needs}")


@lru_cache(maxsize=1024)
def _in_pairs(shape: Shape, blocking: str) -> Peeling | None:
    count = len(shape)
    if max(shape.heights) >= count // 2:  # each match lowers a pile by one at most
        return None
    if peel(*shape.wiring(blocking), shape.heights, 0, False, proving_stream(), zeros(count)):
        return Peeling(blocking)
    # With one face on every tile, any two free tiles match.
    game = Eram(Options(blocking="strict" if blocking == "strict" else "classic", tray="pairs"))
    solution = solve(game.first_state(game.deal_of(DealtBoard(shape, b"\1" * count, bytes(count)))), _BUDGET)
    order = tuple([tile for move in solution.moves for tile in move.tiles])
    return Peeling(blocking, order=order) if order else None
