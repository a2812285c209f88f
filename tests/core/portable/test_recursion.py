"""Functions and methods that call themselves give Python's results compiled, and never crash."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from turnloom import engine
from turnloom.errors import NotPortable
from turnloom.portable import runner

pytestmark = pytest.mark.slow


class Field(engine.Position):
    cells = engine.public(4, 4)
    sticks = engine.public()

    def fill(self, row, column, colour=2):
        if 0 <= row < 4 and 0 <= column < 4 and not self.cells[row][column]:
            self.cells[row][column] = colour
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                self.fill(row + down, column + right, colour=colour)

    def negamax(self, depth):
        if not (self.sticks and depth):
            return 0 if self.sticks else -1, 0
        best = -2, 0
        for taken in range(1, min(3, self.sticks) + 1):
            self.sticks -= taken
            score, _ = self.negamax(depth - 1)
            self.sticks += taken
            if -score > best[0]:
                best = -score, taken
        return best

    def wins(self, sticks):
        return any(not self.wins(sticks - taken) for taken in range(1, min(3, sticks) + 1))

    def everything(self, number):
        self.cells[1][0] = self.cells[1][1] = self.cells[0][2] = 1
        self.fill(number % 2, 3 * (number % 2))
        self.sticks = number
        return self.negamax(6), self.wins(number)


def test_methods_may_call_themselves():
    for number in (4, 7, 8):
        plain, compiled = (bytearray(Field.blank(2).words) for _ in range(2))
        expected = Field(plain).everything(number)
        assert repr(engine.runner(Field.everything, Field, True)(compiled, number)) == repr(expected)
        assert compiled == plain


def halves(number):
    return 0.5 + halves(number - 1) if number else 0


def is_even(number):
    return number == 0 or is_odd(number - 1)


def is_odd(number):
    return number != 0 and is_even(number - 1)


@pytest.mark.parametrize("function", [halves, is_even, is_odd])
def test_functions_may_call_themselves_or_each_other(function):
    assert [runner(function, True)(each) for each in (0, 5, 500)] == [function(each) for each in (0, 5, 500)]


def test_runaway_recursion_raises_in_each_thread_and_leaves_no_trace():
    def twice(_):
        with pytest.raises(RecursionError):
            runner(halves, True)(-1)
        return runner(halves, True)(900)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(twice, range(40))) == [450] * 40


def paths(depth):
    return paths(depth - 1) ^ paths(depth - 1) if depth else 1


def test_a_search_that_is_too_deep_to_finish_answers_ctrl_c():
    assert runner(paths, True)(3) == paths(3)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        runner(paths, True)(32)


def nested(value, depth):
    return nested((value,), depth - 1) if depth else 0


def countdown(_, depth):
    yield depth
    for each in countdown(_, depth - 1):  # noqa: UP028
        yield each


@pytest.mark.parametrize(("function", "advice"), [(nested, "ever new types"), (countdown, "return a list")])
def test_recursion_that_cannot_be_compiled_is_refused(function, advice):
    with pytest.raises(NotPortable, match=f"def {function.__name__}.*{advice}"):
        runner(function, True)(1, 2)
