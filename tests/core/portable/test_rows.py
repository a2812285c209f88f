"""A row or a slice of a field can be assigned. Whatever would then differ from lists is refused."""

import pytest

from snippets import INPUTS, Sample, define, results
from turnloom import engine
from turnloom.engine.members import check_rules
from turnloom.errors import NotPortable

USUAL = [(3, -1, True, 0.5)]


class Lists:
    """The fields of `Sample`, as the lists that they should behave like."""

    def __init__(self):
        self.a, self.b, self.rows, self.own = [1, 2, 3], [1, 2, 3], [[5, 0, -1], [7, 5, 2]], [[4, 2], [0, 9]]


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "self.rows[n] = [0, m, 2]\nself.a[:2] = m, flag\nself.own[1] = range(2)\nself.b[::-2] = self.own[0]",
        "self.rows[0] = self.rows[1]\nself.a[:] = POINTS\nself.b[1:] = Suit.SPADES, 7\nself.b[3:] = ()",
        "self.a[1:] = self.a[:2]\nself.b[:2] = self.b[1:]\nself.rows[1] = self.rows[1][::-1]",
        "self.rows[0], self.rows[1] = list(self.rows[1]), list(self.rows[0])",
        "self.a[:] = sorted(self.b, reverse=flag)",
    ],
)
def test_a_row_or_a_slice_is_assigned_as_a_lists_is(body):
    rules = define(body)
    compiled = results(rules, True, [INPUTS[0], *USUAL])
    assert compiled == results(rules, False, [INPUTS[0], *USUAL])
    rules.snippet(lists := Lists(), *USUAL[0])
    position = Sample(compiled[1][1])
    assert (list(position.a), list(position.b)) == (lists.a, lists.b)
    assert [*map(list, (*position.rows, *position.own))] == [*map(list, (*lists.rows, *lists.own))]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("self.rows[0] = m, n", "as many items as it has"),
        ("self.rows[0] = x, x, x", "only whole numbers"),
        ("self.rows[0] = m", "takes a list, a tuple or an array"),
        ("self.rows[:1] = self.rows[1:]", "one by one"),
    ],
)
def test_a_store_that_does_not_fit_fails_both_ways(line, advice):
    (plain,), (compiled,) = (results(define(line), way, USUAL) for way in (False, True))
    assert isinstance(plain, TypeError | ValueError)
    assert isinstance(compiled, NotPortable)
    assert f"line 2 ({line}): " in str(compiled)
    assert advice in str(compiled)


@pytest.mark.parametrize(
    "body",
    [
        "self.rows[0], self.rows[1] = self.rows[1], self.rows[0]",
        "self.own[m], self.own[n] = self.own[n], self.own[m]",
        "self.a[:1], self.a[2:] = self.a[2:], self.a[:1]",
        "old = self.rows[0]\nself.rows[0] = [1, 2, 3]\nreturn old[0]",
        "old = self.rows[m]\nrows = self.rows\nif flag:\n    rows[n] = self.a\nold[0] = 1",
        "old = list(self.rows)\nfor place in range(2):\n    self.rows[place] = old[1 - place]",
        "old = [row for row in self.rows]\nself.rows[0] = self.a\nreturn old[0][0]",
        "for place, row in enumerate(self.rows[::-1]):\n    self.rows[place] = row",
        "for row in self.rows:\n    self.rows[m] = self.a\n    self.total += row[0]",
        "first, second = self.rows\nself.rows[0] = second\nself.rows[1] = first",
        "kept = []; kept.append(self.rows[0])\nself.rows[0] = self.a\nreturn kept[0][0]",
        "old = self.rows[0]\nif m:\n    self.snippet(0, n, flag, x)\n    return old[0]\nself.rows[0] = self.a",
    ],
)
def test_a_view_that_is_used_after_it_is_overwritten_is_refused_in_plain_python_too(body):
    with pytest.raises(NotPortable, match=r"line 2 .*write `list\(...\)` around"):
        check_rules(define(body))


def test_rows_cannot_be_shuffled():
    with pytest.raises(NotPortable, match=r"line 2 \(self.shuffle\(self.rows\)\): this moves rows"):
        check_rules(define("self.shuffle(self.rows)"))


@pytest.mark.parametrize(
    "body",
    [
        "old = list(self.rows[0])\nself.rows[0] = self.rows[1]\nself.rows[1] = old",
        "other = self.rows[1]\nself.rows[0] = self.a\nreturn other[0]",
        "row = self.rows[n]\nself.rows[n][:] = self.a\nself.own[0] = 1, 2\nreturn row[0]",
        "for place, row in enumerate(self.rows):\n    self.rows[place] = [each + 1 for each in row]",
        "row = self.rows[n]\nrow = sorted(row)\nself.rows[n] = row\nreturn row[0]",
        "self.rows[0][0], self.rows[1][0] = self.rows[1][0], self.rows[0][0]",
    ],
)
def test_a_row_that_is_as_good_as_a_lists_is_allowed(body):
    rules = define(body)
    ((value, _),) = results(rules, False, USUAL)
    assert value == rules.snippet(Lists(), *USUAL[0])


class Helped(engine.Position):
    cells = engine.public(2, 2)

    def top(self):
        return self.cells[0]

    def put(self, row):
        self.cells[0] = 0, 0
        self.cells[1] = row

    def apply(self, move):
        before = self.top()
        self.put([1, 2])
        self.top()[0] = before[0]

    def deal(self):
        self.put(self.cells[0])


def test_rows_are_followed_through_methods_and_all_are_listed():
    with pytest.raises(
        NotPortable, match=r"\(before = self.top\(\)\): a row.*\n.*\(self.put\(self.cells\[0\]\)\): a row"
    ):
        check_rules(Helped)
