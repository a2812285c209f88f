"""One error lists all that cannot be compiled, each fault with its own line and advice."""

import linecache
import random
import re

import pytest

from turnloom import engine
from turnloom.errors import NotPortable

pytestmark = pytest.mark.slow


def halved(cells):
    cells[0] = cells[1] / 2  # divide with `//`
    return cells


class Faulty(engine.Position):
    cells = engine.public(3)

    def count(self):
        return sum(
            cell
            for cell in self.cells
            if cell > self.lowest  # no field, method or constant `lowest`
        )

    def is_legal(self, move):
        return self.cells == self.cells or self.count() > move  # works on a whole array

    def apply(self, move):
        if self.is_legal(move):
            self.cells.append(move)  # an array has no `.append`
        self.turns = move  # `turns` is not a field of one number
        super().apply(move)  # give the parent's method a second name
        self.mover = halved(self.cells).index(0)  # an array has no `.index`

    def score(self, seat):
        return ~(seat > 0)  # write `not`


class Unseeded(engine.Position):
    def deal(self):
        self.mover = random.randrange(2)  # would not repeat from a seed

    def score(self, seat):
        return self.points  # no field, method or constant `points`


@pytest.mark.parametrize(("rules", "method", "count"), [(Faulty, "is_legal", 8), (Unseeded, "score", 2)])
def test_every_fault_of_the_rules_is_listed_whichever_method_is_compiled(rules, method, count):
    with pytest.raises(NotPortable) as refusal:
        engine.runner(getattr(rules, method), rules, True)(bytes(rules.blank(2).words), 0)
    faults = [re.fullmatch(r"(.*), line (\d+) \(.*?  # .*?\): (.*)", each) for each in str(refusal.value).splitlines()]
    assert all(faults), refusal.value
    for file, line, advice in (each.groups() for each in faults):
        assert linecache.getline(file, int(line)).partition("  # ")[2].strip() in advice
    assert len(faults) == count, refusal.value
