"""The shuffle tool: the same faces in new places, always winnable without tools."""

from functools import lru_cache
from typing import TYPE_CHECKING

from eram_tiles import rules
from eram_tiles.boards.dealing import ATTEMPTS, peel
from eram_tiles.boards.shape import Shape
from eram_tiles.options import Options
from turnloom.portable import Buffer, Ints, copied, zeros
from turnloom.rng import below, shuffle, stream

if TYPE_CHECKING:
    from eram_tiles.observation import Observation

_LIFT_COST = 200
"""Lifting a tile takes as long as looking at this many."""

Order = tuple[list[int] | None, int]
"""A way to clear the board, if one was found; and the work that the search took."""


def can_shuffle(view: "Observation") -> bool:
    """Whether a public stream finds a way to clear the shape, so that a refusal tells nothing of the seed."""
    return _public_order(view.shape, view.options, view.tableau)[0] is not None


def shuffled(view: "Observation", faces: bytes, rng: Buffer) -> tuple[bytes, int]:
    """The faces after a shuffle that the rules allow, and the work that took. Tiles that are gone keep theirs."""
    order, work = _clearing_order(view.shape, view.options, view.tableau, rng)
    if view.options.pairs_only:
        public_order, public_work = _public_order(view.shape, view.options, view.tableau)
        order, work = order or public_order, work + public_work
    assert order
    held = [face for face in view.tableau[rules.TRAY].to_bytes(rules.SLOTS, "little") if face]
    rest = sorted(faces[tile] for tile in order)
    for face in held:
        rest.remove(face)
    pairs = rest[::2]
    shuffle(rng, held)
    shuffle(rng, pairs)
    dealt = bytearray(faces)
    for tile, face in zip(order, held + [face for face in pairs for _ in range(2)], strict=True):
        dealt[tile] = face
    return bytes(dealt), work


def _clearing_order(shape: Shape, options: Options, position: Ints, rng: Buffer) -> Order:
    """One tile for each held slot, to empty the tray; then the rest in pairs."""
    links, tableau, twins = shape.wiring(options.blocking).links, copied(position), []
    for _ in range(rules.held(tableau[rules.TRAY])):
        twins.append(tableau[rules.FREE - below(rng, tableau[rules.FREE_COUNT])])
        rules.lift(links, tableau, twins[-1])
    pairs = zeros(tableau[rules.LEFT])
    attempts = peel(links, tableau, shape.heights, 0, not options.pairs_only, rng, pairs)
    work = (attempts or ATTEMPTS) * len(pairs) * (len(pairs) + _LIFT_COST) + _LIFT_COST * len(shape) // 4
    return [*twins, *pairs] if attempts else None, work


@lru_cache(maxsize=16)
def _public_order(shape: Shape, options: Options, tableau: tuple[int, ...]) -> Order:
    return _clearing_order(shape, options, tableau, stream("eram", "shuffle"))
