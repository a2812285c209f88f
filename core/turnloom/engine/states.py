"""The `Deal`, `State` and `Observation` of every game on the engine. A game may subclass them to add attributes."""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from random import Random
from threading import local
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import attrs
from attrs import evolve, frozen

from turnloom.data import checksum, whole_number
from turnloom.engine.positions import END, as_seen_by, cached, dropped_out
from turnloom.engine.running import room_for_moves
from turnloom.engine.sequences import LazySequence
from turnloom.errors import IllegalAction, SetupError, describe
from turnloom.front.drawing import draw
from turnloom.protocols import Data, Outcome, Step, Turn

if TYPE_CHECKING:  # pyright lets no other descriptor stand for a protocol's property
    from builtins import property as _kept
else:
    _kept = cached

_turn = lru_cache(maxsize=4096)(Turn)


class Entry(NamedTuple):
    """A past move. `Game.result` turns it into a `Step`'s result."""

    seat: int
    action: Any
    report: Any
    """As `Game.report` gave it."""
    seal: int = 0
    """Its number among the sealed moves, from 1; or 0."""


_entry = partial(tuple.__new__, Entry)  # skips a constructor that is written in Python


class _Value:
    """Pickles its fields alone, and not what it has cached."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple([getattr(self, field.name) for field in attrs.fields(type(self))])  # type: ignore[arg-type]


@frozen(slots=False, repr=False)
class Deal(_Value):
    game: Any
    seed: int
    pinned: bool
    words: bytes
    """Of the first position."""
    recordable: bool

    @property
    def setup(self) -> Data:
        setup: Data = self.game.setup_of(self.game.position_type(self.words))
        return setup

    @property
    def digest(self) -> str:
        return checksum(self.setup)


class _Progress(_Value):
    """What a state and an observation both derive from their words and their past."""

    game: Any
    words: bytes
    past: tuple[Entry, ...]
    _steps_skipped = 0

    @cached
    def position(self) -> Any:
        """It cannot be changed."""
        return self.game.position_type(self.words)

    @_kept
    def turn(self) -> Turn | None:
        mover = self.position.mover
        return None if mover == END else _turn(mover, len(self.past))

    @property
    def history(self) -> list[Step]:
        return [Step(entry.seat, entry.action, self.game.result(entry)) for entry in self.past[self._steps_skipped :]]

    @property
    def settled_history_length(self) -> int:
        """How many steps of the history will never change. The next is a sealed move that is yet to be revealed."""
        first, place = self.position.revealed + 1, len(self.past)
        if self.position.sealed < first:
            return place
        return next((each for each in reversed(range(place)) if self.past[each].seal == first), 0)

    def with_history_from(self, step: int) -> Self:
        """Return a copy whose `history` begins at this step, and so costs no more than the steps that it has."""
        vars(later := object.__new__(type(self))).update(vars(self), _steps_skipped=step)
        return later

    def __repr__(self) -> str:
        return f"<{self.game.name} {type(self).__name__.lower()} after {len(self.past)} moves>"


@frozen(slots=False, repr=False)
class State(_Progress):
    """A whole game, secrets included. `position` has the rules' fields."""

    game: Any
    deal: Any
    words: bytes
    past: tuple[Entry, ...]

    @_kept
    def outcome(self) -> Outcome | None:
        outcome: Outcome | None = None if self.turn else self.game.outcome_of(self.position)
        return outcome

    @property
    def seats_out(self) -> tuple[int, ...]:
        """The seats that have dropped out of the game, as by folding."""
        return dropped_out(self.position)

    def apply(self, action: Any) -> Self:
        return self.followed_by(*self.advanced(action))

    def followed_by(self, position: Any, entry: Entry, *more: Any) -> Self:
        """The next state. `more` are the fields that a subclass adds."""
        state = type(self)(self.game, self.deal, position.words.obj, (*self.past, entry), *more)
        known, mover = state.__dict__, position.mover
        known["position"] = position
        if mover != END:
            known["turn"], known["outcome"] = _turn(mover, len(state.past)), None
        return state

    def advanced(self, action: Any) -> tuple[Any, Entry]:
        """The position after a move, and its entry for the past. Raises IllegalAction."""
        game, turn, words = self.game, self.turn, bytearray(self.words)
        if not turn:
            raise IllegalAction("game-over", action)
        move = game.number_of(action)
        try:
            if move is None or not game.step(words, move):
                raise IllegalAction(game.refusal(self.position, action), action)
        except (ArithmeticError, LookupError, UnboundLocalError) as error:
            if game.is_compiled:  # plain Python raises it again, with the author's line
                evolve(self, game=type(game)(game.options)).advanced(action)
            if not self.deal.pinned:
                raise
            raise SetupError(f"the rules cannot play this setup: {describe(error)}") from error
        position = game.position_type(bytes(words))
        seal = (sealed := position.sealed) and (sealed if sealed > self.position.sealed else 0)
        return position, _entry((turn.player, game.notations.actions[move], game.report(position, move), seal))

    def observe(self, player: int | None) -> Any:
        """What this seat may know; or with None, what a spectator may."""
        return self.game.observation_type(*self.seen_by(player))

    def seen_by(self, player: int | None) -> tuple[Any, Any, bytes, tuple[Entry, ...], Outcome | None]:
        """The fields of an `Observation`."""
        game, position, past = self.game, self.position, self.past
        if player is not None and not (type(player) is int and 0 <= player < position.players):
            player = whole_number(player, "player", range(position.players))
        if (sealed := position.sealed) and sealed > (revealed := position.revealed):
            past = _sealed_from(player, past, revealed, game.sealed_action)
        return game, player, as_seen_by(position, player), past, None if self.turn else self.outcome

    def _repr_html_(self) -> str:
        return draw(self.game, self.observe(0), self)


def _sealed_from(
    player: int | None, past: tuple[Entry, ...], revealed: int, unseen: Callable[[Any], Any]
) -> tuple[Entry, ...]:
    entries = list(past)
    for place in reversed(range(len(past))):
        seat, action, report, seal = past[place]
        if 0 < seal <= revealed:
            break
        if seal and seat != player:
            entries[place] = _entry((seat, unseen(action), report, seal))
    return tuple(entries)


class _Room(local):
    made_for: object = None
    moves = array("q")


_room = _Room()


@frozen(slots=False, repr=False)
class Observation(_Progress):
    """What one seat may know. It has each public field as an attribute, and of each private one the seat's own.

    In its `words` and `position`, all else is 0.
    """

    game: Any
    player: Any
    words: bytes
    past: tuple[Entry, ...]
    outcome: Outcome | None

    @classmethod
    def expose(cls, name: str) -> None:
        """Make a field an attribute. A `__getattr__` would do, but slows every other attribute."""

        def read(self: Observation) -> Any:
            field = self.game.position_type.schema.own.get(name)
            if not field:  # it is another game's
                raise AttributeError(f"there is no attribute '{name}'")
            if field.visibility == "hidden" or (field.visibility == "private" and self.player is None):
                raise AttributeError(f"'{name}' is hidden from this seat")
            value = self.position.get(name)
            return value[self.player] if field.visibility == "private" else value

        if not hasattr(cls, name):
            setattr(cls, name, cached(read, name))

    @property
    def options(self) -> Any:
        return self.game.options

    @_kept
    def actions(self) -> Sequence[Any]:
        return self.legal_actions()

    def legal_actions(self) -> Sequence[Any]:
        game, position = self.game, self.position
        if position.mover != self.player:
            return ()
        if not position.lists_moves:
            return LazySequence(position.count_moves(), self._action_at, self._allows)
        if _room.made_for != (kind := (game, len(self.words))):
            _room.made_for, _room.moves = kind, array("q", [0]) * room_for_moves(position)
        moves = _room.moves
        return tuple(map(game.notations.actions.__getitem__, moves[: game.list_moves(self.words, moves)]))

    def sample(self, rng: Random) -> Any:
        return self.game.sample(self, rng)

    def to_data(self) -> Data:
        fields = self.game.position_type.schema.own
        seen = [name for name in fields if hasattr(self, name)]
        return {name: getattr(self, name) for name in ("player", "turn", "outcome", "options", *seen, "history")}

    def _action_at(self, index: int) -> Any:
        return self.game.action(self.position.move_at(index))

    def _allows(self, action: object) -> bool:
        move = self.game.number_of(action)
        return move is not None and bool(self.position.allows(move))

    def _repr_html_(self) -> str:
        return draw(self.game, self)
