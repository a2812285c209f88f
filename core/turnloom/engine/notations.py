"""Moves' numbers, actions and notation, remembered so that `map` runs no Python for each move."""

from collections.abc import Callable
from typing import Any, NamedTuple

from turnloom.errors import NotationError

_MOST_MOVES = 2**16
_MOST_NUMBERINGS = 64


class _Memo(dict[Any, Any]):
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> Any:
        if len(self) > _MOST_MOVES:
            self.clear()
        value = self[key] = self._function(key)
        return value


class Notations(NamedTuple):
    actions: dict[int, Any]
    texts: dict[int, str]
    numbers: dict[str, int]
    """It raises NotationError for all but the very text that `str` gives a move."""


_by_numbering: dict[object, Notations] = {}


def notations(game: Any) -> Notations:
    def number(text: str) -> int:
        move: int | None = game.number_of(action := game.parse(text))
        if move is None or str(action) != text:
            raise NotationError(text)
        return move

    if not (found := _by_numbering.get(game.numbering)):
        if len(_by_numbering) > _MOST_NUMBERINGS:
            _by_numbering.clear()
        found = _by_numbering[game.numbering] = Notations(
            _Memo(game.action), _Memo(lambda move: str(game.action(move))), _Memo(number)
        )
    return found
