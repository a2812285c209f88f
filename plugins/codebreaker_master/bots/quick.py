"""Long runs of the searching bots, without a state for each move."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from codebreaker_master.bots import Best, Entropy, Knuth, MostParts
from codebreaker_master.bots.strategies import Searching
from codebreaker_master.game import Master
from codebreaker_master.rules import Clue, Row, Rows, score
from turnloom import Agent
from turnloom.kit.features import Played
from turnloom.protocols import Data

if TYPE_CHECKING:
    from codebreaker_master.search.positions import Position

_Branch = tuple[Row, str, dict[Clue, "_Branch"], Rows, "Position | None"]
"""A guess, its notation, the branches that games have taken from it, the rows before it, and their position."""

_BOTS = (Best, Entropy, Knuth, MostParts)
_SMALL = 2**15  # secrets
_MOST_GAMES = 100_000  # before the branches are forgotten, to bound memory


class _Player(threading.local):
    """These bots answer a position the same way every time, so each is asked only once."""

    def __init__(self) -> None:
        self._strategy: Searching | None = None
        self._first: _Branch
        self._games = 0

    def __call__(self, game: Master, seed: int, setup: Data | None, agents: Sequence[Agent]) -> Played | None:
        bot: Any = agents[0]
        if type(bot) not in _BOTS:
            return None
        if bot.strategy is not self._strategy or self._games == _MOST_GAMES:
            # A small game's positions are kept at hand. A large one's must be free to be forgotten.
            start = bot.strategy.position(()) if not bot.strategy.book and game.size.secrets <= _SMALL else None
            self._strategy, self._first, self._games = bot.strategy, _branch(bot.strategy, (), start), 0
        self._games += 1
        deal, moves = game.deal(seed, setup), []
        guess, move, branches, rows, here = self._first
        while True:
            clue = score(guess, deal.secret)
            moves.append(move)
            if outcome := game.outcome_after(len(moves), clue):
                return Played(deal, moves, outcome)
            if clue not in branches:
                branches[clue] = _branch(bot.strategy, (*rows, (guess, clue)), here and here.after(guess, clue))
            guess, move, branches, rows, here = branches[clue]


def _branch(strategy: Searching, rows: Rows, here: "Position | None") -> _Branch:
    guess = strategy(rows, here)
    return guess, str(guess), {}, rows, here


quick_play = _Player()
