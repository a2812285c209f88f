"""Playing the games of a schedule, and reading them back from its log."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import field, frozen

import turnloom
from turnloom import Agent, Forfeit, Game, Match, Outcome, RecordError, Run, engine
from turnloom.kit.retries import Retrying
from turnloom.records import options_of, write_down
from turnloom_sim.bots.seating import Seating, Timed
from turnloom_sim.logs.writing import LogWriter
from turnloom_sim.results import Fault
from turnloom_sim.runner.bulk import BulkSeats, bulk_seats
from turnloom_sim.runner.openings import opened
from turnloom_sim.runner.schedule import Lineup, Schedule, Slot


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
    retries: Sequence[int] = ()


_result = Result._make


@frozen
class Referee:
    schedule: Schedule
    seating: Seating
    logged: bool
    timed: bool
    checksums: Mapping[str, str]
    _bulk_seats: dict[Lineup, tuple[Game, BulkSeats | None]] = field(factory=dict, init=False)

    def play_all(self, slots: Sequence[Slot], hosting: bool = True) -> list[Result]:
        """Without `hosting`, no user's bot runs in this process."""
        results: dict[int, Result] = {}
        if self.schedule.compiled and hosting and not self.schedule.think_times:
            alike = defaultdict(list)
            for place, slot in enumerate(slots):
                alike[slot.level, slot.bots].append(place)
            for places in alike.values():
                results.update(zip(places, self._play_in_bulk([slots[place] for place in places]), strict=False))
        return [results.get(place) or self._play(slot, hosting) for place, slot in enumerate(slots)]

    def _play(self, slot: Slot, hosting: bool) -> Result:
        schedule, times = self.schedule, list[tuple[int, float]]()
        game, run = schedule.game_at(slot)
        agents = self.seating.agents(game, slot.bots, list(map(run.agent_seed, range(game.players))), hosting=hosting)
        retrying = [Retrying(agent, game, schedule.retries) for agent in agents] if schedule.retries else []
        seated: Sequence[Agent] = retrying or agents
        if self.timed or schedule.think_times:
            seated = [Timed(agent, times) for agent in seated]
        start = game.start(run.game_seed, schedule.setup_at(slot, game, run))
        opening = opened(start, schedule.openings) if schedule.openings else Match(start, ())
        match = turnloom.play(opening.state, seated)
        outcome, forfeit, line, moves = match.outcome, match.forfeit, None, [*opening.moves, *match.moves]
        assert outcome
        retries = [each.retries for each in retrying]
        if self.logged:
            meta = {**self._meta(slot.bots), **match.meta, **({"retries": retries} if any(retries) else {})}
            meta |= {"think_seconds": [round(seconds, 4) for _, seconds in times]} if schedule.think_times else {}
            texts = list(map(str, moves))
            record = write_down(game, match.state.deal, texts, outcome, agents=slot.bots, forfeit=forfeit, run=run)
            line = record.with_meta(meta).to_json()
        by_seat = [[spent for mover, spent in times if mover == seat] for seat in range(game.players if times else 0)]
        clocks = [Clock(len(each), sum(each), max(each, default=0)) for each in by_seat]
        fault = self._fault(slot, forfeit, match.traceback)
        return Result(slot.bots, len(moves), outcome, fault, line, clocks, retries)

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
        campaign, opening, written = self.schedule.campaign, self.schedule.openings, self.logged
        setups = [campaign.setup(game, each) for each in seeds] if campaign else [slot.setup for slot in slots]
        if fresh and self.timed:  # loading compiled code is no thinking
            seats.play(game, seeds[:1], setups[:1], bot_seeds, written=False, opening=opening)
        began = time.thread_time()
        if not (games := seats.play(game, seeds, setups, bot_seeds, written=written, opening=opening)):
            return []
        clock = Clock(sum(games.lengths), time.thread_time() - began, None)
        results: list[Any] = [
            outcome and _result((bots, length, outcome, None, None, (), ()))
            for outcome, length in zip(games.outcomes, games.lengths, strict=True)
        ]
        meta = self._meta(bots)
        for place, slot in enumerate(slots if written else ()):
            if outcome := games.outcomes[place]:
                moves, run = games.moves[place], Run(seed, slot.deal)
                record = write_down(game, games.deals[place], moves, outcome, agents=bots, run=run)
                results[place] = Result(bots, len(moves), outcome, None, record.with_meta(meta).to_json())
        if self.timed and results[0]:
            results[0] = results[0]._replace(clocks=[clock] * len(bots))
        return results

    def _meta(self, bots: Lineup) -> dict[str, Any]:
        """What every record of this line-up has."""
        checksums = {bot: self.checksums[bot] for bot in bots if bot in self.checksums}
        return {key: value for key, value in (("opening", self.schedule.openings), ("checksums", checksums)) if value}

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
            meta, claim = record.meta or {}, record.outcome
            if meta.get("opening", 0) != self.schedule.openings:
                raise refusal(line, "its --openings are not this run's")
            for bot, code in meta["checksums"].items() if isinstance(meta.get("checksums"), dict) else ():
                if code != self.checksums.get(bot, code):
                    raise refusal(line, f"the code of {bot} has changed since: restore it, or begin a new log")
            if not claim or claim.winners is None or not (claim.scores and claim.payoffs and claim.reason):
                raise refusal(line, "it has no outcome")
            outcome = Outcome(claim.winners, claim.scores, claim.payoffs, claim.reason)
            retries = (
                [each for each in meta["retries"] if type(each) is int] if type(meta.get("retries")) is list else []
            )
            yield Result(
                slot.bots, len(record.moves), outcome, self._fault(slot, record.forfeit), line.text, (), retries
            )

    def _fault(self, slot: Slot, forfeit: Forfeit | None, trace: str = "") -> Fault | None:
        if not forfeit:
            return None
        command = self.schedule.command_for(slot, isolated=forfeit.cause.startswith(("time-out", "crash")))
        return Fault(
            game=slot.deal, player=forfeit.player, bot=slot.bots[forfeit.player], cause=forfeit.cause, command=command,
            traceback=trace or None,
        )  # fmt: skip
