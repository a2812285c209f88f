"""Master's bots. Each plays from any position, whoever made the earlier guesses."""

from functools import cache
from random import Random
from typing import ClassVar

from codebreaker_master.bots.books import BOOKS
from codebreaker_master.bots.strategies import Searching, consistent, searching
from codebreaker_master.game import Master
from codebreaker_master.notation import parse
from codebreaker_master.observation import Observation
from codebreaker_master.rules import Row, Size
from turnloom import UsageError


class Consistent:
    """Any row that could be the secret."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def act(self, observation: Observation) -> Row:
        return consistent(observation.game.size, self._rng)(observation.rows)


class Searcher:
    """Among rows that rate alike it prefers a possible secret, then the lowest, so it needs no luck."""

    name: ClassVar[str]
    positional = True

    def __init__(self, game: Master, opening: str | int | None = None) -> None:
        self.strategy = _strategy(game.size, game.rows, self.name, opening)

    def act(self, observation: Observation) -> Row:
        return self.strategy(observation.rows)


class Knuth(Searcher):
    """Makes the largest part as small as it can be (Knuth, 1977)."""

    name = "knuth"


class MostParts(Searcher):
    """Splits the secrets into as many parts as it can (Kooi, 2005)."""

    name = "most-parts"


class Entropy(Searcher):
    """Asks for the most informative clue (Neuwirth, 1982)."""

    name = "entropy"


class Best(Searcher):
    """Follows a searched strategy where there is one, and else foresees the rows that each part will take."""

    name = "best"


@cache
def _strategy(size: Size, rows: int, name: str, opening: str | int | None) -> Searching:
    first = None if opening is None else parse(f"guess {opening}")
    if first and (reason := size.refusal(first, holes=False)):
        raise UsageError(f"the opening {first.text} does not fit this game: {reason}")
    return searching(size, rows, name, BOOKS.get(size) if name == "best" else None, first)
