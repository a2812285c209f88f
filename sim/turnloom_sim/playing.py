"""Bots play a schedule's games."""

import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

import turnloom
from turnloom import Forfeit, Game, Outcome, RecordError, Run, portable
from turnloom.features import Played, QuickPlay
from turnloom.protocols import Data
from turnloom.records import options_of, write_down
from turnloom.registry import registry
from turnloom_sim.bots.seating import Timed
from turnloom_sim.log_writer import cannot_resume, written
from turnloom_sim.schedule import Lineup, Schedule, Slot
from turnloom_sim.verifying import is_long, quick_replay

SAMPLED_DEALS = 3
"""A tournament writes these down for its report, with or without a log."""
_WORTH_COMPILING = 300  # games


class Fault(NamedTuple):
    game: int
    """Its deal's index in the run."""
    player: int
    bot: str
    cause: str
    command: str


class Result(NamedTuple):
    bots: Lineup
    moves: int
    outcome: Outcome
    fault: Fault | None
    line: str | None = None
    clocks: tuple[tuple[int, float, float], ...] = ()
    """By seat, if timed: its moves, their seconds, and the longest."""


@frozen
class Table:
    """Calling it plays one game."""

    schedule: Schedule
    logged: bool
    timed: bool = False

    def __call__(self, slot: Slot) -> Result:
        schedule = self.schedule
        game, run = schedule.game_at(slot)
        seed, setup, forfeit, line = run.game_seed, self._setup(slot, game, run), None, None
        # A bot's prints must not mix with the results. `redirect_stdout` would slow the shortest games.
        results, sys.stdout = sys.stdout, sys.stderr
        try:
            agents = [
                schedule.seating.agent(bot, game, seat, run.agent_seed(seat)) for seat, bot in enumerate(slot.bots)
            ]
            timed = list(map(Timed, agents)) if self.timed else None
            played = self._quick(game, seed, setup, agents) if self._quick else None
            if not played:
                match = turnloom.play(game.start(seed, setup), timed or agents)
                forfeit = match.forfeit
                played = Played(match.state.deal, list(map(str, match.moves)), match.outcome)
        finally:
            sys.stdout = results
        if self.logged or (self.timed and (forfeit or slot.deal < SAMPLED_DEALS)):
            line = write_down(game, *played, agents=slot.bots, forfeit=forfeit, run=run).to_json()
        clocks = tuple([(each.moves, each.seconds, each.longest) for each in timed]) if timed else ()
        return Result(slot.bots, len(played.moves), played.outcome, self._fault(slot, forfeit), line, clocks)

    @cached_property
    def _quick(self) -> QuickPlay | None:
        if self.schedule.total < _WORTH_COMPILING:
            return None
        portable.in_bulk = True
        return None if self.timed else registry().feature(self.schedule.game, "quick_play")

    def _setup(self, slot: Slot, game: Game, run: Run) -> Data | None:
        return self.schedule.campaign.setup(game, run.game_seed) if self.schedule.campaign else slot.setup

    def _fault(self, slot: Slot, forfeit: Forfeit | None) -> Fault | None:
        if not forfeit:
            return None
        return Fault(
            slot.deal,
            forfeit.player,
            slot.bots[forfeit.player],
            forfeit.cause,
            self.schedule.command_for(slot),
        )

    def already_played(self, log: Path) -> Iterator[Result]:
        """The games in a log, each checked to be true and to be the one that this run would have played."""
        slots = self.schedule.slots()
        quick = quick_replay(self.schedule.game) if is_long([log]) else None
        for line in written(log):
            try:
                record = turnloom.verify(line.text, quick)
            except RecordError as error:
                raise cannot_resume(log, line, str(error)) from None
            slot = next(slots, None)
            if slot is None:
                raise cannot_resume(log, line, "this run has fewer games")
            game, run = self.schedule.game_at(slot)
            ours = {"game": game.name, "options": options_of(game), "agents": slot.bots, "run": run}
            for key, value in (ours | {"setup": self._setup(slot, game, run)}).items():
                if getattr(record, key) != value:
                    raise cannot_resume(log, line, f"its `{key}` is not this run's")
            claim = record.outcome
            if not claim or claim.winners is None or not (claim.scores and claim.payoffs and claim.reason):
                raise cannot_resume(log, line, "it has no outcome")
            outcome = Outcome(claim.winners, claim.scores, claim.payoffs, claim.reason)
            yield Result(slot.bots, len(record.moves), outcome, self._fault(slot, record.forfeit), line.text)
