"""The base of an enum whose members are made from its class's keywords, as a deck's cards and a grid's cells are."""

from enum import EnumType, IntEnum
from typing import Any


class _Generating(EnumType):
    @classmethod
    def __prepare__(cls, name: str, bases: tuple[Any, ...], **keywords: Any) -> Any:  # type: ignore[override]
        namespace = super().__prepare__(name, bases)
        for value, member in enumerate(bases[0]._names(**keywords) if keywords else ()):
            namespace[member] = value
        return namespace

    def __new__(cls, name: str, bases: tuple[Any, ...], namespace: Any, **keywords: Any) -> Any:
        enum: Any = super().__new__(cls, name, bases, namespace)
        if keywords:
            enum._describe(**keywords)
        return enum


class GeneratedEnum(IntEnum, metaclass=_Generating):
    """A subclass writes `_names`, and `_describe` to give the members their attributes. Both take the keywords."""

    def __str__(self) -> str:
        return self.name

    def __format__(self, form: str) -> str:
        return format(self.name, form)
