"""Turning Numba's typing dump into the author's file and line, and what to write there instead."""

import linecache
import re
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any

from turnloom.errors import MissingLibrary, NotPortable, describe
from turnloom.portable.reach import codes_in, names_in

WHOLE_ROW = "a row cannot be assigned whole: set its items one by one"
FRACTION = "fields and arrays hold only whole numbers: divide with `//`, or use `int(...)`"
NOT_A_NUMBER = "`{}` is not a field of one number: declare it, or if it is an array, set its items"
_USE_RNG = "draw with `self.random(n)` in the rules, or with `turnloom.rng.below(rng, n)` in a policy"
_USE_LOOPS = "use whole numbers, floats, tuples, the position's arrays, and ordinary loops"
_ADVICE = (
    (
        r"'staticmethod'|'classmethod'",
        "a static method cannot be compiled: make it a plain function, or give it `self`",
    ),
    (r"get(?:item|iter)\(int64", "that is one number, not an array; in a view, a private field is the seat's own"),
    (r"make_function|key=", "a function can be passed on only as `key=` of `min`, `max` or `sorted`: write a loop"),
    (r"'(\w+)' is hidden", "`{}` is hidden from this seat: use only what it may see"),
    (r"Cannot resolve setattr: \((?:view)[^)]*\)\.(\w+)", "a policy cannot change `{}`: keep notes in `view.memory`"),
    (r"Cannot resolve setattr: \([^)]*\)\.(\w+)", NOT_A_NUMBER),
    (r"Cannot modify readonly array", "a view cannot be changed: keep notes in `view.memory`, or use `copied(...)`"),
    (r"Unknown attribute '(\w+)' of type (?:position|view)", "there is no field, method or constant `{}`"),
    (r"Unknown attribute '(\w+)'", "`.{}` cannot be compiled here: write a loop"),
    (
        r"Untyped global name '(super)'",
        "`{}()` cannot be compiled: give the parent's method a second name in the class",
    ),
    (r"Untyped global name '(\w+)'", "`{}` cannot be compiled: make it a number, a tuple, a list or a plain function"),
    (r"yield in a closure|generator", "a generator must stand in a call such as `any` or `sum`: put it in [brackets]"),
    (
        r"Cannot unify|Can't unify|No conversion from",
        "give each variable, and each `return`, one type: -1 serves for None",
    ),
)

CHECKED: dict[Callable[..., Any], str] = {}
"""Each function that is compiled with checks, as an unmarked one is, and the digest of its code."""
ORIGINALS: dict[Callable[..., Any], Callable[..., Any]] = {}
"""For each function that a rewrite has made, the author's function whose lines it has."""


def original_of(function: Callable[..., Any]) -> Callable[..., Any]:
    return ORIGINALS.get(function, function)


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


def check_sources_of_chance(functions: Sequence[Callable[..., Any]]) -> None:
    """Numba would compile `random`, with a generator of its own that no seed of ours reaches."""
    for function in functions:
        for name, value in names_in(function):
            home = getattr(value, "__module__", None) or type(getattr(value, "__self__", None)).__module__
            if {home, getattr(value, "__name__", "")} & {"random", "numpy.random", "numpy.random.mtrand"}:
                first = function.__code__.co_firstlineno
                lines = sorted({line for _, _, line in function.__code__.co_lines() if line})
                file = function.__code__.co_filename
                line = next((line for line in lines if name in linecache.getline(file, line)), first)
                raise refusal_at(file, line, f"`{name}` would not repeat from a seed: {_USE_RNG}")


def explain(error: Exception, functions: Sequence[Callable[..., Any]]) -> NotPortable | None:
    """Blame the innermost of the author's lines that Numba's error names, or return None if it names none.

    `functions` are all that the kernel reaches.
    """
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    own = [each for each in functions if (each.__module__ or "turnloom").partition(".")[0] != "turnloom"]
    files = {each.__code__.co_filename for each in own}
    places = re.findall(r'File "([^"]+)", line (\d+)|(?:at|Raised from) (\S+?)(?: \(|:)(\d+)', text)
    named = [(path or other, int(line or number)) for path, line, other, number in places]
    blamed = [(file, line) for path, line in named for file in files if file.endswith(path.lstrip("./"))]
    if not blamed:
        return None
    file, line = blamed[0]
    advice = (form.format(*found.groups()) for pattern, form in _ADVICE if (found := re.search(pattern, text)))
    for each in own:
        if each.__code__.co_firstlineno == line and each.__name__ in each.__code__.co_names:
            return refusal_at(file, line, next(advice, "a function that calls itself cannot be compiled: write a loop"))
    return refusal_at(file, line, next(advice, f"this cannot be compiled: {_USE_LOOPS}"))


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
    source = linecache.getline(file, line).strip()
    return NotPortable(f"{file}, line {line}{f' ({source})' if source else ''}: {advice}")
