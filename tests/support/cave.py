"""A game with every kind of field, argument and event."""

from enum import IntEnum

from attrs import frozen

import turnloom
from turnloom import engine

Phase = IntEnum("Phase", "ROLLING WALKING", start=0)
Loot = IntEnum("Loot", "GOLD_BAR GEM")


class Cell(engine.HexGrid, side=3): ...


@frozen
class Options:
    players: int = turnloom.option(3, "how many")
    reach: int = turnloom.option(2, "the most steps")


class Cave(engine.Position):
    phase = engine.public(Phase)
    dice = engine.public(2, reported=True)
    at = engine.public(Cell, "players")
    bags = engine.public("players", Loot)
    last = engine.public(Loot, reported=True)
    visited = engine.public(bool, Cell)
    trail = engine.public(engine.BitBoard)
    is_dark = engine.public(bool)
    lucky = engine.private(bool)
    depths = engine.constant(int, Cell)
    key = engine.public()
    rolled = engine.event("rolled {dice}")
    whispered = engine.event("{seat} is carrying {loot}")

    def deal(self):
        for cell in Cell:
            self.depths[cell] = cell.row

    @engine.move(phase=Phase.ROLLING)
    def roll(self):
        self.dice[:] = [1 + self.random(2), 1 + self.random(2)]
        self.rolled(self.dice)
        self.phase, self.is_dark, self.trail = Phase.WALKING, self.dice[0], self.trail >> 1 | 1 << 63

    @engine.move("walk {steps} to {cell}", phase=Phase.WALKING, steps=engine.between(1, "reach"))
    def walk(self, steps, cell: Cell):
        self.at[self.mover], self.visited[cell] = cell, steps
        self.end_turn()

    def can_walk(self, steps):
        return steps <= self.dice[0]

    @engine.rule(walk)
    def too_far(self, cell, steps):
        """That cell is not so many steps away in a line."""
        return any(len(ray) >= steps and ray[steps - 1] == cell for ray in self.at[self.mover].rays)

    @engine.move(phase=Phase.WALKING, secret=True)
    def spy(self, seat: engine.Seat, loot: Loot, twice: bool):
        self.bags[self.mover][loot] += self.depths[self.at[seat]] + twice
        self.last = loot
        self.whispered(seat, loot=loot, to=self.mover)
        self.end_turn()

    def end_turn(self):
        self.phase, self.mover, self.key = Phase.ROLLING, (self.mover + 1) % self.players, self.key + 1
        if self.key == 5:
            self.finish()

    def score(self, seat):
        return sum(self.bags[seat]) + sum(self.visited) * (seat == 0)


class Caving(engine.Game):
    name, title, options_type, position_type = "cave", "Caving", Options, Cave


@turnloom.hookimpl
def turnloom_games():
    return [Caving]
