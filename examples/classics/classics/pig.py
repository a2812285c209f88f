"""Pig: dice, and turns of several moves."""

from attrs import frozen

import turnloom
from turnloom import engine

REACHED_GOAL, MOVE_LIMIT = range(2)


@frozen
class Options:
    players: int = turnloom.option(2, "how many", within=range(2, 11))
    goal: int = turnloom.option(100, "the score that wins", within=range(1, 501))
    moves_left: int = turnloom.option(1000, "moves, after which nobody wins", within=range(1, 10_001))


class Race(engine.Position):
    """Roll to add to the pot, or hold to bank it. A 1 loses the pot. The first to bank the goal wins."""

    # A field with an option's name begins with that option's value.
    goal = engine.public()
    moves_left = engine.public()
    banked = engine.public("players")
    pot = engine.public()
    die = engine.public(reported=True)  # so each move's result has it; 0 after a hold
    bust = engine.event("the pot of {pot} is lost")

    @engine.move
    def roll(self):
        self.die = 1 + self.random(6)
        if self.die > 1:
            self.pot += self.die
        else:
            self.bust(self.pot)
            self.pass_the_die()
        self.count_move()

    def can_roll(self):
        return self.banked[self.mover] + self.pot < self.goal

    @engine.move
    def hold(self):
        self.banked[self.mover] += self.pot
        self.die = 0
        self.pass_the_die()
        self.count_move()

    def pass_the_die(self):
        self.pot, self.mover = 0, (self.mover + 1) % self.players

    def count_move(self):
        self.moves_left -= 1
        if max(self.banked) >= self.goal:
            self.finish(REACHED_GOAL)
        elif not self.moves_left:
            self.finish(MOVE_LIMIT)

    def score(self, seat):
        return self.banked[seat] if self.ending == REACHED_GOAL else 0


class Pig(engine.Game):
    name = "pig"
    title = "Pig: roll on, or hold before a 1 costs you the pot"
    options_type = Options
    position_type = Race
    endings = ("reached-goal", "move-limit")


@turnloom.hookimpl
def turnloom_games():
    return [Pig]
