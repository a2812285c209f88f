"""Pig, a game of chance in mid-game. Roll to add to the pot, or hold to bank it. A 1 loses the pot."""

from attrs import frozen

import turnloom
from turnloom import engine

ROLL, HOLD = range(2)
REACHED_GOAL, MOVE_LIMIT = range(2)


@frozen
class Options:
    players: int = turnloom.option(2, "how many", within=range(2, 11))
    goal: int = turnloom.option(100, "the score that wins", within=range(1, 501))
    moves_left: int = turnloom.option(1000, "moves, after which nobody wins", within=range(1, 10_001))


class Race(engine.Position):
    # A field with an option's name begins with that option's value, and a length may be an option too.
    goal: int = engine.public()
    moves_left: int = engine.public()
    banked: list[int] = engine.public("players")
    pot: int = engine.public()
    die: int = engine.public(reported=True)  # so the history shows each roll; 0 after a hold

    def is_legal(self, move: int) -> bool:
        return move == HOLD or self.banked[self.mover] + self.pot < self.goal

    def apply(self, move: int) -> None:
        seat = self.mover
        self.die = 1 + self.random(6) if move == ROLL else 0
        if self.die > 1:
            self.pot += self.die
        else:
            self.banked[seat] += self.pot if move == HOLD else 0
            self.pot, self.mover = 0, (seat + 1) % self.players
        self.moves_left -= 1
        if self.banked[seat] >= self.goal:
            self.finish(REACHED_GOAL)
        elif not self.moves_left:
            self.finish(MOVE_LIMIT)

    def score(self, seat: int) -> int:
        return self.banked[seat] if self.ending == REACHED_GOAL else 0


class Pig(engine.Game):
    name = "pig"
    title = "Pig: roll on, or hold before a 1 costs you the pot"
    options_type = Options
    position_type = Race
    moves = ("roll", "hold")
    endings = ("reached-goal", "move-limit")


@turnloom.hookimpl
def turnloom_games() -> list[type[engine.Game]]:
    return [Pig]
