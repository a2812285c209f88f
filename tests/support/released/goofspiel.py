"""Goofspiel, a game of simultaneous moves. Both bid a card for each prize; the higher takes it, and a tie wastes it.

The seats move in turn, but a bid is sealed until both have made theirs.
"""

from attrs import frozen

import turnloom
from turnloom import engine


@frozen
class Options:
    cards: int = turnloom.option(13, "in each hand, and among the prizes", within=range(1, 14))


class Auction(engine.Position):
    cards: int = engine.public()
    prize: int = engine.public(reported=True)  # the one showing, from 1
    prizes_left: int = engine.public()  # a bit set, as are the hands
    hands: list[int] = engine.public("players")  # as they stood before this round's bids
    points: list[int] = engine.public("players")
    bid: list[int] = engine.private()

    def deal(self) -> None:
        self.prizes_left = self.hands[0] = self.hands[1] = (1 << self.cards) - 1
        self.turn_up_prize()

    def is_legal(self, card: int) -> bool:
        return self.hands[self.mover] >> card & 1 == 1

    def apply(self, card: int) -> None:
        self.bid[self.mover] = card
        self.seal()
        self.mover = 1 - self.mover
        if self.mover == 0:
            self.reveal()
            self.settle()

    def redeal(self, seat: int) -> None:
        if self.mover == 1 and seat != 0:
            self.bid[0] = self.pick(self.hands[0])

    def score(self, seat: int) -> int:
        return self.points[seat]

    def settle(self) -> None:
        if self.bid[0] != self.bid[1]:
            self.points[0 if self.bid[0] > self.bid[1] else 1] += self.prize
        for seat in range(2):
            self.hands[seat] -= 1 << self.bid[seat]
            self.bid[seat] = 0
        if self.prizes_left:
            self.turn_up_prize()
        else:
            self.finish()

    def turn_up_prize(self) -> None:
        self.prize = 1 + self.pick(self.prizes_left)
        self.prizes_left -= 1 << self.prize - 1

    def pick(self, cards: int) -> int:
        """One of a bit set, by chance."""
        while True:
            card = self.random(self.cards)
            if cards >> card & 1:
                return card


class Goofspiel(engine.Game):
    name = "goofspiel"
    title = "Goofspiel: bid your cards in secret for the prizes"
    players = 2
    options_type = Options
    position_type = Auction

    @property
    def moves(self) -> list[str]:
        return [f"bid {card + 1}" for card in range(self.options.cards)]


@turnloom.hookimpl
def turnloom_games() -> list[type[engine.Game]]:
    return [Goofspiel]
