"""Long runs of the searching bots, without a state for each move."""

from collections.abc import Sequence

from codebreaker_master.bots import Best, Entropy, Knuth, MostParts
from codebreaker_master.bots.strategies import Searching
from codebreaker_master.game import Master
from codebreaker_master.observation import Rows
from codebreaker_master.rules import Clue, Row, score
from turnloom import Agent
from turnloom.features import Played
from turnloom.protocols import Data

_Branch = tuple[Row, str, dict[Clue, "_Branch"]]
"""A guess, its notation, and the branches that games have taken from it."""

_BOTS = (Best, Entropy, Knuth, MostParts)
_MOST_GAMES = 100_000  # before the branches are forgotten, to bound memory


class _Player:
    """These bots answer a position the same way every time, so each is asked only once."""

    def __init__(self) -> None:
        self._strategy: Searching | None = None
        self._first: _Branch
        self._games = 0

    def __call__(self, game: Master, seed: int, setup: Data | None, agents: Sequence[Agent]) -> Played | None:
        (bot,) = agents
        if type(bot) not in _BOTS or not isinstance(bot, _BOTS):
            return None
        if bot.strategy is not self._strategy or self._games == _MOST_GAMES:
            self._strategy, self._first, self._games = bot.strategy, _branch(bot.strategy, ()), 0
        self._games += 1
        deal, moves = game.deal(seed, setup), []
        rows: Rows = ()
        guess, move, branches = self._first
        while True:
            clue = score(guess, deal.secret)
            moves.append(move)
            if outcome := game.outcome_after(len(moves), clue):
                return Played(deal, moves, outcome)
            rows += ((guess, clue),)
            if clue not in branches:
                branches[clue] = _branch(bot.strategy, rows)
            guess, move, branches = branches[clue]


def _branch(strategy: Searching, rows: Rows) -> _Branch:
    guess = strategy(rows)
    return guess, str(guess), {}


quick_play = _Player()
