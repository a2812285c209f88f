"""Leduc poker: hidden cards, players who drop out, and scores in chips.

The deck has two cards of each rank, and one rank more than there are players. Each antes 1 and gets a card. A round of
betting follows, then a shared card, then a second round. A pair with the shared card wins, or else the highest rank.
"""

from attrs import frozen

import turnloom
from turnloom import engine

FOLD, CALL, RAISE = range(3)
ALL_FOLDED, SHOWDOWN = range(2)
MOST_RAISES = 2  # in a round
MOST_STAKED = 13  # the ante, two raises of 2, and two of 4


@frozen
class Options:
    players: int = turnloom.option(2, "how many", within=range(2, 7))


class Table(engine.Position):
    # Ranks count from 1, so 0 stands for a card that is not dealt, or not seen.
    card: list[int] = engine.private()
    shared: int = engine.public(reported=True)
    shown: list[int] = engine.public("players")  # the cards, at a showdown
    staked: list[int] = engine.public("players")
    folded: list[int] = engine.public("players")
    stake: int = engine.public()  # what it takes to stay in
    raises: int = engine.public()
    to_speak: int = engine.public()  # how many must still move in this round

    def deal(self) -> None:
        self.stake, self.to_speak = 1, self.players
        for seat in range(self.players):
            self.staked[seat], self.card[seat] = 1, self.draw()

    def redeal(self, seat: int) -> None:
        for other in range(self.players):
            self.card[other] = self.card[other] or self.shown[other]
        for other in range(self.players):
            self.card[other] = self.card[other] or self.draw()

    def is_legal(self, move: int) -> bool:
        if move == FOLD:
            return self.staked[self.mover] < self.stake
        return move == CALL or self.raises < MOST_RAISES

    def apply(self, move: int) -> None:
        if move == RAISE:
            self.stake += 4 if self.shared else 2
            self.raises, self.to_speak = self.raises + 1, self.still_in()
        if move == FOLD:
            self.folded[self.mover] = 1
        else:
            self.staked[self.mover] = self.stake
        self.to_speak -= 1

        if self.still_in() == 1:
            self.finish(ALL_FOLDED)
        elif self.to_speak:
            self.pass_turn(self.mover + 1)
        elif not self.shared:
            self.shared, self.raises, self.to_speak = self.draw(), 0, self.still_in()
            self.pass_turn(0)
        else:
            for seat in range(self.players):
                self.shown[seat] = 0 if self.folded[seat] else self.card[seat]
            self.finish(SHOWDOWN)

    @property
    def score_range(self) -> tuple[int, int]:  # type: ignore[override]
        return -MOST_STAKED, MOST_STAKED * (self.players - 1)

    def score(self, seat: int) -> float:
        """The chips won or lost. The best hands share the pot."""
        sharing = 0
        for other in range(self.players):
            if self.strength(other) > self.strength(seat):
                return -self.staked[seat]
            sharing += self.strength(other) == self.strength(seat)
        return sum(self.staked) / sharing - self.staked[seat]

    def strength(self, seat: int) -> int:
        if self.folded[seat]:
            return 0
        return self.card[seat] + (100 if self.card[seat] == self.shared else 0)

    def still_in(self) -> int:
        return self.players - sum(self.folded)

    def pass_turn(self, seat: int) -> None:
        """To the first from this seat on who is still in."""
        while self.folded[seat % self.players]:
            seat += 1
        self.mover = seat % self.players

    def draw(self) -> int:
        """The rank of a card that is still in the deck."""
        while True:
            rank, copy = divmod(self.random(2 * self.players + 2), 2)
            dealt = int(self.shared == rank + 1)
            for seat in range(self.players):
                dealt += self.card[seat] == rank + 1
            if copy >= dealt:
                return rank + 1


class Leduc(engine.Game):
    name = "leduc"
    title = "Leduc poker: one card each, one shared, and two rounds of betting"
    options_type = Options
    position_type = Table
    moves = ("fold", "call", "raise")
    endings = ("all-folded", "showdown")


@turnloom.hookimpl
def turnloom_games() -> list[type[engine.Game]]:
    return [Leduc]
