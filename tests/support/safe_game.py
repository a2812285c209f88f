"""An outsider's game, as unlike ERAM as may be: up to four players, a hidden deal, players who drop out, and
twenty million legal moves. Each seat holds a number, and guesses the next seat's; a wrong guess is out."""

from random import Random

from attrs import evolve, frozen

import turnloom
from turnloom import IllegalAction, NotationError, Outcome, Step, Turn

NUMBERS = range(20_000_000)


@frozen
class Options:
    players: int = turnloom.option(3, "seats", within=range(2, 5))


@frozen
class Deal:
    seed: int
    pinned: bool
    numbers: tuple[int, ...]

    @property
    def setup(self):
        return {"numbers": list(self.numbers)}

    @property
    def digest(self):
        return turnloom.checksum(self.setup)


@frozen
class Observation:
    player: int
    number: int
    turn: Turn | None
    actions: range


@frozen
class State:
    game: Safe
    deal: Deal
    history: tuple[Step, ...] = ()
    outcome: Outcome | None = None

    @property
    def turn(self):
        return None if self.outcome else Turn(len(self.history), len(self.history))

    def observe(self, player):
        return Observation(player, self.deal.numbers[player], self.turn, NUMBERS)

    def apply(self, action):
        if self.outcome or action not in NUMBERS:
            raise IllegalAction("game-over" if self.outcome else "no-such-number", action)
        seat, seats = self.turn.player, self.game.players
        right = action == self.deal.numbers[(seat + 1) % seats]
        outcome = None
        if right or seat == seats - 2:
            winner = seat if right else seats - 1
            payoffs = tuple(float(each == winner) for each in range(seats))
            outcome = Outcome((winner,), payoffs, payoffs, "opened" if right else "last-in")
        return evolve(self, history=(*self.history, Step(seat, action, {"right": right})), outcome=outcome)


@frozen
class Safe:
    name = "safe"
    title = "Guess your neighbour's number"
    rules = 1
    options_type = Options

    options: Options

    @property
    def players(self):
        return self.options.players

    def start(self, seed=None, setup=None):
        seed = turnloom.choose_seed(seed)
        numbers = setup["numbers"] if setup else Random(seed).sample(NUMBERS, self.players)
        return State(self, Deal(seed, setup is not None, tuple(numbers)))

    def parse(self, text):
        if not text.isdecimal():
            raise NotationError(f"{text!r} is not a number")
        return int(text)


@turnloom.hookimpl
def turnloom_games():
    return [Safe]
