"""Playing the games of a schedule, and reading them back from its log."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from attrs import field, frozen

import turnloom
from turnloom import Forfeit, Game, Outcome, RecordError, Run, engine
from turnloom.records import options_of, write_down
from turnloom_sim.bots.seating import Seating, Timed
from turnloom_sim.logs.writing import LogWriter
from turnloom_sim.results import Fault
from turnloom_sim.runner.bulk import BulkSeats, bulk_seats
from turnloom_sim.runner.schedule import Lineup, Schedule, Slot

SAMPLED_DEALS = 3
"""A tournament writes these down for its report, with or without a log."""


class Clock(NamedTuple):
    moves: int = 0
    seconds: float = 0
    longest: float | None = 0
    """None where moves were timed together, in bulk."""


class Result(NamedTuple):
    bots: Lineup
    moves: int
    outcome: Outcome
    fault: Fault | None
    line: str | None = None
    """Its record, if one is wanted."""
    clocks: Sequence[Clock] = ()
    """By seat, if timed."""


_result = Result._make


@frozen
class Referee:
    schedule: Schedule
    seating: Seating
    logged: bool
    timed: bool
    _bulk_seats: dict[Lineup, tuple[Game, BulkSeats | None]] = field(factory=dict, init=False)

    def play_all(self, slots: Sequence[Slot], hosting: bool = True) -> list[Result]:
        """Without `hosting`, no user's bot runs in this process."""
        results: dict[int, Result] = {}
        if self.schedule.compiled and hosting:
            alike = defaultdict(list)
            for place, slot in enumerate(slots):
                alike[slot.level, slot.bots].append(place)
            for places in alike.values():
                results.update(zip(places, self._play_in_bulk([slots[place] for place in places]), strict=False))
        return [results.get(place) or self._play(slot, hosting) for place, slot in enumerate(slots)]

    def _play(self, slot: Slot, hosting: bool) -> Result:
        game, run = self.schedule.game_at(slot)
        agents = self.seating.agents(game, slot.bots, list(map(run.agent_seed, range(game.players))), hosting=hosting)
        timed = list(map(Timed, agents)) if self.timed else []
        match = turnloom.play(game.start(run.game_seed, self.schedule.setup_at(slot, game, run)), timed or agents)
        outcome, forfeit, line = match.outcome, match.forfeit, None
        assert outcome
        if self._is_written(slot) or (self.timed and forfeit):
            moves = list(map(str, match.moves))
            line = write_down(
                game, match.state.deal, moves, outcome, agents=slot.bots, forfeit=forfeit, run=run
            ).to_json()
        clocks = [Clock(each.moves, each.seconds, each.longest) for each in timed]
        return Result(slot.bots, len(match.moves), outcome, self._fault(slot, forfeit), line, clocks)

    def _play_in_bulk(self, slots: Sequence[Slot]) -> list[Any]:
        """Games of one level and line-up. Any that it leaves out, or gives as None, must be played move by move."""
        (game, _), bots, seed = self.schedule.game_at(slots[0]), slots[0].bots, self.schedule.seed
        if not (isinstance(game, engine.Game) and game.plays_in_bulk):
            return []
        fresh = bots not in self._bulk_seats
        if fresh or self._bulk_seats[bots][0] != game:
            self._bulk_seats[bots] = game, bulk_seats(game, bots, self.seating)
        if not (seats := self._bulk_seats[bots][1]):
            return []
        seeds, bot_seeds = Run.seeds_of(seed, [slot.deal for slot in slots], game.players)
        campaign, written = self.schedule.campaign, self._is_written(slots[0])
        setups = [campaign.setup(game, each) for each in seeds] if campaign else [slot.setup for slot in slots]
        if fresh and self.timed:  # loading compiled code is no thinking
            seats.play(game, seeds[:1], setups[:1], bot_seeds, written=False)
        began = time.thread_time()
        if not (games := seats.play(game, seeds, setups, bot_seeds, written=written)):
            return []
        clock = Clock(sum(games.lengths), time.thread_time() - began, None)
        results: list[Any] = [
            outcome and _result((bots, length, outcome, None, None, ()))
            for outcome, length in zip(games.outcomes, games.lengths, strict=True)
        ]
        for place, slot in enumerate(slots if written else ()):
            if (outcome := games.outcomes[place]) and self._is_written(slot):
                moves, run = games.moves[place], Run(seed, slot.deal)
                line = write_down(game, games.deals[place], moves, outcome, agents=bots, run=run).to_json()
                results[place] = Result(bots, len(moves), outcome, None, line)
        if self.timed and results[0]:
            results[0] = results[0]._replace(clocks=[clock] * len(bots))
        return results

    def _is_written(self, slot: Slot) -> bool:
        return self.logged or (self.timed and slot.deal < SAMPLED_DEALS)

    def already_played(self, writer: LogWriter) -> Iterator[Result]:
        """The games in a log, each checked to be true and to be the one that this run would have played."""
        slots, refusal = self.schedule.slots(), writer.log.cannot_resume
        for line in writer.earlier:
            try:
                record = turnloom.verify(line.text, compiled=self.schedule.compiled, max_work=0)
            except RecordError as error:
                raise refusal(line, error) from None
            if (slot := next(slots, None)) is None:
                raise refusal(line, "this run has fewer games")
            game, run = self.schedule.game_at(slot)
            ours = {"game": game.name, "options": options_of(game), "agents": slot.bots, "run": run}
            for key, value in (ours | {"setup": self.schedule.setup_at(slot, game, run)}).items():
                if getattr(record, key) != value:
                    raise refusal(line, f"its `{key}` is not this run's")
            claim = record.outcome
            if not claim or claim.winners is None or not (claim.scores and claim.payoffs and claim.reason):
                raise refusal(line, "it has no outcome")
            outcome = Outcome(claim.winners, claim.scores, claim.payoffs, claim.reason)
            yield Result(slot.bots, len(record.moves), outcome, self._fault(slot, record.forfeit), line.text)

    def _fault(self, slot: Slot, forfeit: Forfeit | None) -> Fault | None:
        if not forfeit:
            return None
        bot, command = slot.bots[forfeit.player], self.schedule.command_for(slot)
        return Fault(game=slot.deal, player=forfeit.player, bot=bot, cause=forfeit.cause, command=command)
