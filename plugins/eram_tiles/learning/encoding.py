"""ERAM for reinforcement learning, on one level's shape and without tools.

An observation has a line per tile: its face if it is visible, and whether it is on the board, face down and free.
The last line is the tray. Action N flips tile N if it is face down, and else takes it; a match is two takes. With
`tray=pairs` and T tiles, action T + T * A + B also matches tiles A and B, where A < B.
"""

from typing import Any

import numpy as np

from eram_tiles import rules
from eram_tiles.boards.dealing import NEUTRAL, deal_faces, peel
from eram_tiles.game import Eram
from eram_tiles.levels.recipes import recipe
from eram_tiles.position import Board, bare, sizes_of
from eram_tiles.rules import DOWN, FLIP, GONE, MATCH, TAKE, TRAY
from turnloom import engine
from turnloom.engine import batches
from turnloom.portable import Buffer, portable, zeros


class Encoding(batches.Encoding):
    def __init__(self, game: Eram) -> None:
        tiles = len(recipe(game.options.level).shape)
        self.highest = np.array([[rules.FACES, 1, 1, 1]] * tiles + [[rules.FACES] * rules.SLOTS], np.int8)
        self.actions = tiles + tiles * tiles * game.options.pairs_only

    @staticmethod
    @portable(allocates=False)
    def write_cells(view: Any, cells: Any) -> None:
        tableau, known = view.tableau, view.known
        for tile in range(len(known)):
            mark = tableau[tile]
            cells[tile, 0], cells[tile, 1] = known[tile] * rules.is_visible(mark), mark & GONE == 0
            cells[tile, 2], cells[tile, 3] = mark & DOWN != 0, rules.is_free(mark)
        for slot in range(rules.SLOTS):
            cells[len(known), slot] = tableau[TRAY] >> 8 * slot & 0xFF

    @staticmethod
    @portable
    def write_mask(view: Any, mask: Any) -> None:
        tiles = len(view.known)
        for move in view.legal_moves():
            verb, first, second = rules.unpack(move)
            if verb != MATCH or view.pairs_only:
                mask[tiles + tiles * first + second if verb == MATCH else first] = 1

    @staticmethod
    @portable(allocates=False)
    def move_of(view: Any, number: int) -> int:
        tiles = len(view.known)
        if number < tiles:
            return rules.pack(FLIP if view.is_down(number) else TAKE, number, number)
        first, second = divmod(number - tiles, tiles)
        return rules.pack(
            MATCH, first, max(first, second)
        )  # the wrong way round, it names one tile twice and is refused

    def blank(self, game: Eram) -> Board:  # type: ignore[override]
        made, options = recipe(game.options.level), game.options
        if options.deal == "level":
            return Board(game.deal(0, None).words)
        position = _Dealer.blank(1, **sizes_of(made.shape, options.blocking), strict_count=len(made.shape.strict.links))
        position.copy_from(Board(bare(made.shape, options.blocking, options.pairs_only)))
        position.strict_links[:], position.strict_start[:] = made.shape.strict
        position.heights[:], position.face_down, position.hardness = made.shape.heights, made.face_down, made.hardness
        return position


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
