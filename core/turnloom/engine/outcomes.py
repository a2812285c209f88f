"""Turns a game's last position into its `Outcome`, and refuses payoffs that are not from 0 to 1."""

from array import array
from functools import cache, lru_cache
from typing import Any

from turnloom.endings import teams_of
from turnloom.engine import loops
from turnloom.engine.positions import Position
from turnloom.engine.running import buffer
from turnloom.errors import RulesError
from turnloom.protocols import Outcome

ROUNDING = 1e-9
"""How far outside 0 to 1 floating point may put a true payoff."""


def summary_of(position: Position) -> bytes:
    """Return what `loops.summarise` writes of this position."""
    summary = buffer(2 + 2 * position.players, False, "d")
    loops.summarise(position, summary)
    return bytes(summary)


@lru_cache(maxsize=2**16)
def read_summary(game: Any, summary: bytes, checked: bool) -> Outcome | None:
    """Return the outcome that `loops.summarise` wrote for this class of game, or None if the game goes on.

    If it is `checked`, raise RulesError for a payoff that is not from 0 to 1.
    """
    ending, winners, *seats = array("d", summary)
    if ending < 0:
        return None
    if ending >= len(game.endings):
        raise IndexError(f"finish({ending:.0f}) needs an item of the game's `endings`, which are {game.endings}")
    scores, payoffs = tuple(map(game.tidy_score, seats[::2])), tuple(seats[1::2])
    for score, payoff in zip(scores, payoffs, strict=True) if checked else ():
        if not -ROUNDING <= payoff <= 1 + ROUNDING:
            raise RulesError(_why_no_payoff(game.position_type, score, payoff))
    won = tuple(seat for seat in range(len(scores)) if int(winners) >> seat & 1)
    return Outcome(won, scores, payoffs, game.endings[int(ending)])


def _why_no_payoff(rules: type[Position], score: float, payoff: float) -> str:
    if rules.payoff is not Position.payoff:
        return f"a payoff is not from 0 to 1: {rules.__name__}.payoff gave {payoff:g}"
    if rules.score_range != Position.score_range:
        return f"a payoff is not from 0 to 1: the score {score:g} lies outside {rules.__name__}.score_range"
    return (
        f"with no rival to beat, a score of {score:g} says nothing of how well it went: "
        f"write `score_range = LOWEST, HIGHEST` in {rules.__name__}"
    )


def is_paid_its_score(game: Any) -> bool:
    """Say whether a game has one side and no `score_range`, so that its scores must lie from 0 to 1."""
    rules = game.position_type
    return teams_of(game) == 1 and rules.payoff is Position.payoff and rules.score_range == Position.score_range


@cache
def as_in_old_logs(rules: type[Position], players: int) -> type[Position]:
    """Return the rules with the verdicts of log formats 1 and 2: there are no teams, and a lone player always wins."""

    def payoff(self: Position, seat: int) -> float:
        low, high = self.score_range
        return Position.payoff(self, seat) if low < high else 1.0

    old: Any = type(
        rules.__name__, (rules,), {"payoff": payoff} if players == 1 and rules.payoff is Position.payoff else {}
    )
    old._teams = 0
    return old  # type: ignore[no-any-return]
