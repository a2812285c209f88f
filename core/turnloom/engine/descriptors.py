"""The attributes through which plain Python reads a position's fields."""

from collections.abc import Callable
from typing import Any, Self, overload

from turnloom.engine.arrays import BitBoard, members_by_value
from turnloom.engine.cards.piles import Pile
from turnloom.engine.fields import Field

ALL_BITS = 2**64 - 1


class cached[T]:  # noqa: N801
    """A property that is worked out once. It is quicker than `functools.cached_property`."""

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


def descriptor_of(name: str, field: Field, make_getter: Callable[[], Callable[[memoryview], Any]]) -> Any:
    """Return the attribute for a field. `make_getter` gives the function that cuts an array from the words."""
    offset, members = field.offset, members_by_value(field.kind)
    if field.seen_by:
        return cached(lambda position: piles_of(position, field, vars(position).get("_make_pile", _make_pile)), name)
    if field.shape or field.is_sized:
        return _Array(make_getter, name)
    if field.kind is bool:
        return property(lambda position: position.words[offset] != 0)
    if field.kind is BitBoard:
        return property(lambda position: position.words[offset] & ALL_BITS)
    if members:
        return property(lambda position: members[position.words[offset]])
    return property(lambda position: position.words[offset])


def piles_of(position: Any, field: Field, make: Callable[..., Pile]) -> Any:
    """Return a field's pile, or its tuple of piles. `make` takes a pile's place, and then what `Pile` does."""
    words, rng = position.words, position.rng
    start, size = words[field.offset], words[field.offset + 1]
    if len(field.shape) == 1:
        return make(start, words[start : start + size], rng, field.kind)
    starts = range(start, start + size * words[field.offset + 2], size)
    return tuple([make(each, words[each : each + size], rng, field.kind) for each in starts])


def _make_pile(_: int, *given: Any) -> Pile:
    return Pile(*given)


class _Array:
    """An array field, which is cut from the words when it is first used."""

    def __init__(self, make_getter: Callable[[], Callable[[memoryview], Any]], name: str) -> None:
        def first_use(words: memoryview) -> Any:  # by now, every function that the rules call has been defined
            self._getter = make_getter()
            return self._getter(words)

        self._getter, self._name = first_use, name

    def __get__(self, owner: Any, _: object = None) -> Any:
        if owner is None:
            return self
        value = owner.__dict__[self._name] = self._getter(owner.words)
        return value
