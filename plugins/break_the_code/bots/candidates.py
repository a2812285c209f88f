"""The few moves that a general search should consider."""

from random import Random

from break_the_code.notation import Move, guess_of
from break_the_code.observation import Observation

_WORTH_A_GUESS = 0.25


def candidates(view: Observation, rng: Random) -> list[Move]:
    """The questions, and the likeliest hand once it has a fair chance."""
    known = view.knowledge()
    if known.listed is None and not view.final_round:
        return [*view.asks]
    hand, chance, _ = known.likeliest()
    if chance == 1 or view.final_round:
        return [guess_of(hand)]
    return [*view.asks, guess_of(hand)] if chance >= _WORTH_A_GUESS else [*view.asks]
