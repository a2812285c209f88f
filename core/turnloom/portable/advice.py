"""Turning Numba's typing dump into the author's file and line, and what to write there instead."""

import linecache
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

from turnloom.errors import MissingLibrary, NotPortable, describe
from turnloom.portable.reach import codes_in, names_in

FRACTION = "fields and arrays hold only whole numbers: divide with `//`, or use `int(...)`"
CHANGED_IN_A_LOOP = "the pile changed during a loop over it: loop over `list(...)` of it"
NOT_A_NUMBER = "`{}` is not a field of one number: declare it, or if it is an array, assign to its `[:]`"
_USE_RNG = "draw with `self.random(n)` in the rules, or with `turnloom.rng.below(rng, n)` in a policy"
_USE_LOOPS = "use whole numbers, floats, tuples, the position's arrays, and ordinary loops"
OWN_ADVICE = "what to write: "
"""A TypingError of Turnloom's own begins with this, and the rest of its line is told to the author as it is."""
_ADVICE = (
    (OWN_ADVICE + "(.*)", "{}"),
    (
        r"'staticmethod'|'classmethod'",
        "a static method cannot be compiled: make it a plain function, or give it `self`",
    ),
    (
        r"get(?:item|iter)\((?:int64|i0+8)",
        "that is one number, not an array; in a view, a private field is the seat's own",
    ),
    (r"make_function|key=", "only a lambda, a method or a module's function can be passed on, and only as `key=`"),
    (r"'(\w+)' is hidden", "`{}` is hidden from this seat: use only what it may see"),
    (r"Cannot resolve setattr: \((?:view)[^)]*\)\.(\w+)", "a policy cannot change `{}`: keep notes in `view.memory`"),
    (r"Cannot resolve setattr: \([^)]*\)\.(\w+)", NOT_A_NUMBER),
    (r"Cannot modify readonly array", "a view cannot be changed: keep notes in `view.memory`, or use `copied(...)`"),
    (r"Unknown attribute '(\w+)' of type (?:position|view)", "there is no field, method or constant `{}`"),
    (r"(?:setitem\(|'(?:pop|update|clear|setdefault)' of type )constant dict", "a constant cannot be changed"),
    (
        r"Unknown attribute '(\w+)' of type int64",
        "a bare number has no `.{}`: call its enum, as in `Cell(number)`, or annotate `cells: list[Cell] = []`",
    ),
    (r"imprecise type|list\(undefined\)", "say what an empty list will hold, as in `found: list[int] = []`"),
    (r"UNPACK_EX", "`*rest` cannot be compiled: name each item, or take a slice"),
    (r"Unknown attribute '(\w+)'", "`.{}` cannot be compiled here: write a loop"),
    (
        r"Untyped global name 'super'|LOAD_SUPER_ATTR",
        "`super()` cannot be compiled: give the parent's method a second name in the class",
    ),
    (r"Untyped global name '(\w+)'", "`{}` cannot be compiled: make it a number, a tuple, a list or a plain function"),
    (r"<class 'tuple'>", "a compiled tuple has a fixed length: use `list(...)`"),
    (r"cell variable", "move this function's inner functions out of it, and each `:=` out of its generators"),
    (r"context manager", "`with` cannot be compiled: do its work outside the rules"),
    (r"'get'\) for constant dict", "give `get` a default, such as -1"),
    (r"yield in a closure|generator", "a generator must stand in a call such as `any` or `sum`: put it in [brackets]"),
    (
        r"Cannot unify|Can't unify|No conversion from",
        "give each variable, and each `return`, one type: -1 serves for None, and `bool(...)` for a list in `and`",
    ),
)


class Fault(NamedTuple):
    """A line that cannot be compiled with Python's meaning, and what to write there."""

    file: str
    line: int
    advice: str

    def __str__(self) -> str:
        source = linecache.getline(self.file, self.line).strip()
        return f"{self.file}, line {self.line}{f' ({source})' if source else ''}: {self.advice}"


CHECKED: dict[Callable[..., Any], str] = {}
"""Each function that is compiled with checks, as an unmarked one is, and the digest of its code."""
ORIGINALS: dict[Callable[..., Any], Callable[..., Any]] = {}
"""A map from each function that a rewrite has made to the author's function whose lines it has."""


def original_of(function: Callable[..., Any]) -> Callable[..., Any]:
    return ORIGINALS.get(function, function)


def is_authors(function: Callable[..., Any]) -> bool:
    """Say whether a function is a game's or a bot's, and not Turnloom's own or Numba's."""
    return (original_of(function).__module__ or "turnloom").partition(".")[0] not in ("turnloom", "numba")


class RefusedAtRunTime(NotPortable):
    """Raised by compiled code that meets a value for which it cannot give Python's result.

    Cached code outlives an edit that only moves its lines, so it names the place as `place_of` does.
    """

    def __init__(self, digest: str, instruction: int, advice: str) -> None:
        function = next(each for each in reversed(list(CHECKED)) if CHECKED[each] == digest)
        super().__init__(*refusal_at(function.__code__.co_filename, _lines_of(function)[instruction], advice).args)

    def __reduce__(self) -> tuple[Any, ...]:
        return NotPortable, self.args


def place_of(function: Callable[..., Any], line: int) -> tuple[str, int]:
    """Return a checked function's digest, and the number of its first instruction on this line."""
    lines = _lines_of(function := original_of(function))
    return CHECKED[function], lines.index(line) if line in lines else 0


def _lines_of(function: Any) -> list[int]:
    return [line or code.co_firstlineno for code in codes_in(function.__code__) for line, *_ in code.co_positions()]


def unseeded_chance(functions: Sequence[Callable[..., Any]]) -> Iterator[Fault]:
    """Find each use of `random`. Numba would compile it, with a generator of its own that no seed of ours reaches."""
    for function in functions:
        for name, value in names_in(function):
            home = getattr(value, "__module__", None) or type(getattr(value, "__self__", None)).__module__
            if {home, getattr(value, "__name__", "")} & {"random", "numpy.random", "numpy.random.mtrand"}:
                first = function.__code__.co_firstlineno
                lines = sorted({line for _, _, line in function.__code__.co_lines() if line})
                file = function.__code__.co_filename
                line = next((line for line in lines if name in linecache.getline(file, line)), first)
                yield Fault(file, line, f"`{name}` would not repeat from a seed: {_USE_RNG}")


def advice_for(error: Exception) -> str:
    """Return what to write in place of the line at which Numba raised this error."""
    advice = (form.format(*found.groups()) for pattern, form in _ADVICE if (found := re.search(pattern, _text(error))))
    return next(advice, f"this cannot be compiled: {_USE_LOOPS}")


def explain(error: Exception, functions: Sequence[Callable[..., Any]]) -> Fault | None:
    """Blame the innermost line that Numba's error names in the author's files, or return None if it names none."""
    files = {each.__code__.co_filename for each in functions if is_authors(each)}
    places = re.findall(r'File "([^"]+)", line (\d+)|(?:at|Raised from) (\S+?)(?: \(|:)(\d+)', _text(error))
    named = [(path or other, int(line or number)) for path, line, other, number in places]
    blamed = [(file, line) for path, line in named for file in files if file.endswith(path.lstrip("./"))]
    return Fault(*blamed[0], advice_for(error)) if blamed else None


def _text(error: Exception) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", str(error))


def unusable_numba(error: Exception) -> MissingLibrary:
    """Make the error for a release of Numba on which Turnloom's own code fails."""
    return MissingLibrary(
        f"Turnloom cannot compile with Numba {version('numba')}, whatever the game: install Turnloom again to get a "
        f"release that it is tested with, or use --engine python ({describe(error)})"
    )


def outdated(function: Any) -> NotPortable:
    advice = "a constant or function that it uses has changed since it was compiled: run its definition again"
    return refusal_at(function.__code__.co_filename, function.__code__.co_firstlineno, advice)


def refusal_at(file: str, line: int, advice: str) -> NotPortable:
    """Make the error that quotes a line of the author's, and says what to write there."""
    return refusal_of([Fault(file, line, advice)])


def refusal_of(faults: Iterable[Fault]) -> NotPortable:
    """Make the error that lists some faults in the order of their lines, with the first that was found on each."""
    first = {fault[:2]: fault for fault in reversed(list(faults))}
    return NotPortable("\n".join(map(str, sorted(first.values()))))
