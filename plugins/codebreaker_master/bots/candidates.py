"""The few moves that a general search should consider."""

from random import Random
from typing import Any

from codebreaker_master.notation import Guess
from codebreaker_master.search.positions import position

_FEW = 6


def candidates(view: Any, rng: Random) -> list[Guess]:
    """Some rows that could be the secret. It serves the duel's breaker too."""
    here = position(view.game.size, view.rows)
    count = min(len(here.secrets), _FEW)
    return [Guess(here.secret((2 * index + 1) * len(here.secrets) // (2 * count)).pegs) for index in range(count)]
