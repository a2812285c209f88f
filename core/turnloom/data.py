"""Between typed values and plain JSON data. Reading is strict: `3.9`, `true` and `"3"` are not 3."""

import hashlib
from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import cattrs
import orjson

from turnloom.errors import UsageError, quote, unknown

T = TypeVar("T")
_SCALARS = (str, int, float, NoneType)


def option(default: T, about: str, *, within: range | None = None) -> T:
    """A field of a game's options class, with its line for `sim games`."""

    def check(_: object, field: "attrs.Attribute[Any]", value: Any) -> None:
        if within is not None and value is not None and value not in within:
            raise UsageError(f"{field.name} must be from {within[0]:,} to {within[-1]:,}, not {quote(value)}")

    return attrs.field(default=default, validator=check, metadata={"about": about, "within": within})


def to_data(value: Any) -> Any:
    """An observation, outcome or record as plain JSON data. A value may offer its own `to_data()`."""
    if isinstance(value, _SCALARS):
        return value
    if type(value) is list:
        return list(map(to_data, value))
    if hasattr(value, "to_data"):
        return to_data(value.to_data())
    if isinstance(value, (dict, Mapping)):
        return {str(key): to_data(item) for key, item in value.items()}
    if attrs.has(type(value)):
        names = [field.name for field in attrs.fields(type(value))]
        # `actions` may run to millions.
        return {name: to_data(getattr(value, name)) for name in names if name[0] != "_" and name != "actions"}
    return [to_data(item) for item in value]


def from_data(data: object, cls: type[T], *, key: str = "key") -> T:
    """Build an attrs class from JSON data, or raise a UsageError that names the first fault and its place."""
    try:
        return _converter.structure(data, cls)
    except (cattrs.BaseValidationError, _Expected) as error:
        message = _explain(error, "", key)
    raise UsageError(message)  # out here, as Dask would pickle a chained error, and these cannot be


def read_value(text: str) -> Any:
    """A value typed on a command line: a number, true, false or null, or else the text itself."""
    try:
        value = orjson.loads(text.lower())
    except orjson.JSONDecodeError:
        return text.strip()
    return text.strip() if isinstance(value, str | list | dict) else value


def read_assignment(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise UsageError(f"write an option as KEY=VALUE, not {quote(text)}")
    return key.strip(), read_value(value)


def checksum(data: object) -> str:
    """The first 128 bits of SHA-256, in hex, over bytes or over compact JSON with sorted keys."""
    text = data if isinstance(data, bytes) else orjson.dumps(data, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(text).hexdigest()[:32]


class _Expected(Exception):
    """Arguments: what was expected, and what was found."""


def _explain(error: Exception, place: str, key: str) -> str:
    if isinstance(error, cattrs.BaseValidationError):
        # A misspelt key also leaves the right one missing; the misspelling says more.
        first = min(error.exceptions, key=lambda each: not isinstance(each, cattrs.ForbiddenExtraKeysError))
        for note in getattr(first, "__notes__", ()):
            if isinstance(note, cattrs.AttributeValidationNote):
                place = f"{place}.{note.name}".lstrip(".")
            elif isinstance(note, cattrs.IterableValidationNote):
                place = f"{place}[{note.index}]"
        return _explain(first, place, key)
    prefix = f"{place}: " if place else ""
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        return prefix + unknown(key, min(map(str, error.extra_fields)), attrs.fields_dict(error.cl))
    if isinstance(error, KeyError):
        return f"{place} is missing"
    if isinstance(error, _Expected):
        return f"{place or 'it'} must be {error.args[0]}, not {quote(error.args[1])}"
    return f"{prefix}{error}"


def _is(generic: object) -> Callable[[Any], bool]:
    return lambda cls: get_origin(cls) is generic


def _only(expected: str, *types: type, then: Callable[[Any, Any], Any] | None = None) -> Callable[..., Any]:
    def structure(value: object, cls: object) -> Any:
        if type(value) not in types:
            raise _Expected(expected, value)
        return then(value, cls) if then else value

    return structure


def _word(value: object, cls: object) -> object:
    word = value.strip().lower() if isinstance(value, str) else value
    if not any(type(word) is type(choice) and word == choice for choice in get_args(cls)):
        raise _Expected(" or ".join(map(str, get_args(cls))), value)
    return word


def _list_of(cls: Any) -> Callable[..., Any]:
    each = _only("a list", list, tuple, then=cattrs.cols.homogenous_tuple_structure_factory(cls, _converter))
    item = get_args(cls)[0]
    ready = {int, float} if item is float else {item}
    # A long list of moves needs no hook per item.
    return lambda value, _: (
        tuple(value) if type(value) is list and ready.issuperset(map(type, value)) else each(value, cls)
    )


def _optional(cls: Any) -> Callable[..., Any]:
    """cattrs would look the hook up again for every value."""
    inner = get_args(cls)[0]
    hook = _converter.get_structure_hook(inner)
    return lambda value, _: None if value is None else hook(value, inner)


def _object_of(cls: Any) -> Callable[..., Any]:
    return _only("an object", dict, then=cattrs.gen.make_dict_structure_fn(cls, _converter))


_converter = cattrs.Converter(forbid_extra_keys=True)
_converter.register_structure_hook(int, _only("a whole number", int))
_converter.register_structure_hook(float, _only("a number", int, float))
_converter.register_structure_hook(bool, _only("true or false", bool))
_converter.register_structure_hook(str, _only("text", str))
_converter.register_structure_hook_func(_is(Literal), _word)
_converter.register_structure_hook_func(_is(Mapping), _only("an object", dict))
_converter.register_structure_hook_factory(_is(tuple), _list_of)
_converter.register_structure_hook_factory(
    lambda cls: _is(UnionType)(cls) and get_args(cls)[1:] == (NoneType,), _optional
)
_converter.register_structure_hook_factory(attrs.has, _object_of)
