"""The `Deal`, `State` and `Observation` of every game on the engine. A game may subclass them to add attributes."""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache, partial, wraps
from random import Random
from threading import local
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import attrs
from attrs import evolve, frozen

from turnloom.data import checksum, whole_number
from turnloom.engine import grids
from turnloom.engine.cards.dealing import plan_for
from turnloom.engine.cards.tracking import Known, knowledge_of
from turnloom.engine.descriptors import cached
from turnloom.engine.events import EVERY_SEAT, ToldInPrivate, told
from turnloom.engine.loops import step
from turnloom.engine.narration import narrated
from turnloom.engine.positions import END
from turnloom.engine.running import room_for_moves
from turnloom.engine.sequences import LazySequence
from turnloom.engine.values import as_data
from turnloom.engine.visibility import as_seen_by, dropped_out
from turnloom.errors import IllegalAction, SetupError, UsageError, describe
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
    """What `Game.report` kept of the position after the move."""
    seal: int = 0
    """The move's number among the sealed moves, from 1; or 0 if it was not sealed."""


_entry = partial(tuple.__new__, Entry)  # skips a constructor that is written in Python


class _Value:
    """Pickles its fields alone, and not what it has cached."""

    _knowledge: Known
    """What is known of the game's piles. It follows from the deal and the moves, so it is not compared."""

    def __reduce__(self) -> tuple[Any, ...]:
        fields = [field.name for field in attrs.fields(type(self)) if field.name != "_knowledge"]  # type: ignore[arg-type]
        made = type(self), tuple([getattr(self, name) for name in fields])
        return (*made, {"_knowledge": self._knowledge}) if self._knowledge else made


@frozen(slots=False, repr=False)
class Deal(_Value):
    game: Any
    seed: int
    pinned: bool
    words: bytes
    """The words of the first position."""
    recordable: bool
    _knowledge: Known = attrs.field(default=(), kw_only=True, eq=False, alias="_knowledge")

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
        """The position that these words hold, which cannot be changed."""
        return self.game.position_type(self.words)

    @_kept
    def turn(self) -> Turn | None:
        mover = self.position.mover
        return None if mover == END else _turn(mover, len(self.past))

    @property
    def history(self) -> list[Step]:
        result = self._result_with_events if self.game.position_type._events else self.game.result
        return [Step(entry.seat, entry.action, result(entry)) for entry in self.past[self._steps_skipped :]]

    def _result_with_events(self, entry: Entry) -> Data:
        result: Data = self.game.result(entry._replace(report=entry.report.report))
        events = [event.to_data_in(self.game.position_type) for event in entry.report.events]
        return {**result, "events": events} if events else result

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
    _knowledge: Known = attrs.field(default=(), kw_only=True, eq=False, alias="_knowledge")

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
        if position._is_narrated:  # `advanced` has left it there
            known["_knowledge"] = vars(position).pop("_knowledge", ())
        if mover != END:
            known["turn"], known["outcome"] = _turn(mover, len(state.past)), None
        return state

    def advanced(self, action: Any, chance: Any = None) -> tuple[Any, Entry]:
        """Return the position after a move, and its entry for the past. Raises IllegalAction.

        `chance` may stand in for the game's luck: see `narration.narrated`.
        """
        game, turn, words = self.game, self.turn, bytearray(self.words)
        story = (chance or game.position_type._is_narrated) and narrated(game, words, self._knowledge, chance)
        if not turn:
            raise IllegalAction("game-over", action)
        move = game.number_of(action)
        try:
            if move is None or not (step(story.position, move) if story else game.step(words, move)):
                raise IllegalAction(game.refusal(self.position, action), action)
        except (ArithmeticError, LookupError, UnboundLocalError) as error:
            if game.is_compiled:  # plain Python raises it again, with the author's line
                evolve(self, game=type(game)(game.options)).advanced(action)
            if not self.deal.pinned:
                raise
            raise SetupError(f"the rules cannot play this setup: {describe(error)}") from error
        position = game.position_type(bytes(words))
        seal = (sealed := position.sealed) and (sealed if sealed > self.position.sealed else 0)
        report = game.report(position, move)
        if story:
            vars(position)["_knowledge"] = story.knowledge
            report = told(report, story.events) if position._events else report
        return position, _entry((turn.player, game.notations.actions[move], report, seal))

    def observe(self, player: int | None) -> Any:
        """What this seat may know; or with None, what a spectator may."""
        view = self.game.observation_type(*self.seen_by(player))
        return self._informed(view) if self.game.position_type.schema.has_piles else view

    def _informed(self, view: Any) -> Any:
        """Give an observation what its seat can deduce of the piles, and return it."""
        observers = 0, 0 if view.player is None else view.player + 1
        vars(view)["_knowledge"] = tuple([knowledge_of(self.position, self._knowledge, each) for each in observers])
        return view

    @classmethod
    def _keep_informing(cls) -> None:
        """Make a subclass's own `observe` give its observations the knowledge of the piles too."""
        if (observe := cls.observe) is not State.observe and not hasattr(observe, "__wrapped__"):
            informing: Any = wraps(observe)(lambda state, player: state._informed(observe(state, player)))
            cls.observe = informing  # type: ignore[method-assign]

    def seen_by(self, player: int | None) -> tuple[Any, Any, bytes, tuple[Entry, ...], Outcome | None]:
        """The fields of an `Observation`."""
        game, position, past = self.game, self.position, self.past
        if player is not None and not (type(player) is int and 0 <= player < position.players):
            player = whole_number(player, "player", range(position.players))
        if (sealed := position.sealed) and sealed > (revealed := position.revealed):
            past = _sealed_from(player, past, revealed, game.sealed_action)
        if position._is_narrated:
            past = _without_secrets(player, past, game)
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


def _without_secrets(player: int | None, past: tuple[Entry, ...], game: Any) -> tuple[Entry, ...]:
    """Return the past without the events that others were told, and the arguments of others' secret moves."""
    secrets, entries = game.secret_moves, list(past)
    numbers = [each[1] if isinstance(each[1], int) else game.number_of(each[1]) for each in past]
    for place in [n for n, each in enumerate(past) if numbers[n] in secrets or type(each[2]) is ToldInPrivate]:
        seat, action, report, seal = past[place]
        if type(report) is ToldInPrivate:
            report = told(report.report, [event for event in report.events if event.seat in (EVERY_SEAT, player)])
        entries[place] = _entry((seat, action if seat == player else secrets.get(numbers[place], action), report, seal))
    return tuple(entries)


class _Room(local):
    made_for: object = None
    moves = array("q")


_room = _Room()


@frozen(slots=False, repr=False)
class Observation(_Progress):
    """What one seat may know. It has each public field as an attribute, and of each private one the seat's own.

    A pile has None for each card that the seat does not know. In its `words` and `position`, all else is 0.
    """

    game: Any
    player: Any
    words: bytes
    past: tuple[Entry, ...]
    outcome: Outcome | None
    _knowledge: Known = attrs.field(default=(), kw_only=True, eq=False, alias="_knowledge")
    """A spectator's, and then the seat's own."""

    @classmethod
    def expose(cls, name: str) -> None:
        """Make a field an attribute. A `__getattr__` would do, but slows every other attribute."""

        def read(self: Observation) -> Any:
            field = self.game.position_type.schema.own.get(name)
            if not field:  # it is another game's
                raise AttributeError(f"there is no attribute '{name}'")
            is_hidden = field.visibility == "hidden" and not field.seen_by
            if is_hidden or (field.visibility == "private" and self.player is None):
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
        data = {name: getattr(self, name) for name in ("player", "turn", "outcome", "options", *seen, "history")}
        return data | {name: as_data(data[name]) for name in seen if fields[name].kind is not int}

    def _boards_as_text(self) -> dict[str, str]:
        fields = self.game.position_type.schema.own.items()
        return {name: grids.draw(f.grid, getattr(self, name)) for name, f in fields if f.grid and hasattr(self, name)}

    @cached
    def _plan(self) -> bytes:
        """The words of the plan by which samples deal the cards that the seat does not know."""
        if not self.game.position_type.schema.has_piles:
            return b""
        if not self._knowledge or not (own := self._knowledge[1]):
            raise UsageError("in a game with piles, only an observation from `state.observe` can be sampled")
        seat, position = -1 if self.player is None else self.player, self.position
        return array("q", plan_for(position.words, position._piles_start, own, seat)).tobytes()

    def _action_at(self, index: int) -> Any:
        return self.game.action(self.position.move_at(index))

    def _allows(self, action: object) -> bool:
        move = self.game.number_of(action)
        return move is not None and bool(self.position.allows(move))

    def _repr_html_(self) -> str:
        return draw(self.game, self)
