"""A game that ends because the player to move fails to."""

from random import Random
from typing import Any

from attrs import frozen

from turnloom.data import to_data
from turnloom.errors import IllegalAction
from turnloom.protocols import Outcome

RESIGNED = "resigned"
"""The one cause for which a seat may forfeit out of turn."""


@frozen
class Forfeit:
    """Who failed to move, and why. That seat's payoff is 0, and the others share 1."""

    player: int
    cause: str

    def outcome(self, players: int) -> Outcome:
        others = tuple(seat for seat in range(players) if seat != self.player)
        payoffs = tuple(1 / len(others) if seat in others else 0.0 for seat in range(players))
        return Outcome(others, payoffs, payoffs, "forfeit")


@frozen
class _Ended:
    """A state or an observation as it stood, but with the game over."""

    position: Any
    forfeit: Forfeit
    outcome: Outcome
    turn = None

    def __getattr__(self, name: str) -> Any:
        if name == "position" or name.startswith("__"):  # pickle asks before the fields are set
            raise AttributeError(name)
        return getattr(self.position, name)


class Forfeited(_Ended):
    """The `State` after a forfeit. The game's own attributes are those of the `position` in which it came."""

    def apply(self, action: object) -> "Forfeited":
        raise IllegalAction("game-over", action)

    def observe(self, player: int | None) -> "_ForfeitedObservation":
        return _ForfeitedObservation(self.position.observe(player), self.forfeit, self.outcome)


class _ForfeitedObservation(_Ended):
    actions = ()

    def sample(self, rng: Random) -> Forfeited:
        return Forfeited(self.position.sample(rng), self.forfeit, self.outcome)

    def to_data(self) -> Any:
        data = to_data(self.position)
        return data | {"turn": None, "outcome": self.outcome} if isinstance(data, dict) else data
