"""Completes a class of rules from what it declares: its layout, its fields' attributes, and the methods that follow."""

from functools import cache, partial
from inspect import getattr_static
from typing import Any

from turnloom.engine.arrays import BitBoard, assign_slices
from turnloom.engine.cards.dealing import deal_unseen
from turnloom.engine.cards.views import flatten_piles, hash_piles
from turnloom.engine.descriptors import descriptor_of
from turnloom.engine.fields import Field
from turnloom.engine.members import function_of, members_of
from turnloom.engine.move_methods import methods_for
from turnloom.engine.moves import Between
from turnloom.engine.schema import Schema
from turnloom.errors import UsageError


def lay_out(cls: Any, engine_fields: dict[str, Field], own: dict[str, Field]) -> None:
    """Give a class its schema, and an attribute for each field."""
    ranges = [argument.values for kind in cls._move_kinds for argument in kind.arguments]
    sizes = {str(each.highest) for each in ranges if isinstance(each, Between)} - {"players"}
    schema = cls.schema = Schema(engine_fields, own, sorted(sizes))
    single = {name: field for name, field in schema.fields.items() if not (field.shape or field.is_sized)}
    cls._numbers = {name: field.offset for name, field in single.items()}
    cls._plain_numbers = {name: field.offset for name, field in single.items() if field.kind not in (bool, BitBoard)}
    cls._whole_numbers = frozenset(name for name, field in single.items() if field.kind is int)

    def getter(name: str) -> Any:
        return schema.getter(schema.fields[name], name in own and _assigns_slices(cls))

    for name, field in schema.fields.items():
        setattr(cls, name, descriptor_of(name, field, partial(getter, name)))


@cache
def _assigns_slices(rules: Any) -> bool:
    return assign_slices(filter(None, map(function_of, members_of(rules).values())))


def derive_methods(cls: Any) -> None:
    """Give a class the methods that follow from its moves and its fields. Whatever its author wrote stays."""

    def is_authors(name: str) -> bool:
        member = getattr_static(cls, name, None)
        return member is not None and not str(getattr(member, "__module__", "")).startswith("turnloom.engine.")

    derived = methods_for(cls.__name__, cls._move_kinds, cls.schema.own) if cls._move_kinds else {}
    if derived and (is_authors("is_legal") or is_authors("apply")):
        raise UsageError(f"{cls.__name__} has named moves, so it cannot also have `is_legal` or `apply`")
    if cls.schema.has_piles:
        derived |= {"_deal_unseen": deal_unseen, "_hash_piles": hash_piles, "_flatten_piles": flatten_piles}
    if cls.schema.has_constants:
        derived["_reload"] = cls._reload_all_but_constants
    lists_its_own = is_authors("list_moves") or is_authors("count_moves")
    derived["_any_move"] = cls._listed_move if lists_its_own else cls._tried_move
    has_candidates = is_authors("candidates") or is_authors("count_moves")
    derived["_any_candidate"] = cls._random_candidate if has_candidates else derived["_any_move"]
    for name, method in derived.items():
        if not is_authors(name) and name not in cls.schema.fields:
            setattr(cls, name, method)
