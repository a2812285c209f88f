"""Small games, each with one trait that a simulator can get wrong. The fixture `small_games` installs them."""

from attrs import frozen

import turnloom
from turnloom import engine
from turnloom.portable import copied, portable


class AlwaysLegal(engine.Position):
    def is_legal(self, move):
        return True


class OnePick(AlwaysLegal):
    """A lone player makes one move, and only the last of four scores."""

    picked: int = engine.public()

    def apply(self, move):
        self.picked = move
        self.finish()

    def score(self, seat):
        return int(self.picked == 3)


class Points(OnePick):
    def score(self, seat):
        return 10 * self.picked


class Overscored(Points):
    score_range = 0, 20


class SameSide(AlwaysLegal):
    """Both players score if they name the same side, but the class does not say that they co-operate."""

    said: list[int] = engine.public("players")

    def apply(self, move):
        self.said[self.mover] = move
        self.mover += 1
        if self.mover == self.players:
            self.finish()

    def score(self, seat):
        return int(self.said[0] == self.said[1])


class Allies(SameSide):
    teams = 1


class Partners(SameSide):
    """Each of four scores what they say, and the partnership with more wins."""

    teams = 2

    def score(self, seat):
        return self.said[seat]


class Standoff(AlwaysLegal):
    """Whoever commits loses, so good players wait for ever."""

    loser: int = engine.public()

    def apply(self, move):
        if move == 1:
            self.loser = 1 + self.mover
            self.finish()
        else:
            self.mover = 1 - self.mover

    def score(self, seat):
        return int(self.loser != 1 + seat)


class CatchUp(AlwaysLegal):
    """`before` is a slice of a list, and so a copy."""

    piles: list[int] = engine.public(2)
    rounds: int = engine.public()

    def apply(self, move):
        piles = copied(self.piles)
        before = piles[:]
        piles[self.mover] += 1 + self.random(6)
        if move == 1 and before[self.mover] < before[1 - self.mover]:
            piles[self.mover] += 3
        self.piles[self.mover] = piles[self.mover]
        self.mover, self.rounds = 1 - self.mover, self.rounds + 1
        if self.rounds == 6:
            self.finish()

    def score(self, seat):
        return self.piles[seat]


class Rotation(AlwaysLegal):
    """`old` is a slice of a field, and so a view."""

    score_range = 0, 3
    ring: list[int] = engine.public(3)

    def deal(self):
        self.ring[0], self.ring[1], self.ring[2] = 1, 2, 3

    def apply(self, move):
        old = self.ring[:]
        for place in range(3):
            self.ring[(place + 1) % 3] = old[place]
        self.finish()

    def score(self, seat):
        return self.ring[2]


@frozen
class Size:
    size: int = turnloom.option(10, "the exponent")


class Power(SameSide):
    """From a `size` of 40 on, a number needs over 64 bits."""

    size: int = engine.public()

    def score(self, seat):
        return (3 + self.said[seat]) ** self.size % 7


class UncheckedPower(Power):
    @portable(allocates=False)
    def score(self, seat):
        return (3 + self.said[seat]) ** self.size % 7


class RareLoop(OnePick):
    """One move in 5,000 never returns."""

    def apply(self, move):
        if self.random(5000) == 0:
            print("looping")
            while self.random(3) < 5:
                self.picked += 1
        self.finish()


class UncheckedLoop(RareLoop):
    @portable(allocates=False)
    def apply(self, move):
        if self.random(5000) == 0:
            print("looping")
            while self.random(3) < 5:
                self.picked += 1
        self.finish()


class Hands(SameSide):
    """A seat may name only the number that it holds. A sample is dealt past the end of the field."""

    held: list[int] = engine.private()

    def deal(self):
        for seat in range(self.players):
            self.held[seat] = 1 + self.random(3)

    def redeal(self, seat):
        self.held[seat + 2] = 1 + self.random(3)

    def is_legal(self, move):
        return move in (0, self.held[self.mover])

    def score(self, seat):
        return self.said[seat]


SIDE = 15


class FiveInARow(engine.Position):
    """Five across the board win."""

    cells: list[int] = engine.public(SIDE * SIDE)
    stones: int = engine.public()
    winner: int = engine.public()

    def is_legal(self, move):
        return self.cells[move] == 0

    def apply(self, move):
        stone, run = 1 + self.mover, 0
        self.cells[move], self.stones, self.mover = stone, self.stones + 1, 1 - self.mover
        for cell in range(move - move % SIDE, move - move % SIDE + SIDE):
            run = run + 1 if self.cells[cell] == stone else 0
            if run == 5:
                self.winner = stone
        if self.winner or self.stones == SIDE * SIDE:
            self.finish()

    def score(self, seat):
        return int(self.winner == 1 + seat)


def _game(name, players, rules, moves, **more):
    members = {
        "__module__": __name__,
        "name": name,
        "title": name,
        "players": players,
        "position_type": rules,
        "moves": moves,
        **more,
    }
    globals()[name] = type(name, (engine.Game,), members)  # so that it can be pickled
    return globals()[name]


GAMES = [
    _game("solo", 1, OnePick, tuple("abcd")),
    _game("points", 1, Points, tuple("abcd")),
    _game("overscored", 1, Overscored, tuple("abcd")),
    _game("together", 2, SameSide, ("left", "right")),
    _game("allies", 2, Allies, ("left", "right")),
    _game("partners", 4, Partners, ("0", "1", "2")),
    _game("stall", 2, Standoff, ("wait", "commit")),
    _game("snap", 2, CatchUp, ("plain", "bold")),
    _game("rotate", 1, Rotation, ("go",)),
    _game("power", 2, Power, ("0", "1"), options_type=Size),
    _game("unchecked_power", 2, UncheckedPower, ("0", "1"), options_type=Size),
    _game("hang", 1, RareLoop, ("go",)),
    _game("unchecked_hang", 1, UncheckedLoop, ("go",)),
    _game("hands", 2, Hands, tuple("0123")),
    _game("five", 2, FiveInARow, tuple(f"{chr(97 + cell % SIDE)}{1 + cell // SIDE}" for cell in range(SIDE * SIDE))),
]


@turnloom.hookimpl
def turnloom_games():
    return GAMES


def first(observation):
    return observation.actions[0]


@engine.policy
def lowest(view, rng):
    return view.legal_moves()[0]


@engine.policy
def highest(view, rng):
    return view.legal_moves()[-1]
