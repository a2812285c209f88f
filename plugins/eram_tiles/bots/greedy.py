"""The bot that measures difficulty: a casual player, who never plans and uses no tools."""

from typing import Any

from eram_tiles.rules import (
    DOWN,
    FLIP,
    FREE,
    FREE_COUNT,
    MATCH,
    MAX_TILES,
    TAKE,
    TRAY,
    first_face_down,
    free_faces,
    has_room,
    held_faces,
    pack,
)
from turnloom import engine
from turnloom.portable import Buffer, portable
from turnloom.rng import below


@engine.policy(memory=MAX_TILES)
@portable(allocates=False)
def greedy(view: Any, rng: Buffer) -> int:
    """Flips what it can, else takes a held tile's twin, else matches at random, else takes at random."""
    tableau, faces, scratch = view.tableau, view.known, view.memory
    free, tray = tableau[FREE_COUNT], tableau[TRAY]
    once, twice, marks = free_faces(tableau, faces)
    if marks & DOWN:
        tile = first_face_down(tableau)
        return pack(FLIP, tile, tile)
    twins = once & held_faces(tray)
    matching = not twins and twice != 0 and has_room(tray)
    wanted = twins if twins else twice if matching else once
    count = 0
    for index in range(free):
        scratch[count] = tile = tableau[FREE - index]
        count += wanted >> faces[tile] & 1
    if not matching:
        tile = scratch[below(rng, count)]
        return pack(TAKE, tile, tile)
    while True:  # drawing until two agree makes every pair equally likely
        one, other = below(rng, count), below(rng, count - 1)
        first, second = scratch[one], scratch[other + (other >= one)]
        if faces[first] == faces[second]:
            return pack(MATCH, min(first, second), max(first, second))
