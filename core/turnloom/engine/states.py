"""The `Deal`, `State` and `Observation` of every game on the engine. A game may subclass them to add attributes."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from threading import local
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import attrs
from attrs import frozen

from turnloom.data import checksum, whole_number
from turnloom.engine.positions import END, as_seen_by, cached
from turnloom.engine.running import room_for_moves
from turnloom.engine.sequences import LazySequence
from turnloom.errors import IllegalAction, SetupError, describe
from turnloom.front.drawing import draw
from turnloom.protocols import Action, Data, Outcome, Step, Turn

_turn = lru_cache(maxsize=4096)(Turn)


class Entry(NamedTuple):
    """A past move. `Game.result` turns it into a `Step`'s result."""

    seat: int
    action: Any
    report: Any
    """As `Game.report` gave it."""
    seal: int = 0
    """Its number among the sealed moves, from 1; or 0."""


_entry = Entry._make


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

    @cached
    def position(self) -> Any:
        """It cannot be changed."""
        return self.game.position_type(self.words)

    @cached
    def turn(self) -> Turn | None:
        mover = self.position.mover
        return None if mover == END else _turn(mover, len(self.past))

    @property
    def history(self) -> list[Step]:
        return [Step(entry.seat, entry.action, self.game.result(entry)) for entry in self.past]

    def __repr__(self) -> str:
        return f"<{self.game.name} {type(self).__name__.lower()} after {len(self.past)} moves>"


@frozen(slots=False, repr=False)
class State(_Progress):
    """A whole game, secrets included. `position` has the rules' fields."""

    game: Any
    deal: Any
    words: bytes
    past: tuple[Entry, ...]

    @cached
    def outcome(self) -> Outcome | None:
        outcome: Outcome | None = None if self.turn else self.game.outcome_of(self.position)
        return outcome

    def apply(self, action: Any) -> Self:
        return self.followed_by(*self.advanced(action))

    def followed_by(self, position: Any, entry: Entry, *more: Any) -> Self:
        """The next state. `more` are the fields that a subclass adds."""
        state = type(self)(self.game, self.deal, position.words.obj, (*self.past, entry), *more)
        state.__dict__["position"] = position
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
        except (ArithmeticError, LookupError) as error:
            if not self.deal.pinned:
                raise
            raise SetupError(f"the rules cannot play this setup: {describe(error)}") from error
        position = game.position_type(bytes(words))
        seal = (sealed := position.sealed) and (sealed if sealed > self.position.sealed else 0)
        return position, _entry((turn.player, game.action(move), game.report(position, move), seal))

    def observe(self, player: int | None) -> Any:
        """What this seat may know; or with None, what a spectator may."""
        return self.game.observation_type(*self.seen_by(player))

    def seen_by(self, player: int | None) -> tuple[Any, Any, bytes, tuple[Entry, ...], Outcome | None]:
        """The fields of an `Observation`."""
        game, position, past = self.game, self.position, self.past
        if player is not None and not (type(player) is int and 0 <= player < position.players):
            player = whole_number(player, "player", range(position.players))
        if position.sealed and position.sealed > (revealed := position.revealed):
            unseen = game.sealed_action
            past = tuple(
                [e._replace(action=unseen(e.action)) if e.seal > revealed and e.seat != player else e for e in past]
            )
        return game, player, as_seen_by(position, player), past, self.outcome if position.mover == END else None

    def _repr_html_(self) -> str:
        return draw(self.game, self.observe(0), self)


class _Room(local):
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

    if not TYPE_CHECKING:  # so that a type checker still finds a misspelt attribute of a subclass

        def __getattr__(self, name):
            field = "game" in self.__dict__ and self.game.position_type.schema.own.get(name)
            if not field or field.visibility == "hidden" or (field.visibility == "private" and self.player is None):
                raise AttributeError(
                    f"'{name}' is hidden from this seat" if field else f"there is no attribute '{name}'"
                )
            value = self.position.get(name)
            value = self.__dict__[name] = value[self.player] if field.visibility == "private" else value
            return value

    @property
    def options(self) -> Any:
        return self.game.options

    @cached
    def actions(self) -> Sequence[Action]:
        return self.legal_actions()

    def legal_actions(self) -> Sequence[Action]:
        game, position = self.game, self.position
        if position.mover != self.player:
            return ()
        if not position.lists_moves:
            return LazySequence(position.count_moves(), self._action_at, self._allows)
        if len(_room.moves) < (room := room_for_moves(position)):
            _room.moves = array("q", [0]) * room
        return tuple(map(game.action, _room.moves[: game.list_moves(self.words, _room.moves)]))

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
