"""The two bots that do not look ahead."""

from random import Random

from break_the_code.bots import plain
from break_the_code.notation import Move, guess_of
from break_the_code.observation import Observation
from turnloom.portable import has_numba, needing_numba, portable


class Casual:
    """Asks at random. It guesses when certain, or when the cards may not last until its next turn."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def act(self, observation: Observation) -> Move:
        if has_numba():
            hand, _, candidates = observation.knowledge().likeliest()
            is_certain = candidates == 1
        else:
            hand, is_certain = plain.likeliest(observation)
        if is_certain or observation.final_round or len(observation.table) <= observation.game.players:
            return guess_of(hand)
        return self._rng.choice(observation.asks)


class Entropy:
    """The baseline: it asks the question whose answers have the highest entropy, the first among equals."""

    def __init__(self) -> None:
        with needing_numba():
            import break_the_code.deduction  # noqa: F401

    def act(self, observation: Observation) -> Move:
        known = observation.knowledge()
        if known.listed is not None or observation.final_round:  # deals too many to list leave many candidates
            hand, _, candidates = known.likeliest()
            if observation.final_round or ready_to_guess(known.players, candidates):
                return guess_of(hand)
        asks = observation.asks
        bits = known.entropies(asks)
        return asks[bits.index(max(bits))]


@portable(allocates=False)
def ready_to_guess(players: int, candidates: int) -> bool:
    """A wrong guess costs only a turn at two players, but the game at more."""
    return candidates <= (3 if players == 2 else 1)
