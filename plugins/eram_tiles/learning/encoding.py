"""ERAM for reinforcement learning, in one shape for every level. docs/encodings.md has the cells.

Each free tile has a line, and an action picks a line. Faces appear only as relations, and the lines are sorted by them,
so that positions which play alike look alike.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from eram_tiles import rules
from eram_tiles.boards.dealing import NEUTRAL, deal_faces, peel
from eram_tiles.game import Eram
from eram_tiles.levels.recipes import recipe
from eram_tiles.notation import Move
from eram_tiles.observation import Observation
from eram_tiles.position import Board, bare, sizes_of
from eram_tiles.rules import (
    DOWN,
    FACES,
    FLIP,
    FREE,
    FREE_COUNT,
    GONE,
    LEFT,
    MATCH,
    TAKE,
    TILE_BITS,
    TILE_MASK,
    TRAY,
    UNDO,
    pack,
)
from turnloom import engine
from turnloom.engine import encodings
from turnloom.portable import Buffer, portable, zeros

LINES = 64
"""For free tiles. The three tools' actions, and one line for the whole board, come after them."""
(
    PRESENT, FACE_DOWN, TWIN_HELD, TWINS_FREE, TWINS_BLOCKED, PAIR_GONE, FREES_TWIN, FREES,
    PILE, HEIGHT, ACROSS, ALONG, CELLS,
) = range(13)  # fmt: skip
_TOOLS = ("undo", "hint", "shuffle")
_THERE, _GONE, _COUNT = 20, 40, (1 << 20) - 1
_MOST = 3
"""In any cell."""


class Encoding(encodings.Encoding):
    steps = 2  # with pairs only

    def __init__(self, game: Eram) -> None:
        self.highest, self.actions = np.full((LINES + 1, CELLS), _MOST, np.int8), LINES + len(_TOOLS)

    @staticmethod
    @portable(allocates=False)
    def write_cells(view: Any, cells: Any) -> None:
        tableau, known, links, lines = view.tableau, view.known, view.links, view.scratch
        count, wanted = _sort_lines(view, LINES), _wanted(view)
        # By face, how many tiles are free, known on the board, and gone: 20 bits each. The lines take the room before.
        tally = lines[len(known) :]
        for face in range(FACES + 1):
            tally[face] = 0
        for tile in range(len(known)):
            tally[known[tile] & 63] += 1 << (_GONE if tableau[tile] & GONE else _THERE)  # the mask spares a sign check
        for index in range(tableau[FREE_COUNT]):
            tally[known[tableau[FREE - index]]] += 1
        for line in range(count):
            tile = lines[line] & TILE_MASK
            face, spot, under, frees, frees_twin = known[tile], view.spots[tile], view.tiles_under[tile], 0, False
            for link in range(links[tile], links[tile + 1]):
                other = links[link] & TILE_MASK
                mark, under_face = tableau[other], known[other] & 63
                freed = rules.is_free(mark - (links[link] >> TILE_BITS)) & (not rules.is_free(mark))
                frees += freed
                frees_twin |= (
                    freed & (under_face != 0) & ((tally[under_face] & _COUNT) + (wanted >> under_face & 1) > 0)
                )
            cells[line, PRESENT], cells[line, FREES_TWIN], cells[line, FREES] = 1, frees_twin, min(frees, _MOST)
            cells[line, PILE], cells[line, HEIGHT] = (under > 0) + (under > 3) + (under > 11), min(spot >> 16, _MOST)
            cells[line, ACROSS], cells[line, ALONG] = spot >> 6 & 3, spot >> 14 & 3
            if face:
                free, there = tally[face] & _COUNT, tally[face] >> _THERE & _COUNT
                cells[line, TWIN_HELD], cells[line, PAIR_GONE] = wanted >> face & 1, tally[face] >> _GONE > 1
                cells[line, TWINS_FREE], cells[line, TWINS_BLOCKED] = min(free - 1, _MOST), min(there - free, _MOST)
            else:
                cells[line, FACE_DOWN] = 1
        cells[LINES, 0], cells[LINES, 1] = min(view.held(), _MOST), 4 * tableau[LEFT] // (len(known) + 1)
        cells[LINES, 2], cells[LINES, 3], cells[LINES, 4] = (
            min(view.undos, _MOST),
            min(view.hints, _MOST),
            min(view.shuffles, _MOST),
        )
        cells[LINES, 5] = len(view.memory)

    @staticmethod
    @portable(allocates=False)
    def write_mask(view: Any, mask: Any) -> None:
        for tool in range(len(_TOOLS)):
            mask[LINES + tool] = view.can_use(UNDO + tool) and not len(view.memory)
        if not view.pairs_only:
            for line in range(min(view.free_count(), LINES)):
                mask[line] = 1
            return
        known, count, lines = view.known, _sort_lines(view, LINES), view.scratch
        pairs, first = rules.free_faces(view.tableau, known)[1], view.memory[0] if len(view.memory) else -1
        for line in range(count):
            face = known[lines[line] & TILE_MASK]
            mask[line] = (
                face == 0 or pairs >> face & 1
                if first < 0
                else line != first and face == known[lines[first] & TILE_MASK]
            )

    @staticmethod
    @portable(allocates=False)
    def move_of(view: Any, number: int) -> int:
        """A line's tile is flipped, or else taken. With pairs only, it is matched with the next line that is picked."""
        if number >= LINES:
            tool = UNDO + number - LINES
            return pack(tool, 0, 0) if view.can_use(tool) and not len(view.memory) else _NO_MOVE
        if number >= _sort_lines(view, LINES if len(view.memory) else number + 1):
            return _NO_MOVE
        tile = view.scratch[number] & TILE_MASK
        if len(view.memory):
            first = view.scratch[view.memory[0]] & TILE_MASK
            return pack(MATCH, min(first, tile), max(first, tile))
        if view.is_down(tile):
            return pack(FLIP, tile, tile)
        return encodings.PENDING if view.pairs_only else pack(TAKE, tile, tile)

    @staticmethod
    @portable(allocates=False)
    def potential_of(view: Any) -> float:
        """The share of the tiles that are broken."""
        return float(1 - (view.tableau[LEFT] + view.held()) / len(view.known))

    def parts_of(self, observation: Observation, move: Move) -> Sequence[Move]:
        is_two_takes = move.verb == "match" and not observation.options.pairs_only
        return [Move("take", (tile,)) for tile in move.tiles] if is_two_takes else [move]

    def numbers_of(self, observation: Observation, move: Move) -> list[int]:
        if not move.tiles:
            return [LINES + _TOOLS.index(move.verb)]
        lines = np.zeros(LINES, np.int64)
        encodings.call(_list_lines, observation, (), lines)
        return [line for tile in move.tiles for line in np.flatnonzero(lines == tile + 1).tolist()]

    def blank(self, game: Eram) -> Board:
        made, options = recipe(game.options.level), game.options
        if options.deal == "level":
            return Board(game.deal(0, None).words)
        position = _Dealer.blank(1, **sizes_of(made.shape, options.blocking), strict_count=len(made.shape.strict.links))
        position.copy_from(Board(bare(made.shape, options.blocking, options.pairs_only)))
        position.strict_links[:], position.strict_start[:] = made.shape.strict
        position.heights[:], position.face_down, position.hardness = made.shape.heights, made.face_down, made.hardness
        return position


_NO_MOVE = pack(MATCH, 0, 0)
"""It names one tile twice, so it is refused."""


@portable(allocates=False)
def _sort_lines(view: Any, most: int) -> int:
    """Leave the first `most` free tiles in `view.scratch`, each in the low bits of its key. Returns how many it left.

    First come the twins of held tiles, then face-down tiles, then those with a free twin; and among like ones, those
    that lie on most others.
    """
    tableau, known, lines = view.tableau, view.known, view.scratch
    held, pairs = rules.held_faces(tableau[TRAY]), rules.free_faces(tableau, known)[1]
    for index in range(tableau[FREE_COUNT]):
        tile = tableau[FREE - index]
        kind = 1 if tableau[tile] & DOWN else 0 if held >> known[tile] & 1 else 3 - (pairs >> known[tile] & 1)
        key, place = (kind << TILE_BITS | TILE_MASK - view.tiles_under[tile]) << TILE_BITS | tile, min(index, most)
        while place and lines[place - 1] > key:
            lines[place] = lines[place - 1]
            place -= 1
        lines[place] = key
    return int(min(tableau[FREE_COUNT], most))


@portable(allocates=False)
def _wanted(view: Any) -> int:
    """The faces in the tray; or with pairs only, that of the tile just picked. The lines must be sorted."""
    picked = view.known[view.scratch[view.memory[0]] & TILE_MASK] if len(view.memory) else 0
    return int(rules.held_faces(view.tableau[TRAY]) | 1 << picked)


@portable(allocates=False)
def _list_lines(view: Any, tiles: Any) -> None:
    for line in range(_sort_lines(view, LINES)):
        tiles[line] = 1 + (view.scratch[line] & TILE_MASK)


class _Dealer(Board):
    """A board that deals itself fresh faces of its level's kind."""

    strict_links: Buffer = engine.hidden("strict_count")
    strict_start: Buffer = engine.hidden("tableau_size")
    heights: Buffer = engine.hidden("tile_count")
    face_down: int = engine.hidden()
    hardness: int = engine.hidden()

    @portable
    def deal(self) -> None:
        tiles, dig = len(self.faces), max(0, self.hardness - NEUTRAL)
        order, down = zeros(tiles), zeros(tiles)
        while not peel(self.strict_links, self.strict_start, self.heights, dig, False, self.rng, order):
            pass
        deal_faces(order, self.face_down, self.hardness, self.rng, self.faces, down, zeros(2 * tiles))
        self.lay_out(self.faces, down)
