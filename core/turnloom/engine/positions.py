"""The base of a game's rules. Its methods, and a subclass's, run as plain Python or compiled."""

from array import array
from collections.abc import Callable
from functools import lru_cache
from inspect import getattr_static
from itertools import pairwise
from math import prod
from types import FunctionType
from typing import Any, ClassVar, Self, TypeVar, overload

from turnloom.engine.fields import WORD_BYTES, Field, Rows, Schema, hidden, public
from turnloom.portable import Buffer, portable
from turnloom.portable.advice import NOT_A_NUMBER
from turnloom.portable.slices import check_slices
from turnloom.rng import below, shuffle

END = -1
"""The `mover` once the game is over."""
MOST_CANDIDATES = 64

_SEEN_AS = (
    "player",
    "turn",
    "outcome",
    "history",
    "actions",
    "options",
    "game",
    "past",
    "position",
    "sample",
    "memory",
    "words",
)
"""An observation's and a view's own attributes."""
_HASH_FACTOR, _HASH_MASK = 0x2545F4914F6CDD1D, (1 << 62) - 1


T = TypeVar("T")


class cached[T]:  # noqa: N801
    """As `functools.cached_property`, without its lock, which would cost more than most values here."""

    def __init__(self, function: Callable[[Any], T], name: str = "") -> None:
        self._function, self._name, self.__doc__ = function, name or function.__name__, function.__doc__

    @overload
    def __get__(self, owner: None, _: object = None) -> Self: ...
    @overload
    def __get__(self, owner: object, _: object = None) -> T: ...
    def __get__(self, owner: Any, _: object = None) -> Any:
        if owner is None:
            return self
        value = owner.__dict__[self._name] = self._function(owner)
        return value


class Position:
    """All that there is to know of a game at one moment, as whole numbers; and the rules that change it.

    Declare fields with `public`, `private` and `hidden`. Write `is_legal`, `apply` and `score`; and `deal` and `redeal`
    if the game has luck or secrets. A move is a whole number from 0. docs/engine.md has the whole contract.
    """

    schema: ClassVar[Schema]
    score_range: tuple[int, int] = (0, 0)
    """The lowest and highest scores, if payoffs lie between them. Otherwise the highest scorers share a payoff of 1."""
    _teams: ClassVar[int] = 0
    """A subclass's `teams`, if that is a whole number. A field or a method of that name is the author's own."""
    lists_moves: ClassVar[bool] = True
    """False for a game with too many legal moves, which writes `count_moves` and `move_at` instead."""

    mover: int = public()
    """The seat to move, or END."""
    players: int = public()
    ending: int = public()
    """Which of the game's `endings` it has come to."""
    move_limit: int = public()
    """Every move is below this."""
    rng: Buffer = hidden(4)
    """The stream that chance draws on."""
    sealed: int = public()
    """How many moves have been sealed; and of those, how many `revealed`."""
    revealed: int = public()
    # Where the parts of the buffer lie.
    _own_start: int = public()
    _public_end: int = public()
    _public_start: int = public()
    _private_start: int = public()
    _block: int = public()
    _size: int = public()

    words: memoryview

    def deal(self) -> None:
        """Set up the first position. The fields are 0, but for those named after the game's options."""

    def is_legal(self, move: int) -> bool:
        """Whether the mover may make this move. It must depend only on what that seat sees."""
        raise NotImplementedError("a position needs is_legal")

    def apply(self, move: int) -> None:
        """Make a legal move. Then set `mover`, or call `finish`."""
        raise NotImplementedError("a position needs apply")

    def score(self, seat: int) -> float:
        """The game's own tally at the end, such as points or chips."""
        raise NotImplementedError("a position needs score")

    def redeal(self, seat: int) -> None:
        """Deal again all that this seat cannot see, each possible way equally likely. Those fields are 0."""

    def payoff(self, seat: int) -> float:
        """Return the seat's result, from 0 to 1, which its partners share. A lone side is paid its score."""
        (low, high), score, teams = self.score_range, self._team_score(seat), self._team_count()
        if low < high:
            return (score - low) / (high - low)
        if teams == 1:
            return score
        sharing = 0
        for team in range(teams):
            rival = self._team_score(team)
            if rival > score:
                return 0.0
            sharing += rival == score
        return 1 / sharing

    def is_winner(self, seat: int) -> bool:
        """Say whether the seat has won. Nobody wins a draw, and a lone side wins with a payoff of 1."""
        ahead = self._team_count() == 1 and self.payoff(seat) >= 1
        for other in range(self.players):
            if self.payoff(other) > self.payoff(seat):
                return False
            ahead |= self.payoff(other) < self.payoff(seat)
        return ahead

    def list_moves(self, moves: Buffer) -> int:
        """Write the legal moves to `moves`, and return their count. Override it where most numbers are never legal."""
        count = 0
        for move in range(self.move_limit):
            if self.is_legal(move):
                moves[count] = move
                count += 1
        return count

    def most_moves(self) -> int:
        """The room that `list_moves` needs, in any position of this game."""
        return self.move_limit if self.lists_moves else 0

    def count_moves(self) -> int:
        return 0

    def move_at(self, index: int) -> int:
        return 0

    def candidates(self, rng: Buffer, moves: Buffer) -> int:
        """As `list_moves`, but only those that a search should try. `moves` has room for 64 at least."""
        if self.lists_moves:
            return self.list_moves(moves)
        for index in range(MOST_CANDIDATES):
            moves[index] = self.random_move(rng, moves)
        return MOST_CANDIDATES

    # What the rules may call.

    def finish(self, ending: int = 0) -> None:
        """End the game, with this item of its `endings`."""
        self.mover, self.ending = END, ending

    def random(self, count: int) -> int:
        """One of `range(count)`, by chance."""
        if not 0 < count <= 2**31:
            raise ValueError("random(n) needs an n from 1 to 2**31")
        return below(self.rng, count)

    def shuffle(self, items: Buffer) -> None:
        shuffle(self.rng, items)

    def seal(self) -> None:
        """Hide the move being made from the other seats' histories, until `reveal`."""
        self.sealed += 1

    def reveal(self) -> None:
        self.revealed = self.sealed

    # What the engine calls.

    @portable(allocates=False)
    def _team_count(self) -> int:
        return min(self._teams or self.players, self.players)

    @portable(allocates=False)
    def _team_score(self, seat: int) -> float:
        """Return the mean score of a seat and its partners."""
        teams, total, members = self._team_count(), 0.0, 0
        for member in range(seat % teams if self._teams else seat, self.players, teams):
            total, members = total + self.score(member), members + 1
        return total / members

    @portable(allocates=False)
    def allows(self, move: int) -> bool:
        return self.mover != END and 0 <= move < self.move_limit and self.is_legal(move)

    @portable(allocates=False)
    def random_move(self, rng: Buffer, moves: Buffer) -> int:
        """Or -1, if there is none."""
        count = self.list_moves(moves) if self.lists_moves else self.count_moves()
        if count <= 0:
            return -1
        return moves[below(rng, count)] if self.lists_moves else self.move_at(below(rng, count))

    @portable(allocates=False)
    def load(self, words: Any) -> None:
        """Become the position that has these words, and this one's sizes."""
        own = self.words
        for index in range(len(words)):
            own[index] = words[index]

    @portable(allocates=False)
    def visible(self, seat: int) -> tuple[tuple[int, int], ...]:
        """The start and end of each run of words that holds the game's own fields as this seat sees them."""
        own = self._private_start + seat * self._block
        return (self._own_start, self._public_end), (self._public_start, self._private_start), (own, own + self._block)

    @portable(allocates=False)
    def view_hash(self) -> int:
        """Above 0, and the same for positions that the mover cannot tell apart."""
        hashed = self.mover + 1
        for start, end in self.visible(self.mover):
            for word in self.words[start:end]:
                hashed = ((hashed ^ hashed >> 31) * _HASH_FACTOR + word) & _HASH_MASK
        return (hashed ^ hashed >> 31) * _HASH_FACTOR & _HASH_MASK | 1

    # The rest is plain Python only.

    def __init__(self, words: Any) -> None:
        """A position in this buffer, which it changes in place; or, in `bytes`, one that cannot change."""
        self.__dict__["words"] = words if type(words) is memoryview else memoryview(words).cast("q")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (bytes(self.words) if self.words.readonly else bytearray(self.words),)

    def __setattr__(self, name: str, value: Any) -> None:
        offset = self._numbers.get(name)
        if offset is None:
            raise AttributeError(NOT_A_NUMBER.format(name))
        self.words[offset] = value

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Field)}
        if taken := own.keys() & {*dir(Position), *_SEEN_AS}:
            raise TypeError(f"{cls.__name__}.{min(taken)}: the engine uses that name, so choose another")
        _lay_out(cls, {**cls.schema.own, **own})
        cls.lists_moves = cls.count_moves is Position.count_moves
        teams = getattr(cls, "teams", None)
        cls._teams = teams if type(teams) is int and teams > 0 else 0

    @classmethod
    def blank(cls, players: int, **sizes: int) -> Self:
        """With every field 0. `sizes` are the lengths that the fields name."""
        return cls(bytearray(cls.schema.blank(players, tuple(sizes.items()))))

    @classmethod
    def changed(cls, words: bytes, **fields: Any) -> bytes:
        """These words, with new values in some fields."""
        position = cls(bytearray(words))
        for name, value in fields.items():
            position.set(name, value)
        return bytes(position.words)

    def copy_from(self, other: Position) -> None:
        """Take the values of all the game's fields that a position of a parent class has."""
        for name in (*_PLAYED, *other.schema.own):
            self.set(name, getattr(other, name))

    def set(self, name: str, value: Any) -> None:
        """Give a field a number, or an array its items."""
        target = getattr(self, name)
        if isinstance(target, int):
            setattr(self, name, value)
        for row, items in zip(target, value, strict=True) if isinstance(target, Rows) else [(target, value)]:
            if not isinstance(row, int):
                row[:] = items if isinstance(items, memoryview) else array("q", iter(items))

    def place_of(self, name: str, index: int = 0) -> int:
        """Which word holds this public or hidden number, or this item of a flat array."""
        field = self.schema.fields[name]
        start, length = (
            self.words[field.offset : field.offset + 2]
            if field.is_sized
            else (field.offset, prod(map(int, field.shape)))
        )
        return start + range(length)[index]

    def get(self, name: str) -> Any:
        """A field as a number, or as tuples."""
        value = getattr(self, name)
        return value if isinstance(value, int) else tuple(map(tuple, value) if isinstance(value, Rows) else value)

    _numbers: ClassVar[dict[str, int]]


class _Array(cached[Any]):
    """It is cut from the words when it is first used."""

    def __get__(self, owner: Any, _: object = None) -> Any:
        if owner is None:
            return self
        value = owner.__dict__[self._name] = self._function(owner.words)
        return value


def _lay_out(cls: type[Position], own: dict[str, Field]) -> None:
    cls.schema = Schema(_ENGINE_FIELDS, own)
    cls._numbers = {
        name: field.offset for name, field in cls.schema.fields.items() if not (field.shape or field.is_sized)
    }
    for name, field in cls.schema.fields.items():
        if name in cls._numbers:
            setattr(cls, name, property(lambda self, offset=field.offset: self.words[offset]))  # type: ignore[misc]
        else:
            setattr(cls, name, _Array(cls.schema.getter(field), name))


_ENGINE_FIELDS = {name: value for name, value in vars(Position).items() if isinstance(value, Field)}
_PLAYED = ("mover", "ending", "move_limit", "rng", "sealed", "revealed")
PLAIN_ONLY = frozenset(["schema", "words", "blank", "changed", "copy_from", "set", "place_of", "get", "_numbers"])
_lay_out(Position, {})


def members_of(cls: type) -> dict[str, Any]:
    """Return a class's methods, properties and constants by name, but for those that only plain Python may use."""
    skipped = PLAIN_ONLY.union(cls.schema.fields) if issubclass(cls, Position) else ()
    return {name: getattr_static(cls, name) for name in dir(cls) if name[:2] != "__" and name not in skipped}


def function_of(member: Any) -> Any:
    """Return the function behind a method or a property, or None for a constant."""
    return member.fget if isinstance(member, property) else member if isinstance(member, FunctionType) else None


def check_rules(rules: type[Position]) -> None:
    """Raise NotPortable if the rules keep a slice of a field where it would matter that the slice is no copy."""
    if rules in _sound_rules:
        return
    members, fields = members_of(rules), rules.schema.own.items()
    dimensions = {name: len(field.shape) + (field.visibility == "private") for name, field in fields}
    check_slices(filter(None, map(function_of, members.values())), dimensions, members)
    _sound_rules.add(rules)


_sound_rules = set[type[Position]]()


def position_at(like: Position, words: Any, start: int) -> Position:
    """The position of this class whose words begin here. It does not keep them alive."""
    return type(like)(words[start : start + words[start + like._numbers["_size"]]])


def as_seen_by(position: Position, seat: int | None) -> bytes:
    """The words, with 0 for all that this seat cannot see. None is a spectator."""
    words = position.words
    return b"".join([words[part] if type(part) is slice else part for part in _parts(words[_LAYOUT].tobytes(), seat)])


def dropped_out(position: Position) -> tuple[int, ...]:
    """Return the seats that the rules' optional `has_dropped_out(seat)` names. It reads only what a spectator sees."""
    has_dropped_out = getattr(type(position)(as_seen_by(position, None)), "has_dropped_out", None)
    return tuple(filter(has_dropped_out, range(position.players))) if callable(has_dropped_out) else ()


_LAYOUT = slice(Position._numbers["_public_end"], Position._numbers["_size"] + 1)


@lru_cache(maxsize=1024)
def _parts(layout: bytes, seat: int | None) -> list[Any]:
    """Slices of the words that are seen, and blanks for those between."""
    public_end, public_start, private_start, block, size = array("q", layout)
    own = size if seat is None else private_start + seat * block
    edges = pairwise((0, public_end, public_start, private_start, own, min(size, own + block), size))
    return [
        bytes(WORD_BYTES * (end - start)) if place % 2 else slice(start, end)
        for place, (start, end) in enumerate(edges)
        if start < end
    ]
