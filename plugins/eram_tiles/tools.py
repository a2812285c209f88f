"""A board that plays the tools itself, so that whole games with them run compiled.

It measures, and writes no logs: its shuffles draw on `rng` and not on a seed, and it cannot undo one.
"""

from eram_tiles import rules
from eram_tiles.boards.board import DealtBoard
from eram_tiles.options import Options
from eram_tiles.position import Board, first_position, sizes_of
from eram_tiles.rules import FLIP, GONE, HINT, LEFT, MATCH, SHUFFLE, TRAY, UNDO, pack, unpack
from eram_tiles.shuffling import deal_along, find_order
from turnloom import engine
from turnloom.portable import Buffer, portable, zeros

_TRAY_SHIFT = rules.MOVE_LIMIT.bit_length()


class ToolBoard(Board):
    heights: Buffer = engine.public("tile_count")
    trail: Buffer = engine.public("tile_count")
    """The first `undoable` are the moves that stand, each with the tray that it found. `move_in` reads one."""

    allows_on_board, play_on_board = Board.is_legal, Board.apply

    @portable(allocates=False)
    def is_legal(self, move: int) -> bool:
        verb = unpack(move)[0]
        return self.allows_on_board(move) if verb <= MATCH else move == pack(verb, 0, 0) and self.can_use(verb)

    @portable
    def apply(self, move: int) -> None:
        verb = unpack(move)[0]
        if verb <= MATCH:
            if verb != FLIP:
                self.trail[self.undoable] = self.tableau[TRAY] << _TRAY_SHIFT | move
            self.play_on_board(move)
        elif verb == UNDO:
            self.undo()
        elif verb == SHUFFLE:
            self.deal_again()
        self.hints -= verb == HINT

    @portable(allocates=False)
    def undo(self) -> None:
        self.undos -= 1
        self.undoable -= 1
        verb, first, second = unpack(move_in(self.trail[self.undoable]))
        if verb == MATCH:
            rules.put_back(self.links, self.tableau, second)
        rules.put_back(self.links, self.tableau, first)
        self.tableau[TRAY] = self.trail[self.undoable] >> _TRAY_SHIFT

    @portable
    def deal_again(self) -> None:
        tableau, faces, order = self.tableau, self.faces, zeros(self.tableau[LEFT])
        find_order(self.links, tableau, self.heights, False, self.rng, order)
        deal_along(order, tableau[TRAY], self.rng, faces)
        for tile in range(len(faces)):
            self.known[tile] = faces[tile] * (tableau[tile] & GONE != 0 or rules.is_visible(tableau[tile]))
        self.shuffles -= 1
        self.undoable = 0


@portable(allocates=False)
def move_in(step: int) -> int:
    return step & (1 << _TRAY_SHIFT) - 1


def tool_board(board: DealtBoard, options: Options, compiled: bool) -> ToolBoard:
    position = ToolBoard.blank(1, **sizes_of(board.shape, options.blocking))
    position.copy_from(first_position(board, options.blocking, options.pairs_only, compiled))
    position.heights[:] = board.shape.heights
    position.undos, position.hints, position.shuffles = options.undos, options.hints, options.shuffles
    return position
