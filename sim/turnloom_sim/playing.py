"""Bots play a schedule's games."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple

from attrs import define, field, frozen

import turnloom
from turnloom import Agent, Forfeit, Game, Outcome, RecordError, Run, UsageError
from turnloom.agents import agent_factory
from turnloom.features import Played, QuickPlay
from turnloom.protocols import Data
from turnloom.records import options_of, write_down
from turnloom.registry import registry
from turnloom_sim.log_writer import cannot_resume, written
from turnloom_sim.schedule import Schedule, Slot
from turnloom_sim.verifying import is_long, quick_replay

_factory = cache(agent_factory)
_FORFEITS_KEPT = 10
_WORTH_COMPILING = 300  # games


@cache
def _quick_play(game: str) -> QuickPlay | None:
    feature: QuickPlay | None = registry().feature(game, "quick_play")
    return feature


class Result(NamedTuple):
    moves: int
    outcome: Outcome
    forfeit: Forfeit | None
    line: str | None = None


@frozen
class Table:
    """One bot to a seat. Calling it plays one game."""

    schedule: Schedule
    bots: tuple[str, ...]
    logged: bool

    def __attrs_post_init__(self) -> None:
        with redirect_stdout(sys.stderr):
            for bot in self.bots:
                _factory(self.schedule.game, bot)

    def __call__(self, slot: Slot) -> Result:
        game, run = self.schedule.game_at(slot)
        seed, setup, forfeit = run.game_seed, self._setup(slot, game, run), None
        quick = _quick_play(game.name) if self.schedule.total >= _WORTH_COMPILING else None
        with redirect_stdout(sys.stderr):  # a bot's prints must not mix with the results
            agents = [self._agent(game, run, seat) for seat in range(game.players)]
            played = quick(game, seed, setup, agents) if quick else None
            if not played:
                match = turnloom.play(game.start(seed, setup), agents)
                forfeit = match.forfeit
                played = Played(match.state.deal, list(map(str, match.moves)), match.outcome)
        line = (
            write_down(game, *played, agents=self.bots, forfeit=forfeit, run=run).to_json()
            if self.logged
            else None
        )
        return Result(len(played.moves), played.outcome, forfeit, line)

    def _setup(self, slot: Slot, game: Game, run: Run) -> Data | None:
        return self.schedule.campaign.setup(game, run.game_seed) if self.schedule.campaign else slot[1][1]

    def _agent(self, game: Game, run: Run, seat: int) -> Agent:
        try:
            return _factory(game.name, self.bots[seat])(game, seat, run.agent_seed(seat))
        except UsageError as error:
            raise UsageError(f"bot {self.bots[seat]}: {error}") from None
        except (Exception, SystemExit) as error:
            return _Broken(error)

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
            ours = {"game": game.name, "options": options_of(game), "agents": self.bots, "run": run}
            for key, value in (ours | {"setup": self._setup(slot, game, run)}).items():
                if getattr(record, key) != value:
                    raise cannot_resume(log, line, f"its `{key}` is not this run's")
            claim = record.outcome
            if not claim or claim.winners is None or not (claim.scores and claim.payoffs and claim.reason):
                raise cannot_resume(log, line, "it has no outcome")
            outcome = Outcome(claim.winners, claim.scores, claim.payoffs, claim.reason)
            yield Result(len(record.moves), outcome, record.forfeit)


@frozen
class _Broken:
    """Stands in for a bot that could not be made, and forfeits when its turn comes."""

    error: BaseException

    def act(self, observation: object) -> turnloom.Action:
        raise self.error


@define
class Seat:
    bot: str
    wins: int = 0
    payoff: float = 0
    """The total."""
    scores: Counter[float] = field(factory=Counter)
    """How often each came up. A forfeit has no score of the game's own."""


@define
class Tally:
    seats: list[Seat]
    games: int = 0
    moves: int = 0
    longest: int = 0
    failed: int = 0
    reasons: Counter[str] = field(factory=Counter)
    forfeits: dict[int, Forfeit] = field(factory=dict)
    """The first few, by the game's index."""

    def add(self, played: Result) -> None:
        outcome = played.outcome
        if played.forfeit:
            self.failed += 1
            if len(self.forfeits) < _FORFEITS_KEPT:
                self.forfeits[self.games] = played.forfeit
        self.games += 1
        self.moves += played.moves
        self.longest = max(self.longest, played.moves)
        self.reasons[outcome.reason] += 1
        for number, seat in enumerate(self.seats):
            seat.wins += number in outcome.winners
            seat.payoff += outcome.payoffs[number]
            if not played.forfeit:
                seat.scores[outcome.scores[number]] += 1
