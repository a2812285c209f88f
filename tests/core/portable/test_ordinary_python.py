"""Generators, `key=`, constant collections and enums compile, and give Python's results."""

import linecache
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from snippets import CONSTANTS, INPUTS, define, results
from turnloom.errors import NotPortable

USUAL = [(3, -1, True, 0.5)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "return any(each > m for row in self.rows for each in row if each != 7), all(self.a), any(self.rows[0][1:2])",
        "return sum(each * m for each in self.a), sum((x / each for each in range(1, 40)), 1)",
        "return any(all(cell >= least for cell in row) for row in self.rows for least in range(n, 3))",
        "return [sum(cell > each for cell in self.a) for each in self.b], list(each + n for each in self.a)",
        "return any(6 // each > 0 for each in self.rows[0]), next((each for each in self.a if each > m), -1)",
        "return min(each % 2 for each in self.a), max((each for each in self.a if each < m), default=-1)",
        "return max(range(3), key=lambda place: self.a[place] % 2), min(m, n, key=abs), min(self.a, key=self.allows)",
        "return max((n for n in self.a), key=lambda each: each * n), n",
        "return sorted(range(6), key=lambda each: each % 2, reverse=flag), sorted(-each for each in self.a)",
        "return POINTS[n], m in POINTS, GRID[n][1], len(NEIGHBOURS[n]), sum(a * b for a, b in STEPS), self.LIMITS[n]",
        "return WORTH[m], WORTH.get(n, -1), n in WORTH, [a + b for a, b in WORTH.items()], max(WORTH, key=abs)",
        "return self.PRICES[m], self.PRICES.get(n, -1), n in self.PRICES, len(self.PRICES), self.SUITS[Suit.HEARTS][1]",
        "return [a * b for a, b in self.PRICES.items()], sum(self.PRICES.values()), max(self.PRICES, key=abs)",
        "return [[cell for cell in row if cell and cell != m] for row in self.rows if 0 < row[1] < 9 or flag]",
        "return m in CORNERS, n in {1, 9}, m not in [n, 3], WEIGHTS[n], TRUMPS.get(self.a[0], 0)",
        "return self.a[n] in (Suit.HEARTS, Suit.SPADES), Suit.HEARTS * m",
        "match self.a[n]:\n case Suit.CLUBS | Suit.SPADES: return 1\n case other if flag: return other\nreturn 0",
        "found = []\nfor row in self.rows:\n    line = [(m, each) for each in row]\n    found += line\nreturn found",
        "kept = []\nfor each in self.a:\n    line = []\n    line.append(each)\n    kept.append(line)\nreturn kept",
        "total = 0\nfor each in self.a:\n    line = []\n    line += [m] * each\n    total += len(line)\nreturn total",
        "phase = Phase.BID if flag else Phase.PLAY\nreturn phase in (Phase.BID,), phase is Phase.PLAY",
    ],
)
def test_these_compile_and_give_pythons_results(body):
    rules = define(body)
    plain = results(rules, False, INPUTS[:2])
    assert not any(isinstance(each, Exception) for each in plain)
    assert results(rules, True, INPUTS[:2]) == plain


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("return sum(each << 62 for each in self.a)", "over 64 bits"),
        ("return max(self.a, key=lambda each: each**n)", "negative power"),
        ("return any(row == self.a for row in self.rows)", "whole array"),
        ("return STEPS == ((0, 1), (1, -1))", "cannot be compiled"),
        ("return next(each for each in CORNERS)", "another order"),
        ("POINTS[0] = m", "cannot be changed"),
        ("self.PRICES[0] = m", "a constant cannot be changed"),
        ("return Suit(m).beats(Suit.CLUBS)", "make `beats` a property, or a plain function"),
        ("return Phase.BID.following()", "make `following` a property, or a plain function"),
        ("return tuple(each for each in self.a)", "use `list(...)`"),
        ("return self.PRICES.get(m)", "give `get` a default"),
        ("self.LIMITS = m", "`LIMITS` is not a field of one number"),
    ],
)
def test_these_are_refused_with_their_line(line, advice):
    (refusal,) = results(define(f"self.total = 0\n{line}"), True, USUAL)
    assert isinstance(refusal, NotPortable)
    assert f"line 3 ({line}): " in str(refusal)
    assert advice in str(refusal)


@pytest.mark.parametrize(
    "line", ["return min(each for each in self.a if each > m)", "return WORTH[n]", "return self.PRICES[m + 1]"]
)
def test_these_raise_as_python_does(line):
    (plain,), (compiled,) = (results(define(line), way, USUAL) for way in (False, True))
    assert type(compiled) is type(plain) in (ValueError, KeyError)


@pytest.mark.parametrize(
    ("body", "advice"),
    [("return any((last := each) > 1 for each in self.a)", "each `:=`"), ("with m as file:\n    return 1", "`with`")],
)
def test_bytecode_that_numba_cannot_read_is_refused_at_its_function(body, advice):
    (refusal,) = results(define(body), True, USUAL)
    assert isinstance(refusal, NotPortable)
    assert "line 1 (def snippet(" in str(refusal)
    assert advice in str(refusal)


def test_threads_never_share_a_list():
    body = (
        "total = 0\nfor _ in range(200_000):\n    line = []\n    line.append(m)\n    total += sum(line)\nreturn total"
    )
    rules, inputs = define(body), [[(each, 0, True, 0.0)] for each in range(4)]
    with ThreadPoolExecutor() as pool:
        totals = [found[0][0] for found in pool.map(partial(results, rules, True), inputs * 2)]
    assert totals == [0, 200_000, 400_000, 600_000] * 2


def test_cached_code_does_not_outlive_an_edit_to_a_constant(monkeypatch):
    for points in (4, 9):
        monkeypatch.setitem(CONSTANTS, "POINTS", [points])
        monkeypatch.setitem(CONSTANTS, "WORTH", {3: points})
        assert results(define("return POINTS[0], WORTH[m]"), True, USUAL)[0][0] == (points, points)


def test_source_that_was_edited_after_its_import_is_not_compiled():
    rules = define("return sum(POINTS) + 1")
    name = rules.snippet.__code__.co_filename
    linecache.cache[name][2][1] = "    return sum(POINTS) + 2\n"
    assert isinstance(results(rules, True, USUAL)[0], NotPortable)
