"""The shuffle tool: the same faces in new places, always winnable without tools."""

from functools import lru_cache
from typing import TYPE_CHECKING

from eram_tiles.boards.dealing import ATTEMPTS, peel
from eram_tiles.boards.shape import Shape
from eram_tiles.options import Options
from eram_tiles.rules import FACES, FREE, FREE_COUNT, LEFT, TRAY, held, lift
from turnloom.portable import Buffer, Ints, copied, portable, zeros
from turnloom.rng import below, shuffle, stream

if TYPE_CHECKING:
    from eram_tiles.observation import Observation

_LIFT_COST = 200
"""Lifting a tile takes as long as looking at this many."""

Order = tuple[Buffer | None, int]
"""A way to clear the board, if one was found; and the work that the search took."""


def can_shuffle(view: Observation) -> bool:
    """Whether a public stream finds a way to clear the shape, so that a refusal tells nothing of the seed."""
    return _public_order(view.shape, view.options, view.tableau)[0] is not None


def shuffled(view: Observation, faces: bytes, rng: Buffer) -> tuple[bytes, int]:
    """The faces after a shuffle that the rules allow, and the work that took. Tiles that are gone keep theirs."""
    order, work = _order(view.shape, view.options, view.tableau, rng)
    if view.options.pairs_only:
        public_order, public_work = _public_order(view.shape, view.options, view.tableau)
        order, work = order or public_order, work + public_work
    assert order
    deal_along(order, view.tableau[TRAY], rng, dealt := bytearray(faces))
    return bytes(dealt), work


@portable
def find_order(links: Ints, position: Ints, heights: Ints, pairs_only: bool, rng: Buffer, order: Buffer) -> int:
    """One tile for each held slot, to empty the tray; then the rest in pairs. Returns the attempts, or 0 for none."""
    tableau, twins = copied(position), held(position[TRAY])
    for index in range(twins):
        order[index] = tableau[FREE - below(rng, tableau[FREE_COUNT])]
        lift(links, tableau, order[index])
    pairs = zeros(tableau[LEFT])
    attempts = peel(links, tableau, heights, 0, not pairs_only, rng, pairs)
    for index in range(len(pairs)):
        order[twins + index] = pairs[index]
    return attempts


@portable
def deal_along(order: Ints, tray: int, rng: Buffer, faces: Buffer) -> None:
    """Deal the faces of these tiles again, so that taking them in this order clears the board."""
    counts, twins, pairs, count = zeros(FACES + 1), zeros(held(tray)), zeros((len(order) - held(tray)) // 2), 0
    for tile in order:
        counts[faces[tile]] += 1
    for slot in range(len(twins)):
        twins[slot] = tray >> 8 * slot & 0xFF
    for face in range(FACES + 1):
        for _ in range(counts[face] // 2):  # an odd one out is a held tile's twin
            pairs[count] = face
            count += 1
    shuffle(rng, twins)
    shuffle(rng, pairs)
    for index in range(len(order)):
        faces[order[index]] = twins[index] if index < len(twins) else pairs[(index - len(twins)) // 2]


def _order(shape: Shape, options: Options, tableau: Ints, rng: Buffer) -> Order:
    order, paired = zeros(tableau[LEFT]), tableau[LEFT] - held(tableau[TRAY])
    attempts = find_order(shape.wiring(options.blocking).links, tableau, shape.heights, options.pairs_only, rng, order)
    work = (attempts or ATTEMPTS) * paired * (paired + _LIFT_COST) + _LIFT_COST * len(shape) // 4
    return order if attempts else None, work


@lru_cache(maxsize=16)
def _public_order(shape: Shape, options: Options, tableau: tuple[int, ...]) -> Order:
    return _order(shape, options, tableau, stream("eram", "shuffle"))
