"""What a run's games add up to."""

from collections import Counter
from typing import Any

from attrs import define, field

from turnloom_sim.playing import Fault, Result
from turnloom_sim.statistics import mean_and_error

FAULTS_KEPT = 10


@define
class Seat:
    bot: str
    wins: int = 0
    payoff: float = 0
    """The total."""
    scores: Counter[float] = field(factory=Counter)
    """How often each came up. A forfeit has no score of the game's own."""

    def data(self, games: int) -> dict[str, Any]:
        score, error = mean_and_error(self.scores)
        counts = {f"{value:g}": self.scores[value] for value in sorted(self.scores)}
        means = {"payoff": self.payoff / games, "score": score, "score_error": error}
        return {"bot": self.bot, "wins": self.wins, **means, "scores": counts}


@define
class Tally:
    seats: list[Seat] = field(factory=list)
    """Empty in a tournament, where the bots change seats."""
    games: int = 0
    moves: int = 0
    longest: int = 0
    failed: int = 0
    reasons: Counter[str] = field(factory=Counter)
    faults: list[Fault] = field(factory=list)
    """The first few."""

    def add(self, result: Result) -> None:
        outcome = result.outcome
        if result.fault:
            self.failed += 1
            if len(self.faults) < FAULTS_KEPT:
                self.faults.append(result.fault)
        self.games += 1
        self.moves += result.moves
        self.longest = max(self.longest, result.moves)
        self.reasons[outcome.reason] += 1
        for number, seat in enumerate(self.seats):
            seat.wins += number in outcome.winners
            seat.payoff += outcome.payoffs[number]
            if not result.fault:
                seat.scores[outcome.scores[number]] += 1

    def data(self) -> dict[str, Any]:
        counts = {name: getattr(self, name) for name in ("games", "moves", "longest", "failed")}
        seats = {"seats": [seat.data(self.games) for seat in self.seats]} if self.seats else {}
        return {
            **counts,
            **seats,
            "reasons": dict(self.reasons),
            "forfeits": [each._asdict() for each in self.faults],
        }
