"""What a run's games add up to."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import groupby
from math import sqrt

from attrs import define, field

from turnloom import Outcome
from turnloom.endings import ENDLESS, MAX_MOVES
from turnloom.events import log
from turnloom_sim.intervals import rate_with_interval
from turnloom_sim.results import Fault, LevelResult, PlayTotals, SeatResult, Totals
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
        self.failed += failed
        if moves > self.longest:
            self.longest = moves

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
class Tally(Counts):
    outcomes: defaultdict[Outcome, int] = field(factory=lambda: defaultdict(int))
    """How often each came up."""
    unscored: Counter[Outcome] = field(factory=Counter)
    """How often each forfeit or endless game came up. These have no score of the game's own."""
    fallbacks: int = 0
    """The number of games that the compiled loop gave up, and plain Python then played with no fault."""
    faults: list[Fault] = field(factory=list)
    """The first few, and the first of each further kind. Only the first of a kind keeps its traceback."""
    retries: Counter[tuple[int, str]] = field(factory=Counter)
    """By seat and bot."""
    _kinds: set[object] = field(factory=set)

    def add(self, result: Result) -> None:
        self.count(result.moves, result.fault is not None)
        is_endless = result.moves == MAX_MOVES and result.outcome.reason == ENDLESS
        (self.unscored if result.fault or is_endless else self.outcomes)[result.outcome] += 1
        if result.fallback:
            self.count_fallback(result.fallback)
        if result.retries:
            self.retries.update(dict(zip(enumerate(result.bots), result.retries, strict=False)))
        if (fault := result.fault) and len(self.faults) < 2 * FAULTS_KEPT:
            if (kind := _kind_of(fault)) not in self._kinds or len(self.faults) < FAULTS_KEPT:
                self.faults.append({**fault, "traceback": None if kind in self._kinds else fault["traceback"]})
            self._kinds.add(kind)

    def count_fallback(self, cause: str) -> None:
        if not self.fallbacks:
            log().warning(
                "the compiled loop failed in a game that plain Python could play, so it is slower", cause=cause
            )
        self.fallbacks += 1

    def play_totals(self, schedule: Schedule) -> PlayTotals:
        reasons = Counter[str]()
        for outcome, times in self._all():
            reasons[outcome.reason] += times
        endless = self.unscored.total() - self.failed
        return {
            **self.totals(schedule),
            "reasons": dict(reasons),
            "forfeits": self.faults,
            "endless": endless,
            "fallbacks": self.fallbacks,
        }

    def seat(self, number: int, bot: str) -> SeatResult:
        counts = Counter[float]()
        for outcome, times in self.outcomes.items():
            counts[outcome.scores[number]] += times
        count, mean, error = counts.total(), None, None
        if count:
            mean = sum(score * times for score, times in counts.items()) / count
            squares = sum((score - mean) ** 2 * times for score, times in counts.items())
            error = sqrt(squares / (count - 1) / count) if count > 1 else None
        return SeatResult(
            bot=bot,
            wins=sum(times for outcome, times in self._all() if number in outcome.winners),
            payoff=sum(outcome.payoffs[number] * times for outcome, times in self._all()) / self.games,
            retries=self.retries[number, bot],
            score=mean,
            score_error=error,
            scores={f"{score:g}": counts[score] for score in sorted(counts)},
        )

    def _all(self) -> list[tuple[Outcome, int]]:
        return [*self.outcomes.items(), *self.unscored.items()]


def _kind_of(fault: Fault) -> object:
    """The bot, the type of what went wrong, and the last line that it reached."""
    places = [line for line in (fault["traceback"] or "").splitlines() if line.startswith("  File ")]
    return fault["bot"], *fault["cause"].split(":")[: 1 + fault["cause"].startswith("exception")], *places[-1:]


def by_level(schedule: Schedule, results: Iterator[Result]) -> Iterator[LevelResult]:
    """The first seat's figures on each level, if the run has levels. It uses the results up."""
    if not schedule.levels:
        deque(results, maxlen=0)
    id_of = getattr(schedule.campaign, "id_of", lambda level: None)
    for level, pairs in groupby(zip(results, schedule.slots(), strict=False), lambda pair: pair[1].level):
        games = wins = moves = failed = 0
        for result, _ in pairs:
            games, moves, failed = games + 1, moves + result.moves, failed + bool(result.fault)
            wins += 0 in result.outcome.winners
        counts = {
            "games": games,
            "wins": wins,
            **rate_with_interval(wins / games, games),
            "moves": moves,
            "failed": failed,
        }
        yield {"level": level, "id": id_of(level), **counts}
