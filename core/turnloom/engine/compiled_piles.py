"""Teaches Numba what a pile is: a pointer to its words, with the methods of `Pile`."""

import operator
from functools import wraps
from typing import Any

import numpy as np
from numba.core import cgutils, errors, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr,
    make_attribute_wrapper,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
)

from turnloom.engine.arrays import is_enum
from turnloom.engine.cards.piles import AMBIGUOUS, Pile, SeenPile, has_traits, trait_named
from turnloom.engine.cards.slots import LENGTH, SLOTS
from turnloom.portable.advice import OWN_ADVICE
from turnloom.portable.attributes import attributes_of
from turnloom.portable.functions import PORTABLE
from turnloom.portable.pipeline import INLINED
from turnloom.portable.refusals import FieldArray, MemberType
from turnloom.portable.sequences import WORD, SequenceType, array_at, call, checked_index

_WORDS, _POINTER = FieldArray(types.int64, 1, "C"), types.CPointer(types.int64)
_OPTIONS = INLINED | {"_nrt": True}
"""A method may be given a list of cards, whose references are counted."""
_NO_TRAIT = -(2**62)
_READING = ("index", "count", "matches", "may_be", "capacity", "_checked", "_number_at", "_find")
"""The methods that a view's piles have."""


def _portable_members(cls: type) -> dict[str, Any]:
    members = {name: member for each in reversed(cls.__mro__) for name, member in vars(each).items()}
    return {
        name: member
        for name, member in members.items()
        if callable(function := getattr(member, "fget", member)) and function in PORTABLE
    }


METHODS = [getattr(member, "fget", member) for cls in (Pile, SeenPile) for member in _portable_members(cls).values()]


class _AnyPileType(SequenceType):
    engine_only = ("_words", "_rng", "_slots")

    def __init__(self, cards: Any) -> None:
        self.cards, self.dtype = cards, MemberType(cards) if is_enum(cards) else types.int64
        super().__init__(f"{type(self).__name__[1:-4].lower()}({self.dtype if is_enum(cards) else cards})")


class _PileType(_AnyPileType):
    pass


class _SeenPileType(_AnyPileType):
    pass


class _PilesType(SequenceType):
    """Several piles of one size, end to end."""

    def __init__(self, dtype: _AnyPileType) -> None:
        self.dtype = dtype
        super().__init__(f"piles({dtype})")


_PARTS = [("words", _POINTER), ("stream", _POINTER), ("seats", types.int64)]
for _kind in (_PileType, _SeenPileType):
    register_model(_kind)(lambda manager, kind: models.StructModel(manager, kind, _PARTS))
    make_attribute_wrapper(_kind, "words", "_words")
make_attribute_wrapper(_SeenPileType, "seats", "_seats")
register_model(_PilesType)(
    lambda manager, kind: models.StructModel(
        manager, kind, [("first", kind.dtype), ("count", types.int64), ("size", types.int64)]
    )
)


def type_of(cards: Any, in_view: bool, is_several: bool) -> Any:
    pile = (_SeenPileType if in_view else _PileType)(cards)
    return _PilesType(pile) if is_several else pile


def make(context: Any, builder: Any, kind: Any, words: Any, rng: Any, seat: Any, shape: list[Any]) -> Any:
    """Make a pile, or several of this shape, from pointers to the first one's words and to the position's stream."""
    seats = builder.shl(WORD(2), seat) if seat else WORD(0)
    pile = cgutils.make_anonymous_struct(builder, [words, rng, seats])
    return cgutils.make_anonymous_struct(builder, [pile, *shape]) if isinstance(kind, _PilesType) else pile


@lower_builtin(len, _PilesType)
def _count_piles(_: Any, builder: Any, __: Any, given: list[Any]) -> Any:
    return builder.extract_value(given[0], 1)


@lower_builtin(operator.getitem, _PilesType, types.int64)
def _get_pile(context: Any, builder: Any, _: Any, given: list[Any]) -> Any:
    first, count, size = cgutils.unpack_tuple(builder, given[0], 3)
    index = checked_index(context, builder, given[1], count, "tuple index out of range")
    return builder.insert_value(first, builder.gep(builder.extract_value(first, 0), [builder.mul(index, size)]), 0)


@lower_builtin(len, _AnyPileType)
def _count_cards(_: Any, builder: Any, __: Any, given: list[Any]) -> Any:
    return builder.load(builder.gep(builder.extract_value(given[0], 0), [WORD(LENGTH)]))


@lower_builtin(operator.getitem, _AnyPileType, types.int64)
def _get_card(context: Any, builder: Any, signature: Any, given: list[Any]) -> Any:
    return call(context, builder, Pile.__getitem__, signature.args, given)


@overload(operator.contains, jit_options=INLINED)
@wraps(Pile.__contains__)
def _has_card(pile: Any, _: Any = None, **__: Any) -> Any:
    return Pile.__contains__ if isinstance(pile, _AnyPileType) else None


for _kind, _members in (
    (_PileType, _portable_members(Pile)),
    (_SeenPileType, {name: _portable_members(SeenPile)[name] for name in _READING}),
):
    for _name, _member in _members.items():
        _function = getattr(_member, "fget", _member)
        if not _name.startswith("__"):
            _add = overload_attribute if isinstance(_member, property) else overload_method
            _add(_kind, _name, jit_options=_OPTIONS)(wraps(_function)(lambda *_, f=_function, **__: f))


# The compiled forms of the methods that are plain Python only. Numba wants their signatures to match to the letter.


@infer_getattr
class _Arrays(AttributeTemplate):
    key = _PileType

    def generic_resolve(self, _: Any, name: str) -> Any:
        return _WORDS if name in ("_slots", "_rng") else None


@lower_getattr(_PileType, "_slots")
def _slots(context: Any, builder: Any, _: Any, pile: Any) -> Any:
    first = builder.gep(builder.extract_value(pile, 0), [WORD(SLOTS)])
    return array_at(context, builder, _WORDS, first, [_count_cards(context, builder, None, [pile])], [WORD(1)])


@lower_getattr(_PileType, "_rng")
def _rng(context: Any, builder: Any, _: Any, pile: Any) -> Any:
    return array_at(context, builder, _WORDS, builder.extract_value(pile, 1), [WORD(4)], [WORD(1)])


@intrinsic
def _as_card(_: Any, pile: Any, number: Any) -> Any:
    return pile.dtype(pile, types.int64), lambda _, __, ___, given: given[1]


@overload_method(_AnyPileType, "_card", jit_options=INLINED)
def _card(self, number):  # type: ignore[no-untyped-def]
    return lambda self, number: _as_card(self, number)


@overload_method(_AnyPileType, "_wanted", jit_options=_OPTIONS)
def _wanted(self, which):  # type: ignore[no-untyped-def]
    return lambda self, which: which


@overload_method(_AnyPileType, "_is_wanted", jit_options=_OPTIONS)
def _is_wanted(self, number, wanted):  # type: ignore[no-untyped-def]
    if not isinstance(wanted, types.Integer):
        return _is_among
    enum = getattr(wanted, "enum", None)
    if enum is self.cards or not (enum or has_traits(self.cards)):
        return lambda self, number, wanted: number == wanted
    if not enum:  # it may be a card in plain Python, or a trait
        raise errors.TypingError(OWN_ADVICE + AMBIGUOUS.format(self.cards.__name__))
    try:
        values = attributes_of(self.cards)[trait_named(self.cards, enum)]
    except TypeError as error:
        raise errors.TypingError(f"{OWN_ADVICE}{error}") from error
    traits = np.array([values.get(card, _NO_TRAIT) for card in range(-1, max(self.cards) + 1)], np.int64)
    return lambda self, number, wanted: traits[np.uint64(number + 1)] == wanted


@overload_method(_PileType, "_require_like", jit_options=INLINED)
def _require_like(self, other):  # type: ignore[no-untyped-def]
    if other != self:
        raise errors.TypingError(f"{OWN_ADVICE}cards can move only to a pile of the same kind of card")
    return lambda self, other: None


def _is_among(self, number, wanted):  # type: ignore[no-untyped-def]
    for card in wanted:  # noqa: SIM110
        if self._is_wanted(number, card):
            return True
    return False


@overload_method(_PileType, "_is_card", jit_options=INLINED)
def _is_card(self, number):  # type: ignore[no-untyped-def]
    is_card = np.array([card in self.cards for card in range(max(self.cards) + 1)])
    return lambda self, number: 0 <= number < len(is_card) and is_card[number]
