"""Each construct means the same plain and compiled, or is refused at the author's line."""

import numba
import numpy as np
import pytest
from hypothesis import given, settings

from snippets import INPUTS, SNIPPETS, define, disagreements, results
from turnloom import engine
from turnloom.engine.members import check_rules
from turnloom.errors import InternalError, MissingLibrary, NotPortable
from turnloom.portable import runner

USUAL = [(3, -1, True, 0.5)]


@pytest.mark.parametrize(
    "body",
    [
        "return m * 0x9E3779B97F4A7C15 & 0xFFFFFFFF, (m << 62) & 0xFF, m >> 64, m**64 & 1023, 2.5**n",
        "made = copied(self.a)\nbefore = made[:]\nmade[0] = 9\nbefore[1] = 8\nreturn before[0], made[1]",
        "self.a[:2] = self.b[1:]\nself.shuffle(self.rows[0][:2])\nreturn 2 in self.a[1:]",
        "return sum([each / 7 for each in range(30)]), sum((1, 2, 3)), math.floor(m + 2**60)",
    ],
)
def test_these_compile_and_give_pythons_results(body):
    rules = define(body)
    plain = results(rules, False, INPUTS[:4])
    assert results(rules, True, INPUTS[:4]) == plain
    assert not any(isinstance(each, Exception) for each in plain)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("return len(copied(self.a) + copied(self.b))", "whole array"),
        ("return self.a == self.b", "whole array"),
        ("return 5 in self.rows", "whole array"),
        ("return 1 if self.a else 0", "whole array"),
        ("return self.a.sum()", "no `.sum`"),
        ("return self.rows[0, 1]", "one whole number at a time"),
        ("self.a[:] = 0", "takes a list, a tuple or an array"),
        ("self.a[:] = self.b[:1]", "as many items"),
        ("return 2**n", "negative power"),
        ("return 7 & ~flag", "write `not`"),
        ("return m**40 % 7", "over 64 bits"),
        ("return sum([m << 61, m << 61])", "over 64 bits"),
        ("return m << n", "0 or more"),
        ("return math.sqrt(n)", "no finite result"),
        ("return (m << 60) + 1 == float(m << 60)", "over 53 bits"),
        ("items = [0]; items[0] = x; return items[0]", "lose part of the value"),
        ("return [each for each in set(self.a)][0]", "another order"),
    ],
)
def test_these_are_refused_with_their_line(line, advice):
    (refusal,) = results(define(f"self.total = 0\n{line}"), True, USUAL)
    assert isinstance(refusal, NotPortable)
    assert f"line 3 ({line}): " in str(refusal)
    assert advice in str(refusal)


def test_a_try_is_refused_once_even_around_a_comprehension():
    body = "try:\n    kept = [each for each in self.a if each]\nexcept Exception:\n    kept = [1]\nreturn kept"
    (refusal,) = results(define(body), True, USUAL)
    (fault,) = str(refusal).splitlines()
    assert "line 3 (kept = [each for each in self.a if each]): `try` catches other errors" in fault


def test_a_variable_that_has_no_value_raises_both_ways():
    rules = define("if m:\n    late = 5\nreturn late")
    for compiled in (False, True):
        unset, (value, _) = results(rules, compiled, INPUTS[:2])
        assert (type(unset), value) == (UnboundLocalError, 5)


@pytest.mark.slow
@settings(max_examples=120)
@given(SNIPPETS)
def test_generated_snippets_mean_the_same_or_are_refused(body):
    assert disagreements(body) == []


@pytest.mark.parametrize(
    "body",
    [
        "old = self.a[:]\nself.a[1] = old[0]\nself.a[2] = old[1]",
        "old = self.a[:]\nfor place in range(3):\n    self.a[place] = old[place - 1]",
        "trial = self.rows[0][:]\ntrial[0] = 1",
        "top = self.a[:2]\nself.shuffle(top)",
        "old = self.own[0][1:]\nself.shuffle(self.own[0])\nreturn old[0]",
        "for place, each in enumerate(self.a[::-1]):\n    self.a[place] = each",
        "self.shuffle(self.a[:])",
        "old, other = self.a[:], 1\nalias = self.a\nif flag:\n    alias[0] = 5\nreturn old[0]",
    ],
)
def test_a_slice_that_only_a_copy_would_make_right_is_refused_in_plain_python_too(body):
    with pytest.raises(NotPortable, match=r"line 2 .*write `list\(...\)` around it"):
        check_rules(define(body))


@pytest.mark.parametrize(
    "body",
    [
        "self.shuffle(self.a[:2])",
        "old = list(self.a[:])\nself.a[1] = old[0]\nself.a[2] = old[1]",
        "top = self.a[:2]\nfirst = top[0]\nself.a[0] = 9\nreturn first",
        "for each in self.a[:2]:\n    self.b[0] += each",
        "for each in self.a[:2]:\n    if each == 2:\n        self.a[0] = 0\n        break",
        "for seat in range(2):\n    part = self.rows[seat][1:]\n    self.rows[seat][0] = sum(part)",
        "items = [1, 2, 3]\nrest = items[1:]\nrest[0] = 5\nitems[2] = 7\nreturn rest[1]",
        "for row in self.rows[1:]:\n    row[0] = 1",
    ],
)
def test_a_slice_that_is_as_good_as_a_copy_is_allowed(body):
    (result,) = results(define(body), False, USUAL)
    assert not isinstance(result, Exception)


class Helped(engine.Position):
    cells = engine.public(4)

    def half(self):
        return self.cells[:2]

    def clear(self):
        self.cells[0] = 0

    def apply(self, move):
        before = self.half()
        self.clear()
        self.cells[3] = before[0]


def test_a_slice_is_followed_through_the_methods_that_return_it_and_change_its_field():
    with pytest.raises(NotPortable, match=r"\(return self.cells\[:2\]\): this slice is read after"):
        check_rules(Helped)


@pytest.mark.parametrize("part", [":", "1:", "move:", "::move"])
def test_rules_whose_source_cannot_be_read_keep_no_slice(part):
    scope = {"engine": engine, "__name__": "piped"}
    exec(f"class Rules(engine.Position):\n a = engine.public(2)\n def apply(self, move):\n  b = self.a[{part}]", scope)
    with pytest.raises(NotPortable, match=r"line 4: .*this source cannot be read"):
        check_rules(scope["Rules"])


def scaled(weights):
    return (weights + weights).sum() + weights.shape[0]


def test_numpys_own_arrays_keep_numpys_meaning_and_a_hosts_kernels_keep_numbas():
    assert runner(scaled, True)(np.arange(3)) == scaled(np.arange(3)) == 9
    assert numba.njit(lambda number: number * number)(2**32) == 0


def test_a_release_of_numba_that_breaks_our_compiler_is_blamed_and_not_the_rules(monkeypatch):
    monkeypatch.setattr("turnloom.engine.compiled_fields.BufferAccess.array", lambda: None)
    (error,) = results(define("return self.a[m] + 987"), True, USUAL)
    assert isinstance(error, MissingLibrary)
    assert f"cannot compile with Numba {numba.__version__}, whatever the game" in str(error)


def test_a_failure_at_no_line_of_the_authors_is_not_theirs(monkeypatch):
    monkeypatch.setattr("turnloom.portable.lowering.ExactLowering._sum", lambda *_: 1 / 0)
    (error,) = results(define("return sum(self.a) + 986"), True, USUAL)
    assert isinstance(error, InternalError)
