"""Playing one game of a schedule, and reading one back from its log."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from attrs import frozen

import turnloom
from turnloom import Forfeit, Outcome, RecordError
from turnloom.kit.features import QUICK_PLAY, Played, QuickPlay
from turnloom.records import options_of, write_down
from turnloom_sim.bots.seating import Seating, Timed
from turnloom_sim.logs.writing import LogWriter
from turnloom_sim.results import Fault
from turnloom_sim.runner.schedule import Lineup, Schedule, Slot

SAMPLED_DEALS = 3
"""A tournament writes these down for its report, with or without a log."""


class Clock(NamedTuple):
    moves: int = 0
    seconds: float = 0
    longest: float = 0


class Result(NamedTuple):
    bots: Lineup
    moves: int
    outcome: Outcome
    fault: Fault | None
    line: str | None = None
    """Its record, if one is wanted."""
    clocks: Sequence[Clock] = ()
    """By seat, if timed."""


@frozen
class Referee:
    schedule: Schedule
    seating: Seating
    logged: bool
    timed: bool

    def play(self, slot: Slot, hosting: bool = True) -> Result:
        """Without `hosting`, no user's bot runs in this process."""
        game, run = self.schedule.game_at(slot)
        seed, setup, forfeit, line = run.game_seed, self.schedule.setup_at(slot, game, run), None, None
        agents = self.seating.agents(game, slot.bots, list(map(run.agent_seed, range(game.players))), hosting=hosting)
        timed = list(map(Timed, agents)) if self.timed else []
        played = self._quick(game, seed, setup, agents) if self._quick else None
        if not played:
            match = turnloom.play(game.start(seed, setup), timed or agents)
            assert match.outcome
            played, forfeit = Played(match.state.deal, list(map(str, match.moves)), match.outcome), match.forfeit
        if self.logged or (self.timed and (forfeit or slot.deal < SAMPLED_DEALS)):
            line = write_down(game, *played, agents=slot.bots, forfeit=forfeit, run=run).to_json()
        clocks = [Clock(each.moves, each.seconds, each.longest) for each in timed]
        return Result(slot.bots, len(played.moves), played.outcome, self._fault(slot, forfeit), line, clocks)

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

    @cached_property
    def _quick(self) -> QuickPlay | None:
        return QUICK_PLAY.find(self.schedule.game) if self.schedule.compiled and not self.timed else None

    def _fault(self, slot: Slot, forfeit: Forfeit | None) -> Fault | None:
        if not forfeit:
            return None
        bot, command = slot.bots[forfeit.player], self.schedule.command_for(slot)
        return Fault(game=slot.deal, player=forfeit.player, bot=bot, cause=forfeit.cause, command=command)
