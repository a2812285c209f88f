"""Tic-tac-toe as a plugin of its own. A move is a cell's number, 0 to 8, row by row."""

from functools import cache
from random import Random
from typing import Any, NamedTuple

from attrs import frozen

import turnloom
from turnloom import IllegalAction, NotationError, Outcome, SetupError, Step, Turn

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
make = tuple.__new__  # skips a named tuple's own constructor, which is written in Python


@frozen
class Options:
    pass


class Deal(NamedTuple):
    """Nothing is dealt."""

    seed: int
    pinned: bool

    @property
    def setup(self) -> dict[str, Any]:
        return {}

    @property
    def digest(self) -> str:
        return turnloom.checksum({})


@cache
def judge(cells: str) -> tuple[Turn | None, Outcome | None, tuple[int, ...]]:
    """The turn, the outcome and the legal moves. There are only 5,478 boards, so each is judged once."""
    for seat, mark in enumerate("XO"):
        if any(all(cells[cell] == mark for cell in line) for line in LINES):
            return None, Outcome((seat,), (1 - seat, seat), (1 - seat, seat), "three-in-a-row"), ()
    free = tuple(cell for cell in range(9) if cells[cell] == ".")
    if not free:
        return None, Outcome((), (0.5, 0.5), (0.5, 0.5), "draw"), ()
    return Turn((9 - len(free)) % 2, 9 - len(free)), None, free


def steps(moves: tuple[int, ...]) -> list[Step]:
    return [Step(number % 2, cell, {}) for number, cell in enumerate(moves)]


class Observation(NamedTuple):
    player: int
    cells: str
    moves: tuple[int, ...]
    turn: Turn | None
    outcome: Outcome | None
    actions: tuple[int, ...]

    @property
    def history(self) -> list[Step]:
        return steps(self.moves)

    def sample(self, rng: Random) -> "State":
        return State(Deal(0, False), self.cells, self.moves, *judge(self.cells))

    def to_data(self) -> dict[str, Any]:
        return {"player": self.player, "cells": self.cells, "history": self.history}


class State(NamedTuple):
    deal: Deal
    cells: str
    moves: tuple[int, ...]
    turn: Turn | None
    outcome: Outcome | None
    free: tuple[int, ...]

    @property
    def game(self) -> "TicTacToe":
        return GAME

    @property
    def history(self) -> list[Step]:
        return steps(self.moves)

    def observe(self, player: int) -> Observation:
        _, cells, moves, turn, outcome, free = self
        return make(Observation, (player, cells, moves, turn, outcome, free if turn and turn.player == player else ()))

    def apply(self, cell: int) -> "State":
        deal, cells, moves, turn, _, free = self
        if not turn or type(cell) is not int or cell not in free:
            raise IllegalAction("not-free" if turn else "game-over", cell)
        cells = f"{cells[:cell]}{'XO'[turn.player]}{cells[cell + 1 :]}"
        return make(State, (deal, cells, (*moves, cell), *judge(cells)))


@frozen
class TicTacToe:
    name = "tictactoe"
    title = "Tic-tac-toe"
    rules = 1
    options_type = Options
    players = 2

    options: Options

    def start(self, seed: int | None = None, setup: dict[str, Any] | None = None) -> State:
        if setup:
            raise SetupError("tic-tac-toe has nothing to set up")
        return State(Deal(turnloom.choose_seed(seed), setup is not None), "." * 9, (), *judge("." * 9))

    def parse(self, text: str) -> int:
        if text.strip() not in list("012345678"):
            raise NotationError(f"{text!r} is not a cell from 0 to 8")
        return int(text)


GAME = TicTacToe(Options())


@turnloom.hookimpl
def turnloom_games() -> list[type]:
    return [TicTacToe]
