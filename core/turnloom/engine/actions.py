"""The actions of a game on the engine: numbers that know their notation."""

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import Any, Self

from turnloom.engine.moves import Between, MoveKind
from turnloom.errors import UsageError, quote

MOST_NAMED_MOVES = 2**20


class Move(int):
    """An action: the rules' number for it, whose `str` is its notation. A named move has its `name` and `arguments`."""

    text: str
    name: str = ""
    arguments: tuple[Any, ...] = ()

    def __new__(cls, number: int, text: str, name: str = "", arguments: tuple[Any, ...] = ()) -> Self:
        move = super().__new__(cls, number)
        move.text = text
        if name:
            move.name, move.arguments = name, arguments
        return move

    def __getnewargs__(self) -> tuple[Any, ...]:
        return int(self), self.text

    def __str__(self) -> str:
        return self.text

    def __format__(self, form: str) -> str:
        return format(self.text, form)

    def __repr__(self) -> str:
        return f"<Move {self.text}>"


SEALED = Move(-1, "?")


def named_moves(kinds: Sequence[MoveKind], options: Any, players: int) -> list[Move]:
    """Return every move of these kinds, by its number. Raises UsageError."""
    ranges = [argument.values for kind in kinds for argument in kind.arguments]
    sizes = {
        str(each.highest): getattr(options, str(each.highest), None) for each in ranges if isinstance(each, Between)
    }
    sizes["players"] = players
    if wrong := [name for name, size in sizes.items() if type(size) is not int]:
        raise UsageError(
            f"a move uses the option `{wrong[0]}`, which must be a whole number, not {quote(sizes[wrong[0]])}"
        )
    given: Any = sizes
    if sum(prod(len(each.values_for(given)) for each in kind.arguments) for kind in kinds) > MOST_NAMED_MOVES:
        raise UsageError(
            f"there are over {MOST_NAMED_MOVES:,} named moves: make a move of many arguments several moves"
        )
    choices = [(kind, values) for kind in kinds for values in kind.every_choice(given)]
    moves = [Move(number, kind.notation_of(values), kind.name, values) for number, (kind, values) in enumerate(choices)]
    for text, count in Counter(move.text for move in moves).most_common(1):
        if count > 1:
            raise UsageError(f"two moves are both written {quote(text)}: give one another notation in @engine.move")
    return moves
