"""What a run's games add up to."""

from collections import Counter
from math import sqrt

from attrs import define, field

from turnloom_sim.results import Fault, PlayTotals, SeatResult, Totals
from turnloom_sim.runner.referee import Result
from turnloom_sim.runner.schedule import Schedule

FAULTS_KEPT = 10


@define
class Counts:
    """What all kinds of run count."""

    games: int = 0
    moves: int = 0
    longest: int = 0
    failed: int = 0

    def count(self, moves: int, failed: bool) -> None:
        self.games += 1
        self.moves += moves
        self.longest = max(self.longest, moves)
        self.failed += failed

    def totals(self, schedule: Schedule) -> Totals:
        return Totals(
            title=str(schedule),
            game=schedule.game,
            seed=schedule.seed,
            games=self.games,
            moves=self.moves,
            longest=self.longest,
            failed=self.failed,
        )


@define
class SeatTally:
    bot: str
    wins: int = 0
    total_payoff: float = 0
    scores: Counter[float] = field(factory=Counter)
    """How often each came up. A forfeit has no score of the game's own."""

    def result(self, games: int) -> SeatResult:
        count, mean, error = self.scores.total(), None, None
        if count:
            mean = sum(score * times for score, times in self.scores.items()) / count
            squares = sum((score - mean) ** 2 * times for score, times in self.scores.items())
            error = sqrt(squares / (count - 1) / count) if count > 1 else None
        scores = {f"{score:g}": self.scores[score] for score in sorted(self.scores)}
        payoff = self.total_payoff / games
        return SeatResult(bot=self.bot, wins=self.wins, payoff=payoff, score=mean, score_error=error, scores=scores)


@define
class Tally(Counts):
    seats: list[SeatTally] = field(factory=list)
    """Empty in a tournament, where the bots change seats."""
    reasons: Counter[str] = field(factory=Counter)
    faults: list[Fault] = field(factory=list)
    """The first few."""

    def add(self, result: Result) -> None:
        outcome = result.outcome
        self.count(result.moves, result.fault is not None)
        self.reasons[outcome.reason] += 1
        if result.fault and len(self.faults) < FAULTS_KEPT:
            self.faults.append(result.fault)
        for number, seat in enumerate(self.seats):
            seat.wins += number in outcome.winners
            seat.total_payoff += outcome.payoffs[number]
            if not result.fault:
                seat.scores[outcome.scores[number]] += 1

    def play_totals(self, schedule: Schedule) -> PlayTotals:
        return {**self.totals(schedule), "reasons": dict(self.reasons), "forfeits": self.faults}
