"""A line whose lists make the compiled rules several times slower gets a notice, and sound games get none."""

import pytest

import turnloom
from turnloom import engine
from turnloom.engine.games import NoOptions
from turnloom.kit.contracts.slow_lines import slow_lines


class Listing(engine.Position):
    cells = engine.public(12)

    def deal(self):
        self.cells[:2] = [1, 2]

    def neighbours(self, cell):
        found = []
        for step in (-1, 1):
            found += [self.cells[(cell + step) % 12]]
        return found

    def is_legal(self, move):
        return not self.cells[move] and any(self.neighbours(move))

    def apply(self, move):
        self.cells[move], self.mover = self.mover + 1, 1 - self.mover
        if all(self.cells):
            self.finish()

    def score(self, seat):
        return len([cell for cell in self.cells if cell == seat + 1])


class Looping(Listing):
    def is_beside(self, cell, step, size):
        return self.cells[(cell + step) % size]

    def is_legal(self, move):
        return not self.cells[move] and any(self.is_beside(*(move, step), 12) for step in (-1, 1))

    def apply(self, move):
        filled = [cell for cell in self.cells if cell]  # one list a move is little beside the search for moves
        self.cells[move], self.mover = self.mover + 1, 1 - self.mover
        if len(filled) == 11:
            self.finish()


def game_of(rules):
    attributes = {"name": "ring", "title": "Ring", "players": 2, "position_type": rules, "moves": list("abcdefghijkl")}
    return type("Ring", (engine.Game,), attributes)(NoOptions())


def test_the_lines_that_make_most_lists_are_named_with_the_worst_first():
    worst, other = slow_lines(game_of(Listing))
    assert f"{__file__}, line 20 (found += [self.cells[(cell + step) % 12]]): this makes " in worst
    assert "line 18 (found = []): " in other
    assert "times slower" in other


def test_lists_that_cost_little_get_no_notice():
    assert slow_lines(game_of(Looping)) == []


@pytest.mark.parametrize("name", ["connect_four", "goofspiel", "leduc", "pig", "othello", "gomoku", "hearts", "hanabi"])
def test_the_examples_get_no_notice(name):
    assert slow_lines(turnloom.load(name)) == []
