"""Between typed values and plain JSON data. Reading is strict: `3.9`, `true` and `"3"` are not 3."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_unstructure_fn_from_attrs

from turnloom import jsons
from turnloom.errors import UsageError, quote, unknown

_MAX_BRACKETS = 100


def option[T](default: T, about: str, *, within: range | None = None) -> T:
    """A field of a game's options class, with its line for `sim games`."""

    def check(_: object, field: attrs.Attribute[Any], value: Any) -> None:
        if within is not None and value is not None and value not in within:
            raise UsageError(f"{field.name} must be from {within[0]:,} to {within[-1]:,}, not {quote(value)}")

    return attrs.field(default=default, validator=check, metadata={"about": about, "within": within})


def to_data(value: Any) -> Any:
    """An observation, outcome or record as plain JSON data. A value may offer its own `to_data()`.

    Private fields are left out, and so are an observation's `actions`, which may run to millions.

    >>> to_data(turnloom.Turn(player=1, number=4))
    {'player': 1, 'number': 4}
    """
    return value if type(value) in _ALREADY_PLAIN else _writer.unstructure(value)


def native(value: Any) -> Any:
    """A NumPy scalar as Python's own `int`, `float` or `bool`. Any other value is returned as it is."""
    return value.item() if type(value).__module__ == "numpy" and value.ndim == 0 else value


def whole_number(value: Any, name: str, within: range) -> int:
    """The value as an `int`, which may have been NumPy's. Raises UsageError, with `name` in the message."""
    number: int = value if type(value) is int else native(value)
    if type(number) is not int or number not in within:
        raise UsageError(f"{name} must be a whole number from {within[0]:,} to {within[-1]:,}, not {quote(value)}")
    return number


def from_data[T](data: object, cls: type[T], *, key: str = "key") -> T:
    """Build an attrs class from JSON data, or raise a UsageError that names the first fault and its place."""
    try:
        return _converter.structure(data, cls)
    except (cattrs.BaseValidationError, _Expected) as error:
        message = _explain(error, "", key)
    raise UsageError(message)  # out here, as Dask would pickle a chained error, and these cannot be


def read_value(text: str) -> Any:
    """A value typed on a command line: a JSON number, list, object, true, false or null; or else the text itself."""
    text = text.strip()
    if text.count("[") + text.count("{") > _MAX_BRACKETS:
        raise UsageError(f"a value holds at most {_MAX_BRACKETS} lists and objects, unlike {quote(text)}")
    for spelling in (text, text.lower()):
        with suppress(jsons.JSONDecodeError):
            value = jsons.loads(spelling)
            return text if isinstance(value, str) else value
    return text


def read_assignment(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise UsageError(f"write an option as KEY=VALUE, not {quote(text)}")
    return key.strip(), read_value(value)


def checksum(data: object) -> str:
    """The first 128 bits of SHA-256, in hex, over bytes or over compact JSON with sorted keys."""
    text = data if isinstance(data, bytes) else jsons.dumps(data, sort_keys=True)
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
        if type(value) not in types and type(value := native(value)) not in types:
            raise _Expected(expected, value)
        return then(value, cls) if then else value

    return structure


def _word(value: object, cls: object) -> object:
    word = value.strip().lower() if isinstance(value, str) else native(value)
    if not any(type(word) is type(choice) and word == choice for choice in get_args(cls)):
        raise _Expected(" or ".join(map(str, get_args(cls))), value)
    return word


def _list_of(cls: Any) -> Callable[..., Any]:
    each = _only("a list", list, tuple, then=cattrs.cols.list_structure_factory(cls, _converter))
    item = get_args(cls)[0]
    ready = {int, float} if item is float else {item}
    # A long list of moves needs no hook per item.
    return lambda value, _: tuple(
        value if type(value) is list and ready.issuperset(map(type, value)) else each(value, cls)
    )


def _optional(cls: Any) -> Callable[..., Any]:
    """cattrs would look the hook up again for every value."""
    inner = get_args(cls)[0]
    hook, ready = _converter.get_structure_hook(inner), (NoneType, inner if inner in (int, str) else NoneType)
    return lambda value, _: value if type(value) in ready else hook(value, inner)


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


def _fields_writer(cls: Any) -> Callable[..., Any]:
    omitted = {"actions"} if hasattr(cls, "sample") else set()
    # Each value is written by its own class, whatever its field's annotation says.
    fields = [each.evolve(type=Any) for each in attrs.fields(cls) if each.name[0] != "_" and each.name not in omitted]
    return make_dict_unstructure_fn_from_attrs(fields, cls, _writer, _cattrs_include_init_false=True)


def _kind_of(base: type) -> Callable[[Any], bool]:
    return lambda cls: isinstance(cls, type) and issubclass(cls, base)


_ALREADY_PLAIN = frozenset([int, str, float, bool, type(None)])
# Later hooks come first.
_writer = cattrs.Converter()
_writer.register_unstructure_hook(bytes, list)
_writer.register_unstructure_hook_func(_kind_of(Iterable), lambda items: list(map(to_data, items)))
_writer.register_unstructure_hook_factory(attrs.has, _fields_writer)
_writer.register_unstructure_hook_func(_kind_of(Mapping), lambda data: {str(key): to_data(data[key]) for key in data})
_writer.register_unstructure_hook_func(lambda cls: hasattr(cls, "tolist"), lambda value: value.tolist())
_writer.register_unstructure_hook_func(lambda cls: hasattr(cls, "to_data"), lambda value: to_data(value.to_data()))
