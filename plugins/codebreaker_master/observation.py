"""What the player sees: the rows played, and their clues."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from codebreaker_master.notation import Guess, guess_of, guesses
from codebreaker_master.rules import CLUES, Rows, Size
from turnloom import engine
from turnloom.portable import needing_numba
from turnloom.protocols import Data

if TYPE_CHECKING:
    from codebreaker_master.search.nodes import Node


class Observation(engine.Observation):
    @engine.cached
    def rows(self) -> Rows:
        board = self.position
        pegs, clues = board.pegs, board.clues
        return tuple(
            [(guess_of(row, pegs), CLUES[clues[line]]) for line, row in enumerate(board.guesses[: board.used])]
        )

    def secrets(self) -> Sequence[Guess]:
        """Those that the clues leave possible, in dictionary order, each as the guess of it. It needs Numba."""
        return possible_secrets(self.game.size, self.rows)

    def legal_actions(self) -> Sequence[Guess]:
        return guesses(self.game.size, self.position.allows_holes()) if self.position.mover == self.player else ()

    if TYPE_CHECKING:

        @property
        def actions(self) -> Sequence[Guess]: ...

    def to_data(self) -> Data:
        return {name: getattr(self, name) for name in ("player", "turn", "outcome", "options", "history")}


def possible_secrets(size: Size, rows: Rows) -> Sequence[Guess]:
    numbers = deduced(size, rows).secrets
    return engine.LazySequence(len(numbers), lambda index: guess_of(int(numbers[index]), size.pegs))


def deduced(size: Size, rows: Rows) -> Node:
    return _search()(size, rows)


@cache
def _search() -> Callable[[Size, Rows], Node]:
    with needing_numba():
        from codebreaker_master.search.nodes import node_at

    return node_at
