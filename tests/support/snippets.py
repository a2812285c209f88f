"""Generated Python for a position's method, to run plainly and compiled."""

import linecache
import math
from enum import Enum, IntEnum
from itertools import count

from hypothesis import strategies as st

from turnloom import engine
from turnloom.engine.members import check_rules
from turnloom.errors import NotPortable
from turnloom.portable import copied, zeros


class Suit(IntEnum):
    CLUBS, HEARTS, SPADES = range(3)

    def beats(self, other):
        return self > other


class Phase(Enum):
    BID, PLAY = range(2)

    def following(self):
        return Phase.PLAY


CONSTANTS = {
    "Suit": Suit,
    "Phase": Phase,
    "POINTS": [4, 0, 7],
    "GRID": [[1, 2], [3, 4]],
    "NEIGHBOURS": [[1], [0, 2], []],
    "STEPS": [(0, 1), (1, -1)],
    "WEIGHTS": [0.5, 0.25],
    "WORTH": {3: 10, 0: 20, -7: 5},
    "TRUMPS": {Suit.HEARTS: 2, Suit.SPADES: 3},
    "CORNERS": {0, 3, 64},
}


class Sample(engine.Position):
    LIMITS = [2, 5]  # noqa: RUF012
    PRICES = {3: 1, 0: 4, -1: 9}  # noqa: RUF012
    SUITS = {Suit.HEARTS: [1, 2], Suit.CLUBS: [3, 4]}  # noqa: RUF012
    a = engine.public(3)
    b = engine.public(3)
    rows = engine.public(2, 3)
    own = engine.private(2)
    total = engine.public()


WORDS = Sample.changed(
    bytes(Sample.blank(2).words), a=[1, 2, 3], b=[1, 2, 3], rows=[[5, 0, -1], [7, 5, 2]], own=[[4, 2], [0, 9]], total=6
)
INPUTS = [
    (0, 1, True, 0.5),
    (3, -2, False, -2.5),
    (-7, 2, True, 0.1),
    (2, 64, False, 3.0),
    (2**62 + 1, 3, True, 1e300),
    (-(2**63), -1, False, 0.0),
    (2**53 + 1, 0, True, 2.0**53),
]
_numbers = count()


def define(body):
    """A class of position whose method `snippet(m, n, flag, x)` has this body, which begins on line 2."""
    name = f"<snippet {next(_numbers)}>"
    source = "def snippet(self, m, n, flag, x):\n" + "".join(f"    {line}\n" for line in body.splitlines())
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    scope = {"__name__": "snippets", "math": math, "copied": copied, "zeros": zeros, **CONSTANTS}
    exec(compile(source, name, "exec"), scope)
    return type("Snippet", (Sample,), {"snippet": scope["snippet"]})


def results(rules, compiled, inputs=INPUTS):
    """For each input: the value with the position's words, or else the exception."""
    found = []
    for given in inputs:
        words = bytearray(WORDS)
        try:
            check_rules(rules)
            found.append((engine.runner(rules.snippet, rules, compiled)(words, *given), words))
        except Exception as error:
            found.append(error)
    return found


def disagreements(body):
    """The inputs for which compiled code neither does as Python does, nor is refused at a line of the snippet."""
    rules = define(body)
    return [
        (given, plain, compiled)
        for given, plain, compiled in zip(INPUTS, results(rules, False), results(rules, True), strict=True)
        if not (
            repr(plain) == repr(compiled)
            or plain == compiled
            or (isinstance(compiled, NotPortable) and str(compiled).startswith("<snippet"))
            or (isinstance(plain, Exception) and isinstance(compiled, Exception))
        )
    ]


def _joined(form, *parts):
    return st.builds(form.format, *parts)


def _one_of(words):
    return st.sampled_from(words.split())


_ARRAYS = _one_of(
    "self.a self.b self.rows self.rows[n%2] self.own[1] self.a[1:] self.a[::-1] made made[:2] items (1,2,3) (m,n)"
    " POINTS GRID NEIGHBOURS[n%3] WEIGHTS WORTH CORNERS [m,7] self.LIMITS"
)
_CONSUMERS = _one_of("any all sum min max next")
_SMALL = _one_of("n flag 2 -1 0 63 64 x")
_OPERATORS = _one_of("+ - * // % / & | ^ == != < <= and or")


def _grown(number):
    return st.one_of(
        _joined("({} {} {})", number, _OPERATORS, number),
        _joined("({} {} {})", number, _one_of("** << >>"), _SMALL),
        _joined("({} {})", _one_of("- ~ + not"), number),
        _joined("{}({})", _one_of("abs int float bool round math.sqrt math.floor math.log math.exp"), number),
        _joined("{}({}, {})", _one_of("min max"), number, number),
        _joined("divmod({}, {})[{}]", number, number, _one_of("0 1")),
        _joined("({} if {} else {})", number, number, number),
        _joined("({} {} {})", number, st.sampled_from(["in", "not in"]), _ARRAYS),
        _joined("{}[{}]", _ARRAYS, number),
        _joined("{}({})", _one_of("len sum min max"), _ARRAYS),
        _joined("{}({} {} {})", _one_of("len sum bool"), _ARRAYS, _one_of("+ * == != <"), _ARRAYS | _SMALL),
        _joined("sum([{} for each in {}])", number | st.just("each"), _ARRAYS),
        _joined("{}(each {} {} for each in {} if each != {})", _CONSUMERS, _OPERATORS, number, _ARRAYS, number),
        _joined("{}({}, key=lambda each: each {} {})", _one_of("min max"), _ARRAYS, _OPERATORS, number),
        _joined("sorted({}, key=lambda each: each {} {}, reverse=flag)[0]", _ARRAYS, _OPERATORS, number),
    )


_NUMBERS = st.recursive(
    _one_of("m n flag x y self.total 0 1 -1 7 True 2.5 0xFFFFFFFF 0x9E3779B97F4A7C15"), _grown, max_leaves=4
)
_INDEXES = _one_of("0 1 -1 n :2 1: :")
_STATEMENTS = st.one_of(
    _joined("y {}= {}", _one_of("+ - * & // %") | st.just(""), _NUMBERS),
    _joined("self.total = {}", _NUMBERS),
    _joined("{}[{}] = {}", _one_of("self.a self.rows[1] made items kept"), _INDEXES, _NUMBERS | _ARRAYS),
    _joined("kept = {}[{}]", _one_of("self.a made items"), _one_of(": 1: ::-1")),
    _joined("items.append({})", _NUMBERS),
    _joined("items += [{}]", _NUMBERS),
    _joined("if {}:\n    late = {}\ny = late", _NUMBERS | _ARRAYS, _NUMBERS),
    _joined("for each in {}:\n    {}[n % 2] += each", _ARRAYS, _one_of("self.a self.b made")),
)
SNIPPETS = st.builds(
    "made, items, y, kept = copied(self.a), [1, 2, 3], 1, self.b\n{}\nreturn {}, kept[0], sum(made), sum(items)".format,
    st.lists(_STATEMENTS, max_size=3).map("\n".join),
    _NUMBERS,
)
