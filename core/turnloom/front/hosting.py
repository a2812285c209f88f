"""A game with people and bots in its seats. It has no screen and no network, so any front end can host it."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, Self

from attrs import evolve, field, frozen

from turnloom.agents import make_agent
from turnloom.data import from_data, to_data, whole_number
from turnloom.endings import MAX_MOVES, RESIGNED, Forfeit, final_outcome, final_state
from turnloom.errors import IllegalAction, RecordError, UsageError, quote
from turnloom.front.hints import HINT, Advice
from turnloom.front.opponents import default_bot
from turnloom.match import check_payoffs, one_move
from turnloom.protocols import Action, Agent, Data, Game, Outcome, State, Turn
from turnloom.records import Record, record
from turnloom.replays import Source, replay
from turnloom.rng import derive_seed

HUMAN = "human"
_LONGEST_CLOCK = 30 * 86_400


@frozen
class Clock:
    """Each seat's seconds in hand. It starts with the first move, and runs only while a person is to move."""

    left: tuple[float, ...]
    increment: float = 0
    """Added after each of a seat's moves."""
    since: float | None = None
    """When the present turn began, as `time.time` gives it."""


@frozen
class _Kept:
    """What a record's `meta` holds under `hosted`."""

    clock: Clock | None = None
    marks: Mapping[str, Any] = field(factory=dict)


@frozen
class HostedGame:
    """Like a state it never changes: each method gives the next. It holds the secrets, so send only `observe`.

    >>> hosted = HostedGame.start(turnloom.load("master"), ["human"]).play(0, 0, "guess 1123")
    >>> hosted.play(0, 0, "guess 1123") is hosted  # sent twice
    True
    >>> HostedGame.restore(hosted.save()) == hosted
    True
    """

    state: State
    seats: tuple[str, ...]
    """`human`, or a bot's name."""
    forfeit: Forfeit | None = None
    clock: Clock | None = None
    marks: Mapping[str, Any] = field(factory=dict, hash=False)
    """Each seat's private notes, by its number as text."""

    @classmethod
    def start(
        cls,
        game: Game,
        seats: Sequence[str] = (HUMAN,),
        seed: int | None = None,
        setup: Data | None = None,
        seconds: float | None = None,
        increment: float = 0,
    ) -> Self:
        """Seats that are not named go to the default bot. With `seconds`, each person has so long for the game."""
        if len(seats) > game.players:
            raise UsageError(f"{game.name} has {game.players} seat(s), but {len(seats)} are named")
        if not ((seconds is None or 0 < seconds <= _LONGEST_CLOCK) and 0 <= increment <= _LONGEST_CLOCK):
            raise UsageError(f"a clock's times are in seconds, above 0 and up to {_LONGEST_CLOCK:,}")
        check_payoffs(game)
        named = [HUMAN if name.strip().lower() == HUMAN else name for name in seats]
        named += [default_bot(game) for _ in range(game.players - len(named))]
        clock = None if seconds is None else Clock((seconds,) * game.players, increment)
        return cls(game.start(seed, setup), tuple(named), clock=clock)

    @classmethod
    def restore(cls, saved: Source) -> Self:
        """From what `save` gave, or from any record. Raises RecordError."""
        found = replay(saved, max_work=0)
        if found.error or not (found.record and found.state):
            raise found.error  # type: ignore[misc]
        players = found.state.game.players
        try:
            kept = from_data((found.record.meta or {}).get("hosted", {}), _Kept)
            if kept.clock and len(kept.clock.left) != players:
                raise UsageError("the clock must have a time for each seat")
        except UsageError as error:
            raise RecordError("bad-record", f"meta.hosted: {error}") from None
        return cls(found.state, found.record.agents or (HUMAN,) * players, found.record.forfeit, kept.clock, kept.marks)

    @property
    def game(self) -> Game:
        return self.state.game

    @property
    def turn(self) -> Turn | None:
        return None if self.outcome else self.state.turn

    @property
    def outcome(self) -> Outcome | None:
        return final_outcome(self.state, self.forfeit)

    @property
    def version(self) -> int:
        """It rises with each move, and with a forfeit."""
        return (self.state.turn.number if self.state.turn else len(self.state.history)) + bool(self.forfeit)

    @property
    def bot_to_move(self) -> str | None:
        name = self.seats[self.turn.player] if self.turn else HUMAN
        return None if name == HUMAN else name

    @property
    def deadline(self) -> float | None:
        """When the person to move runs out of time."""
        if not (self.turn and self.clock and self.clock.since is not None) or self.bot_to_move:
            return None
        return self.clock.since + self.clock.left[self.turn.player]

    def observe(self, seat: int | None) -> Any:
        """What that seat may know; or with None, what a spectator may."""
        return final_state(self.state, self.forfeit).observe(seat)

    def advice(self, seat: int | None) -> Advice | None:
        """For a seat that has just paid for it with a `hint` move."""
        advise = HINT.find(self.game.name)
        paid = advise and self.turn and [(step.player, str(step.move)) for step in self.state.history[-1:]]
        return advise(self.state) if advise and paid == [(seat, "hint")] else None

    def seconds_left(self, now: float | None = None) -> tuple[float, ...] | None:
        """By seat. None with no clock."""
        if not (self.clock and self.turn and (deadline := self.deadline) is not None):
            return self.clock.left if self.clock else None
        left, mover = max(0.0, deadline - _or_now(now)), self.turn.player
        return tuple([left if seat == mover else each for seat, each in enumerate(self.clock.left)])

    def play(self, seat: int, number: int, move: Action | str, now: float | None = None) -> Self:
        """Make the move that has this `turn.number`. One that was made already changes nothing, so it is safe to
        send twice. One that comes too late loses on time. Raises NotationError and IllegalAction."""
        action = self.game.parse(str(move))
        if 0 <= number < self.version - bool(self.forfeit):
            made = self.state.history[number]
            if made.player == seat and str(made.move) == str(action):  # another seat's move may be a secret
                return self
        if not self.turn or self.turn.player != seat:
            raise IllegalAction("not-your-turn" if self.turn else "game-over", action)
        if number != self.turn.number:
            raise IllegalAction("wrong-number", action)
        if (late := self.timed(now := _or_now(now))) is not self:
            return late
        if number >= MAX_MOVES:
            return self.forfeited(seat, f"move-limit: no end after {MAX_MOVES:,} moves")
        return evolve(self, state=self.state.apply(action), clock=self._punched(now, seat))

    def bot_seed(self) -> int:
        """For a bot that is made for this one move. The deal's seed cannot be found from it."""
        return derive_seed(self.state.deal.seed, "bot", self.version)

    def play_bot(self, agent: Agent | None = None) -> Self:
        """Let the bot whose turn it is make one move, or forfeit. Without `agent`, one is made from its name."""
        if not (self.turn and self.bot_to_move):
            return self
        seat, number = self.turn.player, self.turn.number
        match = one_move(self.state, agent or make_agent(self.game, self.bot_to_move, self.bot_seed(), seat))
        return self.forfeited(seat, match.forfeit.cause) if match.forfeit else self.play(seat, number, match.moves[0])

    def resign(self, seat: int) -> Self:
        """At any time. It ends the game, and the other seats share the win."""
        return self.forfeited(seat, RESIGNED)

    def timed(self, now: float | None = None) -> Self:
        """The game as it is; or lost on time, if the `deadline` has passed."""
        if self.turn and (deadline := self.deadline) is not None and (now := _or_now(now)) >= deadline:
            return self.forfeited(self.turn.player, "timeout: the clock ran out", now)
        return self

    def forfeited(self, seat: int, cause: str, now: float | None = None) -> Self:
        """A game that is over stays as it is."""
        seat = whole_number(seat, "seat", range(len(self.seats)))
        if self.turn and seat != self.turn.player and cause != RESIGNED:
            raise UsageError(f"only the seat to move can forfeit by {quote(cause)}")
        return evolve(self, forfeit=Forfeit(seat, cause), clock=self._punched(_or_now(now))) if self.turn else self

    def marked(self, seat: int, marks: Data) -> Self:
        return evolve(self, marks={**self.marks, str(seat): marks})

    def record(self) -> Record:
        """It holds the seed, so keep it from the players until the end."""
        kept = {key: value for key, value in to_data(_Kept(self.clock, self.marks)).items() if value}
        return record(self.state, agents=self.seats, forfeit=self.forfeit, meta=kept and {"hosted": kept})

    def save(self) -> str:
        """One line of a log."""
        return self.record().to_json()

    def _punched(self, now: float, mover: int | None = None) -> Clock | None:
        if not self.clock:
            return None
        gains = [self.clock.increment * (seat == mover) for seat in range(len(self.seats))]
        left = [round(each + gain, 3) for each, gain in zip(self.seconds_left(now) or (), gains, strict=True)]
        return evolve(self.clock, left=tuple(left), since=now)


def _or_now(now: float | None) -> float:
    return time.time() if now is None else now
