"""The base of a game's rules. Its methods, and a subclass's, run as plain Python or compiled."""

from array import array
from collections.abc import Sequence
from math import prod
from typing import Any, ClassVar, Self

from turnloom.engine.arrays import assign
from turnloom.engine.cards.piles import Pile
from turnloom.engine.cards.views import mix_in
from turnloom.engine.deriving import derive_methods, lay_out
from turnloom.engine.fields import Field, hidden, public
from turnloom.engine.members import members_of
from turnloom.engine.moves import MoveKind, kinds_of
from turnloom.engine.schema import Schema
from turnloom.engine.values import frozen
from turnloom.errors import quote
from turnloom.portable import Buffer, portable
from turnloom.portable.advice import NOT_A_NUMBER
from turnloom.rng import below, shuffle

END = -1
"""The `mover` once the game is over."""
MOST_CANDIDATES = 64

_SEEN_AS = (
    "player", "turn", "outcome", "history", "actions", "options", "game", "past", "position", "sample", "memory",
    "words",
)  # fmt: skip
"""An observation's and a view's own attributes."""
_YIELDING = frozenset(["copy", "key"])
"""Names that the engine never uses itself, so that an author's field may have them."""


class Position:
    """All that there is to know of a game at one moment, as whole numbers; and the rules that change it.

    Declare fields with `public`, `private`, `hidden` and `pile`. Write `deal`, `score`, and methods that are marked
    `move`; or in their place `is_legal` and `apply`, which take a move's number. docs/engine.md has the contract.
    """

    schema: ClassVar[Schema]
    score_range: tuple[int, int] = (0, 0)
    """The lowest and highest scores, if payoffs lie between them. Otherwise the highest scorers share a payoff of 1."""
    _teams: ClassVar[int] = 0
    """A subclass's `teams`, if that is a whole number. A field or a method of that name is the author's own."""
    lists_moves: ClassVar[bool] = True
    """False for a game with too many legal moves, which writes `count_moves` and `move_at` instead."""

    _move_kinds: ClassVar[Sequence[MoveKind]] = ()
    _events: ClassVar[Sequence[tuple[str, Any]]] = ()
    _is_narrated: ClassVar[bool] = False
    """Whether a `State` must follow each move in plain Python, as it has piles, events or secret moves."""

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
        raise NotImplementedError("a position needs methods marked @engine.move, or else is_legal and apply")

    def apply(self, move: int) -> None:
        """Make a legal move. Then set `mover`, or call `finish`."""
        raise NotImplementedError("a position needs apply")

    def score(self, seat: int) -> float:
        """The game's own tally at the end, such as points or chips."""
        raise NotImplementedError("a position needs score")

    def redeal(self, seat: int) -> None:
        """Fill in the private and hidden fields that this seat cannot see, which are 0. The piles are done already."""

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
        """Write the moves that a search should try to `moves`, which has room for 64 at least. Return their count."""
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

    # What a search may call.

    @portable(allocates=False)
    def key(self) -> int:
        """Return a hash of 62 bits, which is the same for positions that are alike but for their past and luck."""
        hashed = mix_in(self.mover, self.ending)
        for start, end in ((self._own_start, self._public_end), (self._public_end + len(self.rng), self._size)):
            for word in self.words[start:end]:
                hashed = mix_in(hashed, word)
        return mix_in(hashed, 0)

    def copy(self) -> Self:
        """Return a position like this one, to which moves can be applied. It is for plain Python only."""
        return type(self)(bytearray(self.words))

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
        """Return a legal move, each equally likely, or -1 if there is none."""
        count = self.list_moves(moves) if self.lists_moves else self.count_moves()
        if count <= 0:
            return -1
        return moves[below(rng, count)] if self.lists_moves else self.move_at(below(rng, count))

    @portable(allocates=False)
    def _listed_move(self, rng: Buffer, moves: Buffer) -> int:
        return self.random_move(rng, moves)

    @portable(allocates=False)
    def _tried_move(self, rng: Buffer, moves: Buffer) -> int:
        """Return any legal move, each equally likely. Trying some at random is usually quicker than listing all."""
        offers = self._count_offers()
        for _ in range(offers):
            move = self._offer(below(rng, offers))
            if move >= 0:
                return move
        return self.random_move(rng, moves)

    @portable(allocates=False)
    def _count_offers(self) -> int:
        return self.move_limit

    @portable(allocates=False)
    def _offer(self, index: int) -> int:
        """Return one of the moves that may be legal, or -1 if it is not."""
        return index if self.is_legal(index) else -1

    @portable(allocates=False)
    def _random_candidate(self, rng: Buffer, moves: Buffer) -> int:
        count = self.candidates(rng, moves)
        return moves[below(rng, count)] if count > 0 else -1

    # Each class is given the quickest of those for a playout's move: among all moves, and among a search's candidates.
    _any_move = _any_candidate = _listed_move

    @portable(allocates=False)
    def load(self, words: Any) -> None:
        """Become the position that has these words, and this one's sizes."""
        own = self.words
        for index in range(len(words)):
            own[index] = words[index]

    @portable(allocates=False)
    def _reload(self, words: Any) -> None:
        """Become again the position whose words come first in these."""
        own = self.words
        for index in range(len(own)):
            own[index] = words[index]

    @portable(allocates=False)
    def _reload_all_but_constants(self, words: Any) -> None:
        own = self.words
        for start, end in ((0, self._public_start), (self._constant_end, len(own))):  # type: ignore[attr-defined]
            for index in range(start, end):
                own[index] = words[index]

    # A class with piles is given other forms of the next three.

    @portable(allocates=False)
    def _deal_unseen(self, seen: Any) -> None:
        pass

    @portable(allocates=False)
    def _hash_piles(self, hashed: int) -> int:
        return hashed

    @portable(allocates=False)
    def _flatten_piles(self, seat: int, cells: Any, count: int) -> int:
        return count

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
                hashed = mix_in(hashed, word)
        return mix_in(self._hash_piles(hashed), 0) | 1

    # The rest is plain Python only.

    def __init__(self, words: Any) -> None:
        """A position in this buffer, which it changes in place; or, in `bytes`, one that cannot change."""
        self.__dict__["words"] = words if type(words) is memoryview else memoryview(words).cast("q")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (bytes(self.words) if self.words.readonly else bytearray(self.words),)

    def __setattr__(self, name: str, value: Any) -> None:
        offset = self._plain_numbers.get(name)
        if offset is not None:
            try:
                self.words[offset] = value
            except TypeError:
                if self.words.readonly:
                    raise
                raise TypeError(f"`{name}` holds a whole number or an enum's member, not {quote(value)}") from None
        elif name not in self._numbers:
            from difflib import get_close_matches  # it is slow to import

            alike = [] if name in self.schema.fields else get_close_matches(name, self._numbers, 1)
            raise AttributeError(NOT_A_NUMBER.format(name) + "".join(f". Did you mean `{each}`?" for each in alike))
        elif self.schema.fields[name].kind is bool:
            self.words[self._numbers[name]] = bool(value)
        else:
            self.words.cast("B").cast("Q")[self._numbers[name]] = value

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Field)}
        if taken := own.keys() & {*dir(Position), *_SEEN_AS} - _YIELDING:
            raise TypeError(f"{cls.__name__}.{min(taken)}: the engine uses that name, so choose another")
        cls._move_kinds = kinds_of(cls, own := {**cls.schema.own, **own})
        lay_out(cls, _ENGINE_FIELDS, own)
        derive_methods(cls)
        cls.lists_moves = cls.count_moves is Position.count_moves
        teams = getattr(cls, "teams", None)
        cls._teams = teams if type(teams) is int and teams > 0 else 0
        cls._events = [(name, member) for name, member in members_of(cls).items() if hasattr(member, "event_text")]
        cls._is_narrated = cls.schema.has_piles or bool(cls._events) or any(kind.is_secret for kind in cls._move_kinds)

    @classmethod
    def blank(cls, players: int, **sizes: int) -> Self:
        """Return a position with every field 0. `sizes` are the lengths that the fields name."""
        return cls(bytearray(cls.schema.blank(players, tuple(sizes.items()))))

    @classmethod
    def changed(cls, words: bytes, **fields: Any) -> bytes:
        """Return a copy of a position's words, with new values in some fields."""
        position = cls(bytearray(words))
        for name, value in fields.items():
            position.set(name, value)
        return bytes(position.words)

    def copy_from(self, other: Position) -> None:
        """Take the values of all the game's fields that a position of a parent class has."""
        for name in (*_PLAYED, *other.schema.own):
            if not other.schema.fields[name].seen_by:
                self.set(name, getattr(other, name))
        if other.schema.has_piles:  # as they are, with who knows each card
            piles, start = other.words[other._piles_start :], self._piles_start  # type: ignore[attr-defined]
            self.words[start : start + len(piles)] = piles

    def set(self, name: str, value: Any) -> None:
        """Give a field a value, an array its items, or a pile its cards."""
        target = getattr(self, name)
        if isinstance(target, int):
            return setattr(self, name, value)
        for row, items in zip(target, value, strict=True) if isinstance(target, tuple) else [(target, value)]:
            if isinstance(row, Pile):
                row._replace(items)
            elif type(row) is memoryview and row.format == "q":
                row[:] = items if type(items) is memoryview else array("q", iter(items))
            else:
                assign(row, items)
        return None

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
        """Return a field as one value, or as tuples."""
        value = getattr(self, name)
        return value if type(value) is int and name in self._whole_numbers else frozen(value, self.schema.fields[name])

    _numbers: ClassVar[dict[str, int]]
    """The place of each field of one value. The `_plain_numbers` are stored as they are given."""
    _plain_numbers: ClassVar[dict[str, int]]
    _whole_numbers: ClassVar[frozenset[str]]


_ENGINE_FIELDS = {name: value for name, value in vars(Position).items() if isinstance(value, Field)}
_PLAYED = ("mover", "ending", "move_limit", "rng", "sealed", "revealed")
lay_out(Position, _ENGINE_FIELDS, {})


def position_at(like: Position, words: Any, start: int) -> Position:
    """The position of this class whose words begin here. It does not keep them alive."""
    return type(like)(words[start : start + words[start + like._numbers["_size"]]])
