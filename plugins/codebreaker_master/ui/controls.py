"""The row editor. Taps are `hole N`, `colour N`, `peg ROW N`, `row ROW`, `erase` and `confirm`; places count from 0."""

from collections.abc import Sequence
from typing import Protocol

from codebreaker_master.notation import Guess
from codebreaker_master.observation import Observation
from codebreaker_master.rules import HOLE, Row, Rows, Size
from turnloom import Turn
from turnloom.front.controls import Cue, Reaction, no_such_part, read_tap, refused


class _View(Protocol):
    @property
    def rows(self) -> Rows: ...
    @property
    def turn(self) -> Turn | None: ...
    @property
    def actions(self) -> Sequence[Row]: ...


class RowEditor:
    """The duel uses it too."""

    pegs: list[int]
    hole: int
    """The chosen one."""
    _last_tap: str

    def __init__(self, view: _View, size: Size) -> None:
        self._view, self._size = view, size
        self._clear()

    def tap(self, part: str) -> Reaction:
        rows, places, twice = self._view.rows, range(self._size.pegs), part == self._last_tap
        self._last_tap = part
        match read_tap(part):
            case ("hole", int(hole)) if hole in places:
                self.hole = hole
                if twice:
                    self.pegs[hole] = HOLE
            case ("colour", int(colour)) if 1 <= colour <= self._size.colours:
                self._place(colour)
            case ("peg", int(row), int(place)) if row < len(rows) and place in places:
                self._place(rows[row][0].pegs[place])
            case ("row", int(row)) if row < len(rows):
                self.suggest(rows[row][0])
            case ("erase",):
                self.hole = max(0, self.hole - (self.pegs[self.hole] == HOLE))
                self.pegs[self.hole] = HOLE
            case ("confirm",):
                return self._confirm(part)
            case _:
                raise no_such_part(part)
        return Reaction()

    def show(self, observation: _View) -> Sequence[Cue]:
        before, self._view = self._view, observation
        if observation.turn != before.turn:
            self._clear()
        return [Cue("flip", f"clue {len(before.rows)}")] if len(observation.rows) == len(before.rows) + 1 else []

    def suggest(self, action: Row) -> None:
        self.pegs = list(action.pegs)

    def _action(self) -> Row:
        return Guess(self.pegs)

    def _confirm(self, part: str) -> Reaction:
        action, actions = self._action(), self._view.actions
        if action in actions:
            return Reaction(action)
        if not actions:
            return refused(part, "It is not your turn." if self._view.turn else "game-over")
        if action.lowest:
            return refused(part, "A code's colours must all differ.")
        return refused(part, "Fill every hole of this row." if action.highest else "Place a peg first.")

    def _place(self, colour: int) -> None:
        """Then choose the next empty hole, if there is one."""
        self.pegs[self.hole] = colour
        later = [(self.hole + step) % len(self.pegs) for step in range(1, len(self.pegs))]
        self.hole = next((hole for hole in later if self.pegs[hole] == HOLE), self.hole)

    def _clear(self) -> None:
        self.pegs, self.hole, self._last_tap = [HOLE] * self._size.pegs, 0, ""


class Controls(RowEditor):
    def __init__(self, observation: Observation) -> None:
        super().__init__(observation, observation.game.size)
