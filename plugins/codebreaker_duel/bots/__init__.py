"""The duel's bots. Each makes a random code, and breaks with Master's strategy of the same name."""

from random import Random
from typing import ClassVar

from codebreaker_duel.bots.books import book_for
from codebreaker_duel.notation import Code
from codebreaker_duel.observation import Observation
from codebreaker_duel.rules import ROWS, SIZE
from codebreaker_master import Guess, Row
from codebreaker_master.bots.strategies import Strategy, consistent, searching

_COLOURS = range(1, SIZE.colours + 1)


class _Duellist:
    """It breaks each code through a new random permutation of colours and places, so no code is hard."""

    name: ClassVar[str]

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._round = -1
        self._colours: list[int] = []
        self._places: list[int] = []
        self.strategy(0)  # so that a missing library shows now

    def strategy(self, hole: int) -> Strategy:
        return searching(SIZE, ROWS, self.name)

    def act(self, observation: Observation) -> Row:
        if not observation.code:
            return Code(self._rng.sample(_COLOURS, SIZE.pegs))
        if self._round != observation.position.round:
            self._round = observation.position.round
            self._colours = [0, *self._rng.sample(_COLOURS, SIZE.colours)]
            self._places = self._rng.sample(range(SIZE.pegs), SIZE.pegs)
        colours, places = self._colours, self._places
        rows = tuple([(Guess([colours[row.pegs[at]] for at in places]), clue) for row, clue in observation.rows])
        pegs = self.strategy(observation.holes[observation.player])(rows).pegs
        return Guess([colours.index(pegs[places.index(at)]) for at in range(SIZE.pegs)])


class Consistent(_Duellist):
    def strategy(self, hole: int) -> Strategy:
        return consistent(SIZE, self._rng)


class Knuth(_Duellist):
    name = "knuth"


class MostParts(_Duellist):
    name = "most-parts"


class Entropy(_Duellist):
    name = "entropy"


class Best(_Duellist):
    def strategy(self, hole: int) -> Strategy:
        return searching(SIZE, ROWS, "best", book_for(hole))
