"""Playing a tournament or a comparison to its result."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing

from attrs import define, field

from turnloom import UsageError
from turnloom.kit.contracts.teams import check_sides
from turnloom_sim.results import Comparison, Standing, Tournament
from turnloom_sim.runner.planning import Job
from turnloom_sim.runner.playing import results_of
from turnloom_sim.runner.referee import Clock, Result
from turnloom_sim.runner.schedule import Lineup, Schedule
from turnloom_sim.runner.tally import Tally
from turnloom_sim.tournaments.highlights import Highlights
from turnloom_sim.tournaments.pairing import Pairing
from turnloom_sim.tournaments.sequential import LeadTest


def play_tournament(job: Job, pairing: Pairing, highlights: Highlights | None) -> Tournament:
    from turnloom_sim.tournaments.ratings import rate  # NumPy is slow to import

    schedule, tally, seen, bots = job.schedule, Tally(), _BotTally(), pairing.bots
    with closing(results_of(job, tally, timed=True, written=highlights is not None)) as results:
        deals = pairing.deals(seen.noting(results))
        payoffs = (deal.payoffs for deal in (highlights.noting(deals) if highlights else deals))
        ratings = rate(payoffs, len(bots), schedule.seed, bots.index(pairing.against) if pairing.against else None)
    _check_sides(schedule, tally)
    standings = [
        Standing(
            bot=bot,
            score=ratings.score.at(index),
            elo=ratings.elo.at(index),
            mixed=ratings.mixed.at(index) if pairing.mixed_tables else None,
            against={rival: ratings.cross.at(index, at) for at, rival in enumerate(bots) if pairing.meet(bot, rival)},
            games=sum(times for lineup, times in seen.lineups.items() if bot in lineup),
            seconds_per_move=clock.seconds / clock.moves if clock.moves else None,
            longest_move=clock.longest if clock.moves else None,
            faults=seen.faults[bot],
            retries=_retries(tally, bot),
        )
        for index, bot in enumerate(bots)
        for clock in [seen.clocks.get(bot, Clock())]
    ]
    standings.sort(key=lambda standing: -standing["elo"]["value"])
    return {**tally.play_totals(schedule), "openings": schedule.openings, "deals": ratings.deals, "bots": standings}


def play_comparison(job: Job, pairing: Pairing, test: LeadTest) -> Comparison:
    schedule, tally, (a, b) = job.schedule, Tally(), pairing.bots
    if schedule.levels and len(schedule.levels) > 1:
        raise UsageError("a sequential test needs deals that are alike, so it takes one level")
    with closing(results_of(job, tally)) as results:
        for payoffs, _ in pairing.deals(results):
            test.add(0.5 + (payoffs[0][1] - payoffs[1][0]) / 2)
            if test.verdict != "undecided":
                break
    _check_sides(schedule, tally)
    return {
        **tally.play_totals(schedule),
        "openings": schedule.openings,
        "retries": {bot: _retries(tally, bot) for bot in (a, b)},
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


def _check_sides(schedule: Schedule, tally: Tally) -> None:
    """Refuse to rank the bots if their games show that all seats co-operate, where random play could not."""
    if all(len(set(outcome.payoffs)) == 1 for outcome in tally.outcomes):
        check_sides(schedule.game_at(next(schedule.slots()))[0], tally.outcomes)


def _retries(tally: Tally, bot: str) -> int:
    return sum(count for (_, each), count in tally.retries.items() if each == bot)


@define
class _BotTally:
    """What a tournament counts by bot, beside the payoffs."""

    lineups: Counter[Lineup] = field(factory=Counter)
    faults: Counter[str] = field(factory=Counter)
    clocks: dict[str, Clock] = field(factory=dict)

    def noting(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.lineups[result.bots] += 1
            if result.fault:
                self.faults[result.fault["bot"]] += 1
            for bot, clock in zip(result.bots, result.clocks, strict=False):
                moves, seconds, longest = self.clocks.get(bot, Clock())
                longest = None if longest is None or clock.longest is None else max(longest, clock.longest)
                self.clocks[bot] = Clock(moves + clock.moves, seconds + clock.seconds, longest)
            yield result
