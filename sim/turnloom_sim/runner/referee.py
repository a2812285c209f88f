"""Playing the games of a schedule, and reading them back from its log."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from threading import get_ident
from typing import Any, NamedTuple

from attrs import field, frozen

import turnloom
from turnloom import Agent, Forfeit, Game, Match, Outcome, RecordError, RulesError, Run, engine
from turnloom.errors import MissingLibrary, NotPortable, describe
from turnloom.kit.retries import Retrying
from turnloom.records import FORMAT_WITH_NEW_VERDICTS, options_of, write_down
from turnloom_sim.bots.checksums import is_unchanged
from turnloom_sim.bots.seating import Seating, Timed
from turnloom_sim.logs.writing import LogWriter
from turnloom_sim.results import Fault
from turnloom_sim.runner.agreement import Agreement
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
    fallback: str = ""
    """Why the compiled loop gave this game up, if plain Python then played it with no fault."""


_result = Result._make


@frozen
class Referee:
    schedule: Schedule
    seating: Seating
    logged: bool
    timed: bool
    checksums: Mapping[str, str]
    _bulk_seats: dict[tuple[int, Lineup], tuple[Game, BulkSeats | None]] = field(factory=dict, init=False)
    """By thread and line-up, as a table of answers serves one loop at a time."""
    _agreement: Agreement = field(factory=Agreement, init=False)

    def play_all(self, slots: Sequence[Slot], hosting: bool = True) -> list[Result]:
        """Without `hosting`, no user's bot runs in this process."""
        results: dict[int, Result | str] = {}
        if self.schedule.compiled and hosting and not self.schedule.think_times:
            alike = defaultdict(list)
            for place, slot in enumerate(slots):
                alike[slot.level, slot.bots].append(place)
            for places in alike.values():
                results.update(zip(places, self._play_in_bulk([slots[place] for place in places]), strict=False))
        return [
            result if type(result := results.get(place, "")) is Result else self._play(slot, hosting, str(result))
            for place, slot in enumerate(slots)
        ]

    def _play(self, slot: Slot, hosting: bool, fallback: str) -> Result:
        """Play one game move by move. `fallback` says why the compiled loop gave it up, if it did."""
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
        if schedule.compiled and not forfeit and self._agreement.wants(slot.deal, slot.bots):
            self._check(slot, [None] * game.players, (start.deal.digest, list(map(str, moves)), outcome))
        if self.logged:
            meta = {**self._meta(slot.bots), **match.meta, **({"retries": retries} if any(retries) else {})}
            meta |= {"think_seconds": [round(seconds, 4) for _, seconds in times]} if schedule.think_times else {}
            texts = list(map(str, moves))
            record = write_down(game, match.state.deal, texts, outcome, agents=slot.bots, forfeit=forfeit, run=run)
            line = record.with_meta(meta).to_json()
        by_seat = [[spent for mover, spent in times if mover == seat] for seat in range(game.players if times else 0)]
        clocks = [Clock(len(each), sum(each), max(each, default=0)) for each in by_seat]
        fault = self._fault(slot, forfeit, match.traceback)
        is_explained = forfeit or any(retries) or match.notes  # the compiled loop has no room for these
        return Result(slot.bots, len(moves), outcome, fault, line, clocks, retries, "" if is_explained else fallback)

    def _check(self, slot: Slot, policies: list[Agent | None], compiled: tuple[str, Sequence[str], Outcome]) -> None:
        game, run = self.schedule.game_at(slot)
        start = run.game_seed, self.schedule.setup_at(slot, game, run), self.schedule.openings
        self._agreement.check(type(game)(game.options), start, slot.bots, policies, compiled)

    def _play_in_bulk(self, slots: Sequence[Slot]) -> list[Result | str]:
        """Play games of one level and line-up in the compiled loop, if it suits them. For one that fails, say why."""
        (game, _), bots, seed = self.schedule.game_at(slots[0]), slots[0].bots, self.schedule.seed
        if not (isinstance(game, engine.Game) and game.plays_in_bulk):
            return []
        fresh = (key := (get_ident(), bots)) not in self._bulk_seats
        if fresh or self._bulk_seats[key][0] != game:
            self._bulk_seats[key] = game, bulk_seats(game, bots, self.seating)
        if not (seats := self._bulk_seats[key][1]):
            return []
        seeds, bot_seeds = Run.seeds_of(seed, [slot.deal for slot in slots], game.players)
        campaign, opening = self.schedule.campaign, self.schedule.openings
        written = self.logged or self._agreement.wants(slots[0].deal, bots)
        setups = [campaign.setup(game, each) for each in seeds] if campaign else [slot.setup for slot in slots]
        try:
            if fresh and self.timed:  # loading compiled code is no thinking
                seats.play(game, seeds[:1], setups[:1], bot_seeds, written=False, opening=opening)
            began = time.thread_time()
            games = seats.play(game, seeds, setups, bot_seeds, written=written, opening=opening)
        except NotPortable, MissingLibrary, RulesError:
            raise
        except Exception as error:  # plain Python raises it again at the author's line, or else it is counted
            return [describe(error)] * len(slots)
        clock = Clock(sum(games.lengths), time.thread_time() - began, None)
        results: list[Result | str] = [
            _result((bots, length, outcome, None, None, (), (), "")) if outcome else "a bot failed, or had no move"
            for outcome, length in zip(games.outcomes, games.lengths, strict=True)
        ]
        meta = self._meta(bots)
        for place, slot in enumerate(slots if written else ()):
            if not (outcome := games.outcomes[place]):
                continue
            moves, deal = games.moves[place], games.deals[place]
            if self._agreement.wants(slot.deal, bots):
                policies = seats.plain_policies([seat[place] for seat in bot_seeds])
                self._check(slot, policies, (deal.digest, moves, outcome))
            if self.logged:
                record = write_down(game, deal, moves, outcome, agents=bots, run=Run(seed, slot.deal))
                results[place] = Result(bots, len(moves), outcome, None, record.with_meta(meta).to_json())
        if self.timed and isinstance(results[0], Result):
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
                if bot in self.checksums and not is_unchanged(code, self.checksums[bot]):
                    raise refusal(
                        line,
                        f"the code of {bot} has changed since, or what it imports: restore it, or begin a new log",
                    )
            if not claim or claim.winners is None or not (claim.scores and claim.payoffs and claim.reason):
                raise refusal(line, "it has no outcome")
            is_stalled = game.players > 1 and record.forfeit and record.forfeit.cause.startswith("move-limit")
            if record.format < FORMAT_WITH_NEW_VERDICTS and (is_stalled or getattr(game, "has_new_verdicts", False)):
                raise refusal(line, "an earlier release judged this game otherwise, so begin a new log")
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
