"""Playing a tournament or a comparison to its result."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from attrs import define, field

from turnloom import UsageError
from turnloom_sim.results import Comparison, Standing, Tournament
from turnloom_sim.runner.planning import Job
from turnloom_sim.runner.playing import results_of
from turnloom_sim.runner.referee import SAMPLED_DEALS, Clock, Result
from turnloom_sim.runner.schedule import Lineup
from turnloom_sim.runner.tally import FAULTS_KEPT, Tally
from turnloom_sim.tournaments.pairing import by_deal
from turnloom_sim.tournaments.sequential import Sprt


def play_tournament(job: Job, bots: Sequence[str]) -> tuple[Tournament, list[str]]:
    """The result, and the records of the first games and the first forfeits."""
    from turnloom_sim.tournaments.ratings import rate  # NumPy is slow to import

    schedule, tally = job.schedule, Tally()
    seen = _BotTally(tally, SAMPLED_DEALS * len(schedule.lineups))
    with closing(results_of(job, tally, timed=True)) as results:
        ratings = rate(by_deal(seen.noting(results), bots, len(schedule.lineups[0])), len(bots), schedule.seed)
    standings = [
        Standing(
            bot=bot,
            score=ratings.score.at(index),
            elo=ratings.elo.at(index),
            against={rival: ratings.cross.at(index, other) for other, rival in enumerate(bots) if rival != bot},
            games=sum(times for lineup, times in seen.lineups.items() if bot in lineup),
            seconds_per_move=clock.seconds / clock.moves if clock.moves else None,
            longest_move=clock.longest if clock.moves else None,
            faults=seen.faults[bot],
        )
        for index, bot in enumerate(bots)
        for clock in [seen.clocks.get(bot, Clock())]
    ]
    standings.sort(key=lambda standing: -standing["elo"]["value"])
    return {**tally.play_totals(schedule), "deals": ratings.deals, "bots": standings}, seen.samples


def play_comparison(job: Job, a: str, b: str, test: Sprt) -> Comparison:
    schedule, tally = job.schedule, Tally()
    if schedule.levels and len(schedule.levels) > 1:
        raise UsageError("a sequential test needs deals that are alike, so it takes one level")
    with closing(results_of(job, tally)) as results:
        for payoffs in by_deal(results, (a, b), len(schedule.lineups[0])):
            test.add(0.5 + (payoffs[0][1] - payoffs[1][0]) / 2)
            if test.verdict != "undecided":
                break
    return {
        **tally.play_totals(schedule),
        "a": a,
        "b": b,
        "verdict": test.verdict,
        "deals": test.deals,
        "share": test.share,
        "model": "normalised" if test.normalised else "logistic",
        "elo0": test.elo0,
        "elo1": test.elo1,
        "error": test.error,
        "ratio": test.ratio,
        "bound": test.bound,
    }


@define
class _BotTally:
    """What a tournament counts by bot, beside the payoffs."""

    tally: Tally
    games_sampled: int
    lineups: Counter[Lineup] = field(factory=Counter)
    faults: Counter[str] = field(factory=Counter)
    clocks: dict[str, Clock] = field(factory=dict)
    samples: list[str] = field(factory=list)

    def noting(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            sampled = self.tally.failed <= FAULTS_KEPT if result.fault else self.tally.games <= self.games_sampled
            if result.line and sampled:
                self.samples.append(result.line)
            self.lineups[result.bots] += 1
            if result.fault:
                self.faults[result.fault["bot"]] += 1
            for bot, clock in zip(result.bots, result.clocks, strict=False):
                moves, seconds, longest = self.clocks.get(bot, Clock())
                longest = None if longest is None or clock.longest is None else max(longest, clock.longest)
                self.clocks[bot] = Clock(moves + clock.moves, seconds + clock.seconds, longest)
            yield result
