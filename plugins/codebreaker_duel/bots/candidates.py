"""The few moves that a general search should consider."""

from collections.abc import Sequence
from random import Random

from codebreaker_duel.observation import Observation
from codebreaker_master import Row
from codebreaker_master.bots.candidates import candidates as guesses


def candidates(view: Observation, rng: Random) -> Sequence[Row]:
    """No code is better than a random one."""
    return guesses(view, rng) if view.code else [rng.choice(view.actions)]
