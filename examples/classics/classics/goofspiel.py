"""Goofspiel: simultaneous moves. The seats move in turn, but a bid is sealed until both have made theirs."""

from attrs import frozen

import turnloom
from turnloom import engine

NUMBERS = range(1, 14)


@frozen
class Options:
    cards: int = turnloom.option(13, "in each hand, and among the prizes", within=NUMBERS)


class Auction(engine.Position):
    """Both bid a card for each prize. The higher card takes it, and a tie wastes it."""

    cards = engine.public()
    prize = engine.public(reported=True)
    prizes = engine.pile(NUMBERS, "cards", seen_by=engine.NOBODY)
    hands = engine.pile(NUMBERS, "cards", seen_by=engine.OWNER)
    bids = engine.pile(NUMBERS, 1, seen_by=engine.OWNER)
    points = engine.public("players")

    def deal(self):
        for card in range(1, self.cards + 1):
            for pile in (self.prizes, self.hands[0], self.hands[1]):
                pile.add(card)
        self.prizes.shuffle()
        self.prize = self.prizes.pop()

    @engine.move(card=engine.between(1, "cards"))
    def bid(self, card):
        self.hands[self.mover].give(card, self.bids[self.mover])
        self.seal()
        self.mover = 1 - self.mover
        if self.mover == 0:
            self.reveal()
            self.settle()

    def can_bid(self, card):
        return card in self.hands[self.mover]

    def settle(self):
        first, second = self.bids[0].pop(), self.bids[1].pop()
        if first != second:
            self.points[0 if first > second else 1] += self.prize
        for hand in self.hands:
            hand.reveal()  # anyone could work it out
        if self.prizes:
            self.prize = self.prizes.pop()
        else:
            self.finish()

    def score(self, seat):
        return self.points[seat]


class Goofspiel(engine.Game):
    name = "goofspiel"
    title = "Goofspiel: bid your cards in secret for the prizes"
    rules = 2
    players = 2
    options_type = Options
    position_type = Auction


@turnloom.hookimpl
def turnloom_games():
    return [Goofspiel]
