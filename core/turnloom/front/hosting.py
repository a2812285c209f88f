"""A game with people and bots in its seats. It has no screen and no network, so any front end can host it."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from attrs import evolve, field, frozen

from turnloom.agents import make_agent
from turnloom.data import from_data, to_data, whole_number
from turnloom.endings import MAX_MOVES, RESIGNED, Forfeit, final_outcome, final_state, seats_out
from turnloom.errors import IllegalAction, RecordError, UsageError, quote
from turnloom.front.clocks import Clock
from turnloom.front.hints import HINT, Advice
from turnloom.front.opponents import default_bot
from turnloom.front.words import last_steps
from turnloom.match import check_payoffs, one_move
from turnloom.protocols import Action, Agent, Data, Game, Outcome, State, Turn
from turnloom.records import Record, write_down
from turnloom.replays import Source, replay
from turnloom.rng import derive_seed

HUMAN = "human"
_LONGEST_CLOCK = 30 * 86_400


@frozen
class Departure:
    """A person's leaving of a game of three or more, in which a bot then took the seat."""

    player: int
    cause: str
    number: int
    """How many moves had been made."""


@frozen
class _Kept:
    """What a record's `meta` holds under `hosted`."""

    clock: Clock | None = None
    marks: Mapping[str, Any] = field(factory=dict)
    departures: tuple[Departure, ...] = ()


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
    departures: tuple[Departure, ...] = ()
    _notation: tuple[State | None, tuple[str, ...]] = field(default=(None, ()), eq=False, repr=False)
    """A state and its moves as text, so that a long game is not written out anew at each move."""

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
        return cls._from_record(found.record, found.state)

    def caught_up(self, saved: str) -> Self:
        """Restore a later save of this very game, by playing only the moves that are new. It checks no claim."""
        later, state, known = Record.from_json(saved), self.state, self._moves()
        if later.moves[: len(known)] != known:
            return self.restore(later)
        for move in later.moves[len(known) :]:
            state = state.apply(self.game.parse(move))
        return evolve(self._from_record(later, state), notation=(state, later.moves))

    @classmethod
    def _from_record(cls, saved: Record, state: State) -> Self:
        players = state.game.players
        try:
            kept = from_data((saved.meta or {}).get("hosted", {}), _Kept)
            if kept.clock and len(kept.clock.left) != players:
                raise UsageError("the clock must have a time for each seat")
        except UsageError as error:
            raise RecordError("bad-record", f"meta.hosted: {error}") from None
        return cls(state, saved.agents or (HUMAN,) * players, saved.forfeit, kept.clock, kept.marks, kept.departures)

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
    def moves_made(self) -> int:
        return self.state.turn.number if self.state.turn else len(self._moves())

    @property
    def version(self) -> int:
        """A number that rises with each move, each departure, and a forfeit."""
        return self.moves_made + len(self.departures) + bool(self.forfeit)

    @property
    def bot_to_move(self) -> str | None:
        name = self.seats[self.turn.player] if self.turn else HUMAN
        return None if name == HUMAN else name

    @property
    def plays_on_without_a_seat(self) -> bool:
        """Whether a bot takes over from a person who leaves. It does among three or more."""
        return len(self.seats) > 2

    @property
    def deadline(self) -> float | None:
        """When the person to move runs out of time."""
        return self.clock.deadline(self._running) if self.clock else None

    def observe(self, seat: int | None) -> Any:
        """What that seat may know; or with None, what a spectator may."""
        return final_state(self.state, self.forfeit).observe(seat)

    def advice(self, seat: int | None) -> Advice | None:
        """For a seat that has just paid for it with a `hint` move."""
        advise = HINT.find(self.game.name)
        paid = advise and self.turn and [(step.player, str(step.move)) for step in last_steps(self.state, 1)]
        return advise(self.state) if advise and paid == [(seat, "hint")] else None

    def seconds_left(self, now: float | None = None) -> tuple[float, ...] | None:
        """By seat. None with no clock."""
        return self.clock.read(self._running, _or_now(now)) if self.clock else None

    def has_left(self, seat: int | None) -> bool:
        """Say whether a bot has taken this seat from a person."""
        return any(each.player == seat and self.seats[seat] != HUMAN for each in self.departures)

    def may_resign(self, seat: int) -> bool:
        """Say whether the game goes on, and this seat has neither left it nor dropped out of it."""
        return bool(self.turn) and not self.has_left(seat) and seat not in seats_out(self.state)

    def play(self, seat: int, number: int, move: Action | str, now: float | None = None) -> Self:
        """Make the move that has this `turn.number`. One that was made already changes nothing, so it is safe to
        send twice. One that comes too late loses on time. Raises NotationError and IllegalAction."""
        action = self.game.parse(str(move))
        if self.has_left(seat):
            raise IllegalAction("left-game", action)
        if 0 <= number < self.moves_made:
            made = last_steps(self.state, self.moves_made - number)[0]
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
        return self.joined(seat, now)._moved(seat, self.state.apply(action), now)

    def bot_seed(self) -> int:
        """For a bot that is made for this one move. The deal's seed cannot be found from it."""
        return derive_seed(self.state.deal.seed, "bot", self.moves_made)

    def play_bot(self, agent: Agent | Callable[[Any], Any] | None = None) -> Self:
        """Let the bot whose turn it is make one move, or forfeit. Without `agent`, one is made from its name."""
        if not (self.turn and self.bot_to_move):
            return self
        seat = self.turn.player
        match = one_move(self.state, agent or make_agent(self.game, self.bot_to_move, self.bot_seed(), seat))
        if match.forfeit:
            return self.forfeited(seat, match.forfeit.cause)
        return self._moved(seat, match.state, time.time())

    def resign(self, seat: int) -> Self:
        """Leave the game, at any time. A rival wins; or among three or more, the default bot takes the seat.

        Raises IllegalAction for a seat that is out.
        """
        seat = whole_number(seat, "seat", range(len(self.seats)))
        if self.may_resign(seat):
            return self._left(seat, RESIGNED, time.time())
        if self.turn and not self.has_left(seat):
            raise IllegalAction("already-out", "resign")
        return self

    def timed(self, now: float | None = None) -> Self:
        """Return the game as it is; or if the `deadline` has passed, as though the late player had resigned."""
        now = _or_now(now)
        if self.turn and (deadline := self.deadline) is not None and now >= deadline:
            return self._left(self.turn.player, "timeout: the clock ran out", now)
        return self

    def awaiting(self, seats: Sequence[int]) -> Self:
        """Keep these seats' time from running until each has `joined`, or has moved."""
        return evolve(self, clock=evolve(self.clock, absent=tuple(seats))) if self.clock else self

    def joined(self, seat: int | None, now: float | None = None) -> Self:
        """Note that an awaited player has come, so that their time may run."""
        if not self.clock or seat is None or seat not in self.clock.absent:
            return self
        return evolve(self, clock=self.clock.joined(seat, self._running, _or_now(now)))

    def paused(self, seconds: float) -> Self:
        """Give the player to move these seconds back, as for a time in which the host could take no move."""
        return evolve(self, clock=self.clock.paused(seconds)) if self.clock and self.turn and seconds else self

    def forfeited(self, seat: int, cause: str, now: float | None = None) -> Self:
        """End the game, however many play it. A game that is over stays as it is."""
        seat = whole_number(seat, "seat", range(len(self.seats)))
        if not self.turn:
            return self
        if seat != self.turn.player and cause != RESIGNED:
            raise UsageError(f"only the seat to move can forfeit by {quote(cause)}")
        clock = self.clock and self.clock.punched(self._running, _or_now(now))
        return evolve(self, forfeit=Forfeit.at(self.state, seat, cause), clock=clock)

    def marked(self, seat: int, marks: Data) -> Self:
        return evolve(self, marks={**self.marks, str(seat): marks})

    def record(self) -> Record:
        """It holds the seed, so keep it from the players until the end."""
        kept = {key: value for key, value in to_data(_Kept(self.clock, self.marks, self.departures)).items() if value}
        if self.clock and not self.clock.absent:
            del kept["clock"]["absent"]
        deal, moves = self.state.deal, self._moves()
        written = write_down(self.game, deal, moves, self.outcome, agents=self.seats, forfeit=self.forfeit)
        return written.with_meta(kept and {"hosted": kept})

    def save(self) -> str:
        """One line of a log."""
        return self.record().to_json()

    @property
    def _running(self) -> int | None:
        """The seat of the person who is to move, if one is."""
        return turn.player if (turn := self.turn) and self.seats[turn.player] == HUMAN else None

    def _moves(self) -> tuple[str, ...]:
        state, moves = self._notation
        return moves if state is self.state else tuple([str(step.move) for step in self.state.history])

    def _moved(self, seat: int, state: State, now: float) -> Self:
        moves = (*self._moves(), str(last_steps(state, 1)[0].move))
        clock = self.clock and self.clock.punched(self._running, now, seat)
        return evolve(self, state=state, clock=clock, notation=(state, moves))

    def _left(self, seat: int, cause: str, now: float) -> Self:
        if not self.plays_on_without_a_seat or self.seats[seat] != HUMAN:
            return self.forfeited(seat, cause, now)
        clock = self.clock
        if clock and seat == self._running and clock.since is not None:
            clock = clock.punched(seat, now)
        seats = tuple(default_bot(self.game) if each == seat else name for each, name in enumerate(self.seats))
        departures = (*self.departures, Departure(seat, cause, self.moves_made))
        return evolve(self, seats=seats, clock=clock, departures=departures)


def _or_now(now: float | None) -> float:
    return time.time() if now is None else now
