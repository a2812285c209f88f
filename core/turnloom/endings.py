"""The endings that no game's rules decide: a player forfeits, or play goes on for ever."""

from random import Random
from typing import Any, Self

from attrs import frozen

from turnloom.data import to_data
from turnloom.errors import IllegalAction
from turnloom.protocols import Game, Outcome, State

MAX_MOVES = 10_000
"""A game of several players ends level after this many moves, and a lone player forfeits."""
ENDLESS = "endless"
"""The reason of a game that has ended level at `MAX_MOVES`."""
RESIGNED = "resigned"
"""The one cause for which a seat may forfeit out of turn."""


def teams_of(game: Game) -> int:
    """Return the number of sides in a game. Seat `s` is on side `s % teams_of(game)`, so with 1 all co-operate."""
    return min(getattr(game, "team_count", 0) or game.players, game.players)


def seats_out(state: State) -> tuple[int, ...]:
    """Return the seats that have dropped out of a game that goes on, as by folding. They can no longer win."""
    return tuple(getattr(state, "seats_out", ()))


@frozen
class Forfeit:
    """Who failed to move, and why. Its team gets a payoff of 0, and the other teams that are still in share 1."""

    player: int
    cause: str
    out: tuple[int, ...] | None = None
    """The seats that had dropped out before, if there were any."""

    @classmethod
    def at(cls, state: State, player: int, cause: str) -> Self:
        """Make the forfeit of a player in this state."""
        return cls(player, cause, seats_out(state) or None)

    def outcome(self, players: int, teams: int | None = None) -> Outcome:
        """Return the outcome among so many players. Without `teams`, each plays alone."""
        teams = teams or players
        winning = {seat % teams for seat in range(players) if seat not in (self.out or ())} - {self.player % teams}
        winners = tuple(seat for seat in range(players) if seat % teams in winning)
        payoffs = tuple(1 / len(winning) if seat in winners else 0.0 for seat in range(players))
        return Outcome(winners, payoffs, payoffs, "forfeit")


def level_outcome(game: Game) -> Outcome:
    """Return the outcome of a game that will not end. Rivals share 1, and a lone side has achieved nothing."""
    teams = teams_of(game)
    payoffs = (1 / teams if teams > 1 else 0.0,) * game.players
    return Outcome((), payoffs, payoffs, ENDLESS)


def final_outcome(state: State, forfeit: Forfeit | None = None) -> Outcome | None:
    """Return how a game has ended: by a forfeit, at the move limit, or by its rules. None means that it goes on."""
    if forfeit:
        return forfeit.outcome(state.game.players, teams_of(state.game))
    if (turn := state.turn) and turn.number >= MAX_MOVES and state.game.players > 1:
        return level_outcome(state.game)
    return state.outcome


def final_state(state: State, forfeit: Forfeit | None = None) -> State:
    """Return the state itself; or after a forfeit or the move limit, a state in which the game is over."""
    outcome = state.turn and final_outcome(state, forfeit)
    return Stopped(state, forfeit, outcome) if outcome else state


@frozen
class _Ended:
    """A state or an observation as it stood, but with the game over."""

    position: Any
    forfeit: Forfeit | None
    outcome: Outcome
    turn = None

    def __getattr__(self, name: str) -> Any:
        if name == "position" or name.startswith("__"):  # pickle asks before the fields are set
            raise AttributeError(name)
        return getattr(self.position, name)


class Stopped(_Ended):
    """The `State` after a forfeit or the move limit. The game's own attributes are those of its last `position`."""

    def apply(self, action: object) -> Stopped:
        raise IllegalAction("game-over", action)

    def observe(self, player: int | None) -> _StoppedObservation:
        return _StoppedObservation(self.position.observe(player), self.forfeit, self.outcome)


class _StoppedObservation(_Ended):
    actions = ()

    def sample(self, rng: Random) -> Stopped:
        return Stopped(self.position.sample(rng), self.forfeit, self.outcome)

    def to_data(self) -> Any:
        data = to_data(self.position)
        return data | {"turn": None, "outcome": self.outcome} if isinstance(data, dict) else data
