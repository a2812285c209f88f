"""What a policy is given: one seat's side of a position."""

from functools import partial
from types import FunctionType, MethodType
from typing import Any

from turnloom.engine.cards.piles import SeenPile
from turnloom.engine.cards.slots import bit_of
from turnloom.engine.descriptors import piles_of
from turnloom.engine.positions import Position
from turnloom.portable import Buffer, Ints


class View:
    """The game's public fields, and of each private one this seat's own; none can be changed.

    It also has the piles, with UNSEEN for each card that the seat does not know; the position's constants; and any of
    its methods that read only public fields and piles.
    """

    player: int
    memory: Buffer
    """The policy's own words, which are 0 at the start of each game."""
    _position: Position
    _moves: Buffer

    def legal_moves(self) -> Ints:
        """In a game that lists them. The next call uses the same buffer."""
        if not self._position.lists_moves:
            raise ValueError("this game has too many moves to list: use count_moves and move_at")
        return self._moves[: self._position.list_moves(self._moves)]

    def count_moves(self) -> int:
        return self._position.list_moves(self._moves) if self._position.lists_moves else self._position.count_moves()

    def move_at(self, index: int) -> int:
        return self.legal_moves()[index] if self._position.lists_moves else self._position.move_at(index)

    def is_legal(self, move: int) -> bool:
        return self._position.allows(move)

    def random_move(self, rng: Buffer) -> int:
        return self._position.random_move(rng, self._moves)

    @property
    def scratch(self) -> Buffer:
        """Room for 64 numbers at least, which last until the moves are next listed or counted."""
        return self._moves

    def _flatten(self, cells: Any) -> None:
        """Write every visible word, the piles, and then the seat."""
        count = 0
        for start, end in self._position.visible(self.player):
            words = self._position.words[start:end]
            for index in range(len(words)):
                cells[count + index] = words[index]
            count += len(words)
        cells[self._position._flatten_piles(self.player, cells, count)] = self.player

    def __getattr__(self, name: str) -> Any:
        field = self._position.schema.fields.get(name)
        if field and field.seen_by:
            piles = self.__dict__[name] = piles_of(self._position, field, partial(_seen_pile, self.player))
            return piles
        if name == "words" or (field and field.visibility == "hidden"):
            raise AttributeError(f"'{name}' is hidden from this seat")
        member = getattr(type(self._position), name)
        if not field and isinstance(member, FunctionType | property):
            return MethodType(member, self) if isinstance(member, FunctionType) else member.__get__(self)
        value = getattr(self._position, name)
        value = self.__dict__[name] = value[self.player] if field and field.visibility == "private" else value
        return value

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a policy cannot change `{name}`: keep notes in `view.memory`")


def _seen_pile(seat: int, _: int, *given: Any) -> SeenPile:
    pile = SeenPile(*given)
    pile._seats = bit_of(seat)
    return pile


def view_of(position: Position, player: int, moves: Buffer, memory: Buffer) -> View:
    """`moves` is room for the legal moves."""
    view = View()
    frozen = type(position)(position.words.toreadonly())
    vars(view).update(_position=frozen, player=player, _moves=moves, memory=memory)
    return view
